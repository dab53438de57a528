/* Anti-aliased colour with hard depth. */
#include "fixture.h"

static brume_view air_view(void) {
    brume_view view = plain_view();
    view.fog.atmosphere.enabled = true;
    view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    return view;
}

/* A slanted pole that crosses tiles, at 1 m before a wall at 1 km. */
static bool is_on_pole(double x, double y) {
    return fabs(x - 55 - 0.27 * y) < 4;
}

static double coverage(int x, int y) {
    int count = 0;
    for (int down = 0; down < 8; down++)
        for (int across = 0; across < 8; across++)
            count += is_on_pole(x + (across + 0.5) / 8, y + (down + 0.5) / 8);
    return count / 64.0;
}

static brume_fog_pass pole_picture(brume_format format) {
    brume_fog_pass pass = picture_create(90, 80, format, format);
    for (int y = 0; y < 80; y++)
        for (int x = 0; x < 90; x++) {
            const double pole = coverage(x, y), wall[3] = {0.05, 0.15, 0.7};
            for (int c = 0; c < 3; c++) {
                const double value = pole * 0.02 + (1 - pole) * wall[c];
                set_channel(&pass.color, x, y, c,
                            format == BRUME_FORMAT_RGB_FLOAT ? value : round(reference_code(value)));
            }
            if (format == BRUME_FORMAT_BGRA8)
                set_channel(&pass.color, x, y, 3, 255);
            set_channel(&pass.depth, x, y, 0, is_on_pole(x + 0.5, y + 0.5) ? 1 : 1000);
        }
    pass.edges = BRUME_EDGES_SMOOTH;
    return pass;
}

static double bluest(const brume_image *image) {
    double most = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            most = fmax(most, channel_at(image, x, y, 2) - channel_at(image, x, y, 0));
    return most;
}

Test(fog_edges, a_far_wall_leaves_no_fringe_on_a_near_pole) {
    const brume_view view = air_view();
    for (brume_format format = BRUME_FORMAT_BGRA8; format <= BRUME_FORMAT_RGB8; format++) {
        brume_fog_pass pass = pole_picture(format);
        fog_picture_everywhere(&view, &pass);
        cr_expect_lt(bluest(&pass.output), 8);
        pass.edges = BRUME_EDGES_HARD;
        fog_picture(&view, &pass);
        cr_expect_gt(bluest(&pass.output), 60);
        picture_destroy(&pass);
    }
}

Test(fog_edges, an_edge_pixel_is_fogged_as_its_two_surfaces) {
    const brume_view view = air_view();
    const brume_fog_pass pass = pole_picture(BRUME_FORMAT_RGB_FLOAT);
    fog_picture(&view, &pass);
    const double near = exp(-0.01), far = exp(-10);
    for (int y = 3; y < 77; y++)
        for (int x = 0; x < 90; x++) {
            const double pole = coverage(x, y), share = pole * near + (1 - pole) * far;
            const double red = pole * near * 0.02 + (1 - pole) * far * 0.05 + 1 - share;
            if (fabs(channel_at(&pass.output, x, y, 0) - red) > 0.03 ||
                fabs(channel_at(&pass.transmittance, x, y, 0) - share) > 0.03)
                cr_assert_fail("(%d, %d) is %g, not %g", x, y, channel_at(&pass.output, x, y, 0), red);
        }
    picture_destroy(&pass);
}

/* The RMS error of the pole's share, as black before black, over the pixels that it partly covers. */
static double error_by_depth_alone(bool lying) {
    const brume_view view = air_view();
    brume_fog_pass pass = float_picture(90, 90, 0);
    for (int y = 0; y < 90; y++)
        for (int x = 0; x < 90; x++)
            set_channel(&pass.depth, lying ? y : x, lying ? x : y, 0,
                        is_on_pole(x + 0.5, y + 0.5) ? 1 : 1000);
    pass.edges = BRUME_EDGES_SMOOTH;
    fog_picture(&view, &pass);
    double sum = 0, count = 0;
    for (int y = 3; y < 87; y++)
        for (int x = 0; x < 90; x++) {
            const double pole = coverage(x, y);
            const double share =
                channel_at(&pass.transmittance, lying ? y : x, lying ? x : y, 0) / exp(-0.01);
            sum += (share - pole) * (share - pole);
            count += pole > 0 && pole < 1;
        }
    picture_destroy(&pass);
    return sqrt(sum / count);
}

Test(fog_edges, the_stairs_of_an_outline_tell_the_shares_where_colour_cannot) {
    const double standing = error_by_depth_alone(false), lying = error_by_depth_alone(true);
    cr_expect_lt(standing, 0.135, "%g, where a blur that ignores the direction gives 0.148", standing);
    cr_expect_float_eq(lying, standing, 1e-4);
}

