#include "tests/render/studio.h"

#include <string.h>

static const uint8_t BLACK_WHITE[2][4] = {{0, 0, 0, 255}, {255, 255, 255, 255}};

static brume_material textured(studio *s, brume_texture_options options, const void *texels, int32_t width,
                               int32_t height) {
    brume_material material = matte(1, 1, 1);
    material.color_map.texture = studio_texture(s, options, texels, width, height);
    return material;
}

static dvec3 grey(double level) {
    return (dvec3){level, level, level};
}

static int wrapped(int texel, int size, brume_wrap wrap) {
    const int turn = (texel + 100 * size) % (2 * size);
    if (wrap == BRUME_WRAP_CLAMP)
        return CLAMP(texel, 0, size - 1);
    return wrap == BRUME_WRAP_MIRROR && turn >= size ? 2 * size - 1 - turn : turn % size;
}

static dvec3 bilinear(uint8_t texels[3][5][4], const brume_texture_options *options, double u, double v) {
    double sum[3] = {0};
    const double x = u * 5 - 0.5, y = v * 3 - 0.5;
    for (int tap = 0; tap < 4; tap++) {
        const int column = (int)floor(x) + tap % 2, row = (int)floor(y) + tap / 2;
        const uint8_t *texel = texels[wrapped(row, 3, options->wrap_v)][wrapped(column, 5, options->wrap_u)];
        for (int c = 0; c < 3; c++) {
            const double code = texel[c] / 255.0,
                         linear = code <= 0.04045 ? code / 12.92 : pow((code + 0.055) / 1.055, 2.4);
            sum[c] += (options->is_data ? code : linear) * (1 - fabs(x - column)) * (1 - fabs(y - row));
        }
    }
    return dvec3_from(sum);
}

Test(texture, magnifies_in_linear_light_under_every_wrap_mode) {
    for (int variant = 0; variant < 6; variant++) {
        studio s = studio_open(70, 45);
        uint8_t texels[3][5][4];
        for (size_t i = 0; i < sizeof texels; i++)
            texels[i / 20][i / 4 % 5][i % 4] = (uint8_t)studio_random(&s, 0, 256);
        brume_texture_options options = brume_texture_defaults();
        options.wrap_u = (brume_wrap)(variant % 3);
        options.wrap_v = (brume_wrap)((variant + 1) % 3);
        options.is_data = variant >= 3;
        brume_material material = textured(&s, options, texels, 5, 3);
        memcpy(material.color_map.transform, (float[2][3]){{3, 0.5F, -1.25F}, {0, 4, -2}},
               sizeof(float[2][3]));
        studio_fill_view(&s, 1, material);
        studio_render(&s);
        for (int32_t i = 0; i < 70 * 45; i++) {
            const int32_t x = i % 70, y = i / 70;
            const double u = (x + 0.5) / 70, v = (y + 0.5) / 45;
            expect_pixel(&s, x, y, bilinear(texels, &options, 3 * u + 0.5 * v - 1.25, 4 * v - 2), 3e-4);
        }
        studio_close(&s);
    }
}

Test(texture, a_nearest_filter_keeps_texels_square) {
    studio s = studio_open(16, 4);
    brume_texture_options options = brume_texture_defaults();
    options.mag_filter = BRUME_FILTER_NEAREST;
    studio_fill_view(&s, 1, textured(&s, options, BLACK_WHITE, 2, 1));
    studio_render(&s);
    for (int32_t x = 0; x < 16; x++)
        expect_pixel(&s, x, 1, grey(x >= 8), 0);
    studio_close(&s);
}

/* Level 0 has stripes and level 1 is grey, so a pixel on the middle of a white texel shows the mix of the
 * two. */
