#include "air/settings.h"
#include "air/state.h"
#include "core/numeric.h"
#include "shadow/clearance.h"

#include <stdlib.h>

typedef enum rule_use {
    RULE_POINT,
    RULE_SPOT,
    RULE_ROUGH, /* shadows or a cone's edge cut the integrand */
    RULE_FAR
} rule_use;

bool air_is_wanted(const brume_fog *fog, const air_lights *lights, const double *mirror) {
    return fog->atmosphere.enabled && fog->atmosphere.opacity > 0 &&
           (fog->scattering.enabled || fog->noise.enabled || fog->body_count > 0 || lights->to_sky || mirror);
}

air_stage *air_stage_create(void) {
    air_stage *stage = allocate_zeroed(1, sizeof *stage);
    if (stage)
        stage->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return stage;
}

void air_stage_destroy(air_stage *stage) {
    if (!stage)
        return;
    for (size_t i = 0; i < COUNT_OF(stage->suns); i++)
        for (int grade = 0; grade < GRADES; grade++)
            shadow_rows_release(&stage->suns[i].rows[grade]);
    for (size_t i = 0; i < COUNT_OF(stage->lamp_rows); i++)
        shadow_rows_release(&stage->lamp_rows[i]);
    pthread_mutex_destroy(&stage->lock);
    free(stage->lamps.items);
    free(stage);
}

/* The roots of Legendre's polynomial, by Newton's method. */
static void make_rule(quadrature *rule, int count) {
    count = MIN(count, MOST_NODES);
    if (rule->count == count)
        return;
    *rule = (quadrature){.count = count};
    double sum = 0;
    for (int i = 0; i < count; i++) {
        double x = -cos_degrees(180 * (i + 0.75) / (count + 0.5)), slope = 1;
        for (int turn = 0; turn < 6; turn++) {
            double value = x, before = 1;
            for (int degree = 2; degree <= count; degree++) {
                const double next = ((2 * degree - 1) * x * value - (degree - 1) * before) / degree;
                before = value;
                value = next;
            }
            slope = count * (x * value - before) / (x * x - 1);
            x -= value / slope;
        }
        const double weight = 1 / ((1 - x * x) * slope * slope);
        sum += weight;
        rule->weights[i] = (float)weight;
        rule->nodes[i] = (float)((x + 1) / 2);
        rule->bounds[i + 1] = (float)sum;
    }
}

/* The phase function's peak is about 1 - |g| radians wide. */
static void make_rules(air_stage *stage) {
    const medium *air = &stage->air;
    const int by_phase = (int)ceil(3.4 / sqrt(1.0 - fabsf(air->anisotropy)));
    const int by_medium = air->all_bodies ? 24 : air->noise.amount > 0 ? 16 : air->layer_count > 0 ? 5 : 0;
    make_rule(&stage->rules[RULE_POINT], MAX(by_phase, by_medium));
    make_rule(&stage->rules[RULE_SPOT], MAX(MAX(by_phase, 7), by_medium));
    make_rule(&stage->rules[RULE_ROUGH], MAX(MAX(2 * by_phase, 12), by_medium));
    make_rule(&stage->rules[RULE_FAR], air->noise.amount > 0 && air->all_bodies ? 48 : 32);
}

/* How far a box about the eye can be scaled, and be all in the light: a power of two, or 0. */
static float largest_lit(const air_stage *stage, box unit, dvec3 to_light) {
    int low = -13, high = stage->camera.orthographic ? low : 20;
    while (low < high) {
        const int middle = high - (high - low) / 2;
        const double scale = ldexp(1, middle);
        if (box_escapes(stage->shadows, (box){dvec3_scale(unit.low, scale), dvec3_scale(unit.high, scale)},
                        to_light))
            low = middle;
        else
            high = middle - 1;
    }
    return low > -13 ? ldexpf(1, low) : 0;
}

