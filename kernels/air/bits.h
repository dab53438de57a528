/* The bits of a lit_froxel. */
#pragma once

#include "kernels/air/froxels.h"
#include "kernels/simd/vector.h"

/* A slice's cells, from those of its run. */
INLINE vi slice_bits(vi run, int slice) {
    return run >> slice % RUN_SLICES * SLICE_CELLS & ((1 << SLICE_CELLS) - 1);
}

/* The 15 bits above the cells hold an opacity from 2^-30 to 1, to one part in 1,000. The cells' own bits are
 * read as the rest of its fraction. */
enum {
    SHORT_FLOAT_BIAS = (127 - 30) << 23
};

INLINE vi above_cells(vf opacity) {
    return (vi)((vu)vi_max((vi)opacity - SHORT_FLOAT_BIAS, vi_set(0)) << 4) & ~CELL_BITS;
}
INLINE vf slice_opacity(vi bits) {
    return (vf)(((vu)bits >> 4) + SHORT_FLOAT_BIAS);
}
