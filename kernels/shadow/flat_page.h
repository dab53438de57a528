/* Reading flat pages, for kernels/shadow/pcf.c. */
#pragma once

#include "kernels/shadow/window.h"
#include "kernels/simd/vector.h"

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
