#include "kernels/shadow/projection.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

/* Acne is held off in three ways, each about a texel in size, so that none loosens a shadow from its caster:
 * the point is lifted along its face's normal, moved toward the light, and compared by its face's slope. */
static const float LIFT = 0.75F, BIAS = 0.5F;

/* Texels stay well above the rounding of a point, which also keeps a page's number within 16 bits. */
static const float FINEST_PER_METRE = 0x1p-18F, FINEST_ANGLE = 0x1p-14F, COARSEST_ANGLE = 0x1p-6F;

INLINE vf power_of_two_under(vf size, float least, float most) {
    return (vf)((vi)vf_clamp(size, least, most) & 0x7f800000);
}

INLINE vf inverse_power_of_two(vf power) {
    return (vf)(0x7f000000 - (vi)power);
}

INLINE vf directional_texel(vf wanted, const vf at[2]) {
    return power_of_two_under(vf_max(wanted, vf_max(vf_abs(at[0]), vf_abs(at[1])) * FINEST_PER_METRE),
                              0x1p-60F, 0x1p60F);
}

INLINE vi slab_of(const shadow_projection *projection, vf height) {
    const vf slab = vf_fma(height, vf_set(projection->slabs_per_metre), vf_set(projection->slab_phase));
    return vi_truncate(vf_floor(vf_clamp(slab, -0x1p22F, 0x1p22F))) * (1 << LAYER_PART_SHIFT);
}

/* The face of a lamp's cube that a direction points at. Face 2k looks along axis k, and face 2k + 1 against
 * it; x and y are the next axes in turn. */
typedef struct cube_face {
    vm along_x, along_y;
    vf sign;
} cube_face;

INLINE vf3 turn_to(const cube_face *face, vf3 v) {
    const vf3 turned =
        vf3_select(face->along_x, (vf3){v.y, v.z, v.x}, vf3_select(face->along_y, (vf3){v.z, v.x, v.y}, v));
    return (vf3){vf_flip_sign(turned.x, face->sign), turned.y, vf_flip_sign(turned.z, face->sign)};
}

INLINE cube_face face_toward(vf3 v) {
    cube_face face = {
        vf_lt(vf_max(vf_abs(v.y), vf_abs(v.z)), vf_abs(v.x)), vf_lt(vf_abs(v.z), vf_abs(v.y)), {0}};
    face.sign = vf_select(face.along_x, v.x, vf_select(face.along_y, v.y, v.z));
    return face;
}

INLINE vi face_part(const cube_face *face) {
    const vi axis = vi_select(face->along_x, vi_set(0), vi_select(face->along_y, vi_set(2), vi_set(4)));
    return (axis - ((vi)face->sign >> 31)) << LAYER_PART_SHIFT;
}

INLINE vf inverse_depth(vf z) {
    return 1 / vf_max(z, vf_set(1e-20F));
}

/* The cosine to the light, as far as the slope follows it. A face that is turned away, and lit only by its
 * vertex normals, gets enough to hide the facets at the shadow's edge. */
INLINE vf limited_facing(vf facing) {
    return vf_select(vf_lt(vf_set(0), facing), vf_max(facing, vf_set(0.01F)), vf_set(0.1F));
}

/* A vector of shadow_points. */
typedef struct projected {
    vf at[2], texel;
    vi part;
    vf key, slope[2];
} projected;

INLINE projected project_directional(const shadow_projection *projection, vf3 point, vf3 normal, vf pixel) {
    const vf3 toward = vf3_set(projection->axes[2]);
    const vf height = vf3_dot(point, toward), facing = vf3_dot(normal, toward);
    projected p = {
        .at = {vf3_dot(point, vf3_set(projection->axes[0])), vf3_dot(point, vf3_set(projection->axes[1]))},
        .part = slab_of(projection, height)};
    p.texel = directional_texel(pixel * 2, p.at);
    p.key = vf_fma(p.texel, vf_fma(facing, vf_set(LIFT), vf_set(BIAS)), height);
    const vf steepness = -1 / limited_facing(facing);
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const vf lean = vf3_dot(normal, vf3_set(projection->axes[axis])) * p.texel;
        p.at[axis] = vf_fma(lean, vf_set(LIFT), p.at[axis]);
        p.slope[axis] = lean * steepness;
    }
    return p;
}

