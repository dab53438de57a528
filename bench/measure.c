#include "bench/measure.h"

#include "core/clock.h"
#include "core/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES_PER_TURN = 3
};

void *must_allocate(size_t count, size_t size) {
    void *memory = allocate_zeroed(count, size);
    if (!memory)
        errx(1, "out of memory");
    return memory;
}

brume_image new_image(int32_t width, int32_t height, brume_format format) {
    void *pixels = must_allocate((size_t)width * (size_t)height, brume_format_size(format));
    return brume_image_packed(pixels, width, height, format);
}

brume_context *new_context(brume_isa isa, int32_t threads) {
    brume_context_options options = brume_context_defaults();
    options.isa = isa;
    options.threads = threads;
    brume_context *context = NULL;
    MUST(brume_context_create(&options, &context, &error));
    return context;
}

static int compare_times(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

void race(contender *contenders, size_t count, int32_t rounds) {
    const size_t frames = (size_t)rounds * FRAMES_PER_TURN;
    double *times = must_allocate(count * frames, sizeof *times);
    for (size_t first = 0; first < frames; first += FRAMES_PER_TURN) {
        for (size_t i = 0; i < count; i++) {
            contenders[i].frame(contenders[i].state);
            for (size_t frame = first; frame < first + FRAMES_PER_TURN; frame++) {
                const double start = clock_ms();
                contenders[i].frame(contenders[i].state);
                times[i * frames + frame] = clock_ms() - start;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        qsort(times + i * frames, frames, sizeof *times, compare_times);
        contenders[i].ms = times[i * frames + frames / 2];
    }
    free(times);
}

renderer *renderer_create(const workload *work, brume_isa isa, int32_t threads) {
    renderer *ours = must_allocate(1, sizeof *ours);
    ours->context = new_context(isa, threads);
    ours->work = work;
    ours->target = brume_target_defaults();
    ours->target.color = new_image(work->width, work->height, BRUME_FORMAT_RGBA8);
    ours->target.stats = &ours->stats;
    return ours;
}

void renderer_frame(void *state) {
    renderer *ours = state;
    MUST(brume_render(ours->context, ours->work->scene, &ours->work->view, &ours->target, &error));
}

void renderer_destroy(renderer *ours) {
    brume_context_destroy(ours->context);
    free(ours->target.color.pixels);
    free(ours->target.depth.pixels);
    free(ours);
}

bool pictures_agree(const brume_image *ours, const brume_image *theirs, double tolerance) {
    const uint8_t(*a)[4] = ours->pixels, (*b)[4] = theirs->pixels;
    const size_t count = (size_t)ours->width * (size_t)ours->height;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; channel < 3; channel++)
            sum += abs(a[i][channel] - b[i][channel]);
    const double mean = sum / (3 * (double)count);
    printf("   pictures %s: %.2f codes apart", mean <= tolerance ? "agree" : "DISAGREE", mean);
    return mean <= tolerance;
}

void save_picture(const bench_options *options, const char *row, const char *author,
                  const brume_image *picture) {
    if (!options->save_folder)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%s.png", options->save_folder, row, author);
    MUST(brume_image_write(NULL, path, picture, &error));
}
