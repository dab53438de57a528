/* What one level of a shadow map says about a vector of points, for kernels/shadow/pcss.c. */
#pragma once

#include "kernels/shadow/blockers.h"

/* Where the bounds on each window are, from PAGE_TOPS, PAGE_HIGHEST or PAGE_LOWEST. */
INLINE vi bounds_index(const shadow_windows *windows, int at) {
    const vi in_page = vi_load(windows->in_page + at);
    return (vi_load(windows->page + at) & ~PAGE_FLAGS) + (in_page >> 4 & 0xf0) + (in_page >> 2 & 0x0f);
}

INLINE void start_doubts(doubts *d) {
    d->count = d->taken = 0;
    d->asked = 0;
}

INLINE void add_doubts(doubts *d, vm lanes, void *plane, vf values) {
    vi_store((float *)plane + d->count, vi_compress(lanes, (vi)values));
}

/* Whether one of the blocks that a window spans is high enough to hold a blocker whose penumbra counts at
 * this level, and near enough for that to reach the point. Without one, `judge` would find nothing. */
INLINE vm is_in_reach(const shadow_windows *windows, int at, const float *pages, vf key, vf scale) {
    vf squared[2][4]; /* the distance to each column and row of blocks */
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const vi start = vi_load(windows->in_page + at) >> axis * 6 & (BLOCK_SIZE - 1);
        const vf point = vf_from_int(start + (HALF_WINDOW - 1)) + vf_load(windows->fraction[axis] + at);
        UNROLL
        for (int block = 0; block < 4; block++) {
            const vf gap = vf_at_least(vf_abs(point - ((float)(block * BLOCK_SIZE) + 1.5F)) - 1.5F, 0);
            squared[axis][block] = gap * gap;
        }
    }
    lane_offsets first;
    lane_offsets_set(&first, (vu)bounds_index(windows, at));
    vf tops[4][4];
    vf_load_windows(pages + PAGE_TOPS, first.at, TILE_BLOCKS_ACROSS, 4, tops);
    vi falls_short = vi_set(-1); /* in its sign */
    UNROLL
    for (int i = 0; i < 16; i++) {
        /* A texel past its radius, as in `search`, and a little for the rounding there. */
        const vf reach = vf_at_most(vf_fma(tops[i / 4][i % 4] - key, scale, vf_set(1.02F)), HALF_WINDOW);
        falls_short &= (vi)(vf_fma(reach, reach, -squared[0][i % 4]) - squared[1][i / 4]) |
                       (vi)(reach - (NARROWEST + 1));
    }
    return vm_not(vi_negative(falls_short));
}

/* `scale` is the radius of a penumbra for each unit of key, and `highest` the windows' bound. The bounds
 * settle most points: nothing is high enough for this level, or everything is. A flat page has no edge to
 * soften, and is left to the sharp filter. The rest are listed as doubts. */
INLINE void settle_by_bounds(const shadow_points *points, const shadow_windows *windows, int at, int level,
                             const float *pages, vf scale, vf highest, doubts *d) {
    const vf key = vf_fma(vf_load(points->unit + at), vf_set(0.25F * (float)((1 << level) - 1)),
                          vf_load(points->key + at));
    const vm near_blocker = vf_lt(vf_set(NARROWEST), (highest - key) * scale);
    if (!vm_any(near_blocker))
        return;
    d->asked |= (uint64_t)1 << at / LANES;
    const vf lowest = vf_gather(pages + PAGE_LOWEST, bounds_index(windows, at));
    const vm covered = vm_and(near_blocker, vf_le(vf_set(NARROW), (lowest - key) * scale)),
             at_edge = d->lanes[at / LANES] =
                 vm_and(vm_and(near_blocker, vm_not(covered)), is_in_reach(windows, at, pages, key, scale));
    add_doubts(d, at_edge, d->first, (vf)vi_load(windows->first + at));
    add_doubts(d, at_edge, d->key, key);
    add_doubts(d, at_edge, d->scale, scale);
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        add_doubts(d, at_edge, d->fraction[axis], vf_load(windows->fraction[axis] + at));
        add_doubts(d, at_edge, d->slope[axis], vf_load(points->slope[axis] + at));
    }
    d->count += vm_count(at_edge);
    d->dark[at / LANES] = vf_select(covered, vf_set(1), vf_set(0));
}

static inline void judge_doubts(doubts *d, int level, const float *pages) {
    float *const planes[] = {d->fraction[0], d->fraction[1], d->slope[0], d->slope[1], d->key, d->scale};
    UNROLL
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        vf_store(planes[i] + d->count, vf_set(1));
    vi_store(d->first + d->count, vi_set(EMPTY_PAGE));
    for (int at = 0; at < d->count; at += LANES) {
        const verdict v = judge(d, at, level, pages);
        vf_store(d->weight + at, v.weight);
        vf_store(d->light + at, v.light);
    }
}

/* For the first vector that is left in `asked`, whose place it writes to `at`. */
INLINE verdict take_verdict(doubts *d, int *at) {
    const int vector = __builtin_ctzll(d->asked);
    d->asked &= d->asked - 1;
    *at = vector * LANES;
    const vm lanes = d->lanes[vector];
    const verdict v = {vf_select(lanes, (vf)vi_expand(lanes, vi_load(d->weight + d->taken)), d->dark[vector]),
                       vf_select(lanes, (vf)vi_expand(lanes, vi_load(d->light + d->taken)), vf_set(0))};
    d->taken += vm_count(lanes);
    return v;
}
