/* `brume fog` on one colour image and its depth. */
#include "cli/fog/fog_run.h"
#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>
#include <stdlib.h>
#include <string.h>

static int check_outputs(const fog_run *run, const fog_paths *files) {
    const char *const outputs[] = {files->output, files->transmittance, run->job.stats_path};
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

static int read_inputs(const fog_run *run, const fog_paths *files, brume_fog_pass *pass) {
    brume_error error;
    int32_t integer_bits;
    if (brume_image_read(files->color, &pass->color, &error) ||
        brume_image_read_depth(files->depth, &pass->depth, &integer_bits, &error))
        return report_error(&error);
    const brume_image *color = &pass->color, *depth = &pass->depth;
    if (color->width != depth->width || color->height != depth->height) {
        const bool transposed = color->width == depth->height && color->height == depth->width;
        return report_failure("the sizes differ: %s is %dx%d, but its depth %s is %dx%d%s", files->color,
                              color->width, color->height, files->depth, depth->width, depth->height,
                              transposed ? "; is one of them transposed or rotated?" : "");
    }
    if (integer_bits && run->depth_scale == 0)
        return report_failure("%s holds %d-bit integers, which have no unit: give --depth-scale, such as "
                              "0.001 for millimetres",
                              files->depth, integer_bits);
    pass->depth_kind = run->depth_kind;
    pass->depth_scale = run->depth_scale == 0 ? 1 : (float)run->depth_scale;
    pass->zero = run->zero;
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
    if (format == pass->color.format && run->job.repeat == 1)
        pass->output = pass->color;
    if ((!pass->output.pixels && !allocate_like(&pass->color, format, &pass->output)) ||
        (files->transmittance && !allocate_like(&pass->color, BRUME_FORMAT_FLOAT, &pass->transmittance)))
        return report_failure("%s: out of memory", files->color);
    return EXIT_OK;
}

static int apply_fog(brume_context *context, fog_run *run, const fog_paths *files, const brume_fog_pass *pass,
                     int32_t frame) {
    const brume_view view = brume_document_view(run->document, frame, pass->color.width, pass->color.height);
    for (int32_t i = 0; i < run->job.repeat; i++) {
        brume_error error;
        const double start = now_ms();
        if (brume_fog_image(context, &view, pass, &error))
            return report_failure("%s: %s", files->color, error.message);
        const brume_stats timing = {.frame_ms = now_ms() - start};
        pthread_mutex_lock(&run->lock);
        if (run->stats.frames)
            run->stats.frames[run->stats.frame_count++] = timing;
        pthread_mutex_unlock(&run->lock);
    }
    return EXIT_OK;
}

static int write_outputs(brume_context *context, fog_run *run, const fog_paths *files,
                         const brume_fog_pass *pass, double load_ms) {
    brume_error error;
    const double start = now_ms();
    if ((files->transmittance &&
         brume_image_write(context, files->transmittance, &pass->transmittance, &error)) ||
        brume_image_write(context, files->output, &pass->output, &error))
        return report_error(&error);
    pthread_mutex_lock(&run->lock);
    run->stats.width = pass->color.width;
    run->stats.height = pass->color.height;
    run->stats.load_ms += load_ms;
    run->stats.encode_ms += now_ms() - start;
    run->written++;
    pthread_mutex_unlock(&run->lock);
    return EXIT_OK;
}

int fog_pair(brume_context *context, fog_run *run, const fog_paths *files, int32_t frame) {
    int status = check_outputs(run, files);
    if (status != EXIT_OK ||
        (job_can_skip(&run->job, files->output) && job_can_skip(&run->job, files->transmittance)))
        return status;
    brume_fog_pass pass = brume_fog_pass_defaults();
    const double start = now_ms();
    status = read_inputs(run, files, &pass);
    const double load_ms = now_ms() - start;
    if (status == EXIT_OK)
        status = prepare_outputs(run, files, &pass);
    if (status == EXIT_OK)
        status = apply_fog(context, run, files, &pass, frame);
    if (status == EXIT_OK)
        status = write_outputs(context, run, files, &pass, load_ms);
    if (pass.output.pixels != pass.color.pixels)
        free(pass.output.pixels);
    free(pass.transmittance.pixels);
    brume_image_free(&pass.color);
    brume_image_free(&pass.depth);
    return status;
}

int fog_prepare_stats(fog_run *run, size_t pairs) {
    const char *path = run->job.stats_path;
    if (!path)
        return EXIT_OK;
    brume_error error;
    if (brume_image_file_format_of(path) || brume_document_uses_file(run->document, path))
        return report_failure("%s: --stats must not take the name of an image or of an input", path);
    if (strcmp(path, "-") != 0 && brume_file_check(path, &error))
        return report_error(&error);
    run->stats.frames = calloc(pairs * (size_t)run->job.repeat + 1, sizeof *run->stats.frames);
    return run->stats.frames ? EXIT_OK : report_failure("out of memory");
}
