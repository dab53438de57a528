/* The medium along a vector of rays through one chunk, for kernels/air/march.c. */
#pragma once

#include "kernels/air/march_noise.h"

enum {
    CHUNK_PARTS = CHUNK_SLICES * MOST_PARTS
};

/* A chunk's slice_plans, laid end to end. */
typedef struct chunk_plan {
    const slice_plan *slices;
    int step_count, part_count;
    float depth[CHUNK_STEPS + 1];         /* at the front of each step */
    uint8_t slice[CHUNK_STEPS];           /* that it is in */
    uint8_t part[CHUNK_STEPS];            /* the same */
    int16_t first_step[CHUNK_PARTS + 1];  /* of each part */
    uint8_t first_part[CHUNK_SLICES + 1]; /* of each slice */
    float per_metre[CHUNK_SLICES];        /* its steps */
    noise_samples noise;
} chunk_plan;

INLINE void plan_chunk(const froxels *table, const slice_plan plans[CHUNK_SLICES], chunk_plan *plan) {
    const float *depth = table->slices->depth + table->marched;
    int steps = 0, parts = 0;
    for (int i = 0; i < CHUNK_SLICES; i++) {
        const float span = (depth[i + 1] - depth[i]) / (float)plans[i].steps;
        plan->first_part[i] = (uint8_t)parts;
        plan->per_metre[i] = 1 / span;
        for (int step = 0; step < plans[i].steps; step++, steps++) {
            if ((step * plans[i].parts & (plans[i].steps - 1)) == 0)
                plan->first_step[parts++] = (int16_t)steps;
            plan->depth[steps] = depth[i] + span * (float)step;
            plan->slice[steps] = (uint8_t)i;
            plan->part[steps] = (uint8_t)(parts - 1);
        }
    }
    plan->slices = plans;
    plan->depth[plan->step_count = steps] = depth[CHUNK_SLICES];
    plan->first_step[plan->part_count = parts] = (int16_t)steps;
    plan->first_part[CHUNK_SLICES] = (uint8_t)parts;
}

/* What the rays find. The first two are as in froxels, from the chunk's front to that of each step. */
typedef struct chunk_walk {
    vf tau[CHUNK_STEPS + 1], smooth[CHUNK_STEPS + 1];
    vf color[3][CHUNK_PARTS], centroid[CHUNK_PARTS], density[CHUNK_PARTS]; /* of each part's last step */
} chunk_walk;

/* The layers' integral, from the first of some depths to each. It never falls. */
INLINE void sum_layers(const medium *air, const air_ray *ray, const float *depths, int count, vf *sums) {
    const layers_on_ray layers = layers_along(air, ray);
    vf unused;
    const vf start = layers_up_to(air, &layers, vf_at_least(depths[0] - ray->first, 0), &unused);
    vf so_far = sums[0] = vf_set(0);
    for (int i = 1; i < count; i++)
        sums[i] = so_far = vf_max(
            layers_up_to(air, &layers, vf_at_least(depths[i] - ray->first, 0), &unused) - start, so_far);
}

/* `noise` has a vector for each step. Without `by_part`, it fills in `tau` and `smooth` alone. */
INLINE void walk_medium(const froxels *table, const chunk_plan *plan, const air_ray *ray, const vf *noise,
                        bool by_part, chunk_walk *walk) {
    vf layers[CHUNK_STEPS + 1], tau = vf_set(0), smooth = tau;
    sum_layers(table->air, ray, plan->depth, plan->step_count + 1, layers);
    walk->tau[0] = walk->smooth[0] = tau;
    for (int i = 0; i < plan->step_count; i++) {
        const chord stretch = {vf_max(vf_set(plan->depth[i]), ray->first),
                               vf_max(vf_set(plan->depth[i + 1]), ray->first)};
        const air_step step = measure_step(table->air, plan->slices[plan->slice[i]].bodies, ray, stretch,
                                           layers[i + 1] - layers[i],
                                           table->slices->noise_step[table->marched + plan->slice[i]]);
        walk->tau[i + 1] = tau = vf_fma(step.total * noise[i], ray->length, tau);
        walk->smooth[i + 1] = smooth = vf_fma(step.smooth, ray->length, smooth);
        if (!by_part)
            continue;
        const int part = plan->part[i];
        vf3_store((float *)&walk->color[0][part], (ptrdiff_t)CHUNK_PARTS * LANES, step.color);
        walk->centroid[part] = step.centroid;
        walk->density[part] = step.total * plan->per_metre[plan->slice[i]];
    }
}

/* For every other ray of every other row: a step's noise, and the sums at its back. */
typedef struct sparse_step {
    alignas(64) float tau[SPARSE_RAYS];
    float smooth[SPARSE_RAYS], noise[SPARSE_RAYS];
} sparse_step;

/* With `walked`, the sums too. */
STEP void measure_sparse_rays(const froxels *table, const chunk_plan *plan, bool walked,
                              sparse_step *restrict steps, chunk_walk *restrict walk) {
    for (int at = 0; at < SPARSE_RAYS; at += LANES) {
        const air_ray ray =
            air_ray_at(table->air, vf_load(table->sparse.x + at), vf_load(table->sparse.y + at));
        vf noise[CHUNK_STEPS];
        sample_noise(&table->air->noise, &plan->noise, &ray, noise);
        for (int i = 0; i < plan->step_count && !walked; i++)
            vf_store(steps[i].noise + at, noise[i]);
        if (!walked)
            continue;
        walk_medium(table, plan, &ray, noise, false, walk);
        for (int i = 0; i < plan->step_count; i++) {
            vf_store(steps[i].tau + at, walk->tau[i + 1]);
            vf_store(steps[i].smooth + at, walk->smooth[i + 1]);
        }
    }
}

INLINE vf between_sparse_rays(const sparse_rays *rays, const float *values, int at) {
    values += rays->first[at / 16];
    return ((vf)vi_lookup16(values, vi_load(rays->beside[0] + at)) +
            (vf)vi_lookup16(values, vi_load(rays->beside[1] + at))) *
           0.5F;
}
