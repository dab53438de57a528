#include "core/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct fallible_loop {
    fallible_task *task;
    void *user;
    pthread_mutex_t lock; /* guards writes to the fields below */
    atomic_size_t first_failure;
    brume_status status;
    brume_error *error;
} fallible_loop;

static void run_step(void *user, size_t index, int32_t worker) {
    (void)worker;
    fallible_loop *loop = user;
    if (index > loop->first_failure)
        return;
    brume_error error;
    const brume_status status = loop->task(loop->user, index, &error);
    if (status == BRUME_OK)
        return;
    pthread_mutex_lock(&loop->lock);
    if (index < loop->first_failure) {
        loop->first_failure = index;
        loop->status = status;
        if (loop->error)
            *loop->error = error;
    }
    pthread_mutex_unlock(&loop->lock);
}

brume_status parallel_try(brume_context *context, size_t count, fallible_task *task, void *user,
                          brume_error *error) {
    fallible_loop loop = {task, user, PTHREAD_MUTEX_INITIALIZER, count, BRUME_OK, error};
    brume_parallel_for(context, count, run_step, &loop);
    pthread_mutex_destroy(&loop.lock);
    return loop.status;
}
