/* Sorting blended surfaces in each pixel of a tile. */
#pragma once

#include "kernels/raster/visibility.h"

enum {
    BLEND_LAYERS = 255 /* those that a tile does not reach are never touched */
};

/* A surface that would leave less of a sample than this takes the rest too: a fifth of a code in the darkest
 * place. So a forest of blended leaves has an end. */
#define LEAST_PASSING 0x1p-14F

/* A k-buffer: each pixel's nearest blended surfaces, in order. When there are more, the tile's draws are
 * rasterized again for those behind the `done` ones, so that the order is exact at any depth. Depths are
 * keys.
 */
typedef struct blend_stack {
    /* Nothing shows from behind the opaque depth. The surfaces that have come since it last moved have this
     * transmittance, and once that is too little, it moves up to the farthest of them. */
    alignas(64) float opaque_depth[TILE_PLANE];
    float farthest[TILE_PLANE], transmittance[MOST_SAMPLES][TILE_PLANE];

    float done_depth[TILE_PLANE];
    uint32_t done_surface[TILE_PLANE];

    uint8_t layers[TILE_BLOCKS]; /* in use in each block */
    bool overflowed, is_deeper;

    alignas(64) float depth[BLEND_LAYERS][TILE_PLANE];
    uint32_t surface[BLEND_LAYERS][TILE_PLANE];
} blend_stack;

typedef struct blend_kernels {
    /* After the draws: takes out what those that came later have hidden. It closes the blocks
     * that had room for all, so that drawing again costs only where it is needed. */
    void (*finish)(blend_stack *stack, visibility *tile);

    /* Empties the stack for the surfaces behind those that filled it. False when none of them can show. */
    bool (*go_deeper)(blend_stack *stack);
} blend_kernels;
