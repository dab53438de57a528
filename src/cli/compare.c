/* `brume compare`, for golden images. */
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/paths.h"
#include "cli/report.h"

#include <brume/image_file.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char about[] =
    "Prints the largest difference between two images and their PSNR, in the numbers\n"
    "that the files store. The exit status is 0 if they match, and otherwise 1.";

typedef struct comparison {
    const char *paths[2], *picture_path;
    double tolerance, allowed_percent;
    brume_image images[2], map;
    int32_t bits[2];
    brume_difference difference;
} comparison;

static bool allocate_like(const brume_image *model, brume_format format, brume_image *image) {
    *image = brume_image_packed(NULL, model->width, model->height, format);
    return (image->pixels = malloc((size_t)image->stride * (size_t)image->height)) != NULL;
}

static size_t pixel_count(const brume_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

/* PNG optimizers save a picture that has no colour as grey. */
static bool repeat_grey(brume_image *image) {
    brume_image color;
    if (!allocate_like(image, BRUME_FORMAT_RGB_FLOAT, &color))
        return false;
    for (size_t i = 0; i < 3 * pixel_count(image); i++)
        ((float *)color.pixels)[i] = ((float *)image->pixels)[i / 3];
    brume_image_free(image);
    *image = color;
    return true;
}

static const char *kind_of(int32_t bits) {
    return bits == 0 ? "floats" : bits == 8 ? "8 bits" : bits == 16 ? "16 bits" : "wide integers";
}

static int read_images(comparison *c) {
    brume_error error;
    for (int i = 0; i < 2; i++)
        if (brume_image_read_values(c->paths[i], &c->images[i], &c->bits[i], &error))
            return report_error(&error);
    /* Ids are the same numbers in a 16-bit PNG as in a .npy. */
    if (c->bits[0] != c->bits[1] && (c->bits[0] < 16 || c->bits[1] < 16))
        return report_failure("%s has %s and %s has %s, so their numbers mean different things", c->paths[0],
                              kind_of(c->bits[0]), c->paths[1], kind_of(c->bits[1]));
    for (int i = 0; i < 2; i++)
        if (c->images[i].format == BRUME_FORMAT_FLOAT && c->images[1 - i].format != BRUME_FORMAT_FLOAT &&
            !repeat_grey(&c->images[i]))
            return report_failure("out of memory");
    return EXIT_OK;
}

/* Greys up to the tolerance, and then from red to yellow at the largest difference. */
static void draw_difference(const comparison *c, uint8_t *rgb) {
    for (size_t i = 0; i < pixel_count(&c->map); i++, rgb += 3) {
        const double apart = ((float *)c->map.pixels)[i];
        if (apart > (float)c->tolerance) {
            rgb[0] = 255;
            rgb[1] = (uint8_t)(255 * fmin(apart / c->difference.largest, 1));
            rgb[2] = 0;
        } else {
            rgb[0] = rgb[1] = rgb[2] = apart > 0 ? (uint8_t)(32 + 64 * apart / c->tolerance) : 0;
        }
    }
}

/* A format that holds depth gets the differences themselves. */
static int write_picture(const comparison *c) {
    brume_error error;
    brume_format format;
    brume_image picture = {0};
    if (brume_image_output_format(c->picture_path, BRUME_CONTENT_DEPTH, &format, NULL) != BRUME_OK) {
        if (!allocate_like(&c->map, BRUME_FORMAT_RGB8, &picture))
            return report_failure("out of memory");
        draw_difference(c, picture.pixels);
    }
    const brume_status status =
        brume_image_write(NULL, c->picture_path, picture.pixels ? &picture : &c->map, &error);
    free(picture.pixels);
    return status ? report_error(&error) : EXIT_OK;
}

static int compare(comparison *c) {
    const int32_t bits = c->bits[0] < c->bits[1] ? c->bits[0] : c->bits[1];
    const double peak = bits ? ldexp(1, bits) - 1 : 1;
    const brume_difference *found = &c->difference;
    brume_error error;
    if (c->picture_path && !allocate_like(&c->images[0], BRUME_FORMAT_FLOAT, &c->map))
        return report_failure("out of memory");
    if (brume_image_compare(&c->images[0], &c->images[1], peak, c->tolerance, &c->difference,
                            c->picture_path ? &c->map : NULL, &error))
        return report_failure("%s and %s: %s", c->paths[0], c->paths[1], error.message);
    const double percent = 100 * (double)found->count / (double)pixel_count(&c->images[0]);
    printf("largest difference: %g", found->largest);
    if (found->largest > 0)
        printf(" at (%" PRId32 ", %" PRId32 ")", found->x, found->y);
    printf("\nPSNR: %.2f dB\npixels past the tolerance: %" PRIu64 " (%.3g%%)\n",
           20 * log10(peak) - 10 * log10(found->mean_square), found->count, percent);
    fflush(stdout);
    if (c->picture_path && write_picture(c) != EXIT_OK)
        return EXIT_BAD_INPUT;
    return percent <= c->allowed_percent
               ? EXIT_OK
               : report_failure("%s and %s differ by more than %g", c->paths[0], c->paths[1], c->tolerance);
}

static int check_picture_path(const comparison *c) {
    brume_error error;
    brume_format format;
    if (!c->picture_path)
        return EXIT_OK;
    if (same_file(c->picture_path, c->paths[0]) || same_file(c->picture_path, c->paths[1]))
        return report_failure("%s is an input, and will not be overwritten", c->picture_path);
    if (brume_image_output_format(c->picture_path, BRUME_CONTENT_COLOR, &format, &error))
        return report_error(&error);
    return EXIT_OK;
}

int compare_command(int argc, char **argv) {
    comparison c = {0};
    const cli_option options[] = {
        {"tolerance", "T", "the largest difference that still matches (default: 0)", parse_number,
         &c.tolerance, "a number that is not negative", .letter = 't', .max = FLT_MAX},
        {"allow", "PERCENT", "of the pixels that may be past the tolerance (default: 0)", parse_number,
         &c.allowed_percent, .max = 100},
        {"output", "FILE", "a picture of the difference, or its numbers in .npy, .exr or .pfm", parse_text,
         &c.picture_path, .letter = 'o'},
        {0},
    };
    int status = parse_command_line(
        argc, argv, &(command_syntax){"A B [OPTION...]", about, options, NULL, 2, 2}, c.paths);
    if (status == KEEP_GOING && (status = check_picture_path(&c)) == EXIT_OK &&
        (status = read_images(&c)) == EXIT_OK)
        status = compare(&c);
    for (int i = 0; i < 2; i++)
        brume_image_free(&c.images[i]);
    free(c.map.pixels);
    return status;
}
