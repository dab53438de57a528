/* Making a crowd's impostors, each when it is first needed. */
#pragma once

#include "raster/rasterizer.h"
#include "scene/crowd.h"

/* Any thread may call it, in the middle of its own tile. NULL when memory runs out. */
const impostor *portrait_find(rasterizer *r, const crowd *c, crowd_level *level, int32_t number,
                              bool two_sided);
