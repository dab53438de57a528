/* BRUME_AIR_SEEDS=N tries N scenes of each kind, at 960x540 and more pixels, and prints their errors. */
#include "tests/air/scenes.h"

#include <stdio.h>
#include <stdlib.h>

static void expect_march_at(unsigned features, int32_t width, int32_t height, uint64_t seed, bool in_full) {
    brume_body bodies[4];
    studio s = random_scene(width, height, features, seed, bodies);
    studio_render(&s);
    const march_error error = measure_error(&s, (features & SHADOWING ? 30 : 100) * (in_full ? 10 : 1));
    if (in_full)
        printf("%-30s seed %2d: mean %3.0f, RMS %.2f, %.1f%% over 3, worst %.1f\n",
               criterion_current_test->name, (int)seed, error.mean_code, error.rms, 100 * error.share_over_3,
               error.worst);
    (void)fflush(stdout);
    cr_expect(error.rms <= 1 && error.share_over_3 <= 0.01, "seed %d: RMS %.2f, and %.1f%% over 3", (int)seed,
              error.rms, 100 * error.share_over_3);
    studio_close(&s);
}

static void expect_march(unsigned features) {
    const char *seeds = getenv("BRUME_AIR_SEEDS");
    if (!seeds)
        expect_march_at(features, 480, 270, 1, false);
    for (uint64_t seed = 1; seeds && seed <= strtoul(seeds, NULL, 10); seed++)
        expect_march_at(features, 960, 540, seed, true);
}

Test(air_accuracy, sun_in_view) {
    expect_march(SUN_AHEAD);
}
Test(air_accuracy, sun_beside_the_view) {
    expect_march(SUN_BESIDE | FOUR_SAMPLES);
}
Test(air_accuracy, sun_behind_and_a_moon) {
    expect_march(SUN_BEHIND | MOON | TINTS);
}
Test(air_accuracy, lamps) {
    expect_march(LAMPS | FOUR_SAMPLES);
}
Test(air_accuracy, lamps_with_shadows) {
    expect_march(LAMPS | LAMP_SHADOWS);
}
Test(air_accuracy, bodies_in_the_sun) {
    expect_march(SUN_BESIDE | BODIES | TINTS);
}
Test(air_accuracy, bodies_and_lamps) {
    expect_march(LAMPS | BODIES);
}
Test(air_accuracy, bodies_shade_themselves) {
    expect_march(SUN_BESIDE | BODIES | SHADOWING);
}
Test(air_accuracy, noise) {
    expect_march(SUN_AHEAD | NOISE);
}
Test(air_accuracy, noisy_bodies_and_lamps) {
    expect_march(SUN_BESIDE | LAMPS | BODIES | NOISE);
}
Test(air_accuracy, orthographic_sun) {
    expect_march(ORTHOGRAPHIC | SUN_BESIDE);
}
Test(air_accuracy, orthographic_lamps_and_bodies) {
    expect_march(ORTHOGRAPHIC | LAMPS | LAMP_SHADOWS | BODIES);
}

Test(air_accuracy, a_large_picture_whose_rays_are_farther_apart) {
    expect_march_at(SUN_BESIDE | LAMPS | LAMP_SHADOWS, 1024, 1024, 1, false);
}

/* A post hides the lamp's halo. Its edges cut through the squares of pixels that share rays. */
Test(air_accuracy, each_side_of_an_outline_has_its_own_halo) {
    studio s = foggy_studio(1030, 1030, 0.05F);
    brume_light lamp = brume_light_defaults();
    lamp.intensity = 20;
    add_lamp(&s, lamp, (dvec3){1, 0, -8});
    add_grey_box(&s, (dvec3){0, 0, -3}, (dvec3){0.21, 9, 0.2}, 0.3, 0);
    studio_aim(&s, (dvec3){0}, (dvec3){0, 0, -1});
    s.view.camera.up[0] = 0.1;
    studio_render(&s);
    marcher m;
    marcher_start(&m, &s);
    int checked = 0;
    for (int y = 400; y < 440; y++) {
        for (int x = 1; x < s.width - 1; x++) {
            const float *depth = s.depth + (ptrdiff_t)y * s.width + x;
            double expected[3];
            if (isinf(depth[-1]) == isinf(depth[1]) || !march_pixel(&m, x, y, expected))
                continue;
            cr_assert_float_eq(code_of(studio_pixel(&s, x, y)[1]), code_of(expected[1]), 1, "at (%d, %d)", x,
                               y);
            checked++;
        }
    }
    cr_assert_gt(checked, 100);
    studio_close(&s);
}

/* Closes the studio. */
static void expect_accurate(studio *s, int pixels) {
    const march_error error = measure_error(s, pixels);
    cr_expect(error.rms <= 1 && error.share_over_3 <= 0.01, "RMS %.2f, and %.1f%% over 3", error.rms,
              100 * error.share_over_3);
    studio_close(s);
}

