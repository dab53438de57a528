#include "fixture.h"

#include "core/image.h"

static double depth_shown(const brume_fog_pass *pass, int x, int y) {
    return channel_at(&pass->output, x, y, 0) * 100;
}

static brume_image upside_down(brume_image image) {
    image.pixels = image_row(&image, image.height - 1);
    image.stride = -image.stride;
    return image;
}

Test(fog_pass, bottom_up_buffers_work_in_place_in_every_format) {
    const brume_view view = ruler_view();
    for (brume_format format = BRUME_FORMAT_RGBA8; format <= BRUME_FORMAT_RGB_FLOAT; format++) {
        const brume_fog_pass pass = picture_create(70, 12, format, format);
        picture_randomize(&pass, 1);
        fog_picture(&view, &pass);
        brume_fog_pass flipped = pass;
        flipped.color = flipped.output = upside_down(pass.color);
        flipped.depth = upside_down(pass.depth);
        fog_picture(&view, &flipped);
        expect_same_pixels(&pass.color, &pass.output);
        picture_destroy(&pass);
    }
}

static void copy_colors(const brume_image *from, const brume_image *to) {
    for (int i = 0; i < from->width * from->height; i++)
        set_color(to, i % from->width, i / from->width, color_at(from, i % from->width, i / from->width));
}

Test(fog_pass, an_8_bit_pixel_gets_the_same_codes_in_every_layout) {
    const brume_fog_pass first = picture_create(131, 70, BRUME_FORMAT_RGB8, BRUME_FORMAT_RGB8);
    picture_randomize(&first, 3);
    for (int x = 0; x < 131 * 16; x++) /* whole strips that the fog leaves alone */
        set_channel(&first.depth, x % 131, x / 131, 0, INFINITY);
    for (int setting = 0; setting < 8; setting++) {
        brume_view view = ruler_view();
        memcpy(view.fog.distance.color, (float[]){0.9F, 0.4F, 0.1F}, sizeof view.fog.distance.color);
        view.dither = setting & 1;
        view.fog.blend = setting & 2 ? BRUME_FOG_BLEND_ENCODED : BRUME_FOG_BLEND_LINEAR;
        view.fog.atmosphere.enabled = setting & 4;
        view.fog.atmosphere.extinction[2] = 2;
        fog_picture(&view, &first);
        for (int layouts = 0; layouts < 9; layouts++) {
            const brume_fog_pass pass = picture_create(131, 70, layouts / 3, layouts % 3),
                                 seen = picture_create(131, 70, BRUME_FORMAT_RGB8, BRUME_FORMAT_RGB8);
            copy_colors(&first.color, &pass.color);
            brume_fog_pass with_depth = pass;
            with_depth.depth = first.depth;
            fog_picture(&view, &with_depth);
            copy_colors(&pass.output, &seen.output);
            expect_same_pixels(&seen.output, &first.output);
            picture_destroy(&pass);
            picture_destroy(&seen);
        }
    }
    picture_destroy(&first);
}

Test(fog_pass, the_airlight_is_the_mean_of_the_fogs_colour_weighted_by_its_share) {
    /* Half of each near pixel is red air, and the far one is all fog. */
    brume_view view = plain_view();
    view.fog.atmosphere = (brume_atmosphere){.enabled = true,
                                             .first.density = 0.693147F,
                                             .extinction = {1, 1, 1},
                                             .color = {1, 0, 0},
                                             .opacity = 1};
    view.fog.distance = ruler_view().fog.distance;
    view.fog.distance.start = 50;
    memcpy(view.fog.distance.color, (float[]){0, 0, 1}, sizeof view.fog.distance.color);
    view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    float airlight[3];
    brume_fog_pass pass = float_picture(66, 1, 1);
    pass.airlight = airlight;
    set_channel(&pass.depth, 65, 0, 0, 200);
    fog_picture(&view, &pass);
    const dvec3 far = color_at(&pass.output, 65, 0);
    expect_color((dvec3){airlight[0], airlight[1], airlight[2]},
                 dvec3_scale(dvec3_add(far, (dvec3){32.5, 0, 0}), 1 / 33.5), 1e-5);
    picture_destroy(&pass);
}

