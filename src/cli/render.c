#include "cli/commands.h"
#include "cli/frame_name.h"
#include "cli/job.h"
#include "cli/paths.h"
#include "cli/report.h"
#include "cli/sequence.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LAST_FRAME = 999999,
    ALL_FRAMES = -1, /* as the last frame, until the scene says how many there are */
    SHORTHANDS = 5,
};

typedef struct render_request {
    const char *input, *output, *depth;
    int32_t size[2];   /* zeros when not given */
    int32_t frames[2]; /* the first and the last */
    bool numbered, allow_outside, z_up;
    double azimuth, elevation, zoom; /* NaN when not given */
    job_options job;
} render_request;

static bool parse_frames(const cli_option *option, const char *text) {
    render_request *request = option->target;
    int32_t *frames = request->frames;
    request->numbered = true;
    if (strcmp(text, "all") == 0) {
        frames[0] = 0;
        frames[1] = ALL_FRAMES;
        return true;
    }
    if (parse_integer(&(cli_option){.target = frames, .max = LAST_FRAME}, text)) {
        frames[1] = frames[0];
        return true;
    }
    return read_integer_pair(text, ":", frames) && frames[0] <= frames[1] && frames[1] <= LAST_FRAME;
}

static bool is_stream(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static int check_usage(const render_request *request) {
    const char *files[] = {is_stream(request->output) ? NULL : request->output, request->depth};
    for (size_t i = 0; i < 2; i++) {
        if (files[i] && strlen(files[i]) > MAX_PATTERN)
            return report_usage("render", "the name '%.40s...' is too long", files[i]);
        if (files[i] && request->frames[0] != request->frames[1] && !has_frame_number(files[i]))
            return report_usage(
                "render", "'%s' needs a place for the frame number, as in frame%%04d.png or frame####.png",
                files[i]);
    }
    if (!is_stream(request->output))
        return KEEP_GOING;
    if (is_stream(request->job.stats_path) || request->job.skip_existing)
        return report_usage("render", "-o - cannot go with --stats - or --skip-existing");
    return isatty(STDOUT_FILENO)
               ? report_usage("render", "-o - writes raw pixels: pipe them to ffmpeg or a file")
               : KEEP_GOING;
}

static int parse_request(int argc, char **argv, render_request *request) {
    *request = (render_request){.azimuth = NAN, .elevation = NAN, .zoom = NAN};
    job_options_init(&request->job);
    const cli_option options[] = {
        {"output", "FILE", ".png .jpg, or linear .exr .hdr .pfm .npy; - is raw RGB", parse_text,
         &request->output, .letter = 'o', .required = true},
        {"depth", "FILE", "also write depth in metres: .npy .pfm .exr", parse_text,
         .target = &request->depth},
        {"size", "WxH", "in pixels (default: the scene's, or 1920x1080)", parse_size, request->size,
         .expects = "WIDTHxHEIGHT, such as 1280x720"},
        {"frames", "A:B", "frames A to B, one frame, or all; name them like f%04d.png", parse_frames, request,
         .expects = "FIRST:LAST, one frame, or all, within 0:999999"},
        {"azimuth", "DEGREES", "view from this side: 0 is the front (+Z), 90 is +X", parse_number,
         &request->azimuth, .min = -3600, .max = 3600},
        {"elevation", "DEGREES", "view from this height: 0 is level, 90 is above", parse_number,
         &request->elevation, .min = -90, .max = 90},
        {"zoom", "FACTOR", "magnify the picture", parse_number, &request->zoom, .min = 0.01, .max = 1000},
        {"z-up", NULL, "the model has +Z up, as from CAD", parse_flag, .target = &request->z_up},
        outside_paths_option(&request->allow_outside),
        {0},
    };
    const command_syntax syntax = {
        .usage = "SCENE|MODEL -o FILE [OPTION...]",
        .about = "Renders a scene file (YAML or JSON), or a bare model, which is framed and lit for you.\n\n"
                 "  brume render ship.glb -o ship.png --set sky.image=sunset.hdr\n"
                 "  brume render ship.glb -o turn%03d.png --set camera.turntable=4 --frames all",
        options,
        request->job.list,
        .min_operands = 1,
        .max_operands = 1,
    };
    const int status = parse_command_line(argc, argv, &syntax, &request->input);
    return status == KEEP_GOING ? check_usage(request) : status;
}

/* Several options are short for overrides, which follow those of --set. */
static brume_status open_document(const render_request *request, brume_context *context,
                                  brume_document **document, brume_error *error) {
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
    options.overrides = overrides;
    options.allow_outside_paths = request->allow_outside;
    return brume_document_open(context, &options, document, error);
}

/* All that can be known about the outputs before the scene is loaded. */
static int check_outputs(const render_request *request, const sequence *work) {
    char names[2][PATH_MAX];
    const char *files[] = {sequence_file(work, work->color_path, request->frames[0], names[0]),
                           sequence_file(work, work->depth_path, request->frames[0], names[1]),
                           is_stream(request->job.stats_path) ? NULL : request->job.stats_path};
    const brume_image_content contents[] = {BRUME_CONTENT_COLOR, BRUME_CONTENT_DEPTH};
    for (size_t i = 0; i < 3; i++) {
        brume_error error;
        brume_format format;
        if (files[i] &&
            ((i < 2 && brume_image_output_format(files[i], contents[i], &format, &error) != BRUME_OK) ||
             brume_file_check(files[i], &error) != BRUME_OK))
            return report_error(&error);
        for (size_t other = 0; other < i; other++)
            if (files[i] && files[other] && same_file(files[i], files[other]))
                return report_failure("%s: two outputs would go to this one file", files[i]);
    }
    return KEEP_GOING;
}

static int refuse_inputs(const brume_document *document, const char *path) {
    if (path && brume_document_uses_file(document, path))
        return report_failure("%s: the scene reads this file, so it cannot be an output", path);
    return KEEP_GOING;
}

/* Lists the frames that are this run's to do. */
static int plan_frames(const render_request *request, sequence *work) {
    const int32_t first = request->frames[0];
    const int32_t last = request->frames[1] == ALL_FRAMES
                             ? brume_document_summarize(work->document).frame_count - 1
                             : request->frames[1];
    if (last > LAST_FRAME)
        return report_failure("%s: its frames pass the limit of %d", request->input, LAST_FRAME);
    if (!(work->frames = malloc((size_t)(last - first + 1) * sizeof *work->frames)))
        return report_failure("out of memory");
    for (int32_t frame = first; frame <= last; frame++) {
        char names[2][PATH_MAX];
        const char *color = sequence_file(work, work->color_path, frame, names[0]),
                   *depth = sequence_file(work, work->depth_path, frame, names[1]);
        if (!job_owns(&request->job, (size_t)(frame - first)) ||
            (job_can_skip(&request->job, color) && job_can_skip(&request->job, depth)))
            continue;
        if (refuse_inputs(work->document, color) != KEEP_GOING ||
            refuse_inputs(work->document, depth) != KEEP_GOING)
            return EXIT_BAD_INPUT;
        work->frames[work->frame_count++] = frame;
    }
    return refuse_inputs(work->document, request->job.stats_path);
}

static int plan_images(const render_request *request, sequence *work, run_stats *stats) {
    const brume_document_summary summary = brume_document_summarize(work->document);
    stats->width = summary.width;
    stats->height = summary.height;
    stats->frame_count = work->frame_count * (size_t)work->repeat;
    if (request->job.stats_path && !(stats->frames = calloc(stats->frame_count + 1, sizeof *stats->frames)))
        return report_failure("out of memory");

    const bool has_alpha = brume_document_view(work->document, 0, summary.width, summary.height).transparent;
    work->color_format = has_alpha ? BRUME_FORMAT_RGBA8 : BRUME_FORMAT_RGB8;
    brume_error error;
    if (work->color_path && brume_image_output_format(
                                work->color_path, has_alpha ? BRUME_CONTENT_COLOR_ALPHA : BRUME_CONTENT_COLOR,
                                &work->color_format, &error) != BRUME_OK)
        return report_error(&error);
    return KEEP_GOING;
}

static int render(const render_request *request, sequence *work) {
    brume_error error;
    brume_context *context;
    if (brume_context_create(&request->job.context, &context, &error) != BRUME_OK)
        return report_error(&error);
    run_stats stats = {brume_context_isa(context), brume_context_threads(context), .has_stages = true};
    const double start = now_ms();
    int status = open_document(request, context, &work->document, &error) == BRUME_OK ? KEEP_GOING
                                                                                      : report_error(&error);
    stats.load_ms = now_ms() - start;

    if (status == KEEP_GOING)
        status = plan_frames(request, work);
    if (status == KEEP_GOING)
        status = plan_images(request, work, &stats);
    if (status == KEEP_GOING && work->frame_count > 0)
        status = sequence_run(work, context, &stats);
    else
        brume_context_destroy(context);
    if (status == KEEP_GOING || status == EXIT_OK)
        status = request->job.stats_path ? write_stats(request->job.stats_path, &stats) : EXIT_OK;
    free(stats.frames);
    free(work->frames);
    brume_document_destroy(work->document);
    return status;
}

int render_command(int argc, char **argv) {
    render_request request;
    int status = parse_request(argc, argv, &request);
    if (status != KEEP_GOING)
        return status;
    sequence work = {
        .repeat = request.job.repeat,
        .color_path = is_stream(request.output) ? NULL : request.output,
        .depth_path = request.depth,
        .numbered = request.numbered,
    };
    status = check_outputs(&request, &work);
    return status == KEEP_GOING ? render(&request, &work) : status;
}
