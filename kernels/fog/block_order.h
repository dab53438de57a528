/* A strip's pixels in a tile's own order, for kernels/fog/fog_strip.h. kernels/fog/row_order.h is the other.
 */
#pragma once

#include "kernels/fog/haze.h"
#include "kernels/strip.h"

/* Runs a statement for each vector of the blocks in a mask. It starts `at` floats into the strip. */
#define FOR_EACH_VECTOR(at, blocks)                                                                          \
    FOR_EACH_BLOCK(block, blocks)                                                                            \
        FOR_EACH_PART(block, down, at)

/* Where its lanes are in the tile. */
INLINE vf columns_at(size_t at) {
    return block_columns(at / BLOCK_PIXELS);
}
INLINE vf rows_at(size_t row, size_t at) {
    return part_rows(row, at % BLOCK_PIXELS / BLOCK_SIZE);
}

/* The blocks that one decision must cover, to cover those in a mask or the vector at `at`. */
INLINE size_t whole_units(size_t blocks) {
    return blocks;
}
INLINE size_t blocks_at(size_t at) {
    return (size_t)1 << at / BLOCK_PIXELS;
}

/* The planes of a haze grid, along one strip. */
typedef struct haze_planes {
    const haze_grid *grid;
    const float *cells;
} haze_planes;

INLINE void haze_planes_start(haze_planes *planes, const haze_grid *grid) {
    planes->grid = grid;
}
INLINE void haze_planes_move(haze_planes *planes, size_t row) {
    planes->cells = (const float *)planes->grid->plane + planes->grid->row_starts[row];
}

INLINE vf3 haze_term(const float *cell, ptrdiff_t term) {
    cell += term * 3 * HAZE_CELLS;
    return (vf3){vf_set(cell[0]), vf_set(cell[HAZE_CELLS]), vf_set(cell[2 * HAZE_CELLS])};
}

INLINE vf3 haze_on_plane(const haze_planes *planes, size_t row, size_t at) {
    const float *cell = planes->cells + planes->grid->block_cells[at / BLOCK_PIXELS];
    return vf3_fma(haze_term(cell, 2), rows_at(row, at),
                   vf3_fma(haze_term(cell, 1), columns_at(at), haze_term(cell, 0)));
}
