/* The estimate cuts the hemisphere over a surface into slices through the line of sight, as GTAO does
 * (Jimenez and others, 2016). All is in the camera's axes: right, down and forward. */
#include "kernels/indirect/occlusion.h"

#include "kernels/indirect/sectors.h"
#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

/* Neighbouring taps see one thing if their depths differ by less than this, for each metre to the side. */
#define STEEPEST_RUN 2.0F

/* A thing's rim is taken to lie halfway between two taps, or a little further if the second is not known. */
#define TO_RIM 1.265F
#define TO_UNKNOWN_RIM 1.8F

/* Past this many passes, their lines weigh the same for every normal, to within a hundredth. */
enum {
    MOST_LINES_SUMMED = 64
};

typedef struct receiver {
    vf depth, ray_length; /* of the ray to a depth of 1 */
    vf3 to_eye, normal;
    vf normal_ray; /* the normal's dot product with that ray */
    vf reach;      /* of the radius, in texels */
} receiver;

INLINE vf texel_at(const float *plane, const occlusion_map *map, int32_t x, int32_t y) {
    return vf_load(plane + occlusion_index(map, x, y));
}

/* The metres that a unit of the ray's sideways parts spans at a depth. */
INLINE vf spread_at(const occlusion_map *map, vf depth) {
    return map->orthographic ? vf_set(1) : depth;
}

