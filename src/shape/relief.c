/* Mountains are made in layers. The first is warped ridge noise with the valley carved into it. Each later
 * one, at half the scale, cuts gullies down the slopes of the last, so they branch as if rain had worn them.
 * Every vertex of a layer is independent, unlike in a simulation, so the rows run in parallel. */
#include "shape/relief.h"

#include "core/error.h"
#include "core/image.h"
#include "core/memory.h"
#include "shape/noise.h"

#include <math.h>
#include <stdlib.h>

enum {
    RANGE_OCTAVES = 3,
    MAX_LAYERS = 8,
    CELLS_PER_WAVE = 14,
    SEEDS_PER_TERRAIN = 64, /* each use of noise has a seed of its own */
    SEED_WARP = 0,
    SEED_MASSIF = 2,
    SEED_MEANDER = 3,
    SEED_RANGES = 8,
    SEED_GULLIES = 16,
    SEED_DETAIL = 32,
};

typedef struct layer_job {
    const terrain_options *options;
    relief *field;
    float *output;
    brume_image source; /* to resample */
    uint32_t seed;
    float wavelength; /* metres between this layer's gullies */
    float depth;      /* of the gullies, as a share of that */
    float strength;   /* of its plain noise */
} layer_job;

void relief_gradient(const relief *field, int32_t column, int32_t row, int32_t reach, float gradient[2]) {
    const int32_t left = MAX(column - reach, 0), right = MIN(column + reach, field->columns);
    const int32_t top = MAX(row - reach, 0), bottom = MIN(row + reach, field->rows);
    const float *heights = field->heights;
    gradient[0] = (heights[relief_index(field, right, row)] - heights[relief_index(field, left, row)]) *
                  (float)field->columns / ((float)(right - left) * field->size[0]);
    gradient[1] = (heights[relief_index(field, column, bottom)] - heights[relief_index(field, column, top)]) *
                  (float)field->rows / ((float)(bottom - top) * field->size[1]);
}

/* Musgrave's ridged multifractal: each octave is strongest on the crests of the one before. */
static float mountain_ranges(uint32_t seed, float x, float z, float ridges) {
    float height = 0, amplitude = 1;
    for (uint32_t octave = 0; octave < RANGE_OCTAVES; octave++) {
        const float noise = noise_smooth(seed + octave, x + 0.37f, z + 0.61f);
        const float crest = MAX(1 - sqrtf(noise * noise + 0.0004f), 0.0f);
        const float level = blend(0.5f + 0.6f * noise, crest * crest, ridges);
        height += amplitude * level;
        amplitude *= 0.2f + 0.25f * level;
        const float turned = 1.6f * x - 1.2f * z; /* turning hides the lattice */
        z = 1.2f * x + 1.6f * z;
        x = turned;
    }
    return height;
}

/* How much of the mountains is left: least on the floor, 1 past the rims. The floor crosses the origin. */
static float valley_profile(const layer_job *job, float x, float z) {
    const float width = job->options->valley_width;
    const float middle = width * (0.3f * noise_smooth(job->seed + SEED_MEANDER, z / (1.4f * width), 0) +
                                  0.13f * noise_smooth(job->seed + SEED_MEANDER + 1, z / (0.45f * width), 0));
    const float rise = smooth_step(0, 0.65f * width, fabsf(x - middle));
    return blend(1, 0.03f + 0.97f * rise * (0.8f + 0.2f * rise), job->options->valley_depth);
}

