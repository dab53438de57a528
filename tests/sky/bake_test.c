#include "fixture.h"

#include "core/memory.h"
#include "core/numeric.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static brume_context *context;
static brume_sky *sky;
static brume_cubemap *baked;

static void set_up(void) {
    context = make_context(BRUME_ISA_BEST, 2);
}

static void tear_down(void) {
    brume_cubemap_destroy(baked);
    brume_sky_destroy(sky);
    brume_context_destroy(context);
}

TestSuite(sky_bake, .init = set_up, .fini = tear_down);

static void bake(int32_t size, float blur) {
    brume_cubemap_destroy(baked);
    cr_assert_eq(brume_cubemap_bake(context, sky, size, blur, &baked, NULL), BRUME_OK);
    cr_assert_eq(brume_cubemap_size(baked), size);
}

static size_t bytes_of(const brume_cubemap *cubemap) {
    return (size_t)(cubemap->texels.size + 2) * (size_t)(cubemap->texels.size + 2) * 6 * 3 * sizeof(float);
}

/* The mean cosine under a Gaussian in angle, by which blurring scales any linear function of direction. */
static double mean_cosine(double degrees) {
    double sum = 0, total = 0;
    for (int step = 0; step < 1800; step++) {
        const double angle = (step + 0.5) / 10,
                     weight = exp(-angle * angle / (2 * degrees * degrees)) * sin(angle * PI / 180);
        sum += weight * cos(angle * PI / 180);
        total += weight;
    }
    return sum / total;
}

Test(sky_bake, wide_blurs_are_gaussians_weighted_by_solid_angle) {
    sky = make_sky(context, compass, 2, 1, 64);
    const float blurs[] = {10, 30, 60, 180};
    for (size_t index = 0; index < COUNT_OF(blurs); index++) {
        bake(7, blurs[index]);
        const double scale = mean_cosine(blurs[index]);
        for (int at = 0; at < 6 * 49; at++) {
            const int face = at / 49, x = at % 7, y = at / 7 % 7;
            const dvec3 direction = face_direction(face, (x - 3) / 3.5, (y - 3) / 3.5);
            expect_color(dvec3_from_floats(cubemap_texel(&baked->texels, face, x, y)),
                         compass(dvec3_scale(direction, scale)), 0.002);
        }
    }
}

static dvec3 white_above(dvec3 direction) {
    return direction.y > 0 ? (dvec3){1, 1, 1} : (dvec3){0};
}

Test(sky_bake, a_sharp_horizon_becomes_the_normal_distribution_of_the_blur) {
    sky = make_sky(context, white_above, 2, 1, 256);
    const brume_cubemap *haze = sky_get_haze(sky);
    for (int at = 0; at < 6 * 32 * 32; at++) {
        const int face = at / 1024, x = at % 32, y = at / 32 % 32;
        const double degrees = asin(face_direction(face, (x - 15.5) / 16, (y - 15.5) / 16).y) * 180 / PI;
        const double share = erfc(-degrees / BRUME_DEFAULT_CUBEMAP_BLUR / sqrt(2)) / 2;
        expect_color(dvec3_from_floats(cubemap_texel(&haze->texels, face, x, y)),
                     (dvec3){share, share, share}, 0.004);
    }
    bake(BRUME_DEFAULT_CUBEMAP_SIZE, BRUME_DEFAULT_CUBEMAP_BLUR);
    cr_assert_arr_eq(baked->texels.rgb, haze->texels.rgb, bytes_of(haze));
}

static dvec3 polar_cap(dvec3 direction) {
    return direction.y > cos(PI / 6) ? (dvec3){1, 1, 1} : (dvec3){0};
}

Test(sky_bake, a_texel_far_wider_than_the_blur_is_the_mean_over_its_solid_angle) {
    sky = make_sky(context, polar_cap, 2, 1, 180);
    const double share = 2 * PI * (1 - cos(PI / 6)) / (4 * PI / 6);
    for (int blur = 0; blur <= 3; blur += 3) {
        bake(1, (float)blur);
        expect_color(cubemap_color(context, baked, (dvec3){0, 1, 0}), (dvec3){share, share, share}, 0.002);
    }
}

