#include "support/likeness.h"

#include "core/numeric.h"
#include "support/command.h"
#include "support/image_checks.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

void expect_alike(const char *path, const char *stored_path, tolerance allowed) {
    brume_image made = read_color(path), stored = read_color(stored_path);
    cr_assert(made.width == stored.width && made.height == stored.height, "%s", stored_path);
    cr_assert(made.format == BRUME_FORMAT_RGB8 && stored.format == BRUME_FORMAT_RGB8, "%s", stored_path);
    const uint8_t(*ours)[3] = made.pixels, (*theirs)[3] = stored.pixels;
    const int count = made.width * made.height;
    double strays = 0, mean = 0;
    for (int i = 0; i < count; i++) {
        int worst = 0;
        for (int channel = 0; channel < 3; channel++) {
            const int off = abs(ours[i][channel] - theirs[i][channel]);
            worst = MAX(worst, off);
            mean += off / (3.0 * count);
        }
        strays += (double)(worst > allowed.codes) / count;
    }
    cr_expect(strays <= allowed.strays && mean <= allowed.mean,
              "%s: %.2f%% of pixels are over %d codes off, and the mean is %.2f", stored_path, 100 * strays,
              allowed.codes, mean);
    brume_image_free(&made);
    brume_image_free(&stored);
}

void expect_scene_alike(const char *stem, tolerance allowed) {
    char scene[PATH_MAX], stored[PATH_MAX];
    snprintf(scene, sizeof scene, BRUME_SOURCE_ROOT "/tests/%s.yaml", stem);
    snprintf(stored, sizeof stored, BRUME_SOURCE_ROOT "/tests/%s.png", stem);
    const char *path = scratch_path("picture.png");
    const command_result result = RUN_BRUME("render", scene, "--size", "160x90", "-o", path);
    cr_assert(result.status == 0 && !*result.err, "%s: %s", scene, result.err);
    expect_alike(path, stored, allowed);
}
