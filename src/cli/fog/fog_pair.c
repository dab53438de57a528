/* `brume fog` on one colour image and its depth. */
#include "cli/fog/fog_run.h"
#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct pair_work {
    brume_context *context;
    fog_run *run;
    const char *name;
    int32_t frame;
    fog_paths files; /* of the copy in hand */
    char output[PATH_MAX], transmittance[PATH_MAX];
    brume_photo photo; /* read when a copy first needs it */
    brume_fog_pass pass;
    float airlight[3];
    double load_ms;
} pair_work;

/* Of several copies, the first of "a.png" is "a_0.png". */
static bool name_copy(const pair_work *work, const char *path, int32_t copy, char name[PATH_MAX]) {
    const char *extension = strrchr(path, '.');
    if (work->run->copies == 1)
        return snprintf(name, PATH_MAX, "%s", path) < PATH_MAX;
    return snprintf(name, PATH_MAX, "%.*s_%d%s", (int)(extension - path), path, copy, extension) < PATH_MAX;
}

static int check_outputs(const fog_run *run, const fog_paths *files) {
    const char *const outputs[] = {files->output, files->transmittance, run->job.stats_path,
                                   run->record.path};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        if (!outputs[i])
            continue;
        if (same_file(outputs[i], files->color) || same_file(outputs[i], files->depth) ||
            brume_document_uses_file(run->document, outputs[i]))
            return report_failure("%s is an input, and will not be overwritten", outputs[i]);
        for (size_t other = 0; other < i; other++)
            if (outputs[other] && same_file(outputs[i], outputs[other]))
                return report_failure("%s is named for two outputs", outputs[i]);
    }
    brume_error error;
    if (brume_file_check(files->output, &error) ||
        (files->transmittance && brume_file_check(files->transmittance, &error)))
        return report_error(&error);
    return EXIT_OK;
}

static int read_inputs(pair_work *work) {
    const fog_run *run = work->run;
    brume_photo_options options = run->photo;
    options.color_path = work->files.color;
    options.depth_path = work->files.depth;
    brume_error error;
    const double start = now_ms();
    if (brume_photo_read(&options, &work->photo, &error))
        return report_error(&error);
    work->load_ms = now_ms() - start;
    if (work->photo.depth_bits && run->depth_scale == 0 && run->pass.depth_range[1] == 0)
        return report_failure("%s holds %d-bit integers, which have no unit: give --depth-scale, such as %s",
                              work->files.depth, work->photo.depth_bits,
                              options.depth_packing ? "5.9604648e-5 for CARLA's 1 km at full scale"
                                                    : "0.001 for millimetres, or --depth-range");
    brume_fog_pass *pass = &work->pass;
    *pass = run->pass;
    pass->color = work->photo.color;
    pass->depth = work->photo.depth;
    pass->depth_scale = run->depth_scale == 0 ? 1 : (float)run->depth_scale;
    pass->airlight = run->record.path ? work->airlight : NULL;
    pass->zero_alpha_is_light = brume_photo_is_plate(&work->photo, work->files.output);
    return EXIT_OK;
}

static bool allocate_like(const brume_image *model, brume_format format, brume_image *image) {
    *image = brume_image_packed(NULL, model->width, model->height, format);
    image->pixels = malloc((size_t)image->stride * (size_t)image->height);
    return image->pixels != NULL;
}

static int prepare_outputs(const fog_run *run, const fog_paths *files, brume_fog_pass *pass) {
    brume_error error;
    brume_format format;
    const bool keeps_alpha =
        (pass->color.format == BRUME_FORMAT_RGBA8 || pass->color.format == BRUME_FORMAT_RGBA_FLOAT) &&
        brume_image_output_format(files->output, BRUME_CONTENT_COLOR_ALPHA, &format, NULL) == BRUME_OK;
    if (!keeps_alpha && brume_image_output_format(files->output, BRUME_CONTENT_COLOR, &format, &error))
        return report_error(&error);
    if (format == pass->color.format && run->job.repeat == 1 && run->copies == 1)
        pass->output = pass->color;
    const brume_format shares = run->transmittance_rgb ? BRUME_FORMAT_RGB_FLOAT : BRUME_FORMAT_FLOAT;
    if ((!pass->output.pixels && !allocate_like(&pass->color, format, &pass->output)) ||
        (files->transmittance && !allocate_like(&pass->color, shares, &pass->transmittance)))
        return report_failure("%s: out of memory", files->color);
    return EXIT_OK;
}

static int apply_fog(pair_work *work, const brume_document *document) {
    fog_run *run = work->run;
    brume_fog_pass *pass = &work->pass;
    const brume_view view = brume_document_view(document, work->frame, pass->color.width, pass->color.height);
    pass->lights = brume_document_lights(document, &pass->light_count);
    for (int32_t i = 0; i < run->job.repeat; i++) {
        brume_error error;
        const double start = now_ms();
        if (brume_fog_image(work->context, &view, pass, &error))
            return report_failure("%s: %s", work->files.color, error.message);
        const brume_stats timing = {.frame_ms = now_ms() - start};
        pthread_mutex_lock(&run->lock);
        if (run->stats.frames)
            run->stats.frames[run->stats.frame_count++] = timing;
        pthread_mutex_unlock(&run->lock);
    }
    return EXIT_OK;
}

