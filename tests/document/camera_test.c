#include "core/numeric.h"
#include "document/fixture.h"
#include "support/box_model.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>

#define CUTOUT "shading: unlit\nimage: {transparent: true}\nsky: {color: '#000'}\n"

static brume_camera camera_at(const brume_document *document, int32_t frame) {
    return frame_of(document, frame, 64, 48)->view.camera;
}

/* The clear pixels between the objects and the left, right, top and bottom edges. */
typedef struct margins {
    int left, right, top, bottom;
} margins;

static margins margins_of(const brume_document *document, int32_t frame, int width, int height) {
    pixel *pixels = render_frame(document, frame, width, height);
    margins m = {width, width, height, height};
    for (int i = 0; i < width * height; i++) {
        const int x = i % width, y = i / width;
        if (pixels[i][3] > 0)
            m = (margins){MIN(m.left, x), MIN(m.right, width - 1 - x), MIN(m.top, y),
                          MIN(m.bottom, height - 1 - y)};
    }
    return m;
}

static int least(margins m) {
    return MIN(MIN(m.left, m.right), MIN(m.top, m.bottom));
}

Test(scene_camera, framing_is_tight_and_centred_at_any_scale_and_aspect) {
    const char *const subjects[] = {
        "objects: [{shape: sphere, scale: 0.007}]",
        "objects: [{shape: box, scale: [2000, 150, 1500], position: [500000, 0, -4000000]}]",
        ("objects: [{shape: cone, scale: [1, 3, 1], rotation: [20, 0, 30]}, "
         "{shape: box, position: [2, 0, -3]}]"),
        "objects: [{shape: cylinder}]\ncamera: {orthographic: true}",
        "objects: [{shape: box}]\ncamera: {fov: 90, azimuth: 200, elevation: -60}",
    };
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        char text[512];
        snprintf(text, sizeof text, CUTOUT "%s", subjects[i]);
        const brume_document *document = open_text(text);
        for (int tall = 0; tall < 2; tall++) {
            const margins m = margins_of(document, 0, tall ? 36 : 64, tall ? 64 : 36);
            cr_expect(least(m) >= 1 && least(m) <= 6 && abs(m.left - m.right) <= 3 &&
                          abs(m.top - m.bottom) <= 3,
                      "%s: %d %d %d %d", subjects[i], m.left, m.right, m.top, m.bottom);
        }
    }
}

Test(scene_camera, zooming_in_on_a_wide_ground_finds_what_stands_in_its_middle) {
    const brume_document *document =
        open_text(CUTOUT "camera: {zoom: 40}\nobjects: [{shape: plane, scale: 2000, color: '#000'},"
                         " {shape: box, scale: 10}]");
    cr_expect_float_eq(render_frame(document, 0, 64, 36)[18 * 64 + 32][0], 1, 1e-4);
}

Test(scene_camera, a_card_is_seen_from_the_side_that_it_faces) {
    const struct {
        const char *rotation;
        dvec3 normal;
        double least_cosine;
    } cards[] = {{"[90, 0, 0]", {0, 0, 1}, 0.999},
                 {"[-90, 0, 0]", {0, 0, -1}, 0.999},
                 {"[0, 0, 90]", {-1, 0, 0}, 0.999},
                 {"[0, 0, 0]", {0, 1, 0}, 0.5},
                 {"[180, 0, 0]", {0, -1, 0}, 0.5}};
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        char text[256];
        snprintf(text, sizeof text, CUTOUT "objects: [{shape: plane, rotation: %s}]", cards[i].rotation);
        const brume_camera camera = camera_at(open_text(text), 0);
        const dvec3 back =
            dvec3_normalize(dvec3_sub(dvec3_from(camera.position), dvec3_from(camera.look_at)));
        cr_expect_gt(dvec3_dot(back, cards[i].normal), cards[i].least_cosine, "%s", cards[i].rotation);
    }
}

Test(scene_camera, framing_holds_still_and_fits_a_whole_animation) {
    write_box_model("box.gltf", PLAIN_BOX, SLIDING_ANIMATION(0));
    const brume_document *document = open_text(CUTOUT "objects: [{model: box.gltf}]");
    cr_expect_eq(brume_document_summarize(document).frame_count, 30);
    const brume_camera first = camera_at(document, 0), last = camera_at(document, 29);
    expect_point(last.position, first.position[0], first.position[1], first.position[2]);
    cr_expect_geq(least(margins_of(document, 0, 64, 48)), 1);
    cr_expect_geq(least(margins_of(document, 29, 64, 48)), 1);
}

