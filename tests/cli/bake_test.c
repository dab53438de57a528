#include "tests/support/command.h"
#include "tests/support/scratch.h"

#include <brume/image_file.h>
#include <criterion/criterion.h>
#include <string.h>

#define EXPECT_EXIT(expected, words, ...)                                                                    \
    do {                                                                                                     \
        const command_result result = RUN_BRUME(__VA_ARGS__);                                                \
        cr_assert_eq(result.status, expected, "%s", result.err);                                             \
        cr_assert_not_null(strstr(result.err, words), "%s", result.err);                                     \
    } while (0)

static const char *write_image(const char *name, void *pixels, int32_t width, int32_t height,
                               brume_format format) {
    const brume_image image = brume_image_packed(pixels, width, height, format);
    cr_assert_eq(brume_image_write(NULL, scratch_path(name), &image, NULL), BRUME_OK);
    return scratch_path(name);
}

static void expect_size(const char *path, int32_t width, int32_t height) {
    brume_image image;
    cr_assert_eq(brume_image_read(path, &image, NULL), BRUME_OK);
    cr_assert(image.width == width && image.height == height, "%dx%d", image.width, image.height);
    brume_image_free(&image);
}

Test(bake_command, six_faces_become_a_strip_in_their_order) {
    uint8_t colors[6][3] = {{255, 0, 0}, {0, 9, 200}, {1, 2, 3}, {90, 0, 90}, {0, 0, 255}, {77, 188, 0}};
    const char *faces[6], *out = scratch_path("strip.png");
    for (int face = 0; face < 6; face++)
        faces[face] = write_image((char[]){(char)('a' + face), '.', 'p', 'n', 'g', 0}, colors[face], 1, 1,
                                  BRUME_FORMAT_RGB8);
    EXPECT_EXIT(0, "", "bake", faces[0], faces[1], faces[2], faces[3], faces[4], faces[5], "-o", out,
                "--size", "1", "--blur", "0", "--layout", "strip");
    cr_assert(scratch_same(out, write_image("expected.png", colors, 6, 1, BRUME_FORMAT_RGB8)));
}

Test(bake_command, size_comes_from_the_option_then_the_scene_then_the_default) {
    const char *plain = scratch_text("plain.yaml", "sky: {color: [0.2, 0.4, 0.6]}"),
               *out = scratch_path("out.png");
    const char *small = scratch_text("small.yaml", "fog: {distance: {cubemap_size: 5}}");
    EXPECT_EXIT(0, "", "bake", plain, "-o", out);
    expect_size(out, 128, 96);
    EXPECT_EXIT(0, "", "bake", small, "-o", out, "--blur", "30", "--layout", "equirect");
    expect_size(out, 20, 10);
    EXPECT_EXIT(0, "", "bake", small, "-o", out, "--size", "32", "--layout", "strip");
    expect_size(out, 192, 32);
}

Test(bake_command, a_baked_cubemap_read_back_gives_the_same_fog) {
    const char *scene = scratch_text("scene.yaml", "sky: {rotation: 70, intensity: 0.5}\n"
                                                   "camera: {fov: 120}\n"
                                                   "fog: {distance: {end: 20, cubemap_size: 8, blur: 15}}\n");
    float black[12][16][3] = {0}, depths[12 * 16];
    for (int at = 0; at < 12 * 16; at++)
        depths[at] = 15;
    const char *color = write_image("color.npy", black, 16, 12, BRUME_FORMAT_RGB_FLOAT);
    const char *depth = write_image("depth.npy", depths, 16, 12, BRUME_FORMAT_FLOAT);
    EXPECT_EXIT(0, "", "bake", scene, "-o", scratch_path("haze.npy"));
    EXPECT_EXIT(0, "", "fog", color, depth, "--scene", scene, "-o", scratch_path("direct.npy"));
    scratch_text("scene.yaml", "sky: {rotation: 70, intensity: 0.5}\n"
                               "camera: {fov: 120}\n"
                               "fog: {distance: {end: 20, cubemap: haze.npy}}\n");
    EXPECT_EXIT(0, "", "fog", color, depth, "--scene", scene, "-o", scratch_path("imported.npy"));
    cr_assert(scratch_same("direct.npy", "imported.npy"));
    cr_assert_not(scratch_same("direct.npy", color));
}

Test(bake_command, clipping_to_8_bits_is_a_warning) {
    const char *bright = scratch_text("bright.yaml", "sky: {color: [2, 1, 1]}");
    EXPECT_EXIT(0, "brighter than white", "bake", bright, "-o", scratch_path("out.png"));
    cr_assert_str_empty(RUN_BRUME("bake", bright, "-o", scratch_path("out.hdr")).err);
}

Test(bake_command, mistakes_are_named_and_nothing_is_overwritten) {
    uint8_t pixels[9 * 3] = {0};
    const char *square = write_image("square.png", pixels, 3, 3, BRUME_FORMAT_RGB8),
               *out = scratch_path("out.png");
    const char *sky = write_image("sky.png", pixels, 6, 1, BRUME_FORMAT_RGB8);
    EXPECT_EXIT(1, "square.png: sky: 3x3 is no known layout", "bake", square, "-o", out);
    EXPECT_EXIT(1, "absent.hdr", "bake", scratch_path("absent.hdr"), "-o", out);
    EXPECT_EXIT(2, "one file or six faces", "bake", square, square, "-o", out);
    EXPECT_EXIT(2, "--size", "bake", sky, "-o", out, "--size", "0");
    EXPECT_EXIT(1, "would replace", "bake", sky, "-o", sky);
    EXPECT_EXIT(1, "would replace", "bake", scratch_text("scene.yaml", "sky: {image: sky.png}"), "-o", sky);
    expect_size(sky, 6, 1);
    cr_assert_not(scratch_exists(out));
}