static int write_outputs(pair_work *work, char *const *draws) {
    fog_run *run = work->run;
    const fog_paths *files = &work->files;
    const brume_fog_pass *pass = &work->pass;
    const brume_image_content shares =
        run->transmittance_rgb ? BRUME_CONTENT_FRACTION_RGB : BRUME_CONTENT_FRACTION;
    brume_error error;
    const double start = now_ms();
    if ((files->transmittance &&
         brume_image_write_as(work->context, files->transmittance, &pass->transmittance, shares, &error)) ||
        brume_photo_write(work->context, &work->photo, files->output, &pass->output, &error))
        return report_error(&error);
    pthread_mutex_lock(&run->lock);
    run->stats.width = pass->color.width;
    run->stats.height = pass->color.height;
    run->stats.load_ms += work->load_ms;
    run->stats.encode_ms += now_ms() - start;
    run->written++;
    const int status = record_add(&run->record, &(record_entry){files->color, files->depth, files->output,
                                                                files->transmittance, draws,
                                                                run->variation_count, work->airlight});
    pthread_mutex_unlock(&run->lock);
    work->load_ms = 0;
    return status;
}

int fog_draw(const fog_run *run, const char *name, int32_t copy, char *draws[MAX_VARIATIONS]) {
    brume_error error;
    for (size_t i = 0; i < run->variation_count; i++)
        if (brume_vary(run->variations[i], run->seed, name, copy, &draws[i], &error))
            return report_usage("fog", "--vary %s", error.message);
    return EXIT_OK;
}

void fog_release_draws(char *draws[MAX_VARIATIONS]) {
    for (size_t i = 0; i < MAX_VARIATIONS; i++)
        free(draws[i]);
}

static int fog_copy(pair_work *work, int32_t copy) {
    const fog_run *run = work->run;
    char *draws[MAX_VARIATIONS] = {0};
    brume_document *varied = NULL;
    brume_error error;
    int status = fog_draw(run, work->name, copy, draws);
    if (status == EXIT_OK && run->variation_count &&
        brume_document_amend(work->context, run->document, (const char *const *)draws, run->variation_count,
                             &varied, &error))
        status = report_failure("%s: %s", work->files.output, error.message);
    if (status == EXIT_OK)
        status = apply_fog(work, varied ? varied : run->document);
    if (status == EXIT_OK)
        status = write_outputs(work, draws);
    brume_document_destroy(varied);
    fog_release_draws(draws);
    return status;
}

/* A copy whose draw is refused does not stop the others, but a fault in the pair's files does. */
static int fog_copies(pair_work *work, const fog_paths *files) {
    const fog_run *run = work->run;
    int status = EXIT_OK;
    for (int32_t copy = 0; copy < run->copies; copy++) {
        if (!name_copy(work, files->output, copy, work->output) ||
            (files->transmittance && !name_copy(work, files->transmittance, copy, work->transmittance)))
            return report_failure("%s: the path is too long", files->output);
        if (check_outputs(run, &work->files) != EXIT_OK)
            return EXIT_BAD_INPUT;
        if (job_can_skip(&run->job, work->output) && job_can_skip(&run->job, work->files.transmittance) &&
            !record_lacks(&run->record, work->output))
            continue;
        if (!work->photo.color.pixels &&
            (read_inputs(work) != EXIT_OK || prepare_outputs(run, &work->files, &work->pass) != EXIT_OK))
            return EXIT_BAD_INPUT;
        if (fog_copy(work, copy) != EXIT_OK)
            status = EXIT_BAD_INPUT;
    }
    return status;
}

int fog_pair(brume_context *context, fog_run *run, const fog_paths *files, const char *name, int32_t frame) {
    pair_work work = {.context = context, .run = run, .name = name, .frame = frame};
    work.files = (fog_paths){files->color, files->depth, work.output,
                             files->transmittance ? work.transmittance : NULL};
    const int status = fog_copies(&work, files);
    if (work.pass.output.pixels != work.pass.color.pixels)
        free(work.pass.output.pixels);
    free(work.pass.transmittance.pixels);
    brume_photo_release(&work.photo);
    return status;
}

static int check_report(const fog_run *run, const char *option, const char *path) {
    if (!path || strcmp(path, "-") == 0)
        return EXIT_OK;
    if (brume_image_file_format_of(path) || brume_document_uses_file(run->document, path))
        return report_failure("%s: --%s must not take the name of an image or of an input", path, option);
    brume_error error;
    return brume_file_check(path, &error) ? report_error(&error) : EXIT_OK;
}

int fog_start(fog_run *run, size_t pairs) {
    const job_options *job = &run->job;
    if (check_report(run, "stats", job->stats_path) != EXIT_OK ||
        check_report(run, "record", run->record.path) != EXIT_OK)
        return EXIT_BAD_INPUT;
    if (job->stats_path) {
        const size_t each = (size_t)run->copies * (size_t)job->repeat;
        if (!(run->stats.frames = calloc(pairs + 1, each * sizeof *run->stats.frames)))
            return report_failure("out of memory");
    }
    return record_open(&run->record, job->skip_existing || job->shard[1] > 1);
}
