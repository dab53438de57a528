/* The floor that shows nothing but a shadow. */
#include "tests/render/studio.h"

#include <string.h>

enum {
    SIZE = 96
};

/* A ball of radius 1 on a floor at a height of 3, before a white backdrop. */
static studio ball_on_floor(int32_t size) {
    studio s = studio_open(size, size);
    studio_add_ball(&s, (dvec3){5, 4, -2}, 1, matte(1, 0, 0));
    studio_aim(&s, (dvec3){5, 4.5, 4}, (dvec3){5, 3, -2});
    s.view.backdrop = (brume_backdrop){.type = BRUME_BACKDROP_COLOR, .color = {1, 1, 1}};
    s.view.floor = (brume_floor){.height = 3, .shadow = 1};
    return s;
}

/* Returns how far from the ball's foot a pixel's ray meets the floor, `reach` along it. */
static double meet_floor(const studio *s, int32_t x, int32_t y, double *reach) {
    const ray r = studio_ray(s, x + 0.5, y + 0.5);
    *reach = (3 - r.origin.y) / r.direction.y;
    return hypot(r.origin.x + r.direction.x * *reach - 5, r.origin.z + r.direction.z * *reach + 2);
}

Test(floor_shadow, is_the_balls_occlusion_under_it_and_fades_to_nothing) {
    studio s = ball_on_floor(SIZE);
    studio_render(&s);
    int under = 0;
    for (int32_t i = 0; i < SIZE * SIZE; i++) {
        const int32_t x = i % SIZE, y = i / SIZE;
        if (s.depth[i] < INFINITY) {
            expect_pixel(&s, x, y, (dvec3){1, 0, 0}, 0);
            cr_assert_lt(s.depth[i], 6.2, "the floor has a depth");
            continue;
        }
        double reach;
        const double aside = meet_floor(&s, x, y, &reach);
        const double shadow = 1 - s.color[i][0], exact = pow(1 + aside * aside, -1.5);
        if (reach < 0 || aside > 4)
            cr_assert_eq(shadow, 0);
        else if (aside < 1)
            cr_assert_float_eq(shadow, exact, 0.07, "%g at %g m, not %g", shadow, aside, exact);
        else
            cr_assert(shadow >= 0 && shadow < exact + 0.07);
        under += reach > 0 && aside < 1;
    }
    cr_assert_gt(under, 30);
    studio_close(&s);
}

/* Returns how many pixels are shaded. The shadow reaches at least 2.7 m from the ball. */
static int expect_whole_shadow(studio *s, dvec3 eye, dvec3 look_at) {
    studio_aim(s, eye, look_at);
    studio_render(s);
    int shaded = 0;
    for (int32_t at = 0; at < s->width * s->height; at++) {
        const int32_t x = at % s->width, y = at / s->width;
        double reach;
        const double aside = meet_floor(s, x, y, &reach);
        if (s->depth[at] < INFINITY || (reach > 0 && aside > 2.7))
            continue;
        cr_assert_eq((s->color[at][0] < 1), (reach > 0), "at (%d, %d)", x, y);
        shaded += reach > 0;
    }
    return shaded;
}

Test(floor_shadow, is_whole_in_every_tile_from_any_side) {
    studio s = ball_on_floor(200);
    for (int i = 0; i < 12; i++) {
        const dvec3 eye = {5 + (3 + i) * cos_degrees(i * 37), 3.5 + i % 4, (3 + i) * sin_degrees(i * 37) - 2};
        cr_assert_gt(expect_whole_shadow(&s, eye, (dvec3){5, 3, -2}), 0);
    }
    cr_assert_eq(expect_whole_shadow(&s, (dvec3){5, 2.5, -1}, (dvec3){5, 1, -2}), 0,
                 "seen from under the floor");
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = 16;
    for (int i = 0; i < 10; i++)
        cr_assert_gt(
            expect_whole_shadow(&s, (dvec3){3 + i / 2.0, 30, i / 2.0}, (dvec3){3 + i / 2.0, 3, i / 2.0 - 4}),
            2000);
    studio_close(&s);
}

/* The tile's lower corners fall short of the shadow, and its upper ones look up and back. */
Test(floor_shadow, shows_in_a_tile_that_the_horizon_crosses) {
    studio s = ball_on_floor(64);
    s.view.camera.fov = 150;
    cr_assert_gt(expect_whole_shadow(&s, (dvec3){-5, 6, -2}, (dvec3){5, 14.4, -2}), 0);
    studio_close(&s);
}

Test(floor_shadow, is_alpha_when_transparent_and_unseen_from_below) {
    studio s = ball_on_floor(SIZE);
    studio_render(&s);
    static float opaque[SIZE * SIZE][4];
    memcpy(opaque, s.color, sizeof opaque);
    s.view.transparent = true;
    studio_render(&s);
    for (int32_t i = 0; i < SIZE * SIZE; i++)
        cr_assert_float_eq(s.color[i][1] * s.color[i][3] + 1 - s.color[i][3], opaque[i][1], 1e-6);
    s.view.camera.position[1] = 2;
    studio_render(&s);
    for (int32_t i = 0; i < SIZE * SIZE; i++)
        cr_assert_eq(s.color[i][3], s.depth[i] < INFINITY);
    studio_close(&s);
}
