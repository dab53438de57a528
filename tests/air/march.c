#include "tests/air/march.h"

#include "air/settings.h"

#include <stdlib.h>

enum {
    MOST_LIGHTS = 9,
    MOST_SHADOWS = 512,
    STEPS_TO_SUN = 96
};

void marcher_start(marcher *m, const studio *scene) {
    camera_frame camera;
    cr_assert_eq(camera_resolve(&scene->view.camera, scene->width, scene->height, &camera, NULL), BRUME_OK);
    m->scene = scene;
    m->lattices = medium_make(&scene->view.fog, &scene->view, &camera, NULL, m->body_lattices);
}

static double smoothstep(double edge, double x) {
    const double t = edge > 0 ? CLAMP(x / edge, 0, 1) : x > 0;
    return t * t * (3 - 2 * t);
}

static double octave_at(const noise_octave *octave, dvec3 p) {
    static const uint32_t primes[3] = {0x9e3779b1U, 0x85ebca77U, 0xc2b2ae3dU};
    double weights[3], sum = 0;
    uint32_t cells[3];
    for (int k = 0; k < 3; k++) {
        const double exact = dvec3_dot(dvec3_from_floats(octave->rows[k]), p) + octave->fraction[k];
        cells[k] = octave->cell[k] + (uint32_t)(int32_t)floor(exact);
        weights[k] = smoothstep(1, exact - floor(exact));
    }
    for (uint32_t corner = 0; corner < 8; corner++) {
        uint32_t hash = 0;
        double weight = 0x1p-31;
        for (int k = 0; k < 3; k++) {
            hash ^= (cells[k] + (corner >> k & 1)) * primes[k];
            weight *= corner >> k & 1 ? weights[k] : 1 - weights[k];
        }
        sum += weight * (int32_t)(hash * hash * 0x27d4eb2dU);
    }
    return sum * octave->amplitude;
}

/* From -1 to 1. */
static double noise_at(const marcher *m, const noise_field *field, dvec3 p) {
    double sum = 0;
    for (int i = 0; i < NOISE_OCTAVES && field->amount > 0; i++)
        sum += octave_at(&field->octaves[i], dvec3_sub(p, dvec3_from(m->scene->view.camera.position)));
    sum = CLAMP(sum, -1, 1);
    return sum * (3 - sum * sum) / 2;
}

static double body_density(const marcher *m, size_t number, dvec3 p) {
    const brume_body *body = &m->scene->view.fog.bodies[number];
    const air_body *frayed = &m->body_lattices[number];
    const dvec3 offset = dvec3_sub(p, dvec3_from(body->center));
    double inside = body->shape == BRUME_BODY_SPHERE ? body->radius - dvec3_length(offset) : INFINITY;
    for (int k = 0; k < 3 && body->shape == BRUME_BODY_BOX; k++)
        inside = fmin(inside, body->size[k] / 2 - fabs(dvec3_dot(offset, dvec3_from(body->axes[k]))));
    if (inside <= 0 || !body->noise.enabled)
        return body->density * smoothstep(body->edge, inside);
    const double n = noise_at(m, &frayed->noise, p);
    return body->density * smoothstep(frayed->edge, inside + (n - 1) * frayed->erosion / 2) *
           (1 + n * body->noise.amount);
}

static double sigma_at(const marcher *m, dvec3 p, dvec3 *color) {
    const brume_fog *fog = &m->scene->view.fog;
    const brume_fog_layer layers[] = {fog->atmosphere.first, fog->atmosphere.second};
    double positive = 0, negative = 0;
    for (int i = 0; i < 2; i++)
        positive +=
            layers[i].density > 0 ? layers[i].density * exp(-layers[i].falloff * (p.y - layers[i].base)) : 0;
    dvec3 tint = {positive, positive, positive};
    for (size_t i = 0; i < fog->body_count; i++) {
        const double density = body_density(m, i, p);
        positive += fmax(density, 0);
        negative += fmin(density, 0);
        tint = dvec3_add(tint, dvec3_scale(dvec3_from_floats(fog->bodies[i].color), fmax(density, 0)));
    }
    if (color)
        *color = dvec3_scale(tint, 1 / fmax(positive, 1e-300));
    return fmax(positive + negative, 0) * (1 + m->lattices.noise.amount * noise_at(m, &m->lattices.noise, p));
}

