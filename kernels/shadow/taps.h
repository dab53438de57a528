/* Reading pages, for the filters. */
#pragma once

#include "kernels/shadow/window.h"
#include "kernels/simd/vector.h"

/* The 4x4 values from each lane's `first`. It takes a few lanes at a time with all of their rows, as the
 * offsets of every lane would not stay in registers. */
INLINE void load_taps(const float *plane, const uint32_t *first, ptrdiff_t stride, vf out[4][4]) {
    UNROLL
    for (int k = 0; k < 4; k++) {
        UNROLL
        for (ptrdiff_t row = 0; row < 4; row++)
            out[row][k] = vf_from_quads((const char *)(plane + row * stride), first + k, sizeof(float));
    }
    UNROLL
    for (int row = 0; row < 4; row++)
        vf_transpose_quads(out[row]);
}

/* The planes of flat pages. */
typedef struct flat_planes {
    vf key; /* at the window's first texel, or -infinity on another kind of page */
    vf slope[2];
    bool any;
} flat_planes;

INLINE flat_planes load_flat(const shadow_windows *windows, int at, const float *pages) {
    const vi starts = vi_load(windows->flat + at), in_page = vi_load(windows->in_page + at);
    unsigned waiting = vm_bits(vi_lt(vi_set(0), starts));
    flat_planes f = {.key = vf_set(-__builtin_inff()), .any = waiting};
    if (!f.any)
        return f;
    while (waiting) {
        const int32_t start = windows->flat[at + __builtin_ctz(waiting)];
        const vm same = vi_eq(starts, vi_set(start));
        f.key = vf_select(same, vf_set(pages[start + FLAT_KEY]), f.key);
        f.slope[0] = vf_select(same, vf_set(pages[start + FLAT_SLOPE]), f.slope[0]);
        f.slope[1] = vf_select(same, vf_set(pages[start + FLAT_SLOPE + 1]), f.slope[1]);
        waiting &= ~vm_bits(same);
    }
    f.key += vf_fma(f.slope[0], vf_from_int(in_page & (TILE_SIZE - 1)),
                    f.slope[1] * vf_from_int((vi)((vu)in_page / TILE_SIZE)));
    return f;
}