Test(texture, minifies_between_two_levels_by_the_logarithm_of_the_footprint) {
    static const float texels_per_pixel[] = {0.9F, 1.2F, 1.41421F, 1.8F, 2, 40};
    for (size_t i = 0; i < COUNT_OF(texels_per_pixel); i++) {
        for (int mips = 0; mips < 2; mips++) {
            studio s = studio_open(8, 8);
            brume_texture_options options = brume_texture_defaults();
            options.mip_filter = mips ? BRUME_FILTER_LINEAR : BRUME_FILTER_NONE;
            brume_material material = textured(&s, options, BLACK_WHITE, 2, 1);
            material.color_map.transform[0][0] = texels_per_pixel[i] * 4;
            material.color_map.transform[0][2] = 0.75F - texels_per_pixel[i] / 4;
            studio_fill_view(&s, 1, material);
            studio_render(&s);
            const double level = CLAMP(log2((double)texels_per_pixel[i]), 0, 1);
            expect_pixel(&s, 0, 3, grey(mips ? 1 - level / 2 : 1), 0.004);
            studio_close(&s);
        }
    }
}

Test(texture, attributes_follow_perspective_even_through_the_near_plane) {
    studio s = studio_open(90, 70);
    static const uint8_t ramp[2][4] = {{0, 255, 255, 255}, {255, 255, 255, 255}};
    brume_texture_options options = brume_texture_defaults();
    options.wrap_u = BRUME_WRAP_CLAMP;
    vertex floor[3] = {vertex_at((dvec3){-40, -1, 10}), vertex_at((dvec3){40, -1, 10}),
                       vertex_at((dvec3){0, -1, -30})};
    floor[0].uv[0] = 0.25F;
    floor[1].uv[0] = 0.75F;
    floor[2].uv[0] = 0.5F;
    floor[2].color[1] = 0;
    studio_add(&s, floor, 1, textured(&s, options, ramp, 2, 1), AFFINE_IDENTITY);
    studio_render(&s);
    for (int32_t y = 40; y < 70; y++) {
        for (int32_t x = 0; x < 90; x++) {
            const dvec3 p = studio_trace(&s, studio_ray(&s, x + 0.5, y + 0.5), 0, INFINITY, true).point;
            expect_pixel(&s, x, y, (dvec3){0.5 + p.x / 80, (p.z + 30) / 40, 1}, 2e-4);
        }
    }
    studio_close(&s);
}

Test(texture, a_lightmap_multiplies_through_the_second_uv_set) {
    studio s = studio_open(2, 2);
    brume_material material = matte(0.25F, 0.5F, 1);
    material.lightmap.texture = studio_texture(&s, brume_texture_defaults(), BLACK_WHITE, 2, 1);
    material.lightmap_intensity = 2;
    studio_fill_view(&s, 1, material);
    studio_render(&s);
    expect_pixel(&s, 0, 0, (dvec3){0.5, 1, 2}, 1e-4);
    expect_pixel(&s, 1, 0, grey(0), 1e-4);
    studio_close(&s);
}

Test(texture, a_mask_cuts_colour_and_depth_at_its_cutoff) {
    static const uint8_t fading[2][4] = {{255, 255, 255, 0}, {255, 255, 255, 255}};
    studio s = studio_open(80, 8);
    brume_texture_options options = brume_texture_defaults();
    options.wrap_u = BRUME_WRAP_CLAMP;
    brume_material leaf = textured(&s, options, fading, 2, 1);
    leaf.alpha_mode = BRUME_ALPHA_MASK;
    leaf.alpha_cutoff = 0.75F;
    studio_fill_view(&s, 1, leaf);
    studio_fill_view(&s, 2, matte(0, 0, 0));
    for (s.view.samples = 1; s.view.samples <= 4; s.view.samples += 3) {
        studio_render(&s);
        for (int32_t x = 0; x < 80; x++) {
            expect_pixel(&s, x, 2, grey(x >= 50), 1e-4);
            cr_assert_float_eq(s.depth[2 * 80 + x], x >= 50 ? 1 : 2, 1e-5);
        }
    }
    studio_close(&s);
}
