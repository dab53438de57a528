#include "kernels/shadow/page.h"

#include "kernels/kernels.h"
#include "kernels/strip.h"

#include <math.h>

static void store(const float *restrict tile, float plane[restrict TILE_PIXELS]) {
    for (ptrdiff_t y = 0; y < TILE_SIZE; y += VECTOR_ROWS) {
        const float *blocks = tile + tile_index(0, (int)y);
        UNROLL
        for (ptrdiff_t x = 0; x < TILE_SIZE; x += LANES) {
            vi rows[VECTOR_ROWS];
            UNROLL
            for (ptrdiff_t i = 0; i < VECTOR_ROWS; i++)
                rows[i] = vi_load(blocks + x * BLOCK_SIZE + i * BLOCK_PIXELS);
            vi_transpose_rows(rows);
            UNROLL
            for (ptrdiff_t i = 0; i < VECTOR_ROWS; i++)
                vi_store(plane + (y + i) * TILE_SIZE + x, rows[i]);
        }
    }
}

static bool flatten(const float *tile, float unit, float flat[FLAT_PAGE]) {
    const float key = flat[FLAT_KEY] = tile[0],
                per_x = flat[FLAT_SLOPE] = (tile[tile_index(TILE_SIZE - 1, 0)] - key) / (TILE_SIZE - 1),
                per_y = flat[FLAT_SLOPE + 1] = (tile[tile_index(0, TILE_SIZE - 1)] - key) / (TILE_SIZE - 1);
    const vf tolerance = (unit + vf_abs(vf_set(per_x)) + vf_abs(vf_set(per_y))) / SUBPIXELS;
    for (int row = 0; row < TILE_PIXELS; row += TILE_SIZE * BLOCK_SIZE) {
        vm fits = vm_from_bits(ALL_LANES);
        for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
            const vf start = vf_fma(vf_from_int(vi_tile_x(first)), vf_set(per_x),
                                    vf_fma(vf_from_int(vi_tile_y(row + first)), vf_set(per_y), vf_set(key)));
            UNROLL
            for (int x = 0; x < TILE_SIZE; x += BLOCK_SIZE) {
                const vf plane = vf_fma(vf_set((float)x), vf_set(per_x), start);
                fits = vm_and(
                    fits, vf_lt(vf_abs(vf_load(tile + (row + x * BLOCK_SIZE + first)) - plane), tolerance));
            }
        }
        if (!vm_all(fits))
            return false;
    }
    return true;
}

enum {
    BOUNDED_BLOCKS = (PCSS_WINDOW + 2 * (BLOCK_SIZE - 1)) / BLOCK_SIZE, /* that those windows span */
    BOUNDS_MARGIN = BOUNDED_BLOCKS * (TILE_BLOCKS_ACROSS + 1),
};

INLINE vf extreme(vf a, vf b, bool highest) {
    return highest ? vf_max(a, b) : vf_min(a, b);
}

/* From a value for each column of each block. */
INLINE void bound_blocks(const float *columns, bool highest, float *blocks) {
    for (ptrdiff_t first = 0; first < TILE_BLOCKS; first += LANES) {
        vf v[4];
        vf_load_spaced_quads(columns + first * BLOCK_SIZE, sizeof(quad), v);
        vf_store(blocks + first,
                 extreme(extreme(v[0], v[1], highest), extreme(v[2], v[3], highest), highest));
    }
}

/* From the same. Windows do not start in the last blocks of a row or a column, so it is no matter what those
 * get. */
INLINE void bound_windows(const float *columns, bool highest, float *bounds) {
    float blocks[TILE_BLOCKS + BOUNDS_MARGIN] = {0};
    bound_blocks(columns, highest, blocks);
    for (int first = 0; first < TILE_BLOCKS; first += LANES) {
        vf found = vf_load(blocks + first);
        UNROLL
        for (int i = 1; i < BOUNDED_BLOCKS * BOUNDED_BLOCKS; i++)
            found = extreme(
                found,
                vf_load(blocks + (first + i / BOUNDED_BLOCKS * TILE_BLOCKS_ACROSS + i % BOUNDED_BLOCKS)),
                highest);
        vf_store(bounds + first, found);
    }
}

/* The higher of two neighbours, where they are more than a step apart. */
INLINE vf raise_to_silhouette(vf highest, vf a, vf b, vf step) {
    const vf top = vf_max(a, b);
    return vf_max_where(vf_lt(vf_min(a, b) + step, top), top, highest);
}

static void bound(float *page, float step) {
    alignas(64) float tops[TILE_BLOCKS * BLOCK_SIZE], highest[TILE_BLOCKS * BLOCK_SIZE],
        lowest[TILE_BLOCKS * BLOCK_SIZE];
    page[PAGE_KEYS + TILE_PIXELS] = 0; /* right of the last texel */
    for (int at = 0; at < TILE_BLOCKS * BLOCK_SIZE; at += LANES) {
        const int x = at % TILE_SIZE, top = at / TILE_SIZE * BLOCK_SIZE;
        const vf step_right =
            vf_select(vi_eq(vi_lane_index(), vi_set(TILE_SIZE - 1 - x)), vf_set(INFINITY), vf_set(step));
        vf high = vf_set(-INFINITY), peak = high, low = vf_set(INFINITY);
        UNROLL
        for (int y = top; y < top + BLOCK_SIZE; y++) {
            const float *keys = page + PAGE_KEYS + (y * TILE_SIZE + x);
            const vf key = vf_load(keys), below = vf_load(keys + (y < TILE_SIZE - 1 ? TILE_SIZE : 0));
            high = raise_to_silhouette(high, key, vf_load(keys + 1), step_right);
            high = raise_to_silhouette(high, key, below, vf_set(step));
            low = vf_min(key, low);
            peak = vf_max(key, peak);
        }
        vf_store(tops + at, peak);
        vf_store(highest + at, high);
        vf_store(lowest + at, low);
    }
    bound_blocks(tops, true, page + PAGE_TOPS);
    bound_windows(highest, true, page + PAGE_HIGHEST);
    bound_windows(lowest, false, page + PAGE_LOWEST);
}

const page_kernels FOR_ISA(page_kernels) = {store, flatten, bound};
