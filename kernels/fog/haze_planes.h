/* Reading the planes of a haze grid along one strip, whose pixels may be in either order. */
#pragma once

#include "kernels/fog/haze.h"
#include "kernels/strip.h"

INLINE void haze_planes_start(haze_planes *planes, const haze_grid *grid) {
    planes->grid = grid;
    planes->row_start = SIZE_MAX;
}

/* The value of each lane's cell, where cells are 2^shift pixels wide. */
INLINE vf cells_across(const float *first, unsigned shift, bool one_cell) {
    return one_cell ? vf_set(*first) : (vf)vi_lookup8(first, vi_lane_index() >> (int32_t)shift);
}

INLINE void haze_planes_spread_as(haze_planes *planes, const haze_grid *grid, bool one_cell) {
    for (size_t x = 0; x < TILE_SIZE; x += LANES) {
        const size_t first = planes->row_start + grid->block_cells[x / BLOCK_SIZE];
        UNROLL
        for (int k = 0; k < 3; k++) {
            vf terms[3];
            UNROLL
            for (int term = 0; term < 3; term++)
                terms[term] = cells_across(&grid->plane[term][k][first], grid->shift, one_cell);
            vf_store(planes->first_row[k] + x, vf_fma(terms[1], vf_load(counting() + x), terms[0]));
            vf_store(planes->per_row[k] + x, terms[2]);
        }
    }
}

STEP void haze_planes_spread(haze_planes *restrict planes, const haze_grid *restrict grid) {
    if (LANES == BLOCK_SIZE || LANES <= 1 << grid->shift)
        haze_planes_spread_as(planes, grid, true);
    else
        haze_planes_spread_as(planes, grid, false);
}

INLINE void haze_planes_move(haze_planes *planes, strip_order order, size_t row) {
    if (planes->row_start == planes->grid->row_starts[row])
        return;
    planes->row_start = planes->grid->row_starts[row];
    if (order == IN_ROWS)
        haze_planes_spread(planes, planes->grid);
}

INLINE vf3 haze_term(const float *cell, ptrdiff_t term) {
    cell += term * 3 * HAZE_CELLS;
    return (vf3){vf_set(cell[0]), vf_set(cell[HAZE_CELLS]), vf_set(cell[2 * HAZE_CELLS])};
}

INLINE vf3 haze_on_plane(const haze_planes *planes, strip_order order, size_t row, size_t at) {
    if (order == IN_ROWS)
        return vf3_fma(vf3_load((const float *)planes->per_row + at % TILE_SIZE, TILE_SIZE),
                       rows_at(order, row, at),
                       vf3_load((const float *)planes->first_row + at % TILE_SIZE, TILE_SIZE));
    const float *cell =
        (const float *)planes->grid->plane + planes->row_start + planes->grid->block_cells[at / BLOCK_PIXELS];
    return vf3_fma(haze_term(cell, 2), rows_at(order, row, at),
                   vf3_fma(haze_term(cell, 1), columns_at(order, at), haze_term(cell, 0)));
}
