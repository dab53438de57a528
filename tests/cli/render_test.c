#include "cli/fixture.h"

#include <brume/io.h>
#include <jansson.h>
#include <math.h>

TestSuite(render_command, .init = enter_scratch);

/* The pixels stay valid until the next call. */
static const uint8_t *read_png(const char *name, brume_format format) {
    static brume_image image;
    brume_image_free(&image);
    cr_assert_eq(brume_image_read(name, &image, NULL), BRUME_OK, "%s", name);
    cr_assert(image.width == 32 && image.height == 24 && image.format == format);
    return image.pixels;
}

Test(render_command, a_bare_model_renders_with_no_environment) {
    expect_exit(run_brume_with((const char *[]){"render", "box.gltf", "-o", "a.png", SMALL, NULL},
                               (const char *[]){NULL}),
                0, "");
    const uint8_t *centre = read_png("a.png", BRUME_FORMAT_RGB8) + 3 * (12 * 32 + 16);
    cr_expect(centre[0] > 120 && centre[0] > 2 * centre[1] && centre[0] > 2 * centre[2], "%d %d %d",
              centre[0], centre[1], centre[2]);
}

Test(render_command, transparent_keeps_alpha_and_has_no_dark_fringe) {
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.png", SMALL, "--set", "image.transparent=true",
                          "--set", "shading=unlit"),
                0, "");
    const uint8_t *pixels = read_png("a.png", BRUME_FORMAT_RGBA8);
    cr_expect(pixels[3] == 0 && pixels[4 * (12 * 32 + 16) + 3] == 255);
    int partly_covered = 0;
    for (const uint8_t *at = pixels; at < pixels + 4 * 32 * 24; at += 4) {
        partly_covered += at[3] > 0 && at[3] < 255;
        cr_expect(at[3] == 0 || abs(at[0] - 231) <= 1, "linear 0.8 is code 231, not %d", at[0]);
    }
    cr_expect_gt(partly_covered, 10);
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.jpg", "--set", "image.transparent=true"), 1,
                "a.jpg");
}

Test(render_command, depth_is_planar_metres_and_infinite_on_the_sky) {
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.png", "--depth", "z.NPY", SMALL, "--set",
                          "camera.position=[0,0,3]"),
                0, "");
    brume_image depth;
    cr_assert_eq(brume_image_read_depth("z.NPY", &depth, NULL, NULL), BRUME_OK);
    cr_expect(isinf(((float *)depth.pixels)[0]));
    cr_expect_float_eq(((float *)depth.pixels)[10 * 32 + 14], 2.5, 1e-5);
    brume_image_free(&depth);
}

Test(render_command, orbit_options_are_the_camera_keys) {
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.png", SMALL, "--azimuth", "-70", "--elevation=40",
                          "--zoom", "0.5"),
                0, "");
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "b.png", "--set", "image.size=[32, 24]", "--set",
                          "camera={azimuth: -70, elevation: 40, zoom: 0.5}"),
                0, "");
    cr_expect(scratch_same("a.png", "b.png"));
}

Test(render_command, frames_are_inclusive_and_the_same_on_any_threads_shards_or_pipe) {
    expect_exit(RUN_BRUME("render", "slide.gltf", "-o", "100%s_%03d.png", SMALL, "--frames", "8:10",
                          "--threads", "1"),
                0, "");
    cr_expect(!scratch_exists("100%s_007.png") && !scratch_exists("100%s_011.png"));
    cr_expect_not(scratch_same("100%s_008.png", "100%s_010.png"));

    expect_exit(RUN_BRUME("render", "slide.gltf", "-o", "b##.png", SMALL, "--frames", "8:10", "--threads",
                          "3", "--shard", "1/2"),
                0, "");
    cr_expect(scratch_same("100%s_008.png", "b08.png") && scratch_same("100%s_010.png", "b10.png"));
    cr_expect_not(scratch_exists("b09.png"));

    const command_result raw =
        RUN_BRUME("render", "slide.gltf", "-o", "-", SMALL, "--frames", "8:10", "--threads", "2");
    const size_t frame_size = 32 * 24 * 3;
    cr_assert_eq(raw.out_size, 3 * frame_size);
    cr_expect_arr_eq(raw.out + frame_size, read_png("100%s_009.png", BRUME_FORMAT_RGB8), frame_size);
    cr_expect_arr_eq(raw.out + 2 * frame_size, read_png("b10.png", BRUME_FORMAT_RGB8), frame_size);
}

Test(render_command, skip_existing_does_only_the_frames_that_lack_a_file) {
    scratch_text("f0.png", "kept");
    scratch_text("z0.npy", "kept");
    scratch_text("f1.png", "has no depth yet");
    expect_exit(RUN_BRUME("render", "slide.gltf", "-o", "f%d.png", "--depth", "z%d.npy", SMALL, "--set",
                          "fps=3", "--frames", "all", "--skip-existing"),
                0, "");
    cr_expect_str_eq(scratch_read("f0.png", NULL), "kept");
    read_png("f1.png", BRUME_FORMAT_RGB8);
    cr_expect(scratch_exists("z2.npy") && !scratch_exists("f3.png"));
}

Test(render_command, a_full_disk_is_an_error_and_a_device_is_never_skipped) {
    cr_assert_eq(symlink("/dev/full", "full.png"), 0);
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "full.png", SMALL, "--skip-existing"), 1,
                "full.png: No space left");
}

