/* Drawing the members of crowds as impostors. */
#pragma once

#include "raster/rasterizer.h"

/* Of the `lanes` of one of the scene's leaves, draws those that an impostor can stand for. Returns the
 * others, or -1 when memory runs out. The tile must be cleared, and its queue of triangles empty. */
int impostors_draw(rasterizer *r, const bvh_node *leaf, const float (*matrix)[4], unsigned lanes);
