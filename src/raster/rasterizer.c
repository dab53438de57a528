#include "raster/rasterizer.h"

#include "kernels/raster/cull.h"
#include "raster/clip.h"

#include <stdlib.h>

enum {
    LOOK_AHEAD = 4
};

void rasterizer_release(rasterizer *r) {
    free(r->items.items);
    free(r->draws.items);
    free(r->found.items);
    free(r->sources.items);
}

static bool sort_draws(rasterizer *r) {
    r->draws.count = r->solid_count = 0;
    const size_t count = r->items.count;
    if (count >> (32 - SOURCE_DRAW_SHIFT) || !LIST_RESERVE(&r->items, count) ||
        !LIST_RESERVE(&r->draws, count))
        return false;
    const sort_item *sorted = sort_by_key(r->items.items, count);
    for (size_t i = 0; i < count; i++) {
        r->draws.items[i] = sorted[i].pointer;
        __builtin_prefetch(r->draws.items[i]);
        __builtin_prefetch(&r->draws.items[i]->farthest);
        r->solid_count += sorted[i].key < BIN_KEY_BLENDED;
    }
    r->draws.count = count;
    r->tile.draws = r->draws.items;
    return true;
}

bool rasterizer_begin(rasterizer *r, const kernel_set *kernels, const brume_scene *scene, const bin_set *bins,
                      const bin_grid *grid, int32_t bin) {
    visibility *tile = &r->tile;
    r->kernels = kernels->raster;
    tile->view = &grid->view;
    tile->materials = scene->materials;
    tile->x = (bin - grid->first_bin) % grid->across * grid->step;
    tile->y = (bin - grid->first_bin) / grid->across * grid->step;
    tile->width = MIN(grid->view.width - tile->x, TILE_SIZE);
    tile->height = MIN(grid->view.height - tile->y, TILE_SIZE);

    return bins_collect(bins, bin, &r->items) && sort_draws(r);
}

static bool find_draws(rasterizer *r, const kernel_set *kernels, const brume_scene *scene, const cluster *c) {
    const visibility *tile = &r->tile;
    raster_view part = *tile->view;
    part.center_x -= (float)tile->x;
    part.center_y -= (float)tile->y;
    part.width = tile->width;
    part.height = tile->height;
    if (cluster_is_out_of_view(&part, c))
        return true;
    const instance_data *instance = &scene->instances.items[c->first_instance];
    for (uint32_t i = 0, group = c->first_group; i < c->group_count; i++, group++) {
        if (group == instance->group_count) {
            instance++;
            group = 0;
        }
        draw draws[GROUP_MESHLETS];
        const int count = kernels->cull->group(&part, instance, &instance->groups[group], draws);
        for (draw *d = draws; d < draws + count; d++) {
            d->rect = (pixel_rect){(int16_t)(d->rect.left + tile->x), (int16_t)(d->rect.top + tile->y),
                                   (int16_t)(d->rect.right + tile->x), (int16_t)(d->rect.bottom + tile->y)};
            if (!LIST_PUSH(&r->found, *d))
                return false;
        }
    }
    return true;
}

static bool draw_meshlet(rasterizer *r, uint32_t number) {
    visibility *tile = &r->tile;
    size_t first_id = tile->next_id;
    if (tile->stack) /* the same in each pass, whichever draws are hidden by then */
        first_id = r->first_blended_id + (number - r->solid_count) * MESHLET_TRIANGLES;
    if (first_id > ID_MASK - MESHLET_IDS || !LIST_RESERVE(&r->sources, first_id + MESHLET_IDS))
        return false;
    tile->next_id = (uint32_t)first_id;
    tile->sources = r->sources.items;
    r->kernels->meshlet(tile, number, &r->vertices);
    for (int i = 0; i < r->vertices.to_clip_count; i++) {
        raster_vertex polygon[CLIPPED_VERTICES];
        const int triangle = r->vertices.to_clip[i];
        const int count = clip_triangle(tile, tile->draws[number]->meshlet, &r->vertices, triangle, polygon);
        r->kernels->polygon(tile, number, triangle, polygon, count);
    }
    r->triangles += tile->next_id - first_id;
    r->id_count = MAX(r->id_count, tile->next_id);
    return true;
}

static void prefetch_geometry(const draw *d) {
    const meshlet *m = d->meshlet;
    for (const char *line = (const char *)m->positions; line < (const char *)m->attributes;
         line += CACHE_LINE)
        __builtin_prefetch(line);
    __builtin_prefetch(&d->instance->alpha);
}

/* The first draw from `number` on that is not hidden yet, or `end`. */
static size_t next_in_sight(const rasterizer *r, size_t number, size_t end) {
    const draw *const *draws = r->draws.items;
    for (; number < end; number++) {
        if (number + LOOK_AHEAD < end)
            __builtin_prefetch(draws[number + LOOK_AHEAD]->meshlet);
        if (!r->kernels->hidden(&r->tile, draws[number])) {
            prefetch_geometry(draws[number]);
            break;
        }
    }
    return number;
}

/* Each meshlet is chosen one turn early, so that it is in the cache by its own. What is hidden stays so. */
static bool draw_range(rasterizer *r, size_t first, size_t end) {
    for (size_t next = next_in_sight(r, first, end); next < end;) {
        const size_t number = next;
        const bool hidden = r->kernels->hidden(&r->tile, r->draws.items[number]);
        next = next_in_sight(r, number + 1, end);
        if (!hidden && !draw_meshlet(r, (uint32_t)number))
            return false;
    }
    return true;
}

bool rasterizer_draw_solid(rasterizer *r) {
    r->kernels->clear(&r->tile);
    r->tile.stack = NULL;
    r->tile.next_id = r->id_count = 1;
    const bool drawn = draw_range(r, 0, r->solid_count);
    r->first_blended_id = r->tile.next_id;
    return drawn;
}

bool rasterizer_draw(rasterizer *r, const kernel_set *kernels, const brume_scene *scene,
                     const raster_view *view, int32_t x, int32_t y) {
    visibility *tile = &r->tile;
    r->kernels = kernels->raster;
    tile->view = view;
    tile->materials = scene->materials;
    tile->x = x;
    tile->y = y;
    tile->width = MIN(view->width - x, TILE_SIZE);
    tile->height = MIN(view->height - y, TILE_SIZE);
    r->found.count = r->items.count = 0;
    for (const cluster *c = scene->clusters.items; c < scene->clusters.items + scene->clusters.count; c++)
        if (!find_draws(r, kernels, scene, c))
            return false;
    for (const draw *d = r->found.items; d < r->found.items + r->found.count; d++) {
        r->triangles_in_view += d->meshlet->triangle_count;
        if (!LIST_PUSH(&r->items, (sort_item){draw_key(d, view, 0), .pointer = d}))
            return false;
    }
    return sort_draws(r) && (rasterizer_is_empty(r) || rasterizer_draw_solid(r));
}

bool rasterizer_draw_blended(rasterizer *r, struct blend_stack *stack) {
    r->tile.stack = stack;
    return draw_range(r, r->solid_count, r->draws.count);
}
