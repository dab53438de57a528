/* Threads that wait between parallel loops. */
#pragma once

#include <brume/base.h>

typedef struct thread_pool thread_pool;

/* `threads` counts the caller, who is worker 0 of every loop. */
brume_status pool_create(int32_t threads, thread_pool **created, brume_error *error);
void pool_destroy(thread_pool *pool);
void pool_run(thread_pool *pool, size_t count, brume_task *task, void *user);

/* The time spent so far in loops of more than one step, as their caller saw it. */
double pool_parallel_ms(const thread_pool *pool);
