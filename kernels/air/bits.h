/* Counting the lit cells of a ray. */
#pragma once

#include "kernels/air/froxels.h"
#include "kernels/simd/vector.h"

/* How many bits are set in each lane, which has only its low 16. */
INLINE vi count_low_bits(vi v) {
    v -= v >> 1 & 0x5555;
    v = (v & 0x3333) + (v >> 2 & 0x3333);
    v = (v + (v >> 4)) & 0x0f0f;
    return (v + (v >> 8)) & 31;
}

/* A slice's cells, from those of its run. */
INLINE vi slice_bits(vi run, int slice) {
    return run >> slice % RUN_SLICES * SLICE_CELLS & ((1 << SLICE_CELLS) - 1);
}
