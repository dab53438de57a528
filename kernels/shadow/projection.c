#include "kernels/shadow/projection.h"

#include "kernels/kernels.h"
#include "kernels/shadow/levels.h"
#include "kernels/simd/vector3.h"

/* Acne is held off in three ways, each about a texel in size, so that none loosens a shadow from its caster:
 * the point is lifted along its face's normal, moved toward the light, and compared by its face's slope. */
static const float LIFT = 0.75F, BIAS = 0.5F, LEAST_FACING = 0.01F;

/* A texel is at most two pixels wide, so at a larger cosine than this it is under six long. */
static const float GRAZING = 1.0F / 3;

enum {
    MOST_HALVINGS = 4
};

INLINE vf power_of_two_under(vf size, float least, float most) {
    return (vf)((vi)vf_clamp(size, least, most) & 0x7f800000);
}

INLINE vf directional_texel(vf wanted, const vf at[2]) {
    return power_of_two_under(vf_max(wanted, vf_max(vf_abs(at[0]), vf_abs(at[1])) * FINEST_PER_METRE),
                              FINEST_TEXEL, COARSEST_TEXEL);
}

INLINE vi slab_of(const shadow_projection *projection, vf height) {
    const vf slab = vf_fma(height, vf_set(projection->slabs_per_metre), vf_set(projection->slab_phase));
    return vi_truncate(vf_floor(vf_clamp(slab, -0x1p16F, 0x1p16F)));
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

INLINE vi face_number(const cube_face *face) {
    const vi axis = vi_select(face->along_x, vi_set(0), vi_select(face->along_y, vi_set(2), vi_set(4)));
    return axis - ((vi)face->sign >> 31);
}

INLINE vf inverse_depth(vf z) {
    return 1 / vf_max(z, vf_set(1e-20F));
}

/* The cosine to the light, as far as the slope follows it. A face that is turned away, and lit only by its
 * vertex normals, gets enough to hide the facets at the shadow's edge. */
INLINE vf limited_facing(vf facing) {
    return vf_select(vf_lt(vf_set(0), facing), vf_max(facing, vf_set(LEAST_FACING)), vf_set(0.1F));
}

/* A vector of receivers. */
typedef struct receiver {
    vf3 point, normal, ray; /* the last is from the eye, of any length */
    vf pixel;
} receiver;

/* A vector of shadow_points. */
typedef struct projected {
    vf at[2];
    vi layer;
    vf lift[2], slope[2], key, surface_key, unit;
    vi grazed;
} projected;

INLINE vi layer_of(vf texel, vi part) {
    return (vi)texel >> 23 | (vi)((vu)part << LAYER_PART_SHIFT);
}

/* A face that the slope does not follow has no plane to compare others with. */
INLINE vf surface_key(vf facing, vf key) {
    return vf_select(vf_lt(vf_set(LEAST_FACING), facing), key, vf_set(__builtin_inff()));
}

INLINE projected project_directional(const shadow_projection *projection, const receiver *r) {
    const vf3 toward = vf3_set(projection->axes[2]);
    const vf height = vf3_dot(r->point, toward), facing = vf3_dot(r->normal, toward);
    projected p = {.at = {vf3_dot(r->point, vf3_set(projection->axes[0])),
                          vf3_dot(r->point, vf3_set(projection->axes[1]))}};
    p.unit = directional_texel(r->pixel * 2, p.at);
    p.layer = layer_of(p.unit, slab_of(projection, height));
    p.key = vf_fma(p.unit, vf_fma(facing, vf_set(LIFT), vf_set(BIAS)), height);
    p.surface_key = surface_key(facing, height);
    const vf steepness = -p.unit / limited_facing(facing);
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const vf3 direction = vf3_set(projection->axes[axis]);
        const vf lean = vf3_dot(r->normal, direction);
        p.lift[axis] = lean * LIFT;
        p.at[axis] = vf_fma(p.lift[axis], p.unit, p.at[axis]);
        p.slope[axis] = lean * steepness;
    }
    p.grazed = (vi)(facing - GRAZING);
    return p;
}

/* In the axes of its face of the cube. */
INLINE receiver seen_from_lamp(const shadow_projection *projection, const receiver *in_world, vi *number) {
    const vf3 from_lamp = vf3_sub(in_world->point, vf3_set(projection->origin));
    const cube_face face = face_toward(from_lamp);
    *number = face_number(&face);
    return (receiver){turn_to(&face, from_lamp), turn_to(&face, in_world->normal),
                      turn_to(&face, in_world->ray), in_world->pixel};
}

/* Half way: with the next step, it would be one chain too long for the CPU to overlap with another. */
typedef struct lamp_receiver {
    vf3 point, normal;
    vf nearness, key, texel;
    vi face;
} lamp_receiver;

