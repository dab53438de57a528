#include "kernels/kernels.h"
#include "kernels/output/dither.h"
#include "kernels/output/pixel_steps.h"

/* Far above any real light, and far enough below the largest float for the arithmetic on it. */
#define BRIGHTEST 1e18F

static void load_floats(window_strip from, size_t blocks, float *color, float *alpha) {
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            vf v[4];
            UNROLL
            for (size_t k = 0; k < 4; k++)
                v[k] = (vf)strip_load(from, block * BLOCK_SIZE + k, down);
            vf_transpose_quads(v);
            UNROLL
            for (size_t k = 0; k < 3; k++)
                vf_store(color + k * TILE_PLANE + at,
                         vf_select(vf_eq(v[k], v[k]), vf_clamp(v[k], -BRIGHTEST, BRIGHTEST), vf_set(0)));
            vf_store(alpha + at, v[3]);
        }
    }
}

static void load_bytes(window_strip from, size_t blocks, byte_planes planes, const float decoded[256],
                       float *color, float *alpha) {
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            const vi pixels = strip_load(from, block, down);
            vf3_store(color + planes.first + at, planes.step,
                      (vf3){vf_gather(decoded, pixels & 255), vf_gather(decoded, pixels >> 8 & 255),
                            vf_gather(decoded, pixels >> 16 & 255)});
            vf_store(alpha + at, vf_from_int(pixels >> 24 & 255) * (1 / 255.0F));
        }
    }
}

static void load(const brume_image *window, const block_set *blocks, const float decoded[256],
                 tile_layer *layer) {
    FOR_EACH_STRIP(row) {
        float *color = (float *)layer->color + row * STRIP_PIXELS, *alpha = layer->alpha + row * STRIP_PIXELS;
        if (blocks->rows[row] && window->format == BRUME_FORMAT_RGBA_FLOAT)
            load_floats(strip_of(window, row), blocks->rows[row], color, alpha);
        else if (blocks->rows[row])
            load_bytes(strip_of(window, row), blocks->rows[row], planes_for(window->format, TILE_PLANE),
                       decoded, color, alpha);
    }
}

INLINE vf held_light(vf v) {
    return vf_at_most(vf_at_least(v, 0), BRIGHTEST);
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

INLINE void map_tones_as(float gain, brume_tonemap map, const float *restrict color, size_t blocks,
                         float *restrict shown) {
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            vf3 c = vf3_scale(vf3_load(color + at, TILE_PLANE), vf_set(gain));
            c = (vf3){held_light(c.x), held_light(c.y), held_light(c.z)};
            vf3_store(shown + at, STRIP_PIXELS,
                      map == BRUME_TONEMAP_NEUTRAL ? tonemap_neutral(c) : tonemap_aces(c));
        }
    }
}

STEP void map_tones(const display_settings *display, const float *color, size_t blocks, float *shown) {
    if (display->tonemap == BRUME_TONEMAP_NEUTRAL)
        map_tones_as(display->gain, BRUME_TONEMAP_NEUTRAL, color, blocks, shown);
    else
        map_tones_as(display->gain, BRUME_TONEMAP_ACES, color, blocks, shown);
}

/* A strip on its way to 8-bit pixels. */
typedef struct byte_strip {
    const float *color;
    byte_planes planes;
    float gain;
    const float *alpha;        /* or NULL */
    const dither_noise *noise; /* or NULL */
    size_t row;
    window_strip to;
} byte_strip;

INLINE void write_bytes_as(const byte_strip strip, size_t blocks, bool transparent, bool dither) {
    const float *color = strip.color + strip.planes.first;
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            vf noise;
            if (dither)
                noise = (vf)vi_load_rows(
                    (const char *)dither_at(strip.noise, block * BLOCK_SIZE, strip.row * BLOCK_SIZE + down),
                    sizeof strip.noise->codes[0]);
            vi pixels = transparent ? (vi)((vu)vi_round(vf_saturate(vf_load(strip.alpha + at)) * 255) << 24)
                                    : vi_set(~0xffffff);
            UNROLL
            for (int k = 0; k < 3; k++)
                pixels |= srgb_to_byte(
                    srgb_spread(vf_at_least(vf_load(color + k * strip.planes.step + at), 0), strip.gain),
                    dither ? &noise : NULL, k);
            strip_store(strip.to, block, down, pixels);
        }
    }
}

