/* A tile's light on its way through a frame that is kept whole, for passes and bloom. */
#pragma once

#include "kernels/tile.h"

/* The sum of a tile's passes. Its colour is premultiplied. */
typedef struct film_tile {
    alignas(64) float color[3][TILE_PIXELS];
    float alpha[TILE_PIXELS];
} film_tile;

/* The light that bloom adds at each corner of a tile's blocks: red, green, blue and a spare. */
typedef struct tile_glow {
    float corners[TILE_BLOCKS_ACROSS + 1][TILE_BLOCKS_ACROSS + 1][4];
} tile_glow;

typedef struct film_kernels {
    void (*add)(const tile_layer *pass, bool with_alpha, film_tile *sum);

    /* Leaves sum * scale + glow, whose alpha is still to be divided out. `glow` may be NULL. With an
     * `alpha_scale` of 0, the picture is opaque and alpha is left alone. */
    void (*develop)(const film_tile *sum, float scale, float alpha_scale, const tile_glow *glow,
                    tile_layer *picture);
} film_kernels;
