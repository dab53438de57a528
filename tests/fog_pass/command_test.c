#include "fixture.h"

#include <unistd.h>

TestSuite(fog_command, .init = enter_scratch_folder);

static void expect_code(const char *name, uint8_t code) {
    expect_image(read_color(name), 1, 1, BRUME_FORMAT_RGB8, (uint8_t[]){code, code, code});
}

Test(fog_command, a_pair_needs_no_scene_file) {
    write_black("a b.PNG");
    write_plane("ä.npy", 1);
    expect_run(RUN_BRUME("fog", "a b.PNG", "ä.npy", "-o", "out.png", AIR, "--transmittance", "t.pfm",
                         "--repeat", "3", "--stats", "stats.json"),
               0, "");
    expect_code("out.png", 188);
    expect_value("t.pfm", 0.5F);
    cr_expect(strstr(scratch_read("stats.json", NULL), "\"frame_ms\""));
}

Test(fog_command, alpha_and_clear_pixels_keep_their_bytes) {
    write_image("a.png", "abcdefgh", 2, 1, BRUME_FORMAT_RGBA8);
    write_image("a.npy", (float[]){1, 2}, 2, 1, BRUME_FORMAT_FLOAT);
    expect_run(RUN_BRUME("fog", "a.png", "a.npy", "-o", "b.png", "--set", "fog.distance.start=10"), 0, "");
    expect_image(read_color("b.png"), 2, 1, BRUME_FORMAT_RGBA8, "abcdefgh");
}

Test(fog_command, integer_depth_needs_a_scale) {
    write_black("a.png");
    write_plane("d.png", 10000 / 65535.0F);
    expect_run(RUN_BRUME("fog", "a.png", "d.png", "-o", "b.npy", AIR), 1, "--depth-scale");
    expect_run(RUN_BRUME("fog", "a.png", "d.png", "-o", "b.npy", AIR, "--depth-scale", "0.0002"), 0, "");
    expect_value("b.npy", 0.75F);
}

Test(fog_command, the_depth_kind_and_the_meaning_of_zero_are_passed_on) {
    write_black("a.png");
    write_plane("inverse.npy", 0.5F);
    write_plane("zero.npy", 0);
    expect_run(RUN_BRUME("fog", "a.png", "inverse.npy", "-o", "b.npy", AIR, "--depth-kind", "inverse"), 0,
               "");
    expect_value("b.npy", 0.75F);
    expect_run(RUN_BRUME("fog", "a.png", "zero.npy", "-o", "b.npy", AIR, "--zero", "sky"), 0, "");
    expect_value("b.npy", 1);
}

Test(fog_command, unfit_depth_is_refused_with_the_cause) {
    write_image("a.png", "abcdef", 2, 1, BRUME_FORMAT_RGB8);
    write_image("tall.npy", (float[]){1, 1}, 1, 2, BRUME_FORMAT_FLOAT);
    expect_run(RUN_BRUME("fog", "a.png", "tall.npy", "-o", "b.png", AIR), 1,
               "a.png is 2x1, but its depth tall.npy is 1x2");
    expect_run(RUN_BRUME("fog", "a.png", "a.png", "-o", "b.png", AIR, "--depth-scale", "1"), 1,
               "false-colour");
    expect_run(RUN_BRUME("fog", "a.png", ".", "-o", "b.png", AIR), 2, "two files or two folders");
    cr_expect_not(scratch_exists("b.png"));
}

Test(fog_command, no_input_is_overwritten) {
    write_black("in/a.png");
    write_plane("in/a.npy", 1);
    scratch_text("scene.yaml", "fog: {distance: {}}");
    cr_assert_eq(symlink("in/a.png", "link.png"), 0);
    expect_run(RUN_BRUME("fog", "in/a.png", "in/a.npy", "-o", "link.png", AIR), 1, "is an input");
    expect_run(RUN_BRUME("fog", "in/a.png", "in/a.npy", "-o", "b.png", AIR, "--transmittance", "./in/a.npy"),
               1, "is an input");
    expect_run(RUN_BRUME("fog", "in/a.png", "in/a.npy", "-o", "b.png", AIR, "--transmittance", "./b.png"), 1,
               "two outputs");
    expect_run(RUN_BRUME("fog", "in", "in", "-o", "out", "--scene", "scene.yaml", "--stats", "scene.yaml"), 1,
               "an input");
    expect_run(RUN_BRUME("fog", "in", "in", "-o", "in/", AIR), 1, "holds inputs");
    expect_code("in/a.png", 0);
    expect_value("in/a.npy", 1);
}

