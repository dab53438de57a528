/* Handing one meshlet to the kernels, and keeping the tile's list of draws. */
#pragma once

#include "raster/rasterizer.h"

/* Draws it with the next free ids, and lists it if anything of it may show. */
bool draws_add(rasterizer *r, const draw *d);

/* Draws the listed blended ones again. */
void draws_repeat_blended(rasterizer *r);