/* A thin sheet of noise with a white wall, so that none of it averages out. */
static void expect_noisy_sheet(int32_t side, double distance, double wall, double fov, float edge) {
    studio s = foggy_studio(side, side, 0);
    brume_body sheet = brume_body_defaults();
    sheet.center[2] = -distance;
    dvec3_store(sheet.size, (dvec3){40, 40, 5});
    sheet.density = 0.4F;
    sheet.edge = edge;
    s.view.fog.bodies = &sheet;
    s.view.fog.body_count = 1;
    s.view.fog.noise.enabled = true;
    s.view.fog.noise.size = 10;

    s.view.camera.fov = fov;
    studio_aim(&s, (dvec3){0}, (dvec3){0, 0, -1});
    studio_add_card(&s, (dvec3){0, 0, -wall}, (dvec3){40, 0, 0}, (dvec3){0, 40, 0}, matte(1, 1, 1));
    studio_render(&s);
    expect_accurate(&s, 100);
}

Test(air_accuracy, noise_where_half_the_rays_measure_it) {
    expect_noisy_sheet(1030, 15, 20, 30, 2.5F);
    expect_noisy_sheet(1030, 15, 20, 30, 0); /* and all of them measure its body */
}

Test(air_accuracy, a_surface_inside_dense_noise) {
    expect_noisy_sheet(540, 15, 15.3, 30, 2.5F);
    expect_noisy_sheet(540, 20, 20.6, 50, 2.5F);
}

Test(air_accuracy, noise_far_away_under_a_long_lens) {
    expect_noisy_sheet(540, 150, 160, 5, 2.5F);
    expect_noisy_sheet(540, 150, 150.5, 5, 2.5F);
    expect_noisy_sheet(540, 60, 60.5, 15, 2.5F);
}

/* A box of 6 m, with the shadow of a board through it. */
static void expect_far_body(double wall, float edge) {
    studio s = foggy_studio(540, 540, 0);
    brume_body body = brume_body_defaults();
    body.center[2] = -150;
    dvec3_store(body.size, (dvec3){6, 6, 6});
    body.density = 0.4F;
    body.edge = edge;
    s.view.fog.bodies = &body;
    s.view.fog.body_count = 1;
    s.view.camera.fov = 4;
    s.view.sun.intensity = 4;
    dvec3_store_floats(s.view.sun.direction, (dvec3){0.5, 1, 0.2});
    studio_aim(&s, (dvec3){0}, (dvec3){0, 0, -1});
    add_grey_box(&s, (dvec3){5, 10, -148}, (dvec3){2, 0.2, 2}, 0.3, 0.1F);
    studio_add_card(&s, (dvec3){0, 0, -wall}, (dvec3){40, 0, 0}, (dvec3){0, 40, 0},
                    matte(0.02F, 0.02F, 0.02F));
    studio_render(&s);
    expect_accurate(&s, 400);
}

Test(air_accuracy, shadows_in_a_dense_body_under_a_long_lens) {
    expect_far_body(160, 2);
    expect_far_body(150.3, 0);
    expect_far_body(150.3, 2);
}

/* The slice that the wall is in has nearly all its fog behind the wall, in its shadow. */
Test(air_accuracy, a_bank_behind_a_wall_does_not_darken_the_air_before_it) {
    studio s = foggy_studio(64, 64, 0.002F);
    brume_body bank = brume_body_defaults();
    bank.center[2] = -120.5;
    dvec3_store(bank.size, (dvec3){400, 400, 40});
    bank.density = 1;
    bank.color[1] = bank.color[2] = 0;
    s.view.fog.bodies = &bank;
    s.view.fog.body_count = 1;
    s.view.fog.atmosphere.color[2] = 1;
    s.view.camera.fov = 30;
    s.view.sun.intensity = 4;
    dvec3_store_floats(s.view.sun.direction, (dvec3){0, 0.3, 1});
    studio_aim(&s, (dvec3){0}, (dvec3){0, 0, -1});
    studio_add_card(&s, (dvec3){0, 0, -100}, (dvec3){200, 0, 0}, (dvec3){0, 200, 0}, matte(0, 0, 0));
    studio_render(&s);
    expect_accurate(&s, 20);
}

/* Columns of pixels that are `gap` apart. */
typedef struct crop {
    int left, top, columns, rows, gap;
} crop;

/* Of a random scene at 960x540, where it is hardest. */
static void expect_crop(unsigned features, uint64_t seed, crop c) {
    brume_body bodies[4];
    studio s = random_scene(960, 540, features, seed, bodies);
    studio_render(&s);
    marcher m;
    marcher_start(&m, &s);
    double squares = 0;
    for (int i = 0; i < c.columns * c.rows; i++) {
        const int x = c.left + i / c.rows * c.gap, y = c.top + i % c.rows;
        double expected[3];
        if (march_pixel(&m, x, y, expected))
            squares += pow(code_of(studio_pixel(&s, x, y)[1]) - code_of(expected[1]), 2);
    }
    const double rms = sqrt(squares / (c.columns * c.rows));
    cr_expect_lt(rms, 1, "seed %d: RMS %.2f", (int)seed, rms);
    studio_close(&s);
}

