/* The estimate cuts the hemisphere over a surface into slices through the line of sight, as GTAO does
 * (Jimenez and others, 2016). All is in the camera's axes: right, down and forward. */
#include "kernels/indirect/occlusion_map.h"
#include "kernels/indirect/sectors.h"
#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

/* Neighbouring taps see one thing if their depths differ by less than this, for each metre to the side, plus
 * the first one's own distance in depth. */
#define STEEPEST_RUN 2.0F

/* A thing's rim is taken to lie halfway between two taps, or a little further if the second is not known. */
#define TO_RIM 1.265F
#define TO_UNKNOWN_RIM 1.8F

typedef struct receiver {
    vf depth, ray_length; /* of the ray to a depth of 1 */
    vf3 to_eye, normal;
    vf normal_ray; /* the normal's dot product with that ray */
    vf reach;      /* of the radius, in texels */
} receiver;

INLINE receiver receiver_at(const occlusion_map *map, int32_t x, int32_t y) {
    const float *unit = map->inverse_focal;
    receiver r = {.depth = texel_at(map->depth, map, x, y)};
    const vf column = vf_from_int(vi_lane_index() * OCCLUSION_PHASES + x);
    vf3 ray = {(column + (0.5F - map->center[0])) * unit[0],
               vf_set(((float)y + (0.5F - map->center[1])) * unit[1]), vf_set(1)};
    if (map->orthographic)
        ray.x = ray.y = vf_set(0);
    const vf squared = vf3_dot(ray, ray), inverse_length = vf_inverse_sqrt(squared);
    r.ray_length = squared * inverse_length;
    r.to_eye = vf3_scale(ray, -inverse_length);

    const vf per_metre = 1 / spread_at(map, r.depth);
    const vf across = vf_clamp(depth_slope(map, x, y, 1, 0) * per_metre * (1 / unit[0]), -1e6F, 1e6F);
    const vf down = vf_clamp(depth_slope(map, x, y, 0, 1) * per_metre * (1 / unit[1]), -1e6F, 1e6F);
    r.normal = vf3_normalize((vf3){across, down, -vf_fma(across, ray.x, vf_fma(down, ray.y, vf_set(1)))});
    r.normal_ray = vf3_dot(r.normal, ray);
    r.reach = vf_select(vf_lt(r.depth, vf_set(OCCLUSION_NOTHING)), per_metre * (1.7F * map->radius / unit[1]),
                        vf_set(0));
    return r;
}

/* Half of a slice, by the normal's parts toward the eye and along the slice. */
typedef struct half_slice {
    vf toward, along;
    vf last_cosine, weight; /* where the surface itself ends it, and its share of the light */
    vf sectors_per_weight;
} half_slice;

/* The integral of cos(angle to the normal) * sin(a) for a from 0 to acos(c), with `a` the angle to the eye.
 * The quintic is the integral of sqrt(1 - c * c), to 0.01. */
INLINE vf weight_up_to(const half_slice *half, vf c) {
    const vf squared = c * c;
    const vf quintic = vf_fma(vf_fma(squared, vf_set(0.148F), vf_set(0.0466F)), squared, vf_set(-0.98F));
    return vf_fma(half->along, vf_fma(quintic, c, vf_set(0.7854F)),
                  half->toward * vf_fma(squared, vf_set(-0.5F), vf_set(0.5F)));
}

INLINE half_slice half_slice_of(vf toward, vf along) {
    half_slice half = {.toward = toward, .along = along};
    half.last_cosine = -along * vf_inverse_sqrt(vf_fma(toward, toward, along * along));
    half.weight = vf_max(weight_up_to(&half, half.last_cosine), vf_set(1e-3F));
    half.sectors_per_weight = SECTORS / half.weight;
    return half;
}

/* 1 / sqrt(x) to 0.1%, by one tuned Newton step (Kadlec, 2010). */
INLINE vf rough_inverse_sqrt(vf x) {
    const vf y = (vf)(0x5f1ffff9U - ((vu)x >> 1));
    return y * vf_fma(x * y, y * -0.703952253F, vf_set(1.68191409F));
}

/* The sector of the point that lies `nearer` toward the eye, and the root of `aside_squared` to the side. */
INLINE vf sector_of(const half_slice *half, vf nearer, vf aside_squared) {
    const vf cosine = nearer * rough_inverse_sqrt(vf_fma(nearer, nearer, aside_squared));
    return weight_up_to(half, vf_max(cosine, half->last_cosine)) * half->sectors_per_weight;
}

