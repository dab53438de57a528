/* Polished and rippled planes. */
#include "tests/shade/reference.h"

#include <stdlib.h>
#include <string.h>

static studio lake(int32_t size, brume_material water) {
    studio s = studio_open(size, size);
    s.view.shading = BRUME_SHADING_PBR;
    set_ambient(&s, 0);
    studio_add_card(&s, (dvec3){0}, (dvec3){5000, 0, 0}, (dvec3){0, 0, -5000}, water);
    return s;
}

/* The view is 8 degrees across, at 8 pixels a degree, and centred on the sun's reflection. */
Test(water, a_low_sun_in_a_polished_plane_is_a_disc_of_its_own_size_and_light) {
    static const float angles[][2] = {{0, 1.5F}, {3, 3}};
    const double elevation = 5 * PI / 180, fresnel = 0.04 + 0.96 * pow(1 - sin(elevation), 5);
    brume_material water = matte(0, 0, 0);
    water.roughness = 0;
    studio s = lake(64, water);
    studio_aim(&s, (dvec3){0, 20 * sin(elevation), 20 * cos(elevation)}, (dvec3){0});
    s.view.camera.fov = 8;
    dvec3_store_floats(s.view.sun.direction, (dvec3){0, sin(elevation), -cos(elevation)});
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        s.view.sun.angle = angles[i][0];
        studio_render(&s);
        double total = 0;
        for (int32_t y = 0; y < 64; y++) {
            for (int32_t x = 0; x < 64; x++) {
                const double light = studio_pixel(&s, x, y)[0],
                             radii = hypot(x - 31.5, y - 31.5) / (4 * angles[i][1]);
                if (radii < 0.9 ? light < 100 : radii > 1.1 && light > 0)
                    cr_assert_fail("%g at %g radii", light, radii);
                total += light * pow(PI / 180 / 8, 2);
            }
        }
        cr_assert_float_eq(total, PI * fresnel, 0.05 * PI * fresnel);
    }
    studio_close(&s);
}

enum {
    SIDE = 96
};

static brume_material rippled(float height, float length, float wind) {
    brume_material water = matte(1, 1, 1);
    water.waves = (brume_waves){height, length, {wind, 0, 0}};
    return water;
}

static void look_down(studio *s, dvec3 center, double width) {
    studio_aim(s, dvec3_add(center, (dvec3){0, 10, 0}), center);
    dvec3_store(s->view.camera.up, (dvec3){0, 0, -1});
    s->view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s->view.camera.ortho_height = width;
}

/* Under a sun at 45 degrees along X, a pixel's brightness follows the slope along X. */
static void measure_slopes(studio *s, double slopes[SIDE][SIDE]) {
    dvec3_store_floats(s->view.sun.direction, (dvec3){-1, 1, 0});
    const dvec3 up = {0, 1, 0};
    const double level = gltf_reflectance(s->materials.items, up, up, dvec3_normalize((dvec3){-1, 1, 0})).x;
    studio_render(s);
    for (int i = 0; i < SIDE * SIDE; i++)
        slopes[i / SIDE][i % SIDE] = s->color[i][0] / level - 1;
}

/* Of a[y][x + shift] and b[y][x]. */
static double correlation(double a[SIDE][SIDE], double b[SIDE][SIDE], int shift) {
    double both = 0, first = 0, second = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x + shift < SIDE; x++) {
            both += a[y][x + shift] * b[y][x];
            first += a[y][x + shift] * a[y][x + shift];
            second += b[y][x] * b[y][x];
        }
    }
    return both / sqrt(first * second);
}

static double steepness(double slopes[SIDE][SIDE]) {
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        sum += pow(slopes[i / SIDE][i % SIDE], 2);
    return sqrt(sum) / SIDE;
}

static double before[SIDE][SIDE], after[SIDE][SIDE];

/* One sine of that height and length has slopes of pi * height / length / sqrt(2). Its short companions add
 * to them. */