INLINE lamp_receiver turn_to_lamp(const shadow_projection *projection, const receiver *in_world) {
    vi face;
    const receiver r = seen_from_lamp(projection, in_world, &face);
    const vf key = inverse_depth(r.point.z), squared = vf3_dot(r.point, r.point);
    /* Toward a face's edge the lamp sees a texel foreshortened. This is about what keeps its area. */
    const vf widened = vf_fma(squared * key, key * 0.375F, vf_set(1.625F));
    return (lamp_receiver){r.point,
                           r.normal,
                           vf_inverse_sqrt(squared),
                           key,
                           power_of_two_under(r.pixel * widened * key, FINEST_ANGLE, COARSEST_ANGLE),
                           face};
}

INLINE projected project_lamp(const shadow_projection *projection, const lamp_receiver *r) {
    const vf facing = -vf3_dot(r->normal, r->point) * r->nearness;
    const vf3 lifted = vf3_fma(r->normal, r->texel * r->point.z * LIFT, r->point);
    const vf lifted_key = inverse_depth(lifted.z),
             steepness = -r->texel * r->nearness / limited_facing(facing);
    projected p = {.at = {lifted.x * lifted_key, lifted.y * lifted_key},
                   .layer = layer_of(r->texel, r->face),
                   .slope = {r->normal.x * steepness, r->normal.y * steepness},
                   .surface_key = surface_key(facing, r->key),
                   .unit = r->texel * r->key,
                   .grazed = (vi)(facing - GRAZING)};
    p.key = vf_fma(p.unit, vf_set(BIAS), lifted_key);
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        p.lift[axis] = vf_fma(-p.at[axis], r->normal.z, axis ? r->normal.y : r->normal.x) * LIFT;
        p.at[axis] += face_offset(projection);
    }
    return p;
}

INLINE vm wanted_lanes(const shadow_receivers *receivers, int at) {
    return vm_and(vf_lt(vf_set(0), vf_abs(vf_load(receivers->facing + at))), vm_first(receivers->count - at));
}

INLINE int pack_receivers(const shadow_receivers *restrict receivers, float packed[restrict][SHADOW_PLANE]) {
    int starts[SHADOW_BATCH / LANES], vectors = 0, count = 0;
    for (int at = 0; at < receivers->count; at += LANES) {
        starts[vectors] = at;
        vectors += vm_any(wanted_lanes(receivers, at));
    }
    for (int i = 0; i < vectors; i++) {
        const int at = starts[i];
        const vm wanted = wanted_lanes(receivers, at);
        const vf side = vf_load(receivers->facing + at);
        const vf3 face = vf3_load(receivers->face_normal + at, receivers->stride);
        const vf values[RECEIVER_PLANES] = {vf_load(receivers->x + at),     vf_load(receivers->y + at),
                                            vf_load(receivers->depth + at), vf_flip_sign(face.x, side),
                                            vf_flip_sign(face.y, side),     vf_flip_sign(face.z, side)};
        UNROLL
        for (int k = 0; k < RECEIVER_PLANES; k++)
            vi_store(packed[k] + count, vi_compress(wanted, (vi)values[k]));
        count += vm_count(wanted);
    }
    for (int k = 0; k < RECEIVER_PLANES && count % WIDEST_VECTOR; k++)
        for (int at = 0; at < WIDEST_VECTOR; at += LANES)
            vf_store(packed[k] + count + at, vf_set(packed[k][count - 1]));
    return padded_count(count);
}

INLINE receiver receiver_at(const shadow_lens *lens, const float *packed) {
    const vf depth = vf_load(packed + (ptrdiff_t)RECEIVER_DEPTH * SHADOW_PLANE);
    const vf3 point = ray_point(&lens->rays, vf_load(packed + (ptrdiff_t)RECEIVER_X * SHADOW_PLANE),
                                vf_load(packed + (ptrdiff_t)RECEIVER_Y * SHADOW_PLANE), depth);
    return (receiver){point, vf3_load(packed + (ptrdiff_t)RECEIVER_NORMAL * SHADOW_PLANE, SHADOW_PLANE),
                      lens->rays.orthographic ? vf3_set(lens->rays.forward) : point,
                      vf_fma(vf_abs(depth), vf_set(lens->pixel_per_depth), vf_set(lens->pixel))};
}

INLINE void store_point(shadow_points *points, int at, projected p) {
    UNROLL
    for (int axis = 0; axis < 2; axis++) {
        vf_store(points->at[axis] + at, p.at[axis]);
        vf_store(points->lift[axis] + at, p.lift[axis]);
        vf_store(points->slope[axis] + at, p.slope[axis]);
    }
    vi_store(points->layer + at, p.layer);
    vf_store(points->key + at, p.key);
    vf_store(points->surface_key + at, p.surface_key);
    vf_store(points->unit + at, p.unit);
    vi_store(points->grazed + at, p.grazed);
}

static void project_receivers(const shadow_projection *restrict projection, const shadow_lens *restrict lens,
                              const shadow_receivers *restrict receivers, shadow_points *restrict points) {
    const int count = points->count = pack_receivers(receivers, (float(*)[SHADOW_PLANE])points->receivers);
    points->projection = projection;
    points->lens = lens;
    if (projection->directional) {
        for (int at = 0; at < count; at += LANES) {
            const receiver r = receiver_at(lens, points->receivers + at);
            store_point(points, at, project_directional(projection, &r));
        }
        return;
    }
    lamp_receiver turned[SHADOW_BATCH / LANES];
    for (int at = 0; at < count; at += LANES) {
        const receiver r = receiver_at(lens, points->receivers + at);
        turned[at / LANES] = turn_to_lamp(projection, &r);
    }
    for (int at = 0; at < count; at += LANES)
        store_point(points, at, project_lamp(projection, &turned[at / LANES]));
}