/* A place in a slice, from the receiver. */
typedef struct spot {
    vf front, aside; /* toward the eye, and along the slice */
} spot;

/* What a tap sees. Taps in a row that see one thing are a run. */
typedef struct sighting {
    spot at;
    vf near_rim;     /* how far aside its run begins; negative if it is not above the receiver's surface */
    vf front_before; /* of the tap before it in the run, or its own */
    vm known;        /* it is in reach, and in the picture */
} sighting;

typedef struct search {
    sighting seen[OCCLUSION_TAPS + 1];
    int count;
    spot last, slope; /* the last known tap, and the step to it if its run is straight there, or else zero */
} search;

INLINE spot spot_select(vm which, spot a, spot b) {
    return (spot){vf_select(which, a.front, b.front), vf_select(which, a.aside, b.aside)};
}

INLINE vf spot_dot(spot a, spot b) {
    return vf_fma(a.front, b.front, a.aside * b.aside);
}

/* `step` is how far a texel along the slice moves for each unit of spread. */
INLINE void look_along(const occlusion_map *map, const receiver *r, spot step,
                       const struct occlusion_tap *taps, int count, int32_t x, int32_t y, search *found) {
    const vf normal_across = r->normal.x * map->inverse_focal[0],
             normal_down = r->normal.y * map->inverse_focal[1];
    vf near_rim = vf_set(-1);
    spot last = {0}, slope = {0}, slope_before = {0};
    int i = 0, used = 0;
    for (; i < count; i++) {
        const struct occlusion_tap *tap = &taps[i];
        const vm in_reach = vf_lt(vf_set(tap->distance), r->reach);
        if (!vm_any(in_reach) || (uint32_t)(y + tap->y) >= (uint32_t)map->height)
            break;
        const vf depth = texel_at(map->depth, map, x + tap->x, y + tap->y), deeper = depth - r->depth;
        const vf spread = spread_at(map, depth), away = spread * tap->distance;
        const spot at = {vf_fma(away, step.front, -deeper * r->ray_length), away * step.aside};
        /* A tap is a little off the slice, so it takes this to keep a plane from hiding itself. */
        const vf above = vf_fma(vf_fma(normal_across, vf_set((float)tap->x), normal_down * (float)tap->y),
                                spread, r->normal_ray * deeper);
        const vm known = vm_and(in_reach, vf_lt(depth, vf_set(OCCLUSION_OUTSIDE)));
        const vm counts =
            vm_and(vm_and(known, vf_lt(at.aside * 0.05F, above)), vf_lt(depth, vf_set(OCCLUSION_NOTHING)));
        const spot moved = {at.front - last.front, at.aside - last.aside};
        const vm joined =
            vm_and(vm_and(counts, vf_lt(vf_set(0), near_rim)),
                   vf_lt(vf_abs(moved.front), vf_fma(at.aside, vf_set(STEEPEST_RUN), vf_abs(last.front))));
        near_rim = vf_select(joined, near_rim, vf_select(counts, at.aside * (1 / TO_RIM), vf_set(-1)));
        found->seen[i] = (sighting){at, near_rim, vf_select(joined, last.front, at.front), known};
        slope_before = spot_select(known, slope, slope_before);
        slope = spot_select(known, spot_select(joined, moved, (spot){0}), slope);
        last = spot_select(known, at, last);
        used = vm_any(counts) ? i + 1 : used;
    }
    found->seen[i].known = vf_lt(vf_set(0), vf_set(0));
    found->count = used;
    found->last = last;
    const vf along = spot_dot(slope, slope_before);
    const vf bend = vf_fma(slope.front, slope_before.aside, -slope.aside * slope_before.front);
    found->slope = spot_select(vf_lt(vf_abs(bend), along * 0.1F), slope, (spot){0});
}

