/* White, matte scenes under an even ambient of 1, where a pixel is the visible share of the sky. */
#include "tests/render/studio.h"

static studio open_floor(int32_t width, int32_t height, float radius) {
    studio s = studio_open(width, height);
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.sun.intensity = 0;
    s.view.ambient[0] = s.view.ambient[1] = s.view.ambient[2] = 1;
    s.view.occlusion = (brume_occlusion){.strength = 1, .radius = radius};
    studio_add_card(&s, (dvec3){0}, (dvec3){30, 0, 0}, (dvec3){0, 0, -30}, matte(1, 1, 1));
    return s;
}

typedef double hidden_share(dvec3 point);

/* Whether the pixel shows the floor, and is not beside an outline. */
static bool is_open_floor(const studio *s, int32_t x, int32_t y) {
    bool clear = true;
    for (int k = 0; k < 9; k++) {
        const int32_t near_x = x + k % 3 - 1, near_y = y + k / 3 - 1;
        const ray r = studio_ray(s, near_x + 0.5, near_y + 0.5);
        clear &= fabs(r.origin.y + r.direction.y * s->depth[near_y * s->width + near_x]) < 1e-3;
    }
    return clear;
}

static double worst_on_floor(const studio *s, hidden_share *exact) {
    double worst = 0;
    int count = 0;
    for (int32_t y = 1; y < s->height - 1; y++) {
        for (int32_t x = 1; x < s->width - 1; x++) {
            const bool clear = is_open_floor(s, x, y);
            const ray r = studio_ray(s, x + 0.5, y + 0.5);
            const dvec3 point = dvec3_add(r.origin, dvec3_scale(r.direction, s->depth[y * s->width + x]));
            if (clear)
                worst = fmax(worst, fabs(1 - studio_pixel(s, x, y)[0] - exact(point)));
            count += clear;
        }
    }
    cr_assert_gt(count, s->width * s->height / 4);
    return worst;
}

/* A ball of radius 1 that rests on the origin. */
static double hidden_by_ball(dvec3 p) {
    return pow(1 + p.x * p.x + p.z * p.z, -1.5);
}

static double hidden_by_nothing(dvec3 p) {
    (void)p;
    return 0;
}

/* An endless wall at z = 0, within a radius of 1: a segment of the unit disc. */
static double hidden_by_wall(dvec3 p) {
    const double d = fmin(p.z, 1);
    return (acos(d) - d * sqrt(1 - d * d)) / PI;
}

Test(occlusion, one_pass_is_within_a_tenth_beside_a_ball) {
    for (int view = 0; view < 3; view++) {
        studio s = open_floor(200, 150, 10);
        studio_add_ball(&s, (dvec3){0, 1, 0}, 1, matte(1, 1, 1));
        studio_aim(&s, view == 0 ? (dvec3){0, 3, 6} : (dvec3){2, 6, 3}, (dvec3){0, 0.5, 0});
        s.view.camera.projection = view == 2 ? BRUME_PROJECTION_ORTHOGRAPHIC : BRUME_PROJECTION_PERSPECTIVE;
        s.view.camera.ortho_height = 6;
        studio_render(&s);
        const double worst = worst_on_floor(&s, hidden_by_ball);
        cr_expect_lt(worst, 0.1, "%g in view %d", worst, view);
        studio_close(&s);
    }
}

static studio corner(int32_t width, int32_t height) {
    studio s = open_floor(width, height, 1);
    studio_add_card(&s, (dvec3){0, 5, 0}, (dvec3){30, 0, 0}, (dvec3){0, 5, 0}, matte(1, 1, 1));
    studio_aim(&s, (dvec3){0, 2, 4}, (dvec3){0, 0, 0.5});
    return s;
}

Test(occlusion, one_pass_keeps_to_its_radius_along_a_wall) {
    studio s = corner(200, 150);
    studio_render(&s);
    for (int32_t y = 70; y < 150; y++) {
        const ray r = studio_ray(&s, 100.5, y + 0.5);
        const double exact =
            hidden_by_wall(dvec3_add(r.origin, dvec3_scale(r.direction, -2 / r.direction.y)));
        cr_assert_float_eq(1 - studio_pixel(&s, 100, y)[0], exact, exact > 0 ? 0.1 : 0.02, "row %d", y);
    }
    studio_close(&s);
}

Test(occlusion, what_stands_far_in_front_leaves_no_halo) {
    studio s = open_floor(200, 150, 1);
    studio_add_ball(&s, (dvec3){0, 3, 3}, 0.6, matte(1, 1, 1));
    studio_aim(&s, (dvec3){0, 5, 6}, (dvec3){0, 2, 0});
    studio_render(&s);
    cr_assert_lt(worst_on_floor(&s, hidden_by_nothing), 0.005);
    for (int32_t i = 0; i < 200 * 150; i++)
        cr_assert(isinf(s.depth[i]) || s.color[i][0] > 0.93, "a convex ball has %g", s.color[i][0]);
    studio_close(&s);
}

/* By the ray tracer, in a spiral of directions. */
static double traced_hidden(const studio *s, dvec3 point, double radius) {
    const int rays = 512;
    int hidden = 0;
    for (int i = 0; i < rays; i++) {
        const double out = sqrt((i + 0.5) / rays), turn = i * 2.399963229728653;
        const dvec3 direction = {out * cos(turn), sqrt(1 - out * out), out * sin(turn)};
        hidden += studio_trace(s, (ray){point, direction}, 1e-4, radius, false).triangle != NULL;
    }
    return (double)hidden / rays;
}

