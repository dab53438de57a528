#include "cli/commands.h"
#include "cli/fog/fog_run.h"
#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char about[] =
    "Adds fog to a colour image that has depth. Given two folders, does so for every\n"
    "pair of files that match by name, and OUT is a folder too. For example:\n"
    "  brume fog a.png a.npy -o b.png --set fog.atmosphere.visibility=150";

/* Takes "png" or ".png", if such a file can hold the content in option->min. */
static bool parse_format(const cli_option *option, const char *text) {
    char name[16];
    brume_format format;
    text += text[0] == '.';
    *(const char **)option->target = text;
    return snprintf(name, sizeof name, ".%s", text) < (int)sizeof name &&
           brume_image_output_format(name, (brume_image_content)option->min, &format, NULL) == BRUME_OK;
}

static int parse(int argc, char **argv, fog_run *run, fog_paths *paths, const char **scene) {
    static const char *const depth_kinds[] = {"planar", "radial", "inverse", "ndc", "reversed-ndc", NULL};
    static const char *const zero_meanings[] = {"hole", "sky", NULL};
    const cli_option options[] = {
        {"output", "OUT", "the fogged image: .png, .jpg, .exr, .hdr, .npy or .pfm", parse_text,
         &paths->output, .letter = 'o', .required = true},
        {"scene", "SCENE", "a scene file with the camera, sky and fog", parse_text, .target = scene},
        {"depth-kind", "KIND", "planar (default), radial, inverse, ndc or reversed-ndc", parse_choice,
         &run->depth_kind, .choices = depth_kinds},
        {"depth-scale", "S", "multiplies the stored depth; required for integer files", parse_number,
         &run->depth_scale, .min = 1e-30, .max = 1e30},
        {"zero", "hole|sky", "what zero, negative and NaN depth are (default: hole)", parse_choice,
         &run->zero, .choices = zero_meanings},
        {"transmittance", "FILE", "also writes how much of each pixel survives", parse_text,
         .target = &paths->transmittance},
        {"format", "EXT", "of the images in an output folder (default: each input's)", parse_format,
         &run->output_format, "a colour format that this build writes, such as png",
         .min = BRUME_CONTENT_COLOR},
        {"transmittance-format", "EXT", "the same for a --transmittance folder (default: npy)", parse_format,
         &run->transmittance_format, "npy, pfm, png, or exr in a build that has it",
         .min = BRUME_CONTENT_FRACTION},
        {0},
    };
    const command_syntax syntax = {"COLOR DEPTH -o OUT [OPTION...]", about, options, run->job.list, 2, 2};
    const char *operands[2] = {0};
    const int status = parse_command_line(argc, argv, &syntax, operands);
    paths->color = operands[0];
    paths->depth = operands[1];
    return status;
}

/* What can be told before anything is loaded. */
static int check_paths(const fog_run *run, const fog_paths *paths) {
    const char *const inputs[] = {paths->color, paths->depth};
    for (int i = 0; i < 2; i++)
        if (access(inputs[i], F_OK) != 0)
            return report_failure("%s: %m", inputs[i]);
    if (is_folder(paths->color) != is_folder(paths->depth))
        return report_usage("fog",
                            "COLOR and DEPTH must be two files or two folders, but only %s is a folder",
                            inputs[is_folder(paths->depth)]);
    if (is_folder(paths->color))
        return EXIT_OK;
    if (run->output_format || run->transmittance_format)
        return report_usage("fog", "--format and --transmittance-format are for folders; a file's extension "
                                   "chooses its format");
    brume_error error;
    brume_format format;
    if (brume_image_output_format(paths->output, BRUME_CONTENT_COLOR, &format, &error) ||
        (paths->transmittance &&
         brume_image_output_format(paths->transmittance, BRUME_CONTENT_FRACTION, &format, &error)))
        return report_error(&error);
    return EXIT_OK;
}

static void warn_if_clear(const brume_document *document) {
    const brume_view view = brume_document_view(document, 0, 1, 1);
    if (!view.fog.distance.enabled && !view.fog.height.enabled && !view.fog.atmosphere.enabled &&
        view.volume_count == 0)
        report_warning(NULL, "no fog is set; give --scene, or such as --set fog.atmosphere.visibility=150");
}

static int fog_all(brume_context *context, fog_run *run, const fog_paths *paths, double scene_ms) {
    warn_if_clear(run->document);
    if (!run->transmittance_format)
        run->transmittance_format = "npy";
    int status = is_folder(paths->color) ? fog_folders(context, run, paths) : fog_prepare_stats(run, 1);
    if (!is_folder(paths->color) && status == EXIT_OK && job_owns(&run->job, 0))
        status = fog_pair(context, run, paths, 0);
    if (run->job.stats_path && (run->written || status == EXIT_OK)) {
        const double pairs = run->written ? (double)run->written : 1;
        run->stats.isa = brume_context_isa(context);
        run->stats.threads = brume_context_threads(context);
        run->stats.load_ms = scene_ms + run->stats.load_ms / pairs;
        run->stats.encode_ms /= pairs;
        if (write_stats(run->job.stats_path, &run->stats) != EXIT_OK)
            status = EXIT_BAD_INPUT;
    }
    free(run->stats.frames);
    return status;
}

int fog_command(int argc, char **argv) {
    fog_run run = {.lock = PTHREAD_MUTEX_INITIALIZER};
    fog_paths paths = {0};
    const char *scene = NULL;
    job_options_init(&run.job);
    int status = parse(argc, argv, &run, &paths, &scene);
    if (status != KEEP_GOING || (status = check_paths(&run, &paths)) != EXIT_OK)
        return status;

    brume_document_options options = job_document_options(&run.job, scene);
    options.purpose = BRUME_PURPOSE_FOG;
    brume_context *context = NULL;
    brume_document *document = NULL;
    brume_error error;
    const double start = now_ms();
    if (brume_context_create(&run.job.context, &context, &error) ||
        brume_document_open(context, &options, &document, &error)) {
        status = report_error(&error);
    } else {
        run.document = document;
        status = fog_all(context, &run, &paths, now_ms() - start);
    }
    brume_document_destroy(document);
    brume_context_destroy(context);
    return status;
}
