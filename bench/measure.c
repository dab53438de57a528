#include "bench/measure.h"

#include "core/clock.h"
#include "core/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES_PER_TURN = 3,
    LONG_FRAME_MS = 250, /* beside which cold caches are nothing */
    MS_PER_ROUND = 1000, /* a contender that takes longer sits some out */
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

static double time_frame(const contender *runner) {
    const double start = clock_ms();
    runner->frame(runner->state);
    return clock_ms() - start;
}

typedef struct record {
    double *times, spent_ms;
    size_t count;
} record;

static void take_turn(const contender *runner, record *so_far) {
    const double start = clock_ms(), cold = time_frame(runner);
    if (cold > LONG_FRAME_MS)
        so_far->times[so_far->count++] = cold;
    for (int frame = 0; frame < FRAMES_PER_TURN && cold <= LONG_FRAME_MS; frame++)
        so_far->times[so_far->count++] = time_frame(runner);
    so_far->spent_ms += clock_ms() - start;
}

void race(contender *contenders, size_t count, int32_t rounds) {
    record *records = must_allocate(count, sizeof *records);
    for (size_t i = 0; i < count; i++) {
        records[i].times = must_allocate((size_t)rounds * FRAMES_PER_TURN, sizeof(double));
        time_frame(&contenders[i]); /* which compiles shaders */
    }
    for (int32_t round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++)
            if (records[i].spent_ms <= round * MS_PER_ROUND)
                take_turn(&contenders[i], &records[i]);
    for (size_t i = 0; i < count; i++) {
        qsort(records[i].times, records[i].count, sizeof(double), compare_times);
        contenders[i].ms = records[i].times[(records[i].count - 1) / 2];
        free(records[i].times);
    }
    free(records);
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
    free(ours);
}

clear_picture clear_picture_create(const workload *work) {
    workload clear = *work;
    clear.view.fog = brume_fog_defaults();
    renderer *ours = renderer_create(&clear, BRUME_ISA_BEST, brume_context_defaults().threads);
    ours->target.depth = new_image(work->width, work->height, BRUME_FORMAT_FLOAT);
    renderer_frame(ours);
    const clear_picture made = {ours->target.color, ours->target.depth};
    ours->target.color.pixels = NULL;
    renderer_destroy(ours);
    return made;
}

void clear_picture_release(const clear_picture *clear) {
    free(clear->color.pixels);
    free(clear->depth.pixels);
}

bool pictures_agree(const brume_image *ours, const brume_image *theirs, double tolerance) {
    const uint8_t *a = ours->pixels, *b = theirs->pixels;
    const size_t size = brume_format_size(ours->format);
    const size_t count = (size_t)ours->width * (size_t)ours->height;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 3; channel++)
            sum += abs(a[i * size + channel] - b[i * 4 + channel]);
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