Test(fog_edges, tiles_that_are_fogged_in_place_do_not_see_each_other) {
    const brume_view view = air_view();
    const brume_fog_pass pass = pole_picture(BRUME_FORMAT_RGB_FLOAT);
    fog_picture(&view, &pass);
    brume_fog_pass in_place = pass;
    in_place.output = pass.color;
    fog_picture(&view, &in_place);
    expect_same_pixels(&pass.color, &pass.output);
    picture_destroy(&pass);
}

Test(fog_edges, clear_air_keeps_every_byte) {
    brume_view view = ruler_view();
    view.fog.distance.start = 5000;
    view.fog.distance.end = 6000;
    view.dither = true;
    brume_fog_pass pass = picture_create(67, 33, BRUME_FORMAT_RGBA8, BRUME_FORMAT_RGBA8);
    picture_randomize(&pass, 2);
    pass.edges = BRUME_EDGES_SMOOTH;
    fog_picture(&view, &pass);
    expect_same_pixels(&pass.output, &pass.color);
    picture_destroy(&pass);
}

Test(fog_edges, a_steep_plane_has_no_edges) {
    const brume_view view = ruler_view();
    brume_fog_pass pass = float_picture(20, 40, 0);
    picture_randomize(&pass, 4);
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 20; x++)
            set_channel(&pass.depth, x, y, 0, 1 / (0.011 + 0.002 * x + 0.01 * y));
    pass.edges = BRUME_EDGES_SMOOTH;
    fog_picture(&view, &pass);
    for (int y = 2; y < 38; y++) /* the border is repeated, which bends the plane there */
        for (int x = 2; x < 18; x++)
            cr_assert_float_eq(depth_used(&pass, x, y), channel_at(&pass.depth, x, y, 0), 1e-4);
    picture_destroy(&pass);
}

Test(fog_edges, a_cutout_is_fogged_as_its_surface_even_where_the_depth_missed_it) {
    const brume_view view = air_view();
    brume_fog_pass pass = picture_create(90, 20, BRUME_FORMAT_RGBA_FLOAT, BRUME_FORMAT_RGBA_FLOAT);
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 90; x++) {
            set_channel(&pass.color, x, y, 3, coverage(x, y));
            set_channel(&pass.depth, x, y, 0, is_on_pole(x + 0.5, y + 0.5) ? 10 : INFINITY);
        }
    pass.edges = BRUME_EDGES_SMOOTH;
    fog_picture(&view, &pass);
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 90; x++)
            if (coverage(x, y) > 0)
                cr_assert_float_eq(channel_at(&pass.output, x, y, 0), 1 - exp(-0.1), 1e-4, "(%d, %d)", x, y);
    picture_destroy(&pass);
}

static double rms_difference(const char *path, const char *other_path) {
    brume_image a = read_color(path), b = read_color(other_path);
    brume_difference difference;
    cr_assert_eq(brume_image_compare(&a, &b, 255, 0, &difference, NULL, NULL), BRUME_OK);
    brume_image_free(&a);
    brume_image_free(&b);
    return sqrt(difference.mean_square);
}

Test(fog_edges, the_error_against_fog_on_each_sample_is_halved, .init = enter_scratch_folder) {
    scratch_text("scene.yaml",
                 "image: {dither: false}\n"
                 "camera: {position: [0, 3, 14], look_at: [0, 2, 0]}\n"
                 "fog: {atmosphere: {visibility: 90, color: '#c0c4cc'}}\n"
                 "objects:\n"
                 "  - {shape: plane, scale: 400, color: '#686'}\n"
                 "  - {shape: box, position: [-20, 0, -60], scale: 50, color: '#46a'}\n"
                 "  - {shape: sphere, position: [-3, 3, 0], scale: 4, color: '#a43'}\n"
                 "  - {shape: cylinder, position: [1, 3, 3], scale: [0.2, 9, 0.2], rotation: [0, 0, 20]}\n"
                 "  - {shape: conifer, position: [5, 4, -4], scale: [4, 8, 4], color: '#252'}\n");
#define RENDER(...) expect_run(RUN_BRUME("render", "scene.yaml", "--size", "160x90", __VA_ARGS__), 0, "")
    RENDER("-o", "truth.png");
    RENDER("-o", "clear.png", "--set", "fog=null");
    RENDER("-o", "unused.png", "--set", "image.samples=1", "--depth", "z.npy");
    expect_run(RUN_BRUME("fog", "clear.png", "z.npy", "-o", "hard.png", "--scene", "scene.yaml"), 0, "");
    expect_run(RUN_BRUME("fog", "clear.png", "z.npy", "-o", "smooth.png", "--scene", "scene.yaml", "--edges",
                         "smooth"),
               0, "");
    const double hard = rms_difference("hard.png", "truth.png"),
                 smooth = rms_difference("smooth.png", "truth.png");
    cr_expect(hard > 1 && smooth < hard / 2, "%g and %g", hard, smooth);
}
