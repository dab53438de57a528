#include "tests/air/scenes.h"

#include <stdio.h>

static void expect_same_bits(unsigned features, uint64_t seed, int32_t width, int32_t height) {
    brume_body bodies[4];
    studio s = random_scene(width, height, features, seed, bodies);
    char what[32];
    snprintf(what, sizeof what, "features %#x", features);
    expect_same_everywhere(&s, what);
    studio_close(&s);
}

Test(air_sameness, every_instruction_set_and_thread_count_gives_the_same_bits) {
    expect_same_bits(SUN_BESIDE | LAMPS | LAMP_SHADOWS | FOUR_SAMPLES, 3, 101, 67);
    expect_same_bits(SUN_AHEAD | MOON | LAMPS | BODIES | NOISE | SHADOWING | TINTS, 3, 67, 37);
    expect_same_bits(ORTHOGRAPHIC | SUN_BESIDE | LAMPS | LAMP_SHADOWS | BODIES, 3, 67, 37);
    expect_same_bits(SUN_BESIDE | BODIES | TINTS, 31, 101, 67); /* whose bodies have hard outlines */
}
