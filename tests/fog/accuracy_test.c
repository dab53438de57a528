#include "picture.h"

#include <criterion/criterion.h>
#include <float.h>
#include <stdlib.h>

static float between(uint64_t *seed, double low, double high) {
    return (float)(low + (high - low) * next_random(seed));
}

static bool chance(uint64_t *seed, double probability) {
    return next_random(seed) < probability;
}

static void randomize_camera(brume_camera *camera, uint64_t *seed) {
    for (int k = 0; k < 3; k++) {
        camera->position[k] = between(seed, -5, 60);
        camera->look_at[k] = camera->position[k] + between(seed, -1, 1) * (k == 1 ? 0.4 : 1);
    }
    camera->up[0] = between(seed, -0.5, 0.5);
    camera->fov = between(seed, 2, 120);
    camera->ortho_height = 50;
    for (int k = 0; k < 4; k++)
        camera->intrinsics[k] = between(seed, 10, k < 2 ? 900 : 30);
    camera->projection =
        chance(seed, 0.6) ? BRUME_PROJECTION_PERSPECTIVE : (brume_projection)between(seed, 1, 2.99);
}

static void randomize_atmosphere(brume_atmosphere *air, uint64_t *seed) {
    air->first.density = between(seed, 0, 0.03);
    air->first.base = between(seed, -10, 20);
    air->first.falloff = chance(seed, 0.7) ? between(seed, -0.02, 0.3) : 0;
    if (chance(seed, 0.4))
        air->second = (brume_fog_layer){0.2F, 3, between(seed, 0, 2)};
    air->start = chance(seed, 0.5) ? between(seed, 0, 40) : 0;
    if (chance(seed, 0.5)) {
        air->extinction[0] = 0;
        air->extinction[2] = between(seed, 0, 3);
    }
    air->sky_share = chance(seed, 0.5) ? 1 : between(seed, 0, 1);
    air->glow_intensity = chance(seed, 0.5) ? 2 : 0;
    air->glow_exponent = between(seed, 0, 40);
    air->opacity = chance(seed, 0.5) ? 1 : between(seed, 0, 1);
    air->sky = chance(seed, 0.5) ? 1 : between(seed, 0, 1);
}

static brume_view random_view(uint64_t *seed, const brume_sky *sky) {
    brume_view view = plain_view();
    brume_fog *fog = &view.fog;
    randomize_camera(&view.camera, seed);
    view.sky = sky;
    view.sky_rotation = between(seed, -180, 180);
    view.sky_intensity = between(seed, 0.2, 2);
    view.dither = chance(seed, 0.3);
    view.exposure = chance(seed, 0.2) ? between(seed, -2, 2) : 0;
    view.tonemap = chance(seed, 0.3) ? (brume_tonemap)between(seed, 1, 2.99) : BRUME_TONEMAP_NONE;
    fog->order = (brume_fog_order)chance(seed, 0.5);
    fog->blend = (brume_fog_blend)chance(seed, 0.2);
    fog->distance.enabled = chance(seed, 0.8);
    fog->distance.start = between(seed, -5, 40);
    fog->distance.end = between(seed, 41, 900);
    fog->distance.metric = (brume_fog_metric)chance(seed, 0.3);
    fog->distance.curve =
        chance(seed, 0.5) ? BRUME_FOG_CURVE_LINEAR : (brume_fog_curve)between(seed, 1, 3.99);
    fog->distance.opacity = chance(seed, 0.6) ? 1 : between(seed, 0, 1);
    fog->distance.sky_share = chance(seed, 0.7) ? 1 : between(seed, 0, 1);
    fog->height = (brume_height_fog){
        .enabled = chance(seed, 0.7), .color = {0.5F, 0.01F, 0.9F}, .sky = 0.7F, .opacity = 1};
    fog->height.min = between(seed, -20, 20);
    fog->height.max = fog->height.min + between(seed, 0.5, 30);
    fog->atmosphere.enabled = chance(seed, 0.5);
    randomize_atmosphere(&fog->atmosphere, seed);
    return view;
}

static brume_sky *compass_sky(void) {
    brume_context *context = make_context(BRUME_ISA_BEST, 1);
    brume_sky *sky = make_sky(context, compass, 2, 1, 8);
    brume_context_destroy(context);
    return sky;
}

Test(fog_accuracy, random_settings_match_the_reference_with_the_same_bits_everywhere) {
    brume_sky *sky = compass_sky();
    for (uint64_t round = 0, seed = 1; round < 75; round++) {
        const brume_view view = random_view(&seed, sky);
        const brume_format from = (brume_format)(round % 5),
                           to = round < 50 ? from : (brume_format)(round / 5 % 5);
        const int width = (int)between(&seed, 1, 80), height = (int)between(&seed, 1, 24);
        const brume_fog_pass pass =
            picture_create(round % 4 ? width : height, round % 4 ? height : width, from, to);
        picture_randomize(&pass, round);
        fog_picture_everywhere(&view, &pass);
        expect_reference(&view, &pass);
        picture_destroy(&pass);
    }
    brume_sky_destroy(sky);
}

