#include "cli/request.h"

#include "cli/frame_name.h"
#include "cli/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const double MILLIMETRE = 0.001;

static bool parse_frames(const cli_option *option, const char *text) {
    render_request *request = option->target;
    int32_t *frames = request->frames;
    request->files.numbered = true;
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

static bool parse_format(const cli_option *option, const char *text) {
    outputs *files = option->target;
    snprintf(files->stream_as, sizeof files->stream_as, ".%s", text + (*text == '.'));
    const brume_file_format *format = brume_image_file_format_of(files->stream_as);
    return format && format->writable;
}

int request_check_patterns(const render_request *request) {
    for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++) {
        const char *path = request->files.paths[kind];
        if (path && !has_frame_number(path) && !(request->poses_path && strstr(path, NAME_PLACE)))
            return report_usage(
                "render", "'%s' needs a place for the frame number, as in frame%%04d.png or frame####.png%s",
                path, request->poses_path ? ", or for the pose's name, as in " NAME_PLACE ".png" : "");
    }
    return KEEP_GOING;
}

static int check_usage(const render_request *request) {
    const outputs *files = &request->files;
    for (output_kind kind = 0; kind < OUTPUT_COUNT; kind++)
        if (files->paths[kind] && strlen(files->paths[kind]) > MAX_PATTERN)
            return report_usage("render", "the name '%.40s...' is too long", files->paths[kind]);

    const job_options *job = &request->job;
    const bool orbits = !isnan(request->azimuth) || !isnan(request->elevation) || !isnan(request->zoom);
    const struct {
        bool is_broken;
        const char *rule;
    } rules[] = {

        {files->streams && (is_stream(job->stats_path) || job->skip_existing),
         "-o - cannot go with --stats - or --skip-existing"},
        {files->streams && isatty(STDOUT_FILENO),
         "-o - writes an image's bytes: pipe them to a program or a file"},
        {!files->streams && *files->stream_as, "--format is for -o -; a file's extension gives its format"},
        {files->depth_scale > 0 && !outputs_quantize_depth(files), "--depth-scale is for --depth FILE.png"},
        {request->poses_path && orbits,
         "--poses places the camera, so it cannot go with --azimuth, --elevation or --zoom"},
        {request->watches && job->skip_existing, "--watch cannot go with --skip-existing"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].is_broken)
            return report_usage("render", "%s", rules[i].rule);
    return request->frames[0] != request->frames[1] ? request_check_patterns(request) : KEEP_GOING;
}

static int finish_request(render_request *request) {
    outputs *files = &request->files;
    files->streams = is_stream(files->paths[OUTPUT_COLOR]);
    if (files->streams)
        files->paths[OUTPUT_COLOR] = NULL;
    const int status = check_usage(request);
    if (files->depth_scale == 0)
        files->depth_scale = MILLIMETRE;
    if (request->poses_path && !files->numbered) {
        files->numbered = true;
        request->frames[1] = ALL_FRAMES;
    }
    return status;
}

int request_parse(int argc, char **argv, render_request *request) {
    *request = (render_request){.azimuth = NAN, .elevation = NAN, .zoom = NAN};
    job_options_init(&request->job);
    const char **paths = request->files.paths;
    const cli_option options[] = {
        {"output", "FILE", ".png .jpg, or linear .exr .hdr .pfm .npy; - is raw RGB", parse_text,
         &paths[OUTPUT_COLOR], .letter = 'o', .required = true},
        {"format", "NAME", "what -o - writes in place of raw RGB, such as png", parse_format, &request->files,
         .expects = "png, jpg, exr, hdr, pfm or npy"},
        {"depth", "FILE", "depth in metres: .npy .pfm .exr, or a 16-bit .png", parse_text,
         &paths[OUTPUT_DEPTH], .waives = true},
        {"depth-scale", "METRES", "of one step in a depth .png (default: 0.001)", parse_number,
         &request->files.depth_scale, .min = 1e-9, .max = 1e9},
        {"ids", "FILE", "each pixel's object id: .npy, or a 16-bit .png", parse_text, &paths[OUTPUT_IDS],
         .waives = true},
        {"normals", "FILE", "world-space normals: .npy .pfm .exr .png", parse_text, &paths[OUTPUT_NORMALS],
         .waives = true},
        {"poses", "FILE", "a frame for each pose of a NeRF or COLMAP data set", parse_text,
         .target = &request->poses_path},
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
        {"watch", NULL, "render again whenever an input changes", parse_flag, .target = &request->watches},
        input_kind_option(&request->reading),
        outside_paths_option(&request->reading),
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
    return status == KEEP_GOING ? finish_request(request) : status;
}
