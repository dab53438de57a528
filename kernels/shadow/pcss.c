#include "kernels/shadow/pcss.h"

#include "kernels/kernels.h"
#include "kernels/shadow/levels.h"
#include "kernels/shadow/penumbra.h"

/* In texels: a group that is no larger than this, on the map or off its plane, has its answers interpolated.
 */
static const float SMALL_GROUP = 1.5F;

typedef struct range {
    vf least, most;
} range;

/* For a vector of corners: four of the values in each one's group. */
INLINE vi load_quarter(const void *plane, ptrdiff_t corner, ptrdiff_t quarter) {
    return vi_load_rows((const char *)plane + (corner + quarter) * (ptrdiff_t)sizeof(quad),
                        POINT_GROUP * sizeof(float));
}

INLINE range range_by_group(const float *plane, int corner) {
    vf v[4];
    UNROLL
    for (int k = 0; k < 4; k++)
        v[k] = (vf)load_quarter(plane, corner, k);
    const vi least = (vi)vf_min(vf_min(v[0], v[1]), vf_min(v[2], v[3])),
             most = (vi)vf_max(vf_max(v[0], v[1]), vf_max(v[2], v[3]));
    range r = {(vf)vi_fill_quads(least, 0), (vf)vi_fill_quads(most, 0)};
    UNROLL
    for (int k = 1; k < 4; k++)
        r = (range){vf_min(r.least, (vf)vi_fill_quads(least, k)), vf_max(r.most, (vf)vi_fill_quads(most, k))};
    return r;
}

INLINE vf first_by_group(const void *plane, int corner) {
    return (vf)vi_fill_quads(load_quarter(plane, corner, 0), 0);
}

/* How far each point is above the plane of its group's first. Infinite if it has another layer. */
INLINE void measure_heights(const shadow_points *restrict points, float *restrict heights) {
    for (int at = 0; at < points->count; at += LANES) {
        const int first = at & -POINT_GROUP;
        const vi layer = vi_load(points->layer + at);
        const vf rise =
            vf_fma(vf_load(points->at[0] + at) - points->at[0][first], vf_set(points->slope[0][first]),
                   (vf_load(points->at[1] + at) - points->at[1][first]) * points->slope[1][first]);
        const vf height =
            vf_fma(-rise, texels_per_unit(layer), vf_load(points->key + at) - points->key[first]);
        vf_store(heights + at,
                 vf_select(vi_eq(layer, vi_set(points->layer[first])), height, vf_set(__builtin_inff())));
    }
    for (int at = points->count; at % (4 * LANES); at += LANES)
        vf_store(heights + at, vf_set(0));
}

/* The corners lie on that plane, lifted over all of the points. */
INLINE void make_corners(const shadow_points *restrict points, const float *restrict heights, int at,
                         penumbras *restrict found) {
    shadow_points *corners = &found->corners;
    const vi layer = (vi)first_by_group(points->layer, at);
    const vf unit = first_by_group(points->unit, at), scale = texels_per_unit(layer);
    const range height = range_by_group(heights, at);
    vf extent = vf_set(0), key = first_by_group(points->key, at) + height.most;
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const range r = range_by_group(points->at[axis], at);
        const vf place = vf_select(vi_eq(vi_lane_index() >> axis & 1, vi_set(0)), r.least, r.most),
                 slope = first_by_group(points->slope[axis], at);
        key = vf_fma((place - first_by_group(points->at[axis], at)) * scale, slope, key);
        extent = vf_max(extent, (r.most - r.least) * scale);
        vf_store(corners->at[axis] + at, place);
        vf_store(corners->slope[axis] + at, slope);
        vf_store(found->per_side[axis] + at, 1 / vf_max(r.most - r.least, vf_set(1e-30F)));
    }
    extent = vf_select(vf_lt(height.most, vf_set(__builtin_inff())), extent, height.most);
    vf_store(corners->key + at, key);
    vf_store(corners->unit + at, unit);
    vi_store(found->own_layer + at, layer);
    vf_store(found->lowest + at, range_by_group(points->key, at).least);
    vf_store(found->extent + at, extent);
    vf_store(found->size + at, vf_max((height.most - height.least) / unit, extent));
}

