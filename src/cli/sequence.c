/* The threads are split into lanes, each of which renders a frame and then encodes it. So one frame's
 * encoding overlaps the next one's rendering, and no thread idles whichever of the two takes longer. */
#include "cli/sequence.h"

#include "cli/progress.h"
#include "cli/report.h"
#include "core/error.h"
#include "core/memory.h"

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
    brume_image images[OUTPUT_COUNT];
    size_t too_far; /* pixels that a depth PNG could not hold */
    double encode_ms;
} lane;

typedef struct production {
    sequence *work;
    run_stats *stats;
    lane lanes[MAX_LANES];
    progress progress;
    bool counts_passes; /* in place of frames */
    atomic_bool failed;

    /* Raw frames must go out in order. */
    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    size_t turn;
} production;

void sequence_frame_size(const sequence *work, int32_t frame, int32_t size[2]) {
    const brume_document_summary summary = brume_document_summarize(work->document);
    const int32_t *own = work->files.poses && !summary.has_size ? work->files.poses->items[frame].size : NULL;
    const bool is_own = own && own[0] > 0 && own[1] > 0;
    size[0] = is_own ? own[0] : summary.width;
    size[1] = is_own ? own[1] : summary.height;
}

/* Only the first failure is told, since the other lanes tend to meet the same one. */
static bool succeeded(production *run, brume_status status, const brume_error *error) {
    if (status != BRUME_OK && !atomic_exchange(&run->failed, true))
        report_error(error);
    return status == BRUME_OK;
}

static bool count_pass(void *user, int32_t done, int32_t passes) {
    (void)done;
    (void)passes;
    production *run = user;
    progress_step(&run->progress);
    return true;
}

static brume_status fit_images(const outputs *files, const int32_t size[2], lane *own, brume_error *error) {
    for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++) {
        brume_image *image = &own->images[kind];
        if (!outputs_include(files, kind) || (image->width == size[0] && image->height == size[1]))
            continue;
        brume_format format;
        TRY(output_format(files, kind, &format, error));
        free(image->pixels);
        *image = brume_image_packed(allocate((size_t)size[0] * (size_t)size[1], brume_format_size(format)),
                                    size[0], size[1], format);
        if (!image->pixels)
            return FAIL(error, BRUME_ERROR_MEMORY, "out of memory for an image of %dx%d", size[0], size[1]);
    }
    return BRUME_OK;
}

static brume_status draw(production *run, const lane *own, const brume_frame *frame, size_t index,
                         brume_error *error) {
    brume_output extras[2];
    brume_target target = brume_target_defaults();
    target.color = own->images[OUTPUT_COLOR];
    target.depth = own->images[OUTPUT_DEPTH];
    target.outputs = extras;
    if (own->images[OUTPUT_IDS].pixels)
        extras[target.output_count++] = (brume_output){BRUME_OUTPUT_IDS, .image = own->images[OUTPUT_IDS]};
    if (own->images[OUTPUT_NORMALS].pixels)
        extras[target.output_count++] =
            (brume_output){BRUME_OUTPUT_NORMALS, .image = own->images[OUTPUT_NORMALS]};
    target.progress = run->counts_passes ? count_pass : NULL;
    target.progress_user = run;
    const size_t repeat = (size_t)run->work->repeat;
    for (size_t i = 0; i < repeat; i++) {
        target.stats = run->stats->frames ? &run->stats->frames[index * repeat + i] : NULL;
        TRY(brume_render(own->context, frame->scene, &frame->view, &target, error));
    }
    return BRUME_OK;
}

static brume_status render_frame(production *run, lane *own, size_t index, brume_error *error) {
    const sequence *work = run->work;
    const int32_t number = work->frames[index];
    int32_t size[2];
    sequence_frame_size(work, number, size);
    TRY(fit_images(&work->files, size, own, error));
    brume_frame frame;
    TRY(brume_document_frame(own->context, work->document, number, size[0], size[1], &frame, error));
    brume_status status = BRUME_OK;
    if (work->files.poses)
        status = brume_camera_set_pose(&frame.view.camera, &work->files.poses->items[number], size[0],
                                       size[1], error);
    if (status == BRUME_OK)
        status = draw(run, own, &frame, index, error);
    brume_frame_release(&frame);
    return status;
}

