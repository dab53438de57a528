/* Depth as sensors and networks give it. */
#include "fixture.h"

#include <stdlib.h>

static const dvec3 dark = {0.03, 0.03, 0.03}, blue = {0.05, 0.15, 0.7}, red = {0.6, 0.05, 0.05};

static void expect_depth_near(const brume_fog_pass *pass, int x, int y, double metres, double share) {
    if (!(fabs(depth_used(pass, x, y) - metres) <= metres * share))
        cr_assert_fail("the depth at (%d, %d) is %g, not %g", x, y, depth_used(pass, x, y), metres);
}

static bool is_in_disc(double x, double y) {
    return hypot(x - 45, y - 30) < 21;
}

Test(fog_depth, small_depth_takes_its_edges_from_the_colour) {
    const brume_view view = ruler_view();
    const brume_fog_pass whole = float_picture(96, 64, 0), small = float_picture(24, 16, 0);
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 96; x++) {
            set_color(&whole.color, x, y, is_in_disc(x + 0.5, y + 0.5) ? red : blue);
            set_channel(&small.depth, x / 4, y / 4, 0, is_in_disc((x & ~3) + 2, (y & ~3) + 2) ? 5 : 80);
        }
    brume_fog_pass pass = whole;
    pass.depth = small.depth;
    fog_picture_everywhere(&view, &pass);
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 96; x++)
            expect_depth_near(&pass, x, y, is_in_disc(x + 0.5, y + 0.5) ? 5 : 80, 1e-4);
    picture_destroy(&whole);
    picture_destroy(&small);
}

/* Of a tilted plane, at a share of the way across and down. */
static double slope_depth(double across, double down) {
    return 1 / (0.02 + 0.01 * across + 0.03 * down);
}

Test(fog_depth, a_plane_stays_flat_at_a_smaller_or_a_larger_size) {
    const brume_view view = ruler_view();
    const brume_fog_pass whole = float_picture(60, 40, 0);
    for (int width = 15; width <= 180; width *= 12) {
        const int height = width * 2 / 3;
        const brume_fog_pass other = float_picture(width, height, 0);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                set_channel(&other.depth, x, y, 0, slope_depth((x + 0.5) / width, (y + 0.5) / height));
        brume_fog_pass pass = whole;
        pass.depth = other.depth;
        fog_picture(&view, &pass);
        for (int y = 6; y < 34; y++)
            for (int x = 6; x < 54; x++)
                expect_depth_near(&pass, x, y, slope_depth((x + 0.5) / 60, (y + 0.5) / 40), 1e-4);
        picture_destroy(&other);
    }
    picture_destroy(&whole);
}

Test(fog_depth, small_radial_depth_is_measured_along_its_own_rays) {
    brume_view view = ruler_view();
    view.camera.projection = BRUME_PROJECTION_INTRINSICS;
    memcpy(view.camera.intrinsics, (double[]){16, 16, 15.5, 15.5}, sizeof view.camera.intrinsics);
    const brume_fog_pass whole = float_picture(32, 32, 0), small = float_picture(8, 8, 0);
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            set_channel(&small.depth, x, y, 0, 20 * hypot(1, hypot(x - 3.5, y - 3.5) / 4));
    brume_fog_pass pass = whole;
    pass.depth = small.depth;
    pass.depth_kind = BRUME_DEPTH_RADIAL;
    fog_picture(&view, &pass);
    for (int i = 0; i < 32 * 32; i++)
        expect_depth_near(&pass, i % 32, i / 32, 20, 1e-4);
    picture_destroy(&whole);
    picture_destroy(&small);
}

Test(fog_depth, shapes_fit_within_the_rounding_of_their_sides) {
    cr_expect(brume_depth_fits(256, 192, 4032, 3024));
    cr_expect(brume_depth_fits(910, 518, 1920, 1080)); /* a network's sides are multiples of 14 */
    cr_expect(brume_depth_fits(13, 4, 1242, 375));
    cr_expect_not(brume_depth_fits(256, 192, 3024, 4032));
    cr_expect_not(brume_depth_fits(640, 480, 1920, 1080));
    cr_expect_not(brume_depth_fits(0, 0, 1, 1));
}

/* A tower that is taller than the lidar sees, before a low wall, under the sky. */
Test(fog_depth, lidar_is_filled_along_the_colour_and_has_sky_above_it) {
    brume_view view = ruler_view();
    brume_fog_pass pass = float_picture(128, 96, 0);
    double truth[96][128];
    for (int y = 0; y < 96; y++)
        for (int x = 0; x < 128; x++) {
            const bool tower = x >= 49 && x < 79 && y >= 20, wall = y >= 45;
            truth[y][x] = tower ? 8 : wall ? 40 : 100;
            set_color(&pass.color, x, y, tower ? red : wall ? dark : blue);
            if (y >= 36 && y % 6 == 0 && x % 4 == 0 && (tower || wall))
                set_channel(&pass.depth, x, y, 0, truth[y][x]);
        }
    pass.zero = BRUME_ZERO_IS_SPARSE;
    fog_picture_everywhere(&view, &pass);
    for (int i = 0; i < 128 * 96; i++)
        expect_depth_near(&pass, i % 128, i / 128, truth[i / 128][i % 128], 0.01);
    picture_destroy(&pass);
}

