/* The blockers in a vector of windows, and the penumbra that they cast, for kernels/shadow/penumbra.h.
 *
 * This is most of the cost of a soft shadow, so it works in 16 bits. A lane holds two texels of a column: one
 * from the top half of the window, and one from the bottom. */
#pragma once

#include "kernels/shadow/window.h"
#include "kernels/simd/vector.h"

/* Radii of penumbras, in texels. A level answers alone from the first, which is as much as the next finer
 * level can hold. */
static const float NARROW = 2.75F, WIDEST = (PCSS_WINDOW - 1) / 2.0F;

/* The points that the bounds do not settle, packed together. */
typedef struct doubts {
    alignas(64) uint32_t first[SHADOW_PLANE];
    float fraction[2][SHADOW_PLANE], slope[2][SHADOW_PLANE];
    float key[SHADOW_PLANE], scale[SHADOW_PLANE];
    float weight[SHADOW_PLANE], light[SHADOW_PLANE]; /* their verdicts */
    int count, taken;

    /* For each vector of the batch: */
    vf dark[SHADOW_BATCH / LANES];  /* the weight of the points that the bounds found dark */
    vm lanes[SHADOW_BATCH / LANES]; /* those that are listed */
    uint64_t asked;                 /* a bit, if it has a verdict to take */
} doubts;

enum {
    HALF_WINDOW = PCSS_WINDOW / 2,
    ONE_TEXEL = 2048, /* as a radius */
    ONE_SQUARED = ONE_TEXEL * ONE_TEXEL >> 15,
    MOST_RADIUS = (PCSS_WINDOW - 1) * ONE_TEXEL
};

typedef struct blockers {
    vi16 squared[HALF_WINDOW][PCSS_WINDOW]; /* the distance from the point */
    /* That of the penumbra that a texel would cast there. Its bits are flipped if it is not above the point's
     * own surface. */
    vi16 radius[HALF_WINDOW][PCSS_WINDOW];
    vi16 weight[HALF_WINDOW][PCSS_WINDOW]; /* as a blocker */
} blockers;

INLINE vi16 pair_of(vf low, vf high) {
    return (vi16)vi_pack16(vi_round(low), vi_round(high));
}
INLINE vi16 min16(vi16 a, vi16 b) {
    return (vi16)vi_min16((vi)a, (vi)b);
}
INLINE vi16 max16(vi16 a, vi16 b) {
    return (vi16)vi_max16((vi)a, (vi)b);
}
INLINE vi16 product(vi16 a, vi16 b) {
    return (vi16)vi_mulhrs16((vi)a, (vi)b);
}
INLINE vf sum_of_halves(vi16 v) {
    return vf_from_int(vi_dot16((vi)v, vi_pair(1, 1)));
}

/* Fills in each texel's radius. A lane's rows are paired before they are transposed, which halves that work.
 */
INLINE void load_radii(const doubts *restrict d, int at, const float *restrict keys, blockers *restrict b) {
    const float rounder = 0x1p23F; /* adding it leaves an integer in the low bits */
    const vi zero = (vi)vf_set(rounder);
    const vf scale = vf_load(d->scale + at) * ONE_TEXEL, key = vf_load(d->key + at);
    const vf offset = vf_fma(-key, scale, vf_set(rounder));
    for (ptrdiff_t row = 0; row < HALF_WINDOW; row++) {
        vf pairs[PCSS_WINDOW];
        const uint32_t *first = afresh(d->first + at);
        UNROLL
        for (int i = 0; i < PCSS_WINDOW; i++) {
            const int k = i / 3, left = i % 3 * 4;
            vi halves[2];
            UNROLL
            for (ptrdiff_t half = 0; half < 2; half++) {
                const float *plane = keys + (row + half * HALF_WINDOW) * TILE_SIZE + left;
                const vf radius = vf_fma(vf_from_quads((const char *)plane, first + k, sizeof(float)),
                                         (vf)vi_fill_quads((vi)scale, k), (vf)vi_fill_quads((vi)offset, k));
                halves[half] = vi_min(vi_max((vi)radius, zero), zero + MOST_RADIUS);
            }
            pairs[left + k] = (vf)vi_pack16(halves[0], halves[1]);
        }
        UNROLL
        for (int left = 0; left < PCSS_WINDOW; left += 4)
            vf_transpose_quads(pairs + left);
        memcpy(b->radius[row], pairs, sizeof pairs);
    }
}

/* Along one axis of the window: each texel's squared distance, and how far the point's surface rises there.
 */
typedef struct window_axis {
    vi16 squared[PCSS_WINDOW], rise[PCSS_WINDOW];
} window_axis;

INLINE void place_receiver(const doubts *d, int at, int level, int axis, window_axis *out) {
    const vf slope = vf_load(d->slope[axis] + at) * vf_load(d->scale + at) * (float)(ONE_TEXEL << level);
    const vf first = (1 - HALF_WINDOW) - vf_load(d->fraction[axis] + at);
    const int count = axis ? HALF_WINDOW : PCSS_WINDOW;
    UNROLL
    for (int tap = 0; tap < count; tap++) {
        const vf low = first + (float)tap, high = axis ? low + HALF_WINDOW : low;
        const vi16 offset = pair_of(low * ONE_TEXEL, high * ONE_TEXEL);
        out->squared[tap] = product(offset, offset);
        out->rise[tap] =
            pair_of(vf_clamp(slope * low, 0, MOST_RADIUS), vf_clamp(slope * high, 0, MOST_RADIUS));
    }
}

