#include "kernels/output/film.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector.h"

static void add_plane(const float *pass, float *sum) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES)
        vf_store(sum + pixel, vf_load(sum + pixel) + vf_load(pass + pixel));
}

static void add(const tile_layer *pass, bool with_alpha, film_tile *sum) {
    for (int channel = 0; channel < 3; channel++)
        add_plane(pass->color[channel], sum->color[channel]);
    if (with_alpha)
        add_plane(pass->alpha, sum->alpha);
}

INLINE vf glow_at(const tile_glow *glow, int pixel, int channel) {
    const int block = pixel / BLOCK_PIXELS, column = block % TILE_BLOCKS_ACROSS,
              row = block / TILE_BLOCKS_ACROSS;
    const vi lane = vi_lane_index() + pixel % BLOCK_PIXELS;
    const vf across = vf_fma(vf_from_int(lane & 3), vf_set(0.25F), vf_set(0.125F));
    const vf down = vf_fma(vf_from_int(lane >> 2), vf_set(0.25F), vf_set(0.125F));
    const float(*above)[4] = glow->corners[row] + column, (*below)[4] = glow->corners[row + 1] + column;
    return vf_mix(vf_mix(vf_set(above[0][channel]), vf_set(above[1][channel]), across),
                  vf_mix(vf_set(below[0][channel]), vf_set(below[1][channel]), across), down);
}

static void develop(const film_tile *sum, float scale, float alpha_scale, const tile_glow *glow,
                    tile_layer *picture) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        vf alpha = vf_set(1);
        if (alpha_scale > 0) {
            alpha = vf_load(sum->alpha + pixel) * alpha_scale;
            vf_store(picture->alpha + pixel, alpha);
        }
        UNROLL
        for (int channel = 0; channel < 3; channel++) {
            const vf kept = vf_load(sum->color[channel] + pixel) * scale;
            vf_store(picture->color[channel] + pixel,
                     glow ? vf_fma(glow_at(glow, pixel, channel), alpha, kept) : kept);
        }
    }
}

const film_kernels FOR_ISA(film_kernels) = {add, develop};
