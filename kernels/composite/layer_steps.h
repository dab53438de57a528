/* Walking over a plane of surfaces. */
#pragma once

#include "kernels/composite/layer.h"
#include "kernels/simd/vector3.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names to declare */

/* Runs the statement that follows for the number of each block of the set, in rising order. */
#define FOR_EACH_BLOCK_OF_SET(block, set)                                                                    \
    for (int row_ = 0; row_ < TILE_BLOCKS_ACROSS; row_++)                                                    \
        for (int bits_ = (set)->rows[row_], block = 0;                                                       \
             bits_ && (block = row_ * TILE_BLOCKS_ACROSS + __builtin_ctz((unsigned)bits_), true);            \
             bits_ &= bits_ - 1)

/* And with `pixel` at the start of each vector of a block, or of a set. */
#define FOR_EACH_VECTOR_OF_BLOCK(pixel, block)                                                               \
    for (int pixel = (block)*BLOCK_PIXELS; pixel < ((block) + 1) * BLOCK_PIXELS; pixel += LANES)
#define FOR_EACH_VECTOR_OF_SET(pixel, set)                                                                   \
    FOR_EACH_BLOCK_OF_SET(block_, set) FOR_EACH_VECTOR_OF_BLOCK(pixel, block_)

/* NOLINTEND(bugprone-macro-parentheses) */

INLINE vm nonzero(vi v) {
    return vm_not(vi_eq(v, vi_set(0)));
}
INLINE vm shows_triangle(vi surface) {
    return nonzero(surface & ID_MASK);
}

/* The packed values that start at `from`, moved to the `live` lanes. */
INLINE vf expand(const float *from, vm live, vf otherwise) {
    return vf_select(live, (vf)vi_expand(live, (vi)vf_load(from)), otherwise);
}
