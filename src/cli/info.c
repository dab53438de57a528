#include "cli/commands.h"
#include "cli/job.h"
#include "cli/report.h"
#include "core/memory.h"

#include <brume/io.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *label, *key;
    bool depth, writable;
} IMAGE_USES[] = {
    {"images read:", "images_read", false, false},
    {"images written:", "images_written", false, true},
    {"depth:", "depth", true, false},
};

static bool suits(const brume_file_format *format, size_t use) {
    return format->available && (format->depth || !IMAGE_USES[use].depth) &&
           (format->writable || !IMAGE_USES[use].writable);
}

/* Adds each of some words, which spaces separate and JSON takes as they are, to an open list. */
static void print_json_words(const char *words, bool *has_items) {
    while (*words) {
        const int length = (int)strcspn(words, " ");
        printf("%s\"%.*s\"", *has_items ? ", " : "", length, words);
        *has_items = true;
        words += length + (words[length] == ' ');
    }
}

static void print_json_capabilities(const brume_context *context) {
    printf("{\n  \"version\": \"%s\",\n  \"isa\": \"%s\",\n  \"threads\": %d,\n  \"isas\": [",
           brume_version(), brume_isa_name(brume_context_isa(context)), brume_context_threads(context));
    bool has_items = false;
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++)
        print_json_words(brume_isa_available(isa) ? brume_isa_name(isa) : "", &has_items);
    printf("],\n  \"models\": [");
    has_items = false;
    const brume_model_format *model;
    for (size_t i = 0; (model = brume_model_file_format(i)); i++) {
        if (model->available)
            printf("%s\"%s\"", has_items ? ", " : "", model->name);
        has_items |= model->available;
    }
    for (size_t use = 0; use < COUNT_OF(IMAGE_USES); use++) {
        printf("],\n  \"%s\": [", IMAGE_USES[use].key);
        has_items = false;
        const brume_file_format *format;
        for (size_t i = 0; (format = brume_image_file_format(i)); i++)
            print_json_words(suits(format, use) ? format->extensions : "", &has_items);
    }
    puts("]\n}");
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
    const brume_file_format *format;
    for (size_t use = 0; use < COUNT_OF(IMAGE_USES); use++) {
        printf("%-18s", IMAGE_USES[use].label);
        for (size_t i = 0; (format = brume_image_file_format(i)); i++)
            if (suits(format, use))
                printf(" %s", format->extensions);
        putchar('\n');
    }
    const brume_model_format *model;
    for (size_t i = 0; (model = brume_model_file_format(i)); i++)
        if (!model->available)
            printf("%-18s %s\n", "not in this build:", model->name);
    for (size_t i = 0; (format = brume_image_file_format(i)); i++)
        if (!format->available)
            printf("%-18s %s\n", "not in this build:", format->name);
}

/* What a user needs to choose --depth-scale, --zero and camera.far. */
static void print_depth(const brume_image *depth, int32_t integer_bits, bool as_json) {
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
    if (as_json) {
        printf("{\"size\": [%d, %d], \"integer_bits\": %d, \"min\": %.9g, \"max\": %.9g, \"holes\": %zu, "
               "\"sky\": %zu}",
               depth->width, depth->height, integer_bits, fminf(least, most), most, holes, far);
        return;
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

static void print_color(const brume_image *image, bool as_json) {
    const bool has_alpha = image->format == BRUME_FORMAT_RGBA8 || image->format == BRUME_FORMAT_RGBA_FLOAT,
               is_deep = image->format != BRUME_FORMAT_RGBA8 && image->format != BRUME_FORMAT_RGB8;
    if (as_json)
        printf("{\"size\": [%d, %d], \"alpha\": %s, \"over_8_bits\": %s}", image->width, image->height,
               has_alpha ? "true" : "false", is_deep ? "true" : "false");
    else
        printf("as colour:  %dx%d, %s, %s\n", image->width, image->height, has_alpha ? "RGBA" : "RGB",
               is_deep ? "over 8 bits" : "8 bits");
}

/* A file may serve as colour, as depth or as both. */
static brume_status print_image(const char *path, bool as_json, brume_error *error) {
    brume_image color, depth;
    int32_t integer_bits;
    const brume_status as_color = brume_image_read(path, &color, error);
    brume_image_read_depth(path, &depth, &integer_bits, NULL);
    if (!color.pixels && !depth.pixels)
        return as_color;
    if (as_json)
        printf("{\n  \"color\": %s", color.pixels ? "" : "null");
    if (color.pixels)
        print_color(&color, as_json);
    if (as_json)
        printf(",\n  \"depth\": %s", depth.pixels ? "" : "null");
    if (depth.pixels)
        print_depth(&depth, integer_bits, as_json);
    if (as_json)
        puts("\n}");
    brume_image_free(&color);
    brume_image_free(&depth);
    return BRUME_OK;
}

static brume_status print_document(brume_context *context, const brume_document_options *options,
                                   bool as_json, brume_error *error) {
    brume_document *document;
    char *text = NULL;
    brume_status status = brume_document_open(context, options, &document, error);
    if (status == BRUME_OK)
        status = (as_json ? brume_document_describe_json : brume_document_describe)(document, &text, error);
    if (status == BRUME_OK)
        fputs(text, stdout);
    free(text);
    brume_document_destroy(document);
    return status;
}

int info_command(int argc, char **argv) {
    job_options job;
    job_options_init(&job);
    input_options reading = {0};
    bool as_json = false;
    const cli_option options[] = {
        {"json", NULL, "print one JSON object, for programs", parse_flag, .target = &as_json},
        job.list[JOB_OPTION_SET],
        input_kind_option(&reading),
        outside_paths_option(&reading),
        {0}};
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
    opening.input = reading.kind;
    opening.allow_outside_paths = reading.allow_outside;
    brume_error error;
    brume_context *context;
    brume_status status = brume_context_create(NULL, &context, &error);
    if (status == BRUME_OK && !path)
        (as_json ? print_json_capabilities : print_capabilities)(context);
    else if (status == BRUME_OK)
        status = reading.kind == BRUME_INPUT_BY_NAME && brume_image_file_format_of(path)
                     ? print_image(path, as_json, &error)
                     : print_document(context, &opening, as_json, &error);
    brume_context_destroy(context);
    return status == BRUME_OK ? EXIT_OK : report_error(&error);
}
