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

/* A strip's pixels lie in a tile's own order, or as four whole rows of a caller's image. Then nothing needs
 * shuffling into blocks, and loops keep no account of which they skip, which halves the instructions.
 * A packed strip is any pixels of the tile, which must say where they are. */
typedef enum strip_order {
    IN_BLOCKS,
    IN_ROWS,
    PACKED
} strip_order;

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

/* Runs a statement for the number of each block of a block_set. Row by row, more loops would end unforeseen.
 */
#define FOR_EACH_BLOCK_OF(block, set)                                                                        \
    for (int quarter = 0, block = 0; quarter < 4; quarter++)                                                 \
        for (uint64_t blocks_left = block_set_quarter(set, quarter);                                         \
             blocks_left && (block = quarter * 64 + __builtin_ctzll(blocks_left), true);                     \
             blocks_left &= blocks_left - 1)

/* And for each vector of a block, or of a set. It starts `at` floats into the tile. */
#define FOR_EACH_VECTOR_OF_BLOCK(at, block)                                                                  \
    for (int at = (block)*BLOCK_PIXELS; at < ((block) + 1) * BLOCK_PIXELS; at += LANES)
#define FOR_EACH_VECTOR_OF(at, set) FOR_EACH_BLOCK_OF(its_block, set) FOR_EACH_VECTOR_OF_BLOCK(at, its_block)

/* The same for the blocks in a mask, in a strip of either order. In rows, it does all of the strip or none.
 */
#define FOR_EACH_IN_STRIP(at, order, blocks)                                                                 \
    for (size_t runs_left = (order) == IN_ROWS ? ((blocks) ? 0xf : 0) : (blocks),                            \
                run_size = (order) == IN_ROWS ? TILE_SIZE : BLOCK_PIXELS;                                    \
         runs_left; runs_left &= runs_left - 1)                                                              \
        for (size_t run_start = (size_t)__builtin_ctzl(runs_left) * run_size, in_run = 0, at = run_start;    \
             in_run < run_size; in_run += LANES, at = run_start | in_run)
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

/* Where the lanes are in the tile, of the vector that starts `at` floats into strip `row`. */
INLINE vf columns_at(strip_order order, size_t at) {
    return order == IN_ROWS ? vf_load(counting() + at % TILE_SIZE) : block_columns(at / BLOCK_PIXELS);
}
INLINE vf rows_at(strip_order order, size_t row, size_t at) {
    return order == IN_ROWS ? vf_set(counting()[row * BLOCK_SIZE + at / TILE_SIZE])
                            : part_rows(row, at % BLOCK_PIXELS / BLOCK_SIZE);
}

/* The blocks that one decision must cover, to cover those in a mask, or the vector at `at`. In rows that is
 * the widest vector's, or instruction sets would decide differently. */
INLINE size_t whole_units(strip_order order, size_t blocks) {
    return order == IN_ROWS && blocks ? WHOLE_STRIP : blocks;
}
INLINE size_t blocks_at(strip_order order, size_t at) {
    return order == IN_ROWS ? (size_t)0xf << at % TILE_SIZE / SPAN * (SPAN / BLOCK_SIZE)
                            : (size_t)1 << at / BLOCK_PIXELS;
}

INLINE vm is_sky(const float *depth) {
    return vf_eq(vf_load(depth), vf_set(INFINITY));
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
