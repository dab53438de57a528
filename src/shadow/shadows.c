#include "shadow/shadows.h"

#include "core/clock.h"
#include "kernels/shadow/pcf.h"
#include "kernels/shadow/pcss.h"
#include "kernels/shadow/quiet.h"
#include "kernels/shadow/sweep.h"
#include "shadow/clearance.h"
#include "shadow/page_cache.h"
#include "shadow/page_drawer.h"

#include <stdlib.h>

enum {
    FEWEST_ON_PATCH = 64 /* fewer points cost less to look up than a patch does to clear */
};

typedef struct shadow_scratch {
    shadow_points points;
    shadow_windows windows;
    penumbras penumbras;
    batch_box box;
    float share[SHADOW_PLANE], past_panes[SHADOW_PLANE];
    page_key missing[SHADOW_BATCH];
    page_table seen;    /* the pages that this thread has seen finished, so that it needs no lock for them */
    const float *pages; /* an array that holds them all */
    page_drawer drawer;
} shadow_scratch;

void shadow_map_release(shadow_map *map) {
    free(map->lights);
    page_cache_destroy(map->pages);
}

void shadow_reader_release(shadow_reader *reader) {
    if (!reader->scratch)
        return;
    rasterizer_release(&reader->scratch->drawer.rasterizer);
    free(reader->scratch->seen.entries);
    free(reader->scratch);
}

bool shadow_map_start(shadow_map *map, const kernel_set *kernels, const brume_scene *scene,
                      const camera_frame *camera, const shadow_settings *settings) {
    const size_t count = 2 * (SHADOW_FIRST_LAMP + scene->light_count);
    if (count > map->light_capacity &&
        !list_grow(&map->lights, &map->light_capacity, count, sizeof *map->lights))
        return false;
    for (size_t i = 0; i < count; i += 2) {
        map->lights[i] = shadow_light_make(i / 2, scene, camera->position, settings);
        map->lights[i + 1] = shadow_light_in_air(&map->lights[i]);
    }
    map->starts++;
    map->kernels = kernels;
    map->scene = scene;
    map->camera = *camera;
    /* Far from an orthographic camera, floats cannot place a point within a pixel. */
    const float pixel = (float)(1 / fabs(camera->focal_y));
    map->lens = camera->orthographic ? (shadow_lens){camera_rays(camera), pixel, 0x1p-21F}
                                     : (shadow_lens){camera_rays(camera), 0, pixel};
    map->detail = settings->detail;
    map->pass = (uint32_t)settings->pass;
    if (!map->pages)
        map->pages = page_cache_create();
    const int32_t tiles = (camera->width / TILE_SIZE + 1) * (camera->height / TILE_SIZE + 1);
    /* Room that is never touched costs nothing, and growing stops every thread. Panes take five planes. */
    const int32_t expected = CLAMP((scene->has_blended ? 24 : 8) * tiles, 512, 16384);
    map->first_pages = map->pages ? page_cache_clear(map->pages, expected) : NULL;
    return map->first_pages;
}

bool shadow_reader_start(shadow_reader *reader, shadow_map *map) {
    if (reader->map == map && reader->starts == map->starts)
        return true;
    if (!reader->scratch)
        reader->scratch = allocate_zeroed(1, sizeof *reader->scratch);
    if (!reader->scratch)
        return false;
    reader->scratch->pages = map->first_pages;
    reader->scratch->windows.recent = (recent_pages){0};
    if (!page_table_clear(&reader->scratch->seen))
        return false;
    reader->map = map;
    reader->starts = map->starts;
    return true;
}

/* Without `wait`, it leaves a page that another thread is drawing. */
static bool fetch_page(const shadow_map *map, shadow_scratch *s, page_key key, bool wait) {
    if (page_table_find(&s->seen, key)->key.layer)
        return true;
    cached_page page = {NULL, MISSING_PAGE};
    const page_state state = page_cache_claim(map->pages, key, wait, &page);
    if (state == PAGE_BUSY)
        return true;
    if (state == PAGE_CLAIMED)
        page = page_cache_finish(map->pages, key, page_drawer_draw(&s->drawer, map, key));
    s->pages = page.pages;
    return page.start != MISSING_PAGE && page_table_add(&s->seen, key, page.start);
}

/* The first `count` of the scratch's `missing`. A query first draws those that no one else has started, and
 * only then waits for those that someone has. */
static bool fetch_missing(shadow_reader *reader, int count, bool wait) {
    const double started = clock_ms();
    for (int i = 0; i < count; i++)
        if (!fetch_page(reader->map, reader->scratch, reader->scratch->missing[i], wait))
            return false;
    reader->drawing_ms += clock_ms() - started;
    return true;
}

