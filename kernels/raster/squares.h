/* Which blocks a triangle touches, as a bit for each block of a square of 4x4. For kernels/raster/coverage.c.
 *
 * A triangle's squares start at its own first block, so most have just one. A set bit may be in error, which
 * only costs a job. */
#pragma once

#include "kernels/raster/jobs.h"

enum {
    SQUARE_SIZE = 4 * BLOCK_SIZE, /* in pixels */
    SQUARE_BLOCKS = 16,
    TILE_SQUARES = TILE_BLOCKS / SQUARE_BLOCKS,
    /* A triangle is small when it has at most 2x2 squares. */
    MOST_SQUARES = 4 * MESHLET_TRIANGLES + WIDEST_VECTOR,
};

typedef struct square_list {
    alignas(64) int32_t first_jobs[MOST_SQUARES]; /* of their top left blocks */
    int32_t blocks[MOST_SQUARES];
    int count;
    bool is_low; /* no square has a block in its last two rows, as with the smallest triangles */
} square_list;

/* Where the blocks from `first` on lie in their square, in pixels, as x and y in 16 bits each. */
INLINE vi block_corners(int first) {
    const vi block = vi_lane_index() + first;
    return (block & 3) << 2 | (block & 12) << 16;
}

/* The first triangle's job in the block at each of those corners. */
INLINE vi jobs_at(vi corners) {
    return corners | vi_dot16(corners, vi_pair(256 / BLOCK_SIZE, 256 / BLOCK_SIZE * TILE_BLOCKS_ACROSS));
}

/* Starts the list with the squares of the small ones among short triangles. Lists the others in `large`, and
 * returns their number. */
int FOR_ISA(list_small_triangles)(const triangle_setups *s, int samples, square_list *squares,
                                  int32_t large[SETUP_PLANE]);

/* Adds at most TILE_SQUARES to each list. The blocks that it covers whole go to `inside`, if there is one. */
void FOR_ISA(list_large_triangle)(const triangle_setups *s, int triangle, int samples, square_list *crossed,
                                  square_list *inside);