Test(scene_camera, a_turntable_keeps_its_distance_and_never_crops) {
    const brume_document *document = open_text(CUTOUT "fps: 2\nobjects: [{shape: box, scale: [1, 1, 5]}]\n"
                                                      "camera: {turntable: 4, azimuth: 0, elevation: 0}");
    cr_expect_eq(brume_document_summarize(document).frame_count, 8);
    const double distance = camera_at(document, 0).position[2];
    expect_point(camera_at(document, 2).position, distance, 0, 0);
    expect_point(camera_at(document, 8).position, 0, 0, distance);
    for (int32_t frame = 0; frame < 4; frame++)
        cr_expect_geq(least(margins_of(document, frame, 64, 48)), 1);
}

Test(scene_camera, a_placed_camera_looks_along_minus_z_and_can_orbit_and_zoom) {
    expect_point(camera_at(open_text("camera: {position: [1, 2, 3]}"), 0).look_at, 1, 2, 2);
    const brume_camera camera = camera_at(
        open_text("camera: {position: [1, 0, 5], look_at: [1, 0, 0], fov: 90, azimuth: 90, zoom: 2}"), 0);
    expect_point(camera.position, 6, 0, 0);
    expect_near(camera.fov, 53.130102, 1e-5);
}

Test(scene_camera, a_models_own_camera_is_used_and_moves_until_an_orbit_key_is_given) {
    write_box_model(
        "box.gltf", "{\"mesh\": 0, \"children\": [1]}, {\"camera\": 0, \"translation\": [0, 0, 9]}",
        SLIDING_ANIMATION(
            0) "\"cameras\": [{\"type\": \"perspective\", \"perspective\": {\"yfov\": 0.5, \"znear\": 1}}],");
    const brume_camera own = camera_at(open_text("objects: [{model: box.gltf, position: [0, 5, 0]}]"), 15);
    expect_point(own.position, 2, 5, 9);
    expect_near(own.fov, 28.647890, 1e-4);
    expect_near(camera_at(open_text("objects: [{model: box.gltf}]\ncamera: {fov: 70}"), 0).fov, 70, 1e-9);
    cr_expect_lt(camera_at(open_text("objects: [{model: box.gltf}]\ncamera: {azimuth: 180}"), 0).position[2],
                 0);
    expect_refusal("objects: [{model: box.gltf}]\ncamera: {from_model: 1}", NULL, "have 1 cameras");
}

Test(scene_camera, a_path_meets_its_waypoints_smoothly_and_never_overshoots) {
    const brume_document *document =
        open_text("fps: 1000\ncamera: {look_at: [0, 0, -50], path: [{position: [0, 9, 0]},"
                  " {time: 1, position: [1, 1, 0], fov: 40}, {time: 4, position: [9, 1, 0]}]}");
    cr_expect_eq(brume_document_summarize(document).frame_count, 4001);
    expect_point(camera_at(document, 1000).position, 1, 1, 0);
    expect_point(camera_at(document, 9000).position, 9, 1, 0);
    expect_point(camera_at(document, 2500).look_at, 0, 0, -50);
    cr_expect(camera_at(document, 0).fov == 60 && camera_at(document, 4000).fov == 40);
    const double arriving = 1 - camera_at(document, 999).position[0],
                 leaving = camera_at(document, 1001).position[0] - 1;
    expect_near(arriving / leaving, 1, 0.01);
    for (int32_t frame = 0; frame <= 4000; frame += 50)
        cr_expect_geq(camera_at(document, frame).position[1], 1);
}

Test(scene_camera, a_path_of_two_is_steady_unless_eased_and_can_loop) {
    const char *path =
        scratch_text("scene.yaml", "fps: 4\ncamera: {path: [{position: [0, 0, 0]}, {position: [32, 0, 0]}]}");
    expect_point(camera_at(open_path(path, NULL, BRUME_PURPOSE_FOG), 1).position, 8, 0, 0);
    expect_point(camera_at(open_path(path, OVERRIDES("camera.ease=true"), BRUME_PURPOSE_FOG), 1).position, 5,
                 0, 0);
    expect_point(camera_at(open_path(path, OVERRIDES("camera.loop=true"), BRUME_PURPOSE_FOG), 5).position, 8,
                 0, 0);
}

Test(scene_camera, intrinsics_may_be_a_matrix) {
    const brume_document *document = open_text("camera: {intrinsics: [[5, 0, 3], [0, 6, 4], [0, 0, 1]]}");
    const brume_camera camera = brume_document_view(document, 0, 8, 8).camera;
    expect_point(camera.intrinsics, 5, 6, 3);
    cr_expect_eq(camera.intrinsics[3], 4);
}
