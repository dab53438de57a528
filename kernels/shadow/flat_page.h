/* Reading the pages that keep a plane in place of their texels, for a shadow map's kernels alone. */
#pragma once

#include "kernels/shadow/page.h"
#include "kernels/simd/vector.h"

typedef struct flat_planes {
    vf key; /* at the lane's texel, or -infinity on another kind of page */
    vf slope[2];
    bool any;
} flat_planes;

/* `entries` are a vector of starts, with their flags. */
INLINE flat_planes load_flat(const float *pages, const int32_t *entries, vi in_page) {
    unsigned waiting = vm_bits(vi_nonzero(vi_load(entries) & PAGE_IS_FLAT));
    flat_planes f = {.key = vf_set(-__builtin_inff()), .any = waiting};
    if (!f.any)
        return f;
    while (waiting) {
        const int32_t entry = entries[__builtin_ctz(waiting)];
        const float *flat = pages + (entry - PAGE_IS_FLAT);
        const vm same = vi_eq(vi_load(entries), vi_set(entry));
        f.key = vf_select(same, vf_set(flat[FLAT_KEY]), f.key);
        f.slope[0] = vf_select(same, vf_set(flat[FLAT_SLOPE]), f.slope[0]);
        f.slope[1] = vf_select(same, vf_set(flat[FLAT_SLOPE + 1]), f.slope[1]);
        waiting &= ~vm_bits(same);
    }
    f.key += vf_fma(f.slope[0], vf_from_int(in_page & (TILE_SIZE - 1)),
                    f.slope[1] * vf_from_int((vi)((vu)in_page / TILE_SIZE)));
    return f;
}

/* The page whose texels are to be read: for a flat one, the empty page. */
INLINE vi page_with_texels(vi entry) {
    return vi_select(vi_nonzero(entry & PAGE_IS_FLAT), vi_set(EMPTY_PAGE), entry);
}
