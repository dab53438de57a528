/* Corners of the kernels that no ordinary picture reaches, each with a value that follows from its scene. */
#include "support/command.h"
#include "support/image_checks.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

/* Looks along -Z from 100 m, with one pixel to the metre. The middle pixel's centre is over the origin. */
#define FRONT_VIEW                                                                                           \
    "image: {size: [33, 33], samples: 1}\n"                                                                  \
    "camera: {position: [0, 0, 100], look_at: [0, 0, 0], ortho_height: 33}\n"                                \
    "sky: {color: [0, 0, 0]}\n"
#define FACING "shape: plane, rotation: [90, 0, 0]"

typedef struct pixel {
    float value[4];
} pixel;

static pixel middle_of(const char *path) {
    brume_image image = read_color(path);
    const size_t size = brume_format_size(image.format);
    const uint8_t *middle =
        (uint8_t *)image.pixels + image.height / 2 * image.stride + image.width / 2 * size;
    pixel found = {0};
    if (size > 4)
        memcpy(found.value, middle, size);
    for (size_t i = 0; size <= 4 && i < size; i++)
        found.value[i] = middle[i];
    brume_image_free(&image);
    return found;
}

static pixel render_middle(const char *scene, const char *setting, const char *option, const char *name) {
    const char *path = scratch_path(name);
    const command_result result =
        RUN_BRUME("render", scratch_text("scene.yaml", scene), "--set", setting, option, path);
    cr_assert_eq(result.status, 0, "%s", result.err);
    return middle_of(path);
}

static pixel light_of(const char *scene, const char *setting) {
    return render_middle(scene, setting, "-o", "light.npy");
}

static void expect_near(pixel found, double x, double y, double z, double tolerance) {
    const double expected[] = {x, y, z};
    for (int i = 0; i < 3; i++)
        cr_expect_float_eq(found.value[i], expected[i], tolerance, "%g, not %g", found.value[i], expected[i]);
}

Test(corner, culling_keeps_a_speck_that_covers_one_sample) {
    const char *scene = FRONT_VIEW "shading: unlit\nobjects: [{" FACING ", scale: 0.03, color: [1, 1, 1]}]";
    expect_near(light_of(scene, "objects.0.position=[0.005, 0, 0]"), 1, 1, 1, 0);
    expect_near(light_of(scene, "objects.0.position=[0.03, 0, 0]"), 0, 0, 0, 0);
}

/* The wall leans, so part of it is nearer than the poster, and it is drawn first. */
Test(corner, a_wall_does_not_hide_a_poster_just_in_front_of_it) {
    const char *scene = FRONT_VIEW "shading: unlit\nobjects:\n"
                                   "- {shape: plane, rotation: [89.9, 0, 0], scale: 400, color: [1, 0, 0]}\n"
                                   "- {" FACING ", scale: 2, color: [0, 1, 0]}";
    expect_near(light_of(scene, "objects.1.position=[0, 0, 0.02]"), 0, 1, 0, 0);
    expect_near(light_of(scene, "objects.1.position=[0, 0, -0.02]"), 1, 0, 0, 0);
}

Test(corner, of_two_panes_in_one_plane_the_first_is_in_front) {
    const char *scene = FRONT_VIEW "objects:\n"
                                   "- {" FACING ", scale: 9, color: [1, 0, 0, 0.5]}\n"
                                   "- {" FACING ", scale: 9, color: [0, 1, 0, 0.5]}";
    expect_near(light_of(scene, "shading=unlit"), 0.5, 0.25, 0, 0.005);
}

Test(corner, a_mirrored_object_has_mirrored_bumps) {
    write_image("bumps.png", (uint8_t[]){189, 209, 204}, 1, 1, BRUME_FORMAT_RGB8); /* (0.48, 0.64, 0.6) */
    const char *scene = FRONT_VIEW "objects: [{" FACING ", normal_map: bumps.png}]";
    expect_near(render_middle(scene, "objects.0.scale=[9, 9, 9]", "--normals", "n.npy"), 0.48, 0.64, 0.6,
                0.01);
    expect_near(render_middle(scene, "objects.0.scale=[-9, 9, 9]", "--normals", "n.npy"), -0.48, 0.64, 0.6,
                0.01);
}

/* By Khronos's formula, a peak of 4 becomes 0.98345, and the other channels 0.31152 of that. */
Test(corner, the_neutral_tone_map_pales_a_bright_colour) {
    const char *scene = FRONT_VIEW "shading: unlit\nobjects: [{" FACING ", scale: 9, color: [1, 0, 0]}]";
    expect_near(render_middle(scene, "image={size: [33, 33], tonemap: neutral, exposure: 2}", "-o", "c.png"),
                253, 150, 150, 1);
}

Test(corner, bloom_leaves_out_its_light_over_a_transparent_sky) {
    const char *scene =
        FRONT_VIEW "shading: unlit\nobjects: [{" FACING ", scale: 99, color: [1, 1, 1, 0.5]}]";
    const pixel pane = light_of(scene, "image={size: [33, 33], transparent: true, bloom: {strength: 0.4}}");
    expect_near(pane, 0.8, 0.8, 0.8, 0.01); /* 0.6 stays, and the pane holds half of the rest */
    cr_expect_float_eq(pane.value[3], 0.5, 0.005);
}

Test(corner, lit_fog_begins_at_its_start) {
    const char *scene = "image: {size: [33, 33]}\n"
                        "camera: {position: [0, 0, 20], look_at: [0, 0, 0]}\n"
                        "lights: {sun: {color: [1, 1, 1], intensity: 4, shadows: false}}\n"
                        "fog: {atmosphere: {density: 0.05, color: [0, 0, 0], scattering: {anisotropy: 0}}}\n"
                        "objects: [{" FACING ", scale: 9, color: [1, 0, 0], unlit: true}]";
    const double scattered = 1 - exp(-0.05 * 8);
    expect_near(light_of(scene, "fog.atmosphere.start=12"), 1, scattered, scattered, 0.005);
}

Test(corner, radial_depth_is_planar_for_an_orthographic_camera) {
    const char *color = write_image("color.npy", (float[12]){0}, 2, 2, BRUME_FORMAT_RGB_FLOAT);
    const char *depth = write_image("depth.npy", (float[]){10, 10, 10, 10}, 2, 2, BRUME_FORMAT_FLOAT);
    const char *path = scratch_path("foggy.npy");
    const command_result result =
        RUN_BRUME("fog", color, depth, "-o", path, "--depth-kind", "radial", "--set", "camera.ortho_height=8",
                  "--set", "fog.distance={end: 40, color: [1, 1, 1]}");
    cr_assert_eq(result.status, 0, "%s", result.err);
    expect_near(middle_of(path), 0.25, 0.25, 0.25, 1e-4);
}
