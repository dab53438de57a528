#include "kernels/shadow/page.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector.h"

static void store(const float *tile, float plane[TILE_PIXELS]) {
    for (int y = 0; y < TILE_SIZE; y++) {
        UNROLL
        for (int x = 0; x < TILE_SIZE; x += BLOCK_SIZE)
            quad_store(plane + (y * TILE_SIZE + x), quad_load(tile + tile_index(x, y)));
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

/* Windows do not start in the last blocks of a row or a column, so it is no matter what those get. */
INLINE void bound_one_way(const float *keys, bool highest, float *bounds) {
    float blocks[TILE_BLOCKS + BOUNDS_MARGIN] = {0};
    for (int first = 0; first < TILE_BLOCKS; first += LANES) {
        const vi block = vi_lane_index() + first;
        lane_offsets corners;
        lane_offsets_set(&corners, (vu)(block / TILE_BLOCKS_ACROSS * TILE_SIZE + block % TILE_BLOCKS_ACROSS) *
                                       BLOCK_SIZE);
        vf found = vf_set(highest ? -__builtin_inff() : __builtin_inff());
        for (ptrdiff_t row = 0; row < BLOCK_SIZE; row++) {
            vf stored[4];
            vf_load_scaled_quads(keys + row * TILE_SIZE, corners.at, sizeof(float), stored);
            found = extreme(found,
                            extreme(extreme(stored[0], stored[1], highest),
                                    extreme(stored[2], stored[3], highest), highest),
                            highest);
        }
        vf_store(blocks + first, found);
    }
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

static void bound(float *page) {
    bound_one_way(page + PAGE_KEYS, true, page + PAGE_HIGHEST);
    bound_one_way(page + PAGE_KEYS, false, page + PAGE_LOWEST);
}

const page_kernels FOR_ISA(page_kernels) = {store, flatten, bound};
