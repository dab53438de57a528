/* The lookups are inline, so this file builds them for four lanes. */
#define KERNEL_LANES 4
#define SIMDE_NO_NATIVE

#include "fixture.h"

#include "core/numeric.h"
#include "kernels/sky/sky_light_lookup.h"

#include <criterion/criterion.h>

static brume_context *context;
static brume_sky *sky;

static void set_up(void) {
    context = make_context(BRUME_ISA_BEST, 1);
}

static void tear_down(void) {
    brume_sky_destroy(sky);
    brume_context_destroy(context);
}

TestSuite(sky_light, .init = set_up, .fini = tear_down);

static vf3 in_lanes(dvec3 v) {
    return vf3_set((float[]){(float)v.x, (float)v.y, (float)v.z});
}

static dvec3 irradiance(dvec3 normal) {
    const harmonics bands = sky_harmonics(sky_get_light(sky), (float[]){1, 1, 1}, 1);
    const vf3 color = sky_irradiance(&bands, in_lanes(normal));
    return (dvec3){color.x[1], color.y[1], color.z[1]};
}

static dvec3 reflection(dvec3 direction, double roughness) {
    const vf3 color = sky_reflection(sky_get_light(sky), in_lanes(direction), vf_set((float)roughness));
    return (dvec3){color.x[2], color.y[2], color.z[2]};
}

Test(sky_light, a_flat_sky_gives_its_own_colour_for_any_lane_values) {
    const brume_sky_options options = {.kind = BRUME_SKY_COLOR, .color = {0.25F, 0, 3}};
    cr_assert_eq(brume_sky_create(context, &options, &sky, NULL), BRUME_OK);
    const dvec3 color = {0.25, 0, 3};
    for (int index = 0; index < 50; index++) {
        expect_color(irradiance(spiral_direction(index, 50)), color, 1e-5);
        expect_color(reflection(spiral_direction(index, 50), index / 49.0), color, 1e-5);
    }
    const double wild[] = {0, NAN, INFINITY, -1e30};
    for (int index = 0; index < 256; index++)
        expect_color(
            reflection((dvec3){wild[index % 4], wild[index / 4 % 4], wild[index / 16 % 4]}, wild[index / 64]),
            color, 1e-5);
}

/* Uses every term of the first three bands. */
static dvec3 lumpy(dvec3 d) {
    return (dvec3){1 + d.x * d.y + 0.4 * d.z, 0.2 + d.x * d.x + 0.3 * d.y * d.z,
                   1.2 - d.y * d.y + 0.2 * (d.z * d.x + d.x + d.y)};
}

/* The mean of `lumpy` under a GGX lobe, which at roughness 1 is the cosine. */
static dvec3 integrate(dvec3 axis, double roughness) {
    const double alpha_squared = pow(roughness, 4);
    dvec3 sum = {0};
    double total = 0;
    for (int index = 0; index < 3000; index++) {
        const dvec3 light = spiral_direction(index, 3000);
        const double n_dot_h = dvec3_dot(axis, dvec3_normalize(dvec3_add(axis, light)));
        const double weight =
            fmax(dvec3_dot(axis, light), 0) / pow(n_dot_h * n_dot_h * (alpha_squared - 1) + 1, 2);
        sum = dvec3_add(sum, dvec3_scale(lumpy(light), weight));
        total += weight;
    }
    return dvec3_scale(sum, 1 / total);
}

Test(sky_light, irradiance_and_reflections_match_their_integrals) {
    sky = make_sky(context, lumpy, 2, 1, 160);
    for (int index = 0; index < 24; index++) {
        const dvec3 direction = spiral_direction(index, 24);
        expect_color(irradiance(direction), integrate(direction, 1), 0.003);
        expect_color(reflection(direction, 0), lumpy(direction), 0.005);
        const double roughness = 0.4 + index % 7 / 10.0;
        expect_color(reflection(direction, roughness), integrate(direction, roughness), 0.03);
    }
}

static dvec3 one_window(dvec3 direction) {
    return direction.x > 0.95 ? (dvec3){5, 5, 5} : (dvec3){0};
}

Test(sky_light, one_bright_window_casts_no_negative_light) {
    sky = make_sky(context, one_window, 2, 1, 32);
    for (int index = 0; index < 200; index++)
        cr_assert_geq(irradiance(spiral_direction(index, 200)).x, 0);
    cr_assert_float_eq(irradiance((dvec3){1, 0, 0}).x, 5 * (1 - 0.95 * 0.95), 0.04);
}
