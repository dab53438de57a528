#include "io/image/raster.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

brume_status raster_set_size(raster *image, int64_t width, int64_t height, brume_error *error) {
    if (width < 1 || height < 1)
        return FAIL_INVALID(error, "the image is empty: its size is %" PRId64 "x%" PRId64, width, height);
    if (width > BRUME_MAX_IMAGE_SIZE || height > BRUME_MAX_IMAGE_SIZE)
        return FAIL(error, BRUME_ERROR_LIMIT,
                    "%" PRId64 "x%" PRId64 " is past the limit of %d pixels on a side", width, height,
                    BRUME_MAX_IMAGE_SIZE);
    image->width = (int32_t)width;
    image->height = (int32_t)height;
    return BRUME_OK;
}

brume_status raster_allocate(raster *image, brume_error *error) {
    image->samples = allocate((size_t)image->height, raster_row_size(image));
    return image->samples ? BRUME_OK : FAIL_MEMORY(error);
}

float half_to_float(uint16_t half) {
    /* In place, the bits make a float that is too small by the difference of the two exponent biases. */
    uint32_t bits = (half & 0x7fffU) << 13;
    if ((half & 0x7c00) == 0x7c00)
        bits |= 0x7f800000;
    float value;
    memcpy(&value, &bits, sizeof value);
    return (half & 0x8000 ? -value : value) * 0x1p112F;
}

static float sample_at(const raster *image, size_t index) {
    switch (image->type) {
    case SAMPLE_UINT8: return ((const uint8_t *)image->samples)[index];
    case SAMPLE_UINT16: return ((const uint16_t *)image->samples)[index];
    default: return ((const float *)image->samples)[index];
    }
}

static void replace_samples(raster *image, const raster *by) {
    free(image->samples);
    *image = *by;
}

static brume_image take_samples(raster *image, brume_format format) {
    const brume_image taken = brume_image_packed(image->samples, image->width, image->height, format);
    image->samples = NULL;
    return taken;
}

static bool has_alpha(const raster *image) {
    return image->channels % 2 == 0;
}

/* 16-bit sRGB becomes linear floats. Each code is worked out when it is first met. */
static brume_status linearize(raster *image, brume_error *error) {
    raster linear = *image;
    linear.type = SAMPLE_FLOAT;
    TRY(raster_allocate(&linear, error));
    float *known = allocate_zeroed(UINT16_MAX + 1, sizeof *known);
    if (!known) {
        free(linear.samples);
        return FAIL_MEMORY(error);
    }
    const uint16_t *code = image->samples;
    float *value = linear.samples;
    for (size_t i = 0; i < raster_pixel_count(image); i++) {
        for (int c = has_alpha(image); c < image->channels; c++, code++) {
            if (known[*code] == 0)
                known[*code] = (float)srgb_to_linear(*code / (double)UINT16_MAX);
            *value++ = known[*code];
        }
        if (has_alpha(image))
            *value++ = (float)*code++ / UINT16_MAX;
    }
    free(known);
    replace_samples(image, &linear);
    return BRUME_OK;
}

/* The last copy of each pixel takes its alpha along. `size` is a constant once this is inlined. */
static inline void repeat_grey(const raster *grey, char *to, size_t size) {
    const char *from = grey->samples;
    const size_t count = raster_pixel_count(grey), alpha = has_alpha(grey) ? size : 0;
    for (size_t i = 0; i < count; i++, from += size + alpha, to += 3 * size + alpha) {
        for (size_t c = 0; c < 3; c++)
            memcpy(to + c * size, from, size);
        if (alpha)
            memcpy(to + 3 * size, from + size, size);
    }
}

static brume_status expand_grey(raster *image, brume_error *error) {
    raster color = *image;
    color.channels += 2;
    TRY(raster_allocate(&color, error));
    if (image->type == SAMPLE_UINT8)
        repeat_grey(image, color.samples, sizeof(uint8_t));
    else
        repeat_grey(image, color.samples, sizeof(float));
    replace_samples(image, &color);
    return BRUME_OK;
}

brume_status raster_to_color(raster *image, brume_image *result, brume_error *error) {
    if (image->type == SAMPLE_FLOAT && image->integer_bits)
        return FAIL_INVALID(error, "colour must be uint8, uint16 or floats, but these integers are %s",
                            image->integer_bits > 16 ? "wider" : "signed");
    if (image->type == SAMPLE_UINT16)
        TRY(linearize(image, error));
    if (image->channels < 3)
        TRY(expand_grey(image, error));
    if (image->type == SAMPLE_UINT8)
        *result = take_samples(image, has_alpha(image) ? BRUME_FORMAT_RGBA8 : BRUME_FORMAT_RGB8);
    else
        *result = take_samples(image, has_alpha(image) ? BRUME_FORMAT_RGBA_FLOAT : BRUME_FORMAT_RGB_FLOAT);
    return BRUME_OK;
}

static bool same_value(float a, float b) {
    return a == b || (isnan(a) && isnan(b));
}

/* Depth saved as RGB repeats one value. Game engines also save a float target with depth in red alone. */
static bool holds_one_value(const raster *image) {
    bool grey = true, red_only = image->integer_bits == 0;
    const size_t step = (size_t)image->channels;
    for (size_t i = 0; i < raster_pixel_count(image) * step && (grey || red_only); i += step) {
        const float red = sample_at(image, i), green = sample_at(image, i + 1),
                    blue = sample_at(image, i + 2);
        grey = grey && same_value(red, green) && same_value(red, blue);
        red_only = red_only && green == 0 && blue == 0;
    }
    return grey || red_only;
}

/* Keeps the first `channels` of each pixel, as floats. */
static brume_status widen(raster *image, int channels, brume_error *error) {
    if (image->channels == channels && image->type == SAMPLE_FLOAT)
        return BRUME_OK;
    raster wide = *image;
    wide.channels = channels;
    wide.type = SAMPLE_FLOAT;
    TRY(raster_allocate(&wide, error));
    float *value = wide.samples;
    for (size_t i = 0; i < raster_pixel_count(image); i++)
        for (int c = 0; c < channels; c++)
            *value++ = sample_at(image, i * (size_t)image->channels + (size_t)c);
    replace_samples(image, &wide);
    return BRUME_OK;
}

brume_status raster_to_depth(raster *image, brume_image *result, brume_error *error) {
    if (image->channels >= 3 && !holds_one_value(image))
        return FAIL_INVALID(
            error,
            "this is a colour picture, not depth: its channels differ. %sA false-colour picture "
            "of depth has lost the distances; use the raw one-channel file",
            image->type != SAMPLE_UINT8 ? ""
                                        : "If they pack one number, give --depth-packing rgb24 "
                                          "(CARLA) or float32 (TartanAir V2). ");
    TRY(widen(image, 1, error));
    *result = take_samples(image, BRUME_FORMAT_FLOAT);
    return BRUME_OK;
}

brume_status raster_to_values(raster *image, brume_image *result, brume_error *error) {
    TRY(widen(image, image->channels, error));
    if (image->channels == 2)
        TRY(expand_grey(image, error));
    *result = take_samples(image, image->channels == 1 ? BRUME_FORMAT_FLOAT
                                  : has_alpha(image)   ? BRUME_FORMAT_RGBA_FLOAT
                                                       : BRUME_FORMAT_RGB_FLOAT);
    return BRUME_OK;
}
