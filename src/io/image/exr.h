/* What the OpenEXR reader and writer share. Both go through the library's C interface. */
#pragma once

#include "io/image/codecs.h"
#include "io/image/cursor.h"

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

/* `size` is even. `chunk` stays empty when memory runs out. */
void exr_zip(const uint8_t *bytes, size_t size, byte_list *chunk);

/* Both must come to exactly `size` bytes. The first is zlib alone. */
exr_result_t exr_inflate(cursor packed, void *bytes, size_t size);
exr_result_t exr_unzip(cursor packed, void *bytes, size_t size);
