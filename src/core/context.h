#pragma once

#include "core/pool.h"
#include "kernels/kernels.h"

/* Memory that a higher layer leaves with the context between calls, so a steady frame allocates nothing. */
typedef struct context_cache {
    void *state;
    void (*destroy)(void *state);
} context_cache;

struct brume_context {
    thread_pool *pool;
    const kernel_set *kernels;
    int32_t threads;
    brume_isa isa;
    context_cache renderer, fog_pass;
};