Test(fog_accuracy, wild_pixels_give_finite_output_and_the_same_bits_everywhere) {
    const float wild[] = {NAN,     -NAN,    INFINITY, -INFINITY, 0, -0.0F, -3,
                          FLT_MAX, FLT_MIN, 1e-42F,   9e8F,      1, 40};
    brume_sky *sky = compass_sky();
    for (uint64_t round = 0, seed = 2; round < 20; round++) {
        brume_view view = random_view(&seed, sky);
        view.camera.near_plane = 0.1;
        view.camera.far_plane = 1e12;
        view.fog.distance.dissolve = round % 3 ? 0 : 0.4F;
        view.fog.atmosphere.second.falloff = round % 4 ? 1 : 1e9F;
        brume_fog_pass pass = picture_create(19, 9, BRUME_FORMAT_RGB_FLOAT,
                                             round % 2 ? BRUME_FORMAT_RGB_FLOAT : BRUME_FORMAT_RGB8);
        pass.depth_kind = (brume_depth_kind)(round % 5);
        for (int i = 0; i < 19 * 9 * 4; i++)
            set_channel(i % 4 ? &pass.color : &pass.depth, i / 4 % 19, i / 4 / 19, i % 4 ? i % 4 - 1 : 0,
                        wild[(int)between(&seed, 0, 12.99)]);
        fog_picture_everywhere(&view, &pass);
        for (int i = 0; i < 19 * 9; i++)
            if (!isfinite(dvec3_length(color_at(&pass.output, i % 19, i / 19)) +
                          channel_at(&pass.transmittance, i % 19, i / 19, 0)))
                cr_assert_fail("pixel %d of round %d is not finite", i, (int)round);
        picture_destroy(&pass);
    }
    brume_sky_destroy(sky);
}

/* Faint enough that a grid is tempted to skip over its creases. */
static dvec3 faint_speckle(dvec3 direction) {
    return dvec3_add(dvec3_scale(speckle(direction), 0.03), (dvec3){0.01, 0.2, 0.8});
}

/* Mostly black, with lone bright texels that a coarse grid could miss altogether. */
static dvec3 stars(dvec3 direction) {
    return speckle(direction).x > 0.97 ? (dvec3){40, 1, 0.1} : (dvec3){0};
}

Test(fog_accuracy, haze_is_right_for_any_cubemap_and_field_of_view) {
    color_field *const fields[] = {compass, speckle, faint_speckle, stars};
    const int sizes[] = {1, 4, 16, 64};
    brume_context *context = make_context(BRUME_ISA_BEST, 1);
    const brume_fog_pass pass = picture_create(72, 40, BRUME_FORMAT_RGB_FLOAT, BRUME_FORMAT_RGB_FLOAT);
    fill_image(&pass.depth, 100);
    for (uint64_t round = 0, seed = 3; round < 16; round++) {
        const brume_image image = draw_layout(fields[round % 4], 6, 1, sizes[round / 4]);
        brume_cubemap *cubemap;
        cr_assert_eq(brume_cubemap_create(context, &image, 1, &cubemap, NULL), BRUME_OK);
        for (int texel_pixels = 3; texel_pixels < 100; texel_pixels *= 3) {
            brume_view view = plain_view();
            view.fog.distance = brume_fog_defaults().distance;
            view.fog.distance.enabled = true;
            view.fog.distance_haze = cubemap;
            randomize_camera(&view.camera, &seed);
            view.camera.look_at[1] += 0.6;
            view.camera.projection = BRUME_PROJECTION_INTRINSICS;
            const int face_size = sizes[round / 4];
            view.camera.intrinsics[0] = view.camera.intrinsics[1] = face_size * texel_pixels;
            cr_assert_eq(brume_fog_image(context, &view, &pass, NULL), BRUME_OK);
            expect_reference(&view, &pass);
        }
        brume_cubemap_destroy(cubemap);
        free(image.pixels);
    }
    picture_destroy(&pass);
    brume_context_destroy(context);
}

Test(fog_accuracy, thin_mist_is_right_from_far_above_and_far_from_the_origin) {
    const double sea = 6371000.3;
    brume_view view = plain_view();
    view.camera = (brume_camera){.position = {6e6, sea + 3000.123456, 0},
                                 .look_at = {6e6, sea, -4000},
                                 .up = {0, 1, 0},
                                 .fov = 3,
                                 .far_plane = INFINITY};
    view.fog.height.enabled = true;
    view.fog.height.min = sea;
    view.fog.height.max = sea + 1;
    view.fog.atmosphere.enabled = true;
    view.fog.atmosphere.first = (brume_fog_layer){0.1F, sea, 1};
    const brume_fog_pass pass = picture_create(8, 200, BRUME_FORMAT_RGBA8, BRUME_FORMAT_RGBA8);
    for (int y = 0; y < 200; y++) {
        for (int x = 0; x < 8; x++) {
            const reference_ray ray = reference_ray_at(&view.camera, 8, 200, x, y);
            set_channel(&pass.depth, x, y, 0, (sea + x / 8.0 - ray.origin.y) / ray.step.y);
        }
    }
    fog_picture_everywhere(&view, &pass);
    expect_reference(&view, &pass);
    picture_destroy(&pass);
}
