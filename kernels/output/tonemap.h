/* Tone maps: from exposed light to the linear light of a display, from 0 to about 1. */
#pragma once

#include "kernels/simd/exponential.h"
#include "kernels/simd/vector3.h"

/* Far above any real light, and far enough below the largest float for the arithmetic on it. */
#define BRIGHTEST 1e18F

INLINE vf held_light(vf v) {
    return vf_at_most(vf_at_least(v, 0), BRIGHTEST);
}

/* Khronos PBR Neutral: colours below 0.8 only lose 0.04, and brighter ones roll off toward white. */
INLINE vf3 tonemap_neutral(vf3 c) {
    const float knee = 0.76F, shoulder = 1 - knee, desaturation = 0.15F;
    const vf lowest = vf_min(vf_min(c.x, c.y), vf_min(c.z, vf_set(0.08F)));
    const vf offset = vf_fma(lowest * -6.25F, lowest, lowest);
    c = vf3_sub(c, (vf3){offset, offset, offset});
    const vf peak = vf_max(vf_max(c.x, c.y), c.z);
    const vm bright = vf_lt(vf_set(knee), peak);
    if (!vm_any(bright))
        return c;
    const vf new_peak = 1 - shoulder * shoulder / (peak + (shoulder - knee));
    const vf whitening = (peak - new_peak) * desaturation;
    const vf scale = new_peak / vf_fma(whitening, peak, peak), white = whitening * peak;
    return vf3_select(bright, vf3_scale(vf3_add(c, (vf3){white, white, white}), scale), c);
}

INLINE vf3 transform_color(const float rows[3][3], vf3 c) {
    return (vf3){vf3_dot(vf3_set(rows[0]), c), vf3_dot(vf3_set(rows[1]), c), vf3_dot(vf3_set(rows[2]), c)};
}

INLINE vf aces_curve(vf v) {
    return vf_fma(v + 0.0245786F, v, vf_set(-0.000090537F)) /
           vf_fma(vf_fma(v, vf_set(0.983729F), vf_set(0.432951F)), v, vf_set(0.238081F));
}

/* Stephen Hill's fit of the ACES output transform, brightened by 1 / 0.6 as in three.js. */
INLINE vf3 tonemap_aces(vf3 c) {
    static const float inward[3][3] = {
        {0.59719F, 0.35458F, 0.04823F}, {0.076F, 0.90834F, 0.01566F}, {0.0284F, 0.13383F, 0.83777F}};
    static const float outward[3][3] = {
        {1.60475F, -0.53108F, -0.07367F}, {-0.10208F, 1.10813F, -0.00605F}, {-0.00327F, -0.07276F, 1.07602F}};
    c = transform_color(inward, vf3_scale(c, vf_set(1 / 0.6F)));
    return transform_color(outward, (vf3){aces_curve(c.x), aces_curve(c.y), aces_curve(c.z)});
}

/* AgX's sigmoid over the 16.5 stops from 10 below middle grey, fitted to 0.2 of a code. */
INLINE vf agx_curve(vf light) {
    static const float terms[] = {0.2927396F,  0.9015684F, 0.562128F, -0.9908773F, -0.2642131F, 1.994893F,
                                  -0.8376113F, -3.289559F, 1.260019F, 2.770668F,   -0.5138276F, -0.8866888F};
    const float middle = -4.223931F, half_range = 8.25F;
    const vf stops = vf_log2(vf_at_least(light, 1e-10F));
    return vf_polynomial(vf_clamp(vf_fma(stops, vf_set(1 / half_range), vf_set(-middle / half_range)), -1, 1),
                         terms, 12);
}

/* x^2.2 from 0 to 1, within 0.1 of a code. */
INLINE vf agx_decode(vf x) {
    static const float terms[] = {0.3238061F, 1.179976F, -0.7455055F, 0.2420395F};
    x = vf_saturate(x);
    return vf_polynomial(vf_sqrt(x), terms, 4) * (x * x);
}

/* Troy Sobotka's AgX, with its base look. The curve acts on primaries that are moved toward white, so that
 * bright colours pale and keep their hue. */
INLINE vf3 tonemap_agx(vf3 c) {
    static const float inset[3][3] = {{0.842401F, 0.0784365F, 0.0791624F},
                                      {0.0424011F, 0.8784365F, 0.0791624F},
                                      {0.0424011F, 0.0784365F, 0.8791624F}};
    static const float outset[3][3] = {{1.1969987F, -0.0980456F, -0.098953F},
                                       {-0.0530013F, 1.1519544F, -0.098953F},
                                       {-0.0530013F, -0.0980456F, 1.151047F}};
    c = transform_color(inset, c);
    c = transform_color(outset, (vf3){agx_curve(c.x), agx_curve(c.y), agx_curve(c.z)});
    return (vf3){agx_decode(c.x), agx_decode(c.y), agx_decode(c.z)};
}