typedef struct mean {
    vi sum;
    vi16 total;
} mean;

INLINE void add_blocker(mean *m, vi16 radius, vi16 weight) {
    m->sum += vi_dot16((vi)radius, (vi)weight);
    m->total += weight;
}

INLINE vf texels_of(mean m) {
    return vf_from_int(m.sum) / vf_fma(sum_of_halves(m.total), vf_set(ONE_TEXEL), vf_set(1));
}

/* The mean radius of the blockers. One counts if it comes within a texel of the point, and the more so the
 * nearer it is. */
INLINE vf search(const window_axis axes[restrict 2], blockers *restrict b) {
    mean m = {0};
    for (int row = 0; row < HALF_WINDOW; row++) {
        UNROLL
        for (int tap = 0; tap < PCSS_WINDOW; tap++) {
            const vi16 radius = b->radius[row][tap], reach = radius + ONE_TEXEL;
            const vi16 squared = b->squared[row][tap] = axes[0].squared[tap] + axes[1].squared[row];
            const vi16 above = radius - axes[1].rise[row] > axes[0].rise[tap];
            const vi16 room =
                max16(HALF_WINDOW * HALF_WINDOW * ONE_SQUARED - squared, (vi16)vi_set16(0)) >> 4;
            b->radius[row][tap] = radius ^ ~above;
            add_blocker(&m, radius, b->weight[row][tap] = room & above & (product(reach, reach) > squared));
        }
    }
    return texels_of(m);
}

/* The mean over silhouettes alone. A roof that rises from a wall casts no penumbra there, however high it is,
 * and would let light in through the wall. */
INLINE vf search_silhouettes(const blockers *b) {
    vi16 over_first[PCSS_WINDOW], under_last[PCSS_WINDOW];
    UNROLL
    for (int tap = 0; tap < PCSS_WINDOW; tap++) {
        const vu first = (vu)b->radius[0][tap], last = (vu)b->radius[HALF_WINDOW - 1][tap];
        over_first[tap] = (vi16)((first & 0xffff) | last << 16);
        under_last[tap] = (vi16)(first >> 16 | (last & 0xffff0000));
    }
    mean m = {0};
    for (int row = 0; row < HALF_WINDOW; row++) {
        const vi16 *here = b->radius[row], *up = row > 0 ? b->radius[row - 1] : over_first,
                   *down = row < HALF_WINDOW - 1 ? b->radius[row + 1] : under_last;
        UNROLL
        for (int tap = 0; tap < PCSS_WINDOW; tap++) {
            const vi16 beside = min16(min16(up[tap], down[tap]),
                                      min16(here[tap - (tap > 0)], here[tap + (tap < PCSS_WINDOW - 1)]));
            add_blocker(&m, here[tap], b->weight[row][tap] & (here[tap] >> 1 > beside));
        }
    }
    return texels_of(m);
}

/* The share of a disc that is not blocked. Two kinds of texel say nothing about the light, and are left out:
 * one that is far too low to cast a penumbra on the point, such as one of its own curved surface, and one
 * that would, but from under its horizon. */
INLINE vf open_share(const blockers *b, vf radius) {
    const int16_t whole = 256;
    const vf per_squared = (whole * -0.5F * 32768 / ONE_SQUARED) / radius,
             middle = vf_fma(radius, vf_set(whole * 0.5F), vf_set(whole * 0.5F));
    const vi16 fade = pair_of(per_squared, per_squared), at_center = pair_of(middle, middle);
    vi16 open = {0}, blocked = {0};
    for (int row = 0; row < HALF_WINDOW; row++) {
        UNROLL
        for (int tap = 0; tap < PCSS_WINDOW; tap++) {
            const vi16 squared = b->squared[row][tap], own = b->radius[row][tap], reach = product(own, own);
            const vi16 weight = min16(max16(product(squared, fade) + at_center, (vi16)vi_set16(0)),
                                      (vi16)vi_set16(whole)),
                       under = own >> 15;
            open += weight & under & ~(reach > product(squared, (vi16)vi_set16(INT16_MAX / 8 * 5)));
            blocked += weight & ~under & (reach > squared >> 2);
        }
    }
    return sum_of_halves(open) / (sum_of_halves(open) + sum_of_halves(blocked) + 1e-3F);
}

/* How much of the answer a level gives, and the light in that part. */
typedef struct verdict {
    vf weight, light;
} verdict;

INLINE verdict judge(const doubts *d, int at, int level, const float *pages) {
    blockers b;
    window_axis axes[2];
    place_receiver(d, at, level, 0, &axes[0]);
    place_receiver(d, at, level, 1, &axes[1]);
    load_radii(d, at, pages + PAGE_KEYS, &b);
    vf radius = search(axes, &b);
    if (!vm_any(vf_lt(vf_set(NARROWEST), radius)))
        return (verdict){0};
    radius = vf_min(search_silhouettes(&b), radius);
    if (!vm_any(vf_lt(vf_set(NARROWEST), radius)))
        return (verdict){0};
    const vf weight = vf_saturate((radius - NARROWEST) / (NARROW - NARROWEST));
    return (verdict){weight, open_share(&b, vf_clamp(radius, NARROWEST, WIDEST)) * weight};
}
