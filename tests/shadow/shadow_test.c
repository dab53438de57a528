#include "tests/render/studio.h"

#include <string.h>

/* A white floor under a sun of 1 and no ambient, so a pixel is the sun's height where it is lit, and else 0.
 */
static studio sunny_floor(double scale, dvec3 sun) {
    studio s = studio_open(160, 96);
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.sun.shadows = true;
    memset(s.view.ambient, 0, sizeof s.view.ambient);
    dvec3_store_floats(s.view.sun.direction, sun);
    studio_add_card(&s, (dvec3){0}, (dvec3){60 * scale, 0, 0}, (dvec3){0, 0, -60 * scale}, matte(1, 1, 1));
    studio_aim(&s, (dvec3){scale, 5 * scale, 9 * scale}, (dvec3){0});
    return s;
}

/* 1 or 0 when the floor is all lit or all shaded within `reach` of the point, and otherwise -1. */
static int traced_light(const studio *s, dvec3 point, double reach) {
    int lit = 0;
    for (int i = 0; i < 9; i++) {
        const int row = i / 3;
        const ray to_sun = {dvec3_add(point, (dvec3){reach * (i % 3 - 1), 0, reach * (row - 1)}),
                            dvec3_from_floats(s->view.sun.direction)};
        lit += !studio_trace(s, to_sun, reach * 1e-3, INFINITY, false).triangle;
    }
    return lit % 9 ? -1 : lit / 9;
}

static void expect_traced_shadows(studio *s, double pixel_size, double per_depth) {
    studio_render(s);
    int counts[2] = {0}, soft = 0;
    const double full = s->view.sun.direction[1];
    for (int32_t i = 0; i < s->width * s->height; i++) {
        const int32_t x = i % s->width, y = i / s->width;
        const hit seen = studio_trace(s, studio_ray(s, x + 0.5, y + 0.5), 0, INFINITY, true);
        if (seen.triangle == NULL || seen.triangle->material != 0 ||
            fabs(s->depth[i] - seen.distance) > 0.01 * seen.distance)
            continue;
        soft += s->color[i][0] > 0.2 * full && s->color[i][0] < 0.8 * full;
        const int lit =
            i % 5 ? -1 : traced_light(s, seen.point, 6 * (pixel_size + per_depth * seen.distance) / full);
        if (lit >= 0) {
            expect_pixel(s, x, y, dvec3_scale((dvec3){full, full, full}, lit), 1e-4);
            counts[lit]++;
        }
    }
    cr_assert(counts[0] > 20 && counts[1] > 200 && soft > 50, "%d shaded, %d lit, %d soft", counts[0],
              counts[1], soft);
    studio_close(s);
}

static void add_roof(studio *s, double scale, double height) {
    const dvec3 sun = dvec3_from_floats(s->view.sun.direction);
    studio_add_card(s, dvec3_scale(sun, height * scale / sun.y), (dvec3){3 * scale, 0, 0},
                    (dvec3){0, 0, -4 * scale}, matte(1, 0, 0));
}

Test(shadow, falls_where_a_ray_tracer_puts_it_at_every_scale) {
    static const double scales[] = {0.001, 1, 300};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        studio s = sunny_floor(scales[i], (dvec3){0.6, 0.8, 0});
        add_roof(&s, scales[i], 6);
        expect_traced_shadows(&s, 0, 1.0 / 83);
    }
}

Test(shadow, comes_from_far_outside_the_view_and_from_straight_above) {
    studio s = sunny_floor(1, (dvec3){0, 1, 0});
    add_roof(&s, 1, 5000);
    expect_traced_shadows(&s, 0, 1.0 / 83);
}

Test(shadow, works_for_an_orthographic_camera) {
    studio s = sunny_floor(1, (dvec3){0.6, 0.8, 0});
    add_roof(&s, 1, 20);
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = 8;
    expect_traced_shadows(&s, 8.0 / 96, 0);
}

Test(shadow, a_bare_floor_has_no_acne_however_low_the_sun) {
    for (int height = 1; height < 90; height *= 3) {
        const dvec3 sun = {0.8 * cos_degrees(height), sin_degrees(height), -0.6 * cos_degrees(height)};
        studio s = sunny_floor(1, sun);
        studio_render(&s);
        for (int32_t i = 20 * 160; i < 96 * 160; i++)
            expect_pixel(&s, i % 160, i / 160, (dvec3){sun.y, sun.y, sun.y}, 1e-4);
        studio_close(&s);
    }
}

