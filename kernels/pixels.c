#include "kernels/kernels.h"
#include "kernels/pixel_steps.h"

/* Far above any real light, and far enough below the largest float for the arithmetic on it. */
#define BRIGHTEST 1e18F

static void load_floats(const brume_image window, tile_layer *layer) {
    const block_set blocks = window_blocks(&window);
    FOR_EACH_VECTOR(&blocks, x, y) {
        vf v[4];
        UNROLL
        for (unsigned k = 0; k < 4; k++)
            v[k] = (vf)vi_load_rows(window_pixel(&window, (x + k) * 4, y), window.stride);
        vf_transpose_quads(v);
        UNROLL
        for (int k = 0; k < 3; k++)
            vf_store(&layer->color[k][vector_index(x, y)],
                     vf_select(vf_eq(v[k], v[k]), vf_clamp(v[k], -BRIGHTEST, BRIGHTEST), vf_set(0)));
        vf_store(&layer->alpha[vector_index(x, y)], v[3]);
    }
}

static void load_bytes(const brume_image window, const float decoded[256], tile_layer *layer) {
    const block_set blocks = window_blocks(&window);
    FOR_EACH_VECTOR(&blocks, x, y) {
        const vi pixels = window_load(&window, x, y);
        const vf3 color = {vf_gather(decoded, pixels & 255), vf_gather(decoded, pixels >> 8 & 255),
                           vf_gather(decoded, pixels >> 16 & 255)};
        vf3_store(&layer->color[0][vector_index(x, y)], TILE_PLANE, in_byte_order(window.format, color));
        vf_store(&layer->alpha[vector_index(x, y)], vf_from_int(pixels >> 24 & 255) * (1 / 255.0F));
    }
}

static void load(const brume_image *window, const float decoded[256], tile_layer *layer) {
    if (window->format == BRUME_FORMAT_RGBA_FLOAT)
        load_floats(*window, layer);
    else
        load_bytes(*window, decoded, layer);
}

/* Khronos PBR Neutral: colours below 0.8 only lose 0.04, and brighter ones roll off toward white. */
INLINE vf3 tonemap_neutral(vf3 c) {
    const float knee = 0.76F, shoulder = 1 - knee, desaturation = 0.15F;
    const vf lowest = vf_min(vf_min(c.x, c.y), vf_min(c.z, vf_set(0.08F)));
    const vf offset = vf_fma(lowest * -6.25F, lowest, lowest);
    c = vf3_sub(c, (vf3){offset, offset, offset});
    const vf peak = vf_max(vf_max(c.x, c.y), c.z);
    const vm bright = vf_lt(vf_set(knee), peak);
    if (!vm_any(bright))
        return c;
    const vf new_peak = 1 - shoulder * shoulder / (peak + (shoulder - knee));
    const vf whitening = (peak - new_peak) * desaturation;
    const vf scale = new_peak / vf_fma(whitening, peak, peak), white = whitening * peak;
    return vf3_select(bright, vf3_scale(vf3_add(c, (vf3){white, white, white}), scale), c);
}

INLINE vf3 transform_color(const float rows[3][3], vf3 c) {
    return (vf3){vf3_dot(vf3_set(rows[0]), c), vf3_dot(vf3_set(rows[1]), c), vf3_dot(vf3_set(rows[2]), c)};
}

INLINE vf aces_curve(vf v) {
    return vf_fma(v + 0.0245786F, v, vf_set(-0.000090537F)) /
           vf_fma(vf_fma(v, vf_set(0.983729F), vf_set(0.432951F)), v, vf_set(0.238081F));
}

/* Stephen Hill's fit of the ACES output transform, brightened by 1 / 0.6 as in three.js. */
INLINE vf3 tonemap_aces(vf3 c) {
    static const float inward[3][3] = {
        {0.59719F, 0.35458F, 0.04823F}, {0.076F, 0.90834F, 0.01566F}, {0.0284F, 0.13383F, 0.83777F}};
    static const float outward[3][3] = {
        {1.60475F, -0.53108F, -0.07367F}, {-0.10208F, 1.10813F, -0.00605F}, {-0.00327F, -0.07276F, 1.07602F}};
    c = transform_color(inward, vf3_scale(c, vf_set(1 / 0.6F)));
    return transform_color(outward, (vf3){aces_curve(c.x), aces_curve(c.y), aces_curve(c.z)});
}

