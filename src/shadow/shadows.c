#include "shadow/shadows.h"

#include "core/clock.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = TILE_PIXELS * sizeof(float),
    MOST_PAGES = INT32_MAX / PAGE_BYTES,
    PAGE_BEING_DRAWN = -2,
    EMPTY_PAGE = 0, /* the offset of a page that casts no shadow, which all such pages share */
};

void shadow_map_release(shadow_map *map) {
    bins_release(&map->bins);
    free(map->states.items);
    free(map->pages);
}

void shadow_reader_release(shadow_reader *reader) {
    rasterizer_release(&reader->rasterizer);
    free(reader->page_offsets.items);
}

bool shadow_map_prepare(shadow_map *map, brume_context *context, const brume_scene *scene,
                        const camera_frame *camera, const bin_summary *seen, dvec3 to_sun) {
    map->kernels = context->kernels;
    map->scene = scene;
    map->layout = shadow_layout_fit(camera, seen, scene->bounds, to_sun, map->grids);
    /* A generous guess. What is never drawn on is never given memory by the system. */
    const int32_t guess = 256 + 4 * (camera->width / TILE_SIZE + 1) * (camera->height / TILE_SIZE + 1);
    map->pages_wanted = MIN(guess, MOST_PAGES / 8);
    return bins_fill(&map->bins, context, scene, map->grids, (size_t)map->layout.level_count);
}

static bool make_room(shadow_map *map, int32_t count) {
    free(map->pages);
    map->pages = count <= MOST_PAGES ? allocate((size_t)count, PAGE_BYTES) : NULL;
    map->page_capacity = map->pages ? count : 0;
    for (int i = 0; map->pages && i < TILE_PIXELS; i++)
        map->pages[EMPTY_PAGE + i] = -INFINITY;
    return map->pages;
}

bool shadow_map_clear(shadow_map *map) {
    const size_t count = (size_t)bin_grid_end(&map->grids[map->layout.level_count - 1]);
    map->states.count = 0;
    if (!LIST_RESERVE(&map->states, count) ||
        (shadow_map_overflowed(map) && !make_room(map, map->pages_wanted)))
        return false;
    map->states.count = count;
    for (size_t page = 0; page < count; page++)
        atomic_init(&map->states.items[page], PAGE_MISSING);
    map->pages_wanted = 1;
    return true;
}

bool shadow_reader_start(shadow_reader *reader, const shadow_map *map) {
    reader->drawing_ms = 0;
    if (!LIST_RESERVE(&reader->page_offsets, map->states.count))
        return false;
    memset(reader->page_offsets.items, PAGE_MISSING, map->states.count * sizeof(int32_t));
    reader->page_offsets.items[0] = EMPTY_PAGE;
    return true;
}

/* Leaves `offset` alone unless there is something on the page, and room for it. */
static bool draw_page(shadow_map *map, rasterizer *r, int32_t page, int32_t *offset) {
    const bin_grid *grid = map->grids;
    while (page >= bin_grid_end(grid))
        grid++;
    if (!rasterizer_begin(r, map->kernels, map->scene, &map->bins, grid, page))
        return false;
    const int32_t slot = r->draws.count > 0 ? atomic_fetch_add(&map->pages_wanted, 1) : map->page_capacity;
    if (slot >= map->page_capacity)
        return true;
    if (!rasterizer_draw_solid(r))
        return false;
    map->kernels->shadow->store_page(&r->tile, map->pages + (ptrdiff_t)slot * TILE_PIXELS);
    *offset = slot * PAGE_BYTES;
    return true;
}

/* Draws the missing pages that no one else has started, and only then waits for those that someone has. */
static bool fetch_pages(shadow_map *map, shadow_reader *reader, int count) {
    int32_t *offsets = reader->page_offsets.items;
    bool drawn = true;
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (int i = 0; i < count; i++) {
            const int32_t page = reader->taps.page[i];
            if (offsets[page] != PAGE_MISSING)
                continue;
            int32_t state = atomic_load(&map->states.items[page]);
            if (state == PAGE_MISSING &&
                atomic_compare_exchange_strong(&map->states.items[page], &state, PAGE_BEING_DRAWN)) {
                state = EMPTY_PAGE;
                drawn &= draw_page(map, &reader->rasterizer, page, &state);
                atomic_store(&map->states.items[page], state);
            }
            if (state == PAGE_BEING_DRAWN)
                waiting = true;
            else
                offsets[page] = state;
        }
        if (waiting)
            sched_yield();
    }
    return drawn;
}

bool shadow_map_read(shadow_map *map, shadow_reader *reader, surface_batch *batch) {
    const shadow_kernels *kernels = map->kernels->shadow;
    kernels->locate(&map->layout, batch, &reader->taps);
    while (!kernels->find_pages(&reader->taps, batch->count, reader->page_offsets.items)) {
        const double started = clock_ms();
        if (!fetch_pages(map, reader, batch->count))
            return false;
        reader->drawing_ms += clock_ms() - started;
    }
    kernels->filter(&reader->taps, map->pages, batch);
    return true;
}