Test(shadow, passes_through_the_holes_of_a_mask) {
    studio s = sunny_floor(1, (dvec3){0, 1, 0});
    brume_texture_options options = brume_texture_defaults();
    options.mag_filter = BRUME_FILTER_NEAREST;
    brume_material leaf = matte(1, 1, 1);
    leaf.alpha_mode = BRUME_ALPHA_MASK;
    leaf.color_map.texture =
        studio_texture(&s, options, (uint8_t[]){255, 255, 255, 0, 255, 255, 255, 255}, 2, 1);
    studio_add_card(&s, (dvec3){0, 50, 0}, (dvec3){9, 0, 0}, (dvec3){0, 0, -9}, leaf);
    studio_render(&s);
    expect_pixel(&s, 60, 48, (dvec3){1, 1, 1}, 1e-4);
    expect_pixel(&s, 100, 48, (dvec3){0}, 1e-4);
    studio_close(&s);
}

static double mean_brightness(studio *s) {
    studio_render(s);
    double sum = 0;
    for (int32_t i = 0; i < s->width * s->height; i++)
        sum += s->color[i][0];
    return sum / (s->width * s->height);
}

/* A quarter of the texture is leaf. The last leaves are a hundredth of a pixel across. */
Test(shadow, of_leaves_keeps_their_cover_at_any_distance) {
    static uint8_t texels[32][32][4];
    for (int i = 0; i < 32 * 32; i++)
        memset(texels[i / 32][i % 32], i / 32 % 16 < 8 && i % 16 < 8 ? 255 : 0, 4);
    for (int variant = 0; variant < 8; variant++) {
        studio s = sunny_floor(1, (dvec3){0, 1, 0});
        studio_aim(&s, (dvec3){0, 5, 1}, (dvec3){0});
        brume_material leaves = matte(1, 1, 1);
        leaves.alpha_mode = variant % 2 ? BRUME_ALPHA_BLEND : BRUME_ALPHA_MASK;
        leaves.color_map.texture = studio_texture(&s, brume_texture_defaults(), texels, 32, 32);
        leaves.color_map.transform[0][0] = leaves.color_map.transform[1][1] =
            (float[]){13, 41, 230, 9000}[variant / 2];
        studio_add_card(&s, (dvec3){0, 50, 0}, (dvec3){9, 0, 2}, (dvec3){2, 0, -9}, leaves);
        const double light = mean_brightness(&s);
        cr_expect_float_eq(light, 0.75, 0.03, "variant %d lets %g through", variant, light);
        studio_close(&s);
    }
}

/* Cards at every depth in every part of the picture need more pages than a frame first makes room for. */
Test(shadow, is_whole_when_every_level_is_seen_everywhere) {
    studio s = studio_open(448, 448);
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.camera.fov = 90;
    memset(s.view.ambient, 0, sizeof s.view.ambient);
    s.view.sun.shadows = true;
    dvec3_store_floats(s.view.sun.direction, (dvec3){0, 0, 1});
    for (int row = 0; row < 56; row++) {
        for (int column = 0; column < 56; column++) {
            const double z = ldexp(1.9, row % 4 * 4 + column % 4), half = z / 56;
            studio_add_card(&s, (dvec3){(2 * column - 55) * half, (2 * row - 55) * half, -z},
                            (dvec3){half, 0, 0}, (dvec3){0, half, 0}, matte(1, 1, 1));
        }
    }
    cr_assert_gt(mean_brightness(&s), 0.5);
    studio_add_card(&s, (dvec3){0, 0, 5000}, (dvec3){2e5, 0, 0}, (dvec3){0, 2e5, 0}, matte(1, 1, 1));
    cr_assert_eq(mean_brightness(&s), 0);
    studio_close(&s);
}

