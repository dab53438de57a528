#include "cli/commands.h"
#include "cli/job.h"
#include "cli/report.h"

#include <brume/io.h>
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

static brume_status print_image(const char *path, brume_error *error) {
    static const char *const formats[] = {"8-bit RGBA",        "8-bit BGRA",       "8-bit RGB",
                                          "RGBA, over 8 bits", "RGB, over 8 bits", "one channel"};
    brume_image image;
    if (brume_image_read(path, &image, error) != BRUME_OK &&
        brume_image_read_depth(path, &image, NULL, NULL) != BRUME_OK)
        return error->status;
    printf("image:      %dx%d\npixels:     %s\n", image.width, image.height, formats[image.format]);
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
