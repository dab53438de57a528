/* Small pictures that say what each feature looks like. ./renew renders them again. */
#include "support/command.h"
#include "support/likeness.h"
#include "support/scratch.h"

#include <criterion/criterion.h>

#define SCENES BRUME_SOURCE_ROOT "/tests/golden/scenes/"

/* Room for other rounding, and for a few pixels on an edge or a highlight. */
static const tolerance CLOSE = {.codes = 2, .strays = 0.005, .mean = 0.3};

/* How the rim of a shadow or of a mask is filtered is no promise. */
static const tolerance SOFT_RIMS = {.codes = 4, .strays = 0.06, .mean = 1};
static const tolerance MASKED = {.codes = 2, .strays = 0.012, .mean = 0.5};

Test(golden, materials_and_lamps) {
    expect_scene_alike("golden/scenes/materials", CLOSE);
}

Test(golden, textures) {
    expect_scene_alike("golden/scenes/textures", MASKED);
}

Test(golden, crossing_panes) {
    expect_scene_alike("golden/scenes/panes", CLOSE);
}

Test(golden, shadows) {
    expect_scene_alike("golden/scenes/shadows", SOFT_RIMS);
}

Test(golden, distance_and_height_fog) {
    expect_scene_alike("golden/scenes/mist", CLOSE);
}

Test(golden, atmosphere) {
    expect_scene_alike("golden/scenes/atmosphere", CLOSE);
}

Test(golden, orthographic_camera) {
    expect_scene_alike("golden/scenes/orthographic", CLOSE);
}

Test(golden, shafts_of_sunlight) {
    expect_scene_alike("golden/scenes/shafts", CLOSE);
}

Test(golden, lamps_in_bodies_of_fog) {
    expect_scene_alike("golden/scenes/night", CLOSE);
}

Test(golden, mirror_and_occlusion) {
    expect_scene_alike("golden/scenes/lake", CLOSE);
}

Test(golden, passes_and_a_lens) {
    expect_scene_alike("golden/scenes/lens", CLOSE);
}

Test(golden, studio) {
    expect_scene_alike("golden/scenes/studio", CLOSE);
}

Test(golden, fog_over_a_picture) {
    const char *path = scratch_path("foggy.png");
    const command_result result = RUN_BRUME("fog", SCENES "textures.png", SCENES "depth.png", "--depth-scale",
                                            "0.1", "--scene", SCENES "photograph.yaml", "-o", path);
    cr_assert_eq(result.status, 0, "%s", result.err);
    expect_alike(path, SCENES "photograph.png", CLOSE);
}
