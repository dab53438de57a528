/* How a camera was held: EXIF's orientation, from 1 to 8. */
#pragma once

#include "io/image/codecs.h"

enum {
    EXIF_UPRIGHT = 1
};

/* Of a JPEG, a PNG or a WebP. A file with no such tag, or a senseless one, is upright. */
brume_status exif_read_orientation(const encoded_image *input, int *orientation, brume_error *error);

static inline bool exif_swaps_sides(int orientation) {
    return orientation >= 5;
}

/* Replaces the pixels of an image that was read. */
brume_status exif_turn_upright(brume_image *image, int orientation, brume_error *error);