Test(waves, are_as_steep_as_their_height_and_length_say) {
    studio s = lake(SIDE, rippled(0.02F, 2, 1));
    look_down(&s, (dvec3){0}, 8);
    measure_slopes(&s, before);
    const double sine = PI * 0.02 / 2 / sqrt(2);
    cr_assert(steepness(before) > sine && steepness(before) < 1.6 * sine, "%g", steepness(before) / sine);
    s.materials.items[0] = rippled(0.1F, 5, 1);
    look_down(&s, (dvec3){0}, 20);
    measure_slopes(&s, after);
    cr_assert_gt(correlation(before, after, 0), 0.99);
    cr_assert_float_eq(steepness(after) / steepness(before), 2, 0.05);
    studio_close(&s);
}

Test(waves, stay_in_the_world_drift_with_the_wind_and_do_not_tile) {
    studio s = lake(SIDE, rippled(0.02F, 2, 1.5F));
    look_down(&s, (dvec3){3000, 0, 0}, SIDE / 8.0);
    measure_slopes(&s, before);
    for (int shift = 4; shift < SIDE / 2; shift++)
        cr_assert_lt(correlation(before, before, shift), 0.6, "they repeat after %d pixels", shift);
    look_down(&s, (dvec3){3001, 0, 0}, SIDE / 8.0);
    measure_slopes(&s, after);
    cr_assert_gt(correlation(before, after, 8), 0.999);

    s.view.time = 0.2;
    measure_slopes(&s, before);
    cr_assert_gt(correlation(before, after, 2), 0.7);
    cr_assert_lt(correlation(after, before, 2), 0.2);
    studio_close(&s);
}

/* Waves finer than the pixels would be noise that changes with every frame. */
Test(waves, too_fine_to_see_become_a_steady_roughness) {
    brume_material water = rippled(0.04F, 2, 1);
    water.metallic = 1;
    water.roughness = 0;
    studio s = lake(8, water);
    look_down(&s, (dvec3){0}, 8 * 20);
    const dvec3 up = {0, 1, 0}, to_sun = dvec3_normalize((dvec3){0.1, 1, 0});
    dvec3_store_floats(s.view.sun.direction, to_sun);
    studio_render(&s);
    const dvec3 first = dvec3_from_floats(studio_pixel(&s, 0, 0));
    water.roughness = 0.25F;
    const double smoother = gltf_reflectance(&water, up, up, to_sun).x;
    water.roughness = 0.35F;
    cr_assert(first.x < smoother && first.x > gltf_reflectance(&water, up, up, to_sun).x, "%g", first.x);
    s.view.time = 0.3;
    studio_render(&s);
    for (int32_t i = 0; i < 64; i++)
        expect_light(&s, i % 8, i / 8, first, 1e-4);
    studio_close(&s);
}

/* Pixels far longer than a wave must not pick out the crests that run along them, as rays from the horizon.
 */
Test(waves, leave_no_streaks_at_the_horizon) {
    studio s = lake(SIDE, rippled(0.04F, 2, 1));
    studio_aim(&s, (dvec3){0, 5, 0}, (dvec3){20, 0, -200});
    s.view.camera.fov = 1.5;
    dvec3_store_floats(s.view.sun.direction, (dvec3){-1, 0.3, 0});
    studio_render(&s);
    for (int32_t x = 0; x < SIDE; x++)
        expect_light(&s, x, 2, dvec3_from_floats(studio_pixel(&s, 0, 2)), 0.003);
    studio_close(&s);
}

Test(waves, lie_level_in_a_z_up_world) {
    studio s = lake(SIDE, rippled(0.02F, 2, 1));
    look_down(&s, (dvec3){0}, 8);
    measure_slopes(&s, before);
    memcpy(s.instances.items[0].transform, (double[3][4]){{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}},
           sizeof(double[3][4]));
    s.view.up = BRUME_UP_Z;
    studio_aim(&s, (dvec3){0, 0, 10}, (dvec3){0});
    dvec3_store(s.view.camera.up, (dvec3){0, 1, 0});
    dvec3_store_floats(s.view.sun.direction, (dvec3){-1, 0, 1});
    static float upright[SIDE * SIDE][4];
    memcpy(upright, s.color, sizeof upright);
    studio_render(&s);
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        expect_light(&s, i % SIDE, i / SIDE, dvec3_from_floats(upright[i]), 1e-3);
    studio_close(&s);
}