INLINE vf3 tonemap(brume_tonemap map, vf3 c) {
    if (map == BRUME_TONEMAP_NONE)
        return c;
    c = (vf3){vf_clamp(c.x, 0, BRIGHTEST), vf_clamp(c.y, 0, BRIGHTEST), vf_clamp(c.z, 0, BRIGHTEST)};
    return map == BRUME_TONEMAP_NEUTRAL ? tonemap_neutral(c) : tonemap_aces(c);
}

INLINE void store_bytes(const display_settings display, brume_tonemap map, int32_t tile_x, int32_t tile_y,
                        const float *color, const float *alpha, const brume_image window) {
    const block_set blocks = window_blocks(&window);
    FOR_EACH_VECTOR(&blocks, x, y) {
        vf3 c = vf3_load(color + vector_index(x, y), TILE_PLANE);
        if (display.gain != 1)
            c = vf3_scale(c, vf_set(display.gain));
        const vf noise = rounding_noise(display.dither, vector_columns(x) + tile_x, vector_rows(y) + tile_y);
        const vi opacity = alpha ? vi_round(vf_saturate(vf_load(alpha + vector_index(x, y))) * 255) : vi_set(255);
        window_store(&window, x, y, pack_color(in_byte_order(window.format, tonemap(map, c)), noise) | (vi)((vu)opacity << 24));
    }
}

static void store_floats(const float *color, const float *alpha, const brume_image window) {
    const block_set blocks = window_blocks(&window);
    FOR_EACH_VECTOR(&blocks, x, y) {
        const vf3 c = vf3_load(color + vector_index(x, y), TILE_PLANE);
        vf v[4] = {c.x, c.y, c.z, alpha ? vf_load(alpha + vector_index(x, y)) : vf_set(1)};
        vf_transpose_quads(v);
        UNROLL
        for (unsigned k = 0; k < 4; k++)
            vi_store_rows(window_pixel(&window, (x + k) * 4, y), window.stride, (vi)v[k]);
    }
}

static void store(const display_settings *display, int32_t x, int32_t y, const float color[3][TILE_PLANE],
                  const float *alpha, const brume_image *window) {
    if (window->format == BRUME_FORMAT_RGBA_FLOAT)
        store_floats(color[0], alpha, *window);
    else if (display->tonemap == BRUME_TONEMAP_NONE)
        store_bytes(*display, BRUME_TONEMAP_NONE, x, y, color[0], alpha, *window);
    else
        store_bytes(*display, display->tonemap, x, y, color[0], alpha, *window);
}

static void store_plane(const float *plane, const brume_image *window) {
    const block_set blocks = window_blocks(window);
    FOR_EACH_VECTOR(&blocks, x, y)
        window_store(window, x, y, vi_load(plane + vector_index(x, y)));
}

typedef uint8_t four_pixels __attribute__((vector_size(16)));

/* Both move 16 bytes of RGB at a time, so they stop two pixels early and finish one by one. */
static void add_alpha(const uint8_t *rgb, uint8_t *rgba, int32_t count) {
    const four_pixels opaque = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
    for (; count >= 6; count -= 4, rgb += 12, rgba += 16) {
        const four_pixels v = (four_pixels)quad_load(rgb);
        quad_store(rgba, (quad)(__builtin_shufflevector(v, v, 0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0) | opaque));
    }
    for (; count > 0; count--, rgb += 3, rgba += 4) {
        memcpy(rgba, rgb, 3);
        rgba[3] = 255;
    }
}

static void drop_alpha(const uint8_t *rgba, uint8_t *rgb, int32_t count) {
    for (; count >= 6; count -= 4, rgb += 12, rgba += 16) {
        const four_pixels v = (four_pixels)quad_load(rgba);
        quad_store(rgb, (quad)__builtin_shufflevector(v, v, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
    }
    for (; count > 0; count--, rgb += 3, rgba += 4)
        memcpy(rgb, rgba, 3);
}

const pixels_kernels FOR_ISA(pixels_kernels) = {load, store, store_plane, add_alpha, drop_alpha};
