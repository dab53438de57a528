/* Files that users of version 0.1.0 have, with the pictures that it made of them. Never renew these. */
#include "support/command.h"
#include "support/likeness.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <jansson.h>

#define RELEASE BRUME_SOURCE_ROOT "/tests/release/"

/* Corrections may move the rim of a shadow or a highlight, of which such small pictures are full. */
static const tolerance SAME_LOOK = {.codes = 12, .strays = 0.03, .mean = 1.5};
static const tolerance SAME_VALUES = {.codes = 1, .mean = 0.3};

#define KEEPS_ITS_LOOK(name)                                                                                 \
    Test(release_scenes, name) {                                                                             \
        expect_scene_alike("release/scenes/" #name, SAME_LOOK);                                              \
    }

KEEPS_ITS_LOOK(canyon)
KEEPS_ITS_LOOK(courtyard)
KEEPS_ITS_LOOK(flight)
KEEPS_ITS_LOOK(ridges)
KEEPS_ITS_LOOK(skyline)
KEEPS_ITS_LOOK(valley)

/* With its panes under the ground in both pictures: version 0.1.0 wrongly gave them no shadow. */
Test(release_scenes, materials) {
    const char *scene = RELEASE "scenes/materials.yaml", *path = scratch_path("materials.png");
    const command_result result =
        RUN_BRUME("render", scene, "--size", "160x90", "--set", "objects.4.position=[0, -9, 0]", "-o", path);
    cr_assert(result.status == 0 && !*result.err, "%s", result.err);
    expect_alike(path, RELEASE "scenes/materials.png", SAME_LOOK);
}

Test(release, its_cubemap_is_what_a_bake_gives) {
    const char *sky = BRUME_SOURCE_ROOT "/tests/golden/scenes/panorama.png", *path = scratch_path("haze.png");
    const command_result result = RUN_BRUME("bake", sky, "--size", "8", "-o", path);
    cr_assert_eq(result.status, 0, "%s", result.err);
    expect_alike(path, RELEASE "haze.png", SAME_VALUES);
}

Test(release, its_cubemap_gives_fog_the_same_colours) {
    expect_scene_alike("release/baked", SAME_VALUES);
}

Test(release, its_benchmark_run_can_be_compared_with) {
    const char *old = RELEASE "bench.json";
    const command_result result =
        RUN_BRUME("bench", "--size", "16x8", "--filter", "pass/both:portable", "--compare", old, "--json");
    cr_assert_eq(result.status, 0, "%s", result.err);
    json_t *run = json_loads(result.out, 0, NULL);
    double saved = 0;
    cr_assert_eq(json_unpack(run, "{s:[{s:F}]}", "results", "saved_ns_per_pixel", &saved), 0, "%s",
                 result.out);
    cr_expect_eq(saved, 932.7734);
    json_decref(run);
}
