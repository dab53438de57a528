#include "tests/render/studio.h"

static brume_material glass(float red, float green, float blue, float alpha) {
    brume_material material = matte(red, green, blue);
    material.color[3] = alpha;
    material.alpha_mode = BRUME_ALPHA_BLEND;
    return material;
}

Test(blend, any_number_of_panes_mix_in_the_order_of_their_depth) {
    enum {
        PANES = 41
    };
    studio s = studio_open(70, 9);
    for (int i = 0; i < PANES; i++) {
        const int place = i * 17 % PANES;
        studio_fill_view(&s, 1 + place * 0.01, glass((float)place / PANES, (float)(place % 2), 0, 0.1F));
    }
    studio_fill_view(&s, 2, matte(0, 0, 1));
    studio_fill_view(&s, 3, glass(1, 1, 1, 0.9F));
    dvec3 expected = {0, 0, 1};
    for (int place = PANES - 1; place >= 0; place--)
        expected = dvec3_add(dvec3_scale(expected, 0.9), (dvec3){0.1 * place / PANES, 0.1 * (place % 2), 0});
    for (s.view.samples = 1; s.view.samples <= 4; s.view.samples += 3) {
        studio_render(&s);
        for (int32_t i = 0; i < 70 * 9; i++) {
            expect_pixel(&s, i % 70, i / 70, expected, 1e-5);
            cr_assert_float_eq(s.depth[i], 2, 1e-5);
        }
    }
    studio_close(&s);
}

Test(blend, panes_that_cross_change_order_where_they_do) {
    studio s = studio_open(32, 8);
    studio_fill_view(&s, 20, glass(1, 0, 0, 0.5F));
    studio_add_card(&s, (dvec3){0, 0, -20}, (dvec3){16, 0, 5}, (dvec3){0, 4, 0}, glass(0, 1, 0, 0.5F));
    studio_render(&s);
    expect_pixel(&s, 15, 3, (dvec3){0.5, 0.25, 0}, 1e-6);
    expect_pixel(&s, 16, 3, (dvec3){0.25, 0.5, 0}, 1e-6);
    cr_assert(isinf(s.depth[16]));
    studio_close(&s);
}

Test(blend, a_transparent_picture_has_straight_alpha) {
    studio s = studio_open(200, 8);
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = 8;
    s.view.sky = NULL;
    s.view.samples = 4;
    s.view.transparent = true;
    studio_add_card(&s, (dvec3){-90, 0, -2}, (dvec3){4.5, 0, 0}, (dvec3){0, 9, 0}, matte(1, 0.5F, 0));
    studio_add_card(&s, (dvec3){0, 0, -2}, (dvec3){4.5, 0, 0}, (dvec3){0, 9, 0}, glass(1, 0.5F, 0, 0.4F));
    studio_render(&s);
    static const struct {
        int32_t x;
        double alpha;
    } pixels[] = {{0, 0}, {5, 0.5}, {10, 1}, {95, 0.2}, {100, 0.4}, {120, 0}, {199, 0}};
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        cr_assert_float_eq(studio_pixel(&s, pixels[i].x, 3)[3], pixels[i].alpha, 1e-6);
        expect_pixel(&s, pixels[i].x, 3, pixels[i].alpha > 0 ? (dvec3){1, 0.5, 0} : (dvec3){0}, 1e-6);
    }
    studio_close(&s);
}
