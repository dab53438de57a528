#include "kernels/shade/tint.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

static void start(glass_tints *tints, int samples) {
    for (int plane = 0; plane < samples * 3; plane++)
        for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES)
            vf_store(tints->filter[plane / 3][plane % 3] + pixel, vf_set(1));
}

/* Wherever there is no glass, each factor is exactly 1. */
INLINE void tint_vector(glass_tints *tints, bool has_glass, const composite *sum, vi surface, int pixel,
                        float *color, vf alpha, int channel) {
    const vf one = vf_set(1), own = has_glass ? vf_load(tints->own.color[channel] + pixel) : one;
    const vf passed = vf_select(vf_lt(alpha, one), vf_max(1 - alpha * own, vf_set(0)) / (1 - alpha), one);
    vf plain = vf_set(0), filtered = plain;
    for (int sample = 0; sample < sum->samples; sample++) {
        const vm covered = vi_negative((vi)((vu)surface << (31 - COVERAGE_SHIFT - sample)));
        float *filter = tints->filter[sample][channel] + pixel;
        const vf share = vf_select(covered, vf_load(sum->transmittance[sample] + pixel), vf_set(0));
        plain += share;
        filtered += share * vf_load(filter);
        if (has_glass)
            vf_store(filter, vf_load(filter) * vf_select(vf_lt(vf_set(0), share), passed, one));
    }
    vf_store(color, vf_load(color) * vf_select(vf_lt(vf_set(0), plain), own * (filtered / plain), one));
}

static void apply(glass_tints *tints, bool has_glass, const composite *sum, const surface_plane *plane,
                  tile_layer *layer) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        if (!block_set_has(&plane->blocks, pixel / BLOCK_PIXELS))
            continue;
        const vf alpha = has_glass ? vf_load(layer->alpha + pixel) : vf_set(1);
        for (int channel = 0; channel < 3; channel++)
            tint_vector(tints, has_glass, sum, vi_load(plane->surfaces + pixel), pixel,
                        layer->color[channel] + pixel, alpha, channel);
    }
}

const tint_kernels FOR_ISA(tint_kernels) = {start, apply};
