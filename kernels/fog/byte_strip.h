/* A strip of a caller's images: four rows that are as wide as a tile. */
#pragma once

#include "kernels/fog/depth_formulas.h"
#include "kernels/fog/fog_bytes.h"
#include "kernels/output/pixel_steps.h"
#include "kernels/simd/bytes.h"

/* Downward first, so that what depends on the column alone is loaded once.
 * NOLINTBEGIN(bugprone-macro-parentheses): they declare their arguments */
#define FOR_EACH_ACROSS(x) _Pragma("GCC unroll 1") for (size_t x = 0; x < TILE_SIZE; x += LANES)
#define FOR_EACH_DOWN(down) UNROLL for (size_t down = 0; down < BLOCK_SIZE; down++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct byte_rows {
    char *pixels;
    ptrdiff_t stride;
    brume_format format;
} byte_rows;

typedef struct byte_strip {
    byte_rows from, depth, to;
    size_t tile, row;     /* in its run */
    size_t width, height; /* of the part that the images have */
} byte_strip;

/* Where a strip that the images cut off is made whole. */
typedef struct spare_strip {
    alignas(64) char pixels[3][BLOCK_SIZE][TILE_SIZE * 4];
} spare_strip;

INLINE size_t pixel_size(brume_format format) {
    return format == BRUME_FORMAT_RGB8 ? 3 : 4;
}

INLINE char *pixel_at(byte_rows rows, size_t size, size_t down, size_t x) {
    return rows.pixels + (ptrdiff_t)down * rows.stride + x * size;
}
INLINE vi load_pixels(byte_rows rows, size_t size, size_t down, size_t x) {
    return size == 3 ? vi_load_rgb(pixel_at(rows, size, down, x)) : vi_load(pixel_at(rows, size, down, x));
}
INLINE void store_pixels(byte_rows rows, size_t size, size_t down, size_t x, vi pixels) {
    vi_store_pixels(pixel_at(rows, size, down, x), size, pixels);
}

/* Over a loop across, this fetches the strip below into the second-level cache. All at once, the fetches
 * would stall. The address may lie outside the image, where no pointer may point. */
INLINE void fetch_below(byte_rows rows, size_t x) {
    const uintptr_t below = (uintptr_t)rows.stride * BLOCK_SIZE;
    FOR_EACH_DOWN(down) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)((uintptr_t)pixel_at(rows, 4, down, x) + below), 0, 2);
}

INLINE byte_rows first_rows(const brume_image *image, size_t row) {
    return (byte_rows){strip_of(image, row).pixels, image->stride, image->format};
}

INLINE size_t at_most(size_t a, size_t b) {
    return a < b ? a : b;
}

INLINE byte_strip first_strip(const byte_run *run, size_t row) {
    return (byte_strip){first_rows(&run->from, row),
                        first_rows(&run->depth, row),
                        first_rows(&run->to, row),
                        0,
                        row,
                        at_most((size_t)run->from.width, TILE_SIZE),
                        at_most((size_t)run->from.height - row * BLOCK_SIZE, BLOCK_SIZE)};
}

/* Moves right. False at the end of the run. */
INLINE bool next_strip(const byte_run *run, byte_strip *strip) {
    const size_t x = ++strip->tile * TILE_SIZE, run_width = (size_t)run->from.width;
    if (x >= run_width)
        return false;
    strip->width = at_most(run_width - x, TILE_SIZE);
    strip->from.pixels += TILE_SIZE * pixel_size(strip->from.format);
    strip->depth.pixels += TILE_SIZE * sizeof(float);
    strip->to.pixels += TILE_SIZE * pixel_size(strip->to.format);
    return true;
}

INLINE bool is_whole(const byte_strip *strip) {
    return strip->width == TILE_SIZE && strip->height == BLOCK_SIZE;
}

STEP void copy_part(const byte_strip *strip, byte_rows from, byte_rows to) {
    const size_t size = pixel_size(from.format);
    for (size_t down = 0; down < strip->height; down++)
        memcpy(pixel_at(to, size, down, 0), pixel_at(from, size, down, 0), strip->width * size);
}

/* Fills up a copy with zeros. */
STEP byte_strip make_whole(const byte_strip *strip, spare_strip *spare) {
    byte_strip whole = *strip;
    byte_rows *rows[] = {&whole.from, &whole.depth, &whole.to};
    for (int i = 0; i < 3; i++)
        *rows[i] = (byte_rows){(char *)spare->pixels[i], sizeof *spare->pixels[i], rows[i]->format};
    memset(spare->pixels, 0, 2 * sizeof *spare->pixels);
    copy_part(strip, strip->from, whole.from);
    copy_part(strip, strip->depth, whole.depth);
    return whole;
}

