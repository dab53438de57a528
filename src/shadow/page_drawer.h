/* One thread's means of drawing pages. */
#pragma once

#include "raster/rasterizer.h"
#include "shadow/shadow_light.h"

/* All zeros is ready for use. */
typedef struct page_drawer {
    rasterizer rasterizer;
    translucent_layer panes;
    float near_lamp[TILE_PIXELS];
    bool any_near_lamp;
} page_drawer;

/* Draws a page into the map's cache, and returns its start with its flags, or MISSING_PAGE when memory runs
 * out. */
int32_t page_drawer_draw(page_drawer *drawer, const shadow_map *map, page_key key);
