/* What one level of a shadow map says about a vector of points, for kernels/shadow/pcss.c. */
#pragma once

#include "kernels/shadow/taps.h"
#include "kernels/shadow/window.h"

/* Radii of penumbras, in texels. A level answers alone from the first, which is as much as the next finer
 * level can hold. */
static const float NARROW = 2.75F, WIDEST = (PCSS_WINDOW - 1) / 2.0F;

/* A vector of windows. For each texel: its squared distance from the point, along each axis, and the radius
 * of the penumbra that it would cast there. That is negated if it is not above the point's own surface. */
typedef struct blockers {
    vf squared[2][PCSS_WINDOW];
    vf radius[PCSS_WINDOW][PCSS_WINDOW];
} blockers;

/* The points that the bounds do not settle, packed together. */
typedef struct doubts {
    alignas(64) uint32_t first[SHADOW_PLANE];
    float fraction[2][SHADOW_PLANE], slope[2][SHADOW_PLANE];
    float key[SHADOW_PLANE], scale[SHADOW_PLANE];
    float weight[SHADOW_PLANE], light[SHADOW_PLANE]; /* their verdicts */
    vm lanes[SHADOW_BATCH / LANES];                  /* where they came from */
    int count;
} doubts;

/* A key times `scale`, plus `offset`, is a radius. */
typedef struct receiver {
    vf scale, offset;
    vf rise[2][PCSS_WINDOW]; /* of its surface, as a radius */
} receiver;

INLINE void place_receiver(const doubts *d, int at, int level, receiver *r, blockers *b) {
    r->scale = vf_load(d->scale + at);
    r->offset = -vf_load(d->key + at) * r->scale;
    for (int axis = 0; axis < 2; axis++) {
        const vf slope = vf_load(d->slope[axis] + at) * r->scale * (float)(1 << level);
        UNROLL
        for (int tap = 0; tap < PCSS_WINDOW; tap++) {
            const vf offset = (float)(tap + 1 - (PCSS_WINDOW >> 1)) - vf_load(d->fraction[axis] + at);
            b->squared[axis][tap] = offset * offset;
            r->rise[axis][tap] = vf_max(slope * offset, vf_set(0));
        }
    }
}

typedef struct mean {
    vf sum, total;
} mean;

/* Counts a blocker that comes within a texel of the point, and the more so the nearer it is. */
INLINE void add_blocker(mean *m, const blockers *b, ptrdiff_t row, ptrdiff_t tap, vf radius, vm counts) {
    const float rim = (WIDEST + 0.5F) * (WIDEST + 0.5F);
    const vf room = (rim - b->squared[1][row]) - b->squared[0][tap];
    const vf weight = vf_select(vm_and(counts, vf_lt(vf_set(rim - 1), vf_fma(radius, radius + 2, room))),
                                vf_at_least(room, 0), vf_set(0));
    m->sum = vf_fma(weight, radius, m->sum);
    m->total += weight;
}

/* Fills in the radii, and returns their mean. */
INLINE vf search(const receiver *restrict r, const uint32_t *first, const float *restrict keys,
                 blockers *restrict b) {
    mean m = {vf_set(0), vf_set(1e-6F)};
    for (ptrdiff_t top = 0; top < PCSS_WINDOW; top += 4) {
        for (ptrdiff_t left = 0; left < PCSS_WINDOW; left += 4) {
            __asm__("" : "+r"(first)); /* or the compiler would load every offset once, and spill them */
            vf stored[4][4];
            load_taps(keys + top * TILE_SIZE + left, first, stored);
            UNROLL
            for (int i = 0; i < 16; i++) {
                const ptrdiff_t row = top + i / 4, tap = left + i % 4;
                const vf radius =
                    vf_at_most(vf_at_least(vf_fma(stored[i / 4][i % 4], r->scale, r->offset), 0), 2 * WIDEST);
                const vm above = vf_lt(r->rise[1][row] + r->rise[0][tap], radius);
                b->radius[row][tap] = vf_select(above, radius, -radius);
                add_blocker(&m, b, row, tap, radius, above);
            }
        }
    }
    return m.sum / m.total;
}

/* The mean over silhouettes alone. A roof that rises from a wall casts no penumbra there, however high it is,
 * and would let light in through the wall. */
INLINE vf search_silhouettes(const blockers *b) {
    mean m = {vf_set(0), vf_set(1e-6F)};
    for (int row = 0; row < PCSS_WINDOW; row++) {
        const vf *here = b->radius[row], *up = b->radius[row - (row > 0)],
                 *down = b->radius[row + (row < PCSS_WINDOW - 1)];
        UNROLL
        for (int tap = 0; tap < PCSS_WINDOW; tap++) {
            /* As integers, the negative ones are out of order, but still least. */
            const vi beside =
                vi_min(vi_min((vi)up[tap], (vi)down[tap]),
                       vi_min((vi)here[tap - (tap > 0)], (vi)here[tap + (tap < PCSS_WINDOW - 1)]));
            add_blocker(&m, b, row, tap, here[tap], vf_lt(vf_at_least((vf)beside, 0) * 2, here[tap]));
        }
    }
    return m.sum / m.total;
}

