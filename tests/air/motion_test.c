/* A frame has no history, so whatever flickers or crawls shows as an error that changes between frames. */
#include "tests/air/scenes.h"

enum {
    FRAMES = 5,
    WATCHED = 40
};

static void expect_steady(unsigned features) {
    brume_body bodies[4];
    studio s = random_scene(320, 180, features, 2, bodies);
    double before[WATCHED] = {0}, squares = 0, worst = 0;
    bool was_clean[WATCHED] = {0};
    int count = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const brume_camera *camera = &s.view.camera;
        studio_aim(&s, dvec3_add(dvec3_from(camera->position), (dvec3){0.013, 0.002, -0.05}),
                   dvec3_add(dvec3_from(camera->look_at), (dvec3){0.04, 0, 0}));
        studio_render(&s);
        marcher m;
        marcher_start(&m, &s);
        for (int i = 0; i < WATCHED; i++) {
            const int x = i * 97 % s.width, y = i * 59 % s.height;
            double expected[3] = {0};
            const bool clean = march_pixel(&m, x, y, expected);
            const double error = code_of(studio_pixel(&s, x, y)[1]) - code_of(expected[1]);
            if (clean && was_clean[i]) {
                squares += (error - before[i]) * (error - before[i]);
                worst = fmax(worst, fabs(error - before[i]));
                count++;
            }
            before[i] = error;
            was_clean[i] = clean;
        }
    }
    cr_assert_gt(count, WATCHED * (FRAMES - 2));
    cr_expect(sqrt(squares / count) < 0.5 && worst < 3, "RMS %.2f, worst %.1f", sqrt(squares / count), worst);
    studio_close(&s);
}

Test(air_motion, shafts_in_noise_hold_steady_as_the_camera_walks) {
    expect_steady(SUN_AHEAD | NOISE);
}

Test(air_motion, so_do_lamps_and_their_shadows) {
    expect_steady(LAMPS | LAMP_SHADOWS);
}

/* With its middle ray still, a camera that rolls must find just the same shadows along it. */
Test(air_motion, the_shadows_samples_stay_in_place_as_the_camera_turns) {
    studio s = foggy_studio(33, 33, 0.05F);
    s.view.sun.intensity = 4;
    s.view.camera.fov = 90;
    dvec3_store_floats(s.view.sun.direction, (dvec3){0.3, 1, -0.2});
    for (int i = 0; i < 300; i++) {
        const dvec3 jitter = studio_random_point(&s, 0.2);
        studio_add_card(&s, dvec3_add(jitter, (dvec3){1.5, 5, -2 - i * 0.05}), (dvec3){0.04, 0, 0},
                        (dvec3){0, 0, 0.04}, matte(0, 0, 0));
    }
    studio_aim(&s, (dvec3){0}, (dvec3){0, 0, -1});
    studio_render(&s);
    const float level = studio_pixel(&s, 16, 16)[0];
    for (int i = 1; i < 4; i++) {
        dvec3_store(s.view.camera.up, (dvec3){0.1 * i, 1, 0});
        studio_render(&s);
        cr_expect_float_eq(studio_pixel(&s, 16, 16)[0], level, 1e-4);
    }
    studio_close(&s);
}
