#include "tests/render/studio.h"

static double total_light(const studio *s, int channel) {
    double total = 0;
    for (int32_t i = 0; i < s->width * s->height; i++)
        total += s->color[i][channel];
    return total;
}

/* A square of four pixels, with 400 units of red in all and 100 of blue. */
static studio lamp_at(int32_t width, int32_t height, double x, double y) {
    studio s = studio_open(width, height);
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = height;
    s.view.shading = BRUME_SHADING_PBR;
    s.view.sun.intensity = s.view.ambient[0] = s.view.ambient[1] = s.view.ambient[2] = 0;
    brume_material lamp = matte(0, 0, 0);
    lamp.emissive[0] = 100;
    lamp.emissive[2] = 25;
    studio_add_card(&s, (dvec3){x - width / 2.0, height / 2.0 - y, -1}, (dvec3){1, 0, 0}, (dvec3){0, 1, 0},
                    lamp);
    s.view.bloom = 0.25F;
    return s;
}

Test(bloom, keeps_the_total_wherever_the_light_is) {
    const double places[][2] = {{64, 40}, {1, 1}, {130, 76}, {37, 75}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        studio s = lamp_at(131, 77, places[i][0], places[i][1]);
        s.view.passes = 1 + (int32_t)i % 2;
        s.view.samples = 4;
        s.view.bloom = 0;
        studio_render(&s);
        const double red = total_light(&s, 0);
        s.view.bloom = 0.25F;
        studio_render(&s);
        cr_assert_float_eq(total_light(&s, 0) / red, 1, 0.003, "%g at %zu", total_light(&s, 0) / red, i);
        cr_assert_float_eq(total_light(&s, 2) * 4 / red, 1, 0.003);
        cr_assert_eq(total_light(&s, 1), 0);
        studio_close(&s);
    }
}

Test(bloom, moves_its_share_into_a_wide_round_glow_that_only_falls) {
    studio s = lamp_at(256, 256, 130, 130);
    studio_render(&s);
    cr_assert_float_eq(studio_pixel(&s, 130, 130)[0], 75, 1);
    for (int32_t x = 132; x < 250; x++)
        cr_assert_leq(studio_pixel(&s, x + 1, 130)[0], studio_pixel(&s, x, 130)[0]);
    cr_assert_gt(studio_pixel(&s, 200, 130)[0], 1e-4);
    cr_assert_float_eq(studio_pixel(&s, 130 + 25, 130)[0] / studio_pixel(&s, 130 - 21, 130 + 15)[0], 1, 0.2);
    studio_close(&s);
}

Test(bloom, leaves_an_even_picture_and_its_alpha_as_they_are) {
    studio s = studio_open(70, 45);
    studio_fill_view(&s, 1, matte(0.5F, 0.25F, 1));
    s.view.bloom = 0.5F;
    studio_render(&s);
    for (int32_t i = 0; i < 70 * 45; i++)
        expect_pixel(&s, i % 70, i / 70, (dvec3){0.5, 0.25, 1}, 1e-5);
    studio_close(&s);

    s = lamp_at(64, 64, 32, 32);
    s.view.transparent = true;
    studio_render(&s);
    cr_assert_eq(total_light(&s, 3), 4);
    expect_pixel(&s, 34, 32, (dvec3){0}, 0);
    studio_close(&s);
}
