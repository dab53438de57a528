#include "tests/render/studio.h"

#include <string.h>

enum {
    SIDE = 64
};

/* Green specks on a quarter of a sheet whose clear texels are magenta. Returns their share. */
static double draw_leaves(studio *s, uint8_t texels[SIDE][SIDE][4]) {
    int covered = 0;
    for (int y = 0; y < SIDE; y += 2) {
        for (int x = 0; x < SIDE; x += 2) {
            const bool leaf = studio_random(s, 0, 1) < 0.26;
            covered += leaf * 4;
            for (int i = 0; i < 4; i++)
                memcpy(texels[y + i / 2][x + i % 2], leaf ? "\0\377\0\377" : "\377\0\377\0", 4);
        }
    }
    return (double)covered / (SIDE * SIDE);
}

Test(foliage, keeps_its_cover_and_its_colour_at_any_distance) {
    static uint8_t texels[SIDE][SIDE][4];
    for (int variant = 0; variant < 16; variant++) {
        studio s = studio_open(SIDE, SIDE);
        const double cover = draw_leaves(&s, texels);
        brume_material leaves = matte(1, 1, 1);
        leaves.color_map.texture = studio_texture(&s, brume_texture_defaults(), texels, SIDE, SIDE);
        leaves.color_map.transform[0][0] = leaves.color_map.transform[1][1] =
            (float[]){2, 5, 17, 300}[variant / 4];
        leaves.alpha_mode = variant & 1 ? BRUME_ALPHA_BLEND : BRUME_ALPHA_MASK;
        s.view.samples = variant & 2 ? 4 : 1;
        studio_fill_view(&s, 1, leaves);
        studio_render(&s);
        dvec3 mean = {0};
        for (int i = 0; i < SIDE * SIDE; i++)
            mean = dvec3_add(mean, dvec3_scale(dvec3_from_floats(s.color[i]), 1.0 / (SIDE * SIDE)));
        cr_expect(fabs(mean.y - cover) < 0.03 && mean.x < 0.002, "variant %d: green %g, not %g, and red %g",
                  variant, mean.y, cover, mean.x);
        studio_close(&s);
    }
}

Test(foliage, an_opaque_material_ignores_its_textures_alpha_at_any_distance) {
    static uint8_t texels[SIDE][SIDE][4];
    studio s = studio_open(4, 4);
    const double cover = draw_leaves(&s, texels);
    brume_material sheet = matte(1, 1, 1);
    sheet.color_map.texture = studio_texture(&s, brume_texture_defaults(), texels, SIDE, SIDE);
    sheet.color_map.transform[0][0] = 50;
    studio_fill_view(&s, 1, sheet);
    studio_render(&s);
    expect_pixel(&s, 1, 2, (dvec3){1 - cover, cover, 1 - cover}, 1e-3);
    studio_close(&s);
}
