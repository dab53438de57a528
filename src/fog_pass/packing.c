#include "core/arguments.h"
#include "core/image.h"

#include <brume/fog_pass.h>
#include <string.h>

static float unpack(const uint8_t *pixel, int red, brume_depth_packing packing) {
    const uint32_t r = pixel[red], g = pixel[1], b = pixel[2 - red];
    if (packing == BRUME_PACKING_RGB24)
        return (float)(r | g << 8 | b << 16);
    float value;
    memcpy(&value, &(uint32_t){b | g << 8 | r << 16 | (uint32_t)pixel[3] << 24}, sizeof value);
    return value;
}

brume_status brume_depth_unpack(const brume_image *packed, brume_depth_packing packing,
                                const brume_image *depth, brume_error *error) {
    REQUIRE(packed, error);
    REQUIRE(depth, error);
    if (packing != BRUME_PACKING_RGB24 && packing != BRUME_PACKING_FLOAT32)
        return FAIL_INVALID(error, "depth packing %d is neither rgb24 nor float32", (int)packing);
    const int channels = format_channels(packed->format);
    if (format_channel_size(packed->format) != 1 || channels < (packing == BRUME_PACKING_RGB24 ? 3 : 4))
        return FAIL_INVALID(error, packing == BRUME_PACKING_RGB24
                                       ? "the depth packing rgb24 needs an image of 8-bit RGB"
                                       : "the depth packing float32 needs an image of 8-bit RGBA");
    TRY(image_check_color(packed, "the packed depth", error));
    TRY(image_check_plane(depth, packed, "depth", error));
    const int red = packed->format == BRUME_FORMAT_BGRA8 ? 2 : 0;
    for (int32_t y = 0; y < packed->height; y++) {
        const uint8_t *pixel = image_row(packed, y);
        float *values = image_row(depth, y);
        for (int32_t x = 0; x < packed->width; x++, pixel += channels)
            values[x] = unpack(pixel, red, packing);
    }
    return BRUME_OK;
}
