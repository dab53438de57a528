#include "sky/light.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "sky/batch.h"

/* Three bands of the clamped cosine are (3/8 + 2 c + 15/8 c^2) / 4, where c is normal . direction: see
 * Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps". These are its
 * factors for the terms of sky_light.irradiance. */
static void cosine_terms(dvec3 d, double terms[IRRADIANCE_TERMS]) {
    const double second = 15.0 / 8, level = (d.x * d.x + d.z * d.z) / 2;
    terms[0] = 3.0 / 8 + second * level;
    dvec3_store(terms + 1, dvec3_scale(d, 2));
    dvec3_store(terms + 4, dvec3_scale((dvec3){d.x * d.y, d.y * d.z, d.z * d.x}, 2 * second));
    terms[7] = second * (d.x * d.x - d.z * d.z) / 2;
    terms[8] = second * (d.y * d.y - level);
}

static void project_irradiance(const sphere_tree *tree, sky_light *light) {
    const int32_t size = MIN(tree->size, 16);
    double sums[IRRADIANCE_TERMS][3] = {0}, solid_angle = 0;
    for (size_t index = tree_level_start(size); index < tree_level_start(2 * size); index++) {
        const sphere_cell *cell = &tree->cells[index];
        double terms[IRRADIANCE_TERMS];
        cosine_terms(dvec3_from_floats(cell->direction), terms);
        for (int term = 0; term < IRRADIANCE_TERMS; term++)
            for (int channel = 0; channel < 3; channel++)
                sums[term][channel] += terms[term] * cell->light[channel];
        solid_angle += cell->solid_angle;
    }
    for (int term = 0; term < IRRADIANCE_TERMS; term++)
        dvec3_store_floats(light->irradiance[term], dvec3_scale(dvec3_from(sums[term]), 1 / solid_angle));
}

/* No filtered colour is brighter than the brightest texel, so that takes the highest code. */
static void choose_unit(const cubemap_texels *mirror, sky_light *light) {
    float brightest[3] = {1e-20F, 1e-20F, 1e-20F};
    const float *end = cubemap_texel(mirror, CUBE_FACES, -1, -1);
    for (const float *texel = mirror->rgb; texel < end; texel += 3)
        for (int channel = 0; channel < 3; channel++)
            brightest[channel] = MAX(texel[channel], brightest[channel]);
    for (int channel = 0; channel < 3; channel++)
        light->reflection_unit[channel] = sqrtf(brightest[channel]) / REFLECTION_ONE;
}

typedef struct reflection_job {
    const sphere_kernels *kernels;
    const cubemap_texels *mirror;
    const sphere_tree *tree;
    const sky_light *light;
} reflection_job;

static dvec3 octahedral_direction(int32_t side, int32_t x, int32_t y) {
    const double u = 2 * x + 1 - side, v = 2 * y + 1 - side;
    const double up = side - 1 - fabs(u) - fabs(v), fold = MAX(-up, 0);
    return (dvec3){u - copysign(fold, u), up, v - copysign(fold, v)};
}

static void filter_batch(const reflection_job *job, int level, int32_t left, int32_t top,
                         vector_batch *colors) {
    vector_batch directions;
    for (int at = 0; at < BATCH_SIZE; at++) {
        const dvec3 direction = octahedral_direction(job->light->level_side[level], left + at % BATCH_SIDE,
                                                     top + at / BATCH_SIDE);
        batch_set(&directions, at, level == 0 ? direction : dvec3_normalize(direction));
    }
    if (level == 0) {
        job->kernels->lookup(job->mirror, &directions, colors);
        return;
    }
    const float roughness = (float)level / (REFLECTION_LEVELS - 1), alpha = roughness * roughness;
    const sphere_lobe lobe = {job->kernels->ggx, alpha, .reach = 1.42F, .finest = MIN(0.8F * alpha, 0.25F),
                              .growth = 0.6F};
    tree_filter(job->tree, &lobe, &directions, colors);
}

/* Tasks are rows of batches, counted through the levels from the roughest, whose rows take longest. */
static void filter_batch_row(void *user, size_t index, int32_t worker) {
    (void)worker;
    const reflection_job *job = user;
    const sky_light *light = job->light;
    int32_t level = REFLECTION_LEVELS - 1, top = (int32_t)index * BATCH_SIDE;
    while (top >= light->level_side[level])
        top -= light->level_side[level--];

    const int32_t side = light->level_side[level];
    for (int32_t left = 0; left < side; left += BATCH_SIDE) {
        vector_batch colors;
        filter_batch(job, level, left, top, &colors);
        for (int at = 0; at < BATCH_SIZE; at++) {
            int16_t *texel = light->reflection[light->level_start[level] + (top + at / BATCH_SIDE) * side +
                                               left + at % BATCH_SIDE];
            for (int channel = 0; channel < 3; channel++) {
                const float code = sqrtf(colors.planes[channel][at]) / light->reflection_unit[channel] + 0.5F;
                texel[(int[]){0, 2, 1}[channel]] = (int16_t)MIN(code, REFLECTION_ONE);
            }
            texel[3] = 0;
        }
    }
}

brume_status light_create(brume_context *context, const cubemap_texels *mirror, const sphere_tree *tree,
                          sky_light *light, brume_error *error) {
    /* Texels are about as far apart as each level's lobe is wide, and never finer than the sky. */
    static const int32_t sides[REFLECTION_LEVELS] = {256, 64, 32, 24, 16, 16};
    int32_t texels = 0, rows = 0;
    for (int level = 0; level < REFLECTION_LEVELS; level++) {
        const int32_t side = MIN(sides[level], level == 0 ? 2 * mirror->size : MAX(tree->size, BATCH_SIDE));
        light->level_side[level] = side;
        light->level_start[level] = texels;
        texels += side * side;
        rows += side;
    }
    light->reflection = allocate((size_t)texels, sizeof *light->reflection);
    if (!light->reflection)
        return FAIL_MEMORY(error);

    project_irradiance(tree, light);
    choose_unit(mirror, light);
    reflection_job job = {context->kernels->sphere, mirror, tree, light};
    brume_parallel_for(context, (size_t)rows / BATCH_SIDE, filter_batch_row, &job);
    return BRUME_OK;
}
