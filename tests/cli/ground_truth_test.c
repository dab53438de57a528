/* Ids, normals, depth PNGs and poses, through the command. */
#include "cli/fixture.h"

#include <brume/io.h>
#include <math.h>

TestSuite(ground_truth_command, .init = enter_scratch);

static float value_at(const char *name, int32_t x, int32_t y, int channel) {
    brume_image image;
    brume_error error;
    cr_assert_eq(brume_image_read_values(name, &image, NULL, &error), BRUME_OK, "%s", error.message);
    const float *row = (const float *)image.pixels + y * image.stride / (ptrdiff_t)sizeof(float);
    const float value = row[(size_t)x * brume_format_size(image.format) / sizeof(float) + (size_t)channel];
    brume_image_free(&image);
    return value;
}

/* Pixel x looks at world x, and sees the top of a box. */
#define ROW_OF_BOXES                                                                                         \
    "up: z\nimage: {size: [5, 1]}\ncamera: {position: [2, 0, 10], look_at: [2, 0, 0], up: [0, 1, 0], "       \
    "ortho_height: 1}\n"                                                                                     \
    "objects:\n- {shape: box}\n- {group: [{shape: box, position: [1, 0, 0]}, {shape: box, position: [2, 0, " \
    "0], id: 900}]}\n"                                                                                       \
    "- {model: box.gltf, position: [3, 0, -60]}\n"

Test(ground_truth_command, ids_normals_and_depth_need_no_colour) {
    scratch_text("row.yaml", ROW_OF_BOXES);
    expect_exit(RUN_BRUME("render", "row.yaml", "--ids", "i.png", "--normals", "n.npy", "--depth", "d.png"),
                0, "d.png: 1 pixels are past the 65.535 m");
    const float ids[] = {1, 2, 900, 3, 0}, millimetres[] = {9500, 9500, 9500, 0, 0};
    for (int32_t x = 0; x < 5; x++) {
        cr_expect_eq(value_at("i.png", x, 0, 0), ids[x]);
        cr_expect_eq(value_at("d.png", x, 0, 0), millimetres[x]);
        cr_expect_float_eq(value_at("n.npy", x, 0, 2), x < 4, 1e-3);
    }
    expect_exit(RUN_BRUME("render", "row.yaml", "--depth", "d.png", "--depth-scale", "0.5", "--ids", "i.npy"),
                0, "");
    cr_expect(value_at("d.png", 0, 0, 0) == 19 && value_at("d.png", 3, 0, 0) == 139);
    cr_expect(strstr(scratch_read("i.npy", NULL) + 10, "<u4"));
    expect_exit(RUN_BRUME("render", "row.yaml", "--ids", "i.png", "--set", "objects.0.id=70000"), 1, "i.png");
    expect_exit(RUN_BRUME("render", "row.yaml", "--ids", "i.jpg"), 1, "i.jpg");
    expect_exit(RUN_BRUME("render", "row.yaml", "--depth", "d.npy", "--depth-scale", "1"), 2,
                "--depth-scale");
}

Test(ground_truth_command, the_studios_floor_is_in_no_depth) {
#define BOX "render", "box.gltf", SMALL, "--set", "camera={position: [2, 2, 3], look_at: [0, 0, 0]}"
    expect_exit(RUN_BRUME(BOX, "-o", "a.png", "--depth", "a.npy"), 0, "");
    expect_exit(RUN_BRUME(BOX, "-o", "b.png", "--depth", "b.npy", "--set", "studio.floor=false"), 0, "");
    cr_expect(scratch_same("a.npy", "b.npy") && !scratch_same("a.png", "b.png"));
}

Test(ground_truth_command, each_pose_is_a_frame_of_its_own_size_and_a_bad_one_spares_the_rest) {
    scratch_text("cameras.txt", "1 PINHOLE 16 12 10 10 8 6\n2 SIMPLE_PINHOLE 8 8 10 4 4\n");
    scratch_text(
        "images.txt",
        "1 1 0 0 0 0 0 3 1 ../near.jpg\n\n2 0 0 0 0 0 0 3 1 bad.jpg\n\n3 1 0 0 0 0 0 5 2 far.jpg\n\n");
    expect_exit(RUN_BRUME("render", "box.gltf", "--poses", ".", "--depth", "{name}.npy", "-o", "c%d.png"), 1,
                "images.txt:3: pose 1: its quaternion is zero");
    cr_expect_float_eq(value_at("near.npy", 8, 6, 0), 2.5, 1e-5);
    cr_expect_float_eq(value_at("far.npy", 4, 4, 0), 4.5, 1e-5);
    cr_expect(strstr(scratch_read("far.npy", NULL) + 10, "(8, 8)"));
    cr_expect(scratch_exists("c0.png") && !scratch_exists("c1.png") && scratch_exists("c2.png"));

    expect_exit(RUN_BRUME("render", "box.gltf", "--poses", ".", "--frames", "0", "--depth", "big.npy", SMALL),
                0, "");
    cr_expect(isinf(value_at("big.npy", 11, 12, 0)) && isfinite(value_at("big.npy", 12, 12, 0)),
              "its edge is 4 pixels out");
    expect_exit(RUN_BRUME("render", "box.gltf", "--poses", ".", "-o", "one.png"), 2, "needs a place");
    expect_exit(RUN_BRUME("render", "box.gltf", "--poses", ".", "-o", "a%d.png", "--frames", "1:3"), 1,
                "no frame 3");
    expect_exit(RUN_BRUME("render", "box.gltf", "--poses", ".", "-o", "a%d.png", "--stats", "cameras.txt"), 1,
                "reads this file");
}

Test(ground_truth_command, names_that_meet_in_any_frames_are_refused_at_the_start) {
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "c%d.pfm", "--depth", "c%02d.pfm", "--frames", "8:11"),
                1, "c10.pfm: two outputs");
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "c%d.npy", "--ids", "./c1%d.npy", "--frames", "0:10",
                          "--shard", "1/3"),
                1, "two outputs would go to this one file, in frames");
    expect_exit(
        RUN_BRUME("render", "slide.gltf", "-o", "c%d.npy", "--normals", "c%02d.npy", "--frames", "all"), 1,
        "two outputs");
    cr_expect(!scratch_exists("c8.pfm") && !scratch_exists("c0.npy"));
}
