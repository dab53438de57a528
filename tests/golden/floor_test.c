/* Light on a white floor, seen from above, where the right value follows from the scene alone. */
#include "support/command.h"
#include "support/image_checks.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

/* Pixel (column, row) has its centre over x = (column - 32) / 4 and z = (row - 32) / 4. */
static const char floor_scene[] =
    "image: {size: [65, 65], samples: 1}\n"
    "camera: {position: [0, 20, 0], look_at: [0, 0, 0], up: [0, 0, -1], ortho_height: 16.25}\n"
    "sky: {color: [0, 0, 0]}\n"
    "lights: {sun: {direction: [-1, 1, 0]}, ambient: 0}\n"
    "objects: [{shape: plane, scale: 20, roughness: 1}]\n";

static brume_image render_floor(const char *setting, const char *another) {
    const char *path = scratch_path("floor.npy");
    const command_result result = RUN_BRUME("render", scratch_text("floor.yaml", floor_scene), "--set",
                                            setting, "--set", another, "-o", path);
    cr_assert_eq(result.status, 0, "%s", result.err);
    return read_color(path);
}

static const float *floor_at(const brume_image *picture, int x, int z) {
    return (const float *)picture->pixels + 3 * ((32 + 4 * z) * picture->width + 32 + 4 * x);
}

/* The share of the sun that reaches the floor past a pane 4 m up, whose shadow falls 4 m to the side. */
static double sun_past_pane(const char *shading, const char *surface) {
    char pane[256];
    snprintf(pane, sizeof pane, "objects.+={shape: plane, position: [-2, 4, 0], scale: 3, %s}", surface);
    brume_image picture = render_floor(shading, pane);
    const double open = floor_at(&picture, 2, 5)[1], shaded = floor_at(&picture, 2, 0)[1];
    cr_expect_float_eq(open, sqrt(0.5), 0.04, "%s: %g", shading, open);
    brume_image_free(&picture);
    return shaded / open;
}

Test(floor, each_lit_shading_is_dark_in_a_shadow) {
    cr_expect_lt(sun_past_pane("shading=lambert", "color: [1, 1, 1]"), 0.01);
    cr_expect_lt(sun_past_pane("shading=pbr", "color: [1, 1, 1]"), 0.01);
}

Test(floor, a_blended_surface_casts_a_shadow_unless_it_is_clear) {
    cr_expect_lt(sun_past_pane("shading=pbr", "color: [1, 1, 1, 0.95]"), 0.2);
    cr_expect_gt(sun_past_pane("shading=pbr", "color: [1, 1, 1, 0.05]"), 0.8);
}

Test(floor, every_lamp_adds_its_light) {
    static const int places[3][2] = {{-5, -4}, {5, -4}, {0, 4}};
    brume_image picture = render_floor(
        "lights.sun.intensity=0", "lights.lamps=[{position: [-5, 2, -4], color: [1, 0, 0], intensity: 1},"
                                  " {position: [5, 2, -4], color: [0, 1, 0], intensity: 2},"
                                  " {position: [0, 2, 4], color: [0, 0, 1], intensity: 3}]");
    for (int under = 0; under < 3; under++) {
        const int x = places[under][0], z = places[under][1];
        for (int lamp = 0; lamp < 3; lamp++) {
            const double distance = hypot(2, hypot(x - places[lamp][0], z - places[lamp][1]));
            const double expected = (lamp + 1) * 2 / pow(distance, 3), seen = floor_at(&picture, x, z)[lamp];
            cr_expect_float_eq(seen, expected, 0.05 * expected, "lamp %d, under lamp %d: %g, not %g", lamp,
                               under, seen, expected);
        }
    }
    brume_image_free(&picture);
}
