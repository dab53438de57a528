#include "document/fixture.h"
#include "support/box_model.h"
#include "support/scratch.h"

#include <brume/image_file.h>
#include <stdlib.h>
#include <string.h>

#define FROM_ABOVE                                                                                           \
    "shading: unlit\nsky: {color: '#000'}\ncamera: {position: [0, 9, 0], look_at: [0, 0, 0], ortho_height: " \
    "1}\n"

static void expect_bounds(const brume_scene *scene, dvec3 low, dvec3 high) {
    const brume_scene_summary summary = brume_scene_summarize(scene);
    expect_point(summary.min, low.x, low.y, low.z);
    expect_point(summary.max, high.x, high.y, high.z);
}

static void write_row(const char *name, uint8_t *bytes, int32_t width, brume_format format) {
    const brume_image image = brume_image_packed(bytes, width, 1, format);
    cr_assert_eq(brume_image_write(NULL, scratch_path(name), &image, NULL), BRUME_OK);
}

/* Z takes (2, 0, 0) to (0, 2, 0), X takes that to (0, 0, 2), and Y to (2, 0, 0). No other order does. */
Test(scene_objects, turn_about_z_then_x_then_y_after_scaling) {
    const brume_document *document =
        open_text("objects: [{position: [10, 0, 0], rotation: [90, 90, 90], scale: [2, 1, 1],"
                  " group: [{shape: box, position: [1, 3, 0], scale: 0}]}]");
    expect_bounds(document->staged->first.scene, (dvec3){12, 0, 3}, (dvec3){12, 0, 3});
}

Test(scene_objects, a_member_keeps_its_own_colour_and_else_takes_its_groups) {
    pixel *pixels = render_frame(
        open_text(FROM_ABOVE "objects: [{color: '#f00', group: [{shape: plane, position: [-0.5, 0, 0]},"
                             " {shape: plane, position: [0.5, 0, 0], color: [0, 0, 1, 0.25]}]}]"),
        0, 2, 1);
    expect_near(pixels[0][0], 1, 1e-4);
    expect_near(pixels[1][0], 0, 1e-4);
    expect_near(pixels[1][2], 0.25, 1e-4);
}

Test(scene_objects, a_spruces_colour_is_for_its_needles_and_leaves_its_bark_brown) {
    pixel *pixels = render_frame(
        open_text("shading: unlit\ncamera: {position: [0, 0, 9], ortho_height: 1}\n"
                  "objects: [{shape: spruce, segments: 3, color: '#00f'}]\nsky: {color: '#000'}"),
        0, 1, 32);
    cr_expect(pixels[31][0] > 0.03 && pixels[31][0] > pixels[31][2], "the trunk");
    int blue = 0;
    for (int y = 0; y < 26; y++)
        blue += pixels[y][0] == 0 && pixels[y][2] > 0.1;
    cr_expect_gt(blue, 13);
    expect_refusal("objects: [{shape: rock, texture: a.png}]", NULL,
                   "texture applies only with a shape that has UVs");
}

Test(scene_objects, a_texture_repeats_and_its_clear_parts_are_cut_out) {
    write_row("stripes.png", (uint8_t[]){0, 255, 0, 255, 255, 255, 255, 0}, 2, BRUME_FORMAT_RGBA8);
    pixel *pixels = render_frame(
        open_text(FROM_ABOVE "objects: [{shape: plane, texture: stripes.png, texture_repeat: [2, 1],"
                             " texture_filter: nearest}]"),
        0, 16, 16);
    for (int x = 0; x < 16; x++)
        expect_near(pixels[8 * 16 + x][1], x / 4 % 2 == 0, 1e-3);
}

Test(scene_objects, a_lightmap_multiplies_even_past_white) {
    const brume_image bright = brume_image_packed((float[]){3, 3, 3}, 1, 1, BRUME_FORMAT_RGB_FLOAT);
    cr_assert_eq(brume_image_write(NULL, scratch_path("light.pfm"), &bright, NULL), BRUME_OK);
    write_box_model("box.gltf", PLAIN_BOX, "");
    expect_near(
        render_frame(
            open_text(FROM_ABOVE "objects: [{model: box.gltf, lightmap: {image: light.pfm, intensity: 2}}]"),
            0, 1, 1)[0][0],
        0.8 * 3 * 2, 1e-2);
}

Test(scene_objects, a_shape_is_single_sided_unless_told) {
    expect_near(
        render_frame(open_text(FROM_ABOVE "objects: [{shape: plane, rotation: [180, 0, 0]}]"), 0, 1, 1)[0][0],
        0, 1e-4);
    expect_near(render_frame(open_text(FROM_ABOVE
                                       "objects: [{shape: plane, rotation: [180, 0, 0], double_sided: yes}]"),
                             0, 1, 1)[0][0],
                1, 1e-4);
}

Test(scene_objects, a_lamp_lights_a_surface_by_the_inverse_square) {
    const char *path = scratch_text("scene.yaml", FROM_ABOVE
                                    "objects: [{shape: plane, roughness: 1}]\n"
                                    "lights: {sun: {intensity: 0}, lamps: [{position: [0, 1, 0]}]}");
    const float near =
        render_frame(open_path(path, OVERRIDES("shading=pbr"), BRUME_PURPOSE_RENDER), 0, 1, 1)[0][0];
    const float far = render_frame(
        open_path(path, OVERRIDES("shading=pbr", "lights.lamps.0.position.1=2"), BRUME_PURPOSE_RENDER), 0, 1,
        1)[0][0];
    expect_near(near, 1, 0.1);
    expect_near(near / far, 4, 0.01);
}