INLINE projected project_lamp(const shadow_projection *projection, vf3 point, vf3 normal, vf pixel) {
    const vf3 from_lamp = vf3_sub(point, vf3_set(projection->origin));
    const cube_face face = face_toward(from_lamp);
    const vf3 q = turn_to(&face, from_lamp), n = turn_to(&face, normal);
    const vf nearness = vf_inverse_sqrt(vf3_dot(q, q));
    projected p = {.texel = power_of_two_under(pixel * 2 * nearness, FINEST_ANGLE, COARSEST_ANGLE),
                   .part = face_part(&face)};
    const vf3 lifted = vf3_fma(n, p.texel * q.z * LIFT, q);
    const vf key = inverse_depth(lifted.z);
    const vf steepness = -p.texel * nearness / limited_facing(-vf3_dot(n, q) * nearness);
    p.at[0] = lifted.x * key;
    p.at[1] = lifted.y * key;
    p.key = vf_fma(p.texel * BIAS, key, key);
    p.slope[0] = n.x * steepness;
    p.slope[1] = n.y * steepness;
    return p;
}

INLINE vm wanted_lanes(const shadow_receivers *receivers, int at) {
    return vm_and(vf_lt(vf_set(0), vf_abs(vf_load(receivers->facing + at))),
                  vi_lt(vi_lane_index(), vi_set(receivers->count - at)));
}

INLINE void project_wanted(const shadow_projection *restrict projection, const shadow_lens *restrict lens,
                           const shadow_receivers *restrict receivers, bool directional,
                           shadow_points *restrict points) {
    int count = 0;
    for (int at = 0; at < receivers->count; at += LANES) {
        const vm wanted = wanted_lanes(receivers, at);
        if (!vm_any(wanted))
            continue;
        const vf depth = vf_load(receivers->depth + at), side = vf_load(receivers->facing + at);
        const vf3 point =
            ray_point(&lens->rays, vf_load(receivers->x + at), vf_load(receivers->y + at), depth);
        const vf3 face = vf3_load(receivers->face_normal + at, receivers->stride);
        const vf3 normal = {vf_flip_sign(face.x, side), vf_flip_sign(face.y, side),
                            vf_flip_sign(face.z, side)};
        const vf pixel = vf_fma(vf_abs(depth), vf_set(lens->pixel_per_depth), vf_set(lens->pixel));
        const projected p = directional ? project_directional(projection, point, normal, pixel)
                                        : project_lamp(projection, point, normal, pixel);
        UNROLL
        for (int axis = 0; axis < 2; axis++) {
            vi_store(points->at[axis] + count, vi_compress(wanted, (vi)p.at[axis]));
            vi_store(points->slope[axis] + count, vi_compress(wanted, (vi)p.slope[axis]));
        }
        vi_store(points->texel + count, vi_compress(wanted, (vi)p.texel));
        vi_store(points->part + count, vi_compress(wanted, p.part));
        vi_store(points->key + count, vi_compress(wanted, (vi)p.key));
        count += __builtin_popcount(vm_bits(wanted));
    }
    points->count = count;
}

static void project_receivers(const shadow_projection *projection, const shadow_lens *lens,
                              const shadow_receivers *receivers, shadow_points *points) {
    if (projection->directional)
        project_wanted(projection, lens, receivers, true, points);
    else
        project_wanted(projection, lens, receivers, false, points);
}

static void unpack(const shadow_receivers *receivers, const float *packed, float *unpacked) {
    for (int at = 0; at < receivers->count; at += LANES) {
        const vm wanted = wanted_lanes(receivers, at);
        vi_store(unpacked + at, vi_select(wanted, vi_expand(wanted, vi_load(packed)), vi_set(0)));
        packed += __builtin_popcount(vm_bits(wanted));
    }
}

INLINE vf3 probe_at(const shadow_probes *probes, int at) {
    return (vf3){vf_load(probes->position[0] + at), vf_load(probes->position[1] + at),
                 vf_load(probes->position[2] + at)};
}

static void project_probes(const shadow_projection *restrict projection, const shadow_probes *restrict probes,
                           shadow_points *restrict points) {
    for (int at = 0; at < probes->count; at += LANES) {
        const vf3 point = probe_at(probes, at);
        projected p;
        if (projection->directional) {
            p.at[0] = vf3_dot(point, vf3_set(projection->axes[0]));
            p.at[1] = vf3_dot(point, vf3_set(projection->axes[1]));
            p.texel = directional_texel(vf_load(probes->texel + at), p.at);
            p.part = slab_of(projection, vf3_dot(point, vf3_set(projection->axes[2])));
        } else {
            const vf3 from_lamp = vf3_sub(point, vf3_set(projection->origin));
            const cube_face face = face_toward(from_lamp);
            const vf3 q = turn_to(&face, from_lamp);
            const vf key = inverse_depth(q.z);
            p.at[0] = q.x * key;
            p.at[1] = q.y * key;
            p.texel = power_of_two_under(vf_load(probes->texel + at), FINEST_ANGLE, COARSEST_ANGLE);
            p.part = face_part(&face);
        }
        vf_store(points->at[0] + at, p.at[0]);
        vf_store(points->at[1] + at, p.at[1]);
        vf_store(points->texel + at, p.texel);
        vi_store(points->part + at, p.part);
    }
    points->count = probes->count;
}

