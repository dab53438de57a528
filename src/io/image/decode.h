/* Decoding an image that is already in memory, such as a texture inside a model. */
#pragma once

#include <brume/image_file.h>

/* Like brume_image_read, and as safe on many threads. The message gives the cause but no file: prefix one.
 * Release the image with brume_image_free. */
brume_status image_decode(const void *bytes, size_t size, brume_image *image, brume_error *error);