Test(scene_objects, white_in_a_height_map_is_the_full_height) {
    write_row("ramp.png", (uint8_t[]){51, 51, 51, 255, 255, 255}, 2, BRUME_FORMAT_RGB8);
    const brume_document *document =
        open_text("objects: [{terrain: {height_map: ramp.png, size: [8, 4], height: 10, resolution: 4}}]");
    expect_bounds(document->staged->first.scene, (dvec3){-4, 2, -2}, (dvec3){4, 10, 2});
}

Test(scene_objects, a_scattered_group_stands_on_its_moved_terrain_in_varied_colours) {
    const brume_document *document = open_text(
        "shading: unlit\nimage: {transparent: true}\ncamera: {elevation: 90}\n"
        "objects:\n- terrain: {size: 10, height: 0, resolution: 1}\n  position: [100, 7, 0]\n  color: "
        "'#000'\n"
        "  scatter: [{count: 40, scale: 1, color_variation: 1, object: {color: '#888', group: [{shape: box},"
        " {shape: plane, position: [0, 3, 0]}]}}]");
    const brume_scene_summary summary = brume_scene_summarize(document->staged->first.scene);
    cr_expect_eq(summary.triangles, 2 + 40 * (12 + 2));
    expect_near(summary.min[1], 6.5, 1e-5);
    expect_near(summary.max[1], 10, 1e-5);
    cr_expect(summary.min[0] > 94 && summary.max[0] < 106);

    pixel *pixels = render_frame(document, 0, 64, 64);
    float darkest = 1, lightest = 0;
    for (int i = 0; i < 64 * 64; i++) {
        darkest = pixels[i][1] > 0 ? fminf(darkest, pixels[i][1]) : darkest;
        lightest = fmaxf(lightest, pixels[i][1]);
    }
    expect_near(darkest, 0.2462 / 2, 0.02);
    expect_near(lightest, 0.2462 * 2, 0.05);
}

Test(scene_objects, a_model_plays_at_its_speed_from_its_time_and_loops_or_holds) {
    write_box_model("box.gltf", PLAIN_BOX, SLIDING_ANIMATION(0));
    const struct {
        const char *setting;
        int32_t frame;
        double x;
    } cases[] = {{"fps=30", 15, 2},
                 {"fps=4", 5, 1},
                 {"objects.0.loop=false", 90, 4},
                 {"objects.0.speed=2", 6, 1.6},
                 {"objects.0.time=0.25", 0, 1},
                 {"objects.0.animation=none", 15, 0},
                 {"objects.0.animation=slide", 3, 0.4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const brume_document *document = open_path(
            scratch_path("box.gltf"), OVERRIDES(cases[i].setting, "sky.color=#000"), BRUME_PURPOSE_RENDER);
        expect_near(brume_scene_summarize(frame_of(document, cases[i].frame, 1, 1)->scene).min[0],
                    cases[i].x - 0.5, 1e-5);
    }
    expect_refusal("objects: [{model: box.gltf, animation: run}]", NULL, "scene.yaml:1:40: ");
}

Test(scene_objects, small_files_that_ask_for_too_much_are_refused) {
    expect_refusal("objects: [{shape: box, segments: 2048}, {terrain: {}}]",
                   OVERRIDES("objects.0.segments=2049"), "at most 2048");
    expect_refusal(
        "objects: [{terrain: {resolution: 1, height: 0}, scatter: [{count: 5000, object: "
        "{terrain: {resolution: 1, height: 0}, scatter: [{count: 5000, object: {shape: box}}]}}]}]",
        NULL, "limit of 10000000 instances");
}

Test(scene_objects, a_document_knows_every_file_that_it_read) {
    write_box_model("box.gltf", PLAIN_BOX, "");
    const brume_document *document = open_text("objects: [{model: box.gltf}]");
    cr_expect(brume_document_uses_file(document, scratch_path("scene.yaml")));
    cr_expect(brume_document_uses_file(document, scratch_path("./box.bin")));
    cr_expect_not(brume_document_uses_file(document, scratch_text("other.bin", "")));
    cr_expect_not(brume_document_uses_file(document, scratch_path("absent.png")));
}

/* The missing file comes first, so it would be blamed if anything were loaded before the count. */
Test(scene_objects, too_much_geometry_is_refused_before_any_is_made) {
    expect_refusal("objects:\n- {model: gone.glb}\n- {terrain: {resolution: 4096}}\n"
                   "- {terrain: {resolution: 4095}}\n- {group: [{terrain: {resolution: 4094}}]}",
                   NULL, ":5:12: the shapes and terrains pass the limit of 100000000 triangles");
    expect_refusal("objects:\n- {model: gone.glb}\n- terrain: {}\n"
                   "  scatter: [&wood {count: 6000000, object: {shape: box}}, *wood]",
                   NULL, "the scatters pass the limit of 10000000 instances");
    expect_refusal("objects: [{model: gone.glb}, &tile {terrain: {resolution: 4096}}, *tile, *tile]", NULL,
                   "gone.glb");
}