Test(fog_command, folders_are_matched_as_data_sets_name_their_files) {
    static const char *const names[][3] = {
        {"c/same.png", "d/same.npy", "out/deep/same.npy"},
        {"c/000000_color.png", "d/000000_depth.npy", "out/deep/000000_color.npy"},
        {"c/Image0001.jpg", "d/Depth0001.pfm", "out/deep/Image0001.npy"},
        {"c/rgb_00002.png", "d/sync_depth_00002.npy", "out/deep/rgb_00002.npy"},
        {"c/ulm_3_leftImg8bit.png", "d/ulm_3_disparity.npy", "out/deep/ulm_3_leftImg8bit.npy"},
        {"c/frame-4.color.png", "d/frame-4.depth.npy", "out/deep/frame-4.color.npy"},
        {"c/img_5.png", "d/img_5.npy", "out/deep/img_5.npy"},
        {"c/rgb_5.png", "d/rgb_5.npy", "out/deep/rgb_5.npy"},
    };
    const size_t count = sizeof names / sizeof *names;
    for (size_t i = 0; i < count; i++) {
        write_black(names[i][0]);
        write_plane(names[i][1], (float)(i + 1) / 4);
    }
    scratch_text("c/._same.png", "");
    scratch_text("c/notes.txt", "");
    const command_result run =
        RUN_BRUME("fog", "c", "d/", "-o", "out/deep", AIR, "--format", "npy", "--threads", "3");
    cr_assert(run.status == 0 && !run.err[0], "%s", run.err);
    for (size_t i = 0; i < count; i++)
        expect_value(names[i][2], 1 - exp2f((float)(i + 1) / -4));
}

Test(fog_command, one_folder_may_hold_both_kinds) {
    write_black("in/a.png");
    write_plane("in/a.npy", 1);
    write_black("in/color.png");
    write_plane("in/depth.png", 2 / 65535.0F);
    expect_run(RUN_BRUME("fog", "in", "in", "-o", "out", AIR, "--depth-scale", "1", "--transmittance", "out"),
               0, "");
    expect_code("out/a.png", 188);
    expect_value("out/a_transmittance.npy", 0.5F);
    expect_value("out/color_transmittance.npy", 0.25F);
}

Test(fog_command, bad_pairs_are_reported_and_the_rest_go_on) {
    const char *const colors[] = {"c/alone.png", "c/broken.png", "c/twice.png",
                                  "c/twin.png",  "c/twin.jpg",   "c/whole.png"};
    const char *const depths[] = {"d/twice.npy", "d/twice.pfm", "d/twin.npy", "d/whole.npy", "d/spare.npy"};
    for (size_t i = 0; i < 6; i++)
        write_black(colors[i]);
    for (size_t i = 0; i < 5; i++)
        write_plane(depths[i], 1);
    scratch_text("d/broken.npy", "\x93NUMPY");
    const command_result run = RUN_BRUME("fog", "c", "d", "-o", "out", AIR);
    expect_run(run, 1, "c/alone.png: no depth file");
    expect_run(run, 1, "d/broken.npy: the file is truncated");
    expect_run(run, 1, "both twice.npy and twice.pfm");
    expect_run(run, 1, "c/twin.png: its name is ambiguous");
    expect_run(run, 1, "such as spare.npy");
    expect_run(run, 1, "5 of 6 pairs failed");
    expect_code("out/whole.png", 188);
    cr_expect_not(scratch_exists("out/twice.png") || scratch_exists("out/twin.png"));
}

