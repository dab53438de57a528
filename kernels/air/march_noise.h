/* The noise along a vector of rays through one chunk, for kernels/air/march.c. */
#pragma once

#include "kernels/air/density.h"
#include "kernels/air/froxels.h"
#include "kernels/strip.h"

enum {
    CHUNK_STEPS = CHUNK_SLICES * MOST_STEPS,
    AT_ONCE = 32 /* samples */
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

/* In two short loops, whose turns the CPU can overlap. */
INLINE void add_octave(const noise_octave *octave, const air_ray *ray, const noise_samples *samples,
                       vf *sums) {
    vf start[3], rate[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        start[axis] = vf3_dot(vf3_set(octave->rows[axis]), ray->origin) + octave->fraction[axis];
        rate[axis] = vf3_dot(vf3_set(octave->rows[axis]), ray->direction);
    }
    int end = samples->count;
    while (end > 0 && !octave_shows(octave, samples->step[end - 1]))
        end--;
    for (int first = 0; first < end; first += AT_ONCE) {
        const int count = end - first < AT_ONCE ? end - first : AT_ONCE;
        lattice_point points[AT_ONCE];
        for (int i = 0; i < count; i++) {
            UNROLL
            for (int axis = 0; axis < 3; axis++)
                place_on_axis(octave, axis,
                              vf_fma(rate[axis], vf_set(samples->depth[first + i]), start[axis]), &points[i]);
        }
        for (int i = 0; i < count; i++)
            sums[first + i] =
                vf_fma(value_noise(&points[i]), vf_set(octave_amplitude(octave, samples->step[first + i])),
                       sums[first + i]);
    }
}

/* What multiplies the density at each step of the chunk. */
STEP void sample_noise(const noise_field *field, const noise_samples *samples, const air_ray *ray,
                       vf *noise) {
    vf sums[CHUNK_STEPS];
    for (int i = 0; i < samples->count; i++)
        sums[i] = vf_set(0);
    for (int i = 0; i < NOISE_OCTAVES && field->amount > 0; i++)
        add_octave(&field->octaves[i], ray, samples, sums);
    for (ptrdiff_t i = 0; i < samples->step_count; i++)
        noise[i] = vf_fma(open_gaps(sums[samples->of_step[i]]), vf_set(field->amount), vf_set(1));
}
