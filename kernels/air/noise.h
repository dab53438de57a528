/* Fractal value noise. Its lattice values are hashed, so it needs no table and never repeats. */
#pragma once

#include "kernels/air/medium.h"
#include "kernels/simd/vector3.h"

/* From -2^31 to 2^31. */
INLINE vf lattice_value(vu hash) {
    return vf_from_int((vi)(hash * hash * 0x27d4eb2dU));
}

INLINE vf value_noise(const noise_octave *octave, vf3 p) {
    static const uint32_t primes[3] = {0x9e3779b1U, 0x85ebca77U, 0xc2b2ae3dU};
    vu low[3], high[3];
    vf weight[3];
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const vf exact =
            vf_clamp(vf3_dot(vf3_set(octave->rows[axis]), p) + octave->fraction[axis], -1e9F, 1e9F);
        const vf whole = vf_floor(exact), t = exact - whole;
        weight[axis] = t * t * vf_fma(t, vf_set(-2), vf_set(3));
        low[axis] = ((vu)vi_truncate(whole) + octave->cell[axis]) * primes[axis];
        high[axis] = low[axis] + primes[axis];
    }
    vf along[4];
    UNROLL
    for (int edge = 0; edge < 4; edge++) {
        const vu rest = (edge & 1 ? high[1] : low[1]) ^ (edge & 2 ? high[2] : low[2]);
        along[edge] = vf_mix(lattice_value(low[0] ^ rest), lattice_value(high[0] ^ rest), weight[0]);
    }
    return vf_mix(vf_mix(along[0], along[1], weight[1]), vf_mix(along[2], along[3], weight[1]), weight[2]);
}

/* From -1 to 1, with a mean of 0. Octaves too fine for samples that are `step` metres apart fade to their
 * mean, as they would only flicker. The last curve is odd, so it keeps the mean while it opens gaps. */
static __attribute__((noinline, unused)) vf fractal_noise(const noise_field *field, const vf3 *p,
                                                          float step) {
    vf sum = vf_set(0);
    for (const noise_octave *octave = field->octaves;
         octave < field->octaves + NOISE_OCTAVES && step < 2 * octave->width; octave++) {
        const float fade = step > octave->width ? 2 - step / octave->width : 1;
        sum = vf_fma(value_noise(octave, *p), vf_set(octave->amplitude * fade * 0x1p-31F), sum);
    }
    sum = vf_clamp(sum, -1, 1);
    return sum * vf_fma(sum * sum, vf_set(-0.5F), vf_set(1.5F));
}

/* What multiplies the density. */
INLINE vf noise_at(const noise_field *field, vf3 p, float step) {
    return field->amount > 0 ? vf_fma(fractal_noise(field, &p, step), vf_set(field->amount), vf_set(1))
                             : vf_set(1);
}
