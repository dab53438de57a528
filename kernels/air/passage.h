/* A vector of rays on its way past a lamp, for kernels/air/halo.c. */
#pragma once

#include "kernels/air/density.h"
#include "kernels/air/halo.h"

/* A ray as a lamp sees it. It is x metres past its closest point at the depth (x + closest) / length. */
typedef struct passage {
    air_ray ray;
    vf3 along, offset; /* the unit ray, and its closest point from the lamp */
    vf closest, squared_offset;
} passage;

INLINE passage passage_of(const lamp *light, const halo_rays *rays, int at) {
    passage p = {.ray = {vf3_load(rays->origin[0] + at, LATTICE_RAYS),
                         vf3_load(rays->direction[0] + at, LATTICE_RAYS), vf_load(rays->length + at),
                         vf_load(rays->first + at), vf_load(rays->inverse_length + at)}};
    const vf3 origin = vf3_sub(p.ray.origin, vf3_set(light->position));
    p.along = vf3_scale(p.ray.direction, p.ray.inverse_length);
    p.closest = -vf3_dot(origin, p.along);
    p.offset = vf3_fma(p.along, p.closest, origin);
    p.squared_offset = vf3_dot(p.offset, p.offset);
    return p;
}

/* Samples are placed by w, from -1 to 1: the tangent of half the angle past a point `height` from the ray. */
INLINE vf half_tangent(vf x, vf height) {
    return x / (vf_sqrt(vf_fma(x, x, height * height)) + height);
}
INLINE vf inverse_gap(vf w) {
    return 1 / vf_max((1 - w) * (1 + w), vf_set(1e-12F));
}
INLINE vf metres_at(vf w, vf height) {
    return height * 2 * w * inverse_gap(w);
}

/* The span of w that a vector of rays is sampled over. The height is more than the ray's from the
 * lamp, which keeps it well spread inside the lamp's radius, and precise. */
typedef struct sampling {
    vf height, first, span, from, to;
} sampling;

INLINE vf depth_at(const passage *p, const sampling *s, vf x) {
    return vf_min(vf_max((x + p->closest) * p->ray.inverse_length, s->from), s->to);
}
INLINE vf depth_at_bound(const passage *p, const sampling *s, float bound) {
    return depth_at(p, s, metres_at(vf_fma(s->span, vf_set(bound), s->first), s->height));
}
