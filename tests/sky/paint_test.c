#include "fixture.h"

#include "core/context.h"
#include "core/isa.h"
#include "core/numeric.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static brume_context *context;
static brume_sky *sky;
static tile_layer tile;

static void set_up(void) {
    context = make_context(BRUME_ISA_BEST, 1);
}

static void tear_down(void) {
    brume_sky_destroy(sky);
    brume_context_destroy(context);
}

TestSuite(sky_paint, .init = set_up, .fini = tear_down);

/* Pixel (32, 32) of the tile at (64, 128) looks along `forward`, and pixels are `pitch` radians apart. */
static pixel_rays rays_toward(dvec3 forward, double pitch) {
    forward = dvec3_normalize(forward);
    const dvec3 right = dvec3_normalize(dvec3_cross(forward, (dvec3){0.1, 1, 0.2}));
    pixel_rays rays = {.center_x = 96.5F, .center_y = 160.5F};
    dvec3_store_floats(rays.forward, forward);
    dvec3_store_floats(rays.per_x, dvec3_scale(right, pitch));
    dvec3_store_floats(rays.per_y, dvec3_scale(dvec3_cross(forward, right), pitch));
    return rays;
}

static dvec3 ray_of(const pixel_rays *rays, int x, int y) {
    const dvec3 side = dvec3_add(dvec3_scale(dvec3_from_floats(rays->per_x), x - 32),
                                 dvec3_scale(dvec3_from_floats(rays->per_y), y - 32));
    return dvec3_normalize(dvec3_add(dvec3_from_floats(rays->forward), side));
}

static void paint_with(const kernel_set *kernels, const pixel_rays *rays, float rotation, float intensity) {
    block_set all;
    memset(&all, 0xff, sizeof all);
    const sky_painter painter = sky_get_painter(sky, rays, rotation, intensity);
    kernels->sky->paint(&painter, 64, 128, &all, NULL, tile.color);
}

static dvec3 painted(int x, int y) {
    const int at = tile_index(x, y);
    return (dvec3){tile.color[0][at], tile.color[1][at], tile.color[2][at]};
}

static dvec3 color_toward(dvec3 direction, float rotation, float intensity) {
    const pixel_rays rays = rays_toward(direction, 0.01);
    paint_with(context->kernels, &rays, rotation, intensity);
    return painted(32, 32);
}

static dvec3 filter_panorama(const brume_image *image, dvec3 v) {
    const double x = (0.5 + atan2(v.x, -v.z) / (2 * PI)) * image->width - 0.5;
    const double y = acos(v.y) / PI * image->height - 0.5;
    dvec3 sum = {0};
    for (int row = (int)floor(y); row <= floor(y) + 1; row++) {
        for (int column = (int)floor(x); column <= floor(x) + 1; column++) {
            const dvec3 texel =
                pixel_of(image, (column + image->width) % image->width, CLAMP(row, 0, image->height - 1));
            sum = dvec3_add(sum, dvec3_scale(texel, (1 - fabs(x - column)) * (1 - fabs(y - row))));
        }
    }
    return sum;
}

Test(sky_paint, a_panorama_is_bilinear_whether_magnified_or_not) {
    const brume_image image = draw_layout(speckle, 2, 1, 48);
    sky = make_sky(context, speckle, 2, 1, 48);
    const dvec3 views[] = {{0, 0, -1}, {0, 0.1, 1}, {1, 0.7, 0.9}, {0.011, 1, 0.013}, {-0.012, -1, 0.017}};
    for (int view = 0; view < 15; view++) {
        const pixel_rays rays = rays_toward(views[view / 3], (double[]){0.001, 0.008, 0.05}[view % 3]);
        paint_with(context->kernels, &rays, 0, 1);
        for (int at = 0; at < TILE_PIXELS; at += 3)
            expect_color(painted(at % 64, at / 64), filter_panorama(&image, ray_of(&rays, at % 64, at / 64)),
                         1e-4);
    }
    free(image.pixels);
}

