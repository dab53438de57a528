#include "kernels/shade/tint.h"

#include "kernels/kernels.h"
#include "kernels/strip.h"

static void start(glass_tints *tints, int samples) {
    for (int plane = 0; plane < samples * 3; plane++)
        for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES)
            vf_store(tints->filter[plane / 3][plane % 3] + pixel, vf_set(1));
}

/* Wherever there is no glass, each factor is exactly 1. */
INLINE void tint_vector(glass_tints *restrict tints, bool has_glass, const composite *restrict sum,
                        int samples, vi surface, int pixel, tile_layer *restrict layer) {
    const vf one = vf_set(1), alpha = has_glass ? vf_load(layer->alpha + pixel) : one;
    vf shares[MOST_SAMPLES], plain = vf_set(0);
    UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vm covered = vi_negative((vi)((vu)surface << (31 - COVERAGE_SHIFT - sample)));
        plain += shares[sample] = vf_select(covered, vf_load(sum->transmittance[sample] + pixel), vf_set(0));
    }
    UNROLL
    for (int channel = 0; channel < 3; channel++) {
        const vf own = has_glass ? vf_load(tints->own.color[channel] + pixel) : one;
        const vf passed = vf_select(vf_lt(alpha, one), vf_max(1 - alpha * own, vf_set(0)) / (1 - alpha), one);
        vf filtered = vf_set(0);
        UNROLL
        for (int sample = 0; sample < samples; sample++) {
            float *filter = tints->filter[sample][channel] + pixel;
            filtered += shares[sample] * vf_load(filter);
            if (has_glass)
                vf_store(filter, vf_load(filter) * vf_select(vf_lt(vf_set(0), shares[sample]), passed, one));
        }
        float *color = layer->color[channel] + pixel;
        vf_store(color, vf_load(color) * vf_select(vf_lt(vf_set(0), plain), own * (filtered / plain), one));
    }
}

INLINE void apply_as(glass_tints *tints, bool has_glass, const composite *sum, int samples,
                     const surface_plane *plane, tile_layer *layer) {
    FOR_EACH_VECTOR_OF(pixel, &plane->blocks)
        tint_vector(tints, has_glass, sum, samples, vi_load(plane->surfaces + pixel), pixel, layer);
}

static void apply(glass_tints *tints, bool has_glass, const composite *sum, const surface_plane *plane,
                  tile_layer *layer) {
    if (sum->samples == 1)
        apply_as(tints, has_glass, sum, 1, plane, layer);
    else if (has_glass)
        apply_as(tints, true, sum, MOST_SAMPLES, plane, layer);
    else
        apply_as(tints, false, sum, MOST_SAMPLES, plane, layer);
}

const tint_kernels FOR_ISA(tint_kernels) = {start, apply};
