/* BRUME_AIR_SEEDS=N tries N scenes of each kind at more pixels, and prints their errors. */
#include "tests/air/scenes.h"

#include <stdio.h>
#include <stdlib.h>

static void expect_march(unsigned features) {
    const char *more = getenv("BRUME_AIR_SEEDS");
    const uint64_t seeds = more ? strtoul(more, NULL, 10) : 1;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        brume_body bodies[4];
        studio s = random_scene(960, 540, features, seed, bodies);
        studio_render(&s);
        const march_error error = measure_error(&s, (features & SHADOWING ? 100 : 300) * (more ? 3 : 1));
        if (more)
            printf("%-28s seed %2d: mean %3.0f, RMS %.2f, %.1f%% over 3, worst %.1f\n",
                   criterion_current_test->name, (int)seed, error.mean_code, error.rms,
                   100 * error.share_over_3, error.worst);
        cr_expect(error.rms <= 1 && error.share_over_3 <= 0.01, "seed %d: RMS %.2f, and %.1f%% over 3",
                  (int)seed, error.rms, 100 * error.share_over_3);
        studio_close(&s);
    }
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