Test(sky_paint, a_cubemap_is_painted_across_its_edges_and_corners) {
    sky = make_sky(context, compass, 4, 3, 48);
    for (int view = 0; view < 12; view++) {
        const pixel_rays rays = rays_toward(face_direction(view / 2, view % 3 ? 1 : 0.3, view % 4 ? 1 : -0.2),
                                            view % 2 ? 0.05 : 0.001);
        paint_with(context->kernels, &rays, 0, 1);
        for (int at = 0; at < TILE_PIXELS; at += 3)
            expect_color(painted(at % 64, at / 64), compass(ray_of(&rays, at % 64, at / 64)), 0.004);
    }
}

Test(sky_paint, turning_by_90_moves_what_was_ahead_to_the_left) {
    sky = make_sky(context, compass, 2, 1, 64);
    expect_color(color_toward((dvec3){-1, 0, 0}, 90, 1), (dvec3){0.5, 0.5, 0}, 0.001);
    expect_color(color_toward((dvec3){0, 0, -1}, 90, 3), (dvec3){3, 1.5, 1.5}, 0.003);
}

Test(sky_paint, an_orthographic_camera_sees_one_direction) {
    sky = make_sky(context, compass, 2, 1, 64);
    pixel_rays rays = rays_toward((dvec3){1, 0, 0}, 0.5);
    rays.orthographic = true;
    paint_with(context->kernels, &rays, 0, 1);
    expect_color(painted(0, 63), (dvec3){1, 0.5, 0.5}, 0.001);
}

Test(sky_paint, only_infinite_depths_in_the_given_blocks_are_painted) {
    brume_sky_options options = brume_sky_defaults();
    options.kind = BRUME_SKY_COLOR;
    cr_assert_eq(brume_sky_create(context, &options, &sky, NULL), BRUME_OK);
    const float depths[] = {INFINITY, 1e30F, NAN, -INFINITY, 0};
    for (int at = 0; at < TILE_PIXELS; at++) {
        tile.depth[at] = depths[at % 5];
        tile.color[0][at] = tile.color[1][at] = tile.color[2][at] = 7;
    }
    const block_set blocks = {{[0] = 0x8001, [15] = 0x0ff0}};
    const pixel_rays rays = rays_toward((dvec3){0, 0, -1}, 0.01);
    const sky_painter painter = sky_get_painter(sky, &rays, 0, 2);
    context->kernels->sky->paint(&painter, 0, 0, &blocks, tile.depth, tile.color);
    for (int at = 0; at < TILE_PIXELS; at++) {
        const int x = at % 64, y = at / 64;
        const double expected = (blocks.rows[y / 4] >> x / 4 & 1) && tile_index(x, y) % 5 == 0 ? 1 : 7;
        expect_color(painted(x, y), (dvec3){expected, expected, expected}, 0);
    }
}

Test(sky_paint, a_procedural_sky_has_its_colours_where_its_options_say) {
    brume_sky_options options = {.zenith = {1, 0, 0},
                                 .horizon = {0, 1, 0},
                                 .ground = {0, 0, 1},
                                 .horizon_width = 30,
                                 .sun_direction = {0, 0, -5},
                                 .glow = {2, 2, 2},
                                 .glow_width = 0.1F};
    cr_assert_eq(brume_sky_create(context, &options, &sky, NULL), BRUME_OK);
    expect_color(color_toward((dvec3){0, 1, 0}, 0, 1), (dvec3){1, 0, 0}, 1e-4);
    expect_color(color_toward((dvec3){1, 0, 0}, 0, 1), (dvec3){0, 1, 0}, 1e-4);
    expect_color(color_toward((dvec3){0, -1, 0}, 0, 1), (dvec3){0, 0, 1}, 1e-4);
    expect_color(color_toward((dvec3){0, 0, -1}, 0, 1), (dvec3){2, 2, 2}, 1e-3);
    expect_color(color_toward((dvec3){sqrt(3), 1, 0}, 0, 1), (dvec3){0.25, 0.25, 0}, 1e-4);
    brume_sky_destroy(sky);

    /* Only a sun, 10 degrees across: its halo is 0.12 at the centre, and half that 10 degrees out. */
    options = (brume_sky_options){.horizon_width = 30,
                                  .glow_width = 30,
                                  .sun_direction = {1, 0, 0},
                                  .sun_color = {1, 0, 0},
                                  .sun_size = 10};
    cr_assert_eq(brume_sky_create(context, &options, &sky, NULL), BRUME_OK);
    expect_color(color_toward((dvec3){1, 0, 0}, 0, 1), (dvec3){1.12, 0, 0}, 1e-4);
    expect_color(color_toward((dvec3){1, tan(PI / 18), 0}, 0, 1), (dvec3){0.06, 0, 0}, 1e-4);
    cr_assert_gt(color_toward((dvec3){1, tan(3.9 * PI / 180), 0}, 0, 1).x, 1);
    cr_assert_lt(color_toward((dvec3){1, tan(5.1 * PI / 180), 0}, 0, 1).x, 0.12);
}

