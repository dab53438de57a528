/* The shadows and the depth of masked and blended leaves. */
#include "tests/render/studio.h"

#include <string.h>

enum {
    SIDE = 64
};

typedef uint8_t sheet[SIDE][SIDE][4];

/* Specks on a quarter of a clear sheet. Returns their share. */
static double draw_specks(studio *s, sheet texels) {
    int covered = 0;
    for (int y = 0; y < SIDE; y += 4) {
        for (int x = 0; x < SIDE; x += 4) {
            const bool leaf = studio_random(s, 0, 1) < 0.26;
            covered += leaf * 16;
            for (int i = 0; i < 16; i++)
                memset(texels[y + i / 4][x + i % 4], leaf ? 255 : 0, 4);
        }
    }
    return (double)covered / (SIDE * SIDE);
}

/* Three upright bands of equal width, with these alphas. */
static void draw_bands(sheet texels, uint8_t left, uint8_t middle, uint8_t right) {
    memset(texels, 255, sizeof(sheet));
    for (int i = 0; i < SIDE * SIDE; i++)
        texels[i / SIDE][i % SIDE][3] = (uint8_t[]){left, middle, right}[i % SIDE * 3 / SIDE];
}

static brume_material leaves_of(studio *s, sheet texels, brume_alpha_mode mode, float repeats) {
    brume_material leaves = matte(1, 1, 1);
    leaves.color_map.texture = studio_texture(s, brume_texture_defaults(), texels, SIDE, SIDE);
    leaves.color_map.transform[0][0] = leaves.color_map.transform[1][1] = repeats;
    leaves.alpha_mode = mode;
    return leaves;
}

/* A white wall fills the view. The leaves are behind the camera, and the sun behind them. */
static void render_shadow(studio *s, brume_material leaves) {
    studio_fill_view(s, 1, matte(1, 1, 1));
    studio_add_card(s, (dvec3){0, 0, 20}, (dvec3){SIDE / 2.0, 0, 0}, (dvec3){0, SIDE / 2.0, 0}, leaves);
    s->view.shading = BRUME_SHADING_LAMBERT;
    s->view.sun.shadows = true;
    memcpy(s->view.sun.direction, (float[]){0, 0, 1}, sizeof s->view.sun.direction);
    memset(s->view.ambient, 0, sizeof s->view.ambient);
    studio_render(s);
}

Test(leaves, their_shadow_keeps_its_cover_at_any_distance) {
    static sheet texels;
    for (int variant = 0; variant < 8; variant++) {
        studio s = studio_open(SIDE, SIDE);
        const double cover = draw_specks(&s, texels);
        render_shadow(&s, leaves_of(&s, texels, variant & 1 ? BRUME_ALPHA_BLEND : BRUME_ALPHA_MASK,
                                    (float[]){1, 3, 17, 300}[variant / 2]));
        double shade = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            shade += (1.0 - s.color[i][0]) / (SIDE * SIDE);
        cr_expect(fabs(shade - cover) < 0.05, "variant %d: %g in shadow, not %g", variant, shade, cover);
        studio_close(&s);
    }
}

Test(leaves, their_shadow_follows_the_transform_of_their_map) {
    static sheet texels;
    draw_bands(texels, 255, 0, 0);
    studio s = studio_open(SIDE, SIDE);
    brume_material leaves = leaves_of(&s, texels, BRUME_ALPHA_MASK, 1);
    memcpy(leaves.color_map.transform, (float[2][3]){{0, 1, -0.5F}, {1, 0, 0}}, sizeof(float[2][3]));
    render_shadow(&s, leaves); /* the band is now level, from 1/2 to 5/6 of the way down */
    for (int32_t x = 8; x < SIDE - 8; x++) {
        expect_pixel(&s, x, 27, (dvec3){1, 1, 1}, 1e-3);
        expect_pixel(&s, x, 37, (dvec3){0}, 1e-3);
        expect_pixel(&s, x, 49, (dvec3){0}, 1e-3);
        expect_pixel(&s, x, 59, (dvec3){1, 1, 1}, 1e-3);
    }
    studio_close(&s);
}

Test(leaves, blended_texels_have_depth_where_their_alpha_is_1) {
    static sheet texels;
    draw_bands(texels, 255, 160, 0);
    studio s = studio_open(SIDE, 8);
    brume_material leaves = leaves_of(&s, texels, BRUME_ALPHA_BLEND, 1);
    leaves.color_map.transform[1][1] = 0;
    studio_fill_view(&s, 2, leaves);
    studio_fill_view(&s, 5, matte(0, 0, 0));
    for (int variant = 0; variant < 3; variant++) { /* the last takes a pass of its own */
        s.view.samples = variant ? 4 : 1;
        s.view.depth_at = variant == 2 ? BRUME_DEPTH_AT_CENTER : BRUME_DEPTH_AT_NEAREST;
        studio_render(&s);
        cr_expect_float_eq(s.depth[10], 2, 1e-5, "variant %d", variant);
        cr_expect_float_eq(s.depth[32], 5, 1e-5, "variant %d", variant);
        cr_expect_float_eq(s.depth[54], 5, 1e-5, "variant %d", variant);
        expect_pixel(&s, 32, 0, (dvec3){160 / 255.0, 160 / 255.0, 160 / 255.0}, 1e-3);
    }
    studio_close(&s);
}

Test(leaves, their_depth_keeps_its_cover_at_any_distance) {
    static sheet texels;
    for (int variant = 0; variant < 8; variant++) {
        studio s = studio_open(SIDE, SIDE);
        const double cover = draw_specks(&s, texels);
        studio_fill_view(&s, 3,
                         leaves_of(&s, texels, variant & 1 ? BRUME_ALPHA_BLEND : BRUME_ALPHA_MASK,
                                   (float[]){1, 3, 17, 300}[variant / 2]));
        studio_render(&s);
        double found = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            found += fabs(s.depth[i] - 3.0) < 1e-4 ? 1.0 / (SIDE * SIDE) : 0;
        cr_expect(fabs(found - cover) < 0.03, "variant %d: %g has depth, not %g", variant, found, cover);
        studio_close(&s);
    }
}
