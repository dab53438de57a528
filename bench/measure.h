/* Timing and comparing. Any failure in the benchmark ends the process. */
#pragma once

#include "bench/bench.h"
#include "bench/workload.h"

#include <err.h>

/* Runs a call that takes `&error`. */
#define MUST(call)                                                                                           \
    do {                                                                                                     \
        brume_error error;                                                                                   \
        if ((call) != BRUME_OK)                                                                              \
            errx(1, "%s", error.message);                                                                    \
    } while (0)

void *must_allocate(size_t count, size_t size);
brume_image new_image(int32_t width, int32_t height, brume_format format);
brume_context *new_context(brume_isa isa, int32_t threads);

typedef struct contender {
    void (*frame)(void *state);
    void *state;
    double ms; /* the median frame, after a race */
} contender;

/* The contenders take turns, so that a busy machine slows them alike. A turn is an untimed frame and
 * three timed ones, or one long frame. */
void race(contender *contenders, size_t count, int32_t rounds);

/* Brume, drawing one workload over and over. */
typedef struct renderer {
    brume_context *context;
    const workload *work;
    brume_target target;
    brume_stats stats; /* of the last frame */
} renderer;

renderer *renderer_create(const workload *work, brume_isa isa, int32_t threads);
void renderer_frame(void *state);
void renderer_destroy(renderer *ours);

/* A workload's picture with no fog. */
typedef struct clear_picture {
    brume_image color, depth;
} clear_picture;

clear_picture clear_picture_create(const workload *work);
void clear_picture_release(const clear_picture *clear);

/* Prints how far apart two 8-bit pictures are, of which the second is RGBA. True when the mean is at most
 * `tolerance` codes. */
bool pictures_agree(const brume_image *ours, const brume_image *theirs, double tolerance);

void save_picture(const bench_options *options, const char *row, const char *author,
                  const brume_image *picture);