INLINE vf fraction_of(vf v) {
    return v - vf_floor(v);
}

static void locate(const shadow_projection *restrict projection, const shadow_points *restrict points,
                   int size, shadow_windows *restrict windows) {
    const float step = (float)page_step(projection), inverse_step = 1 / step,
                to_first = (float)(1 - size) / 2;
    for (int at = 0; at < points->count; at += LANES) {
        const vf texel = vf_load(points->texel + at), scale = inverse_power_of_two(texel);
        vi page[2];
        vf in_page[2];
        UNROLL
        for (int axis = 0; axis < 2; axis++) {
            const vf phase =
                fraction_of(scale * projection->eye[axis][0]) + fraction_of(scale * projection->eye[axis][1]);
            const vf position =
                vf_clamp(vf_fma(vf_load(points->at[axis] + at), scale, phase + to_first), -0x1p20F, 0x1p20F);
            const vf first = vf_floor(position), number = vf_floor((first + 0.5F) * inverse_step);
            page[axis] = vi_truncate(number);
            in_page[axis] = vf_fma(number, vf_set(-step), first);
            vf_store(windows->fraction[axis] + at, position - first);
        }
        vi_store(windows->place + at, (page[0] & 0xffff) | (vi)((vu)page[1] << 16));
        vi_store(windows->layer + at, vi_load(points->part + at) | (vi)texel >> 23);
        vi_store(windows->in_page + at, vi_truncate(vf_fma(in_page[1], vf_set(TILE_SIZE), in_page[0])));
    }
    windows->count = points->count;
}

/* A vector seldom has more than two pages, so they are looked up one by one. Spare lanes get the empty page.
 */
static int find_pages(const page_table *restrict table, int32_t light, shadow_windows *restrict windows,
                      page_key missing[restrict SHADOW_BATCH]) {
    int missing_count = 0;
    for (int at = 0; at < windows->count; at += LANES) {
        const vi place = vi_load(windows->place + at), layer = vi_load(windows->layer + at);
        const vm used = vi_lt(vi_lane_index(), vi_set(windows->count - at));
        vi start = vi_set(EMPTY_PAGE);
        for (unsigned waiting = vm_bits(used); waiting;) {
            const int lane = at + __builtin_ctz(waiting);
            const page_key key = {windows->place[lane], windows->layer[lane], light};
            const page_entry *entry = page_table_find(table, key);
            const vm same = vi_eq((place ^ key.place) | (layer ^ key.layer), vi_set(0));
            if (!entry->key.layer)
                missing[missing_count++] = key;
            start = vi_select(same, vi_set(entry->start), start);
            waiting &= ~vm_bits(same);
        }
        vi_store(windows->first + at,
                 vi_select(used, start + vi_load(windows->in_page + at), vi_set(EMPTY_PAGE)));
    }
    return missing_count;
}

INLINE vf length_of(vf3 v) {
    return vf_sqrt(vf3_dot(v, v));
}

static void read_occluders(const shadow_projection *projection, const shadow_probes *probes,
                           const shadow_windows *windows, const float *pages, float *occluders) {
    for (int at = 0; at < probes->count; at += LANES)
        vf_store(occluders + at, vf_gather(pages, vi_load(windows->first + at)));
    for (int at = 0; at < probes->count && !projection->directional; at += LANES) {
        const vf3 point = probe_at(probes, at), q = vf3_sub(point, vf3_set(projection->origin));
        const vf z = vf_max(vf_max(vf_abs(q.x), vf_abs(q.y)), vf_abs(q.z)), key = vf_load(occluders + at);
        /* Measured back from the probe, so that it compares rightly with the distance of a lamp that has
         * moved. */
        const vf past_probe = length_of(q) * (1 / vf_max(z * key, vf_set(1e-30F)) - 1);
        vf_store(occluders + at,
                 vf_select(vf_lt(vf_set(0), z * key),
                           length_of(vf3_sub(point, vf3_set(projection->center))) + past_probe,
                           vf_set(__builtin_inff())));
    }
}

const projection_kernels FOR_ISA(projection_kernels) = {
    project_receivers, unpack, project_probes, locate, find_pages, read_occluders};