Test(fog_pass, clear_pixels_and_the_sky_keep_their_bytes) {
    brume_view view = ruler_view();
    view.fog.distance.start = 5000;
    view.fog.distance.end = 6000;
    view.dither = true;
    const brume_fog_pass pass = picture_create(67, 33, BRUME_FORMAT_RGBA8, BRUME_FORMAT_RGBA8);
    picture_randomize(&pass, 2);
    for (view.fog.blend = 0; view.fog.blend <= BRUME_FOG_BLEND_ENCODED; view.fog.blend++) {
        fill_image(&pass.output, 0);
        fog_picture(&view, &pass);
        expect_same_pixels(&pass.output, &pass.color);
    }
    picture_destroy(&pass);
}

Test(fog_pass, every_kind_of_depth_gives_the_same_metres_and_the_same_sky) {
    /* 20 m on a ray of length 1.25, then the far plane. Perspective first, then orthographic. */
    const double stored[2][5][2] = {{{20, 50}, {25, 62.5}, {0.05, 0.02}, {0.9375, 1}, {0.0625, 0}},
                                    {{20, 50}, {20, 50}, {0.05, 0}, {0.375, 1}, {0.625, 0}}};
    brume_view view = ruler_view();
    view.camera.near_plane = 2;
    view.camera.far_plane = 50;
    memcpy(view.camera.intrinsics, (double[]){4, 4, 3, 0}, sizeof view.camera.intrinsics);
    brume_fog_pass pass = float_picture(1, 1, 0);
    pass.depth_scale = 0.25F;
    for (int i = 0; i < 20; i++) {
        view.camera.projection = i / 10 ? BRUME_PROJECTION_ORTHOGRAPHIC : BRUME_PROJECTION_INTRINSICS;
        pass.depth_kind = (brume_depth_kind)(i / 2 % 5);
        fill_image(&pass.depth, stored[i / 10][pass.depth_kind][i % 2] * 4);
        fog_picture(&view, &pass);
        cr_assert_float_eq(depth_shown(&pass, 0, 0), i % 2 ? 0 : 20, 1e-4, "case %d", i);
        cr_assert_float_eq(channel_at(&pass.transmittance, 0, 0, 0), i % 2 ? 0 : 0.8, 1e-6, "case %d", i);
    }
    picture_destroy(&pass);
}

Test(fog_pass, holes_take_the_depth_around_them_even_across_tiles) {
    const brume_view view = ruler_view();
    const brume_fog_pass pass = float_picture(200, 20, 30);
    const double holes[] = {0, -1, NAN, -INFINITY};
    for (int y = 0; y < 20; y++) {
        for (int x = 0; x < 200; x++) {
            const bool hole = (x < 140 && (x > 0 || y > 0)) || (x > 160 && x < 170) || (x > 185 && y > 5);
            set_channel(&pass.depth, x, y, 0, hole ? holes[(x + y) % 4] : x < 141 ? 30 : x < 180 ? 70 : 2e9);
        }
    }
    fog_picture(&view, &pass);
    for (int i = 0; i < 200 * 20; i++)
        expect_color((dvec3){.x = depth_shown(&pass, i % 200, i / 200)},
                     (dvec3){.x = i % 200 < 141   ? 30
                                  : i % 200 < 180 ? 70
                                                  : 0},
                     1e-3);
    picture_destroy(&pass);
}

Test(fog_pass, a_picture_of_only_holes_stays_clear_unless_zero_is_sky) {
    brume_view view = plain_view();
    view.fog.atmosphere.enabled = true;
    brume_fog_pass pass = float_picture(5, 5, 0);
    fog_picture(&view, &pass);
    cr_assert_eq(channel_at(&pass.output, 2, 2, 0), 0);
    pass.zero = BRUME_ZERO_IS_SKY;
    fog_picture(&view, &pass);
    cr_assert_eq(channel_at(&pass.output, 2, 2, 0), 1);
    picture_destroy(&pass);
}

Test(fog_pass, with_no_sky_the_haze_is_the_mean_of_the_sky_pixels_or_light_grey) {
    brume_view view = ruler_view();
    view.fog.distance.sky_share = 1;
    const brume_fog_pass pass = float_picture(65, 5, 500);
    fog_picture(&view, &pass);
    cr_assert_float_eq(reference_code(channel_at(&pass.output, 9, 1, 0)), 204, 1e-3);
    set_channel(&pass.depth, 0, 0, 0, INFINITY);
    set_channel(&pass.depth, 64, 4, 0, INFINITY);
    set_channel(&pass.color, 0, 0, 0, 0.5);
    set_channel(&pass.color, 64, 4, 2, 3);
    fog_picture(&view, &pass);
    expect_color(color_at(&pass.output, 9, 1), (dvec3){0.25, 0, 1.5}, 1e-6);
    picture_destroy(&pass);
}

