#include <brume/brume.h>
#include <criterion/criterion.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    THREADS = 3
};

static brume_context *create_context(void) {
    brume_context_options options = brume_context_defaults();
    options.threads = THREADS;
    brume_context *context = NULL;
    cr_assert_eq(brume_context_create(&options, &context, NULL), BRUME_OK);
    return context;
}

/* Returns only when every worker is in it at once. */
static void meet(void *user, size_t index, int32_t worker) {
    (void)index;
    atomic_uint *present = user;
    atomic_fetch_or(present, 1U << worker);
    while (atomic_load(present) != (1U << THREADS) - 1)
        sched_yield();
}

static void use_every_worker(brume_context *context) {
    atomic_uint present = 0;
    brume_parallel_for(context, THREADS, meet, &present);
}

/* Forks that many generations, each of which destroys its copy of the context. */
static bool works_in_descendants(brume_context *context, int generations, bool used) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        if (used)
            use_every_worker(context);
        const bool worked = generations == 1 || works_in_descendants(context, generations - 1, used);
        brume_context_destroy(context);
        _exit(!worked);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
}

Test(fork, a_context_keeps_all_its_workers_in_parent_child_and_grandchild, .timeout = 120) {
    if (getenv("QEMU_LD_PREFIX"))
        cr_skip_test("qemu 7 aborts when a forked child starts a thread");
    brume_context *context = create_context();
    use_every_worker(context);
    cr_expect(works_in_descendants(context, 2, true));
    use_every_worker(context);
    brume_context_destroy(context);
}

Test(fork, a_child_may_destroy_a_context_that_it_never_used) {
    brume_context *context = create_context();
    cr_expect(works_in_descendants(context, 1, false));
    brume_context_destroy(context);
}