/* Every frame takes its turn, even after a failure, or the later ones would wait for ever. */
static void stream_frame(production *run, const lane *own, size_t index) {
    const brume_image *color = &own->images[OUTPUT_COLOR];
    void *encoded = NULL;
    size_t size = 0;
    brume_error error;
    if (!run->failed)
        succeeded(run, outputs_encode(&run->work->files, own->context, color, &encoded, &size, &error),
                  &error);
    pthread_mutex_lock(&run->lock);
    while (run->turn != index)
        pthread_cond_wait(&run->turn_passed, &run->lock);
    if (!run->failed &&
        (fwrite(encoded ? encoded : color->pixels, 1, size, stdout) != size || fflush(stdout) != 0)) {
        run->failed = true;
        report_failure("standard output: %s", strerror(errno));
    }
    run->turn++;
    pthread_cond_broadcast(&run->turn_passed);
    pthread_mutex_unlock(&run->lock);
    free(encoded);
}

static void produce_frame(void *user, size_t index, int32_t worker) {
    production *run = user;
    sequence *work = run->work;
    lane *own = &run->lanes[worker];
    brume_error error;
    const bool rendered = !run->failed && succeeded(run, render_frame(run, own, index, &error), &error);
    if (work->frame_count == 1 &&
        !work->keeps_document) { /* so that the encoder's memory does not add to the peak */
        brume_document_destroy(work->document);
        work->document = NULL;
    }
    const double start = now_ms();
    const bool written = rendered && succeeded(run,
                                               outputs_write(&work->files, own->context, own->images,
                                                             work->frames[index], &own->too_far, &error),
                                               &error);
    if (work->files.streams)
        stream_frame(run, own, index);
    own->encode_ms += now_ms() - start;
    if (written && !run->counts_passes)
        progress_step(&run->progress);
}

static bool create_context(production *run, int32_t threads, brume_context **context) {
    brume_context_options options = brume_context_defaults();
    options.isa = run->stats->isa;
    options.threads = threads;
    brume_error error;
    return succeeded(run, brume_context_create(&options, context, &error), &error);
}

static void start_progress(production *run) {
    const sequence *work = run->work;
    const int32_t passes = brume_document_view(work->document, 0, 1, 1).passes;
    run->counts_passes = passes > 1 && outputs_include(&work->files, OUTPUT_COLOR);
    run->progress = run->counts_passes
                        ? progress_start("passes", work->frame_count * (size_t)work->repeat * (size_t)passes)
                        : progress_start("frames", work->frame_count);
}

static void close_lanes(production *run, int32_t count) {
    const outputs *files = &run->work->files;
    size_t too_far = 0;
    for (lane *own = run->lanes; own < run->lanes + count; own++) {
        run->stats->encode_ms += own->encode_ms / (double)run->work->frame_count;
        too_far += own->too_far;
        brume_context_destroy(own->context);
        for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++)
            free(own->images[kind].pixels);
    }
    if (too_far > 0)
        report_note("warning: %s: %zu pixels are past the %.7g m that 16 bits hold, and are stored as 0; "
                    "raise --depth-scale",
                    files->paths[OUTPUT_DEPTH], too_far, UINT16_MAX * files->depth_scale);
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
        ready =
            run.lanes[i].context || create_context(&run, (threads + i) / lane_count, &run.lanes[i].context);
    if (ready) {
        start_progress(&run);
        brume_parallel_for(drivers, work->frame_count, produce_frame, &run);
        progress_finish(&run.progress);
    }
    close_lanes(&run, lane_count);
    brume_context_destroy(drivers);
    return run.failed ? EXIT_BAD_INPUT : EXIT_OK;
}
