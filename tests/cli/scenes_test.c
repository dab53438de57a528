/* The files in scenes/, and the ground that most of them stand on. */
#include "support/command.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    PIXELS = 48 * 27
};

#define RENDER(scene, ...) RUN_BRUME("render", scene, "--size", "48x27", "-o", "-", __VA_ARGS__)

static int red_at(const command_result *picture, size_t pixel) {
    return (uint8_t)picture->out[3 * pixel];
}

static int count_changes(const command_result *first, const command_result *second) {
    int count = 0;
    for (size_t i = 0; i < PIXELS; i++)
        count += abs(red_at(first, i) - red_at(second, i)) > 4;
    return count;
}

Test(scenes, each_renders_its_objects_with_no_warning) {
    glob_t found;
    cr_assert_eq(glob(BRUME_SOURCE_ROOT "/scenes/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *scene = found.gl_pathv[i];
        const command_result full = RENDER(scene, "--threads", "2"),
                             empty = RENDER(scene, "--set", "objects=null");
        cr_expect(full.status == 0 && !*full.err, "%s: %s", scene, full.err);
        cr_assert(full.out_size == (size_t)3 * PIXELS && empty.out_size == full.out_size, "%s", scene);
        cr_expect_gt(count_changes(&full, &empty), PIXELS / 5, "%s", scene);
    }
    globfree(&found);
}

/* The top of a level terrain, lit from the side. */
static const char level_ground[] =
    "image: {dither: false}\n"
    "camera: {position: [0, 9, 0], look_at: [0, 0, 0], up: [0, 0, -1], ortho_height: 4}\n"
    "lights: {sun: {direction: [1, 1, 0]}, ambient: 0}\n"
    "objects: [{terrain: {size: 32, height: 0, resolution: 32}}]\n";

Test(scenes, rough_ground_has_bumps_that_tilt_it_no_way_in_all) {
    const char *scene = scratch_text("ground.yaml", level_ground);
    const command_result smooth = RENDER(scene, "--set", "objects.0.terrain.roughness=0");
    const command_result rough = RENDER(scene, "--set", "objects.0.terrain.roughness=0.5");
    cr_assert(smooth.status == 0 && rough.status == 0, "%s", smooth.err);
    cr_expect_gt(count_changes(&smooth, &rough), PIXELS / 4);
    int gain = 0;
    for (size_t i = 0; i < PIXELS; i++)
        gain += red_at(&rough, i) - red_at(&smooth, i);
    cr_expect_lt(abs(gain), 4 * PIXELS);
}