static bool find_windows(shadow_reader *reader, const shadow_projection *projection,
                         const shadow_points *points, window_request request, int size) {
    const window_kernels *kernels = reader->map->kernels->window;
    shadow_scratch *s = reader->scratch;
    kernels->locate(projection, points, request, size, &s->windows);
    for (bool wait = false;; wait = true) {
        const int count = kernels->find_pages(&s->seen, projection->light, request, &s->windows, s->missing);
        if (count == 0 || !fetch_missing(reader, count, wait))
            return count == 0;
    }
}

/* A bit for each that may have something to say. */
static unsigned list_levels(const shadow_reader *reader, const shadow_projection *projection) {
    const kernel_set *kernels = reader->map->kernels;
    shadow_scratch *s = reader->scratch;
    const unsigned all = (1U << PCSS_LEVELS) - 1;
    if (!kernels->quiet->enclose(&s->points, &s->box))
        return all;
    kernels->window->locate(projection, &s->box.corners, all_windows(&s->box.corners), PCSS_WINDOW,
                            &s->windows);
    return all & ~kernels->quiet->find_levels(projection, &s->box, &s->windows, &s->seen, s->pages);
}

static bool find_penumbras(shadow_reader *reader, const shadow_projection *projection, unsigned levels) {
    const pcss_kernels *kernels = reader->map->kernels->pcss;
    shadow_scratch *s = reader->scratch;
    penumbras *found = &s->penumbras;
    kernels->start(&s->points, found);
    for (int level = PCSS_LEVELS - 1; level >= 0; level--) {
        if (!(levels >> level & 1) || !kernels->place_corners(projection, level, found))
            continue;
        if (!find_windows(reader, projection, &found->corners, all_windows(&found->corners), PCSS_WINDOW))
            return false;
        const window_request left = {
            found->layer, kernels->filter_groups(projection, &s->points, level, &s->windows, s->pages, found),
            s->points.count};
        if (!left.groups)
            continue;
        if (!find_windows(reader, projection, &s->points, left, PCSS_WINDOW))
            return false;
        if (s->windows.has_texels)
            kernels->filter_points(projection, &s->points, level, left.groups, &s->windows, s->pages, found);
    }
    kernels->drop_decided(found, reader->map->scene->has_blended, &s->points);
    return true;
}

/* Fills in the scratch's `share`. */
static bool filter_points(shadow_reader *reader, const shadow_projection *projection) {
    const kernel_set *kernels = reader->map->kernels;
    shadow_scratch *s = reader->scratch;
    const unsigned soft = projection->spread > 0 ? list_levels(reader, projection) : 0;
    if ((soft && !find_penumbras(reader, projection, soft)) ||
        !find_windows(reader, projection, &s->points, all_windows(&s->points), PCF_WINDOW))
        return false;
    const bool paned = s->windows.has_panes;
    if (paned)
        kernels->pcf->filter_panes(&s->points, &s->windows, s->pages, s->past_panes);
    while (kernels->pcf->filter(&s->points, &s->windows, s->pages, s->share))
        if (!find_windows(reader, projection, &s->points, all_windows(&s->points), PCF_WINDOW))
            return false;
    if (soft)
        kernels->pcss->finish(&s->penumbras, s->points.count, s->share);
    for (int i = 0; paned && i < s->points.count; i++)
        s->share[i] *= s->past_panes[i];
    return true;
}

void shadow_fit_patch(const shadow_map *map, shadow_receivers *receivers, flat_patch *room) {
    const bool flat =
        receivers->count >= FEWEST_ON_PATCH && map->kernels->sweep->fit_patch(&map->lens, receivers, room);
    receivers->patch = flat ? room : NULL;
}

bool shadow_on_surfaces(shadow_reader *reader, size_t light, const shadow_receivers *receivers,
                        float *share) {
    const shadow_map *map = reader->map;
    if (receivers->patch && patch_is_clear(map, &map->lights[2 * light], receivers->patch)) {
        map->kernels->sweep->light_fronts(receivers, share);
        return true;
    }
    const shadow_projection *projection = &map->lights[2 * light].projection;
    map->kernels->projection->receivers(projection, &map->lens, receivers, &reader->scratch->points);
    if (reader->scratch->points.count > 0 && !filter_points(reader, projection))
        return false;
    map->kernels->projection->unpack(receivers, reader->scratch->share, share);
    return true;
}

bool shadow_find_occluders(shadow_reader *reader, size_t light, const shadow_probes *probes,
                           float *occluders) {
    const kernel_set *kernels = reader->map->kernels;
    const shadow_projection *projection = &reader->map->lights[2 * light + 1].projection;
    shadow_scratch *s = reader->scratch;
    kernels->projection->probes(projection, probes, &s->points);
    bool wait = false;
    for (int count;
         (count = kernels->window->read(projection, &s->points, &s->seen, s->pages, occluders, s->missing));
         wait = true)
        if (!fetch_missing(reader, count, wait))
            return false;
    if (!projection->directional)
        kernels->projection->measure(projection, probes, occluders);
    return true;
}