/* Two degrees across, and 60,000 in red. */
static dvec3 sunny(dvec3 direction) {
    return -direction.z > cos(PI / 180) ? (dvec3){60000, 30000, 0.5} : (dvec3){0.5, 0.5, 0.5};
}

Test(sky_bake, a_real_sun_warms_the_fog_and_does_not_flood_it) {
    sky = make_sky(context, sunny, 2, 1, 256);
    const dvec3 toward = cubemap_color(context, sky_get_haze(sky), (dvec3){0, 0, -1});
    cr_assert(toward.x > toward.y && toward.y > 0.55 && toward.x < 1.5, "%g %g", toward.x, toward.y);
    expect_color(cubemap_color(context, sky_get_haze(sky), (dvec3){0.5, 0, -1}), (dvec3){0.5, 0.5, 0.5},
                 1e-4);
}

static dvec3 daylight_in_nits(dvec3 direction) {
    return dvec3_scale(compass(direction), 8000);
}

Test(sky_bake, a_sky_that_is_bright_all_over_is_not_dimmed) {
    sky = make_sky(context, daylight_in_nits, 2, 1, 64);
    expect_color(cubemap_color(context, sky_get_haze(sky), (dvec3){1, 0, 0}), (dvec3){8000, 4000, 4000}, 40);
}

Test(sky_bake, a_flat_sky_keeps_its_colour_to_the_last_bit) {
    const brume_sky_options options = {.kind = BRUME_SKY_COLOR, .color = {0.1F, 0.7F, 300}};
    cr_assert_eq(brume_sky_create(context, &options, &sky, NULL), BRUME_OK);
    bake(5, 20);
    for (size_t at = 0; at < bytes_of(baked) / sizeof(float); at += 3)
        expect_color(dvec3_from_floats(baked->texels.rgb + at), dvec3_from_floats(options.color), 0);
}

Test(sky_bake, sizes_and_blurs_out_of_range_are_refused) {
    cr_assert_eq(brume_sky_create(context, NULL, &sky, NULL), BRUME_OK);
    cr_assert_eq(brume_cubemap_bake(context, sky, 0, 4, &baked, NULL), BRUME_ERROR_INVALID);
    cr_assert_eq(brume_cubemap_bake(context, sky, BRUME_MAX_BAKE_SIZE + 1, 4, &baked, NULL),
                 BRUME_ERROR_LIMIT);
    cr_assert_eq(brume_cubemap_bake(context, sky, 8, -1, &baked, NULL), BRUME_ERROR_INVALID);
    cr_assert_eq(brume_cubemap_bake(context, sky, 8, NAN, &baked, NULL), BRUME_ERROR_INVALID);
    cr_assert_null(baked);
}

Test(sky_bake, haze_and_light_have_the_same_bits_on_every_instruction_set_and_thread_count) {
    sky = make_sky(context, speckle, 2, 1, 20);
    const sky_light *light = sky_get_light(sky);
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++) {
        if (!brume_isa_available(isa))
            continue;
        brume_context *other_context = make_context(isa, isa == BRUME_ISA_PORTABLE ? 3 : 1);
        brume_sky *other = make_sky(other_context, speckle, 2, 1, 20);
        cr_assert_arr_eq(sky_get_haze(other)->texels.rgb, sky_get_haze(sky)->texels.rgb,
                         bytes_of(sky_get_haze(sky)));
        cr_assert_arr_eq(sky_get_light(other)->irradiance, light->irradiance, sizeof light->irradiance);
        const int32_t side = light->level_side[REFLECTION_LEVELS - 1],
                      texels = light->level_start[REFLECTION_LEVELS - 1] + side * side;
        cr_assert_arr_eq(sky_get_light(other)->reflection, light->reflection,
                         (size_t)texels * sizeof *light->reflection);
        brume_sky_destroy(other);
        brume_context_destroy(other_context);
    }
}
