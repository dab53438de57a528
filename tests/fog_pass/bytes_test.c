/* The pass that stays in 8 bits. It has shortcuts for whole strips of 64x4, so these pictures hold several.
 */
#include "tests/fog/picture.h"

#include <criterion/criterion.h>
#include <string.h>

static brume_view misty_view(void) {
    brume_view view = plain_view();
    view.fog.distance.enabled = view.fog.height.enabled = true;
    view.fog.distance.end = 100;
    view.fog.height.min = -1;
    view.fog.height.max = 1;
    memcpy(view.fog.distance.color, (float[]){0.02F, 0.3F, 1}, sizeof(float[3]));
    memcpy(view.fog.height.color, (float[]){1, 0.5F, 0}, sizeof(float[3]));
    return view;
}

static void fill_colors(const brume_image *color) {
    for (int y = 0; y < color->height; y++)
        for (int i = 0; i < color->width * 3; i++)
            set_channel(color, i / 3, y, i % 3, (i / 3 + i % 3 * 85) % 256);
}

/* Every ray is level, and halfway up the mist. Encoding may be off by a twentieth of a code, and decoding
 * by an eightieth. */
Test(fog_bytes, each_code_is_within_a_sixteenth_of_the_exact_rounding_in_each_format) {
    brume_view view = misty_view();
    view.camera.projection = BRUME_PROJECTION_INTRINSICS;
    memcpy(view.camera.intrinsics, (double[]){1e9, 1e9, 0, 0}, sizeof view.camera.intrinsics);
    const brume_format formats[] = {BRUME_FORMAT_RGB8, BRUME_FORMAT_RGBA8, BRUME_FORMAT_BGRA8};
    for (int i = 0; i < 9; i++) {
        const brume_fog_pass pass = picture_create(259, 5, formats[i / 3], formats[i % 3]);
        const double depth = i * i + 0.01, hazy = depth / 100;
        fill_colors(&pass.color);
        fill_image(&pass.depth, depth);
        fog_picture(&view, &pass);
        double worst = 0;
        for (int k = 0; k < 259 * 5 * 3; k++) {
            const int x = k / 3 % 259, y = k / 3 / 259, c = k % 3;
            const double misty =
                (reference_linear(channel_at(&pass.color, x, y, c)) + view.fog.height.color[c]) / 2;
            const double exact = reference_code(misty + (view.fog.distance.color[c] - misty) * hazy);
            worst = fmax(worst, fabs(channel_at(&pass.output, x, y, c) - exact));
        }
        cr_expect_lt(worst, 0.5625, "case %d: %g", i, worst);
        picture_destroy(&pass);
    }
}

Test(fog_bytes, every_code_survives_above_a_bright_mist_even_with_dither) {
    brume_view view = misty_view();
    view.dither = true;
    view.camera.position[1] = view.camera.look_at[1] = 5;
    const brume_fog_pass pass = picture_create(256, 256, BRUME_FORMAT_RGBA8, BRUME_FORMAT_RGBA8);
    for (int y = 0; y < 256; y++) /* each code under the whole pattern of the noise */
        for (size_t x = 0; x < 16; x++)
            memset(pixel_address(&pass.color, (int)x * 16, y), y / 16 * 16 + (int)x, 64);
    fill_image(&pass.depth, 2e-5);
    fog_picture(&view, &pass);
    cr_assert_lt(channel_at(&pass.transmittance, 0, 0, 0), 1);
    expect_same_pixels(&pass.output, &pass.color);
    picture_destroy(&pass);
}

/* Depth with a scale takes no shortcut. */
Test(fog_bytes, one_odd_depth_in_a_strip_of_sky_or_of_surfaces_is_noticed) {
    const double odd[] = {0, -1, NAN, -NAN, -INFINITY, INFINITY, 80, 79, 3};
    brume_view view = misty_view();
    view.camera.far_plane = 80;
    brume_fog_pass passes[2];
    for (int k = 0; k < 2; k++) {
        passes[k] = picture_create(128, 36, BRUME_FORMAT_RGB8, BRUME_FORMAT_RGB8);
        passes[k].depth_scale = k ? 0.5F : 1;
        for (int i = 0; i < 128 * 36; i++) {
            const int x = i % 128, y = i / 128;
            const double depth = x % 64 == 7 * (y / 4) + 1 && y % 4 == y / 4 % 4 ? odd[y / 4]
                                 : x < 64                                        ? 40
                                                                                 : 90;
            set_channel(&passes[k].depth, x, y, 0, depth / passes[k].depth_scale);
        }
        fog_picture(&view, &passes[k]);
    }
    expect_same_pixels(&passes[0].output, &passes[1].output);
    picture_destroy(&passes[0]);
    picture_destroy(&passes[1]);
}

Test(fog_bytes, a_picture_wider_than_a_run_with_holes_is_fogged_once_in_place) {
    const brume_view view = misty_view();
    const brume_fog_pass whole = picture_create(2100, 9, BRUME_FORMAT_RGB8, BRUME_FORMAT_RGB8);
    fill_colors(&whole.color);
    fill_image(&whole.depth, 30);
    fog_picture(&view, &whole);
    brume_fog_pass holed = whole;
    holed.output = holed.color;
    for (int x = 99; x < 2100; x += 500)
        set_channel(&holed.depth, x, x % 9, 0, 0);
    fog_picture(&view, &holed);
    expect_same_pixels(&holed.output, &whole.output);
    picture_destroy(&whole);
}

Test(fog_bytes, the_haze_is_the_mean_light_of_the_sky_pixels_alone) {
    brume_view view = misty_view();
    view.fog.distance.sky_share = 1;
    brume_fog_pass pass = picture_create(130, 6, BRUME_FORMAT_BGRA8, BRUME_FORMAT_RGBA8);
    pass.zero = BRUME_ZERO_IS_SKY; /* which is also what fills up the strips at the edges */
    fill_image(&pass.depth, 500);
    set_channel(&pass.depth, 3, 1, 0, INFINITY);
    set_channel(&pass.depth, 129, 5, 0, 0);
    set_channel(&pass.color, 3, 1, 0, 255);
    set_channel(&pass.color, 129, 5, 2, 10);
    fog_picture(&view, &pass);
    expect_color(color_at(&pass.output, 70, 2), (dvec3){188, 0, 5}, 0);
    picture_destroy(&pass);
}