/* A floor or a wall that leaves the picture is taken to go on as far as the radius. */
INLINE vu sectors_beyond(const occlusion_map *map, const half_slice *half, spot last, spot slope) {
    const vf length_squared = spot_dot(slope, slope), room = map->radius * map->radius - spot_dot(last, last);
    const vm goes_on = vm_and(vf_lt(vf_set(0), length_squared), vf_lt(vf_set(0), room));
    if (!vm_any(goes_on))
        return (vu){0};
    const vf unit = vf_inverse_sqrt(vf_select(goes_on, length_squared, vf_set(1))),
             ahead = spot_dot(last, slope) * unit;
    const vf steps = (vf_sqrt(vf_max(vf_fma(ahead, ahead, room), vf_set(0))) - ahead) * unit;
    const vf aside = vf_max(vf_fma(slope.aside, steps, last.aside), vf_set(0));
    const vu sectors = sectors_between(sector_of(half, vf_fma(slope.front, steps, last.front), aside * aside),
                                       sector_of(half, last.front, last.aside * last.aside));
    return (vu)vi_select(goes_on, (vi)sectors, vi_set(0));
}

/* A picture does not show how thick things are. Each is taken to be round: as deep as it is wide along the
 * slice. So light passes behind a pole, and what stands far in front leaves no halo. */
INLINE vf hidden_by(const occlusion_map *map, const half_slice *half, const search *found) {
    vu hidden = sectors_beyond(map, half, found->last, found->slope);
    vf near_rim = vf_set(-1), far_rim = vf_set(0), front_after = vf_set(0);
    for (int i = found->count - 1; i >= 0; i--) {
        const sighting *s = &found->seen[i];
        const vf aside = s->at.aside,
                 rim = aside * vf_select(s[1].known, vf_set(TO_RIM), vf_set(TO_UNKNOWN_RIM));
        const vm runs_on = vi_eq((vi)s->near_rim, (vi)near_rim);
        far_rim = vf_select(runs_on, far_rim, rim);
        /* A steep wall reaches back to its foot, which lies between two taps. */
        const vf foot = vf_select(runs_on, vf_fma(s->at.front, vf_set(2), -front_after), s->at.front);
        front_after = s->at.front;
        near_rim = s->near_rim;
        const vm counts = vf_lt(vf_set(0), near_rim);
        if (!vm_any(counts))
            continue;
        const vf chord = vf_max((aside - near_rim) * (far_rim - aside), vf_set(0));
        /* A little more than a circle's, since no tap meets the tangent. */
        const vf thickness = vf_fma(chord * rough_inverse_sqrt(chord), vf_set(2.1F), aside * 0.2F);
        const vf back = vf_min(s->at.front - thickness, vf_min(s->front_before, foot));
        const vf aside_squared = aside * aside;
        const vf room = vf_max(map->radius * map->radius - aside_squared, vf_set(0));
        const vf limit = room * rough_inverse_sqrt(room);
        const vu sectors = sectors_between(sector_of(half, vf_min(s->at.front, limit), aside_squared),
                                           sector_of(half, vf_max(back, -limit), aside_squared));
        hidden |= (vu)vi_select(counts, (vi)sectors, vi_set(0));
    }
    return sectors_share(hidden) * half->weight;
}

static vf hidden_in_slice(const occlusion_map *map, int32_t x, int32_t y) {
    if (!vm_any(vf_lt(texel_at(map->depth, map, x, y), vf_set(OCCLUSION_NOTHING))))
        return vf_set(0);
    const occlusion_slice *slice = &map->slices[y % OCCLUSION_PHASES][x % OCCLUSION_PHASES];
    const receiver r = receiver_at(map, x, y);
    const vf3 step = {vf_set(slice->direction[0] * map->inverse_focal[0]),
                      vf_set(slice->direction[1] * map->inverse_focal[1]), vf_set(0)};
    const vf nearer = vf3_dot(step, r.to_eye);
    const vf3 sideways = vf3_fma(r.to_eye, -nearer, step);
    const vf squared = vf3_dot(sideways, sideways), inverse_length = vf_inverse_sqrt(squared);
    const vf toward = vf3_dot(r.normal, r.to_eye), along = vf3_dot(r.normal, sideways) * inverse_length;
    vf hidden = vf_set(0);
    for (int sense = 0; sense < 2; sense++) {
        const half_slice half = half_slice_of(toward, sense ? -along : along);
        search found;
        look_along(map, &r, (spot){sense ? -nearer : nearer, squared * inverse_length}, slice->taps[sense],
                   slice->count, x, y, &found);
        hidden += hidden_by(map, &half, &found);
    }
    return hidden;
}

static void search_row(const occlusion_map *map, int32_t y, float *hidden) {
    FOR_EACH_IN_ROW(x, map)
    vf_store(hidden + occlusion_index(map, x, 0), hidden_in_slice(map, x, y));
}

const horizon_kernels FOR_ISA(horizon_kernels) = {search_row};
