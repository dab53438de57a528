#include "raster/draws.h"

#include "kernels/raster/cull.h"
#include "raster/clip.h"
#include "scene/mesh.h"

#include <stdlib.h>

enum {
    /* Twice as many as can be seen in a tile. Then those that are not seen are forgotten. */
    MOST_SOLID_DRAWS = 2 * MOST_SAMPLES * TILE_PIXELS,
    MOST_DRAWS = 1 << (31 - SOURCE_DRAW_SHIFT)
};
_Static_assert(MOST_SOLID_DRAWS <= 1 << (31 - SOURCE_IMPOSTOR_SHIFT), "a source has too few bits");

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
            const uint32_t id = group * 64 + (uint32_t)__builtin_ctzll(left), source = r->sources.items[id],
                           number = source_draw(source);
            if (source & SOURCE_IS_IMPOSTOR)
                r->spots.items[ids] = r->spots.items[id];
            if (number != last_number)
                r->draws.items[draws++] = r->draws.items[last_number = number];
            r->sources.items[ids++] = source - ((number - (draws - 1)) << source_shift(source));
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

/* Room for so many more. */
static inline bool reserve(rasterizer *r, size_t draws, uint32_t ids) {
    if (r->draws.count + draws > MOST_SOLID_DRAWS && !r->has_blended && !forget_unseen(r))
        return false;
    if (r->draws.count + draws > MOST_DRAWS || r->id_count > ID_MASK - ids ||
        !LIST_RESERVE(&r->draws, draws) || !LIST_RESERVE(&r->sources, r->id_count + ids))
        return false;
    r->tile.draws = r->draws.items;
    r->tile.sources = r->sources.items;
    return true;
}

/* A shadow has no ids, and lists draws only once, to tell that it is not empty. */
static void keep(rasterizer *r, size_t draws) {
    if (r->tile.view->for_shadows && r->draws.count > 0)
        return;
    r->draws.count += draws;
    r->id_count = r->tile.next_id;
}

bool draws_add(rasterizer *r, const placed_mesh *placed, uint32_t number, tile_rect opening) {
    visibility *tile = &r->tile;
    const instance_data *instance = placed->instance;
    if (!reserve(r, 1, MESHLET_IDS))
        return false;
    tile->touched = instance->alpha == ALPHA_OPAQUE;
    draw *d = &r->draws.items[r->draws.count];
    memcpy(d->matrix, placed->matrix, sizeof d->matrix);
    d->meshlet = &placed->mesh->meshlets[number];
    d->instance = instance;
    d->first_id = r->id_count;
    d->opening = opening;
    d->seed = (instance->number + tile->view->seed * 0x85ebca6b) * 0x9e3779b1 + number * MESHLET_TRIANGLES;
    rasterize(r, (uint32_t)r->draws.count);
    r->has_masks |= tile->touched && instance->alpha != ALPHA_OPAQUE;
    if (tile->touched && tile->next_id > r->id_count)
        keep(r, 1);
    return true;
}

/* Each lane has a draw, which is filled in only if it is to be shaded. */
bool draws_add_impostors(rasterizer *r, const instance_data *instances, unsigned masked) {
    visibility *tile = &r->tile;
    const unsigned shaded = tile->view->for_shadows ? 0 : r->impostors.in_tile;
    uint32_t ids = 1;
    for (unsigned left = shaded; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        ids += impostor_most_ids(r->impostors.rects[lane]);
        prefetch(&instances[lane], instances[lane].normal_matrix);
    }
    if (!reserve(r, BVH_WIDTH, ids) || !LIST_RESERVE(&r->spots, r->id_count + ids))
        return false;
    tile->spots = r->spots.items;
    tile->next_id = r->id_count;
    const unsigned shown = r->kernels->impostor->draw(tile, (uint32_t)r->draws.count, &r->impostors);
    for (unsigned left = shown & shaded; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        draw *d = &r->draws.items[r->draws.count + (size_t)lane];
        r->kernels->cull->project(tile->view, instances[lane].transform, d->matrix);
        d->meshlet = instances[lane].mesh->meshlets;
        d->instance = &instances[lane];
    }
    r->has_masks |= shown & masked;
    if (shown)
        keep(r, BVH_WIDTH);
    return true;
}

void draws_repeat_blended(rasterizer *r) {
    for (size_t number = r->solid_count; number < r->draws.count; number++)
        rasterize(r, (uint32_t)number);
}
