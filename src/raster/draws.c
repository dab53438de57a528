#include "raster/draws.h"

#include "raster/clip.h"
#include "scene/mesh.h"

#include <stdlib.h>

enum {
    /* Twice as many as can be seen in a tile. Then those that are not seen are forgotten. */
    MOST_SOLID_DRAWS = 2 * MOST_SAMPLES * TILE_PIXELS,
    MOST_DRAWS = 1 << (32 - SOURCE_DRAW_SHIFT)
};

static void rasterize(rasterizer *r, uint32_t number) {
    visibility *tile = &r->tile;
    const draw *d = &r->draws.items[number];
    tile->next_id = d->first_id;
    r->kernels->raster->meshlet(tile, number, &r->vertices);
    for (int i = 0; i < r->vertices.to_clip_count; i++) {
        raster_vertex polygon[CLIPPED_VERTICES];
        const int triangle = r->vertices.to_clip[i];
        const int count = clip_triangle(tile, d, &r->vertices, triangle, polygon);
        r->kernels->raster->polygon(tile, number, &r->vertices, triangle, polygon, count);
    }
    r->triangles += tile->next_id - d->first_id;
}

/* Of 64 ids in a row. */
typedef struct seen_ids {
    uint64_t bits;
    uint32_t first; /* the new id of the lowest */
} seen_ids;

/* Numbers the triangles that are seen afresh, so that a tile's memory follows its samples and not the scene.
 */
static bool forget_unseen(rasterizer *r) {
    r->kernels->raster->flush(&r->tile);
    const uint32_t groups = r->id_count / 64 + 1;
    seen_ids *seen = allocate_zeroed(groups, sizeof *seen);
    if (!seen)
        return false;
    uint32_t *surface = r->tile.surface, ids = 1, draws = 0, last_number = UINT32_MAX;
    const int samples = r->tile.view->samples * TILE_PIXELS;
    for (int i = 0; i < samples; i++)
        seen[(surface[i] & ID_MASK) / 64].bits |= (uint64_t)1 << surface[i] % 64;
    seen[0].bits &= ~(uint64_t)1; /* the sky */
    for (uint32_t group = 0; group < groups; group++) {
        seen[group].first = ids;
        for (uint64_t left = seen[group].bits; left; left &= left - 1) {
            const uint32_t source = r->sources.items[group * 64 + (uint32_t)__builtin_ctzll(left)],
                           number = source >> SOURCE_DRAW_SHIFT;
            if (number != last_number)
                r->draws.items[draws++] = r->draws.items[last_number = number];
            r->sources.items[ids++] = source - ((number - (draws - 1)) << SOURCE_DRAW_SHIFT);
        }
    }
    for (int i = 0; i < samples; i++) {
        const uint32_t id = surface[i] & ID_MASK;
        const uint64_t before = seen[id / 64].bits & (((uint64_t)1 << id % 64) - 1);
        surface[i] = (id ? seen[id / 64].first + (uint32_t)__builtin_popcountll(before) : 0) | FIRST_SAMPLE;
    }
    r->id_count = ids;
    r->draws.count = draws;
    free(seen);
    return true;
}

bool draws_add(rasterizer *r, const placed_mesh *placed, uint32_t number) {
    visibility *tile = &r->tile;
    const instance_data *instance = placed->instance;
    if (r->draws.count == MOST_SOLID_DRAWS && !r->has_blended && !forget_unseen(r))
        return false;
    if (r->draws.count == MOST_DRAWS || r->id_count > ID_MASK - MESHLET_IDS || !LIST_RESERVE(&r->draws, 1) ||
        !LIST_RESERVE(&r->sources, r->id_count + MESHLET_IDS))
        return false;
    tile->draws = r->draws.items;
    tile->sources = r->sources.items;
    tile->touched = instance->alpha == ALPHA_OPAQUE;
    draw *d = &r->draws.items[r->draws.count];
    memcpy(d->matrix, placed->matrix, sizeof d->matrix);
    d->meshlet = &placed->mesh->meshlets[number];
    d->instance = instance;
    d->first_id = r->id_count;
    d->seed = (instance->number + tile->view->seed * 0x85ebca6b) * 0x9e3779b1 + number * MESHLET_TRIANGLES;
    rasterize(r, (uint32_t)r->draws.count);
    r->has_masks |= tile->touched && instance->alpha != ALPHA_OPAQUE;
    /* A shadow has no ids, and lists one draw only to tell that it is not empty. */
    if (tile->touched && tile->next_id > r->id_count && !(tile->view->for_shadows && r->draws.count > 0)) {
        r->draws.count++;
        r->id_count = tile->next_id;
    }
    return true;
}

void draws_repeat_blended(rasterizer *r) {
    for (size_t number = r->solid_count; number < r->draws.count; number++)
        rasterize(r, (uint32_t)number);
}
