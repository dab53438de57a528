#include "kernels/kernels.h"
#include "kernels/output/dither.h"
#include "kernels/output/pixel_steps.h"
#include "kernels/output/tonemap.h"
#include "kernels/simd/bytes.h"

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

INLINE void map_tones_as(float gain, brume_tonemap map, const float *restrict color, size_t blocks,
                         float *restrict shown) {
    FOR_EACH_BLOCK(block, blocks) {
        FOR_EACH_PART(block, down, at) {
            vf3 c = vf3_scale(vf3_load(color + at, TILE_PLANE), vf_set(gain));
            c = (vf3){held_light(c.x), held_light(c.y), held_light(c.z)};
            vf3_store(shown + at, STRIP_PIXELS,
                      map == BRUME_TONEMAP_NEUTRAL ? tonemap_neutral(c)
                      : map == BRUME_TONEMAP_ACES  ? tonemap_aces(c)
                                                   : tonemap_agx(c));
        }
    }
}

STEP void map_tones(const display_settings *display, const float *color, size_t blocks, float *shown) {
    if (display->tonemap == BRUME_TONEMAP_NEUTRAL)
        map_tones_as(display->gain, BRUME_TONEMAP_NEUTRAL, color, blocks, shown);
    else if (display->tonemap == BRUME_TONEMAP_ACES)
        map_tones_as(display->gain, BRUME_TONEMAP_ACES, color, blocks, shown);
    else
        map_tones_as(display->gain, BRUME_TONEMAP_AGX, color, blocks, shown);
}

/* A strip on its way to 8-bit pixels. */
typedef struct byte_strip {
    const float *color;
    byte_planes planes;
    float gain;
    const float *alpha;        /* or NULL */
    const dither_noise *noise; /* or NULL */
    size_t row, width;
    window_strip to;
} byte_strip;

/* In a block's order. Three bytes leave the fourth undefined. */
INLINE vi encode_part(const byte_strip *strip, size_t at, size_t size, bool transparent, const vf *noise) {
    const float *color = strip->color + strip->planes.first + at;
    vi pixels = transparent ? (vi)((vu)vi_round(vf_saturate(vf_load(strip->alpha + at)) * 255) << 24)
                            : vi_set(~0xffffff);
    UNROLL
    for (int k = 0; k < 3; k++) {
        const vi code = srgb_round(
            srgb_spread(vf_at_least(vf_load(color + k * strip->planes.step), 0), strip->gain), noise);
        pixels = vi_put_channel(pixels, size, k, code);
    }
    return pixels;
}

/* The caller's rows are seldom in any cache, so those of the next tile are fetched meanwhile. That may lie
 * outside the image, where no pointer may point. */
INLINE void store_row(char *to, size_t size, vi pixels) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)to + TILE_SIZE * size), 1, 2);
    vi_store_pixels(to, size, pixels);
}

INLINE void write_bytes_as(const byte_strip strip, size_t size, bool transparent, bool dither) {
    vf noise[DITHER_SIZE * BLOCK_SIZE / LANES];
    for (size_t block = 0; dither && block < DITHER_SIZE / BLOCK_SIZE; block++)
        FOR_EACH_PART(block, down, at)
            noise[at / LANES] = (vf)vi_load_rows(
                (const char *)dither_at(strip.noise, block * BLOCK_SIZE, strip.row * BLOCK_SIZE + down),
                sizeof strip.noise->codes[0]);
    for (size_t x = 0; x < strip.width; x += LANES) {
        for (size_t down = 0; down < BLOCK_SIZE; down += VECTOR_ROWS) {
            vi pixels[VECTOR_ROWS];
            UNROLL
            for (size_t i = 0; i < VECTOR_ROWS; i++) {
                const size_t at = (x + down) * BLOCK_SIZE + i * BLOCK_PIXELS;
                pixels[i] = encode_part(&strip, at, size, transparent,
                                        dither ? &noise[at % (DITHER_SIZE * BLOCK_SIZE) / LANES] : NULL);
            }
            vi_transpose_rows(pixels);
            UNROLL
            for (size_t i = 0; i < VECTOR_ROWS; i++)
                store_row(strip_address(strip.to, 0, down + i) + x * size, size, pixels[i]);
        }
    }
}

INLINE void write_sized(const byte_strip *strip, size_t size) {
    if (size == 4 && strip->alpha)
        write_bytes_as(*strip, size, true, strip->noise);
    else if (strip->noise)
        write_bytes_as(*strip, size, false, true);
    else
        write_bytes_as(*strip, size, false, false);
}

STEP void write_bytes(const byte_strip *strip, brume_format format) {
    if (format == BRUME_FORMAT_RGB8)
        write_sized(strip, 3);
    else
        write_sized(strip, 4);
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
                                  .width = (size_t)window->width,
                                  .to = strip_of(window, row)};
        write_bytes(&strip, window->format);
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

static void add_alpha(const uint8_t *rgb, uint8_t *rgba, int32_t count) {
    for (; count >= LANES; count -= LANES, rgb += 3 * LANES, rgba += 4 * LANES)
        vi_store(rgba, vi_load_rgb(rgb) | ~0xffffff);
    for (; count > 0; count--, rgb += 3, rgba += 4) {
        memcpy(rgba, rgb, 3);
        rgba[3] = 255;
    }
}

const pixels_kernels FOR_ISA(pixels_kernels) = {load, store, store_plane, add_alpha};
