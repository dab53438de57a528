/* The medium's density along a vector of rays:
 *
 *     sigma(x) = max(layers(x) + sum of bodies(x), 0) * noise(x)
 *
 * An integral here is over a ray's parameter. Times the ray's `length`, it is an optical depth. */
#pragma once

#include "kernels/air/noise.h"
#include "kernels/simd/exponential.h"

/* Stands in for infinite depth, so that multiplying by 0 gives 0. */
#define AIR_ENDLESS 1e18F

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define FOR_EACH_BODY(number, set)                                                                           \
    for (body_set left = (set), number = 0; left && (number = (body_set)__builtin_ctzll(left), true);        \
         left &= left - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The points origin + direction * z, from z = first on. For a pixel's ray, z is planar depth. */
typedef struct air_ray {
    vf3 origin, direction;
    vf length, first, inverse_length;
} air_ray;

INLINE air_ray air_ray_at(const medium *air, vf x, vf y) {
    const vf3 zero = {vf_set(0), vf_set(0), vf_set(0)}, forward = vf3_set(air->rays.forward);
    air_ray ray = {zero, forward, vf_set(1), vf_set(air->start), vf_set(1)};
    if (air->rays.orthographic) {
        ray.origin = ray_side(&air->rays, x, y, zero);
    } else {
        ray.direction = ray_side(&air->rays, x, y, forward);
        const vf squared = vf3_dot(ray.direction, ray.direction), inverse = vf_inverse_sqrt(squared);
        ray.length = squared * inverse;
        ray.first = inverse * air->start;
        ray.inverse_length = inverse;
    }
    if (air->mirrored) {
        const vf3 normal = vf3_set(air->mirror);
        const vf crossing = -(vf3_dot(normal, ray.origin) + air->mirror[3]) / vf3_dot(normal, ray.direction);
        ray.first = vf_min(vf_max(crossing, ray.first), vf_set(AIR_ENDLESS));
    }
    return ray;
}

INLINE vf3 point_on(const air_ray *ray, vf z) {
    return vf3_fma(ray->direction, z, ray->origin);
}

/* e^-x for x >= 0, which reaches 0. */
INLINE vf survival(vf x) {
    return vf_exp2(x * (float)-LOG2_E) - 0x1p-100F;
}

/* pi times Henyey and Greenstein's phase function. */
INLINE vf phase(float g, vf cosine) {
    const vf root = vf_inverse_sqrt(vf_fma(cosine, vf_set(-2 * g), vf_set(1 + g * g)));
    return root * root * root * ((1 - g * g) / 4);
}

INLINE vf layers_at(const medium *air, vf3 p) {
    vf sum = vf_set(air->even_density);
    for (const air_layer *layer = air->layers; layer < air->layers + air->layer_count; layer++)
        sum += vf_exp2(vf3_dot(vf3_set(layer->gradient), p) + layer->log_density);
    return sum;
}

/* Exact, for from <= to. Taking the density at the denser end keeps every factor in range. */
INLINE vf layers_integral(const medium *air, const air_ray *ray, vf from, vf to) {
    const vf span = to - from;
    vf sum = span * air->even_density;
    for (const air_layer *layer = air->layers; layer < air->layers + air->layer_count; layer++) {
        const vf3 gradient = vf3_set(layer->gradient);
        const vf slope = vf3_dot(gradient, ray->direction);
        const vf peak = vf_exp2(vf_fma(slope, vf_select(vf_lt(vf_set(0), slope), to, from),
                                       vf3_dot(gradient, ray->origin) + layer->log_density));
        sum = vf_fma(peak, vf_mean_decay(vf_abs(slope) * span * (float)(1 / LOG2_E)) * span, sum);
    }
    return vf_min(sum, vf_set(AIR_ENDLESS));
}

/* A layer along a ray, by depth past its first. */
typedef struct layer_on_ray {
    vf log_density, slope, density, inverse_rate;
} layer_on_ray;

INLINE layer_on_ray layer_along(vf log_density, vf slope) {
    return (layer_on_ray){log_density, slope, vf_exp2(log_density), (float)LOG2_E / slope};
}

/* Quicker than layers_integral, and good to 3e-5. The integral of an exponential is its difference over its
 * rate; or, where that loses digits, a trapezium. */
INLINE vf layer_up_to(layer_on_ray on, vf past, vf *density) {
    const vf change = on.slope * past;
    *density = vf_exp2(change + on.log_density);
    return vf_select(vf_lt(vf_abs(change), vf_set(0.02F)), (*density + on.density) * 0.5F * past,
                     (*density - on.density) * on.inverse_rate);
}

typedef struct layers_on_ray {
    layer_on_ray each[2];
} layers_on_ray;

INLINE layers_on_ray layers_along(const medium *air, const air_ray *ray) {
    layers_on_ray on = {0};
    for (int i = 0; i < air->layer_count; i++) {
        const vf3 gradient = vf3_set(air->layers[i].gradient);
        on.each[i] = layer_along(vf3_dot(gradient, point_on(ray, ray->first)) + air->layers[i].log_density,
                                 vf3_dot(gradient, ray->direction));
    }
    return on;
}

INLINE vf layers_up_to(const medium *air, const layers_on_ray *on, vf past, vf *density) {
    vf sum = past * air->even_density;
    *density = vf_set(air->even_density);
    UNROLL
    for (int i = 0; i < 2; i++) {
        if (i >= air->layer_count)
            break;
        vf here;
        sum += layer_up_to(on->each[i], past, &here);
        *density += here;
    }
    return vf_clamp(sum, 0, AIR_ENDLESS);
}

typedef struct chord {
    vf from, to; /* empty unless from < to */
} chord;

INLINE vf3 in_body_axes(const air_body *body, vf3 v) {
    return body->sphere ? v
                        : (vf3){vf3_dot(vf3_set(body->axes[0]), v), vf3_dot(vf3_set(body->axes[1]), v),
                                vf3_dot(vf3_set(body->axes[2]), v)};
}

INLINE air_ray ray_in_body(const air_body *body, const air_ray *ray) {
    return (air_ray){in_body_axes(body, vf3_sub(ray->origin, vf3_set(body->center))),
                     in_body_axes(body, ray->direction), ray->length, ray->first, ray->inverse_length};
}

INLINE chord clip_to_slab(chord c, vf origin, vf direction, float half_size) {
    const vf inverse = 1 / vf_max(vf_abs(direction), vf_set(1e-12F)),
             ahead = vf_flip_sign(-origin, direction);
    return (chord){vf_max((ahead - half_size) * inverse, c.from),
                   vf_min((ahead + half_size) * inverse, c.to)};
}

/* The part of `c` that is at least `inset` metres inside the body. The ray is in its axes. */
INLINE chord clip_to_body(const air_body *body, const air_ray *local, chord c, float inset) {
    if (!body->sphere) {
        c = clip_to_slab(c, local->origin.x, local->direction.x, body->half_size[0] - inset);
        c = clip_to_slab(c, local->origin.y, local->direction.y, body->half_size[1] - inset);
        return clip_to_slab(c, local->origin.z, local->direction.z, body->half_size[2] - inset);
    }
    const float radius = body->half_size[0] > inset ? body->half_size[0] - inset : 0;
    const vf inverse = 1 / (local->length * local->length);
    const vf middle = -vf3_dot(local->origin, local->direction) * inverse;
    const vf3 closest = point_on(local, middle);
    const vf half = vf_sqrt(vf_max(radius * radius - vf3_dot(closest, closest), vf_set(0)) * inverse);
    return (chord){vf_max(middle - half, c.from), vf_min(middle + half, c.to)};
}

/* s, the metres inside the body, of a point in its axes. */
INLINE vf depth_in_body(const air_body *body, vf3 p) {
    if (body->sphere)
        return body->half_size[0] - vf3_length(p);
    return vf_min(vf_min(body->half_size[0] - vf_abs(p.x), body->half_size[1] - vf_abs(p.y)),
                  body->half_size[2] - vf_abs(p.z));
}

INLINE vf edge_ramp(const air_body *body, vf inside) {
    const vf t = vf_saturate(inside * body->inverse_edge);
    return t * t * vf_fma(t, vf_set(-2), vf_set(3));
}

/* The body's density at the point p, which is `inside` metres inside it. Where its own noise is low, the edge
 * lies deeper. */
INLINE vf body_density(const air_body *body, vf3 p, vf inside, float step) {
    if (body->noise.amount == 0)
        return body->edge > 0 ? edge_ramp(body, inside) * body->density : vf_set(body->density);
    const vf n = fractal_noise(&body->noise, &p, step);
    return edge_ramp(body, vf_fma(n - 1, vf_set(body->erosion / 2), inside)) *
           vf_fma(n, vf_set(body->noise.amount), vf_set(1)) * body->density;
}

/* The integral of the edge's ramp, by Gauss and Legendre's rule. */
INLINE vf ramp_integral(const air_body *body, const air_ray *local, vf from, vf to) {
    static const float nodes[] = {0.033765243F, 0.16939531F, 0.38069041F,
                                  0.61930959F,  0.83060469F, 0.96623476F};
    static const float weights[] = {0.085662246F, 0.18038079F, 0.23395697F,
                                    0.23395697F,  0.18038079F, 0.085662246F};
    const vm some = vf_lt(from, to);
    vf sum = vf_set(0);
    if (!vm_any(some))
        return sum;
    for (int i = 0; i < 6; i++)
        sum =
            vf_fma(edge_ramp(body, depth_in_body(body, point_on(local, vf_mix(from, to, vf_set(nodes[i]))))),
                   vf_set(weights[i]), sum);
    return vf_select(some, sum * (to - from), vf_set(0));
}

/* Of a body with no noise of its own, over a stretch of any length: its core, and the edge on either side. */
static __attribute__((noinline, unused)) vf plain_body_integral(const air_body *body, const air_ray *ray,
                                                                vf from, vf to) {
    const air_ray local = ray_in_body(body, ray);
    const chord whole = clip_to_body(body, &local, (chord){from, to}, 0);
    const vm hit = vf_lt(whole.from, whole.to);
    if (body->edge == 0 || !vm_any(hit))
        return vf_select(hit, (whole.to - whole.from) * body->density, vf_set(0));
    const chord core = clip_to_body(body, &local, whole, body->edge);
    const vm cored = vf_lt(core.from, core.to);
    const vf middle = (whole.from + whole.to) * 0.5F;
    const vf front = vf_select(cored, core.from, middle), back = vf_select(cored, core.to, middle);
    const vf sum =
        ramp_integral(body, &local, whole.from, front) + ramp_integral(body, &local, back, whole.to);
    return vf_select(hit, (sum + (back - front)) * body->density, vf_set(0));
}

/* What a short stretch of the medium holds, before the noise. */
typedef struct air_step {
    vf total;    /* the integral of max(layers + bodies, 0) */
    vf smooth;   /* and of the layers and the plain bodies alone */
    vf centroid; /* where along the ray that fog lies */
    vf variance; /* the integral of the squared density, less that of its mean, where bodies end in it */
    vf3 color;
} air_step;

/* `layers` is their integral over it. Each body is clipped to the stretch, and sampled in the middle of what
 * is left. `step` is for the noise. */
INLINE air_step measure_step(const medium *air, body_set bodies, const air_ray *ray, chord stretch, vf layers,
                             float step) {
    const vf middle = (stretch.from + stretch.to) * 0.5F, one = vf_set(1);
    air_step s = {layers, layers, middle, vf_set(0), {one, one, one}};
    if (!bodies)
        return s;
    const vf inverse_span = 1 / vf_max(stretch.to - stretch.from, vf_set(1e-20F));
    vf3 tint = {vf_set(0), vf_set(0), vf_set(0)};
    vf moment = vf_set(0), cleared = vf_set(0), cleared_share = vf_set(0);
    FOR_EACH_BODY(number, bodies) {
        const air_body *body = &air->bodies[number];
        const air_ray local = ray_in_body(body, ray);
        const chord c = clip_to_body(body, &local, stretch, 0);
        const vm hit = vf_lt(c.from, c.to);
        if (!vm_any(hit))
            continue;
        const vf z = vf_select(hit, (c.from + c.to) * 0.5F, middle),
                 span = vf_select(hit, c.to - c.from, vf_set(0));
        const vf density =
            body_density(body, point_on(ray, z), depth_in_body(body, point_on(&local, z)), step);
        const vf amount = density * span, share = span * inverse_span;
        if (body->density < 0) {
            cleared -= amount;
            cleared_share += share;
            continue;
        }
        s.total += amount;
        if (air->plain_bodies >> number & 1)
            s.smooth += amount;
        s.variance = vf_fma(amount * density, 1 - share, s.variance);
        moment = vf_fma(amount, z - middle, moment);
        tint = vf3_fma(vf3_sub(vf3_set(body->color), s.color), amount, tint);
    }
    const vf inverse = 1 / vf_max(s.total, vf_set(1e-30F));
    s.centroid = vf_fma(moment, inverse, middle);
    s.color = vf3_fma(tint, inverse, s.color);
    s.total -= vf_min(cleared, s.total * vf_min(cleared_share, one));
    return s;
}

/* layers + bodies at a point, and the part of that which clears the air, as a positive number. */
INLINE vf unclamped_density(const medium *air, vf3 p, float step, vf *clearing) {
    vf sum = layers_at(air, p);
    *clearing = vf_set(0);
    FOR_EACH_BODY(number, air->all_bodies) {
        const air_body *body = &air->bodies[number];
        const vf inside = depth_in_body(body, in_body_axes(body, vf3_sub(p, vf3_set(body->center))));
        const vm within = vf_lt(vf_set(0), inside);
        if (!vm_any(within))
            continue;
        const vf density = vf_select(within, body_density(body, p, inside, step), vf_set(0));
        sum += density;
        if (body->density < 0)
            *clearing -= density;
    }
    return sum;
}

/* What a body that is not plain adds toward the sun, from a few points. One that clears the air takes no more
 * than is there. */
INLINE vf rough_body_integral(const medium *air, const air_body *body, const air_ray *ray) {
    const air_ray local = ray_in_body(body, ray);
    const chord c = clip_to_body(body, &local, (chord){vf_set(0), vf_set(air->reach)}, 0);
    const vm hit = vf_lt(c.from, c.to);
    if (!vm_any(hit))
        return vf_set(0);
    const int points = body->density < 0 ? 8 : 3;
    const float step = body->noise.octaves[1].width; /* two octaves */
    vf sum = vf_set(0);
    for (int i = 0; i < points; i++) {
        const vf z =
            vf_select(hit, vf_mix(c.from, c.to, vf_set(((float)i + 0.5F) / (float)points)), vf_set(0));
        const vf3 p = point_on(ray, z);
        vf density = body_density(body, p, depth_in_body(body, point_on(&local, z)), step);
        if (body->density < 0) {
            vf clearing;
            const vf lacking = vf_min(unclamped_density(air, p, step, &clearing), vf_set(0));
            density *= vf_saturate(1 + lacking / vf_max(clearing, vf_set(1e-30F)));
        }
        sum += density;
    }
    return vf_select(hit, sum * (c.to - c.from) / (float)points, vf_set(0));
}

/* The optical depth over `reach` metres toward a light, from points whose density before the noise is given.
 * The noise is taken once, for its nearest feature: farther ones average out. */
static __attribute__((noinline, unused)) vf depth_toward(const medium *air, const vf3 *p,
                                                         const float to_light[3], vf density) {
    const air_ray ray = {*p, vf3_set(to_light), vf_set(1), vf_set(0), vf_set(1)};
    vf tau = layers_integral(air, &ray, ray.first, vf_set(air->reach));
    FOR_EACH_BODY(number, air->all_bodies)
        tau += air->plain_bodies >> number & 1
                   ? plain_body_integral(&air->bodies[number], &ray, ray.first, vf_set(air->reach))
                   : rough_body_integral(air, &air->bodies[number], &ray);
    tau = vf_max(tau, vf_set(0));
    if (air->noise.amount == 0)
        return tau;
    const float width = air->noise.octaves[0].width, near = width < air->reach ? width : air->reach;
    return vf_fma(noise_at(&air->noise, point_on(&ray, vf_set(near / 2)), width) - 1,
                  vf_min(density * near, tau), tau);
}
