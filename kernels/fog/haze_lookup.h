/* The haze of kernels/fog/haze.h, without its grid. Columns and rows count from the tile's first pixel. */
#pragma once

#include "kernels/fog/haze.h"
#include "kernels/sky/cubemap_lookup.h"

INLINE vf3 haze_exact(const haze_source *source, const haze_grid *grid, vf columns, vf rows) {
    const vf3 ray = ray_side(&source->rays, columns + grid->x, rows + grid->y, vf3_set(source->rays.forward));
    return vf3_fma(cubemap_lookup(&source->cube, ray), vf_set(source->scale), vf3_set(source->flat));
}
