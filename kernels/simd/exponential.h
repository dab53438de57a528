/* Powers and logarithms, from minimax polynomials. */
#pragma once

#include "kernels/simd/vector.h"

#define LOG2_E 1.4426950408889634

/* terms[0] + terms[1] * x + ... */
INLINE vf vf_polynomial(vf x, const float *terms, int count) {
    vf sum = vf_set(terms[count - 1]);
    UNROLL
    for (int k = count - 2; k >= 0; k--)
        sum = vf_fma(sum, x, vf_set(terms[k]));
    return sum;
}

/* 2^x to 2e-7, and exactly 1 at 0. x is held within 100 of 0, which keeps products clear of denormals. */
INLINE vf vf_exp2(vf x) {
    static const float terms[] = {1, 0.69314698F, 0.24022242F, 0.055507339F, 0.0096715182F, 0.0013264708F};
    const float rounder = 0x1.8p23F; /* adding it leaves the nearest integer in the low bits */
    x = vf_clamp(x, -100, 100);
    const vf whole = x + rounder;
    return (vf)((vu)vf_polynomial(x - (whole - rounder), terms, 6) + ((vu)whole << 23));
}

/* The same to 1e-4, for what only multiplies a light. x must not be above 100. */
INLINE vf vf_rough_exp2(vf x) {
    static const float terms[] = {1, 0.69328297F, 0.24221113F, 0.055008744F};
    const float rounder = 0x1.8p23F;
    x = vf_max(x, vf_set(-100));
    const vf whole = x + rounder;
    return (vf)((vu)vf_polynomial(x - (whole - rounder), terms, 4) + ((vu)whole << 23));
}

/* For a positive x. The error is 1e-6 of the result even near 1, where high powers magnify it. */
INLINE vf vf_log2(vf x) {
    static const float terms[] = {1.4426964F,  -0.72136357F, 0.48062671F, -0.35937221F,
                                  0.29570171F, -0.26931574F, 0.17160969F};
    const uint32_t root_of_half = 0x3f3504f3;
    const vi exponent = (vi)((vu)x - root_of_half) >> 23;
    const vf offset = (vf)((vu)x - ((vu)exponent << 23)) - 1;
    return vf_fma(vf_polynomial(offset, terms, 7), offset, vf_from_int(exponent));
}

INLINE vf vf_power(vf positive, float exponent) {
    return vf_exp2(vf_log2(positive) * exponent);
}

/* g(x) = (1 - e^-x) / x for x >= 0, given e^-x, and by its series where the subtraction would lose digits. */
INLINE vf vf_mean_decay_to(vf x, vf decayed) {
    static const float series[] = {1, -1 / 2.0F, 1 / 6.0F, -1 / 24.0F, 1 / 120.0F};
    return vf_select(vf_lt(x, vf_set(0.25F)), vf_polynomial(x, series, 5), (1 - decayed) / x);
}

INLINE vf vf_mean_decay(vf x) {
    return vf_mean_decay_to(x, vf_exp2(x * (float)-LOG2_E));
}
