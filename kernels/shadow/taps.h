/* The taps of the sharp filter, for kernels/shadow/pcf.c and panes.c. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/shadow/window.h"
#include "kernels/simd/vector.h"

enum {
    LAST_TAP = PCF_WINDOW - 1
};

INLINE vf from_point(const shadow_windows *windows, int at, int axis, int tap) {
    return (float)(tap - 1) - vf_load(windows->fraction[axis] + at);
}

/* How much nearer to the light the surface itself is at a tap. Never less than 0, or creases would darken. */
INLINE vf own_rise(const shadow_points *points, const shadow_windows *windows, int at, int axis, int tap) {
    return vf_max(vf_load(points->slope[axis] + at) * from_point(windows, at, axis, tap), vf_set(0));
}

/* A box three texels wide, moved smoothly over four. */
INLINE vf tap_weight(const shadow_windows *windows, int at, int axis, int tap) {
    const vf fraction = vf_load(windows->fraction[axis] + at);
    return tap == 0 ? 1 - fraction : tap == LAST_TAP ? fraction : vf_set(1);
}

typedef struct window_keys {
    vf at[PCF_WINDOW][PCF_WINDOW];
} window_keys;

/* The filter is too long for the CPU to reach the next vector's loads by itself. Neighbours share lines. */
INLINE void prefetch_windows(const shadow_windows *windows, int count, const float *pages) {
    for (int i = 0; i < count; i += 5) {
        UNROLL
        for (ptrdiff_t row = 0; row < PCF_WINDOW; row++)
            __builtin_prefetch(pages + windows->first[i] + row * TILE_SIZE + 1);
    }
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

void FOR_ISA(filter_panes)(const shadow_points *points, const shadow_windows *windows, const float *pages,
                           float *share);
