/* The noise along a vector of rays through one chunk, for kernels/air/march.c. */
#pragma once

#include "kernels/air/density.h"
#include "kernels/air/froxels.h"
#include "kernels/strip.h"

enum {
    CHUNK_STEPS = CHUNK_SLICES * MOST_STEPS
};

/* Where a chunk's noise is sampled. Steps that are far thinner than the finest octave share a sample, in
 * their middle. */
typedef struct noise_samples {
    float depth[CHUNK_STEPS], step[CHUNK_STEPS];
    int16_t of_step[CHUNK_STEPS];
    int count, step_count;
} noise_samples;

STEP void place_samples(const froxels *table, const slice_plan *plans, noise_samples *samples) {
    const float shared = table->air->noise.octaves[NOISE_OCTAVES - 1].width / 4;
    float until = -AIR_ENDLESS;
    samples->count = samples->step_count = 0;
    for (int i = 0, slice = table->marched; i < CHUNK_SLICES; i++, slice++) {
        const float front = table->slices->depth[slice],
                    span = (table->slices->depth[slice + 1] - front) / (float)plans[i].steps;
        for (int step = 0; step < plans[i].steps; step++) {
            const float z = front + span * ((float)step + 0.5F);
            if (z > until) {
                const float ahead = span < shared ? floorf(shared / span - 1) * span : 0;
                samples->depth[samples->count] = z + ahead / 2;
                samples->step[samples->count++] = table->slices->noise_step[slice];
                until = z + ahead + span / 2;
            }
            samples->of_step[samples->step_count++] = (int16_t)(samples->count - 1);
        }
    }
}

/* What multiplies the density at each step of the chunk. */
INLINE void sample_noise(const noise_field *field, const noise_samples *samples, const air_ray *ray,
                         vf *noise) {
    vf depths[CHUNK_STEPS], values[CHUNK_STEPS];
    for (int i = 0; i < samples->count; i++)
        depths[i] = vf_set(samples->depth[i]);
    noise_along(field, &ray->origin, &ray->direction, depths, samples->step, samples->count, values);
    for (ptrdiff_t i = 0; i < samples->step_count; i++)
        noise[i] = values[samples->of_step[i]];
}
