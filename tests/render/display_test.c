/* What becomes of light in 8-bit pictures, and what lies behind the scene. */
#include "tests/render/studio.h"

enum {
    SIZE = 32
};

typedef struct picture {
    uint8_t codes[SIZE][SIZE][3];
} picture;

static picture render_codes(studio *s) {
    picture p;
    s->view.dither = false;
    studio_render_into(s,
                       &(brume_target){.color = brume_image_packed(p.codes, SIZE, SIZE, BRUME_FORMAT_RGB8)});
    return p;
}

static studio with_backdrop(dvec3 color) {
    studio s = studio_open(SIZE, SIZE);
    s.view.backdrop.type = BRUME_BACKDROP_COLOR;
    dvec3_store_floats(s.view.backdrop.color, color);
    return s;
}

/* The published sigmoid: a slope of 2 at middle grey, with a toe and a shoulder that reach 0 and 1. */
static double agx_sigmoid(double light) {
    const double pivot = 10 / 16.5, x = CLAMP((log2(light / 0.18) + 10) / 16.5, 0, 1) - pivot;
    const double exponent = x < 0 ? 3 : 3.25, end = 2 * (x < 0 ? pivot : 1 - pivot);
    const double bend = pow(0.5, -exponent) - pow(end, -exponent);
    return 0.5 + 2 * x / pow(1 + bend * pow(fabs(2 * x), exponent), 1 / exponent);
}

Test(display, agx_follows_its_sigmoid_and_pales_bright_colours) {
    studio s = with_backdrop((dvec3){0.18, 0.18, 0.18});
    s.view.tonemap = BRUME_TONEMAP_AGX;
    for (int stops = -12; stops <= 8; stops++) {
        s.view.exposure = (float)stops;
        const double expected = 255 * linear_to_srgb(pow(fmax(agx_sigmoid(0.18 * pow(2, stops)), 0), 2.2));
        const picture p = render_codes(&s);
        for (int channel = 0; channel < 3; channel++)
            cr_assert_float_eq(p.codes[3][5][channel], expected, 0.8, "%d at %d stops", p.codes[3][5][0],
                               stops);
    }
    s.view.backdrop.color[1] = s.view.backdrop.color[2] = 0;
    s.view.exposure = 6;
    const picture red = render_codes(&s);
    cr_assert(red.codes[0][0][0] > 250 && red.codes[0][0][1] > 160 && red.codes[0][0][1] < 200);
    studio_close(&s);
}

/* Its left edge runs from x = 8 at the top to x = 9 at the bottom, and its diagonal is an inner edge. */
static studio leaning_lamp(float strength) {
    studio s = with_backdrop((dvec3){0});
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = SIZE;
    s.view.shading = BRUME_SHADING_PBR;
    s.view.samples = 4;
    s.view.sun.intensity = s.view.ambient[0] = s.view.ambient[1] = s.view.ambient[2] = 0;
    brume_material lamp = matte(0, 0, 0);
    lamp.emissive[0] = strength;
    lamp.emissive[1] = strength / 30;
    studio_add_card(&s, (dvec3){2.5, 0, -1}, (dvec3){10, 0, 0}, (dvec3){-0.5, 16, 0}, lamp);
    return s;
}

Test(display, a_bright_lamp_keeps_smooth_edges_in_codes_and_its_light_in_floats) {
    for (brume_tonemap map = BRUME_TONEMAP_NONE; map <= BRUME_TONEMAP_AGX; map++) {
        studio s = leaning_lamp(60);
        s.view.tonemap = map;
        const picture p = render_codes(&s);
        int steps = 0;
        for (int y = 1; y < SIZE; y++) {
            steps += p.codes[y][8][0] < p.codes[y - 1][8][0] - 5;
            for (int x = 10; x < 27; x++)
                cr_assert_arr_eq(p.codes[y][x], p.codes[0][10], 3, "an inner edge shows at (%d, %d)", x, y);
        }
        cr_assert_eq(steps, 4, "%d steps under tone map %d", steps, map);
        cr_assert(p.codes[24][8][0] > 100 && p.codes[24][8][0] < 200, "a quarter is %d", p.codes[24][8][0]);
        studio_render(&s);
        expect_pixel(&s, 8, 24, (dvec3){15, 0.5, 0}, 1e-4);
        studio_close(&s);
    }
}

Test(display, a_bright_edge_keeps_its_hue_under_a_tone_map) {
    studio s = leaning_lamp(2);
    s.materials.items[0].emissive[1] = 1;
    s.view.tonemap = BRUME_TONEMAP_NEUTRAL;
    const picture p = render_codes(&s);
    const double red = srgb_to_linear(p.codes[24][8][0] / 255.0),
                 green = srgb_to_linear(p.codes[24][8][1] / 255.0);
    cr_assert_float_eq(green / red, 0.5, 0.02, "%g", green / red);
    studio_close(&s);
}

Test(display, a_faint_pane_of_bright_light_still_blends_in_linear_light) {
    studio s = leaning_lamp(60);
    s.materials.items[0].alpha_mode = BRUME_ALPHA_BLEND;
    s.materials.items[0].color[3] = 0.1F;
    const picture p = render_codes(&s);
    cr_assert_eq(p.codes[4][20][0], 255);
    cr_assert_float_eq(p.codes[4][20][1], 255 * linear_to_srgb(0.2), 0.6);
    studio_close(&s);
}

Test(display, a_backdrop_is_seen_but_gives_no_light) {
    studio s = with_backdrop((dvec3){0.25, 0.5, 2});
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.ambient_from_sky = true;
    s.view.sun.intensity = 0;
    s.view.sky_intensity = 3;
    studio_add_card(&s, (dvec3){0, 0, -4}, (dvec3){1, 0, 0}, (dvec3){0, 1, 0}, matte(1, 1, 1));
    studio_render(&s);
    expect_pixel(&s, 1, 1, (dvec3){0.25, 0.5, 2}, 0);
    expect_pixel(&s, 16, 16, (dvec3){0}, 1e-6);
    studio_close(&s);
}
