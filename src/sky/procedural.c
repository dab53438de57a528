/* The skies that need no image. */
#include "core/error.h"
#include "core/numeric.h"
#include "core/space.h"
#include "sky/source.h"

#include <string.h>

brume_sky_options brume_sky_defaults(void) {
    return (brume_sky_options){
        .color = {0.5F, 0.5F, 0.5F},
        .zenith = {0.16F, 0.29F, 0.56F},
        .horizon = {0.62F, 0.68F, 0.75F},
        .ground = {0.2F, 0.2F, 0.21F},
        .horizon_width = 14,
        .sun_direction = {-0.35F, 0.75F, 0.56F},
        .glow = {1, 0.9F, 0.74F},
        .glow_width = 25,
        .sun_color = {4, 3.7F, 3.1F},
        .sun_size = 1.5F,
    };
}

static brume_status check_color(const float color[3], const char *name, brume_error *error) {
    for (int channel = 0; channel < 3; channel++)
        if (!(color[channel] >= 0 && color[channel] <= MAX_RADIANCE))
            return FAIL_INVALID(error, "sky.%s must be from 0 to %g, not %g", name, MAX_RADIANCE,
                                color[channel]);
    return BRUME_OK;
}

static brume_status check_angle(float angle, float low, float high, const char *name, brume_error *error) {
    if (!(angle >= low && angle <= high))
        return FAIL_INVALID(error, "sky.%s must be from %g to %g degrees, not %g", name, low, high, angle);
    return BRUME_OK;
}

static brume_status check_gradient(const brume_sky_options *options, brume_error *error) {
    TRY(check_color(options->zenith, "zenith", error));
    TRY(check_color(options->horizon, "horizon", error));
    TRY(check_color(options->ground, "ground", error));
    TRY(check_color(options->glow, "glow", error));
    TRY(check_color(options->sun_color, "sun_color", error));
    TRY(check_angle(options->horizon_width, 0.1F, 80, "horizon_width", error));
    TRY(check_angle(options->glow_width, 0.1F, 160, "glow_width", error));
    TRY(check_angle(options->sun_size, 0, 45, "sun_size", error));
    if (!floats_are_finite(options->sun_direction, 3) ||
        dvec3_length(dvec3_from_floats(options->sun_direction)) == 0)
        return FAIL_INVALID(error, "sky.sun_direction must be finite and not zero");
    return BRUME_OK;
}

brume_status source_from_color(const float color[3], sky_source *source, brume_error *error) {
    TRY(check_color(color, "color", error));
    *source = (sky_source){.form = SKY_FLAT, .color = {color[0], color[1], color[2]}};
    return BRUME_OK;
}

static double sine_squared(double angle) {
    return sin_degrees(angle) * sin_degrees(angle);
}

/* The k for which (1 - s) / (1 + k s) is a half when s is the squared sine of `angle`. */
static float sharpness(double angle) {
    return (float)(1 / sine_squared(angle) - 2);
}

/* The disc fades over the outer fifth of its radius, and its halo is half as bright one diameter out. */
static void place_sun(sky_gradient *gradient, const brume_sky_options *options) {
    const double diameter = MAX(options->sun_size, 0.001), rim = sine_squared(diameter / 4);
    const double slope = 1 / (rim - sine_squared(diameter / 5));
    memcpy(gradient->sun_color, options->sun_color, sizeof gradient->sun_color);
    gradient->disc_slope = (float)slope;
    gradient->disc_center = (float)(rim * slope);
    gradient->halo_sharpness = sharpness(diameter / 2);
}

brume_status source_from_gradient(const brume_sky_options *options, sky_source *source, brume_error *error) {
    TRY(check_gradient(options, error));
    sky_gradient gradient = {.horizon_sharpness = sharpness(options->horizon_width),
                             .glow_sharpness = sharpness(options->glow_width / 2)};
    for (int channel = 0; channel < 3; channel++) {
        gradient.zenith[channel] = sqrtf(options->zenith[channel]);
        gradient.horizon[channel] = sqrtf(options->horizon[channel]);
        gradient.ground[channel] = sqrtf(options->ground[channel]);
        gradient.glow[channel] = sqrtf(options->glow[channel]);
    }
    dvec3_store_floats(gradient.sun_direction, dvec3_normalize(dvec3_from_floats(options->sun_direction)));
    if (options->sun_size > 0)
        place_sun(&gradient, options);
    *source = (sky_source){.form = SKY_GRADIENT, .gradient = gradient};
    return BRUME_OK;
}