static void add_sun(air_stage *stage, dvec3 direction, dvec3 color, bool shadows, size_t shadow_light) {
    const bool of_sky = shadow_light == SHADOW_SKY;
    if (!of_sky && dvec3_length(color) == 0)
        return;
    air_sun *sun = &stage->suns[stage->sun_count++];
    dvec3_store_floats(sun->direction, direction);
    dvec3_store_floats(sun->color, color);
    sun->strongest = sun->color[1] > sun->color[0];
    sun->strongest = sun->color[2] > sun->color[sun->strongest] ? 2 : sun->strongest;
    sun->dims_haze = of_sky;
    sun->shadows = shadows && stage->shadows;
    sun->shadow_light = shadow_light;
    sun->clearance = sun->lit_depth = INFINITY;
    if (sun->shadows) {
        const double longest = longest_ray(&stage->camera);
        sun->lit_depth = largest_lit(stage, lattice_bounds(&stage->camera), direction);
        sun->clearance =
            longest *
            largest_lit(stage, box_around((dvec3){0}, (dvec3){longest, longest, longest}), direction);
    }
    sun->column = sun->shadows || stage->air.shadowing > 0 || stage->air.colored ? stage->column_count++ : -1;
}

/* From outside, a beam is narrower than a few pixels for some way from its lamp. */
static void place_lamp(air_lamp *made, const camera_frame *camera, int lattice_shift) {
    const lamp *light = &made->source.light;
    const dvec3 position = dvec3_from_floats(light->position);
    const double range =
        light->inverse_range_squared > 0 ? 1 / sqrt((double)light->inverse_range_squared) : 1e18;
    const dvec3 halves[3] = {dvec3_scale(camera->right, range), dvec3_scale(camera->down, range),
                             dvec3_scale(camera->forward, range)};
    made->bounds = view_bounds_of(camera, position, halves);
    const view_bounds spot = view_bounds_of(camera, position, (dvec3[3]){0});
    const double cosine = light->cone_scale > 0 ? CLAMP(lamp_outer_cosine(light), 0, 1 - 1e-9) : 0;
    made->x = spot.left;
    made->y = spot.top;
    const dvec3 to_eye = dvec3_scale(camera->orthographic ? camera->forward : dvec3_normalize(position), -1);
    const bool in_beam = dvec3_dot(to_eye, dvec3_from_floats(light->direction)) > cosine;
    made->fine_radius =
        (1 << lattice_shift) * (in_beam || cosine == 0 ? 1 : 2 + cosine / sqrt(1 - cosine * cosine));
}

static rule_use rule_for(const lamp *light) {
    if (!(light->cone_scale > 0))
        return RULE_POINT;
    const float outer = lamp_outer_cosine(light);
    const bool narrow = outer > 0.87F, soft = light->cone_scale * (1 - outer) < 1.4F;
    return narrow && soft ? RULE_SPOT : RULE_ROUGH;
}

static rule_use far_rule_for(const medium *air, const lamp *light) {
    const double distance = dvec3_length(dvec3_from_floats(light->position));
    return air->all_bodies || distance > 3 * air->noise.octaves[0].width ? RULE_FAR : RULE_ROUGH;
}

static bool add_lamp(air_stage *stage, const lamp *light, size_t number, float strength, size_t *shadowed) {
    /* Forward scattering brightens the air well before a lamp. A cone keeps its nodes where they count. */
    const bool spot = light->cone_scale > 0;
    air_lamp made = {.source = {*light, &stage->rules[rule_for(light)], &stage->rules[RULE_ROUGH],
                                &stage->rules[far_rule_for(&stage->air, light)], NULL,
                                spot ? 1 : 1 + MAX(stage->air.anisotropy, 0)}};
    for (int c = 0; c < 3; c++)
        made.source.light.color[c] *= strength;
    place_lamp(&made, &stage->camera, stage->lattice_shift);
    if (made.bounds.back <= 0 || dvec3_length(dvec3_from_floats(made.source.light.color)) == 0)
        return true;
    if (light->shadows && stage->shadows) {
        made.rows = &stage->lamp_rows[(*shadowed)++];
        made.source.shadows = &made.rows->rows;

        if (!shadow_rows_start_lamp(made.rows, SHADOW_FIRST_LAMP + number, dvec3_from_floats(light->position),
                                    &stage->camera))
            return false;
    }
    return LIST_PUSH(&stage->lamps, made);
}

