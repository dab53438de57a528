/* Faults that users have met in other renderers' fog, where a depth buffer is enough to show them. */
#include "tests/fog/picture.h"

#include "core/numeric.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static brume_view air_view(void) {
    brume_view view = plain_view();
    view.fog.atmosphere.enabled = true;
    return view;
}

static brume_view layer_view(double camera_y, double pitch) {
    brume_view view = air_view();
    view.fog.atmosphere.first = (brume_fog_layer){0.02F, 0, 0.1F};
    view.camera.position[1] = camera_y;
    dvec3_store(view.camera.look_at, (dvec3){0, camera_y + sin(pitch * PI / 180), -cos(pitch * PI / 180)});
    return view;
}

/* What a black pixel on the camera's axis comes out as. */
static dvec3 fog_on_black(const brume_view *view, double depth, brume_format format) {
    const brume_fog_pass pass = picture_create(1, 1, format, format);
    fill_image(&pass.depth, depth);
    fog_picture(view, &pass);
    const dvec3 color = color_at(&pass.output, 0, 0);
    picture_destroy(&pass);
    return color;
}

static double survival(brume_view view, double depth) {
    return 1 - fog_on_black(&view, depth, BRUME_FORMAT_RGB_FLOAT).x;
}

Test(fog_cases, turning_the_camera_uncovers_nothing) {
    brume_view view = air_view();
    cr_assert_float_eq(1 - survival(view, 100), 0.63212, 1e-4);
    view.camera.projection = BRUME_PROJECTION_INTRINSICS;
    memcpy(view.camera.intrinsics, (double[]){1, 1, tan(40 * PI / 180), 0}, sizeof view.camera.intrinsics);
    cr_assert_float_eq(1 - survival(view, 100 * cos(40 * PI / 180)), 0.63212, 1e-4);
}

Test(fog_cases, a_level_ray_does_not_divide_by_zero) {
    brume_view view = layer_view(10, 0);
    cr_assert_float_eq(survival(view, 100), 0.479142, 1e-4);
    view.fog.atmosphere.first.falloff = 0;
    cr_assert_float_eq(survival(view, 100), 0.135335, 1e-4);
}

Test(fog_cases, steep_falloff_does_not_overflow) {
    cr_assert_float_eq(survival(layer_view(1000, -90), 1000), 0.818731, 1e-4);
    cr_assert_float_eq(survival(layer_view(0, 90), 1000), 0.818731, 1e-4);
}

Test(fog_cases, fog_does_not_wipe_out_the_sky) {
    cr_assert_float_eq(survival(layer_view(10, 90), INFINITY), 0.92907, 1e-4);
    cr_assert_float_eq(survival(layer_view(10, 30), INFINITY), 0.86316, 1e-4);
    brume_view level = layer_view(10, 0);
    cr_assert_eq(survival(level, INFINITY), 0);
    level.fog.atmosphere.sky = 0;
    cr_assert_eq(survival(level, INFINITY), 1);
}

Test(fog_cases, the_sun_does_not_glow_through_walls) {
    brume_view view = air_view();
    dvec3_store_floats(view.sun.direction, (dvec3){0, 0, -5});
    const double without = 1 - survival(view, 1);
    view.fog.atmosphere.glow_intensity = 1;
    cr_assert_float_eq(1 - survival(view, 1) - without, 0.00995, 1e-6);
}

Test(fog_cases, fog_mixes_in_linear_light_unless_told_otherwise) {
    brume_view view = plain_view();
    view.fog.distance.enabled = true;
    expect_color(fog_on_black(&view, 25, BRUME_FORMAT_RGB8), (dvec3){188, 188, 188}, 0);
    view.fog.blend = BRUME_FOG_BLEND_ENCODED;
    expect_color(fog_on_black(&view, 25, BRUME_FORMAT_RGB8), (dvec3){128, 128, 128}, 0);
}

Test(fog_cases, dark_fog_shows_no_bands) {
    brume_view view = plain_view();
    view.dither = view.fog.distance.enabled = true;
    view.fog.distance.end = 512;
    view.fog.distance.color[0] = (float)reference_linear(3);
    const brume_fog_pass pass = picture_create(512, 32, BRUME_FORMAT_RGBA8, BRUME_FORMAT_RGBA8);
    for (int i = 0; i < 512 * 32; i++)
        set_channel(&pass.depth, i % 512, i / 512, 0, i % 512 + 0.5);
    fog_picture(&view, &pass);
    for (int block = 0; block < 64; block++) {
        double sum = 0;
        for (int i = 0; i < 256; i++)
            sum += channel_at(&pass.output, block % 32 * 16 + i % 16, block / 32 * 16 + i / 16, 0);
        cr_assert_float_eq(sum / 256, (block % 32 * 16 + 8) * 3 / 512.0, 0.1);
    }
    picture_destroy(&pass);
}

/* Each face has a colour of its own. */
static dvec3 nearest_axis(dvec3 d) {
    const double longest = fmax(fabs(d.x), fmax(fabs(d.y), fabs(d.z)));
    return compass((dvec3){trunc(d.x / longest), trunc(d.y / longest), trunc(d.z / longest)});
}

Test(fog_cases, small_cubemaps_show_no_seams) {
    brume_context *context = make_context(BRUME_ISA_BEST, 1);
    const brume_image faces = draw_layout(nearest_axis, 6, 1, 4);
    brume_cubemap *cubemap;
    cr_assert_eq(brume_cubemap_create(context, &faces, 1, &cubemap, NULL), BRUME_OK);
    brume_view view = brume_view_defaults();
    view.fog.distance.enabled = true;
    view.fog.distance_haze = cubemap;
    for (int i = 0; i < 27 * 3; i++) {
        const int steps[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 % 3 - 1};
        const dvec3 toward = {steps[0], steps[1], steps[2]};
        const double faces_met = dvec3_dot(toward, toward);
        if (faces_met < 2)
            continue;
        dvec3_store(view.camera.look_at, toward);
        view.camera.look_at[i / 27] *= 1 + 1e-5; /* from each side in turn */
        expect_color(fog_on_black(&view, 100, BRUME_FORMAT_RGB_FLOAT),
                     compass(dvec3_scale(toward, 1 / faces_met)), 1e-4);
    }
    free(faces.pixels);
    brume_cubemap_destroy(cubemap);
    brume_context_destroy(context);
}

Test(fog_cases, sensor_holes_do_not_turn_into_sky) {
    const brume_view view = air_view();
    brume_fog_pass pass = picture_create(70, 30, BRUME_FORMAT_RGB_FLOAT, BRUME_FORMAT_RGB_FLOAT);
    pass.depth_scale = 0.0002F;
    uint64_t seed = 1;
    for (int i = 0; i < 70 * 30; i++)
        set_channel(&pass.depth, i % 70, i / 70, 0, next_random(&seed) < 0.1 || i % 70 < 7 ? 0 : 10000);
    fog_picture(&view, &pass);
    fill_image(&pass.depth, 2);
    expect_reference(&view, &pass);
    picture_destroy(&pass);
}