STEP void write_bytes(const byte_strip *strip, size_t blocks) {
    if (strip->alpha)
        write_bytes_as(*strip, blocks, true, strip->noise);
    else if (strip->noise)
        write_bytes_as(*strip, blocks, false, true);
    else
        write_bytes_as(*strip, blocks, false, false);
}

static void store_bytes(const display_settings *display, const float *color, const float *alpha,
                        const brume_image *window) {
    const bool mapped = display->tonemap != BRUME_TONEMAP_NONE;
    const size_t blocks = window_blocks(window).rows[0];
    alignas(64) float shown[3 * STRIP_PIXELS];
    dither_noise noise;
    if (display->dither)
        dither_start(&noise);
    FOR_EACH_STRIP_OF(window, row) {
        const size_t first = row * STRIP_PIXELS;
        if (mapped)
            map_tones(display, color + first, blocks, shown);
        const byte_strip strip = {.color = mapped ? shown : color + first,
                                  .planes = planes_for(window->format, mapped ? STRIP_PIXELS : TILE_PLANE),
                                  .gain = mapped ? 1 : display->gain,
                                  .alpha = alpha ? alpha + first : NULL,
                                  .noise = display->dither ? &noise : NULL,
                                  .row = row,
                                  .to = strip_of(window, row)};
        write_bytes(&strip, blocks);
    }
}

static void store_floats(const float *color, const float *alpha, const brume_image *window) {
    const size_t blocks = window_blocks(window).rows[0];
    FOR_EACH_STRIP_OF(window, row) {
        const window_strip to = strip_of(window, row);
        FOR_EACH_BLOCK(block, blocks) {
            FOR_EACH_PART(block, down, at) {
                const vf3 c = vf3_load(color + row * STRIP_PIXELS + at, TILE_PLANE);
                vf v[4] = {c.x, c.y, c.z, alpha ? vf_load(alpha + row * STRIP_PIXELS + at) : vf_set(1)};
                vf_transpose_quads(v);
                UNROLL
                for (size_t k = 0; k < 4; k++)
                    strip_store(to, block * BLOCK_SIZE + k, down, (vi)v[k]);
            }
        }
    }
}

static void store(const display_settings *display, const float color[3][TILE_PLANE], const float *alpha,
                  const brume_image *window) {
    if (window->format == BRUME_FORMAT_RGBA_FLOAT)
        store_floats((const float *)color, alpha, window);
    else
        store_bytes(display, (const float *)color, alpha, window);
}

static void store_plane(const float *plane, const brume_image *window) {
    const size_t blocks = window_blocks(window).rows[0];
    FOR_EACH_STRIP_OF(window, row) {
        const window_strip to = strip_of(window, row);
        FOR_EACH_BLOCK(block, blocks)
            FOR_EACH_PART(block, down, at)
                strip_store(to, block, down, vi_load(plane + row * STRIP_PIXELS + at));
    }
}

typedef uint8_t four_pixels __attribute__((vector_size(16)));

/* Both move 16 bytes of RGB at a time, so they stop two pixels early and finish one by one. */
static void add_alpha(const uint8_t *rgb, uint8_t *rgba, int32_t count) {
    const four_pixels opaque = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
    for (; count >= 6; count -= 4, rgb += 12, rgba += 16) {
        const four_pixels v = (four_pixels)quad_load(rgb);
        quad_store(
            rgba,
            (quad)(__builtin_shufflevector(v, v, 0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0) | opaque));
    }
    for (; count > 0; count--, rgb += 3, rgba += 4) {
        memcpy(rgba, rgb, 3);
        rgba[3] = 255;
    }
}

static void drop_alpha(const uint8_t *rgba, uint8_t *rgb, int32_t count) {
    for (; count >= 6; count -= 4, rgb += 12, rgba += 16) {
        const four_pixels v = (four_pixels)quad_load(rgba);
        quad_store(rgb,
                   (quad)__builtin_shufflevector(v, v, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
    }
    for (; count > 0; count--, rgb += 3, rgba += 4)
        memcpy(rgb, rgba, 3);
}

const pixels_kernels FOR_ISA(pixels_kernels) = {load, store, store_plane, add_alpha, drop_alpha};