typedef struct stretch {
    double from, to;
} stretch;

/* A light, and the stretches of one ray that are hidden from it. */
typedef struct light_on_ray {
    brume_light lamp;
    stretch shadows[MOST_SHADOWS];
    dvec3 planes[MOST_SHADOWS]; /* of their triangles: the normal over the distance from a lamp */
    int shadow_count;
    double fog_before; /* the optical depth toward a directional one */
} light_on_ray;

/* Keeps the side of the plane through a, b and c that `inner` is on. */
static void clip(stretch *s, ray r, dvec3 a, dvec3 b, dvec3 c, dvec3 inner) {
    dvec3 normal = dvec3_cross(dvec3_sub(b, a), dvec3_sub(c, a));
    normal = dvec3_scale(normal, copysign(1, dvec3_dot(normal, dvec3_sub(inner, a))));
    const double rate = dvec3_dot(normal, r.direction),
                 crossing = dvec3_dot(normal, dvec3_sub(a, r.origin)) / rate;
    if (signbit(rate))
        s->to = fmin(s->to, crossing);
    else
        s->from = fmax(s->from, crossing);
}

static dvec3 toward(const brume_light *lamp, dvec3 p) {
    return lamp->type == BRUME_LIGHT_DIRECTIONAL
               ? dvec3_scale(dvec3_normalize(dvec3_from_floats(lamp->direction)), -1)
               : dvec3_sub(dvec3_from(lamp->position), p);
}

/* A triangle's shadow is bounded by four planes. */
static void find_shadows(const studio *scene, ray r, double length, light_on_ray *light) {
    light->shadow_count = 0;
    for (size_t i = 0; i < scene->triangles.count && light->lamp.shadows; i++) {
        const dvec3 *c = scene->triangles.items[i].corners;
        if (scene->materials.items[scene->triangles.items[i].material].alpha_mode == BRUME_ALPHA_BLEND)
            continue;
        stretch s = {0, length};
        clip(&s, r, c[0], c[1], c[2], dvec3_sub(c[0], toward(&light->lamp, c[0])));
        for (int k = 0; k < 3 && s.from < s.to; k++)
            clip(&s, r, c[k], c[(k + 1) % 3], dvec3_add(c[k], toward(&light->lamp, c[k])), c[(k + 2) % 3]);
        if (s.from < s.to) {
            cr_assert_lt(light->shadow_count, MOST_SHADOWS);
            const dvec3 normal = dvec3_cross(dvec3_sub(c[1], c[0]), dvec3_sub(c[2], c[0]));
            light->planes[light->shadow_count] =
                dvec3_scale(normal, 1 / dvec3_dot(normal, toward(&light->lamp, c[0])));
            light->shadows[light->shadow_count++] = s;
        }
    }
}

/* Ends the step where a shadow begins or ends. Nothing within a lamp's radius casts one. */
static bool is_lit(const light_on_ray *light, ray r, double t, double *step) {
    const brume_light *lamp = &light->lamp;
    const dvec3 to_surface = dvec3_scale(
        dvec3_normalize(toward(lamp, dvec3_add(r.origin, dvec3_scale(r.direction, t + *step / 2)))),
        lamp->type == BRUME_LIGHT_DIRECTIONAL ? 0 : lamp->radius);
    bool lit = true;
    for (const stretch *s = light->shadows; s < light->shadows + light->shadow_count; s++) {
        lit &= !(s->from <= t && t < s->to) || dvec3_dot(light->planes[s - light->shadows], to_surface) > 1;
        if (s->to > t)
            *step = fmin(*step, (s->from > t ? s->from : s->to) - t + 1e-9);
    }
    return lit;
}

