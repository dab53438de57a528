#include "sky/bake.h"

#include "core/context.h"
#include "core/error.h"
#include "core/numeric.h"
#include "sky/average.h"
#include "sky/batch.h"
#include "sky/source.h"

#include <stdlib.h>

typedef struct blur_job {
    const sphere_tree *tree;
    sphere_lobe lobe;
    cubemap_texels cube;
    int32_t batches; /* across a face */
} blur_job;

/* In degrees, at the centre of a face, where they are widest. */
static double texel_width(int32_t size) {
    return 360 / PI / size;
}

int32_t bake_tree_size(const sky_source *source, float blur) {
    /* A leaf forgets where in it an edge was, which matters only in images. */
    const double widest = source->form == SKY_GRADIENT ? blur : blur / 2;
    int32_t size = 32;
    while (size < 512 && texel_width(size) > widest)
        size *= 2;
    return size;
}

static void blur_batch_row(void *user, size_t index, int32_t worker) {
    (void)worker;
    const blur_job *job = user;
    const int32_t size = job->cube.size, face = (int32_t)index / job->batches;
    const int32_t top = (int32_t)index % job->batches * BATCH_SIDE;
    for (int32_t left = 0; left < size; left += BATCH_SIDE) {
        vector_batch directions, colors;
        float *texels[BATCH_SIZE];
        for (int at = 0; at < BATCH_SIZE; at++) {
            const int32_t x = MIN(left + at % BATCH_SIDE, size - 1), y = MIN(top + at / BATCH_SIDE, size - 1);
            batch_set(&directions, at, dvec3_normalize(cube_direction(face, size, x, y)));
            texels[at] = cubemap_texel(&job->cube, face, x, y);
        }
        tree_filter(job->tree, &job->lobe, &directions, &colors);
        for (int at = 0; at < BATCH_SIZE; at++)
            batch_get(&colors, at, texels[at]);
    }
}

static brume_status blur_at_texel_centers(brume_context *context, const sphere_tree *tree, int32_t size,
                                          float blur, cubemap_texels *cube, brume_error *error) {
    TRY(cubemap_allocate(cube, size, error));
    /* The leaves are means already, with the variance of a square of their area. */
    const double radians = blur * PI / 180, leaf_area = 4 * PI / CUBE_FACES / tree->size / tree->size;
    const float sigma = (float)sqrt(radians * radians - leaf_area / 12);
    const float reach = (float)(2 * sin_degrees(MIN(3.7 * blur, 180) / 2));
    blur_job job = {tree,
                    {context->kernels->sphere->gaussian, sigma, reach, .finest = sigma / 8, .growth = 0.4F},
                    *cube,
                    (size + BATCH_SIDE - 1) / BATCH_SIDE};
    brume_parallel_for(context, (size_t)CUBE_FACES * (size_t)job.batches, blur_batch_row, &job);
    cubemap_fill_borders(cube);
    return BRUME_OK;
}

brume_status bake_blurred(brume_context *context, const sphere_tree *tree, int32_t size, float blur,
                          cubemap_texels *cube, brume_error *error) {
    /* Light would fall between texels that are far wider than the blur, so those are means of finer ones. */
    int32_t fine_size = size;
    while (texel_width(fine_size) > 2 * blur)
        fine_size *= 2;
    if (fine_size == size)
        return blur_at_texel_centers(context, tree, size, blur, cube, error);

    sky_source fine = {.form = SKY_CUBE};
    TRY(blur_at_texel_centers(context, tree, fine_size, blur, &fine.cube, error));
    const brume_status status = source_average(context, &fine, size, fine_size, MAX_RADIANCE, cube, error);
    source_release(&fine);
    return status;
}
