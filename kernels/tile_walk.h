/* Visiting a tile one vector at a time. */
#pragma once

#include "kernels/tile.h"
#include "kernels/vector.h"

enum {
    VECTOR_ROWS = LANES / BLOCK_SIZE
};

/* Runs a statement for each vector in `blocks`, with its top left pixel in x and y. It goes along the rows,
 * so whatever depends on y alone is worked out once for many vectors. */
#define FOR_EACH_VECTOR(blocks, x, y) \
    for (unsigned y = 0; y < TILE_SIZE; y += VECTOR_ROWS) \
        for (unsigned left = (blocks)->rows[y / BLOCK_SIZE], x = 0; \
             left && (x = (unsigned)__builtin_ctz(left) * BLOCK_SIZE, true); left &= left - 1)

/* Where that vector is in a tile's planes. */
INLINE unsigned vector_index(unsigned x, unsigned y) {
    return y / BLOCK_SIZE * BLOCK_SIZE * TILE_SIZE + y % BLOCK_SIZE * BLOCK_SIZE + x * BLOCK_SIZE;
}

/* The column and the row of each of its lanes in the tile. */
INLINE vi vector_columns(unsigned x) {
    return (vi_lane_index() & 3) + (int32_t)x;
}
INLINE vi vector_rows(unsigned y) {
    return (vi_lane_index() >> 2) + (int32_t)y;
}

/* From a table, as moving an integer into a vector and converting it takes four instructions. */
INLINE vf vector_float_columns(unsigned x) {
    static const float left[TILE_BLOCKS_ACROSS] = {0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60};
    return vf_from_int(vector_columns(0)) + left[x / BLOCK_SIZE];
}

INLINE void add_block_if(block_set *blocks, unsigned x, unsigned y, bool condition) {
    blocks->rows[y / BLOCK_SIZE] |= (uint16_t)((unsigned)condition << x / BLOCK_SIZE);
}
