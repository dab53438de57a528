/* Reading the haze of kernels/haze.h. Columns and rows count from the tile's first pixel. */
#pragma once

#include "kernels/cubemap_lookup.h"
#include "kernels/haze.h"

INLINE vf3 haze_exact(const haze_source *source, const haze_grid *grid, vf columns, vf rows) {
    const vf3 ray = ray_side(&source->rays, columns + grid->x, rows + grid->y, vf3_set(source->rays.forward));
    return vf3_fma(cubemap_lookup(&source->cube, ray), vf_set(source->scale), vf3_set(source->flat));
}

INLINE vf3 haze_coefficient(const haze_grid *grid, int term, size_t cell) {
    return (vf3){vf_set(grid->plane[term][0][cell]), vf_set(grid->plane[term][1][cell]),
                 vf_set(grid->plane[term][2][cell])};
}

INLINE size_t haze_cell(const haze_grid *grid, unsigned x, unsigned y) {
    return ((y >> grid->shift) + 1) * grid->side + (x >> grid->shift) + 1;
}

/* For a cell that is not rough. */
INLINE vf3 haze_on_plane(const haze_grid *grid, size_t cell, vf columns, vf rows) {
    return vf3_fma(haze_coefficient(grid, 2, cell), rows,
                   vf3_fma(haze_coefficient(grid, 1, cell), columns, haze_coefficient(grid, 0, cell)));
}
