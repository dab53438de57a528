/* NeRF and COLMAP pose files. */
#include "document/fixture.h"
#include "support/scratch.h"

#include <brume/poses.h>
#include <string.h>

#define AHEAD "\"transform_matrix\": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]]"

static brume_camera_poses poses;

static void release_poses(void) {
    brume_camera_poses_release(&poses);
}

TestSuite(poses, .fini = release_poses);

static void read_poses(const char *path, size_t count) {
    brume_error error;
    release_poses();
    cr_assert_eq(brume_camera_poses_read(path, &poses, &error), BRUME_OK, "%s", error.message);
    cr_assert_eq(poses.count, count);
}

static brume_camera camera_of(size_t index, int32_t width, int32_t height) {
    brume_camera camera = brume_camera_defaults();
    brume_error error;
    cr_assert_eq(brume_camera_set_pose(&camera, &poses.items[index], width, height, &error), BRUME_OK, "%s",
                 error.message);
    return camera;
}

static void expect_lens(brume_camera camera, double fx, double fy, double cx, double cy) {
    cr_expect_eq(camera.projection, BRUME_PROJECTION_INTRINSICS);
    expect_point(camera.intrinsics, fx, fy, cx);
    expect_near(camera.intrinsics[3], cy, 1e-9);
}

static void expect_fault(size_t index, const char *cause) {
    const char *fault = poses.items[index].fault;
    cr_expect(fault && strstr(fault, cause), "'%s' lacks '%s'", fault ? fault : "", cause);
    brume_camera camera = brume_camera_defaults();
    cr_expect_neq(brume_camera_set_pose(&camera, &poses.items[index], 8, 8, NULL), BRUME_OK);
}

static void expect_file_refused(const char *path, const char *cause) {
    brume_error error = {0};
    release_poses();
    cr_expect_neq(brume_camera_poses_read(path, &poses, &error), BRUME_OK, "%s", cause);
    cr_expect(!poses.items && strstr(error.message, cause), "'%s' lacks '%s'", error.message, cause);
}

Test(poses, nerf_lenses_come_from_the_file_or_the_frame_and_scale_with_the_picture) {
    scratch_text(
        "transforms.json",
        "\xef\xbb\xbf{\"camera_angle_x\": 1.5707963267948966, \"frames\": [\r\n"
        "\t{\"file_path\": \".\\/train\\/r_0\", " AHEAD "},\r\n"
        "\t{\"fl_x\": 100, \"fl_y\": 110, \"cx\": 30, \"cy\": 20, \"w\": 80.0, \"h\": 40, \"k1\": 0.1, " AHEAD
        "}]}");
    read_poses(scratch_folder(), 2);
    cr_expect_str_eq(poses.items[0].name, "./train/r_0");
    expect_point(camera_of(0, 64, 48).position, 0, 0, 4);
    expect_point(camera_of(0, 64, 48).look_at, 0, 0, 3);
    expect_lens(camera_of(0, 64, 48), 32, 32, 31.5, 23.5);
    expect_lens(camera_of(1, 80, 40), 100, 110, 29.5, 19.5);
    expect_lens(camera_of(1, 40, 20), 50, 55, 14.5, 9.5);
    cr_expect(!poses.items[0].distorts && poses.items[1].distorts);
}

Test(poses, a_nerf_pose_with_no_lens_keeps_the_scenes) {
    read_poses(scratch_text("t.json", "{\"frames\": [{" AHEAD "}]}"), 1);
    cr_expect_eq(camera_of(0, 64, 48).projection, BRUME_PROJECTION_PERSPECTIVE);
}

Test(poses, a_bad_nerf_pose_has_a_fault_and_spares_the_rest) {
    read_poses(
        scratch_text("t.json",
                     "{\"frames\": [\n"
                     "{\"transform_matrix\": [[NaN, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4]]},\n"
                     "{\"transform_matrix\": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 4, 1]]},\n"
                     "{\"transform_matrix\": [[-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4]]},\n"
                     "{\"camera_model\": \"OPENCV_FISHEYE\", " AHEAD "},\n{\"fl_x\": 0, " AHEAD
                     "},\n7,\n{" AHEAD "}]}"),
        7);
    expect_fault(0, "t.json:2:1: pose 0: transform_matrix row 1 must be a number, not 'NaN'");
    expect_fault(1, "transpose");
    expect_fault(2, "pose 2: ");
    expect_fault(3, "OPENCV_FISHEYE");
    expect_fault(4, "fl_x must be above 0");
    expect_fault(5, "no transform_matrix");
    cr_expect_null(poses.items[6].fault);
}

