#include "kernels/shade/lamps.h"

#include "kernels/kernels.h"
#include "kernels/shade/brdf.h"
#include "kernels/shade/lamp_falloff.h"

/* The least radius of a lamp's disc on a polished surface, on the unit sphere: a few pixels. */
#define LEAST_DISC 0.004F

typedef struct point_box {
    float low[3], high[3];
} point_box;

/* A batch's last vector repeats a fragment, so the box is the same at any width. */
INLINE point_box box_of(const incident_light *in, int count) {
    point_box box;
    for (int axis = 0; axis < 3; axis++) {
        vf low = vf_load(in->position[axis]), high = low;
        for (int at = LANES; at < count; at += LANES) {
            low = vf_min(vf_load(in->position[axis] + at), low);
            high = vf_max(vf_load(in->position[axis] + at), high);
        }
        box.low[axis] = vf_least(low);
        box.high[axis] = -vf_least(-high);
    }
    return box;
}

/* Which lamps have some of the ball around a box in their cones. */
INLINE vm meet_cones(const lamp_bounds *bounds, int first, const point_box *box) {
    const vf3 low = vf3_set(box->low), half = vf3_scale(vf3_sub(vf3_set(box->high), low), vf_set(0.5F)),
              offset = vf3_add(vf3_sub(low, vf3_load(bounds->center[0] + first, MOST_LAMPS)), half),
              axis = vf3_load(bounds->axis[0] + first, MOST_LAMPS);
    const vf gap = vf_load(bounds->cosine + first) * vf3_length(vf3_cross(offset, axis)) -
                   vf_load(bounds->sine + first) * vf3_dot(offset, axis);
    return vm_not(vf_lt(vf3_length(half), gap));
}

static void find(const lighting *light, const lamp_bounds *bounds, const surface_batch *batch,
                 incident_light *in, lamp_list *found) {
    const pixel_rays rays = light->rays;
    for (int at = 0; at < batch->count; at += LANES) {
        vf3_store(
            in->position[0] + at, BATCH_PLANE,
            ray_point(&rays, vf_load(batch->x + at), vf_load(batch->y + at), vf_load(batch->depth + at)));
        vf3_store(in->lamp_light[0] + at, BATCH_PLANE, vf3_splat(vf_set(0)));
    }
    const point_box box = box_of(in, batch->count);
    int count = 0;
    for (int first = 0, end = bounds->count; first < end; first += LANES) {
        vf squared = vf_set(0);
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const vf center = vf_load(bounds->center[axis] + first);
            const vf gap = center - vf_clamp(center, box.low[axis], box.high[axis]);
            squared = vf_fma(gap, gap, squared);
        }
        const vm near = vf_le(squared, vf_load(bounds->squared_radius + first));
        if (vm_any(near))
            count = vi_append(found->numbers, count, vm_and(near, meet_cones(bounds, first, &box)),
                              vi_lane_index() + first);
    }
    found->count = count;
}

/* A lamp, from a vector of points. */
typedef struct lamp_ray {
    vf3 to_light;
    vf share; /* of its colour that arrives, but for shadows and the air */
    vf distance, radius;
} lamp_ray;

/* False, and sooner, when all the points are out of its range. */
INLINE bool aim_at_lamp(const lamp *l, vf3 position, lamp_ray *ray) {
    if (l->directional) {
        *ray = (lamp_ray){vf3_set(l->position), vf_set(1), vf_set(0), vf_set(LEAST_DISC)};
        return true;
    }
    const vf3 offset = vf3_sub(vf3_set(l->position), position);
    const vf squared = vf_max(vf3_dot(offset, offset), vf_set(1e-8F));
    if (!vm_any(vf_lt(squared * l->inverse_range_squared, vf_set(1))))
        return false;
    const vf inverse = vf_inverse_sqrt(squared);
    *ray = (lamp_ray){vf3_scale(offset, inverse), lamp_range_fade(l, squared) * (inverse * inverse),
                      squared * inverse, vf_clamp(inverse * l->radius, LEAST_DISC, 1)};
    if (l->cone_scale != 0)
        ray->share *= lamp_cone(l, -vf3_dot(ray->to_light, vf3_set(l->direction)));
    return true;
}

