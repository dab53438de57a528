#include "tests/render/studio.h"

#include <string.h>

Test(passes, converge_on_the_share_of_a_pixel_that_a_thin_line_covers) {
    for (int32_t samples = 1; samples <= 4; samples += 3) {
        studio s = studio_open(16, 16);
        s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
        s.view.camera.ortho_height = 16;
        s.view.samples = samples;
        s.view.passes = 128;
        studio_add_card(&s, (dvec3){0, 0, -1}, (dvec3){0.05, 0, 0}, (dvec3){3, 9, 0}, matte(1, 1, 1));
        studio_render(&s);
        for (int32_t y = 0; y < 16; y++) {
            double row = 0;
            for (int32_t x = 0; x < 16; x++)
                row += studio_pixel(&s, x, y)[0];
            cr_assert_float_eq(row, 0.1, 0.025, "row %d of %d samples has %g", y, samples, row);
        }
        studio_close(&s);
    }
}

/* The share of a disc that lies more than `x` radii to one side of its centre. */
static double disc_beyond(double x) {
    x = CLAMP(x, -1, 1);
    return (acos(x) - x * sqrt(1 - x * x)) / PI;
}

Test(passes, blur_an_edge_by_the_lens_but_not_at_the_focus) {
    studio s = studio_open(64, 8);
    s.view.camera.projection = BRUME_PROJECTION_INTRINSICS;
    memcpy(s.view.camera.intrinsics, (double[]){100, 100, 31.5, 3.5}, sizeof s.view.camera.intrinsics);
    s.view.camera.aperture = 0.8;
    s.view.camera.look_at[2] = -4;
    s.view.passes = 128;
    studio_add_card(&s, (dvec3){-5, 0, -2}, (dvec3){5, 0, 0}, (dvec3){0, 5, 0}, matte(1, 1, 1));
    studio_render(&s);
    const double radius = 100 * 0.4 * (1 / 2.0 - 1 / 4.0);
    for (int32_t x = 0; x < 64; x++) {
        cr_assert_float_eq(studio_pixel(&s, x, 4)[0], disc_beyond((x + 0.5 - 32) / radius), 0.03);
        cr_assert_eq(s.depth[x] < 3, x < 32, "the depth is blurred");
    }
    s.view.camera.focus = 2;
    studio_render(&s);
    for (int32_t x = 0; x < 64; x++)
        cr_assert_float_eq(studio_pixel(&s, x, 4)[0], x < 32, 0.01);
    studio_close(&s);
}

Test(passes, give_a_penumbra_the_profile_of_the_suns_disc) {
    studio s = studio_open(64, 8);
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = 8;
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.sun =
        (brume_sun){.direction = {0, 0, 1}, .color = {1, 1, 1}, .intensity = 1, .shadows = true, .angle = 10};
    s.view.ambient[0] = 0;
    s.view.passes = 64;
    studio_add_card(&s, (dvec3){0, 0, -1}, (dvec3){50, 0, 0}, (dvec3){0, 50, 0}, matte(1, 1, 1));
    studio_add_card(&s, (dvec3){100, 0, 199}, (dvec3){100, 0, 0}, (dvec3){0, 100, 0}, matte(1, 1, 1));
    studio_render(&s);
    for (int32_t x = 0; x < 64; x++)
        cr_assert_float_eq(studio_pixel(&s, x, 4)[0], disc_beyond((x + 0.5 - 32) / (200 * tan_degrees(5))),
                           0.035);
    studio_close(&s);
}

static bool stop_after_three(void *user, int32_t done, int32_t passes) {
    int32_t *calls = user;
    cr_assert(done == ++*calls && passes == 100);
    return done < 3;
}

Test(passes, report_their_progress_and_can_stop_with_a_whole_picture) {
    studio s = studio_open(8, 8);
    studio_fill_view(&s, 1, matte(0.5F, 0.5F, 0.5F));
    s.view.passes = 100;
    int32_t calls = 0;
    studio_render_into(&s,
                       &(brume_target){.color = brume_image_packed(s.color, 8, 8, BRUME_FORMAT_RGBA_FLOAT),
                                       .progress = stop_after_three,
                                       .progress_user = &calls});
    cr_assert_eq(calls, 3);
    expect_pixel(&s, 4, 4, (dvec3){0.5, 0.5, 0.5}, 1e-6);
    studio_close(&s);
}