Test(sky_paint, a_procedural_sky_stays_smooth_and_keeps_a_tiny_sun_in_any_tile) {
    const brume_sky_options options = {.zenith = {0.04F, 0.04F, 0.04F},
                                       .horizon = {1, 1, 1},
                                       .ground = {0.25F, 0.25F, 0.25F},
                                       .horizon_width = 5,
                                       .sun_direction = {0, 1, 0},
                                       .glow = {0.04F, 0.04F, 0.04F},
                                       .glow_width = 0.1F,
                                       .sun_color = {0.01F},
                                       .sun_size = 0.05F};
    cr_assert_eq(brume_sky_create(context, &options, &sky, NULL), BRUME_OK);
    const double half = pow(sin(5 * PI / 180), 2);
    for (int view = -6; view <= 6; view++) {
        const pixel_rays rays = rays_toward((dvec3){1, view * 0.04, 0.3}, 0.001);
        const float intensity = view % 2 ? 1 : 3;
        paint_with(context->kernels, &rays, 0, intensity);
        for (int at = 0; at < TILE_PIXELS; at += 3) {
            const double y = ray_of(&rays, at % 64, at / 64).y, pole = y < 0 ? 0.5 : 0.2;
            const double band = (1 - y * y) / (1 + (1 / half - 2) * y * y),
                         expected = intensity * pow(pole + (1 - pole) * band, 2);
            expect_color(painted(at % 64, at / 64), (dvec3){expected, expected, expected}, 1e-3 * expected);
        }
    }
    pixel_rays rays = rays_toward((dvec3){0, 1, 0}, 0.001);
    rays.center_x -= 20;
    paint_with(context->kernels, &rays, 0, 1);
    expect_color(painted(12, 32), (dvec3){0.0512, 0.04, 0.04}, 1e-4);
}

Test(sky_paint, options_out_of_range_are_refused_by_name) {
    brume_sky_options options[4] = {brume_sky_defaults(), brume_sky_defaults(), brume_sky_defaults(),
                                    brume_sky_defaults()};
    options[0].glow[1] = NAN;
    options[1].horizon_width = 0;
    memset(options[2].sun_direction, 0, sizeof options[2].sun_direction);
    options[3].kind = BRUME_SKY_IMAGE;
    const char *causes[] = {"sky.glow", "sky.horizon_width", "sky.sun_direction", "one image or six faces"};
    for (int index = 0; index < 4; index++) {
        brume_error error;
        cr_assert_eq(brume_sky_create(context, &options[index], &sky, &error), BRUME_ERROR_INVALID);
        cr_assert_null(sky);
        cr_assert_not_null(strstr(error.message, causes[index]), "%s", error.message);
    }
}

static void expect_same_bits_on_every_instruction_set(void) {
    static tile_layer best;
    for (int view = 0; view < 6; view++) {
        const pixel_rays rays =
            rays_toward(view ? spiral_direction(view, 6) : (dvec3){-0.35, 0.75, 0.56}, 0.001 * (1 << view));
        paint_with(context->kernels, &rays, 10, 1.5F);
        best = tile;
        for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++) {
            if (!brume_isa_available(isa))
                continue;
            paint_with(isa_kernels(isa), &rays, 10, 1.5F);
            cr_assert_arr_eq(tile.color, best.color, sizeof best.color, "%s", brume_isa_name(isa));
        }
    }
}

Test(sky_paint, every_instruction_set_paints_the_same_bits) {
    cr_assert_eq(brume_sky_create(context, NULL, &sky, NULL), BRUME_OK);
    expect_same_bits_on_every_instruction_set();
    for (int columns = 2; columns <= 6; columns += 4) {
        brume_sky_destroy(sky);
        sky = make_sky(context, speckle, columns, 1, 40);
        expect_same_bits_on_every_instruction_set();
    }
}
