#include "cli/commands.h"
#include "cli/fog/fog_run.h"
#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Options that would do nothing, or clash. */
static int check_options(const fog_run *run, const fog_paths *paths) {
    const bool is_relative = run->pass.depth_range[1] > 0;
    const char *stats = run->job.stats_path, *record = run->record.path;
    if (is_relative && run->depth_scale != 0)
        return report_usage("fog", "--depth-range sets the scale, so leave out --depth-scale");
    if (is_relative && run->pass.depth_kind >= BRUME_DEPTH_NDC)
        return report_usage("fog",
                            "--depth-range is for relative depth; NDC takes camera.near and camera.far");
    if (run->transmittance_rgb && !paths->transmittance)
        return report_usage("fog", "--transmittance-rgb needs --transmittance");
    if (stats && record && same_file(stats, record))
        return report_usage("fog", "--stats and --record need two files");
    if (run->job.override_count + run->variation_count > MAX_OVERRIDES)
        return report_usage("fog", "--set and --vary may be given %d times in all", MAX_OVERRIDES);
    if (run->copies > 1 && run->variation_count == 0)
        report_warning(NULL, "with no --vary, the copies are all the same");
    return EXIT_OK;
}

/* What can be told before anything is loaded. */
static int check_paths(const fog_run *run, const fog_paths *paths) {
    const char *const inputs[] = {paths->color, paths->depth};
    for (int i = 0; i < 2; i++)
        if (access(inputs[i], F_OK) != 0)
            return report_failure("%s: %s", inputs[i], strerror(errno));
    if (is_folder(paths->color) != is_folder(paths->depth))
        return report_usage("fog",
                            "COLOR and DEPTH must be two files or two folders, but only %s is a folder",
                            inputs[is_folder(paths->depth)]);
    if (is_folder(paths->color))
        return EXIT_OK;
    for (int i = 0; i < 2; i++)
        if (run->record.path && same_file(run->record.path, inputs[i]))
            return report_failure("%s is an input, and will not be overwritten", run->record.path);
    if (run->recursive)
        return report_usage("fog", "--recursive is for folders");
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

/* The pair has the name that it would have in its folder, and so the same draws. */
static int fog_files(brume_context *context, fog_run *run, const fog_paths *files) {
    const char *slash = strrchr(files->color, '/'), *name = slash ? slash + 1 : files->color;
    const char *dot = strrchr(name, '.');
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, "%.*s", dot ? (int)(dot - name) : PATH_MAX - 1, name);
    const int status = fog_start(run, 1);
    return status == EXIT_OK && job_owns(&run->job, 0) ? fog_pair(context, run, files, stem, 0) : status;
}

static int fog_all(brume_context *context, fog_run *run, const fog_paths *paths, double scene_ms) {
    warn_if_clear(run->document);
    if (!run->transmittance_format)
        run->transmittance_format = "npy";
    int status = (is_folder(paths->color) ? fog_folders : fog_files)(context, run, paths);
    if (record_close(&run->record) != EXIT_OK)
        status = EXIT_BAD_INPUT;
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

static int open_and_fog(fog_run *run, const fog_paths *paths, const char *scene) {
    brume_document_options options = job_document_options(&run->job, scene);
    options.purpose = BRUME_PURPOSE_FOG;
    brume_context *context = NULL;
    brume_document *document = NULL;
    brume_error error;
    int status;
    const double start = now_ms();
    if (brume_context_create(&run->job.context, &context, &error) ||
        brume_document_open(context, &options, &document, &error)) {
        status = report_error(&error);
    } else {
        run->document = document;
        status = fog_all(context, run, paths, now_ms() - start);
    }
    brume_document_destroy(document);
    brume_context_destroy(context);
    return status;
}

int fog_command(int argc, char **argv) {
    fog_run run = {.photo = brume_photo_defaults(),
                   .pass = brume_fog_pass_defaults(),
                   .copies = 1,
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    fog_paths paths = {0};
    const char *scene = NULL;
    job_options_init(&run.job);
    run.photo.warn = report_warning;
    int status = fog_parse(argc, argv, &run, &paths, &scene);
    if (status != KEEP_GOING || (status = check_options(&run, &paths)) != EXIT_OK ||
        (status = check_paths(&run, &paths)) != EXIT_OK)
        return status;

    /* The scene is opened with one draw, since it may be whole only then, and a wrong key shows at once. */
    char *draws[MAX_VARIATIONS] = {0};
    status = fog_draw(&run, "", 0, draws);
    for (size_t i = 0; i < run.variation_count; i++)
        run.job.overrides[run.job.override_count++] = draws[i];
    if (status == EXIT_OK)
        status = open_and_fog(&run, &paths, scene);
    fog_release_draws(draws);
    return status;
}
