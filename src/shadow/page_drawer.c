#include "shadow/page_drawer.h"

#include "shadow/lamp_sphere.h"
#include "shadow/page_cache.h"

/* Adds what has just been drawn to `near_lamp`, as the part of the page that starts at (left, top). */
static void keep_near_lamp(page_drawer *drawer, const raster_view *part, int left, int top) {
    if (!drawer->any_near_lamp)
        memset(drawer->near_lamp, 0, sizeof drawer->near_lamp);
    drawer->any_near_lamp = true;
    const float far_key = depth_key(part, part->far_plane);
    for (int y = 0; y < part->height; y++) {
        for (int x = 0; x < part->width; x++) {
            const float key = drawer->rasterizer.tile.depth[tile_index(x, y)];
            drawer->near_lamp[tile_index(left + x, top + y)] = key > far_key ? key : 0;
        }
    }
}

/* Draws what is beside the lamp, in parts that are narrow enough for a plane each. */
static bool draw_near_lamp(page_drawer *drawer, const shadow_map *map, const shadow_light *lamp,
                           const raster_view *page, int left, int top, int size) {
    raster_view part = *page;
    part.center_x -= (float)left;
    part.center_y -= (float)top;
    part.width = MIN(page->width - left, size);
    part.height = MIN(page->height - top, size);
    part.far_plane = page->near_plane;
    if (part.width <= 0 || part.height <= 0)
        return true;
    if (!lamp_clip_view(lamp, &part) && size > 1) {
        for (int i = 0; i < 4; i++)
            if (!draw_near_lamp(drawer, map, lamp, page, left + i % 2 * size / 2, top + i / 2 * size / 2,
                                size / 2))
                return false;
        return true;
    }
    if (!rasterizer_draw(&drawer->rasterizer, map->kernels, map->scene, &part, 0, 0))
        return false;
    if (!rasterizer_is_empty(&drawer->rasterizer))
        keep_near_lamp(drawer, &part, left, top);
    return true;
}

/* Moves a page's view out of its lamp. A wide one starts past all of it, and what is beside it is drawn now.
 */
static bool leave_lamp(page_drawer *drawer, const shadow_map *map, const shadow_light *lamp,
                       raster_view *view) {
    if (lamp_clip_view(lamp, view))
        return true;
    view->clipped = false;
    raster_view beside = *view;
    beside.near_plane = (float)(lamp->radius * 1e-3);
    beside.far_plane = view->near_plane = lamp_depth(lamp, view);
    if (!rasterizer_draw(&drawer->rasterizer, map->kernels, map->scene, &beside, 0, 0))
        return false;
    return rasterizer_is_empty(&drawer->rasterizer) ||
           draw_near_lamp(drawer, map, lamp, view, 0, 0, TILE_SIZE);
}

static int32_t store_flat_page(const shadow_map *map, const float flat[FLAT_PAGE]) {
    int32_t start = MISSING_PAGE;
    float *page = page_cache_reserve(map->pages, FLAT_PAGE, &start);
    if (!page)
        return MISSING_PAGE;
    memcpy(page, flat, FLAT_PAGE * sizeof *page);
    return start + PAGE_IS_FLAT;
}

static int32_t store_page(const page_drawer *drawer, const shadow_map *map, page_key key, const float *keys) {
    const float spread = map->lights[key.light].projection.spread;
    const bool soft = spread > 0;
    const page_kernels *kernels = map->kernels->page;
    const translucent_layer *panes = &drawer->panes;
    int32_t start = MISSING_PAGE;
    float *page = page_cache_reserve(map->pages,
                                     panes->any ? LARGEST_PAGE
                                     : soft     ? PAGE_NEAREST_PANE
                                                : PAGE_TOPS,
                                     &start);
    if (!page)
        return MISSING_PAGE;
    kernels->store(keys, page + PAGE_KEYS);
    if (soft)
        kernels->bound(page, NARROWEST / 2 * (float)page_level_texel(key) / spread);
    start += drawer->rasterizer.has_masks ? PAGE_HAS_MASKS : 0;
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
    rasterizer *r = &drawer->rasterizer;
    raster_view view = shadow_page_view(map, key);
    drawer->any_near_lamp = drawer->panes.any = false;
    if ((light->radius > 0 && !leave_lamp(drawer, map, light, &view)) ||
        !rasterizer_draw(r, map->kernels, map->scene, &view, 0, 0) ||
        (!light->projection.in_air && rasterizer_has_blended(r) &&
         !rasterizer_draw_translucent(r, &drawer->panes)))
        return MISSING_PAGE;
    const bool empty = rasterizer_is_empty(r);
    const float *keys = r->tile.depth;
    if (drawer->any_near_lamp) {
        for (int at = 0; at < TILE_PIXELS && !empty; at++)
            drawer->near_lamp[at] = MAX(keys[at], drawer->near_lamp[at]);
        return store_page(drawer, map, key, drawer->near_lamp);
    }
    if (empty)
        return EMPTY_PAGE;
    float flat[FLAT_PAGE] = {0};
    const float unit = (float)page_level_texel(key) * (view.orthographic ? 1 : keys[0]);
    if (!drawer->panes.any && map->kernels->page->flatten(keys, unit, flat))
        return store_flat_page(map, flat);
    return store_page(drawer, map, key, keys);
}
