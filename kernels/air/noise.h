/* Fractal value noise. Its lattice values are hashed, so it needs no table and never repeats. */
#pragma once

#include "kernels/air/medium.h"
#include "kernels/simd/vector3.h"

/* From -2^31 to 2^31. */
INLINE vf lattice_value(vu hash) {
    return vf_from_int((vi)(hash * hash * 0x27d4eb2dU));
}

/* A vector of points in an octave's lattice. */
typedef struct lattice_point {
    vu low[3]; /* each axis's part of its cell's hash */
    vf weight[3];
} lattice_point;

static const uint32_t NOISE_PRIMES[3] = {0x9e3779b1U, 0x85ebca77U, 0xc2b2ae3dU};

INLINE void place_on_axis(const noise_octave *octave, int axis, vf exact, lattice_point *point) {
    const vf within = vf_clamp(exact, -1e9F, 1e9F), whole = vf_floor(within), t = within - whole;
    point->weight[axis] = t * t * vf_fma(t, vf_set(-2), vf_set(3));
    point->low[axis] = ((vu)vi_truncate(whole) + octave->cell[axis]) * NOISE_PRIMES[axis];
}

/* On the cell's edge that runs along the first axis. */
INLINE vf value_on_edge(const lattice_point *p, int edge) {
    const vu rest =
        (p->low[1] + (edge & 1 ? NOISE_PRIMES[1] : 0)) ^ (p->low[2] + (edge & 2 ? NOISE_PRIMES[2] : 0));
    return vf_mix(lattice_value(p->low[0] ^ rest), lattice_value((p->low[0] + NOISE_PRIMES[0]) ^ rest),
                  p->weight[0]);
}

INLINE vf value_noise(const lattice_point *p) {
    return vf_mix(vf_mix(value_on_edge(p, 0), value_on_edge(p, 1), p->weight[1]),
                  vf_mix(value_on_edge(p, 2), value_on_edge(p, 3), p->weight[1]), p->weight[2]);
}

/* Octaves too fine for samples that are `step` metres apart fade to their mean, as they would only flicker.
 */
INLINE bool octave_shows(const noise_octave *octave, float step) {
    return step < 2 * octave->width;
}
INLINE float octave_amplitude(const noise_octave *octave, float step) {
    const float fade = step <= octave->width ? 1 : octave_shows(octave, step) ? 2 - step / octave->width : 0;
    return octave->amplitude * fade * 0x1p-31F;
}

/* From the sum of the octaves. It is odd, so it keeps the mean while it opens gaps. */
INLINE vf open_gaps(vf sum) {
    sum = vf_clamp(sum, -1, 1);
    return sum * vf_fma(sum * sum, vf_set(-0.5F), vf_set(1.5F));
}

/* From -1 to 1, with a mean of 0. */
static __attribute__((noinline, unused)) vf fractal_noise(const noise_field *field, const vf3 *p,
                                                          float step) {
    vf sum = vf_set(0);
    for (const noise_octave *octave = field->octaves;
         octave < field->octaves + NOISE_OCTAVES && octave_shows(octave, step); octave++) {
        lattice_point point;
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            place_on_axis(octave, axis, vf3_dot(vf3_set(octave->rows[axis]), *p) + octave->fraction[axis],
                          &point);
        sum = vf_fma(value_noise(&point), vf_set(octave_amplitude(octave, step)), sum);
    }
    return open_gaps(sum);
}

/* What multiplies the density. */
INLINE vf noise_at(const noise_field *field, vf3 p, float step) {
    return field->amount > 0 ? vf_fma(fractal_noise(field, &p, step), vf_set(field->amount), vf_set(1))
                             : vf_set(1);
}

enum {
    POINTS_AT_ONCE = 32
};

/* In two short loops, whose turns the CPU can overlap. */
INLINE void add_octave(const noise_octave *octave, vf3 origin, vf3 direction, const vf *depths,
                       const float *steps, int count, vf *sums) {
    vf start[3], rate[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        start[axis] = vf3_dot(vf3_set(octave->rows[axis]), origin) + octave->fraction[axis];
        rate[axis] = vf3_dot(vf3_set(octave->rows[axis]), direction);
    }
    while (count > 0 && !octave_shows(octave, steps[count - 1]))
        count--;
    for (int first = 0; first < count; first += POINTS_AT_ONCE) {
        const int some = count - first < POINTS_AT_ONCE ? count - first : POINTS_AT_ONCE;
        lattice_point points[POINTS_AT_ONCE];
        for (int i = 0; i < some; i++) {
            UNROLL
            for (int axis = 0; axis < 3; axis++)
                place_on_axis(octave, axis, vf_fma(rate[axis], depths[first + i], start[axis]), &points[i]);
        }
        for (int i = 0; i < some; i++)
            sums[first + i] = vf_fma(value_noise(&points[i]),
                                     vf_set(octave_amplitude(octave, steps[first + i])), sums[first + i]);
    }
}

/* The same at many depths along rays, each with its own step, and nearly twice as fast. */
static __attribute__((noinline, unused)) void noise_along(const noise_field *field, const vf3 *origin,
                                                          const vf3 *direction, const vf *restrict depths,
                                                          const float *steps, int count, vf *restrict noise) {
    for (int i = 0; i < count; i++)
        noise[i] = vf_set(0);
    for (int i = 0; i < NOISE_OCTAVES && field->amount > 0; i++)
        add_octave(&field->octaves[i], *origin, *direction, depths, steps, count, noise);
    for (int i = 0; i < count; i++)
        noise[i] = vf_fma(open_gaps(noise[i]), vf_set(field->amount), vf_set(1));
}
