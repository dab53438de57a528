/* A strip as four whole rows, as they lie in a caller's image. It has what kernels/fog/block_order.h has.
 *
 * Nothing needs shuffling into blocks, and the loops keep no account of which blocks they skip: they do all
 * of a strip or none. That halves the instructions. */
#pragma once

#include "kernels/fog/haze.h"
#include "kernels/strip.h"

enum {
    SPAN = 16 /* pixels in the widest vector, and in a cache line */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define FOR_EACH_VECTOR(at, blocks)                                                                          \
    for (size_t down = (blocks) ? 0 : BLOCK_SIZE; down < BLOCK_SIZE; down++)                                 \
        for (size_t across = 0, at = 0; across < TILE_SIZE && (at = down * TILE_SIZE | across, true);        \
             across += LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

INLINE vf columns_at(size_t at) {
    return vf_load(counting() + at % TILE_SIZE);
}
INLINE vf rows_at(size_t row, size_t at) {
    return vf_set(counting()[row * BLOCK_SIZE + at / TILE_SIZE]);
}

INLINE size_t whole_units(size_t blocks) {
    return blocks ? WHOLE_STRIP : 0;
}
/* A whole span, or instruction sets would decide differently. */
INLINE size_t blocks_at(size_t at) {
    return (size_t)0xf << at % TILE_SIZE / SPAN * (SPAN / BLOCK_SIZE);
}

/* One row of cells, spread out to each column. */
typedef struct haze_planes {
    alignas(64) float first_row[3][TILE_SIZE];
    float per_row[3][TILE_SIZE];
    const haze_grid *grid;
    size_t row_start;
} haze_planes;

INLINE void haze_planes_start(haze_planes *planes, const haze_grid *grid) {
    planes->grid = grid;
    planes->row_start = SIZE_MAX;
}

/* The value of each lane's cell, where cells are 2^shift pixels wide. */
INLINE vf cells_across(const float *first, unsigned shift) {
    return LANES == BLOCK_SIZE ? vf_set(*first) : (vf)vi_lookup8(first, vi_lane_index() >> (int32_t)shift);
}

STEP void haze_planes_spread(haze_planes *restrict planes, const haze_grid *restrict grid) {
    for (size_t x = 0; x < TILE_SIZE; x += LANES) {
        const size_t first = planes->row_start + grid->block_cells[x / BLOCK_SIZE];
        UNROLL
        for (int k = 0; k < 3; k++) {
            vf terms[3];
            UNROLL
            for (int term = 0; term < 3; term++)
                terms[term] = cells_across(&grid->plane[term][k][first], grid->shift);
            vf_store(planes->first_row[k] + x, vf_fma(terms[1], columns_at(x), terms[0]));
            vf_store(planes->per_row[k] + x, terms[2]);
        }
    }
}

INLINE void haze_planes_move(haze_planes *planes, size_t row) {
    if (planes->row_start == planes->grid->row_starts[row])
        return;
    planes->row_start = planes->grid->row_starts[row];
    haze_planes_spread(planes, planes->grid);
}

INLINE vf3 haze_on_plane(const haze_planes *planes, size_t row, size_t at) {
    return vf3_fma(vf3_load((const float *)planes->per_row + at % TILE_SIZE, TILE_SIZE), rows_at(row, at),
                   vf3_load((const float *)planes->first_row + at % TILE_SIZE, TILE_SIZE));
}
