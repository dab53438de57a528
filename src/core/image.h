/* Checking and addressing a caller's images. */
#pragma once

#include <brume/base.h>

/* Refuse an image whose pointer, size or stride cannot be right. `name` starts the message. */
brume_status image_check_layout(const brume_image *image, const char *name, brume_error *error);

/* The same, and an image that has no colour format. */
brume_status image_check_color(const brume_image *image, const char *name, brume_error *error);

/* The same for one float channel that must be as large as `color`. */
brume_status image_check_plane(const brume_image *image, const brume_image *color, const char *name,
                               brume_error *error);

/* The same for an image that must have `format`, and be as large as `like` unless that is NULL. */
brume_status image_check_format(const brume_image *image, brume_format format, const brume_image *like,
                                const char *name, brume_error *error);

static inline void *image_row(const brume_image *image, int32_t y) {
    return (char *)image->pixels + y * image->stride;
}

static inline bool format_is_float(brume_format format) {
    return format == BRUME_FORMAT_RGBA_FLOAT || format == BRUME_FORMAT_RGB_FLOAT ||
           format == BRUME_FORMAT_FLOAT;
}

static inline int format_channel_size(brume_format format) {
    return format_is_float(format) || format == BRUME_FORMAT_UINT32 ? 4 : 1;
}

static inline int format_channels(brume_format format) {
    return (int)brume_format_size(format) / format_channel_size(format);
}
