/* The samples of an image file as they are stored, before they become colour or depth. */
#pragma once

#include <brume/base.h>

typedef enum sample_type {
    SAMPLE_UINT8 = 1, /* each is its size in bytes */
    SAMPLE_UINT16 = 2,
    SAMPLE_FLOAT = 4,
} sample_type;

typedef struct raster {
    void *samples; /* interleaved and packed, top row first; release with free() */
    int32_t width, height;
    int channels; /* grey, grey and alpha, RGB, or RGBA */
    sample_type type;
    int integer_bits; /* in the file, or 0 for floats; signed and wide integers arrive as floats */
} raster;

/* Takes the size that a header claims, unless it is empty or past the limit. */
brume_status raster_set_size(raster *image, int64_t width, int64_t height, brume_error *error);

/* Uninitialized samples, once every other field is set. */
brume_status raster_allocate(raster *image, brume_error *error);

static inline size_t raster_pixel_count(const raster *image) {
    return (size_t)image->width * (size_t)image->height;
}

static inline size_t raster_row_size(const raster *image) {
    return (size_t)image->width * (size_t)image->channels * image->type;
}

static inline void *raster_row(const raster *image, int32_t y) {
    return (char *)image->samples + (size_t)y * raster_row_size(image);
}

/* Samples that are already in the right form move to the result, which leaves NULL in the raster. */
typedef brume_status raster_finisher(raster *image, brume_image *result, brume_error *error);
raster_finisher raster_to_color, raster_to_depth, raster_to_values;

float half_to_float(uint16_t half);
