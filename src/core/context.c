#include "core/context.h"

#include "core/arguments.h"
#include "core/error.h"
#include "core/isa.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "core/platform.h"

#include <stdlib.h>

const char *brume_version(void) {
    return BRUME_VERSION;
}

brume_context_options brume_context_defaults(void) {
    const int32_t cpus = platform_cpu_count();
    return (brume_context_options){.threads = MIN(cpus, BRUME_MAX_THREADS), .isa = BRUME_ISA_BEST};
}

brume_status brume_context_create(const brume_context_options *options, brume_context **context,
                                  brume_error *error) {
    REQUIRE(context, error);
    *context = NULL;
    const brume_context_options chosen = options ? *options : brume_context_defaults();
    TRY(CHECK_RESERVED(&chosen, "context options", error));
    if (chosen.threads < 1 || chosen.threads > BRUME_MAX_THREADS)
        return FAIL_INVALID(error, "threads is %d, but must be from 1 to %d", chosen.threads,
                            BRUME_MAX_THREADS);
    if (!brume_isa_name(chosen.isa))
        return FAIL_INVALID(error, "isa %d is not an instruction set", (int)chosen.isa);
    if (!brume_isa_available(chosen.isa))
        return FAIL(error, BRUME_ERROR_UNSUPPORTED, "this CPU does not have the instruction set %s",
                    brume_isa_name(chosen.isa));

    brume_context *made = allocate_zeroed(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->threads = chosen.threads;
    made->isa = chosen.isa == BRUME_ISA_BEST ? isa_best() : chosen.isa;
    made->kernels = isa_kernels(made->isa);
    const brume_status status = pool_create(made->threads, &made->pool, error);
    if (status == BRUME_OK)
        *context = made;
    else
        free(made);
    return status;
}

static void release(const context_cache *cache) {
    if (cache->state)
        cache->destroy(cache->state);
}

void brume_context_destroy(brume_context *context) {
    if (!context)
        return;
    pool_destroy(context->pool);
    release(&context->renderer);
    release(&context->fog_pass);
    free(context);
}

int32_t brume_context_threads(const brume_context *context) {
    return context ? context->threads : 0;
}

brume_isa brume_context_isa(const brume_context *context) {
    return context ? context->isa : BRUME_ISA_BEST;
}

void brume_parallel_for(brume_context *context, size_t count, brume_task *task, void *user) {
    if (context && task)
        pool_run(context->pool, count, task, user);
}