static void start(const shadow_points *restrict points, penumbras *restrict found) {
    for (int at = 0; at < points->count; at += LANES) {
        vf_store(found->share + at, vf_set(0));
        vf_store(found->undecided + at, vf_set(1));
    }
    alignas(64) float heights[SHADOW_BATCH];
    measure_heights(points, heights);
    found->corners.count = points->count / 4;
    for (int at = 0; at < found->corners.count; at += LANES)
        make_corners(points, heights, at, found);
    found->open = UINT64_MAX >> (PCSS_CORNERS - found->corners.count);
}

/* A set of groups has four bits for each, one for each corner. */
static const uint64_t FIRST_CORNERS = 0x1111111111111111;

INLINE vm corners_in(uint64_t groups, int at) {
    return vm_from_bits(groups >> at & ALL_LANES);
}

INLINE uint64_t groups_with_any(uint64_t corners) {
    corners |= corners >> 2;
    return ((corners | corners >> 1) & FIRST_CORNERS) * 15;
}

/* Then the corners' windows hold every texel that the group's do. */
INLINE vm is_compact(const penumbras *found, int at, int level) {
    return vf_lt(vf_load(found->extent + at), vf_set((float)((PCSS_WINDOW - 1) << level)));
}

static bool place_corners(const shadow_projection *projection, int level, penumbras *found) {
    bool any = false;
    for (int at = 0; at < found->corners.count; at += LANES) {
        const vi layer = vi_load(found->own_layer + at) + level;
        const vm open = corners_in(found->open, at), compact = is_compact(found, at, level),
                 wanted = vm_and(vm_and(open, compact),
                                 may_answer(projection, layer, vf_load(found->lowest + at)));
        vi_store(found->corners.layer + at, vi_select(wanted, layer, vi_set(0)));
        any |= vm_any(vm_or(wanted, vm_and(open, vm_not(compact))));
    }
    return any;
}

/* Returns whether any of the vector is still undecided. */
INLINE bool add_verdict(penumbras *found, int at, verdict v) {
    const vf undecided = vf_load(found->undecided + at), left = vf_fma(-undecided, v.weight, undecided);
    vf_store(found->share + at, vf_fma(undecided, v.light, vf_load(found->share + at)));
    vf_store(found->undecided + at, left);
    return vm_any(vf_lt(vf_set(0), left));
}

INLINE vf between_corners(const float values[4], const vf place[2]) {
    return vf_mix(vf_mix(vf_set(values[0]), vf_set(values[1]), place[0]),
                  vf_mix(vf_set(values[2]), vf_set(values[3]), place[0]), place[1]);
}

INLINE void interpolate_group(const shadow_points *points, int corner, const float *weights,
                              const float *lights, penumbras *found) {
    bool open = false;
    for (int at = 4 * corner; at < 4 * corner + POINT_GROUP; at += LANES) {
        vf place[2];
        UNROLL
        for (int axis = 0; axis < 2; axis++)
            place[axis] = vf_saturate((vf_load(points->at[axis] + at) - found->corners.at[axis][corner]) *
                                      found->per_side[axis][corner]);
        open |= add_verdict(found, at,
                            (verdict){between_corners(weights, place), between_corners(lights, place)});
    }
    found->open &= ~((uint64_t)(open ? 0 : 15) << corner);
}