/* The eye is nearly in the plane of a slat's shadow, which crosses the picture as a hard line. */
Test(air_accuracy, a_shadow_seen_edge_on) {
    expect_crop(SUN_AHEAD, 9, (crop){700, 150, 40, 100, 6});
}

Test(air_accuracy, each_side_of_a_bodys_hard_outline_has_its_own_light) {
    expect_crop(SUN_BESIDE | BODIES | SHADOWING, 34, (crop){40, 252, 20, 8, 12});
}

Test(air_accuracy, each_side_of_a_bodys_hard_outline_has_its_own_colour) {
    studio s = foggy_studio(540, 540, 0.02F);
    brume_body ball = brume_body_defaults();
    ball.shape = BRUME_BODY_SPHERE;
    ball.center[2] = -8;
    ball.radius = 3.5;
    ball.density = 0.4F;
    ball.color[1] = ball.color[2] = 0.05F;
    s.view.fog.bodies = &ball;
    s.view.fog.body_count = 1;
    dvec3_store_floats(s.view.fog.atmosphere.color, (dvec3){0.6, 0.6, 0.6});
    studio_aim(&s, (dvec3){0}, (dvec3){0, 0, -1});
    studio_render(&s);
    expect_accurate(&s, 1000);
}

Test(air_accuracy, a_lamp_in_a_slat_shines_through_what_is_within_its_radius) {
    expect_crop(LAMPS | LAMP_SHADOWS, 41, (crop){400, 230, 20, 10, 5});
}

static void expect_whole(unsigned features, uint64_t seed, int pixels) {
    brume_body bodies[4];
    studio s = random_scene(960, 540, features, seed, bodies);
    studio_render(&s);
    expect_accurate(&s, pixels);
}

Test(air_accuracy, refined_tiles_get_finer_texels_near_the_eye) {
    expect_whole(SUN_AHEAD, 49, 4000);
}

Test(air_accuracy, refined_tiles_get_finer_texels_under_an_orthographic_camera) {
    expect_whole(ORTHOGRAPHIC | SUN_BESIDE, 38, 4000);
}

/* The eye is near a shadow's edge, and even its first metre of this fog shows. */
Test(air_accuracy, thin_fog_under_a_strong_sun) {
    studio s = random_scene(480, 270, SUN_AHEAD, 504, NULL);
    s.view.fog.atmosphere.first.density = 0.001F;
    s.view.sun.intensity = 30;
    studio_render(&s);
    expect_accurate(&s, 300);
}

Test(air_accuracy, rays_through_a_large_lamp) {
    studio s = foggy_studio(64, 64, 0.01F);
    brume_light lamp = brume_light_defaults();
    lamp.intensity = 60;
    lamp.radius = 1;
    add_lamp(&s, lamp, (dvec3){0, 0, -8});
    s.view.camera.fov = 15;
    studio_aim(&s, (dvec3){0}, (dvec3){0, 0, -1});
    studio_render(&s);
    expect_accurate(&s, 100);
}

Test(air_accuracy, a_halo_in_thick_noise) {
    expect_whole(SUN_BESIDE | LAMPS | BODIES | NOISE, 109, 1000);
}

Test(air_accuracy, a_lamp_behind_a_cloud_has_no_rings) {
    expect_crop(SUN_BESIDE | LAMPS | BODIES | NOISE, 1001, (crop){524, 50, 2, 90, 8});
}

Test(air_accuracy, a_lamp_before_a_body_has_no_rings) {
    expect_crop(ORTHOGRAPHIC | LAMPS | LAMP_SHADOWS | BODIES, 3011, (crop){560, 125, 8, 40, 8});
}

Test(air_accuracy, a_wide_spot_with_a_sharp_edge) {
    expect_crop(LAMPS | FOUR_SAMPLES, 1003, (crop){70, 330, 2, 170, 30});
}

/* In this scene the sun is just over the slats, and their shadows repeat from one ray to the next. */
Test(air_accuracy, stripes_that_the_rays_around_a_block_agree_on_by_chance) {
    studio s = random_scene(960, 540, SUN_AHEAD | NOISE, 10, NULL);
    studio_render(&s);
    marcher m;
    marcher_start(&m, &s);
    double sum = 0;
    for (int i = 0; i < 200; i++) {
        const int x = 535 + i % 20 * 4, y = 255 + i / 20 % 7;
        double expected[3];
        if (march_pixel(&m, x, y, expected))
            sum += code_of(studio_pixel(&s, x, y)[1]) - code_of(expected[1]);
    }
    cr_expect_lt(fabs(sum / 200), 3, "they are off by %.1f codes on average", sum / 200);
    studio_close(&s);
}
