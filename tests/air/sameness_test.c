#include "tests/air/scenes.h"

#include <stdlib.h>
#include <string.h>

static void expect_same_bits(unsigned features, uint64_t seed, int32_t width, int32_t height) {
    brume_body bodies[4];
    studio s = random_scene(width, height, features, seed, bodies);
    const size_t size = (size_t)width * (size_t)height * sizeof *s.color;
    s.options.threads = 1;
    studio_render(&s);
    void *expected = memcpy(malloc(size), s.color, size);
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++) {
        if (!brume_isa_available(isa))
            continue;
        s.options.isa = isa;
        s.options.threads = 2 + (int32_t)isa;
        studio_render(&s);
        cr_expect_eq(memcmp(expected, s.color, size), 0, "%s differs with %#x", brume_isa_name(isa),
                     features);
    }
    free(expected);
    studio_close(&s);
}

Test(air_sameness, every_instruction_set_and_thread_count_gives_the_same_bits) {
    expect_same_bits(SUN_BESIDE | LAMPS | LAMP_SHADOWS | FOUR_SAMPLES, 3, 101, 67);
    expect_same_bits(SUN_AHEAD | MOON | LAMPS | BODIES | NOISE | SHADOWING | TINTS, 3, 67, 37);
    expect_same_bits(ORTHOGRAPHIC | SUN_BESIDE | LAMPS | LAMP_SHADOWS | BODIES, 3, 67, 37);
    expect_same_bits(SUN_BESIDE | BODIES | TINTS, 31, 101, 67); /* whose bodies have hard outlines */
}