static double worst_by_tracing(const studio *s) {
    double worst = 0, darkest = 0;
    for (int32_t y = 2; y < s->height; y += 5) {
        for (int32_t x = 2; x < s->width; x += 5) {
            const hit seen = studio_trace(s, studio_ray(s, x + 0.5, y + 0.5), 0, INFINITY, false);
            if (!is_open_floor(s, x, y))
                continue;
            const double exact = traced_hidden(s, seen.point, s->view.occlusion.radius);
            worst = fmax(worst, fabs(1 - studio_pixel(s, x, y)[0] - exact));
            darkest = fmax(darkest, exact);
        }
    }
    cr_assert_gt(darkest, 0.2);
    return worst;
}

Test(occlusion, one_pass_knows_how_thick_things_are) {
    const struct {
        const char *name;
        dvec3 center, extent;
    } boxes[] = {
        {"a thin panel", {0, 0.5, 0}, {0.6, 0.5, 0.02}},
        {"a table top", {0, 0.6, 0}, {0.9, 0.02, 0.5}},
        {"a wall that is seen edge on", {0, 0.5, -0.5}, {0.15, 0.5, 1.5}},
        {"a block beside the frame", {3.9, 0.5, 0}, {0.4, 0.5, 0.4}},
    };
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        studio s = open_floor(320, 240, 1);
        studio_add_box(&s, boxes[i].center, boxes[i].extent, matte(1, 1, 1));
        studio_aim(&s, (dvec3){0, 2.5, 4}, (dvec3){0, 0.3, 0});
        studio_render(&s);
        const double worst = worst_by_tracing(&s);
        cr_expect_lt(worst, 0.1, "%g for %s", worst, boxes[i].name);
        studio_close(&s);
    }
}

Test(occlusion, a_sheet_does_not_reach_back_to_the_solid_behind_it) {
    studio s = open_floor(200, 150, 1);
    studio_add_box(&s, (dvec3){0, -0.51, 0}, (dvec3){20, 0.5, 20}, matte(1, 1, 1));
    studio_add_card(&s, (dvec3){0, 2, 2}, (dvec3){0.7, 0, 0}, (dvec3){0, 0, -0.7}, matte(1, 1, 1));
    studio_aim(&s, (dvec3){0, 6, 5}, (dvec3){0, 0, 0});
    studio_render(&s);
    cr_assert_lt(worst_on_floor(&s, hidden_by_nothing), 0.005);
    studio_close(&s);
}

/* The same ball, with its centre at a height of 2. */
static double hidden_by_raised_ball(dvec3 p) {
    return 2 * pow(4 + p.x * p.x + p.z * p.z, -1.5);
}

Test(occlusion, many_passes_find_the_skys_visibility_from_what_is_out_of_view) {
    studio s = open_floor(32, 32, INFINITY);
    studio_add_ball(&s, (dvec3){0, 2, 0}, 1, matte(1, 1, 1));
    studio_aim(&s, (dvec3){0.5, 0.9, 0.1}, (dvec3){0.5, 0, 0});
    s.view.passes = 128;
    studio_render(&s);
    const double worst = worst_on_floor(&s, hidden_by_raised_ball);
    cr_assert_lt(worst, 0.03, "%g", worst);
    studio_close(&s);
}

Test(occlusion, many_passes_keep_to_a_radius_under_a_roof) {
    studio s = corner(48, 48);
    studio_add_card(&s, (dvec3){0, 2.5, 0}, (dvec3){30, 0, 0}, (dvec3){0, 0, 30}, matte(1, 1, 1));
    s.view.camera.fov = 25;
    s.view.passes = 64;
    studio_render(&s);
    const double worst = worst_on_floor(&s, hidden_by_wall);
    cr_assert_lt(worst, 0.06, "%g", worst);
    studio_close(&s);
}

Test(occlusion, dims_the_sky_by_its_strength_and_never_the_sun) {
    studio s = corner(64, 48);
    studio_render(&s);
    const double hidden = 1 - studio_pixel(&s, 32, 23)[0];
    cr_assert_gt(hidden, 0.2);
    s.view.occlusion.strength = 0.5F;
    s.view.sun = (brume_sun){.direction = {0, 1, 0}, .color = {1, 1, 1}, .intensity = 2};
    studio_render(&s);
    cr_assert_float_eq(studio_pixel(&s, 32, 23)[0], 3 - hidden / 2, 1e-4);
    studio_close(&s);
}

Test(occlusion, only_true_sky_visibility_dims_the_air_of_a_closed_room) {
    studio s = open_floor(8, 8, 1);
    brume_material black = matte(0, 0, 0);
    black.double_sided = true;
    studio_add_box(&s, (dvec3){0}, (dvec3){5, 5, 5}, black);
    studio_aim(&s, (dvec3){0, 2, 0}, (dvec3){0, 2, -1});
    s.view.camera.fov = 2;
    s.view.passes = 16;
    brume_fog *fog = &s.view.fog;
    fog->atmosphere.enabled = true;
    fog->atmosphere.sky_share = 0;
    fog->atmosphere.first.density = 0.2F;
    fog->atmosphere.color[0] = 1;
    studio_render(&s);
    cr_assert_float_eq(studio_pixel(&s, 4, 4)[0], 1 - exp(-1), 0.002, "%g", studio_pixel(&s, 4, 4)[0]);
    s.view.occlusion.radius = 100;
    studio_render(&s);
    cr_assert_lt(studio_pixel(&s, 4, 4)[0], 0.03, "%g", studio_pixel(&s, 4, 4)[0]);
    studio_close(&s);
}
