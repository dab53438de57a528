/* The sun of a photographed sky, and what the camera sees in the sky's place. */
#include "fixture.h"

#include "tests/render/studio.h"

#include <string.h>

static const dvec3 TO_SUN = {0.48, 0.6, -0.64}, SUN_COLOR = {300, 240, 150};
static const double SKY = 0.25, SUN_DEGREES = 3;

static dvec3 disc_in_sky(dvec3 direction, double radius, dvec3 color) {
    return dvec3_dot(direction, TO_SUN) > cos(radius * PI / 180) ? color : (dvec3){SKY, SKY, SKY};
}
static dvec3 sunny(dvec3 direction) {
    return disc_in_sky(direction, SUN_DEGREES, SUN_COLOR);
}
static dvec3 softbox(dvec3 direction) {
    return disc_in_sky(direction, 15, (dvec3){100, 100, 100});
}
static dvec3 glint(dvec3 direction) {
    return disc_in_sky(direction, 1, (dvec3){12, 12, 12});
}

static studio under(color_field *field, int columns, int rows, int cell) {
    studio s = studio_open(17, 17);
    brume_context *context = make_context(BRUME_ISA_BEST, 1);
    brume_sky_destroy(s.sky);
    s.view.sky = s.sky = make_sky(context, field, columns, rows, cell);
    brume_context_destroy(context);
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.ambient_from_sky = true;
    return s;
}

Test(sky_sun, is_found_in_each_layout_and_turns_with_the_sky) {
    for (int cube = 0; cube < 2; cube++) {
        studio s = cube ? under(sunny, 6, 1, 96) : under(sunny, 2, 1, 192);
        brume_sun sun, turned;
        cr_assert(brume_sun_from_sky(&s.view, &sun));
        expect_color(dvec3_from_floats(sun.direction), TO_SUN, 0.003);
        expect_color(dvec3_from_floats(sun.color), (dvec3){1, 0.8, 0.5}, 1e-4);
        s.view.sky_rotation = 90; /* what was ahead is now on the left */
        s.view.sky_intensity = 2;
        s.view.up = BRUME_UP_Z;
        cr_assert(brume_sun_from_sky(&s.view, &turned));
        expect_color(dvec3_from_floats(turned.direction), (dvec3){TO_SUN.z, TO_SUN.x, TO_SUN.y}, 0.003);
        cr_assert_float_eq(turned.intensity, 2 * sun.intensity, 1e-5);
        studio_close(&s);
    }
}

Test(sky_sun, and_the_rest_of_the_sky_add_up_to_the_photograph) {
    studio s = under(sunny, 2, 1, 256);
    studio_aim(&s, (dvec3){0, 1, 1}, (dvec3){0});
    studio_add_card(&s, (dvec3){0}, (dvec3){1, 0, 0}, (dvec3){0, 0, -1}, matte(1, 1, 1));
    s.view.sun.from_sky = true;
    studio_render(&s);
    dvec3 sum = {0};
    for (int y = 0; y < 128; y++) {
        for (int x = 0; x < 512; x++) {
            const dvec3 d = panorama_direction((x + 0.5) / 512, (y + 0.5) / 256);
            sum = dvec3_add(sum, dvec3_scale(sunny(d), d.y * sqrt(1 - d.y * d.y) * PI / (256 * 256)));
        }
    }
    expect_pixel(&s, 8, 8, sum, 0.005); /* the dimmed sun, counted twice, would add 0.013 */
    studio_close(&s);
}

Test(sky_sun, is_not_a_softbox_a_glint_or_a_sky_that_is_no_image) {
    color_field *const fields[] = {softbox, glint, compass};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        studio s = under(fields[i], 2, 1, 128);
        cr_assert_not(brume_sun_from_sky(&s.view, &s.view.sun), "sky %zu", i);
        cr_assert_eq(s.view.sun.intensity, 0);
        studio_close(&s);
    }
    brume_view view = brume_view_defaults();
    cr_assert_not(brume_sun_from_sky(&view, &view.sun) || brume_sun_from_sky(NULL, &view.sun) ||
                  brume_sun_from_sky(&view, NULL));
}

Test(backdrop, a_colour_replaces_the_sky_for_the_camera_alone) {
    studio s = under(compass, 2, 1, 32);
    brume_material mirror = matte(1, 1, 1);
    mirror.metallic = 1;
    studio_add_card(&s, (dvec3){0, 0, -5}, (dvec3){1, 0, 0}, (dvec3){0, 1, 0}, mirror);
    s.view.shading = BRUME_SHADING_PBR;
    s.view.sky_intensity = 2;
    studio_render(&s);
    const dvec3 lit = dvec3_from_floats(studio_pixel(&s, 8, 8));
    s.view.backdrop = (brume_backdrop){BRUME_BACKDROP_COLOR, .color = {0.1F, 0.2F, 3}};
    studio_render(&s);
    expect_pixel(&s, 8, 8, lit, 0);
    expect_pixel(&s, 0, 0, (dvec3){0.1, 0.2, 3}, 1e-6);
    studio_close(&s);
}

static dvec3 right_half(dvec3 direction) {
    return direction.x > 0 ? (dvec3){1, 1, 1} : (dvec3){0};
}

Test(backdrop, a_blur_turns_an_edge_of_the_sky_into_a_gaussians_integral) {
    studio s = under(right_half, 2, 1, 128);
    s.view.camera.fov = 40;
    s.view.sky_intensity = 2;
    for (int blur = 3; blur <= 9; blur += 6) {
        s.view.backdrop = (brume_backdrop){BRUME_BACKDROP_BLURRED, .blur = (float)blur};
        studio_render(&s);
        for (int32_t x = 0; x < 17; x++) {
            const double degrees = atan(studio_ray(&s, x + 0.5, 8.5).direction.x) * 180 / PI;
            const double level = 1 + erf(degrees / blur / sqrt(2));
            expect_pixel(&s, x, 8, (dvec3){level, level, level}, 0.04);
        }
    }
    studio_close(&s);
}
