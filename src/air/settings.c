#include "air/settings.h"

#include "core/arguments.h"
#include "core/numeric.h"

#define LARGEST 1e9

static bool is_within(double value, double lowest, double highest) {
    return value >= lowest && value <= highest;
}

static brume_status check_noise(const brume_noise *noise, brume_error *error) {
    TRY(CHECK_RESERVED(noise, "noise", error));
    if (!noise->enabled)
        return BRUME_OK;
    if (!is_within(noise->amount, 0, 1))
        return FAIL_INVALID(error, "noise.amount is %g, but must be from 0 to 1", noise->amount);
    if (!is_within(noise->size, 1e-6F, LARGEST))
        return FAIL_INVALID(error, "noise.size is %g, but must be from 1e-06 to %g", noise->size, LARGEST);
    for (int k = 0; k < 3; k++)
        if (!is_within(noise->wind[k], -LARGEST, LARGEST))
            return FAIL_INVALID(error, "noise.wind must be within %g of 0", LARGEST);
    return BRUME_OK;
}

static brume_status check_box(const brume_body *body, brume_error *error) {
    for (int k = 0; k < 3; k++) {
        const dvec3 axis = dvec3_from(body->axes[k]);
        if (!is_within(body->size[k], 0, LARGEST))
            return FAIL_INVALID(error, "size must be from 0 to %g", LARGEST);
        if (!is_within(dvec3_length(axis), 0.999, 1.001) ||
            !is_within(dvec3_dot(axis, dvec3_from(body->axes[(k + 1) % 3])), -0.001, 0.001))
            return FAIL_INVALID(error, "axes must be unit vectors at right angles");
    }
    return BRUME_OK;
}

static brume_status check_body(const brume_body *body, brume_error *error) {
    TRY(CHECK_RESERVED(body, "body", error));
    if ((unsigned)body->shape > BRUME_BODY_SPHERE)
        return FAIL_INVALID(error, "shape %d is not a shape", (int)body->shape);
    if (!is_within(body->density, -LARGEST, LARGEST))
        return FAIL_INVALID(error, "density is %g, but must be within %g of 0", body->density, LARGEST);
    if (!is_within(body->edge, 0, LARGEST))
        return FAIL_INVALID(error, "edge is %g, but must be from 0 to %g", body->edge, LARGEST);
    for (int k = 0; k < 3; k++) {
        if (!is_within(body->center[k], -1e15, 1e15))
            return FAIL_INVALID(error, "center must be within 1e+15 of 0");
        if (!is_within(body->color[k], 0, LARGEST))
            return FAIL_INVALID(error, "color must be from 0 to %g", LARGEST);
    }
    if (body->shape == BRUME_BODY_BOX)
        TRY(check_box(body, error));
    else if (!is_within(body->radius, 0, LARGEST))
        return FAIL_INVALID(error, "radius is %g, but must be from 0 to %g", body->radius, LARGEST);
    return check_noise(&body->noise, error);
}

brume_status medium_check(const brume_fog *fog, brume_error *error) {
    brume_status status = check_noise(&fog->noise, error);
    if (status != BRUME_OK) {
        error_prefix(error, "fog.atmosphere");
        return status;
    }
    if (fog->body_count > BRUME_MAX_BODIES)
        return FAIL(error, BRUME_ERROR_LIMIT, "fog.atmosphere.bodies has %zu bodies, but the limit is %d",
                    fog->body_count, BRUME_MAX_BODIES);
    if (fog->body_count > 0 && !fog->bodies)
        return FAIL_INVALID(error, "fog.bodies is NULL, but body_count is %zu", fog->body_count);
    for (size_t i = 0; i < fog->body_count && status == BRUME_OK; i++) {
        status = check_body(&fog->bodies[i], error);
        if (status != BRUME_OK)
            error_prefix(error, "fog.atmosphere.bodies[%zu]", i);
    }
    return status;
}

/* Each octave's lattice is turned another way, and the widths share no multiple, so no grid shows. The
 * amplitudes make about a tenth of the field a gap, and a tenth twice as dense. */
