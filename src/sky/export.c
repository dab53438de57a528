/* From a cubemap to a caller's image. */
#include "core/arguments.h"
#include "core/context.h"
#include "core/image.h"
#include "core/numeric.h"
#include "sky/batch.h"
#include "sky/cubemap.h"
#include "sky/layout.h"

#include <string.h>

typedef struct export_job {
    const sphere_kernels *kernels;
    const cubemap_texels *cube;
    const brume_image *image;
    const sky_layout *layout;

} export_job;

/* Zero in the unused parts of a cross. */
static dvec3 pixel_direction(const export_job *job, int32_t x, int32_t y) {
    const int32_t size = job->image->width / job->layout->columns;
    if (job->layout->equirectangular) {
        const double longitude = (x + 0.5) * 180 / size - 180, latitude = 90 - (y + 0.5) * 180 / size;
        const double level = cos_degrees(latitude);
        return (dvec3){sin_degrees(longitude) * level, sin_degrees(latitude),
                       -cos_degrees(longitude) * level};
    }
    for (int face = 0; face < CUBE_FACES; face++) {
        const face_place place = job->layout->faces[face];
        if (place.column == x / size && place.row == y / size)
            return place.upside_down ? cube_direction(face, size, size - 1 - x % size, size - 1 - y % size)
                                     : cube_direction(face, size, x % size, y % size);
    }
    return (dvec3){0};
}

static void store_pixel(const brume_image *image, int32_t x, int32_t y, const float rgba[4]) {
    const size_t size = brume_format_size(image->format);
    uint8_t *pixel = (uint8_t *)image_row(image, y) + (size_t)x * size;
    if (format_is_float(image->format)) {
        memcpy(pixel, rgba, size);
        return;
    }
    for (size_t channel = 0; channel < size; channel++) {
        const float linear = rgba[image->format == BRUME_FORMAT_BGRA8 && channel < 3 ? 2 - channel : channel];
        pixel[channel] = (uint8_t)round(linear_to_srgb(MIN(linear, 1)) * 255);
    }
}

static void export_row(void *user, size_t index, int32_t worker) {
    (void)worker;
    const export_job *job = user;
    const int32_t width = job->image->width, y = (int32_t)index;
    for (int32_t left = 0; left < width; left += BATCH_SIZE) {
        const int count = MIN(width - left, BATCH_SIZE);
        vector_batch directions = {0}, colors;
        bool used[BATCH_SIZE];
        for (int at = 0; at < count; at++) {
            const dvec3 direction = pixel_direction(job, left + at, y);
            batch_set(&directions, at, direction);
            used[at] = dvec3_dot(direction, direction) > 0;
        }
        job->kernels->lookup(job->cube, &directions, &colors);
        for (int at = 0; at < count; at++) {
            float rgba[4] = {[3] = 1};
            if (used[at])
                batch_get(&colors, at, rgba);
            store_pixel(job->image, left + at, y, rgba);
        }
    }
}

brume_status brume_cubemap_write(brume_context *context, const brume_cubemap *cubemap,
                                 const brume_image *image, brume_error *error) {
    REQUIRE(context, error);
    REQUIRE(cubemap, error);
    REQUIRE(image, error);
    export_job job = {context->kernels->sphere, &cubemap->texels, image, NULL};
    TRY(layout_find(image, "the cubemap's image", &job.layout, error));
    brume_parallel_for(context, (size_t)image->height, export_row, &job);
    return BRUME_OK;
}
