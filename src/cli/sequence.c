/* The threads are split into lanes, each of which renders a frame and then encodes it. So one frame's
 * encoding overlaps the next one's rendering, and no thread idles whichever of the two takes longer. */
#include "cli/sequence.h"

#include "cli/frame_name.h"
#include "cli/progress.h"
#include "cli/report.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LANES = 8, /* each holds a frame's worth of memory */
    THREADS_PER_LANE = 4,
};

typedef struct lane {
    brume_context *context;
    brume_target target;
    double encode_ms;
} lane;

typedef struct production {
    sequence *work;
    run_stats *stats;
    lane lanes[MAX_LANES];
    progress progress;
    atomic_bool failed;

    /* Raw frames must go out in order. */
    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    size_t turn;
} production;

const char *sequence_file(const sequence *work, const char *path, int32_t frame, char name[PATH_MAX]) {
    if (!path || !work->numbered)
        return path;
    name_frame(path, frame, name);
    return name;
}

/* Only the first failure is told, since the other lanes tend to meet the same one. */
static bool succeeded(production *run, brume_status status, const brume_error *error) {
    if (status != BRUME_OK && !atomic_exchange(&run->failed, true))
        report_error(error);
    return status == BRUME_OK;
}

static brume_status render_frame(const production *run, lane *own, size_t index, brume_error *error) {
    const sequence *work = run->work;
    brume_frame frame;
    brume_status status = brume_document_frame(own->context, work->document, work->frames[index],
                                               run->stats->width, run->stats->height, &frame, error);
    for (size_t i = 0; i < (size_t)work->repeat && status == BRUME_OK; i++) {
        own->target.stats = run->stats->frames ? &run->stats->frames[index * (size_t)work->repeat + i] : NULL;
        status = brume_render(own->context, frame.scene, &frame.view, &own->target, error);
    }
    brume_frame_release(&frame);
    return status;
}

static brume_status write_files(const sequence *work, const lane *own, int32_t frame, brume_error *error) {
    char name[PATH_MAX];
    brume_status status = BRUME_OK;
    if (work->depth_path)
        status = brume_image_write(own->context, sequence_file(work, work->depth_path, frame, name),
                                   &own->target.depth, error);
    if (work->color_path && status == BRUME_OK)
        status = brume_image_write(own->context, sequence_file(work, work->color_path, frame, name),
                                   &own->target.color, error);
    return status;
}

/* Every frame takes its turn, even after a failure, or the later ones would wait for ever. */
static void stream_frame(production *run, const brume_image *image, size_t index) {
    pthread_mutex_lock(&run->lock);
    while (run->turn != index)
        pthread_cond_wait(&run->turn_passed, &run->lock);
    const size_t rows = (size_t)image->height;
    if (!run->failed &&
        (fwrite(image->pixels, (size_t)image->stride, rows, stdout) != rows || fflush(stdout) != 0)) {
        run->failed = true;
        report_failure("standard output: %s", strerror(errno));
    }
    run->turn++;
    pthread_cond_broadcast(&run->turn_passed);
    pthread_mutex_unlock(&run->lock);
}

static void produce_frame(void *user, size_t index, int32_t worker) {
    production *run = user;
    lane *own = &run->lanes[worker];
    brume_error error;
    const bool rendered = !run->failed && succeeded(run, render_frame(run, own, index, &error), &error);
    if (run->work->frame_count == 1) { /* so that the encoder's memory does not add to the peak */
        brume_document_destroy(run->work->document);
        run->work->document = NULL;
    }
    const double start = now_ms();
    const bool written =
        rendered && succeeded(run, write_files(run->work, own, run->work->frames[index], &error), &error);
    if (!run->work->color_path)
        stream_frame(run, &own->target.color, index);
    own->encode_ms += now_ms() - start;
    if (written)
        progress_step(&run->progress);
}

static bool allocate_image(const run_stats *size, brume_format format, brume_image *image) {
    void *pixels = malloc((size_t)size->width * (size_t)size->height * brume_format_size(format));
    *image = brume_image_packed(pixels, size->width, size->height, format);
    return pixels != NULL;
}

static bool create_context(production *run, int32_t threads, brume_context **context) {
    brume_context_options options = brume_context_defaults();
    options.isa = run->stats->isa;
    options.threads = threads;
    brume_error error;
    return succeeded(run, brume_context_create(&options, context, &error), &error);
}

static bool open_lane(production *run, lane *own, int32_t threads) {
    own->target = brume_target_defaults();
    if (!allocate_image(run->stats, run->work->color_format, &own->target.color) ||
        (run->work->depth_path && !allocate_image(run->stats, BRUME_FORMAT_FLOAT, &own->target.depth))) {
        run->failed = true;
        report_failure("out of memory for an image of %dx%d", run->stats->width, run->stats->height);
    }
    return !run->failed && (own->context || create_context(run, threads, &own->context));
}

/* Timing wants every thread on one frame. */
static int32_t count_lanes(const sequence *work, int32_t threads) {
    if (work->repeat > 1 || work->frame_count < 2 || threads < 2)
        return 1;
    const int32_t wanted = threads / THREADS_PER_LANE;
    const int32_t lanes = wanted < 2 ? 2 : wanted > MAX_LANES ? MAX_LANES : wanted;
    return (size_t)lanes < work->frame_count ? lanes : (int32_t)work->frame_count;
}

int sequence_run(sequence *work, brume_context *context, run_stats *stats) {
    production run = {work, stats, .lock = PTHREAD_MUTEX_INITIALIZER,
                      .turn_passed = PTHREAD_COND_INITIALIZER};
    const int32_t threads = brume_context_threads(context), lane_count = count_lanes(work, threads);
    if (lane_count == 1)
        run.lanes[0].context = context;
    else
        brume_context_destroy(context);

    brume_context *drivers = NULL; /* a thread for each lane, which counts as one of that lane's */
    bool ready = create_context(&run, lane_count, &drivers);
    for (int32_t i = 0; i < lane_count && ready; i++)
        ready = open_lane(&run, &run.lanes[i], (threads + i) / lane_count);
    if (ready) {
        run.progress = progress_start("frames", work->frame_count);
        brume_parallel_for(drivers, work->frame_count, produce_frame, &run);
        progress_finish(&run.progress);
    }
    for (lane *own = run.lanes; own < run.lanes + lane_count; own++) {
        stats->encode_ms += own->encode_ms / (double)work->frame_count;
        brume_context_destroy(own->context);
        free(own->target.color.pixels);
        free(own->target.depth.pixels);
    }
    brume_context_destroy(drivers);
    return run.failed ? EXIT_BAD_INPUT : EXIT_OK;
}
