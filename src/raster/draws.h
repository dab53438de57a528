/* Handing one meshlet to the kernels, and keeping the tile's list of draws. */
#pragma once

#include "raster/rasterizer.h"

/* An instance in a view, with the version of its mesh that is drawn. */
typedef struct placed_mesh {
    float matrix[4][4]; /* a draw's */
    const instance_data *instance;
    const brume_mesh *mesh;
} placed_mesh;

/* Draws one of its meshlets with the next free ids, leaving out the triangles that miss the opening, and
 * lists it if anything of it may show. */
bool draws_add(rasterizer *r, const placed_mesh *placed, uint32_t number, tile_rect opening);

/* The same for r->impostors, whose lanes stand for these instances. `masked` has a bit for each that is not
 * opaque. */
bool draws_add_impostors(rasterizer *r, const instance_data *instances, unsigned masked);

/* Draws the listed blended ones again. */
void draws_repeat_blended(rasterizer *r);