Test(render_command, stats_are_json) {
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.png", SMALL, "--stats", "s.json", "--repeat", "3",
                          "--threads", "2", "--isa", "portable"),
                0, "");
    json_t *stats = json_load_file("s.json", JSON_REJECT_DUPLICATES, NULL);
    const char *isa;
    int threads, frames, triangles;
    double load, frame, encode, shade;
    cr_assert_eq(json_unpack(stats, "{ss si si si sf sf sf sf}", "isa", &isa, "threads", &threads, "frames",
                             &frames, "triangles", &triangles, "load_ms", &load, "frame_ms", &frame,
                             "encode_ms", &encode, "shade_ms", &shade),
                 0);
    cr_expect_str_eq(isa, "portable");
    cr_expect(threads == 2 && frames == 3 && triangles == 12 && load > 0 && frame > 0 && encode > 0);
    json_decref(stats);
}

Test(render_command, outputs_are_checked_before_the_scene_is_opened) {
    expect_exit(RUN_BRUME("render", "gone.glb", "-o", "a.gif"), 1, "a.gif");
    expect_exit(RUN_BRUME("render", "gone.glb", "-o", "nowhere/a.png"), 1, "nowhere/a.png");
    expect_exit(RUN_BRUME("render", "gone.glb", "-o", "a.png", "--depth", "z.jpg"), 1, "z.jpg");
    expect_exit(RUN_BRUME("render", "gone.glb", "-o", "a.npy", "--depth", "./a.npy"), 1, "two outputs");
    expect_exit(RUN_BRUME("render", "gone.glb", "-o", "a.png"), 1, "gone.glb");
    cr_expect_not(scratch_exists("a.png"));
}

Test(render_command, an_input_is_never_overwritten) {
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "skin1.png", SMALL), 0, "");
    size_t size;
    const char *before = scratch_read("skin1.png", &size);
    scratch_write("before.png", before, size);
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "skin%d.png", "--frames", "0:1", "--set",
                          "objects.0.texture=./skin1.png"),
                1, "reads this file");
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.png", "--stats", "box.bin"), 1, "reads this file");
    cr_expect(scratch_same("skin1.png", "before.png") && !scratch_exists("skin0.png"));
}

Test(render_command, a_model_leaves_its_folder_only_when_allowed) {
    write_box_model("inner/box.gltf", PLAIN_BOX, "");
    expect_exit(RUN_BRUME("render", "inner/box.gltf", "-o", "a.png", SMALL), 1, "box.bin");
    expect_exit(RUN_BRUME("render", "inner/box.gltf", "-o", "a.png", SMALL, "--allow-outside-paths"), 0, "");
}

Test(render_command, text_from_a_file_cannot_break_a_message_or_command_the_terminal) {
    scratch_text("a.gltf",
                 "{\"asset\": {\"version\": \"2.0\"}, \"extensionsRequired\": [\"a\\n\\u001b[2J\"]}");
    expect_exit(RUN_BRUME("render", "a.gltf", "-o", "a.png"), 1, "extension a??[2J is not supported\n");
    expect_exit(RUN_BRUME("render", "a.gltf", "-o", "a\033.npy", "--depth", "a\033.npy"), 1, "a?.npy: ");
}

Test(render_command, bad_usage_exits_with_2_and_says_why) {
    const char *const cases[][3] = {
        {"--size", "64", "WIDTHxHEIGHT"},
        {"--size", "0x4", "WIDTHxHEIGHT"},
        {"--frames", "5:2", "FIRST:LAST"},
        {"--frames", "0:3", "frame number"},
        {"--threads", "0", "from 1 to 1024"},
        {"--repeat", "2x", "whole number"},
        {"--isa", "mmx", "avx2"},
        {"--shard", "0/4", "I from 1 to N"},
        {"--set", "fps", "KEY=VALUE"},
        {"--zoom", "nan", "a number"},
        {"--colour", NULL, "unknown option '--colour'"},
        {"-q", NULL, "unknown option '-q'"},
        {"--depth", NULL, "--depth needs a value"},
        {"second.gltf", NULL, "unexpected argument"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.png", cases[i][0], cases[i][1]), 2, cases[i][2]);
    expect_exit(RUN_BRUME("render", "box.gltf", "a.png"), 2, "--output FILE is required");
    expect_exit(RUN_BRUME("paint"), 2, "unknown command 'paint'");
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.png", "--isa",
                          brume_isa_available(BRUME_ISA_NEON) ? "avx2" : "neon"),
                1, "brume: ");
}

Test(render_command, help_and_version_go_to_standard_output) {
    const command_result help = RUN_BRUME("render", "--help"), version = RUN_BRUME("--version");
    cr_expect(help.status == 0 && strstr(help.out, "--frames A:B") && strstr(help.out, "--shard I/N"));
    cr_expect_str_eq(RUN_BRUME("help", "render").out, help.out);
    cr_expect(version.status == 0 && strstr(version.out, brume_version()));
}

Test(info_command, lists_what_the_build_can_do_or_what_a_file_holds, .init = enter_scratch) {
    const command_result build = RUN_BRUME("info"),
                         model = RUN_BRUME("info", "slide.gltf", "--set", "objects.0.scale=[2, 4, 6]");
    cr_expect(build.status == 0 && strstr(build.out, "portable") && strstr(build.out, ".png"));
    cr_expect(strstr(model.out, "triangles:  12\n") && strstr(model.out, "bounds min: [-1, -2, -3]\n") &&
                  strstr(model.out, "animation 0: \"slide\", 1 s\n"),
              "%s", model.out);
    expect_exit(RUN_BRUME("info", scratch_text("bad.yaml", "fps: x")), 1, "bad.yaml:1:6: ");
}
