#include "tests/render/studio.h"

#include <string.h>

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

/* Dense enough that most of it is cut off, and deep enough to overflow the stack before that. */
Test(blend, a_thicket_is_within_a_fifth_of_a_code_of_all_its_surfaces_mixed) {
    enum {
        CARDS = 150,
        SIZE = 40
    };
    studio s = studio_open(SIZE, SIZE);
    studio_fill_view(&s, 200, matte(0, 0, 1));
    struct {
        int left, top, size;
        float color[4];
    } cards[CARDS];
    for (int i = 0; i < CARDS; i++) {
        const int place = i * 67 % CARDS, size = (int)studio_random(&s, 8, 36);
        const int left = (int)studio_random(&s, -8, 24), top = (int)studio_random(&s, -8, 24);
        const brume_material leaf = glass((float)studio_random(&s, 0, 1), (float)(i % 2), 0,
                                          i % 37 ? (float)studio_random(&s, 0.05, 0.5) : 0.999F);
        cards[place].left = left, cards[place].top = top, cards[place].size = size;
        memcpy(cards[place].color, leaf.color, sizeof leaf.color);
        const double half = size / 2.0;
        studio_add_card(&s, (dvec3){left + half - SIZE / 2.0, SIZE / 2.0 - top - half, -1 - place},
                        (dvec3){half, 0, 0}, (dvec3){0, half, 0}, leaf);
    }
    for (s.view.samples = 1; s.view.samples <= 4; s.view.samples += 3) {
        studio_render(&s);
        for (int32_t i = 0; i < SIZE * SIZE; i++) {
            dvec3 expected = {0, 0, 1};
            for (int place = CARDS - 1; place >= 0; place--) {
                const int x = i % SIZE - cards[place].left, y = i / SIZE - cards[place].top;
                const double alpha =
                    MIN(x, y) >= 0 && MAX(x, y) < cards[place].size ? cards[place].color[3] : 0;
                expected = dvec3_add(dvec3_scale(expected, 1 - alpha),
                                     dvec3_scale(dvec3_from_floats(cards[place].color), alpha));
            }
            expect_pixel(&s, i % SIZE, i / SIZE, expected, 0.2 / 255 / 12.92 + 2e-6);
        }
    }
    studio_close(&s);
}

Test(blend, what_lies_behind_a_dense_stack_is_not_drawn) {
    studio s = studio_open(64, 64);
    for (int i = 0; i < 500; i++)
        studio_fill_view(&s, 1 + i, glass(1, 0.5F, 0, 0.5F));
    studio_render(&s);
    expect_pixel(&s, 30, 20, (dvec3){1, 0.5, 0}, 1e-6);
    cr_assert_lt(s.stats.triangles_rasterized, 50);
    studio_close(&s);
}