/* Answers the small groups. Returns the corners of others that need a closer look. */
INLINE uint64_t judge_corners(const shadow_projection *projection, const shadow_points *points, int level,
                              const shadow_windows *windows, const float *pages, penumbras *found) {
    doubts d;
    start_doubts(&d);
    uint64_t left = 0;
    for (int at = 0; at < found->corners.count; at += LANES) {
        left |= (uint64_t)vm_bits(vm_and(corners_in(found->open, at), vm_not(is_compact(found, at, level))))
                << at;
        if (vm_all(vi_eq(vi_load(windows->page + at), vi_set(EMPTY_PAGE))))
            continue;
        const vf scale = texels_per_unit(vi_load(found->corners.layer + at)) * projection->spread,
                 highest = vf_gather(pages + PAGE_HIGHEST, bounds_index(windows, at));
        const vm near = vf_lt(vf_set(NARROWEST), (highest - vf_load(found->lowest + at)) * scale),
                 small = vf_lt(vf_load(found->size + at), vf_set(SMALL_GROUP * (float)(1 << level)));
        left |= (uint64_t)vm_bits(vm_and(near, vm_not(small))) << at;
        if (vm_any(vm_and(near, small)))
            settle_by_bounds(&found->corners, windows, at, level, pages, scale,
                             vf_select(vm_and(near, small), highest, vf_set(-__builtin_inff())), &d);
    }
    if (d.asked)
        judge_doubts(&d, level, pages);
    while (d.asked) {
        int at = 0;
        const verdict v = take_verdict(&d, &at);
        float weights[LANES], lights[LANES];
        vf_store(weights, v.weight);
        vf_store(lights, v.light);
        const uint64_t answered = groups_with_any(vm_bits(vf_lt(vf_set(0), v.weight)));
        for (int lane = 0; lane < LANES; lane += 4)
            if (answered >> lane & 1)
                interpolate_group(points, at + lane, weights + lane, lights + lane, found);
    }
    return left;
}

static uint32_t filter_groups(const shadow_projection *projection, const shadow_points *points, int level,
                              const shadow_windows *windows, const float *pages, penumbras *found) {
    uint32_t groups = 0;
    for (uint64_t left =
             groups_with_any(judge_corners(projection, points, level, windows, pages, found)) & FIRST_CORNERS;
         left; left &= left - 1) {
        const int group = __builtin_ctzll(left) / 4;
        vm any = vm_from_bits(0);
        FOR_EACH_VECTOR_IN(at, 1U << group) {
            const vi layer = vi_load(points->layer + at) + level;
            const vm wanted = vm_and(vf_lt(vf_set(0), vf_load(found->undecided + at)),
                                     may_answer(projection, layer, vf_load(points->key + at)));
            vi_store(found->layer + at, vi_select(wanted, layer, vi_set(0)));
            any = vm_or(any, wanted);
        }
        groups |= (uint32_t)vm_any(any) << group;
    }
    return groups;
}

static void filter_points(const shadow_projection *projection, const shadow_points *points, int level,
                          uint32_t groups, const shadow_windows *windows, const float *pages,
                          penumbras *found) {
    doubts d;
    start_doubts(&d);
    FOR_EACH_VECTOR_IN(at, groups) {
        if (vm_all(vi_eq(vi_load(windows->page + at), vi_set(EMPTY_PAGE))))
            continue;
        const vf scale = texels_per_unit(vi_load(found->layer + at)) * projection->spread,
                 highest = vf_gather(pages + PAGE_HIGHEST, bounds_index(windows, at));
        settle_by_bounds(points, windows, at, level, pages, scale, highest, &d);
    }
    if (!d.asked)
        return;
    judge_doubts(&d, level, pages);
    while (d.asked) {
        int at = 0;
        const verdict v = take_verdict(&d, &at);
        add_verdict(found, at, v);
    }
    uint64_t open = 0;
    for (int at = 0; at < points->count; at += LANES)
        open |= (uint64_t)vm_any(vf_lt(vf_set(0), vf_load(found->undecided + at))) << at / 4;
    found->open = groups_with_any(open);
}

static void drop_decided(const penumbras *found, bool panes, shadow_points *points) {
    for (int at = 0; at < points->count; at += LANES) {
        const vf undecided = vf_load(found->undecided + at),
                 needed = panes ? undecided + vf_load(found->share + at) : undecided;
        vi_store(points->layer + at,
                 vi_select(vf_lt(vf_set(0), needed), vi_load(points->layer + at), vi_set(0)));
    }
}

static void finish(const penumbras *found, int count, float *share) {
    for (int at = 0; at < count; at += LANES)
        vf_store(share + at,
                 vf_fma(vf_load(share + at), vf_load(found->undecided + at), vf_load(found->share + at)));
}

const pcss_kernels FOR_ISA(pcss_kernels) = {start,         place_corners, filter_groups,
                                            filter_points, drop_decided,  finish};