INLINE void copy_pixels_as(byte_rows from, byte_rows to, size_t size) {
    FOR_EACH_ACROSS(x) {
        fetch_below(from, x);
        fetch_below(to, x);
        FOR_EACH_DOWN(down)
        if (x < TILE_SIZE * size / 4)
            store_pixels(to, 4, down, x, load_pixels(from, 4, down, x));
    }
}

STEP void copy_pixels(const byte_strip *strip) {
    if (strip->to.format == BRUME_FORMAT_RGB8)
        copy_pixels_as(strip->from, strip->to, 3);
    else
        copy_pixels_as(strip->from, strip->to, 4);
}

STEP void convert_pixels(const byte_strip *strip) {
    const byte_rows from = strip->from, to = strip->to;
    const bool swaps = (from.format == BRUME_FORMAT_BGRA8) != (to.format == BRUME_FORMAT_BGRA8);
    const int32_t opaque = from.format == BRUME_FORMAT_RGB8 ? ~0xffffff : 0;
    FOR_EACH_ACROSS(x) {
        fetch_below(from, x);
        FOR_EACH_DOWN(down) {
            vi pixels = load_pixels(from, pixel_size(from.format), down, x) | opaque;
            if (swaps)
                pixels = vi_insert_byte(vi_insert_byte(pixels, pixels, 0, 2), pixels, 2, 0);
            store_pixels(to, pixel_size(to.format), down, x, pixels);
        }
    }
}

typedef enum strip_depth {
    DEPTH_UNKNOWN,
    DEPTH_HAS_HOLES,
    DEPTH_ALL_SKY,
    DEPTH_HAS_SURFACES
} strip_depth;

/* Planar metres need no cleaning if they are all sky, or all surfaces. */
INLINE strip_depth survey_depth(const depth_reader *reader, byte_rows stored) {
    if (reader->kind != BRUME_DEPTH_PLANAR || reader->scale != 1)
        return DEPTH_UNKNOWN;
    vi least = vi_set(INT32_MAX), most = vi_set(0);
    FOR_EACH_ACROSS(x) {
        fetch_below(stored, x);
        FOR_EACH_DOWN(down) {
            least = vi_min(least, load_pixels(stored, 4, down, x));
            most = vi_max(most, load_pixels(stored, 4, down, x));
        }
    }
    const vi far_plane = (vi)vf_set(sky_begins(reader));
    if (vm_all(vm_and(vi_lt(vi_set(0), least), vi_lt(most, far_plane))))
        return DEPTH_HAS_SURFACES;
    return vm_any(vm_or(vi_lt(least, far_plane), vi_lt((vi)vf_set(INFINITY), most))) ? DEPTH_UNKNOWN
                                                                                     : DEPTH_ALL_SKY;
}

/* With `plain`, the strip is whole and planar, and zeros are holes. Past the image's edge there is no hole
 * and no sky, but the farthest of surfaces. */
INLINE strip_depth read_depth_as(const byte_run *run, const byte_strip *strip, bool plain, float *depth) {
    const depth_reader *reader = &run->reader;
    const float left = (float)((size_t)run->x + strip->tile * TILE_SIZE) + 0.5F,
                top = (float)((size_t)run->y + strip->row * BLOCK_SIZE) + 0.5F;
    vi nearest = vi_set(INT32_MAX);
    FOR_EACH_ACROSS(x) {
        fetch_below(strip->depth, x);
        FOR_EACH_DOWN(down) {
            vf z = clean_depth(reader, plain ? BRUME_DEPTH_PLANAR : reader->kind, plain || reader->holes,
                               load_pixels(strip->depth, 4, down, x), vf_load(counting() + x) + left,
                               vf_set(counting()[down] + top));
            if (!plain && !is_whole(strip))
                z = vf_select(
                    vf_lt(vf_load(counting() + x), vf_set(down < strip->height ? (float)strip->width : 0)), z,
                    vf_set(SKY_DEPTH));
            nearest = vi_min((vi)z, nearest);
            vf_store(depth + down * TILE_SIZE + x, z);
        }
    }
    return vm_any(vi_eq(nearest, vi_set(0)))              ? DEPTH_HAS_HOLES
           : vm_any(vi_lt(nearest, (vi)vf_set(INFINITY))) ? DEPTH_HAS_SURFACES
                                                          : DEPTH_ALL_SKY;
}

/* To planar metres, in row order. */
STEP strip_depth read_depth(const byte_run *restrict run, const byte_strip *restrict strip,
                            float *restrict depth) {
    return run->reader.kind == BRUME_DEPTH_PLANAR && run->reader.holes && is_whole(strip)
               ? read_depth_as(run, strip, true, depth)
               : read_depth_as(run, strip, false, depth);
}
