/* Asking a tile's depth about a box. For kernels/raster/hiz.c. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/raster/hiz.h"
#include "kernels/simd/vector.h"

/* A bit for each column of blocks that the rectangle touches. */
INLINE unsigned columns_of(tile_rect rect) {
    return (2U << rect.right / BLOCK_SIZE) - (1U << rect.left / BLOCK_SIZE);
}

/* A bit for each of the `columns` of a row of blocks in which something at that depth may show. */
INLINE unsigned open_blocks(const visibility *tile, ptrdiff_t row, unsigned columns, float nearest) {
    unsigned open = 0;
    UNROLL
    for (int first = 0; first < TILE_BLOCKS_ACROSS; first += LANES)
        open |= vm_bits(vf_le(vf_load(tile->block_depth + row * TILE_BLOCKS_ACROSS + first), vf_set(nearest)))
                << first;
    return open & columns;
}

/* Whether any sample may see into the box. */
bool FOR_ISA(box_shows)(const visibility *tile, const box_query *box);

/* hiz_kernels.find_faces */
void FOR_ISA(find_front_faces)(const visibility *tile, const float matrix[4][4], const bvh_node *node,
                               const float *nearest, front_faces *faces);
