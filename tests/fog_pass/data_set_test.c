/* `brume fog` on whole data sets: their names, random fog, and the record. */
#include "fixture.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(fog_data_set, .init = enter_scratch_folder);

/* A list of the file's lines. */
static json_t *read_record(const char *name) {
    json_t *lines = json_array();
    for (const char *line = scratch_read(name, NULL); *line; line = strchr(line, '\n') + 1)
        cr_assert_eq(json_array_append_new(lines, json_loadb(line, strcspn(line, "\n"), 0, NULL)), 0, "%s",
                     line);
    return lines;
}

static const char *text_of(const json_t *line, const char *key) {
    return json_string_value(json_object_get(line, key));
}

/* Two folders, and then pairs. */
static const char *const layouts[][8] = {
    {"raw", "annotated", /* KITTI's depth completion */
     "raw/2011_09_26/2011_09_26_drive_0001_sync/image_02/data/0000000005.png",
     "annotated/train/2011_09_26_drive_0001_sync/proj_depth/groundtruth/image_02/0000000005.png",
     "raw/2011_09_26/2011_09_26_drive_0001_sync/image_03/data/0000000005.png",
     "annotated/train/2011_09_26_drive_0001_sync/proj_depth/groundtruth/image_03/0000000005.png",
     "raw/2011_09_26/2011_09_26_drive_0002_sync/image_02/data/0000000005.png",
     "annotated/val/2011_09_26_drive_0002_sync/proj_depth/velodyne_raw/image_02/0000000005.png"},
    {"selection/image", "selection/groundtruth_depth",
     "selection/image/2011_09_26_drive_0002_sync_image_0000000005_image_02.png",
     "selection/groundtruth_depth/2011_09_26_drive_0002_sync_groundtruth_depth_0000000005_image_02.png"},
    {"leftImg8bit", "disparity", /* Cityscapes */
     "leftImg8bit/train/aachen/aachen_000000_000019_leftImg8bit.png",
     "disparity/train/aachen/aachen_000000_000019_disparity.png",
     "leftImg8bit/val/lindau/lindau_000000_000019_leftImg8bit.png",
     "disparity/val/lindau/lindau_000000_000019_disparity.png"},
    {"nyu", "nyu", "nyu/kitchen_0028b/rgb_00045.jpg", "nyu/kitchen_0028b/sync_depth_00045.png",
     "nyu/nyu2_test/00000_colors.png", "nyu/nyu2_test/00000_depth.png",
     "nyu/nyu2_train/basement_0001a_out/1.jpg", "nyu/nyu2_train/basement_0001a_out/1.png"},
    {"tartan", "tartan", "tartan/office/Easy/P000/image_left/000000_left.png",
     "tartan/office/Easy/P000/depth_left/000000_left_depth.npy",
     "tartan/office/Easy/P000/image_right/000000_right.png",
     "tartan/office/Easy/P000/depth_right/000000_right_depth.npy",
     "tartan/Office/Data_easy/P0000/image_lcam_front/000000_lcam_front.png",
     "tartan/Office/Data_easy/P0000/depth_lcam_front/000000_lcam_front_depth.png"},
};

static void expect_paired(const json_t *lines, const char *folder, const char *color, const char *depth) {
    char output[256];
    snprintf(output, sizeof output, "out%s", color + strlen(folder));
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (strcmp(text_of(line, "color"), color) == 0) {
            cr_expect_str_eq(text_of(line, "depth"), depth);
            cr_expect_str_eq(text_of(line, "output"), output);
            cr_expect(scratch_exists(output));
            return;
        }
    }
    cr_expect_fail("%s is not in the record", color);
}

