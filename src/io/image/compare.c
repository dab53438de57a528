#include "core/arguments.h"
#include "core/image.h"
#include "core/numeric.h"

#include <brume/image_file.h>
#include <math.h>

static double value_at(const brume_image *image, const void *row, int32_t x, int channel, double opaque) {
    const int channels = format_channels(image->format);
    if (channel == channels)
        return opaque;
    const int at =
        x * channels + (image->format == BRUME_FORMAT_BGRA8 && channel < 3 ? 2 - channel : channel);
    return format_is_float(image->format) ? ((const float *)row)[at] : ((const uint8_t *)row)[at];
}

static double distance(double a, double b) {
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isfinite(a) && isfinite(b) ? fabs(a - b) : INFINITY;
}

static brume_status check_pair(const brume_image *a, const brume_image *b, brume_error *error) {
    if (a->width != b->width || a->height != b->height)
        return FAIL_INVALID(error, "the sizes differ: %dx%d and %dx%d", a->width, a->height, b->width,
                            b->height);
    if ((a->format == BRUME_FORMAT_FLOAT) != (b->format == BRUME_FORMAT_FLOAT))
        return FAIL_INVALID(error, "one image has colour, and the other one channel");
    if (a->format == BRUME_FORMAT_FLOAT) {
        TRY(image_check_plane(a, a, "the first image", error));
        return image_check_plane(b, a, "the second image", error);
    }
    TRY(image_check_color(a, "the first image", error));
    TRY(image_check_color(b, "the second image", error));
    if (format_is_float(a->format) != format_is_float(b->format))
        return FAIL_INVALID(error, "one image has bytes, and the other floats");
    return BRUME_OK;
}

brume_status brume_image_compare(const brume_image *a, const brume_image *b, double opaque, double tolerance,
                                 brume_difference *difference, const brume_image *map, brume_error *error) {
    REQUIRE(a, error);
    REQUIRE(b, error);
    REQUIRE(difference, error);
    if (!(tolerance >= 0))
        return FAIL_INVALID(error, "the tolerance is %g, but must be at least 0", tolerance);
    TRY(check_pair(a, b, error));
    if (map)
        TRY(image_check_plane(map, a, "the map", error));
    const int channels = MAX(format_channels(a->format), format_channels(b->format));
    *difference = (brume_difference){0};
    for (int32_t y = 0; y < a->height; y++)
        for (int32_t x = 0; x < a->width; x++) {
            double largest = 0;
            for (int c = 0; c < channels; c++) {
                const double apart = distance(value_at(a, image_row(a, y), x, c, opaque),
                                              value_at(b, image_row(b, y), x, c, opaque));
                difference->mean_square += apart * apart;
                largest = MAX(apart, largest);
            }
            difference->count += largest > tolerance;
            if (largest > difference->largest) {
                difference->largest = largest;
                difference->x = x;
                difference->y = y;
            }
            if (map)
                ((float *)image_row(map, y))[x] = (float)largest;
        }
    difference->mean_square /= (double)a->width * a->height * channels;
    return BRUME_OK;
}
