/* What only OpenEXR's C++ library can do: its C library lacks DWA in version 3.1, and copies no parts. */
#pragma once

#include <brume/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Some channels of one part, over its display window, as interleaved floats. */
typedef struct exr_pixels {
    const uint8_t *file;
    size_t file_size;
    int part, count;
    const char *names[4];
    float *values;
} exr_pixels;

/* Fills the values that the data window covers. */
brume_status exr_library_read(const exr_pixels *pixels, brume_error *error);

/* Takes `size` bytes for the place `offset` in a new file. False when memory runs out. */
typedef bool exr_sink(void *user, const void *bytes, size_t size, size_t offset);

/* Writes the file again, with the values in place of those channels. */
brume_status exr_library_replace(const exr_pixels *pixels, exr_sink *sink, void *user, brume_error *error);

#ifdef __cplusplus
}
#endif
