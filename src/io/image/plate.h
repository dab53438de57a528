/* An EXR that goes in and comes out again, with new colours and all else as it was. */
#pragma once

#include "io/image/codecs.h"
#include "io/image/primaries.h"

typedef struct plate_notes {
    bool has_primaries; /* other than those of sRGB */
    color_matrix to_srgb, from_srgb;
    bool has_overscan; /* data outside the display window */
} plate_notes;

brume_status plate_inspect(const encoded_image *plate, plate_notes *notes, brume_error *error);

/* `color` is straight RGB or RGBA floats in the primaries of sRGB, and as large as the display window. */
brume_status plate_encode(const encoded_image *plate, const brume_image *color, byte_list *file,
                          brume_error *error);