/* The stretch of a unit ray that lies in a body. */
static stretch cross_body(const brume_body *body, ray r) {
    const dvec3 offset = dvec3_sub(dvec3_from(body->center), r.origin);
    if (body->shape == BRUME_BODY_SPHERE) {
        const double middle = dvec3_dot(offset, r.direction),
                     half = sqrt(
                         fmax(body->radius * body->radius + middle * middle - dvec3_dot(offset, offset), 0));
        return (stretch){middle - half, middle + half};
    }
    stretch s = {-INFINITY, INFINITY};
    for (int k = 0; k < 3; k++) {
        const double rate = dvec3_dot(r.direction, dvec3_from(body->axes[k])),
                     middle = dvec3_dot(offset, dvec3_from(body->axes[k])),
                     half = copysign(body->size[k] / 2, rate);
        s = (stretch){fmax(s.from, (middle - half) / rate), fmin(s.to, (middle + half) / rate)};
    }
    return s;
}

/* Ends the step where a body begins or ends, and keeps it short inside one. */
static double step_among_bodies(const brume_fog *fog, ray r, double t, double step) {
    for (size_t i = 0; i < fog->body_count; i++) {
        const stretch s = cross_body(&fog->bodies[i], r);
        if (s.from < s.to && t < s.to)
            step = fmin(step, (t < s.from ? s.from - t : fmin(s.to - t, (s.to - s.from) / 64)) + 1e-9);
    }
    return step;
}

static double fog_toward(const marcher *m, dvec3 p, dvec3 direction) {
    const double step = m->scene->view.fog.scattering.reach / STEPS_TO_SUN;
    double sum = 0;
    for (int i = 0; i < STEPS_TO_SUN; i++)
        sum += sigma_at(m, dvec3_add(p, dvec3_scale(direction, (i + 0.5) * step)), NULL) * step;
    return sum;
}

/* A light's term of S, before its colour and the fog between. `before` is that fog's optical depth. */
static double scattered(const marcher *m, const light_on_ray *light, dvec3 p, dvec3 v, double sigma,
                        double *before) {
    const brume_scattering *scattering = &m->scene->view.fog.scattering;
    const brume_light *lamp = &light->lamp;
    const double g = scattering->anisotropy, r = dvec3_length(toward(lamp, p));
    const dvec3 l = dvec3_normalize(toward(lamp, p));
    const double base = 1 + g * g - 2 * g * dvec3_dot(v, l);
    double amount = lamp->intensity * (1 - g * g) / (4 * base * sqrt(base));
    *before = lamp->type == BRUME_LIGHT_DIRECTIONAL ? scattering->shadowing * light->fog_before : sigma * r;
    if (lamp->type == BRUME_LIGHT_DIRECTIONAL)
        return amount;
    if (lamp->type == BRUME_LIGHT_SPOT) {
        const double inner = cos(lamp->inner_angle * PI / 180), outer = cos(lamp->outer_angle * PI / 180);
        const double cosine = -dvec3_dot(l, dvec3_normalize(dvec3_from_floats(lamp->direction)));
        amount *= pow(CLAMP((cosine - outer) / fmax(inner - outer, 0.001), 0, 1), 2);
    }
    return amount * fmax(1 - pow(r / lamp->range, 4), 0) / pow(fmax(r, lamp->radius), 2);
}

