#include "cli/commands.h"
#include "cli/paths.h"
#include "cli/report.h"
#include "cli/request.h"
#include "cli/sequence.h"
#include "cli/watch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORTHANDS = 6
};

/* One go at the request. Under --watch there are many. */
typedef struct attempt {
    const render_request *request;
    watch_list *watched;            /* or NULL */
    const brume_document *previous; /* or NULL */
    brume_camera_poses poses;
    int32_t last_frame;
    size_t bad_poses;
    sequence work;
} attempt;

/* Several options are short for overrides, which follow those of --set. */
static brume_status open_document(attempt *now, brume_context *context, brume_error *error) {
    const render_request *request = now->request;
    brume_document_options options = job_document_options(&request->job, request->input);
    const char *overrides[MAX_OVERRIDES + SHORTHANDS];
    memcpy(overrides, options.overrides, options.override_count * sizeof *overrides);
    const struct {
        const char *key;
        double value;
    } orbit[] = {{"azimuth", request->azimuth}, {"elevation", request->elevation}, {"zoom", request->zoom}};
    char size[64], angles[3][64];
    for (size_t i = 0; i < 3; i++) {
        snprintf(angles[i], sizeof angles[i], "camera.%s=%.17g", orbit[i].key, orbit[i].value);
        if (!isnan(orbit[i].value))
            overrides[options.override_count++] = angles[i];
    }
    snprintf(size, sizeof size, "image.size=[%d,%d]", request->size[0], request->size[1]);
    if (request->size[0] > 0)
        overrides[options.override_count++] = size;
    if (request->z_up)
        overrides[options.override_count++] = "objects.0.z_up=true";
    if (request->poses_path) /* which displaces whatever else would place the camera */
        overrides[options.override_count++] = "camera.matrix=[[1,0,0,0],[0,1,0,0],[0,0,1,0]]";
    options.overrides = overrides;
    options.input = request->reading.kind;
    options.allow_outside_paths = request->reading.allow_outside;
    options.previous = now->previous;
    options.note_file = now->watched ? watch_file : NULL;
    options.user = now->watched;
    return brume_document_open(context, &options, &now->work.document, error);
}

static int read_poses(attempt *now) {
    const render_request *request = now->request;
    brume_error error;
    if (now->watched)
        watch_file(now->watched, request->poses_path);
    if (brume_camera_poses_read(request->poses_path, &now->poses, &error) != BRUME_OK)
        return report_error(&error);
    for (size_t i = 0; i < 2 && now->watched && now->poses.files[i]; i++)
        watch_file(now->watched, now->poses.files[i]);
    now->work.files.poses = &now->poses;
    const int32_t count = (int32_t)now->poses.count;
    if (now->last_frame >= count)
        return report_failure("%s: its poses are frames 0 to %d, so there is no frame %d",
                              request->poses_path, count - 1, now->last_frame);
    if (now->last_frame == ALL_FRAMES)
        now->last_frame = count - 1;
    for (int32_t i = request->frames[0]; i <= now->last_frame; i++) {
        if (now->poses.items[i].distorts) {
            report_note("warning: %s: the lens's distortion is left out, as in undistorted pictures",
                        request->poses_path);
            break;
        }
    }
    return now->last_frame > request->frames[0] ? request_check_patterns(request) : KEEP_GOING;
}

/* All the frames count, and not just this shard's, since the shards write side by side. */
static int check_outputs(const attempt *now, int32_t last) {
    const char *stats = now->request->job.stats_path;
    return outputs_check(&now->work.files, now->request->frames[0], last, is_stream(stats) ? NULL : stats);
}

static int refuse_input(const attempt *now, const char *path) {
    bool is_input = brume_document_uses_file(now->work.document, path);
    for (size_t i = 0; i < 2 && path && now->poses.files[i]; i++)
        is_input |= same_file(path, now->poses.files[i]);
    return is_input ? report_failure("%s: the scene reads this file, so it cannot be an output", path)
                    : KEEP_GOING;
}

/* A bad pose is reported, and the others go on. */
static bool has_good_pose(attempt *now, int32_t frame) {
    if (!now->poses.items)
        return true;
    const char *fault = now->poses.items[frame].fault;
    int32_t size[2];
    sequence_frame_size(&now->work, frame, size);
    if (fault)
        report_failure("%s", fault);
    else if (size[0] > BRUME_MAX_IMAGE_SIZE || size[1] > BRUME_MAX_IMAGE_SIZE)
        report_failure("%s: pose %d: its size of %dx%d passes the limit of %d; give --size",
                       now->poses.files[0], frame, size[0], size[1], BRUME_MAX_IMAGE_SIZE);
    else
        return true;
    now->bad_poses++;
    return false;
}

