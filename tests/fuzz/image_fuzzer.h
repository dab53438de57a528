/* The body of the fuzzers for the image formats that Brume parses itself. */
#pragma once

#include "io/image/codecs.h"

#include <stdlib.h>

/* Decodes the bytes both as colour and as depth, unless they have mutated into another format. */
static inline void fuzz_image(const char *extension, const uint8_t *bytes, size_t size) {
    const image_codec *codec = codec_for_bytes(bytes, size);
    for (int wants_depth = 0; wants_depth < 2 && codec == codec_for_path(extension) && codec->decode;
         wants_depth++) {
        raster stored = {0};
        brume_image image = {0};
        brume_error error;
        if (codec->decode(&(encoded_image){bytes, size, .wants_depth = wants_depth}, &stored, &error) ==
            BRUME_OK)
            (wants_depth ? raster_to_depth : raster_to_color)(&stored, &image, &error);
        brume_image_free(&image);
        free(stored.samples);
    }
}
