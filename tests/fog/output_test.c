#include "picture.h"

#include <criterion/criterion.h>

static void fill_rows(const brume_image *image, double value_of(double row)) {
    for (int y = 0; y < image->height; y++)
        for (int i = 0; i < image->width * 3; i++)
            set_channel(image, i / 3, y, i % 3, value_of(y));
}

Test(fog_output, encoding_rounds_ties_up_and_is_within_a_twentieth_of_a_code) {
    const brume_fog_pass pass = picture_create(100, 255, BRUME_FORMAT_RGB_FLOAT, BRUME_FORMAT_RGB8);
    const brume_view view = plain_view();
    fill_image(&pass.depth, 1);
    for (int code = 0; code < 255; code++)
        for (int step = 0; step < 100; step++)
            set_channel(&pass.color, step, code, 1, reference_linear(code + step / 100.0));
    fog_picture(&view, &pass);
    double worst = 0;
    for (int code = 0; code < 255; code++)
        for (int step = 0; step < 100; step++)
            worst = fmax(worst, fabs(channel_at(&pass.output, step, code, 1) - code - step / 100.0));
    cr_assert_leq(worst, 0.55);
    for (int code = 0; code < 255; code++)
        cr_assert_eq(channel_at(&pass.output, 50, code, 1), code + 1);
    picture_destroy(&pass);
}

Test(fog_output, dither_never_moves_an_exact_code) {
    const brume_fog_pass pass = picture_create(64, 256, BRUME_FORMAT_RGB_FLOAT, BRUME_FORMAT_RGB8);
    brume_view view = plain_view();
    view.dither = true;
    fill_image(&pass.depth, 1);
    fill_rows(&pass.color, reference_linear);
    fog_picture(&view, &pass);
    for (int code = 0; code < 256; code++)
        for (int x = 0; x < 64; x++)
            expect_color(color_at(&pass.output, x, code), (dvec3){code, code, code}, 0);
    picture_destroy(&pass);
}

/* The noise has 256 even steps over 0.92 of a code. */
Test(fog_output, dither_rounds_up_in_proportion_over_a_square_of_16_pixels) {
    const brume_fog_pass pass = picture_create(16, 16, BRUME_FORMAT_RGB_FLOAT, BRUME_FORMAT_RGB8);
    brume_view view = plain_view();
    view.dither = true;
    fill_image(&pass.depth, 1);
    double last = -1;
    for (int step = 10; step < 90; step++) {
        fill_image(&pass.color, reference_linear(100 + step / 100.0));
        fog_picture(&view, &pass);
        double raised = 0;
        for (int i = 0; i < 256; i++)
            raised += channel_at(&pass.output, i % 16, i / 16, 0) - 100;
        cr_assert_float_eq(raised / 256, (step / 100.0 - 0.04) / 0.92, 0.03);
        cr_assert(last < 0 || (raised > last && raised < last + 5), "from %g to %g", last, raised);
        last = raised;
    }
    picture_destroy(&pass);
}

Test(fog_output, every_code_survives_the_faintest_fog_even_with_dither) {
    const brume_fog_pass pass = picture_create(64, 256, BRUME_FORMAT_RGB8, BRUME_FORMAT_RGB8);
    brume_view view = plain_view();
    view.dither = view.fog.distance.enabled = true;
    fill_image(&pass.depth, 2e-5);
    fill_rows(&pass.color, fabs);
    fog_picture(&view, &pass);
    cr_assert_lt(channel_at(&pass.transmittance, 0, 0, 0), 1);
    expect_same_pixels(&pass.output, &pass.color);
    picture_destroy(&pass);
}

Test(fog_output, the_neutral_tone_map_gives_its_published_values) {
    const brume_fog_pass pass = picture_create(1, 1, BRUME_FORMAT_RGB_FLOAT, BRUME_FORMAT_RGB8);
    brume_view view = plain_view();
    view.tonemap = BRUME_TONEMAP_NEUTRAL;
    view.exposure = 1;
    fill_image(&pass.depth, 1);
    const double cases[][2] = {{0.27, 188}, {0.5, 240}, {1e30, 255}}; /* 0.54 - 0.04; 1 - 0.0576 / 0.44 */
    for (int i = 0; i < 3; i++) {
        fill_image(&pass.color, cases[i][0]);
        fog_picture(&view, &pass);
        cr_assert_eq(channel_at(&pass.output, 0, 0, 0), cases[i][1]);
    }
    picture_destroy(&pass);
}