/* The share of a disc that is not blocked. Two kinds of texel say nothing about the light, and are left out:
 * one that is far too low to cast a penumbra on the point, such as one of its own curved surface, and one
 * that would, but from under its horizon. */
INLINE vf open_share(const blockers *b, vf radius) {
    const vf fade = -0.5F / radius, at_center = vf_fma(radius, vf_set(0.5F), vf_set(0.5F));
    vf open = vf_set(0), blocked = vf_set(1e-6F);
    for (int row = 0; row < PCSS_WINDOW; row++) {
        vf open_in_row = vf_set(0), blocked_in_row = vf_set(0);
        UNROLL
        for (int tap = 0; tap < PCSS_WINDOW; tap++) {
            const vf squared = b->squared[0][tap] + b->squared[1][row], own = b->radius[row][tap],
                     reach = own * own;
            const vf weight = vf_at_most(vf_at_least(vf_fma(squared, fade, at_center), 0), 1);
            const vm under = vi_negative((vi)own);
            open_in_row =
                vf_select(vm_and(under, vf_le(reach * 1.6F, squared)), open_in_row + weight, open_in_row);
            blocked_in_row = vf_select(vm_and(vm_not(under), vf_lt(squared, reach * 4)),
                                       blocked_in_row + weight, blocked_in_row);
        }
        open += open_in_row;
        blocked += blocked_in_row;
    }
    return open / (open + blocked);
}

/* Where the bounds on each window are, from PAGE_HIGHEST or PAGE_LOWEST. */
INLINE vi bounds_index(const shadow_windows *windows, int at) {
    const vi in_page = vi_load(windows->in_page + at);
    return (vi_load(windows->page + at) & ~PAGE_FLAGS) + (in_page >> 4 & 0xf0) + (in_page >> 2 & 0x0f);
}

/* How much of the answer a level gives, and the light in that part. */
typedef struct verdict {
    vf weight, light;
} verdict;

INLINE verdict judge(const doubts *d, int at, int level, const float *pages) {
    blockers b;
    receiver r;
    place_receiver(d, at, level, &r, &b);
    vf radius = search(&r, d->first + at, pages + PAGE_KEYS, &b);
    if (!vm_any(vf_lt(vf_set(NARROWEST), radius)))
        return (verdict){0};
    radius = vf_min(search_silhouettes(&b), radius);
    if (!vm_any(vf_lt(vf_set(NARROWEST), radius)))
        return (verdict){0};
    const vf weight = vf_saturate((radius - NARROWEST) / (NARROW - NARROWEST));
    return (verdict){weight, open_share(&b, vf_clamp(radius, NARROWEST, WIDEST)) * weight};
}

INLINE void add_doubts(doubts *d, vm lanes, void *plane, vf values) {
    vi_store((float *)plane + d->count, vi_compress(lanes, (vi)values));
}

/* `scale` is the radius of a penumbra for each unit of key, and `highest` the windows' bound. The bounds
 * settle most points: nothing is high enough for this level, or everything is. A flat page has no edge to
 * soften, and is left to the sharp filter. Returns the weight of those that are dark, and lists the doubts.
 */
INLINE vf settle_by_bounds(const shadow_points *points, const shadow_windows *windows, int at, int level,
                           const float *pages, vf scale, vf highest, doubts *d) {
    const vf key = vf_fma(vf_load(points->unit + at), vf_set(0.25F * (float)((1 << level) - 1)),
                          vf_load(points->key + at));
    const vm near_blocker = d->lanes[at / LANES] = vf_lt(vf_set(NARROWEST), (highest - key) * scale);
    if (!vm_any(near_blocker))
        return vf_set(0);
    const vf lowest = vf_gather(pages + PAGE_LOWEST, bounds_index(windows, at));
    const vm covered = vm_and(near_blocker, vf_le(vf_set(NARROW), (lowest - key) * scale)),
             at_edge = d->lanes[at / LANES] = vm_and(near_blocker, vm_not(covered));
    add_doubts(d, at_edge, d->first, (vf)vi_load(windows->first + at));
    add_doubts(d, at_edge, d->key, key);
    add_doubts(d, at_edge, d->scale, scale);
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        add_doubts(d, at_edge, d->fraction[axis], vf_load(windows->fraction[axis] + at));
        add_doubts(d, at_edge, d->slope[axis], vf_load(points->slope[axis] + at));
    }
    d->count += __builtin_popcount(vm_bits(at_edge));
    return vf_select(covered, vf_set(1), vf_set(0));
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
    d->count = 0;
}

/* For each vector that was listed, in the same order. */
INLINE verdict take_verdict(doubts *d, int at, vf dark) {
    const vm lanes = d->lanes[at / LANES];
    const verdict v = {vf_select(lanes, (vf)vi_expand(lanes, vi_load(d->weight + d->count)), dark),
                       vf_select(lanes, (vf)vi_expand(lanes, vi_load(d->light + d->count)), vf_set(0))};
    d->count += __builtin_popcount(vm_bits(lanes));
    return v;
}
