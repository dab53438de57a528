/* What the OpenEXR reader and writer share. Headers go through the library's C interface, which
 * checks each size against the file's before it allocates. */
#pragma once

#include "io/image/codecs.h"
#include "io/image/exr_library.h"

#include <openexr.h>

/* The user data of every OpenEXR context starts with this. */
typedef struct exr_messages {
    char first[200];
} exr_messages;

/* Settings that keep the library from printing. */
exr_context_initializer_t exr_quiet_settings(exr_messages *messages);
brume_status exr_check(exr_result_t result, const exr_messages *messages, brume_error *error);

/* The channels that make the image: grey or red, green and blue, and then alpha if there is one. */
typedef struct exr_selection {
    int part, count;
    int channels[4]; /* indices into the part's list */
} exr_selection;

brume_status exr_select_channels(exr_const_context_t file, bool wants_depth, exr_selection *selection,
                                 brume_error *error);

/* An open file, with its channels chosen. */
typedef struct exr_reader {
    exr_messages messages;
    exr_context_t file;
    exr_pixels pixels; /* with no values yet */
    exr_attr_box2i_t data, display;
    raster shape; /* with no samples */
} exr_reader;

/* Call exr_finish on its file afterwards, after a failure too. */
brume_status exr_reader_open(exr_reader *reader, const encoded_image *input, brume_error *error);

/* Into the byte_list at `user`. */
exr_sink exr_store_bytes;

/* An EXR's colour is premultiplied, and Brume's is straight. They differ only at such an alpha. */
static inline bool exr_is_partly_covered(float alpha) {
    return alpha > 0 && alpha < 1;
}
