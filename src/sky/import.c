/* From a caller's images to texels. */
#include "core/arguments.h"
#include "core/image.h"
#include "core/numeric.h"
#include "sky/average.h"
#include "sky/layout.h"
#include "sky/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS_PER_TASK = 32
};

/* Pictures of one size, to be copied one below the other with room for their borders. */
typedef struct import_job {
    brume_image pictures[CUBE_FACES];
    bool mirrored[CUBE_FACES];
    int32_t count;
    float *rgb;
    float linear[256];
} import_job;

static void import_row(const import_job *job, int32_t picture, int32_t y) {
    const brume_image *image = &job->pictures[picture];
    const ptrdiff_t row = (ptrdiff_t)picture * (image->height + 2) + y + 1;
    const ptrdiff_t first = job->mirrored[picture] ? image->width : 1, step = job->mirrored[picture] ? -3 : 3;
    const int channels = format_channels(image->format), red = image->format == BRUME_FORMAT_BGRA8 ? 2 : 0;
    float *to = job->rgb + (row * (image->width + 2) + first) * 3;
    if (format_is_float(image->format)) {
        const float *from = image_row(image, y);
        for (int32_t x = 0; x < image->width; x++, from += channels, to += step)
            for (int channel = 0; channel < 3; channel++)
                to[channel] = CLAMP(from[channel], 0, MAX_RADIANCE);
        return;
    }
    const uint8_t *from = image_row(image, y);
    for (int32_t x = 0; x < image->width; x++, from += channels, to += step) {
        to[0] = job->linear[from[red]];
        to[1] = job->linear[from[1]];
        to[2] = job->linear[from[2 - red]];
    }
}

static void import_rows(void *user, size_t index, int32_t worker) {
    (void)worker;
    const import_job *job = user;
    const int32_t height = job->pictures[0].height, first = (int32_t)index * ROWS_PER_TASK;
    for (int32_t row = first; row < MIN(first + ROWS_PER_TASK, job->count * height); row++)
        import_row(job, row / height, row % height);
}

static void run_import(brume_context *context, import_job *job) {
    for (int code = 0; code < 256; code++)
        job->linear[code] = (float)srgb_to_linear(code / 255.0);
    const int32_t rows = job->count * job->pictures[0].height;
    brume_parallel_for(context, (size_t)(rows + ROWS_PER_TASK - 1) / ROWS_PER_TASK, import_rows, job);
}

static brume_status import_panorama(brume_context *context, const brume_image *image, sky_source *source,
                                    brume_error *error) {
    const int32_t width = image->width, height = image->height;
    import_job job = {.pictures = {*image}, .count = 1, .rgb = texels_allocate(width + 2, height + 2)};
    if (!job.rgb)
        return FAIL_MEMORY(error);
    run_import(context, &job);

    const size_t stride = ((size_t)width + 2) * 3;
    float *first = job.rgb + stride, *last = job.rgb + (size_t)height * stride;
    for (float *row = first; row <= last; row += stride) {
        memcpy(row, row + stride - 6, 3 * sizeof *row);
        memcpy(row + stride - 3, row + 3, 3 * sizeof *row);
    }
    memcpy(first - stride, first, stride * sizeof *first);
    memcpy(last + stride, last, stride * sizeof *last);
    *source = (sky_source){.form = SKY_PANORAMA, .panorama = {job.rgb, width, height}};
    return BRUME_OK;
}

static brume_status take_six_faces(import_job *job, const brume_image *faces, const char *name,
                                   brume_error *error) {
    for (int face = 0; face < CUBE_FACES; face++) {
        char label[64];
        (void)snprintf(label, sizeof label, "%s face %c%c", name, "+-"[face % 2], "XYZ"[face / 2]);
        const brume_image *image = &faces[face];
        TRY(image_check_color(image, label, error));
        if (image->width != image->height)
            return FAIL_INVALID(error, "%s is %dx%d, but faces are square", label, image->width,
                                image->height);
        if (image->width != faces->width)
            return FAIL_INVALID(error, "%s is %dx%d, but face +X is %dx%d", label, image->width,
                                image->height, faces->width, faces->height);
        job->pictures[face] = *image;
    }
    return BRUME_OK;
}

static void cut_faces(import_job *job, const brume_image *image, const sky_layout *layout) {
    const int32_t size = image->width / layout->columns;
    for (int face = 0; face < CUBE_FACES; face++) {
        const face_place place = layout->faces[face];
        char *row = image_row(image, place.row * size + (place.upside_down ? size - 1 : 0));
        job->pictures[face] =
            (brume_image){row + (size_t)(place.column * size) * brume_format_size(image->format),
                          place.upside_down ? -image->stride : image->stride, size, size, image->format};
        job->mirrored[face] = place.upside_down;
    }
}

brume_status source_from_images(brume_context *context, const brume_image *images, size_t count,
                                const char *name, sky_source *source, brume_error *error) {
    if (!images || (count != 1 && count != CUBE_FACES))
        return FAIL_INVALID(error, "%s: it takes one image or six faces, not %zu", name, images ? count : 0);
    import_job job = {.count = CUBE_FACES};
    if (count == 1) {
        const sky_layout *layout;
        TRY(layout_find(images, name, &layout, error));
        if (layout->equirectangular)
            return import_panorama(context, images, source, error);
        cut_faces(&job, images, layout);
    } else {
        TRY(take_six_faces(&job, images, name, error));
    }

    const int32_t size = job.pictures[0].width;
    if (size > BRUME_MAX_CUBEMAP_SIZE)
        return FAIL(error, BRUME_ERROR_LIMIT, "%s: faces of %d pixels are past the limit of %d", name, size,
                    BRUME_MAX_CUBEMAP_SIZE);
    cubemap_texels cube;
    TRY(cubemap_allocate(&cube, size, error));
    job.rgb = cube.rgb;
    run_import(context, &job);
    cubemap_fill_borders(&cube);
    *source = (sky_source){.form = SKY_CUBE, .cube = cube};
    return BRUME_OK;
}

void source_release(const sky_source *source) {
    if (source->form == SKY_PANORAMA)
        free(source->panorama.rgb);
    else if (source->form == SKY_CUBE)
        free(source->cube.rgb);
}

int32_t source_detail(const sky_source *source) {
    switch (source->form) {
    case SKY_PANORAMA: return MAX(source->panorama.width / 4, 64);
    case SKY_CUBE: return source->cube.size;
    case SKY_GRADIENT: return 64;
    case SKY_FLAT: break;
    }
    return 1;
}

brume_status brume_cubemap_create(brume_context *context, const brume_image *images, size_t image_count,
                                  brume_cubemap **cubemap, brume_error *error) {
    REQUIRE(cubemap, error);
    *cubemap = NULL;
    REQUIRE(context, error);
    sky_source source;
    TRY(source_from_images(context, images, image_count, "cubemap", &source, error));
    if (source.form == SKY_CUBE)
        return cubemap_adopt(source.cube, cubemap, error);

    /* Filtering twice blurs, so a small panorama gets faces that are finer than it is. */
    const int32_t width = source.panorama.width, size = MAX(width / 4, CLAMP(width, 64, 256));
    cubemap_texels cube;
    const brume_status status = source_average(context, &source, size, size, MAX_RADIANCE, &cube, error);
    source_release(&source);
    return status == BRUME_OK ? cubemap_adopt(cube, cubemap, error) : status;
}
