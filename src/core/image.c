#include "core/image.h"

#include "core/numeric.h"

size_t brume_format_size(brume_format format) {
    switch (format) {
    case BRUME_FORMAT_RGB8: return 3;
    case BRUME_FORMAT_RGBA8:
    case BRUME_FORMAT_BGRA8:
    case BRUME_FORMAT_FLOAT:
    case BRUME_FORMAT_UINT32: return 4;
    case BRUME_FORMAT_RGB_FLOAT: return 12;
    case BRUME_FORMAT_RGBA_FLOAT: return 16;
    }
    return 0;
}

brume_image brume_image_packed(void *pixels, int32_t width, int32_t height, brume_format format) {
    return (brume_image){pixels, width * (ptrdiff_t)brume_format_size(format), width, height, format};
}

float brume_srgb_to_linear(float encoded) {
    return (float)srgb_to_linear(encoded);
}

float brume_linear_to_srgb(float linear) {
    return (float)linear_to_srgb(linear);
}