Test(fog_command, a_shard_does_its_share_and_finished_pairs_are_skipped) {
    write_black("in/1.png");
    write_black("in/2.png");
    write_plane("in/1.npy", 1);
    write_plane("in/2.npy", 1);
    expect_run(RUN_BRUME("fog", "in", "in", "-o", "out", AIR, "--shard", "2/2"), 0, "");
    cr_expect(!scratch_exists("out/1.png") && scratch_exists("out/2.png"));
    write_black("out/2.png");
    expect_run(RUN_BRUME("fog", "in", "in", "-o", "out", AIR, "--skip-existing"), 0, "");
    expect_code("out/1.png", 188);
    expect_code("out/2.png", 0);
    expect_run(RUN_BRUME("fog", "in", "in", "-o", "out", AIR, "--skip-existing", "--transmittance", "t"), 0,
               "");
    expect_value("t/2.npy", 0.5F);
}

Test(fog_command, packed_depth_is_refused_with_the_option_that_reads_it) {
    write_black("a.png");
    write_image("carla.png", (uint8_t[]){0x12, 0x83, 0}, 1, 1, BRUME_FORMAT_RGB8); /* 33554 is 2 m */
    expect_run(RUN_BRUME("fog", "a.png", "carla.png", "-o", "b.npy", AIR), 1, "--depth-packing rgb24");
    expect_run(RUN_BRUME("fog", "a.png", "carla.png", "-o", "b.npy", AIR, "--depth-packing", "rgb24"), 1,
               "--depth-scale");
    expect_run(RUN_BRUME("fog", "a.png", "carla.png", "-o", "b.npy", AIR, "--depth-packing", "rgb24",
                         "--depth-scale", "5.9604648e-5"),
               0, "");
    expect_value("b.npy", 0.75F);
    expect_run(RUN_BRUME("fog", "a.png", "carla.png", "-o", "b.npy", AIR, "--depth-packing", "float32"), 1,
               "carla.png: the depth packing float32 needs an image of 8-bit RGBA");
    write_image("tartan.png", (uint8_t[]){0x40, 0, 0, 0x40}, 1, 1, BRUME_FORMAT_RGBA8); /* 0x40400000 is 3 */
    expect_run(RUN_BRUME("fog", "a.png", "tartan.png", "-o", "b.npy", AIR, "--depth-packing", "float32"), 0,
               "");
    expect_value("b.npy", 0.875F);
}

Test(fog_command, relative_depth_needs_a_range_and_no_scale) {
    write_black("a.png");
    write_plane("d.png", 0.3F);
    expect_run(RUN_BRUME("fog", "a.png", "d.png", "-o", "b.npy", AIR, "--depth-range", "1:2"), 0, "");
    expect_value("b.npy", 0.75F);
    expect_run(RUN_BRUME("fog", "a.png", "d.png", "-o", "b.npy", AIR, "--depth-range", "2:1"), 2, "NEAR:FAR");
    expect_run(
        RUN_BRUME("fog", "a.png", "d.png", "-o", "b.npy", AIR, "--depth-range", "1:2", "--depth-scale", "2"),
        2, "leave out --depth-scale");
}

Test(fog_command, tinted_air_has_a_transmittance_for_each_channel) {
    write_black("a.png");
    write_plane("a.npy", 1);
    expect_run(RUN_BRUME("fog", "a.png", "a.npy", "-o", "b.png", AIR, "--set",
                         "fog.atmosphere.extinction=[1, 2, 3]", "--transmittance", "t.npy",
                         "--transmittance-rgb"),
               0, "");
    brume_image shares = read_color("t.npy");
    expect_color(color_at(&shares, 0, 0), (dvec3){0.5, 0.25, 0.125}, 1e-5);
    brume_image_free(&shares);
}

Test(info_command, gives_the_range_and_the_holes_of_a_depth_file, .init = enter_scratch_folder) {
    write_image("d.npy", (float[]){2.5F, 0, NAN, INFINITY, 40}, 5, 1, BRUME_FORMAT_FLOAT);
    const command_result depth = RUN_BRUME("info", "d.npy");
    cr_expect(strstr(depth.out, "5x1, floats from 2.5 to 40\n") && strstr(depth.out, "NaN: 40.0%") &&
                  strstr(depth.out, " 20.0%"),
              "%s", depth.out);
    write_image("c.png", "abcd", 1, 1, BRUME_FORMAT_RGBA8);
    cr_expect_str_eq(RUN_BRUME("info", "c.png").out, "as colour:  1x1, RGBA, 8 bits\n");
    expect_run(RUN_BRUME("info", scratch_text("bad.png", "")), 1, "empty");
}
