/* Usage: failures [SCENE|MODEL...]
 *
 * Fails each allocation and each thread creation in turn. Every call must then report it, or carry on to the
 * very same result. The linker sends our calls here; a leak is for ASan to find. */
#include "core/memory.h"
#include "tests/programs/exercise.h"

#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long calls, doomed_call = -1;

static bool is_doomed(void) {
    if (calls++ != doomed_call)
        return false;
    errno = ENOMEM;
    return true;
}

#define FALLIBLE(type, name, failure, parameters, arguments)                                                 \
    type __real_##name parameters;                                                                           \
    type __wrap_##name parameters;                                                                           \
    type __wrap_##name parameters {                                                                          \
        return is_doomed() ? (failure) : __real_##name arguments;                                            \
    }

/* clang-format off */
FALLIBLE(void *, malloc, NULL, (size_t size), (size))
FALLIBLE(void *, calloc, NULL, (size_t count, size_t size), (count, size))
FALLIBLE(void *, realloc, NULL, (void *old, size_t size), (old, size))
FALLIBLE(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
FALLIBLE(char *, strdup, NULL, (const char *text), (text))
FALLIBLE(char *, strndup, NULL, (const char *text, size_t size), (text, size))
FALLIBLE(int, vasprintf, -1, (char **text, const char *format, va_list values), (text, format, values))
FALLIBLE(FILE *, open_memstream, NULL, (char **text, size_t *size), (text, size))
FALLIBLE(int, pthread_create, EAGAIN,
         (pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument),
         (thread, attributes, start, argument))
/* clang-format on */

int __wrap_asprintf(char **text, const char *format, ...);
int __wrap_asprintf(char **text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int length = __wrap_vasprintf(text, format, values);
    va_end(values);
    return length;
}

static brume_status create_context(int32_t threads, brume_context **context, brume_error *error) {
    brume_context_options options = brume_context_defaults();
    options.threads = threads;
    return brume_context_create(&options, context, error);
}

static brume_status exercise_threads(exercise *run, brume_error *error) {
    brume_context *context = NULL;
    const brume_status status = create_context(4, &context, error);
    if (status == BRUME_OK)
        run->hash += (uint64_t)brume_context_threads(context);
    brume_context_destroy(context);
    return status;
}

static brume_status exercise_world(exercise *run, brume_error *error) {
    sample_world world;
    brume_status status = sample_world_create(run->context, &world, error);
    exercise own = {.context = run->context, .world = &world, .hash = run->hash};
    if (status == BRUME_OK)
        status = exercise_render(&own, error);
    run->hash = own.hash;
    sample_world_release(&world);
    return status;
}

typedef struct trial {
    const char *name; /* and the path, for a step that takes one */
    exercise_step *step;
    bool then_again; /* on the same context, whose working memory must have survived */
} trial;

/* Runs the step on a new context, with one call failing or none. Returns how many calls it made. */
static long attempt(const trial *tried, const sample_world *world, long doomed, uint64_t *expected) {
    exercise run = {.world = world, .path = tried->name, .hash = HASH_START};
    brume_error error = {0};
    if (create_context(1, &run.context, &error))
        errx(1, "%s", error.message);
    calls = 0;
    doomed_call = doomed;
    brume_status status = tried->step(&run, &error);
    const long made = calls;
    doomed_call = -1;

    const bool reported = (status == BRUME_ERROR_MEMORY || status == BRUME_ERROR_THREAD) &&
                          error.status == status && error.message[0];
    if (status != BRUME_OK && (doomed < 0 || !reported))
        errx(1, "%s: with call %ld failing, status %d: %s", tried->name, doomed, status, error.message);
    if (status != BRUME_OK && tried->then_again) {
        run.hash = HASH_START;
        status = tried->step(&run, &error);
        if (status != BRUME_OK)
            errx(1, "%s: after call %ld failed, the next try did too: %s", tried->name, doomed,
                 error.message);
    }
    if (doomed < 0)
        *expected = run.hash;
    if (status == BRUME_OK && run.hash != *expected)
        errx(1, "%s: with call %ld failing, the result changed and no error said so", tried->name, doomed);
    brume_context_destroy(run.context);
    return made;
}

static void fail_in_turn(trial tried, const sample_world *world) {
    uint64_t expected = 0;
    const long count = attempt(&tried, world, -1, &expected);
    if (count == 0)
        errx(1, "%s: no call was seen", tried.name);
    for (long doomed = 0; doomed < count; doomed++)
        attempt(&tried, world, doomed, &expected);
    printf("%4ld failures survived: %s\n", count, tried.name);
}

int main(int argc, char **argv) {
    static const trial trials[] = {
        {"threads", exercise_threads, false},    {"world", exercise_world, false},
        {"render", exercise_render, true},       {"fog", exercise_fog, true},
        {"light", exercise_light, true},         {"truth", exercise_truth, true},
        {"crowd", exercise_crowd, true},         {"photograph", exercise_photograph, true},
        {"cubemap", exercise_cubemap, false},    {"failures.png", exercise_image, false},
        {"failures.jpg", exercise_image, false}, {"failures.hdr", exercise_image, false},
        {"failures.npy", exercise_image, false}, {"failures.pfm", exercise_image, false},
#ifdef HAVE_EXR
        {"failures.exr", exercise_image, false},
#endif
    };
    setlinebuf(stdout);
    brume_context *context = NULL;
    sample_world world;
    brume_error error;
    if (create_context(1, &context, &error) || sample_world_create(context, &world, &error))
        errx(1, "%s", error.message);
    brume_context_destroy(context);

    for (size_t i = 0; i < COUNT_OF(trials); i++)
        fail_in_turn(trials[i], &world);
    for (int i = 1; i < argc; i++)
        fail_in_turn((trial){argv[i], exercise_document, false}, &world);
    sample_world_release(&world);
    return 0;
}