static bool add_lights(air_stage *stage, const brume_sun *sun, const brume_scattering *scattering,
                       const air_lights *lights) {
    add_sun(stage, dvec3_from_floats(stage->to_sun),
            dvec3_scale(dvec3_from_floats(sun->color), (double)sun->intensity * scattering->sun),
            sun->shadows, SHADOW_SUN);
    size_t shadowed = 0;
    for (size_t i = 0; i < lights->lamp_count && scattering->lamps > 0; i++) {
        const lamp *light = &lights->lamps[i];
        if (light->directional)
            add_sun(stage, dvec3_from_floats(light->position),
                    dvec3_scale(dvec3_from_floats(light->color), scattering->lamps), light->shadows,
                    SHADOW_FIRST_LAMP + i);
        else if (!add_lamp(stage, light, i, scattering->lamps, &shadowed))
            return false;
    }
    return true;
}

static bool make_slices_and_rows(air_stage *stage) {
    float lit_depth = INFINITY;
    double brightness = 0;
    for (const air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++) {
        lit_depth = MIN(sun->lit_depth, lit_depth);
        if (sun->shadows) /* 20 degrees from the phase function's peak */
            brightness += air_sun_brightness(sun, &stage->air, copysign(0.94, stage->air.anisotropy));
    }
    slices_make(&stage->slices, &stage->air, &stage->camera,
                stage->shadows ? shadow_caster_bounds(stage->shadows, &AFFINE_IDENTITY) : BOX_EMPTY,
                lit_depth, brightness / stage->white, stage->lattice_shift);
    return air_stage_need_grade(stage, 0);
}

/* Rays are about 1/135 of the picture's height apart. */
static int lattice_shift(const air_stage *stage) {
    const int32_t rays_down = 128,
                  size = MAX(MIN(stage->camera.width, stage->camera.height), stage->camera.cropped_from);
    int shift = FINEST_LATTICE;
    while (shift < FINEST_LATTICE + 2 && size >> (shift + 1) >= rays_down)
        shift++;
    return shift;
}

static void place_bodies(air_stage *stage, size_t count) {
    const camera_frame *camera = &stage->camera;
    const double spacing = (1 << stage->lattice_shift) / MIN(camera->focal_x, camera->focal_y);
    stage->hard_bodies = 0;
    for (size_t i = 0; i < count; i++) {
        air_body *body = &stage->bodies[i];
        const view_bounds b = stage->body_bounds[i] = view_bounds_of_body(camera, body);
        body->front = (float)(0.99 * b.front - 1e-3 * fabs(b.back));
        if (body->noise.amount == 0 && body->edge <= spacing * (camera->orthographic ? 1 : b.front))
            stage->hard_bodies |= (body_set)1 << i;
    }
}

bool air_stage_set(air_stage *stage, const kernel_set *kernels, const brume_view *view, const brume_fog *fog,
                   const camera_frame *camera, const air_lights *lights, const double *mirror) {
    stage->kernels = kernels;
    stage->camera = *camera;
    stage->shadows = lights->shadows;
    stage->air = medium_make(fog, view, camera, mirror, stage->bodies);
    stage->scatters = fog->scattering.enabled;
    stage->white = (float)power(2, CLAMP(-view->exposure, -40, 40));
    stage->lattice_shift = lattice_shift(stage);
    stage->sun_count = stage->column_count = stage->grades_made = 0;
    stage->lamps.count = 0;
    dvec3_store_floats(stage->to_sun, dvec3_normalize(dvec3_from_floats(view->sun.direction)));
    place_bodies(stage, fog->body_count);
    make_rules(stage);
    if (lights->to_sky && lights->shadows)
        add_sun(stage, dvec3_from_floats(lights->to_sky), (dvec3){0}, true, SHADOW_SKY);
    return (!stage->scatters || add_lights(stage, &view->sun, &fog->scattering, lights)) &&
           make_slices_and_rows(stage);
}

air_dimming air_stage_dimming(const air_stage *stage) {
    if (!stage || !stage->scatters)
        return (air_dimming){0};
    const float *extinction = stage->air.extinction;
    return (air_dimming){true, stage->air.shadowing > 0, {extinction[0], extinction[1], extinction[2]}};
}

void air_on_surfaces(const air_stage *stage, const float *x, const float *y, const float *depth, int count,
                     float *density, float *sun_depth) {
    stage->kernels->medium->sample(&stage->air, stage->to_sun, x, y, depth, count, density, sun_depth);
}
