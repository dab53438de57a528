#include "shadow/page_drawer.h"

#include "shadow/page_cache.h"

/* What is within this many radii of a lamp may cast no shadow, although it should. */
static const float NEAR_STEP = 1.07F;

static bool draw_view(page_drawer *drawer, const shadow_map *map, const raster_view *view) {
    rasterizer *r = &drawer->rasterizer;
    drawer->panes.any = false;
    return rasterizer_draw(r, map->kernels, map->scene, view, 0, 0) &&
           (!drawer->with_panes || !rasterizer_has_blended(r) ||
            rasterizer_draw_translucent(r, &drawer->panes));
}

/* Adds the tile's keys that are outside the lamp to `near_lamp`. Returns whether any was inside. */
static bool keep_outside(page_drawer *drawer, const lamp_sphere *lamp, float far_key) {
    bool any_inside = false;
    for (int y = 0; y < TILE_SIZE; y++) {
        for (int x = 0; x < TILE_SIZE; x++) {
            const int at = tile_index(x, y);
            const float key = drawer->rasterizer.tile.depth[at];
            if (key <= far_key)
                continue;
            if ((double)key * lamp_exit_depth(lamp, x + 0.5, y + 0.5) > 1)
                any_inside = true;
            else
                drawer->near_lamp[at] = MAX(key, drawer->near_lamp[at]);
        }
    }
    return any_inside;
}

/* A lamp is round, and a near plane is not. The page's own lies past the whole lamp, so what is beside the
 * lamp is drawn apart, with a plane that steps outward for as long as something inside the lamp is in the
 * way. */
static bool draw_near_lamp(page_drawer *drawer, const shadow_map *map, const lamp_sphere *lamp,
                           raster_view view, bool *found) {
    view.far_plane = view.near_plane;
    view.near_plane = (float)MAX(lamp_exit_range(lamp).least, (double)view.far_plane / 16);
    for (bool in_the_way = true; in_the_way && view.near_plane * NEAR_STEP < view.far_plane;
         view.near_plane *= NEAR_STEP) {
        if (!draw_view(drawer, map, &view))
            return false;
        if (rasterizer_is_empty(&drawer->rasterizer))
            break;
        if (!*found)
            memset(drawer->near_lamp, 0, sizeof drawer->near_lamp);
        *found = true;
        in_the_way = keep_outside(drawer, lamp, depth_key(&view, view.far_plane));
    }
    return true;
}

static int32_t store_page(const page_drawer *drawer, const shadow_map *map, const float *keys, bool soft) {
    const page_kernels *kernels = map->kernels->page;
    const translucent_layer *panes = &drawer->panes;
    int32_t start = MISSING_PAGE;
    float *page = page_cache_reserve(map->pages,
                                     panes->any ? LARGEST_PAGE
                                     : soft     ? PAGE_NEAREST_PANE
                                                : PAGE_HIGHEST,
                                     &start);
    if (!page)
        return MISSING_PAGE;
    kernels->store(keys, page + PAGE_KEYS);
    if (soft)
        kernels->bound(page);
    if (!panes->any)
        return start;
    kernels->store(panes->nearest, page + PAGE_NEAREST_PANE);
    kernels->store(panes->second, page + PAGE_SECOND_PANE);
    kernels->store(panes->nearest_transmittance, page + PAGE_NEAREST_TRANSMITTANCE);
    kernels->store(panes->transmittance, page + PAGE_TRANSMITTANCE);
    return start + PAGE_HAS_PANES;
}

int32_t page_drawer_draw(page_drawer *drawer, const shadow_map *map, page_key key) {
    const shadow_light *light = &map->lights[key.light];
    lamp_sphere lamp;
    raster_view view = shadow_page_view(map, key, &lamp);
    drawer->with_panes = !light->projection.in_air;
    bool near_lamp = false;
    if ((!view.orthographic && !draw_near_lamp(drawer, map, &lamp, view, &near_lamp)) ||
        !draw_view(drawer, map, &view))
        return MISSING_PAGE;
    const bool empty = rasterizer_is_empty(&drawer->rasterizer), soft = light->projection.spread > 0;
    const float *keys = drawer->rasterizer.tile.depth;
    if (!near_lamp)
        return empty ? EMPTY_PAGE : store_page(drawer, map, keys, soft);
    for (int at = 0; at < TILE_PIXELS && !empty; at++)
        drawer->near_lamp[at] = MAX(keys[at], drawer->near_lamp[at]);
    return store_page(drawer, map, drawer->near_lamp, soft);
}
