/* A zlib stream (RFC 1950 and 1951) for a PNG's filtered rows. */
#pragma once

#include "io/image/codecs.h"

/* `pixel_size` is 1 to 4 bytes, and `context` may be NULL. False when memory runs out. The caller frees the
 * stream either way. */
bool png_deflate(brume_context *context, const uint8_t *rows, size_t size, size_t pixel_size,
                 byte_list *stream);