static void raise_row(void *user, size_t index, int32_t worker) {
    (void)worker;
    const layer_job *job = user;
    const terrain_options *options = job->options;
    const float z = relief_z(job->field, (int32_t)index), scale = 0.75f / options->feature_size;
    float *output = job->output + relief_index(job->field, 0, (int32_t)index);
    for (int32_t column = 0; column <= job->field->columns; column++) {
        const float x = relief_x(job->field, column), u = x * scale, v = z * scale;
        const float warp_u = 0.18f * noise_smooth(job->seed + SEED_WARP, 1.5f * u, 1.5f * v);
        const float warp_v = 0.18f * noise_smooth(job->seed + SEED_WARP + 1, 1.5f * u, 1.5f * v);
        const float massif =
            1 + 0.55f * noise_smooth(job->seed + SEED_MASSIF, 0.7f * u + 0.5f, 0.7f * v + 0.5f);
        const float ranges =
            mountain_ranges(job->seed + SEED_RANGES, u + warp_u, v + warp_v, options->ridges);
        output[column] = (0.3f * options->valley_depth + ranges) * massif *
                         valley_profile(job, x + 0.3f * warp_u * options->valley_width, z);
    }
}

static void erode_row(void *user, size_t index, int32_t worker) {
    (void)worker;
    const layer_job *job = user;
    const relief *field = job->field;
    const int32_t row = (int32_t)index;
    const float cells = job->wavelength * (float)field->columns / field->size[0];
    const int32_t reach = (int32_t)CLAMP(0.2f * cells, 1.0f, (float)TERRAIN_MAX_RESOLUTION);
    const float v = relief_z(field, row) / job->wavelength;
    for (int32_t column = 0; column <= field->columns; column++) {
        const float u = relief_x(field, column) / job->wavelength;
        float gradient[2];
        relief_gradient(field, column, row, reach, gradient);
        const float slope = sqrtf(gradient[0] * gradient[0] + gradient[1] * gradient[1]) + 1e-6f;
        const float across[2] = {-gradient[1] / slope, gradient[0] / slope};
        const float gully = noise_waves(job->seed + SEED_GULLIES, u, v, across);
        const float detail = noise_smooth(job->seed + SEED_DETAIL, 0.8f * u - 0.6f * v, 0.6f * u + 0.8f * v);
        /* Level ground keeps its soil, so both fade with the slope. */
        const float exposure = MIN(slope, 1.0f);
        const size_t at = relief_index(field, column, row);
        job->output[at] = field->heights[at] + job->wavelength * (job->depth * exposure * gully +
                                                                  job->strength * (0.1f + exposure) * detail);
    }
}

/* The source's corner pixels lie on the terrain's corners. */
static void resample_row(void *user, size_t index, int32_t worker) {
    (void)worker;
    const layer_job *job = user;
    const brume_image *source = &job->source;
    const double y = (double)index * (source->height - 1) / job->field->rows;
    const double step = (double)(source->width - 1) / job->field->columns;
    const int32_t top = (int32_t)y;
    const float *above = image_row(source, top), *below = image_row(source, MIN(top + 1, source->height - 1));
    float *output = job->output + relief_index(job->field, 0, (int32_t)index);
    for (int32_t column = 0; column <= job->field->columns; column++) {
        const int32_t left = (int32_t)(column * step), right = MIN(left + 1, source->width - 1);
        const float t = (float)(column * step - left);
        output[column] =
            blend(blend(above[left], above[right], t), blend(below[left], below[right], t), (float)(y - top));
    }
}

static size_t vertex_count(const relief *field) {
    return relief_index(field, field->columns, field->rows) + 1;
}

/* Stretches the heights to run from 0 to `height`. */
static void fit_heights(relief *field, float height) {
    const size_t count = vertex_count(field);
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        lowest = MIN(field->heights[i], lowest);
        highest = MAX(field->heights[i], highest);
    }
    const float range = highest > lowest ? highest - lowest : 1;
    for (size_t i = 0; i < count; i++)
        field->heights[i] = (field->heights[i] - lowest) / range * height;
}

static void choose_grid(relief *field, float cell) {
    field->columns = MAX((int32_t)(field->size[0] / cell + 0.5f), 1);
    field->rows = MAX((int32_t)(field->size[1] / cell + 0.5f), 1);
}

