/* `brume bake`: any sky as the small blurred cubemap that an engine imports for distance fog. */
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    FACES = 6,
    NOT_GIVEN = -1,
};

static const char *const layout_names[] = {"cross", "strip", "equirect", NULL};
static const int32_t layout_faces[][2] = {{4, 3}, {6, 1}, {4, 2}};

typedef struct bake_job {
    const char *inputs[FACES], *output;
    size_t input_count;
    int32_t size;
    double blur;
    int layout;
    float intensity;
    brume_format stored_format;

    brume_context *context;
    brume_document *document;
    brume_sky *sky;
    brume_cubemap *baked;
    brume_error error;
} bake_job;

static int write_cubemap(bake_job *job, const brume_cubemap *cubemap) {
    const int32_t size = brume_cubemap_size(cubemap);
    const int32_t width = size * layout_faces[job->layout][0], height = size * layout_faces[job->layout][1];
    const size_t count = (size_t)width * (size_t)height * 3;
    float *pixels = calloc(count, sizeof *pixels);
    if (!pixels)
        return report_failure("out of memory");
    const brume_image image = brume_image_packed(pixels, width, height, BRUME_FORMAT_RGB_FLOAT);
    bool failed = brume_cubemap_write(job->context, cubemap, &image, &job->error), past_white = false;
    for (size_t at = 0; at < count; at++) {
        pixels[at] *= job->intensity;
        past_white |= pixels[at] > 1.004F;
    }
    failed = failed || brume_image_write(job->context, job->output, &image, &job->error);
    free(pixels);
    if (failed)
        return report_error(&job->error);
    if (past_white && job->stored_format == BRUME_FORMAT_RGB8)
        report_warning(NULL,
                       "the sky is brighter than white in places, which 8 bits clip; .exr and .hdr keep it");
    return EXIT_OK;
}

static int bake_and_write(bake_job *job, const brume_sky *sky) {
    const int32_t size = job->size == NOT_GIVEN ? BRUME_DEFAULT_CUBEMAP_SIZE : job->size;
    const float blur = job->blur == NOT_GIVEN ? BRUME_DEFAULT_CUBEMAP_BLUR : (float)job->blur;
    if (brume_cubemap_bake(job->context, sky, size, blur, &job->baked, &job->error))
        return report_error(&job->error);
    return write_cubemap(job, job->baked);
}

static int bake_images(bake_job *job) {
    brume_image images[FACES] = {0};
    int status = EXIT_OK;
    for (size_t index = 0; index < job->input_count && status == EXIT_OK; index++)
        if (brume_image_read(job->inputs[index], &images[index], &job->error))
            status = report_error(&job->error);

    brume_sky_options options = brume_sky_defaults();
    options.kind = BRUME_SKY_IMAGE;
    options.images = images;
    options.image_count = job->input_count;
    if (status == EXIT_OK && brume_sky_create(job->context, &options, &job->sky, &job->error))
        status = report_failure("%s%s: %s", job->inputs[0],
                                job->input_count > 1 ? " and the other faces" : "", job->error.message);
    for (size_t index = 0; index < job->input_count; index++)
        brume_image_free(&images[index]);
    return status == EXIT_OK ? bake_and_write(job, job->sky) : status;
}

/* The scene bakes its own cubemap, so --size and --blur become overrides, and the other keeps its value. */
static brume_status open_scene(bake_job *job, bool with_default_sky) {
    char size[64], blur[64];
    (void)snprintf(size, sizeof size, "fog.distance.cubemap_size=%d", job->size);
    (void)snprintf(blur, sizeof blur, "fog.distance.blur=%.17g", job->blur);
    job_options settings = {.overrides = {"sky={}"}, .override_count = with_default_sky};
    if (job->size != NOT_GIVEN)
        settings.overrides[settings.override_count++] = size;
    if (job->blur != NOT_GIVEN)
        settings.overrides[settings.override_count++] = blur;
    brume_document_options options = job_document_options(&settings, job->inputs[0]);
    options.purpose = BRUME_PURPOSE_FOG;
    options.warn = NULL; /* they are about parts of the scene that a bake leaves out */
    brume_document_destroy(job->document);
    return brume_document_open(job->context, &options, &job->document, &job->error);
}

static int bake_scene(bake_job *job) {
    if (open_scene(job, false) || (!brume_document_view(job->document, 0, 1, 1).sky && open_scene(job, true)))
        return report_error(&job->error);
    if (brume_document_uses_file(job->document, job->output))
        return report_failure("%s: the output would replace a file that the scene uses", job->output);
    const brume_view view = brume_document_view(job->document, 0, 1, 1);
    job->intensity = view.sky_intensity;
    return view.fog.haze ? write_cubemap(job, view.fog.haze) : bake_and_write(job, view.sky);
}

static int run(bake_job *job) {
    for (size_t index = 0; index < job->input_count; index++)
        if (same_file(job->inputs[index], job->output))
            return report_failure("%s: the output would replace the sky", job->output);
    if (brume_image_output_format(job->output, BRUME_CONTENT_COLOR, &job->stored_format, &job->error) ||
        brume_file_check(job->output, &job->error) || brume_context_create(NULL, &job->context, &job->error))
        return report_error(&job->error);
    return job->input_count > 1 || brume_image_file_format_of(job->inputs[0]) ? bake_images(job)
                                                                              : bake_scene(job);
}

int bake_command(int argc, char **argv) {
    bake_job job = {.size = NOT_GIVEN, .blur = NOT_GIVEN, .intensity = 1};
    const cli_option options[] = {
        {"output", "FILE", "the image to write; .exr and .hdr keep light past white", parse_text, &job.output,
         .letter = 'o', .required = true},
        {"size", "N", "texels on a side of a face; default 32, or the scene's", parse_integer, &job.size,
         .min = 1, .max = BRUME_MAX_BAKE_SIZE},
        {"blur", "DEGREES", "the Gaussian's standard deviation; default 4, or the scene's", parse_number,
         &job.blur, .max = 180},
        {"layout", "NAME", "cross (4:3, the default), strip (6:1) or equirect (2:1)", parse_choice,
         &job.layout, .choices = layout_names},
        {0},
    };
    const command_syntax syntax = {
        .usage = "SKY -o OUT [OPTION...]",
        .about = "Bakes a sky into the small blurred cubemap that distance fog takes its colour from.\n"
                 "SKY is an image, six faces (+X -X +Y -Y +Z -Z), or a scene file.",
        .options = options,
        .min_operands = 1,
        .max_operands = FACES,
    };
    int status = parse_command_line(argc, argv, &syntax, job.inputs);
    if (status != KEEP_GOING)
        return status;
    while (job.input_count < FACES && job.inputs[job.input_count])
        job.input_count++;
    if (job.input_count != 1 && job.input_count != FACES)
        return report_usage("bake", "a sky is one file or six faces, not %zu", job.input_count);

    status = run(&job);
    brume_cubemap_destroy(job.baked);
    brume_sky_destroy(job.sky);
    brume_document_destroy(job.document);
    brume_context_destroy(job.context);
    return status;
}
