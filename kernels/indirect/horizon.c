/* The estimate cuts the hemisphere over a surface into slices through the line of sight, as GTAO does
 * (Jimenez and others, 2016). Each tap in a slice finds a flat facet and the solid behind it, which hide the
 * directions in which they lie within the radius. All is in the camera's axes: right, down and forward. */
#include "kernels/indirect/occlusion_map.h"
#include "kernels/indirect/sectors.h"
#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

/* A tap stands for the stretch from its distance over this, the root of TAP_GROWTH, to its distance times
 * this. The first begins at the receiver. */
static const float TO_RIM = 1.225F;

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

/* Of the direction with that cosine to the eye. */
INLINE vf sector_of(const half_slice *half, vf cosine) {
    return weight_up_to(half, vf_max(cosine, half->last_cosine)) * half->sectors_per_weight;
}

/* A place in a slice, from the receiver. */
typedef struct spot {
    vf front, aside; /* toward the eye, and along the slice */
} spot;

INLINE vf spot_dot(spot a, spot b) {
    return vf_fma(a.front, b.front, a.aside * b.aside);
}

INLINE vf cosine_of(spot s) {
    return s.front * rough_inverse_sqrt(spot_dot(s, s));
}

/* `step` is how far a texel along the slice moves for each unit of spread. */
INLINE spot spot_at(const occlusion_map *map, const receiver *r, spot step, vf depth, float distance) {
    const vf away = spread_at(map, depth) * distance;
    return (spot){vf_fma(away, step.front, (r->depth - depth) * r->ray_length), away * step.aside};
}

/* A flat surface at some place along a slice, with its slope as in occlusion_map. */
typedef struct facet {
    vf depth, slope;
} facet;

/* Some texels farther along. It stops short of its horizon. */
INLINE facet extend(const occlusion_map *map, facet f, float texels) {
    if (map->orthographic)
        return (facet){vf_fma(f.slope, vf_set(texels), f.depth), f.slope};
    const vf scale = 1 / vf_at_least(vf_fma(f.slope, vf_set(-texels), vf_set(1)), 0.1F);
    return (facet){f.depth * scale, f.slope * scale};
}

/* What a tap has found above the receivers' surfaces. */
typedef struct sighting {
    facet face;
    vf thickness;
    vm counts;
    float distance, near; /* of the tap, and where its stretch begins */
} sighting;

typedef struct half_search {
    const struct occlusion_tap *taps;
    int count;
    float direction[2];
    spot step;
} half_search;

/* Whether a tap is above the receiver's surface, and not far beyond the radius. It is a little off the slice,
 * so it takes its own place to keep a plane from hiding itself. */
INLINE vm may_hide(const occlusion_map *map, const receiver *r, const struct occlusion_tap *tap, vf depth) {
    const vf deeper = depth - r->depth;
    const vf rise = vf_fma(r->normal.x, vf_set((float)tap->x * map->inverse_focal[0]),
                           vf_fma(r->normal.y, vf_set((float)tap->y * map->inverse_focal[1]),
                                  vf_set(-0.05F * tap->distance * map->inverse_focal[1])));
    return vm_and(vf_lt(vf_set(0), vf_fma(rise, spread_at(map, depth), r->normal_ray * deeper)),
                  vf_lt(deeper, vf_set(2 * map->radius)));
}

/* A floor or a wall that two taps in a row have found is taken to go on where it cannot be seen: out of the
 * map, or behind something that is nearer than the radius reaches. Returns the number of sightings. */
INLINE int look_along(const occlusion_map *map, const receiver *r, const half_search *search, int32_t x,
                      int32_t y, sighting *found) {
    const vm none = vm_from_bits(0);
    sighting last = {.counts = none};
    vm sure = none;
    int count = 0;
    for (const struct occlusion_tap *tap = search->taps; tap < search->taps + search->count; tap++) {
        const vm in_reach = vf_lt(vf_set(tap->distance), r->reach);
        if (!vm_any(in_reach))
            break;
        const bool in_map = (uint32_t)(y + tap->y + map->margin) < (uint32_t)(map->height + 2 * map->margin);
        const ptrdiff_t at = occlusion_index(map, x + tap->x, in_map ? y + tap->y : -1 - map->margin);
        const vf depth = vf_load(map->front + at);
        const vm raised = vm_and(in_reach, may_hide(map, r, tap, depth));
        sure = vm_and(sure, in_reach);
        if (!vm_any(vm_or(raised, sure))) {
            last.counts = none;
            continue;
        }
        const vf back = vf_max(vf_load(map->back + at), depth),
                 slope = vf_fma(vf_load(map->slope[0] + at), vf_set(search->direction[0]),
                                vf_load(map->slope[1] + at) * search->direction[1]);
        const facet expected = extend(map, last.face, tap->distance * (1 - 1 / TAP_GROWTH));
        const vm unseen = vm_or(
            vf_eq(depth, vf_set(OCCLUSION_OUTSIDE)),
            vm_and(raised, vf_lt(back, vf_min(r->depth - map->radius, expected.depth - 0.3F * map->radius))));
        const vm guessed = vm_and(sure, unseen);
        const vf tolerance = spread_at(map, depth) * (0.1F * tap->distance * map->inverse_focal[1]);
        sure = vm_or(guessed,
                     vm_and(vm_and(raised, last.counts), vf_lt(vf_abs(depth - expected.depth), tolerance)));
        last =
            (sighting){{vf_select(guessed, expected.depth, depth), vf_select(guessed, expected.slope, slope)},
                       vf_select(guessed, vf_set(0), back - depth),
                       vm_or(raised, guessed),
                       tap->distance,
                       tap == search->taps ? 0 : tap->distance / TO_RIM};
        found[count++] = last;
    }
    return count;
}

