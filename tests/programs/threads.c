/* Usage: threads [SCENE|MODEL...]
 *
 * Two contexts, each with its own threads, work at once on one scene and must agree with a lone thread.
 * A plain program, since Criterion does not run under TSan. */
#include "tests/programs/exercise.h"

#include <err.h>
#include <pthread.h>
#include <stdio.h>

typedef struct user {
    int32_t threads;
    const char *image_path;
    char **documents; /* ends in NULL */
    const sample_world *world;
    uint64_t hash;
} user;

static brume_context *create_context(int32_t threads) {
    brume_context_options options = brume_context_defaults();
    options.threads = threads;
    brume_context *context = NULL;
    brume_error error;
    if (brume_context_create(&options, &context, &error))
        errx(1, "%s", error.message);
    return context;
}

static void *use_everything(void *argument) {
    user *self = argument;
    exercise run = {create_context(self->threads), self->world, self->image_path, HASH_START};
    brume_error error;
    if (exercise_core(&run, &error) || exercise_image(&run, &error))
        errx(1, "%s", error.message);
    for (char **path = self->documents; *path; path++) {
        run.path = *path;
        if (exercise_document(&run, &error))
            errx(1, "%s", error.message);
    }
    brume_context_destroy(run.context);
    self->hash = run.hash;
    return NULL;
}

int main(int argc, char **argv) {
    brume_context *maker = create_context(3);
    sample_world world;
    brume_error error;
    if (sample_world_create(maker, &world, &error))
        errx(1, "%s", error.message);
    brume_context_destroy(maker);

    user alone = {.threads = 1, .image_path = "threads-1.png", .documents = argv + 1, .world = &world};
    user first = {.threads = 2, .image_path = "threads-2.png", .documents = argv + 1, .world = &world};
    user second = {.threads = 5, .image_path = "threads-5.png", .documents = argv + 1, .world = &world};
    pthread_t other;
    if (pthread_create(&other, NULL, use_everything, &first))
        errx(1, "cannot start a thread");
    use_everything(&second);
    pthread_join(other, NULL);
    use_everything(&alone);
    sample_world_release(&world);

    if (first.hash != alone.hash || second.hash != alone.hash)
        errx(1, "the results depend on the threads");
    printf("Two contexts at once agree with one thread, on the sample and %d files\n", argc - 1);
    return 0;
}
