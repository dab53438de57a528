/* Each face is painted as a camera would see it, a tile at a time, and its pixels are summed into texels. */
#include "sky/average.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "kernels/sky/sphere.h"
#include "sky/source.h"

#include <stdlib.h>

typedef struct average_job {
    const kernel_set *kernels;
    sky_source source;
    cubemap_texels cube;
    float limit;
    int32_t samples;    /* across a texel; a power of two */
    int32_t resolution; /* samples across a face */
    int32_t patch_size; /* samples across a task: one tile, or one texel if that is larger */
    int32_t patches;    /* across a face */
} average_job;

typedef struct weighted_sum {
    double color[3], weight;
} weighted_sum;

static void paint_tile(const average_job *job, int face, int32_t x, int32_t y, face_tile *tile) {
    const float half = (float)job->resolution * 0.5F;
    sky_painter painter = {job->source, {.center_x = half, .center_y = half}, .intensity = 1};
    dvec3_store_floats(painter.rays.forward, dvec3_scale(cube_faces[face].out, half));
    dvec3_store_floats(painter.rays.per_x, cube_faces[face].right);
    dvec3_store_floats(painter.rays.per_y, cube_faces[face].down);

    tile->resolution = job->resolution;
    tile->x = x;
    tile->y = y;
    tile->width = MIN(job->resolution - x, TILE_SIZE);
    tile->height = MIN(job->resolution - y, TILE_SIZE);
    block_set blocks = {0};
    for (int row = 0; row * BLOCK_SIZE < tile->height; row++)
        blocks.rows[row] = (uint16_t)((1U << (tile->width + BLOCK_SIZE - 1) / BLOCK_SIZE) - 1);
    job->kernels->sky->paint(&painter, x, y, &blocks, NULL, tile->color);
    job->kernels->sphere->weigh(tile, job->limit);
}

static void add_run(const face_tile *tile, int first, int count, weighted_sum *sum) {
    for (int at = first; at < first + count; at++) {
        const double weight = tile->solid_angle[at];
        for (int channel = 0; channel < 3; channel++)
            sum->color[channel] += tile->color[channel][at] * weight;
        sum->weight += weight;
    }
}

/* A square of samples is one run in memory for each of its rows, or of its rows of blocks. */
static void add_samples(const face_tile *tile, int left, int top, int count, weighted_sum *sum) {
    const int rows = count < BLOCK_SIZE ? 1 : BLOCK_SIZE;
    for (int y = top; y < top + count; y += rows)
        add_run(tile, tile_index(left, y), count * rows, sum);
}

static void store_mean(const average_job *job, int face, int32_t x, int32_t y, const weighted_sum *sum) {
    float *texel = cubemap_texel(&job->cube, face, x / job->samples, y / job->samples);
    const double scale = 1 / sum->weight;
    for (int channel = 0; channel < 3; channel++)
        texel[channel] = (float)(sum->color[channel] * scale);
}

static void average_patch(void *user, size_t index, int32_t worker) {
    (void)worker;
    const average_job *job = user;
    const int32_t row = (int32_t)index / job->patches, face = row / job->patches;
    const int32_t left = (int32_t)index % job->patches * job->patch_size,
                  top = row % job->patches * job->patch_size;
    face_tile tile;
    if (job->samples > TILE_SIZE) {
        weighted_sum sum = {0};
        for (int32_t y = top; y < top + job->samples; y += TILE_SIZE) {
            for (int32_t x = left; x < left + job->samples; x += TILE_SIZE) {
                paint_tile(job, face, x, y, &tile);
                add_samples(&tile, 0, 0, TILE_SIZE, &sum);
            }
        }
        store_mean(job, face, left, top, &sum);
        return;
    }
    paint_tile(job, face, left, top, &tile);
    for (int y = 0; y < tile.height; y += job->samples) {
        for (int x = 0; x < tile.width; x += job->samples) {
            weighted_sum sum = {0};
            add_samples(&tile, x, y, job->samples, &sum);
            store_mean(job, face, left + x, top + y, &sum);
        }
    }
}

brume_status source_average(brume_context *context, const sky_source *source, int32_t size, int32_t detail,
                            float limit, cubemap_texels *cube, brume_error *error) {
    TRY(cubemap_allocate(cube, size, error));
    average_job job = {context->kernels, *source, *cube, limit, .samples = 1};
    /* A procedural sun is smaller than the gaps between samples. Its halo stands for it. */
    if (source->form == SKY_GRADIENT)
        job.source.gradient.disc_center = 0;
    while (size * job.samples < detail)
        job.samples *= 2;
    job.resolution = size * job.samples;
    job.patch_size = MAX(job.samples, TILE_SIZE);
    job.patches = (job.resolution + job.patch_size - 1) / job.patch_size;
    brume_parallel_for(context, (size_t)CUBE_FACES * (size_t)(job.patches * job.patches), average_patch,
                       &job);
    cubemap_fill_borders(cube);
    return BRUME_OK;
}

static int compare_floats(const void *first, const void *second) {
    const float a = *(const float *)first, b = *(const float *)second;
    return (a > b) - (a < b);
}

/* Sixteen times the brightness that nine tenths of the sky stay under, and never under 8. */
brume_status source_find_limit(brume_context *context, const sky_source *source, float *limit,
                               brume_error *error) {
    enum {
        SIZE = 12,
        COUNT = CUBE_FACES * SIZE * SIZE
    };
    cubemap_texels cube;
    TRY(source_average(context, source, SIZE, SIZE, MAX_RADIANCE, &cube, error));
    float brightness[COUNT];
    for (int at = 0; at < COUNT; at++) {
        const float *texel = cubemap_texel(&cube, at / (SIZE * SIZE), at % SIZE, at / SIZE % SIZE);
        brightness[at] = MAX(texel[0], MAX(texel[1], texel[2]));
    }
    free(cube.rgb);
    qsort(brightness, COUNT, sizeof *brightness, compare_floats);
    *limit = MAX(16 * brightness[COUNT * 9 / 10], 8);
    return BRUME_OK;
}
