#include "cli/commands.h"
#include "cli/job.h"
#include "cli/report.h"

#include <brume/io.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void print_formats(const char *label, bool depth, bool writable) {
    printf("%-18s", label);
    const brume_file_format *format;
    for (size_t i = 0; (format = brume_image_file_format(i)); i++)
        if (format->available && (format->depth || !depth) && (format->writable || !writable))
            printf(" %s", format->extensions);
    putchar('\n');
}

static void print_capabilities(const brume_context *context) {
    printf("brume %s\n%-18s", brume_version(), "instruction sets:");
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++)
        if (brume_isa_available(isa))
            printf(" %s", brume_isa_name(isa));
    printf("\n%-18s %s\n", "in use:", brume_isa_name(brume_context_isa(context)));
    printf("%-18s %d\n", "threads:", brume_context_threads(context));
    printf("%-18s %s\n", "scenes:", "YAML, JSON");
    printf("%-18s %s\n", "models:", brume_model_formats());
    print_formats("images read:", false, false);
    print_formats("images written:", false, true);
    print_formats("depth:", true, false);
    const brume_file_format *format;
    for (size_t i = 0; (format = brume_image_file_format(i)); i++)
        if (!format->available)
            printf("%-18s %s\n", "not in this build:", format->name);
}

/* What a user needs to choose --depth-scale, --zero and camera.far. */
static void print_depth(const brume_image *depth, int32_t integer_bits) {
    const size_t count = (size_t)depth->width * (size_t)depth->height;
    const float *values = depth->pixels, sky = 1e9F;
    float least = sky, most = 0;
    size_t holes = 0, far = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i] >= sky) {
            far++;
        } else if (values[i] > 0) {
            least = fminf(least, values[i]);
            most = fmaxf(most, values[i]);
        } else {
            holes++;
        }
    }
    printf("as depth:   %dx%d, ", depth->width, depth->height);
    if (integer_bits)
        printf("%d-bit integers", integer_bits);
    else
        printf("floats");
    if (most > 0)
        printf(" from %.7g to %.7g", least, most);
    printf("\n  zero, negative or NaN: %.1f%%\n  1e9 or more:           %.1f%%\n",
           100.0 * (double)holes / (double)count, 100.0 * (double)far / (double)count);
}

/* A file may serve as colour, as depth or as both. */
static brume_status print_image(const char *path, brume_error *error) {
    brume_image image;
    const brume_status as_color = brume_image_read(path, &image, error);
    if (as_color == BRUME_OK)
        printf("as colour:  %dx%d, %s, %s\n", image.width, image.height,
               image.format == BRUME_FORMAT_RGBA8 || image.format == BRUME_FORMAT_RGBA_FLOAT ? "RGBA" : "RGB",
               image.format == BRUME_FORMAT_RGBA8 || image.format == BRUME_FORMAT_RGB8 ? "8 bits"
                                                                                       : "over 8 bits");
    brume_image_free(&image);
    int32_t integer_bits;
    if (brume_image_read_depth(path, &image, &integer_bits, NULL) != BRUME_OK)
        return as_color;
    print_depth(&image, integer_bits);
    brume_image_free(&image);
    return BRUME_OK;
}

static brume_status print_document(brume_context *context, const brume_document_options *options,
                                   brume_error *error) {
    brume_document *document;
    char *text = NULL;
    brume_status status = brume_document_open(context, options, &document, error);
    if (status == BRUME_OK)
        status = brume_document_describe(document, &text, error);
    if (status == BRUME_OK)
        fputs(text, stdout);
    free(text);
    brume_document_destroy(document);
    return status;
}

int info_command(int argc, char **argv) {
    job_options job;
    job_options_init(&job);
    bool allow_outside = false;
    const cli_option options[] = {job.list[JOB_OPTION_SET], outside_paths_option(&allow_outside), {0}};
    const command_syntax syntax = {
        .usage = "[FILE] [OPTION...]",
        .about =
            "Lists the contents and bounds of a scene file, a model or an image. With no file, lists this\n"
            "CPU's instruction sets and this build's formats.",
        .options = options,
        .max_operands = 1,
    };
    const char *path = NULL;
    const int outcome = parse_command_line(argc, argv, &syntax, &path);
    if (outcome != KEEP_GOING)
        return outcome;

    brume_document_options opening = job_document_options(&job, path);
    opening.allow_outside_paths = allow_outside;
    brume_error error;
    brume_context *context;
    brume_status status = brume_context_create(NULL, &context, &error);
    if (status == BRUME_OK && !path)
        print_capabilities(context);
    else if (status == BRUME_OK)
        status = brume_image_file_format_of(path) ? print_image(path, &error)
                                                  : print_document(context, &opening, &error);
    brume_context_destroy(context);
    return status == BRUME_OK ? EXIT_OK : report_error(&error);
}