/* Fills the spare buffer, and then swaps it with the heights. */
static void run_layer(brume_context *context, layer_job *job, brume_task *task) {
    brume_parallel_for(context, (size_t)job->field->rows + 1, task, job);
    float *filled = job->output;
    job->output = job->field->heights;
    job->field->heights = filled;
}

static void refine(brume_context *context, layer_job *job, float cell) {
    relief *field = job->field;
    job->source = brume_image_packed(field->heights, field->columns + 1, field->rows + 1, BRUME_FORMAT_FLOAT);
    choose_grid(field, cell);
    if (field->columns + 1 != job->source.width || field->rows + 1 != job->source.height)
        run_layer(context, job, resample_row);
}

/* Broad layers need few vertices, so the grid starts coarse and doubles on its way down to `cell`. */
static void grow_mountains(brume_context *context, layer_job *job, float cell) {
    const terrain_options *options = job->options;
    job->seed = options->seed * SEEDS_PER_TERRAIN;
    job->wavelength = 0.45f * options->feature_size;
    job->depth = 0.3f * options->erosion;
    job->strength = 0.24f * options->roughness;
    const float longer = MAX(options->size[0], options->size[1]);
    const float broadest =
        options->valley_depth > 0 ? MIN(job->wavelength, 0.5f * options->valley_width) : job->wavelength;
    float coarse = MAX(MIN(broadest, 0.5f * longer) / CELLS_PER_WAVE, cell);
    choose_grid(job->field, coarse);
    run_layer(context, job, raise_row);
    fit_heights(job->field, options->height);
    /* A wave of under three cells would alias. */
    for (int layer = 0; layer < MAX_LAYERS && job->wavelength >= 3 * cell; layer++) {
        run_layer(context, job, erode_row);
        job->wavelength *= 0.5f;
        job->depth *= 0.72f; /* or the slopes, which each layer steepens, would end as walls */
        job->strength *= 0.88f;
        job->seed++;
        coarse = MAX(0.5f * coarse, cell);
        refine(context, job, coarse);
    }
    refine(context, job, cell);
    fit_heights(job->field, options->height);
}

static brume_status follow_height_map(brume_context *context, layer_job *job, brume_error *error) {
    job->source = job->options->height_map;
    run_layer(context, job, resample_row);
    float *heights = job->field->heights;
    for (size_t i = 0; i < vertex_count(job->field); i++) {
        heights[i] *= job->options->height;
        if (!(fabsf(heights[i]) <= 1e9f))
            return FAIL_INVALID(error, "the height map holds NaN, infinity or a height over 1e9");
    }
    return BRUME_OK;
}

/* 0 on either edge, and 1 from `border` metres in. */
static float inland(float position, float size, float border) {
    return smooth_step(0, border, 0.5f * size - fabsf(position));
}

static void sink_border(relief *field, float border) {
    for (int32_t row = 0; row <= field->rows; row++) {
        const float share = inland(relief_z(field, row), field->size[1], border);
        for (int32_t column = 0; column <= field->columns; column++)
            field->heights[relief_index(field, column, row)] *=
                share * inland(relief_x(field, column), field->size[0], border);
    }
}

brume_status relief_create(brume_context *context, const terrain_options *options, relief *field,
                           brume_error *error) {
    const float cell = MAX(options->size[0], options->size[1]) / (float)options->resolution;
    *field = (relief){.size = {options->size[0], options->size[1]}};
    choose_grid(field, cell);
    field->heights = allocate(vertex_count(field), sizeof(float));
    layer_job job = {
        .options = options, .field = field, .output = allocate(vertex_count(field), sizeof(float))};
    brume_status status = BRUME_OK;
    if (!field->heights || !job.output)
        status = FAIL_MEMORY(error);
    else if (options->height_map.pixels)
        status = follow_height_map(context, &job, error);
    else
        grow_mountains(context, &job, cell);
    if (status == BRUME_OK && options->border > 0)
        sink_border(field, options->border);
    free(job.output);
    return status;
}