/* Where a texel's `step` across the receiver is over six pixels long on the screen, the bits of a layer that
 * halve it to under two. */
INLINE vi finer_bits(const receiver *r, vf3 step, int axis) {
    const vf along = vf3_dot(step, r->ray), length = vf3_dot(r->ray, r->ray);
    const vf across = vf_fma(vf3_dot(step, step), length, -(along * along));
    const vf pixel = length * r->pixel * r->pixel;
    const vi doublings = (vi)((vu)across - (vu)pixel) >> 24;
    const vm stretched = vf_lt(pixel * 36, across);
    return vi_select(stretched, vi_min(doublings, vi_set(MOST_HALVINGS)), vi_set(0))
           << (LAYER_FINER_SHIFT + axis * LAYER_FINER_BITS);
}

vi FOR_ISA(find_finer_bits)(const shadow_points *points, int at) {
    const shadow_projection *projection = points->projection;
    const vf slope[2] = {vf_load(points->slope[0] + at), vf_load(points->slope[1] + at)};
    receiver r = receiver_at(points->lens, points->receivers + at);
    if (projection->directional) {
        const vf unit = vf_load(points->unit + at),
                 farthest = vf_max(vf_abs(vf_load(points->at[0] + at)), vf_abs(vf_load(points->at[1] + at)));
        vi bits = vi_set(0);
        UNROLL
        for (int axis = 0; axis < 2; axis++)
            bits |= finer_bits(&r,
                               vf3_fma(vf3_set(projection->axes[2]), slope[axis],
                                       vf3_scale(vf3_set(projection->axes[axis]), unit)),
                               axis);
        return vi_select(vf_lt(farthest * (FINEST_PER_METRE * (1 << MOST_HALVINGS)), unit), bits, vi_set(0));
    }
    vi face;
    r = seen_from_lamp(projection, &r, &face);
    const vf width = vf_load(points->unit + at) * r.point.z * r.point.z, zero = vf_set(0);
    return finer_bits(&r, vf3_fma(r.point, -slope[0] * r.point.z, (vf3){width, zero, zero}), 0) |
           finer_bits(&r, vf3_fma(r.point, -slope[1] * r.point.z, (vf3){zero, width, zero}), 1);
}

static void unpack(const shadow_receivers *receivers, const float *packed, float *unpacked) {
    for (int at = 0; at < receivers->count; at += LANES) {
        const vm wanted = wanted_lanes(receivers, at);
        vi_store(unpacked + at, vi_select(wanted, vi_expand(wanted, vi_load(packed)), vi_set(0)));
        packed += vm_count(wanted);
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
        const vf texel = vf_load(probes->texel + at);
        projected p;
        if (projection->directional) {
            p.at[0] = vf3_dot(point, vf3_set(projection->axes[0]));
            p.at[1] = vf3_dot(point, vf3_set(projection->axes[1]));
            p.layer = layer_of(directional_texel(texel, p.at),
                               slab_of(projection, vf3_dot(point, vf3_set(projection->axes[2]))));
        } else {
            const vf3 from_lamp = vf3_sub(point, vf3_set(projection->origin));
            const cube_face face = face_toward(from_lamp);
            const vf3 q = turn_to(&face, from_lamp);
            p.at[0] = vf_fma(q.x, inverse_depth(q.z), vf_set(face_offset(projection)));
            p.at[1] = vf_fma(q.y, inverse_depth(q.z), vf_set(face_offset(projection)));
            p.layer = layer_of(power_of_two_under(texel, FINEST_ANGLE, COARSEST_ANGLE), face_number(&face));
        }
        vf_store(points->at[0] + at, p.at[0]);
        vf_store(points->at[1] + at, p.at[1]);
        vi_store(points->layer + at, p.layer);
    }
    points->count = probes->count;
}

/* Measured back from the probe, so that an occluder stays on its side of it when the lamp has moved. */
static void measure(const shadow_projection *projection, const shadow_probes *probes, float *keys) {
    for (int at = 0; at < probes->count; at += LANES) {
        const vf3 point = probe_at(probes, at), q = vf3_sub(point, vf3_set(projection->origin));
        const vf ratio = vf_max(vf_max(vf_abs(q.x), vf_abs(q.y)), vf_abs(q.z)) * vf_load(keys + at);
        const vf distance =
            vf_fma(vf3_length(q), 1 / ratio - 1, vf3_length(vf3_sub(point, vf3_set(projection->center))));
        vf_store(keys + at, vf_select(vf_lt(vf_set(0), ratio), distance, vf_set(__builtin_inff())));
    }
}

const projection_kernels FOR_ISA(projection_kernels) = {project_receivers, unpack, project_probes, measure};