/* A hand's breadth above the ground, by a card of a few centimetres. */
static studio close_up(double ground, brume_projection projection) {
    studio s = sunny_floor(0.02, dvec3_normalize((dvec3){0.6, 0.5, 0.4}));
    s.instances.count = 0;
    studio_add_card(&s, (dvec3){0}, (dvec3){ground, 0, 0}, (dvec3){0, 0, -ground}, matte(1, 1, 1));
    add_roof(&s, 0.01, 3);
    s.view.camera.projection = projection;
    s.view.camera.ortho_height = 0.15F;
    s.view.camera.fov = 10;
    return s;
}

/* Closes both. */
static void expect_same_shadows(studio *plain, studio *changed) {
    studio_render(plain);
    studio_render(changed);
    int dark = 0, different = 0;
    for (int32_t i = 0; i < plain->width * plain->height; i++) {
        dark += plain->color[i][0] < 0.1F;
        different += !(fabsf(plain->color[i][0] - changed->color[i][0]) < 0.01F);
    }
    cr_assert(dark > 100 && dark < 12000 && different < 20, "%d dark, %d different", dark, different);
    studio_close(plain);
    studio_close(changed);
}

Test(shadow, is_the_same_on_a_wide_ground) {
    for (int flat = 0; flat < 2; flat++) {
        const brume_projection projection =
            flat ? BRUME_PROJECTION_ORTHOGRAPHIC : BRUME_PROJECTION_PERSPECTIVE;
        studio small = close_up(1, projection), wide = close_up(5000, projection);
        expect_same_shadows(&small, &wide);
    }
}

Test(shadow, does_not_change_when_the_moon_is_added) {
    for (int soft = 0; soft < 2; soft++) {
        studio alone = close_up(1, BRUME_PROJECTION_PERSPECTIVE),
               with_moon = close_up(1, BRUME_PROJECTION_PERSPECTIVE);
        alone.view.sun.angle = with_moon.view.sun.angle = (float)soft * 3;
        studio_add_card(&with_moon, (dvec3){0, 3e8, 2e8}, (dvec3){2e6, 0, 0}, (dvec3){0, 2e6, 0},
                        matte(1, 1, 1));
        expect_same_shadows(&alone, &with_moon);
    }
}

static void add_pane(studio *s, double height, float alpha) {
    brume_material glass = matte(1, 1, 1);
    glass.alpha_mode = BRUME_ALPHA_BLEND;
    glass.color[3] = alpha;
    studio_add_card(s, (dvec3){0, height, 0}, (dvec3){4, 0, 0}, (dvec3){0, 0, -4}, glass);
}

Test(shadow, of_a_pane_is_in_proportion_to_its_alpha) {
    static const float alphas[] = {0.05F, 0.49F, 0.51F, 0.9F, 1};
    for (size_t i = 0; i < COUNT_OF(alphas); i++) {
        studio s = sunny_floor(1, (dvec3){0, 1, 0});
        add_pane(&s, 50, alphas[i]);
        studio_render(&s);
        expect_pixel(&s, 80, 48, dvec3_scale((dvec3){1, 1, 1}, 1 - alphas[i]), 1e-3);
        expect_pixel(&s, 2, 48, (dvec3){1, 1, 1}, 1e-4);
        studio_close(&s);
    }
}

/* The lower one is in view, over the floor. */
Test(shadow, of_panes_multiply_and_a_pane_does_not_shade_itself) {
    studio s = sunny_floor(1, (dvec3){0, 1, 0});
    add_pane(&s, 50, 0.2F);
    add_pane(&s, 0.5, 0.25F);
    studio_render(&s);
    const double floor = 0.8 * 0.75, seen = 0.25 * 0.8 + 0.75 * floor;
    expect_pixel(&s, 80, 48, (dvec3){seen, seen, seen}, 1e-3);
    studio_close(&s);
}

Test(shadow, is_cast_by_an_unlit_surface_and_by_the_back_of_a_face) {
    studio s = sunny_floor(1, (dvec3){0, 1, 0});
    brume_material unlit = matte(1, 1, 1);
    unlit.unlit = true;
    studio_add_card(&s, (dvec3){0, 50, 0}, (dvec3){4, 0, 0}, (dvec3){0, 0, 4}, unlit);
    studio_render(&s);
    expect_pixel(&s, 80, 48, (dvec3){0}, 1e-4);
    studio_close(&s);
}
