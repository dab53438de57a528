#include "fog_pass/guide.h"

#include "core/image.h"
#include "core/numeric.h"

#include <math.h>

bool guide_load(guide *picture, const brume_image *color) {
    if (!LIST_RESERVE(&picture->pixels, (size_t)color->width * (size_t)color->height))
        return false;
    picture->width = color->width;
    picture->height = color->height;
    const int channels = format_channels(color->format);
    const bool floats = format_is_float(color->format);
    guide_pixel *to = picture->pixels.items;
    for (int32_t y = 0; y < color->height; y++) {
        const float *values = floats ? image_row(color, y) : NULL;
        const uint8_t *codes = image_row(color, y);
        for (int32_t at = 0; at < color->width * channels; at += channels, to++) {
            for (int c = 0; c < 3; c++) /* a square root is near enough to sRGB's curve */
                to->codes[c] = floats ? (uint8_t)(255 * sqrtf(CLAMP(values[at + c], 0, 1))) : codes[at + c];
            to->may_be_sky = false;
        }
    }
    return true;
}
