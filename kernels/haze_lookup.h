/* Reading the haze of kernels/haze.h. Columns and rows count from the tile's first pixel. */
#pragma once

#include "kernels/cubemap_lookup.h"
#include "kernels/haze.h"
#include "kernels/strip.h"

INLINE vf3 haze_exact(const haze_source *source, const haze_grid *grid, vf columns, vf rows) {
    const vf3 ray = ray_side(&source->rays, columns + grid->x, rows + grid->y, vf3_set(source->rays.forward));
    return vf3_fma(cubemap_lookup(&source->cube, ray), vf_set(source->scale), vf3_set(source->flat));
}

INLINE vf3 haze_coefficient(const haze_grid *grid, int term, size_t cell) {
    return (vf3){vf_set(grid->plane[term][0][cell]), vf_set(grid->plane[term][1][cell]),
                 vf_set(grid->plane[term][2][cell])};
}

/* For a block that is not rough. */
INLINE vf3 haze_on_plane(const haze_grid *grid, size_t row, size_t block, vf rows) {
    const size_t cell = (size_t)grid->row_starts[row] + grid->block_cells[block];
    return vf3_fma(
        haze_coefficient(grid, 2, cell), rows,
        vf3_fma(haze_coefficient(grid, 1, cell), block_columns(block), haze_coefficient(grid, 0, cell)));
}
