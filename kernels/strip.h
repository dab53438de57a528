/* One row of a tile's blocks.
 *
 * Work on it is split into steps, each a short loop over arrays that stay in the first-level cache. Fused,
 * they would be one long chain of dependent instructions with more constants than there are registers, and
 * every feature that is off would be a branch for each vector. Shortcuts are taken by the block, as bits of
 * a mask. */
#pragma once

#include "kernels/simd/vector3.h"
#include "kernels/tile.h"

#include <math.h>

/* Left to itself, the compiler would merge the steps, and forget that their arrays do not overlap. */
#define STEP static __attribute__((noinline, unused))

enum {
    VECTOR_ROWS = LANES / BLOCK_SIZE,
    STRIP_PIXELS = TILE_BLOCKS_ACROSS * BLOCK_PIXELS,
    WHOLE_STRIP = (1 << TILE_BLOCKS_ACROSS) - 1,
};

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare their arguments */
#define FOR_EACH_STRIP(row) for (size_t row = 0; row < TILE_BLOCKS_ACROSS; row++)

#define FOR_EACH_BLOCK(block, mask)                                                                          \
    for (size_t rest = (mask), block = 0; rest && (block = (size_t)__builtin_ctzl(rest), true);              \
         rest &= rest - 1)

/* Runs a statement for each vector of a block. It starts `down` rows into the block, and `at` floats into
 * the strip. */
#define FOR_EACH_PART(block, down, at)                                                                       \
    UNROLL for (size_t down = 0, at = block * BLOCK_PIXELS; down < BLOCK_SIZE;                               \
                down += VECTOR_ROWS, at += LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

/* 0, 1, 2, ... across a tile. Moving an integer into a vector and converting it takes four instructions. */
INLINE const float *counting(void) {
#define EIGHT(n) n, (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
    alignas(64) static const float numbers[TILE_SIZE] = {EIGHT(0),  EIGHT(8),  EIGHT(16), EIGHT(24),
                                                         EIGHT(32), EIGHT(40), EIGHT(48), EIGHT(56)};
#undef EIGHT
    return numbers;
}

/* The column of each lane in the tile. */
INLINE vf block_columns(size_t block) {
    return vf_from_int(vi_lane_index() & 3) + counting()[block * BLOCK_SIZE];
}

/* Its row, in the vector that starts `down` rows into strip `row`. */
INLINE vf part_rows(size_t row, size_t down) {
    return vf_from_int((vi_lane_index() >> 2) + (int32_t)down) + counting()[row * BLOCK_SIZE];
}

/* Whether a strip of depths has any sky, or any surface. Most that do show it in their first pixel. */
INLINE bool strip_has(const float *depth, bool sky) {
    if ((depth[0] == INFINITY) == sky)
        return true;
    vi extreme = vi_load(depth);
    UNROLL
    for (size_t at = LANES; at < STRIP_PIXELS; at += LANES)
        extreme = sky ? vi_max(extreme, vi_load(depth + at)) : vi_min(extreme, vi_load(depth + at));
    const vm infinite = vi_eq(extreme, (vi)vf_set(INFINITY));
    return sky ? vm_any(infinite) : !vm_all(infinite);
}