/* The second image turns the world 90 degrees about Y, which takes -X to +Z; then moves it by (1, 2, 3). */
Test(poses, colmap_poses_are_inverted_and_their_centres_move_half_a_pixel) {
    const char *cameras = scratch_text("cameras.txt", "# a comment\r\n9 SIMPLE_RADIAL 32 32 40 16 15 0.01\r\n"
                                                      "2 PINHOLE 64 48 50 51 32 24\r\n");
    scratch_text("images.txt",
                 "# a comment\n5 1 0 0 0 0 0 4 2 a.jpg\n1.5 2.5 -1 3e1 4 77\n"
                 "3 0.5 0 0.5 0 1 2 3 9 my photo 2.jpg \n\n4\t1 0 0 0 0 0 4 2 c\n6 1 0 0 0 0 0 4 2 7");
    read_poses(cameras, 4);
    expect_point(camera_of(0, 64, 48).position, 0, 0, -4);
    expect_point(camera_of(0, 64, 48).up, 0, -1, 0);
    expect_lens(camera_of(0, 64, 48), 50, 51, 31.5, 23.5);
    expect_point(camera_of(1, 32, 32).position, 3, -2, -1);
    expect_point(camera_of(1, 32, 32).look_at, 2, -2, -1);
    expect_lens(camera_of(1, 32, 32), 40, 40, 15.5, 14.5);
    cr_expect_str_eq(poses.items[1].name, "my photo 2.jpg");
    cr_expect(poses.items[1].distorts && !poses.items[3].fault && poses.items[1].size[0] == 32);
}

Test(poses, a_bad_colmap_line_fails_only_the_poses_that_use_it) {
    scratch_text("cameras.txt",
                 "1 PINHOLE 64 48 50 51 32 24\n2 FOV 64 48 50 50 32 24 1\n3 PINHOLE 64 48 50 32 24\n");
    read_poses(scratch_text("images.txt",
                            "1 0 0 0 0 0 0 4 1 a\n\n2 1 0 0 0 0 0 4 2 b\n\n3 1 0 0 0 0 0 4 3 c\n\n"
                            "4 1 0 0 0 0 0 4 8 d\n\n5 1 0 0 0 0,5 0 4 1 e\n\n6 1 0 0 0 nan 0 4 1 f\n\n"
                            "7 1 0 0 0 0 0 4 1 g\n\n"),
               7);
    expect_fault(0, "images.txt:1: pose 0: its quaternion is zero");
    expect_fault(1, "cameras.txt:2: the camera model 'FOV'");
    expect_fault(2, "cameras.txt:3: the line ends before all of its PARAMS");
    expect_fault(3, "no camera 8");
    expect_fault(4, "no comma");
    expect_fault(5, "'nan'");
    cr_expect_null(poses.items[6].fault);
}

Test(poses, a_file_that_cannot_serve_is_refused_with_its_cause) {
    expect_file_refused(scratch_folder(), "neither a transforms.json nor an images.txt");
    expect_file_refused(scratch_text("a.json", "{\"frames\": []}"), "a.json: it lists no poses");
    expect_file_refused(scratch_text("b.json", "[1]"), "a list named 'frames'");
    expect_file_refused(scratch_text("c.json", "{\"frames\": [\n{]}"), "c.json:2:");
    expect_file_refused(scratch_text("sparse/images.bin", ""), "model_converter");
    expect_file_refused(scratch_path("sparse"), "model_converter");
    expect_file_refused(scratch_text("images.txt", "1 1 0 0 0 0 0 4 1 a"), "needs a cameras.txt");
    expect_file_refused(scratch_text("cameras.txt", "1 PINHOLE 8 8 8 8 4 4\n1 PINHOLE 8 8 9 9 4 4"),
                        "camera 1 twice");
    expect_file_refused(NULL, "NULL");
}