/* Only the sign counts, so a point lamp's ray need not be of unit length. */
INLINE vf find_facing(const lamp *l, const surface_batch *batch, const incident_light *in, int at) {
    const vf3 position = vf3_load(in->position[0] + at, BATCH_PLANE);
    lamp_ray ray = {.to_light = vf3_sub(vf3_set(l->position), position)};
    if (!l->directional && l->cone_scale == 0)
        ray.share = 1 - vf3_dot(ray.to_light, ray.to_light) * l->inverse_range_squared;
    else if (!aim_at_lamp(l, position, &ray))
        return vf_set(0);
    const vf facing =
        facing_of(batch, at, vf3_dot(vf3_load(batch->normal[0] + at, BATCH_PLANE), ray.to_light));
    return vf_select(vf_lt(vf_set(0), ray.share), facing, vf_set(0));
}

static bool face(const lamp *restrict l, const surface_batch *restrict batch,
                 const incident_light *restrict in, float *restrict facing) {
    vm any = vm_from_bits(0);
    for (int at = 0; at < batch->count; at += LANES) {
        const vf found = find_facing(l, batch, in, at);
        vf_store(facing + at, found);
        any = vm_or(any, vf_lt(vf_set(0), vf_abs(found)));
    }
    return vm_any(any);
}

/* One lamp's light on its way to a batch. */
typedef struct lamp_rays {
    lamp_ray rays[BATCH / LANES];
    vf facing[BATCH / LANES];
} lamp_rays;

INLINE vm is_reached(const lamp_rays *found, int vector) {
    return vf_lt(vf_set(0), vf_abs(found->facing[vector]) * found->rays[vector].share);
}

/* Returns the vectors that it reaches. `unshadowed` may be NULL. */
INLINE vector_set aim_all(const lamp l, const float *unshadowed, const surface_batch *batch,
                          const incident_light *in, lamp_rays *found) {
    vector_set reached = 0;
    for (int vector = 0, at = 0; at < batch->count; vector++, at += LANES) {
        lamp_ray *ray = &found->rays[vector];
        if (!aim_at_lamp(&l, vf3_load(in->position[0] + at, BATCH_PLANE), ray))
            continue;
        if (unshadowed)
            ray->share *= vf_load(unshadowed + at);
        found->facing[vector] =
            facing_of(batch, at, vf3_dot(vf3_load(batch->normal[0] + at, BATCH_PLANE), ray->to_light));
        reached |= (vector_set)vm_any(is_reached(found, vector)) << vector;
    }
    return reached;
}

INLINE void add_lamp(const lamp *l, const lamp_rays *found, vector_set reached, const surface_batch *batch,
                     incident_light *in, uint32_t layers) {
    const bool translucent = batch->features & FEATURE_TRANSLUCENCY;
    vf3 shares[BATCH / LANES];
    for (vector_set left = reached; left; left &= left - 1) {
        const int vector = __builtin_ctzll(left);
        const lamp_ray *ray = &found->rays[vector];
        const surface s = surface_at(batch, in, vector * LANES, layers);
        shares[vector] =
            scattered(&s, ray->to_light, found->facing[vector], ray->radius, layers, translucent);
    }
    for (vector_set left = reached; left; left &= left - 1) {
        const int vector = __builtin_ctzll(left), at = vector * LANES;
        const lamp_ray *ray = &found->rays[vector];
        const vf3 sum = vf3_load(in->lamp_light[0] + at, BATCH_PLANE);
        vf3 color = vf3_scale(vf3_set(l->color), ray->share);
        if (in->has_density)
            color = vf3_mul(color, air_transmittance(in, vf_load(in->density + at) * ray->distance));
        vf3_store(in->lamp_light[0] + at, BATCH_PLANE,
                  vf3_select(is_reached(found, vector), vf3_multiply_add(shares[vector], color, sum), sum));
    }
}

static void add(const lamp *restrict l, const float *restrict unshadowed, const surface_batch *restrict batch,
                incident_light *restrict in) {
    lamp_rays found;
    const vector_set reached = aim_all(*l, unshadowed, batch, in, &found);
    if (batch->features & LAYERED_FEATURES)
        add_lamp(l, &found, reached, batch, in, batch->features & (LAYERED_FEATURES | FEATURE_GLOSS));
    else if (batch->features & FEATURE_GLOSS)
        add_lamp(l, &found, reached, batch, in, FEATURE_GLOSS);
    else
        add_lamp(l, &found, reached, batch, in, 0);
}

const lamps_kernels FOR_ISA(lamps_kernels) = {find, face, add};