/* Nearest neighbours would leave a step of the rim's whole range along the hole's diagonals. */
Test(fog_depth, a_large_hole_has_no_wedges) {
    const brume_view view = ruler_view();
    const brume_fog_pass pass = float_picture(100, 100, 0);
    for (int y = 0; y < 100; y++)
        for (int x = 0; x < 100; x++)
            if (abs(x - 50) > 40 || abs(y - 50) > 40)
                set_channel(&pass.depth, x, y, 0, slope_depth(x / 100.0, y / 100.0));
    fog_picture_everywhere(&view, &pass);
    for (int y = 0; y < 100; y++)
        for (int x = 0; x < 100; x++)
            expect_depth_near(&pass, x, y, slope_depth(x / 100.0, y / 100.0), 0.1);
    picture_destroy(&pass);
}

Test(fog_depth, a_disparity_of_zero_is_sky_unless_it_is_invalid) {
    const brume_view view = ruler_view();
    brume_fog_pass pass = float_picture(5, 5, 0.1);
    set_channel(&pass.depth, 2, 2, 0, 0);
    pass.depth_kind = BRUME_DEPTH_INVERSE;
    for (pass.zero = BRUME_ZERO_IS_HOLE; pass.zero <= BRUME_ZERO_IS_SPARSE; pass.zero++) {
        fog_picture(&view, &pass);
        expect_depth_near(&pass, 2, 2, pass.zero >= BRUME_ZERO_IS_INVALID ? 10 : 100, 1e-4);
    }
    picture_destroy(&pass);
}

Test(fog_depth, relative_depth_is_stretched_in_z_or_in_its_inverse) {
    const brume_view view = ruler_view();
    brume_fog_pass pass = float_picture(4, 1, 0);
    memcpy(pass.depth.pixels, (float[]){-3, 0, 3, INFINITY}, 4 * sizeof(float));
    pass.depth_range[0] = 10;
    pass.depth_range[1] = 40;
    fog_picture(&view, &pass);
    for (int x = 0; x < 4; x++)
        expect_depth_near(&pass, x, 0, (double[]){10, 25, 40, 100}[x], 1e-4);
    pass.depth_kind = BRUME_DEPTH_INVERSE;
    fog_picture(&view, &pass);
    for (int x = 0; x < 3; x++)
        expect_depth_near(&pass, x, 0, (double[]){40, 16, 10}[x], 1e-4);
    picture_destroy(&pass);
}

Test(fog_depth, bytes_unpack_in_either_order_of_channels) {
    float value;
    const brume_image depth = brume_image_packed(&value, 1, 1, BRUME_FORMAT_FLOAT);
    const brume_image rgba =
                          brume_image_packed((uint8_t[]){0x49, 0x0f, 0xdb, 0x40}, 1, 1, BRUME_FORMAT_RGBA8),
                      bgra =
                          brume_image_packed((uint8_t[]){0xdb, 0x0f, 0x49, 0x40}, 1, 1, BRUME_FORMAT_BGRA8);
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(brume_depth_unpack(i ? &bgra : &rgba, BRUME_PACKING_RGB24, &depth, NULL), BRUME_OK);
        cr_expect_eq(value, 0xdb0f49);
        cr_assert_eq(brume_depth_unpack(i ? &bgra : &rgba, BRUME_PACKING_FLOAT32, &depth, NULL), BRUME_OK);
        cr_expect_eq(value, 3.14159265F);
    }
    cr_expect_eq(brume_depth_unpack(&rgba, BRUME_PACKING_NONE, &depth, NULL), BRUME_ERROR_INVALID);
}

static double wild_value(uint64_t *seed) {
    static const double values[] = {0,     0,     0,    -1,  NAN, INFINITY, -INFINITY,
                                    1e-42, 1e-30, 3e38, 0.5, 2,   30,       1e8};
    return values[(size_t)(next_random(seed) * 1e6) % (sizeof values / sizeof *values)];
}

Test(fog_depth, wild_pixels_give_finite_output_under_every_option) {
    brume_view view = ruler_view();
    view.fog.atmosphere.enabled = true;
    uint64_t seed = 1;
    for (int options = 0; options < 64; options++) {
        const int side = (int[]){1, 3, 14}[options % 3], depth_side = options & 1 ? side : side / 2 + 1;
        const brume_fog_pass whole =
                                 picture_create(side, side, BRUME_FORMAT_RGBA_FLOAT, BRUME_FORMAT_RGB_FLOAT),
                             other = float_picture(depth_side, depth_side, 0);
        for (int i = 0; i < side * side * 4; i++) {
            set_channel(&whole.color, i / 4 % side, i / 4 / side, i % 4, wild_value(&seed));
            set_channel(&other.depth, i % depth_side, i / depth_side % depth_side, 0, wild_value(&seed));
        }
        brume_fog_pass pass = whole;
        pass.depth = other.depth;
        pass.edges = options >> 1 & 1;
        pass.zero = options >> 2 & 3;
        pass.depth_kind = options & 16 ? BRUME_DEPTH_INVERSE : BRUME_DEPTH_PLANAR;
        pass.depth_range[1] = 9 * (pass.depth_range[0] = options & 32 ? 1 : 0);
        fog_picture_everywhere(&view, &pass);
        for (int i = 0; i < side * side; i++) {
            const dvec3 color = color_at(&pass.output, i % side, i / side);
            const double share = channel_at(&pass.transmittance, i % side, i / side, 0);
            if (!isfinite(color.x + color.y + color.z) || !(share >= 0 && share <= 1))
                cr_assert_fail("options %d, pixel %d: %g and %g", options, i, color.x, share);
        }
        picture_destroy(&whole);
        picture_destroy(&other);
    }
}