Test(fog_data_set, the_trees_of_well_known_sets_are_paired_and_mirrored) {
    for (size_t set = 0; set < sizeof layouts / sizeof *layouts; set++) {
        const char *const *names = layouts[set];
        for (int i = 2; i < 8 && names[i]; i += 2) {
            write_black(names[i]);
            write_plane(names[i + 1], 0.5F);
        }
        const command_result run = RUN_BRUME("fog", names[0], names[1], "-o", "out", AIR, "--depth-scale",
                                             "1", "--recursive", "--record", "r.jsonl");
        cr_assert(run.status == 0 && !run.err[0], "%s", run.err);
        json_t *lines = read_record("r.jsonl");
        for (int i = 2; i < 8 && names[i]; i += 2)
            expect_paired(lines, names[0], names[i], names[i + 1]);
        json_decref(lines);
    }
}

Test(fog_data_set, a_tree_is_searched_only_when_asked_and_never_takes_in_its_outputs) {
    write_black("in/a/1.png");
    write_plane("in/a/1.npy", 1);
    cr_assert_eq(symlink("..", "in/a/loop"), 0);
    expect_run(RUN_BRUME("fog", "in", "in", "-o", "out", AIR), 1, "--recursive");
    expect_run(RUN_BRUME("fog", "in", "in", "-o", "in/foggy", AIR, "--recursive"), 1, "tree of inputs");
    expect_run(RUN_BRUME("fog", "in", "in", "-o", "out", AIR, "--recursive"), 0, "");
    cr_expect(scratch_exists("out/a/1.png") && !scratch_exists("out/a/loop") && !scratch_exists("in/foggy"));
}

enum {
    SIDE = 12
};

static void write_pairs(void) {
    uint64_t seed = 1;
    for (int pair = 0; pair < 3; pair++) {
        uint8_t colors[SIDE * SIDE * 3];
        float depths[SIDE * SIDE];
        for (int i = 0; i < SIDE * SIDE * 3; i++) {
            colors[i] = (uint8_t)(256 * next_random(&seed));
            depths[i / 3] = i < SIDE * 3 ? INFINITY : (float)(0.2 + 2 * next_random(&seed));
        }
        write_image((const char *[]){"c/a.png", "c/b \"é\".png", "c/c.png"}[pair], colors, SIDE, SIDE,
                    BRUME_FORMAT_RGB8);
        write_image((const char *[]){"d/a.npy", "d/b \"é\".npy", "d/c.npy"}[pair], depths, SIDE, SIDE,
                    BRUME_FORMAT_FLOAT);
    }
}

#define RANDOM_FOG(...)                                                                                      \
    RUN_BRUME("fog", "c", "d", "-o", "out", "--copies", "2", "--vary", "fog.atmosphere.density=0.6:1.8",     \
              "--record", "r.jsonl", __VA_ARGS__)

static void expect_haze_formula(const json_t *line, bool encoded) {
    brume_image clear = read_color(text_of(line, "color")), hazy = read_color(text_of(line, "output")),
                depth = read_depth(text_of(line, "depth"), NULL),
                shares = read_depth(text_of(line, "transmittance"), NULL);
    const double density =
        json_number_value(json_object_get(json_object_get(line, "set"), "fog.atmosphere.density"));
    cr_assert(density >= 0.6 && density <= 1.8);
    for (int i = 0; i < SIDE * SIDE * 3; i++) {
        const int x = i / 3 % SIDE, y = i / 3 / SIDE, c = i % 3;
        const double t = channel_at(&shares, x, y, 0), j = channel_at(&clear, x, y, c),
                     a = 255 *
                         json_number_value(json_array_get(json_object_get(line, "airlight"), (size_t)c));
        const double expected = encoded
                                    ? j * t + a * (1 - t)
                                    : reference_code(reference_linear(j) * t + reference_linear(a) * (1 - t));
        if (fabs(channel_at(&hazy, x, y, c) - expected) > 0.6 ||
            fabs(t - exp(-density * channel_at(&depth, x, y, 0))) > 1e-4)
            cr_assert_fail("%s at (%d, %d): %g, not %g", text_of(line, "output"), x, y,
                           channel_at(&hazy, x, y, c), expected);
    }
    brume_image_free(&clear);
    brume_image_free(&hazy);
    brume_image_free(&depth);
    brume_image_free(&shares);
}