Test(fog_pass, dissolving_follows_its_smoothstep_into_the_fogged_sky) {
    brume_context *context = make_context(BRUME_ISA_BEST, 1);
    brume_sky_options options = brume_sky_defaults();
    options.kind = BRUME_SKY_COLOR;
    brume_sky *sky;
    cr_assert_eq(brume_sky_create(context, &options, &sky, NULL), BRUME_OK);
    brume_view view = ruler_view();
    view.sky = sky;
    view.fog.distance.dissolve = 0.4F;
    view.fog.order = BRUME_FOG_ORDER_DISTANCE_FIRST;
    view.fog.height = (brume_height_fog){.enabled = true, .min = 1, .max = 2, .opacity = 0.5F, .sky = 1};
    const brume_fog_pass pass = float_picture(1, 1, 70);
    fog_picture(&view, &pass);
    /* Black mist halves both the surface's 0.7 and the sky's 0.5, and smoothstep(0.25) is 5 / 32. */
    cr_assert_float_eq(channel_at(&pass.output, 0, 0, 0), 0.35 + (0.25 - 0.35) * 5 / 32, 1e-6);
    cr_assert_float_eq(channel_at(&pass.transmittance, 0, 0, 0), 0.3 * 0.5 * 27 / 32, 1e-6);
    picture_destroy(&pass);
    brume_sky_destroy(sky);
    brume_context_destroy(context);
}

static void expect_refusal(const brume_view *view, const brume_fog_pass *pass, const char *words) {
    brume_context *context = make_context(BRUME_ISA_BEST, 1);
    brume_error error = {0};
    cr_assert_eq(brume_fog_image(context, view, pass, &error), BRUME_ERROR_INVALID, "%s", words);
    cr_assert_not_null(strstr(error.message, words), "%s", error.message);
    brume_context_destroy(context);
}

Test(fog_pass, a_wrong_setting_is_refused_by_name) {
    const brume_fog_pass good = float_picture(4, 4, 1);
#define REFUSED(change, words)                                                                               \
    do {                                                                                                     \
        brume_view view = ruler_view();                                                                      \
        brume_fog_pass pass = good;                                                                          \
        brume_volume volume = brume_volume_defaults();                                                       \
        view.volumes = &volume;                                                                              \
        view.volume_count = 1;                                                                               \
        change;                                                                                              \
        expect_refusal(&view, &pass, words);                                                                 \
    } while (0)
    REFUSED(view.fog.distance.end = 0, "fog.distance.end");
    REFUSED(view.fog.distance.opacity = NAN, "fog.distance.opacity");
    REFUSED(view.fog.distance.sky_share = 2, "sky_share");
    REFUSED(view.fog.distance.curve = (brume_fog_curve)4, "fog.distance.curve");
    REFUSED(view.fog.distance.dissolve = 0.1F, "needs a sky");
    REFUSED(view.exposure = INFINITY, "exposure");
    REFUSED(view.sky_intensity = -1, "sky.intensity");
    REFUSED(view.sun.color[1] = -1, "lights.sun.color");
    REFUSED(view.volumes = NULL, "volumes");
    REFUSED(volume.weight = 2, "volumes[0]: weight");
    REFUSED(volume.radius = -1, "volumes[0]: size, radius");
    REFUSED(pass.depth.width = 3, "depth is 3x4");
    REFUSED(pass.output.height = 3, "output is 4x3");
    REFUSED(pass.output = brume_image_packed(pass.color.pixels, 4, 4, BRUME_FORMAT_RGB8), "in place");
    REFUSED(pass.transmittance = pass.depth, "transmittance");
    REFUSED(pass.edges = (brume_edges)2, "edges");
    REFUSED(pass.zero = (brume_zero_depth)4, "zero");
    REFUSED(pass.depth_range[0] = 1, "depth range");
    REFUSED(pass.light_count = 1, "lights is NULL");
    brume_light lamp = brume_light_defaults();
    lamp.intensity = NAN;
    REFUSED((pass.lights = &lamp, pass.light_count = 1), "light 0");
    REFUSED(pass.depth_scale = 0, "depth scale");
    REFUSED(pass.depth_kind = BRUME_DEPTH_NDC, "camera.near");
    picture_destroy(&good);
}
