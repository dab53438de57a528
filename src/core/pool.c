#include "core/pool.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Waking a sleeper takes longer than the gap between a frame's loops, and a loop's last tile about as long as
 * this. So a thread keeps looking for so many milliseconds before it sleeps. */
enum {
    PATIENCE_MS = 2
};

/* Enough for any task, and small enough that many threads fit under a cap on address space. */
enum {
    STACK_BYTES = 2 << 20
};

typedef struct helper {
    thread_pool *pool;
    pthread_t thread;
    int32_t worker;
} helper;

struct thread_pool {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    brume_task *task; /* NULL tells the helpers to leave */
    void *user;
    size_t count;
    atomic_size_t next_index;
    atomic_size_t loops_started;
    atomic_size_t loops_finished; /* summed over the helpers */
    double parallel_ms;
    pid_t process; /* that the helpers run in */
    size_t helper_count, helpers_wanted;
    helper helpers[];
};

static void wait_until(thread_pool *pool, atomic_size_t *counter, size_t value) {
    for (const double started = clock_ms(); clock_ms() - started < PATIENCE_MS;) {
        if (atomic_load(counter) == value)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->mutex);
    while (atomic_load(counter) != value)
        pthread_cond_wait(&pool->changed, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

static void wake_all(thread_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->mutex);
}

static void work(thread_pool *pool, int32_t worker) {
    for (size_t index; (index = atomic_fetch_add(&pool->next_index, 1)) < pool->count;)
        pool->task(pool->user, index, worker);
}

static void *help(void *argument) {
    const helper *self = argument;
    thread_pool *pool = self->pool;
    for (size_t loop = 1;; loop++) {
        wait_until(pool, &pool->loops_started, loop);
        if (!pool->task)
            return NULL;
        work(pool, self->worker);
        const size_t all_finished = loop * pool->helper_count;
        if (atomic_fetch_add(&pool->loops_finished, 1) + 1 == all_finished)
            wake_all(pool);
    }
}

static size_t start_loop(thread_pool *pool, size_t count, brume_task *task, void *user) {
    pool->task = task;
    pool->user = user;
    pool->count = count;
    atomic_store(&pool->next_index, 0);
    const size_t loop = atomic_fetch_add(&pool->loops_started, 1) + 1;
    wake_all(pool);
    return loop;
}

static bool add_helper(thread_pool *pool) {
    helper *added = &pool->helpers[pool->helper_count];
    *added = (helper){.pool = pool, .worker = (int32_t)pool->helper_count + 1};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool started = pthread_create(&added->thread, &attributes, help, added) == 0;
    pthread_attr_destroy(&attributes);
    pool->helper_count += started;
    return started;
}

/* Stops at the first that cannot start. It overwrites the locks, which a fork may have copied while held. */
static void start_helpers(thread_pool *pool) {
    pool->process = getpid();
    pool->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    atomic_store(&pool->loops_started, 0);
    atomic_store(&pool->loops_finished, 0);
    pool->helper_count = 0;
    while (pool->helper_count < pool->helpers_wanted && add_helper(pool))
        continue;
}

brume_status pool_create(int32_t threads, thread_pool **created, brume_error *error) {
    *created = NULL;
    thread_pool *pool = allocate_zeroed(1, sizeof *pool + (size_t)threads * sizeof(helper));
    if (!pool)
        return FAIL_MEMORY(error);
    pool->helpers_wanted = (size_t)threads - 1;
    start_helpers(pool);
    const size_t started = pool->helper_count;
    if (started < pool->helpers_wanted) {
        pool_destroy(pool);
        return FAIL(error, BRUME_ERROR_THREAD, "cannot start thread %zu of %d", started + 2, threads);
    }
    *created = pool;
    return BRUME_OK;
}

void pool_destroy(thread_pool *pool) {
    if (pool && pool->process == getpid()) {
        start_loop(pool, 0, NULL, NULL);
        for (size_t i = 0; i < pool->helper_count; i++)
            pthread_join(pool->helpers[i].thread, NULL);
        pthread_cond_destroy(&pool->changed);
        pthread_mutex_destroy(&pool->mutex);
    }
    free(pool);
}

void pool_run(thread_pool *pool, size_t count, brume_task *task, void *user) {
    const double started = clock_ms();
    if (count <= 1 || pool->helpers_wanted == 0) {
        for (size_t index = 0; index < count; index++)
            task(user, index, 0);
    } else {
        /* A fork copies no helper. The child makes do with those it can start, to the same result. */
        if (pool->process != getpid())
            start_helpers(pool);
        const size_t loop = start_loop(pool, count, task, user);
        work(pool, 0);
        wait_until(pool, &pool->loops_finished, loop * pool->helper_count);
    }
    if (count > 1)
        pool->parallel_ms += clock_ms() - started;
}

double pool_parallel_ms(const thread_pool *pool) {
    return pool->parallel_ms;
}