static noise_field make_noise(const brume_noise *noise, const brume_view *view, dvec3 eye) {
    static const double turn[3][3] = {{0.36, 0.48, -0.8}, {-0.8, 0.6, 0}, {0.48, 0.64, 0.6}};
    static const double widths[NOISE_OCTAVES] = {0.75, 0.75 / 2.13, 0.75 / 4.57, 0.75 / 9.71};
    static const float amplitudes[NOISE_OCTAVES] = {1.25F, 0.7F, 0.4F, 0.22F};
    noise_field field = {.amount = noise->enabled ? noise->amount : 0};
    if (field.amount == 0)
        return field;
    const dvec3 origin = dvec3_sub(eye, dvec3_scale(dvec3_from_floats(noise->wind), view->time));
    dvec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint32_t random = noise->seed;
    for (int i = 0; i < NOISE_OCTAVES; i++) {
        noise_octave *octave = &field.octaves[i];
        octave->amplitude = amplitudes[i];
        octave->width = (float)(widths[i] * noise->size);
        for (int k = 0; k < 3; k++) {
            axes[k] =
                (dvec3){dvec3_dot(dvec3_from(turn[0]), axes[k]), dvec3_dot(dvec3_from(turn[1]), axes[k]),
                        dvec3_dot(dvec3_from(turn[2]), axes[k])};
            const dvec3 row = dvec3_scale(upright_to_world(view->up, axes[k]), 1 / (widths[i] * noise->size));
            random = (random ^ random >> 15) * 0x2c1b3c6dU + 0x9e3779b9U;
            const double exact = dvec3_dot(row, origin) + (random >> 24) / 256.0, whole = floor(exact);
            dvec3_store_floats(octave->rows[k], row);
            octave->fraction[k] = (float)(exact - whole);
            octave->cell[k] = (uint32_t)(int64_t)fmod(whole, 0x1p32) + random;
        }
    }
    return field;
}

static air_body make_body(const brume_body *body, const brume_view *view, dvec3 eye) {
    air_body made = {.density = body->density,
                     .edge = body->edge,
                     .noise = make_noise(&body->noise, view, eye),
                     .sphere = body->shape == BRUME_BODY_SPHERE};
    dvec3_store_floats(made.center, dvec3_sub(dvec3_from(body->center), eye));
    float thinnest = INFINITY;
    for (int k = 0; k < 3; k++) {
        dvec3_store_floats(made.axes[k],
                           made.sphere ? (dvec3){k == 0, k == 1, k == 2} : dvec3_from(body->axes[k]));
        made.half_size[k] = (float)(made.sphere ? body->radius : body->size[k] / 2);
        made.color[k] = body->color[k];
        thinnest = MIN(thinnest, made.half_size[k]);
    }
    /* A frayed edge is never hard, as its outline would be finer than anything that samples it. */
    made.erosion = made.noise.amount * MIN(thinnest, body->noise.size);
    made.edge = MAX(made.edge, made.erosion / 3);
    made.inverse_edge = 1 / MAX(made.edge, 1e-20F);
    return made;
}

static void add_layer(medium *air, const brume_fog_layer *layer, dvec3 up, dvec3 eye) {
    if (layer->falloff == 0 || layer->density == 0) {
        air->even_density += layer->density;
        return;
    }
    air_layer *made = &air->layers[air->layer_count++];
    const double log_density =
        natural_log(layer->density) - layer->falloff * (dvec3_dot(up, eye) - layer->base);
    made->log_density = (float)CLAMP(log_density / LN_2, -1e18, 1e18);
    dvec3_store_floats(made->gradient, dvec3_scale(up, -layer->falloff / LN_2));
}

medium medium_make(const brume_fog *fog, const brume_view *view, const camera_frame *camera,
                   const double *mirror, air_body *bodies) {
    const brume_atmosphere *from = &fog->atmosphere;
    const dvec3 eye = camera->position, up = upright_to_world(view->up, (dvec3){0, 1, 0});
    medium air = {.rays = camera_rays(camera),
                  .start = from->start,
                  .mirrored = mirror,
                  .noise = make_noise(&fog->noise, view, eye),
                  .bodies = bodies,
                  .extinction = {from->extinction[0], from->extinction[1], from->extinction[2]},
                  .brightest = 1,
                  .opacity = from->opacity,
                  .sky_opacity = from->opacity * from->sky,
                  .anisotropy = fog->scattering.anisotropy,
                  .shadowing = fog->scattering.enabled ? fog->scattering.shadowing : 0,
                  .reach = fog->scattering.reach};
    if (mirror) {
        dvec3_store_floats(air.mirror, dvec3_from(mirror));
        air.mirror[3] = (float)(dvec3_dot(dvec3_from(mirror), eye) + mirror[3]);
    }
    add_layer(&air, &from->first, up, eye);
    add_layer(&air, &from->second, up, eye);
    for (size_t i = 0; i < fog->body_count; i++) {
        const air_body *body = &bodies[i];
        bodies[i] = make_body(&fog->bodies[i], view, eye);
        air.all_bodies |= (body_set)(body->density != 0) << i;
        air.plain_bodies |= (body_set)(body->density > 0 && body->noise.amount == 0) << i;
        air.colored |=
            body->density > 0 && (body->color[0] != 1 || body->color[1] != 1 || body->color[2] != 1);
        air.brightest = MAX(MAX(body->color[0], body->color[1]), MAX(body->color[2], air.brightest));
    }
    const bool tinted = air.extinction[0] != air.extinction[1] || air.extinction[0] != air.extinction[2];
    air.channels = tinted || air.colored ? 3 : 1;
    return air;
}
