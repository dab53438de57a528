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

/* For the vector at (x, y). */
INLINE vf3 haze_lookup(const haze_source *source, const haze_grid *grid, unsigned x, unsigned y, vf columns, vf rows) {
    if (!source->cube.rgb)
        return vf3_set(source->flat);
    const size_t cell = ((y >> grid->shift) + 1) * grid->side + (x >> grid->shift) + 1;
    if (__builtin_expect(grid->rough[cell], 0))
        return haze_exact(source, grid, columns, rows);
    return vf3_fma(haze_coefficient(grid, 1, cell), columns,
                   vf3_fma(haze_coefficient(grid, 2, cell), rows, haze_coefficient(grid, 0, cell)));
}