static int list_lights(const studio *scene, ray r, double length, light_on_ray *lights) {
    const brume_view *view = &scene->view;
    if (!view->fog.scattering.enabled)
        return 0;
    cr_assert_lt(scene->lights.count, MOST_LIGHTS);
    lights[0].lamp = (brume_light){.type = BRUME_LIGHT_DIRECTIONAL,
                                   .intensity = view->sun.intensity * view->fog.scattering.sun,
                                   .shadows = view->sun.shadows};
    for (int k = 0; k < 3; k++) {
        lights[0].lamp.direction[k] = -view->sun.direction[k];
        lights[0].lamp.color[k] = view->sun.color[k];
    }
    for (size_t i = 0; i < scene->lights.count; i++) {
        lights[i + 1].lamp = scene->lights.items[i];
        lights[i + 1].lamp.intensity *= view->fog.scattering.lamps;
    }
    for (size_t i = 0; i <= scene->lights.count; i++)
        find_shadows(scene, r, length, &lights[i]);
    return (int)scene->lights.count + 1;
}

dvec3 marcher_fog(const marcher *m, ray r, double depth, dvec3 color) {
    const brume_fog *fog = &m->scene->view.fog;
    const brume_atmosphere *air = &fog->atmosphere;
    const double length = fmin(depth * dvec3_length(r.direction), 1e5);
    r.direction = dvec3_normalize(r.direction);
    light_on_ray lights[MOST_LIGHTS];
    const int light_count = list_lights(m->scene, r, length, lights);
    double kept[3] = {1, 1, 1}, sum[3] = {0}, t = air->start;
    for (int count = 0; t < length && kept[0] + kept[1] + kept[2] > 1e-5; count++) {
        double step =
            step_among_bodies(fog, r, t, fmin(0.01 + t * (t < 200 ? 0.005 : 0.05), length - t + 1e-9));
        bool lit[MOST_LIGHTS];
        for (int i = 0; i < light_count; i++) {
            const brume_light *lamp = &lights[i].lamp;
            if (lamp->type != BRUME_LIGHT_DIRECTIONAL)
                step = fmin(
                    step,
                    0.04 * fmax(dvec3_length(toward(lamp, dvec3_add(r.origin, dvec3_scale(r.direction, t)))),
                                lamp->radius));
            lit[i] = is_lit(&lights[i], r, t, &step);
        }
        const dvec3 p = dvec3_add(r.origin, dvec3_scale(r.direction, t + step / 2));
        dvec3 mixed;
        double tint[3], source[3] = {air->color[0], air->color[1], air->color[2]};
        const double sigma = sigma_at(m, p, &mixed);
        dvec3_store(tint, mixed);
        for (int i = 0; i < light_count; i++) {
            if (lights[i].lamp.type == BRUME_LIGHT_DIRECTIONAL && fog->scattering.shadowing > 0 &&
                count % 3 == 0)
                lights[i].fog_before =
                    fog_toward(m, dvec3_add(p, dvec3_scale(r.direction, step)), toward(&lights[i].lamp, p));
            else if (count == 0)
                lights[i].fog_before = 0;
            double before = 0;
            const double amount = lit[i] ? scattered(m, &lights[i], p, r.direction, sigma, &before) : 0;
            for (int c = 0; c < 3 && amount > 0; c++)
                source[c] += amount * lights[i].lamp.color[c] * exp(-before * air->extinction[c]);
        }
        for (int c = 0; c < 3; c++) {
            const double lost = -kept[c] * expm1(-sigma * step * air->extinction[c]);
            sum[c] += lost * source[c] * tint[c];
            kept[c] -= lost;
        }
        t += step;
    }
    const dvec3 fogged = {sum[0] + kept[0] * color.x, sum[1] + kept[1] * color.y, sum[2] + kept[2] * color.z};
    return dvec3_add(color,
                     dvec3_scale(dvec3_sub(fogged, color), air->opacity * (isinf(depth) ? air->sky : 1)));
}

dvec3 marcher_see(const marcher *m, ray r) {
    const hit nearest = studio_trace(m->scene, r, 0, INFINITY, true);
    if (!nearest.triangle)
        return marcher_fog(m, r, INFINITY, (dvec3){0});
    const brume_material *material = &m->scene->materials.items[nearest.triangle->material];
    return marcher_fog(m, r, nearest.distance, dvec3_from_floats(material->color));
}
