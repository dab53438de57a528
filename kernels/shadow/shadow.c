#include "kernels/shadow/shadow.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector.h"

static void store_page(const visibility *tile, float page[TILE_PIXELS]) {
    for (int y = 0; y < TILE_SIZE; y++) {
        UNROLL
        for (int x = 0; x < TILE_SIZE; x += BLOCK_SIZE)
            quad_store(page + (y * TILE_SIZE + x), quad_load(tile->depth + tile_index(x, y)));
    }
}

/* How much nearer to the light the surface itself is at a tap. Never less than 0, or creases would darken. */
INLINE vf own_rise(vf slope, vf fraction, int tap) {
    return vf_max(slope * ((float)(tap - 1) - fraction), vf_set(0));
}

/* A box three texels wide, moved smoothly over four. */
INLINE vf tap_weight(vf fraction, int tap) {
    return tap == 0 ? 1 - fraction : tap == SHARP_WINDOW - 1 ? fraction : vf_set(1);
}

static void filter(const shadow_points *points, const shadow_windows *windows, const float *pages,
                   float *share) {
    for (int at = 0; at < points->count; at += LANES) {
        vf sum = vf_set(0);
        const vf across = vf_load(windows->fraction[0] + at), down = vf_load(windows->fraction[1] + at);
        UNROLL
        for (int row = 0; row < SHARP_WINDOW; row++) {
            vf stored[4], in_row = vf_set(0);
            vf_load_scaled_quads(pages + (ptrdiff_t)row * TILE_SIZE, windows->first + at, sizeof(float),
                                 stored);
            const vf own = vf_load(points->key + at) + own_rise(vf_load(points->slope[1] + at), down, row);
            UNROLL
            for (int tap = 0; tap < SHARP_WINDOW; tap++) {
                const vm lit =
                    vf_le(stored[tap], own + own_rise(vf_load(points->slope[0] + at), across, tap));
                in_row = vf_select(lit, in_row + tap_weight(across, tap), in_row);
            }
            sum = vf_fma(in_row, tap_weight(down, row), sum);
        }
        vf_store(share + at, sum * (1.0F / 9));
    }
}

const shadow_kernels FOR_ISA(shadow_kernels) = {store_page, filter};