/* Lists the frames that are this run's to do. */
static int plan_frames(attempt *now) {
    const job_options *job = &now->request->job;
    sequence *work = &now->work;
    const int32_t first = now->request->frames[0];
    if (!(work->frames = malloc((size_t)(now->last_frame - first + 1) * sizeof *work->frames)))
        return report_failure("out of memory");
    for (int32_t frame = first; frame <= now->last_frame; frame++) {
        if (!job_owns(job, (size_t)(frame - first)))
            continue;
        bool is_done = true;
        for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++) {
            char name[PATH_MAX];
            const char *path = output_path(&work->files, kind, frame, name);
            is_done &= job_can_skip(job, path);
            if (refuse_input(now, path) != KEEP_GOING)
                return EXIT_BAD_INPUT;
        }
        if (!is_done && has_good_pose(now, frame))
            work->frames[work->frame_count++] = frame;
    }
    return refuse_input(now, job->stats_path);
}

/* What had to wait for the scene. */
static int plan(attempt *now, run_stats *stats) {
    sequence *work = &now->work;
    const bool was_open_ended = now->last_frame == ALL_FRAMES;
    if (was_open_ended)
        now->last_frame = brume_document_summarize(work->document).frame_count - 1;
    if (now->last_frame > LAST_FRAME)
        return report_failure("%s: its frames pass the limit of %d", now->request->input, LAST_FRAME);
    work->files.has_alpha = brume_document_view(work->document, 0, 1, 1).transparent;
    int status = check_outputs(now, was_open_ended ? now->last_frame : now->request->frames[0]);
    if (status != KEEP_GOING || (status = plan_frames(now)) != KEEP_GOING)
        return status;

    int32_t size[2];
    sequence_frame_size(work, work->frame_count > 0 ? work->frames[0] : now->last_frame, size);
    stats->width = size[0];
    stats->height = size[1];
    stats->frame_count = work->frame_count * (size_t)work->repeat;
    if (now->request->job.stats_path &&
        !(stats->frames = calloc(stats->frame_count + 1, sizeof *stats->frames)))
        return report_failure("out of memory");
    return KEEP_GOING;
}

static int render(attempt *now) {
    const job_options *job = &now->request->job;
    brume_error error;
    brume_context *context;
    if (brume_context_create(&job->context, &context, &error) != BRUME_OK)
        return report_error(&error);
    run_stats stats = {brume_context_isa(context), brume_context_threads(context), .has_stages = true};
    const double start = now_ms();
    int status = open_document(now, context, &error) == BRUME_OK ? KEEP_GOING : report_error(&error);
    stats.load_ms = now_ms() - start;

    if (status == KEEP_GOING)
        status = plan(now, &stats);
    if (status == KEEP_GOING && now->work.frame_count > 0)
        status = sequence_run(&now->work, context, &stats);
    else
        brume_context_destroy(context);
    if (status == KEEP_GOING || status == EXIT_OK)
        status = job->stats_path ? write_stats(job->stats_path, &stats) : EXIT_OK;
    free(stats.frames);
    if (status == EXIT_OK && now->bad_poses > 0)
        return report_failure("%zu of the poses could not be rendered", now->bad_poses);
    return status;
}

/* Replaces *document, which may be NULL, by the one that it opens, if any. */
static int try_request(const render_request *request, watch_list *watched, brume_document **document) {
    attempt now = {
        request, watched, *document, .last_frame = request->frames[1],
        .work = {.keeps_document = watched, .repeat = request->job.repeat, .files = request->files}};
    int status = request->poses_path ? read_poses(&now) : KEEP_GOING;
    if (status == KEEP_GOING)
        status = check_outputs(&now, now.last_frame == ALL_FRAMES ? 0 : now.last_frame);
    if (status == KEEP_GOING)
        status = render(&now);
    if (now.work.document) {
        brume_document_destroy(*document);
        *document = now.work.document;
    }
    free(now.work.frames);
    brume_camera_poses_release(&now.poses);
    return status;
}

int render_command(int argc, char **argv) {
    render_request request;
    int status = request_parse(argc, argv, &request);
    if (status != KEEP_GOING)
        return status;
    brume_document *document = NULL;
    watch_list watched = {0};
    for (;;) {
        const double start = now_ms();
        status = try_request(&request, request.watches ? &watched : NULL, &document);
        if (watched.count == 0) /* no change to an input could mend it */
            break;
        report_note("%s in %.2f s; watching for changes, until Ctrl-C",
                    status == EXIT_OK ? "rendered" : "failed", (now_ms() - start) / 1000);
        watch_wait(&watched);
    }
    brume_document_destroy(document);
    return status;
}