/* Where a sighting lies within the radius: the ends of its facet, and the back of its solid. */
typedef struct outline {
    spot corners[3];
} outline;

INLINE outline outline_of(const occlusion_map *map, const receiver *r, spot step, const sighting *s) {
    const float near = s->near, far = s->distance * TO_RIM, squared_radius = map->radius * map->radius;
    const spot from = spot_at(map, r, step, extend(map, s->face, near - s->distance).depth, near),
               to = spot_at(map, r, step, extend(map, s->face, far - s->distance).depth, far),
               line = {to.front - from.front, to.aside - from.aside};
    const vf inverse = 1 / vf_at_least(spot_dot(line, line), 1e-30F),
             middle = -spot_dot(from, line) * inverse;
    const vf half =
        vf_sqrt(vf_at_least(vf_fma(middle, middle, (squared_radius - spot_dot(from, from)) * inverse), 0));
    const vf ends[2] = {vf_saturate(middle - half), vf_saturate(middle + half)};

    const spot center = spot_at(map, r, step, s->face.depth, s->distance);
    const vf limit = vf_sqrt(vf_at_least(vf_fma(-center.aside, center.aside, vf_set(squared_radius)), 0));
    const vf front = vf_min(center.front, limit),
             back = vf_max(vf_fma(-s->thickness, r->ray_length, center.front), -limit);
    const vm has_facet = vf_lt(ends[0], ends[1]), has_solid = vf_lt(back, front);
    outline o;
    UNROLL
    for (int i = 0; i < 2; i++)
        o.corners[i] = (spot){vf_select(has_facet, vf_fma(line.front, ends[i], from.front), front),
                              vf_select(has_facet, vf_fma(line.aside, ends[i], from.aside), center.aside)};
    o.corners[2] = (spot){vf_select(has_solid, back, o.corners[0].front),
                          vf_select(has_solid, center.aside, o.corners[0].aside)};
    return o;
}

/* Each step is a loop of its own, so that the CPU can overlap its turns. */
INLINE vf hidden_along(const occlusion_map *map, const receiver *r, const half_slice *half,
                       const half_search *search, int32_t x, int32_t y) {
    sighting found[OCCLUSION_TAPS];
    outline outlines[OCCLUSION_TAPS];
    const int count = look_along(map, r, search, x, y, found);
    for (int i = 0; i < count; i++)
        outlines[i] = outline_of(map, r, search->step, &found[i]);
    vu hidden = {0};
    for (int i = 0; i < count; i++) {
        const vf a = cosine_of(outlines[i].corners[0]), b = cosine_of(outlines[i].corners[1]),
                 c = cosine_of(outlines[i].corners[2]);
        const vu sectors = sectors_between(sector_of(half, vf_max(vf_max(a, b), c)),
                                           sector_of(half, vf_min(vf_min(a, b), c)));
        hidden |= (vu)vi_select(found[i].counts, (vi)sectors, vi_set(0));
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
        const float sign = sense ? -1 : 1;
        const half_search search = {slice->taps[sense],
                                    slice->count,
                                    {slice->direction[0] * sign, slice->direction[1] * sign},
                                    {nearer * sign, squared * inverse_length}};
        hidden += hidden_along(map, &r, &half, &search, x, y);
    }
    return hidden;
}

static void search_row(const occlusion_map *map, int32_t y, float *hidden) {
    FOR_EACH_IN_ROW(x, map)
    vf_store(hidden + occlusion_index(map, x, 0), hidden_in_slice(map, x, y));
}

const horizon_kernels FOR_ISA(horizon_kernels) = {search_row};