/* How depth changes from texel to texel, on whichever side it has no edge. */
INLINE vf depth_slope(const occlusion_map *map, int32_t x, int32_t y, int32_t across, int32_t down) {
    const vf here = texel_at(map->depth, map, x, y);
    const vf before = texel_at(map->depth, map, x - across, y - down);
    const vf after = texel_at(map->depth, map, x + across, y + down);
    const vm use_after = vf_lt(vf_abs(after - here), vf_abs(here - before));
    const vf other = vf_select(use_after, after, before);
    const vf change = vf_select(use_after, after - here, here - before);
    /* In perspective it is 1 / depth that changes evenly over a plane. */
    return vf_clamp(map->orthographic ? change : change * (here / other), -1e12F, 1e12F);
}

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
        const vm joined = vm_and(vm_and(counts, vf_lt(vf_set(0), near_rim)),
                                 vf_lt(vf_abs(moved.front), at.aside * STEEPEST_RUN));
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
    vf near_rim = vf_set(-1), far_rim = vf_set(0);
    for (int i = found->count - 1; i >= 0; i--) {
        const sighting *s = &found->seen[i];
        const vf aside = s->at.aside,
                 rim = aside * vf_select(s[1].known, vf_set(TO_RIM), vf_set(TO_UNKNOWN_RIM));
        far_rim = vf_select(vi_eq((vi)s->near_rim, (vi)near_rim), far_rim, rim);
        near_rim = s->near_rim;
        const vm counts = vf_lt(vf_set(0), near_rim);
        if (!vm_any(counts))
            continue;
        const vf chord = vf_max((aside - near_rim) * (far_rim - aside), vf_set(0));
        /* A little more than a circle's, since no tap meets the tangent. */
        const vf thickness = vf_fma(chord * rough_inverse_sqrt(chord), vf_set(2.1F), aside * 0.2F);
        const vf back = vf_min(s->at.front - thickness, s->front_before);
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

/* The mean of four texels' width of `values`, but for those that are on another surface. Row `first_row` of
 * the picture is the first of `values`. */
INLINE vf blur(const occlusion_map *map, const float *values, int32_t first_row, int32_t x, int32_t y,
               int32_t across, int32_t down) {
    const vf depth = texel_at(map->depth, map, x, y), slope = depth_slope(map, x, y, across, down);
    const vf strictness = 1 / vf_fma(spread_at(map, depth), vf_set(4 * map->inverse_focal[1]), vf_abs(slope));
    vf sum = texel_at(values, map, x, y - first_row), total = vf_set(1);
    UNROLL
    for (int32_t k = -2; k <= 2; k++) {
        const int32_t other_x = x + k * across, other_y = y + k * down;
        if (k == 0 || (uint32_t)other_y >= (uint32_t)map->height)
            continue;
        const vf off = texel_at(map->depth, map, other_x, other_y) - vf_fma(slope, vf_set((float)k), depth);
        const vf weight = vf_saturate(vf_fma(vf_abs(off), -strictness, vf_set(2))) * (k % 2 ? 1 : 0.5F);
        sum = vf_fma(texel_at(values, map, other_x, other_y - first_row), weight, sum);
        total += weight;
    }
    return sum / total;
}

static void estimate(const occlusion_map *map, int32_t y, float *spare) {
    const int32_t end = map->run * OCCLUSION_PHASES, stride = LANES * OCCLUSION_PHASES;
    for (int32_t phase = 0; phase < OCCLUSION_PHASES; phase++)
        for (int32_t x = phase; x < end; x += stride)
            vf_store(spare + occlusion_index(map, x, 0), hidden_in_slice(map, x, y));
    for (int32_t phase = 0; phase < OCCLUSION_PHASES; phase++)
        for (int32_t x = phase; x < end; x += stride)
            vf_store(map->rough + occlusion_index(map, x, y), blur(map, spare, y, x, y, 1, 0));
}

static void resolve(const occlusion_map *map, int32_t y) {
    uint32_t *row = map->result + (ptrdiff_t)y * map->result_stride;
    for (int32_t x = 0; x < map->run * OCCLUSION_PHASES; x += LANES * OCCLUSION_PHASES) {
        vf texels[OCCLUSION_PHASES];
        UNROLL
        for (int32_t phase = 0; phase < OCCLUSION_PHASES; phase++) {
            const vf hidden = vf_saturate(blur(map, map->rough, 0, x + phase, y, 0, 1));
            texels[phase] =
                (vf)(((vi)texel_at(map->depth, map, x + phase, y) & ~255) | vi_round(hidden * 255));
        }
        vf_transpose_quads(texels);
        UNROLL
        for (ptrdiff_t k = 0; k < 4; k++)
            vi_store_rows((char *)(row + x + 4 * k), 16 * sizeof *row, (vi)texels[k]);
    }
}

/* A surface that no texel around it shows, such as a thin rope, is left open. */
static void look_up(const occlusion_map *map, const shadow_receivers *surfaces, float *factor) {
    for (int at = 0; at < surfaces->count; at += LANES) {
        const vf scale = vf_set(map->texels_per_pixel), half = vf_set(-0.5F);
        const vf x = vf_clamp(vf_fma(vf_load(surfaces->x + at), scale, half), 0, (float)map->width - 1);
        const vf y = vf_clamp(vf_fma(vf_load(surfaces->y + at), scale, half), 0, (float)map->height - 1);
        const vf depth = vf_load(surfaces->depth + at), right = x - vf_floor(x), below = y - vf_floor(y);
        const vf strictness =
            1 / vf_fma(spread_at(map, depth), vf_set(3 * map->inverse_focal[1]), depth * 0x1p-14F);
        vf sum = vf_set(0), total = vf_set(1e-3F);
        UNROLL
        for (int32_t row = 0; row < 2; row++) {
            lane_offsets offsets;
            const vi top = vi_min(vi_truncate(y) + row, vi_set(map->height - 1));
            lane_offsets_set(&offsets, (vu)(top * map->result_stride + vi_truncate(x)));
            vf texels[4];
            vf_load_scaled_quads(map->result, offsets.at, sizeof *map->result, texels);
            UNROLL
            for (int column = 0; column < 2; column++) {
                const vf off = vf_min(vf_abs(texels[column] - depth) * strictness, vf_set(1e9F));
                const vf weight =
                    (column ? right : 1 - right) * (row ? below : 1 - below) / vf_fma(off, off, vf_set(1));
                sum = vf_fma(vf_from_int((vi)texels[column] & 255), weight, sum);
                total += weight;
            }
        }
        vf_store(factor + at, vf_fma(sum / total, vf_set(map->strength / -255), vf_set(1)));
    }
}

INLINE vf cosine_to(const float line[3], const shadow_receivers *surfaces, int at) {
    return vf3_dot(vf3_load(surfaces->face_normal + at, surfaces->stride), vf3_set(line));
}

static void face(const sky_lines *lines, const shadow_receivers *surfaces, float *ahead, float *behind) {
    for (int at = 0; at < surfaces->count; at += LANES) {
        const vf cosine = cosine_to(lines->all[lines->current], surfaces, at);
        vf_store(ahead + at, vf_max(cosine, vf_set(0)));
        vf_store(behind + at, vf_max(-cosine, vf_set(0)));
    }
}

/* Dividing by the lines' own mean, and not by the half that it tends to, leaves an open surface as it was. */
static void weigh(const sky_lines *lines, float strength, const shadow_receivers *surfaces,
                  const float *ahead, const float *behind, float *factor) {
    for (int at = 0; at < surfaces->count; at += LANES) {
        vf mean = vf_set(0.5F);
        if (lines->count <= MOST_LINES_SUMMED) {
            mean = vf_set(1e-9F);
            for (int32_t i = 0; i < lines->count; i++)
                mean += vf_abs(cosine_to(lines->all[i], surfaces, at));
            mean *= 1 / (float)lines->count;
        }
        const vf cosine = vf_abs(cosine_to(lines->all[lines->current], surfaces, at));
        const vf share = (vf_load(ahead + at) + vf_load(behind + at)) * cosine / mean;
        vf_store(factor + at, vf_fma(share, vf_set(strength), vf_set(1 - strength)));
    }
}

const occlusion_kernels FOR_ISA(occlusion_kernels) = {estimate, resolve, look_up, face, weigh};