Test(fog_data_set, the_files_written_satisfy_the_haze_formula) {
    write_pairs();
    for (int i = 0; i < 4; i++) {
        expect_run(
            RANDOM_FOG("--vary",
                       i & 2 ? "fog.atmosphere.color=sky" : "fog.atmosphere.color=[0.7,0.7,0.7]:[1,1,1]",
                       "--set", i & 1 ? "fog.blend=encoded" : "fog.blend=linear", "--set",
                       "image.dither=false", "--depth-kind", "radial", "--transmittance", "t"),
            0, "");
        json_t *lines = read_record("r.jsonl");
        cr_assert_eq(json_array_size(lines), 6);
        for (size_t k = 0; k < 6; k++)
            expect_haze_formula(json_array_get(lines, k), i & 1);
        json_decref(lines);
    }
}

Test(fog_data_set, the_airlight_stops_at_white) {
    write_black("a.png");
    write_plane("a.npy", 1);
    const command_result run = RUN_BRUME("fog", "a.png", "a.npy", "-o", "b.png", AIR, "--record", "-",
                                         "--set", "fog.atmosphere.scattering.sun=50");
    cr_expect(strstr(run.out, "\"airlight\": [1.0, 1.0, 1.0]"), "%s", run.out);
}

Test(fog_data_set, shards_and_a_resumed_run_give_the_same_files_as_one_run) {
    write_pairs();
    expect_run(RANDOM_FOG("--seed", "7"), 0, "");
    cr_assert(rename("out", "whole") == 0 && rename("r.jsonl", "whole.jsonl") == 0);
    expect_run(RANDOM_FOG("--seed", "7", "--shard", "2/2"), 0, "");
    cr_expect_not(scratch_exists("out/a_0.png"));
    expect_run(RANDOM_FOG("--seed", "7", "--shard", "1/2"), 0, "");
    cr_expect(scratch_same("r.jsonl", "whole.jsonl") && scratch_same("out/c_1.png", "whole/c_1.png"));
    cr_expect_not(scratch_same("out/c_0.png", "out/c_1.png"));

    size_t size;
    const char *record = scratch_read("r.jsonl", &size);
    scratch_write("r.jsonl", record, size - 20); /* as a kill would leave it */
    cr_assert_eq(unlink("out/a_1.png"), 0);
    write_black("out/a_0.png");
    expect_run(RANDOM_FOG("--seed", "7", "--skip-existing"), 0, "");
    cr_expect(scratch_same("r.jsonl", "whole.jsonl") && scratch_same("out/a_1.png", "whole/a_1.png"));
    cr_expect_not(scratch_same("out/a_0.png", "whole/a_0.png"));

    expect_run(RUN_BRUME("fog", "c/c.png", "d/c.npy", "-o", "one.png", "--vary",
                         "fog.atmosphere.density=0.6:1.8", "--seed", "7"),
               0, "");
    cr_expect(scratch_same("one.png", "whole/c_0.png"));
    expect_run(RANDOM_FOG("--seed", "8"), 0, "");
    cr_expect_not(scratch_same("out/c_1.png", "whole/c_1.png"));
}

Test(fog_data_set, a_wrong_variation_or_record_is_refused_before_any_work) {
    write_pairs();
    expect_run(RANDOM_FOG("--vary", "fog.atmosphere.visibilty=1:2"), 1, "visibilty");
    expect_run(RANDOM_FOG("--vary", "fog.atmosphere.falloff=2:1"), 2, "LOW must not be above HIGH");
    expect_run(RANDOM_FOG("--vary", "fog.atmosphere.density=1,2"), 2, "once for each key");
    cr_expect_not(scratch_exists("out"));
    scratch_text("r.jsonl", "my notes\n");
    expect_run(RANDOM_FOG("--skip-existing"), 1, "r.jsonl:1: this is no line of a record");
    cr_expect_str_eq(scratch_read("r.jsonl", NULL), "my notes\n");
    expect_run(RUN_BRUME("fog", "c", "d", "-o", "out", AIR, "--record", "c/a.png"), 1, "name of an image");
}
