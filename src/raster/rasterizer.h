/* One thread's means of turning a bin's draws into what each sample of the tile sees. */
#pragma once

#include "kernels/raster/raster.h"
#include "raster/bins.h"

/* All zeros is ready for use. Each call that returns false has run out of memory. */
typedef struct rasterizer {
    visibility tile;
    meshlet_vertices vertices;
    const raster_kernels *kernels;
    sort_list items;
    LIST(const draw *) draws; /* front to back: the opaque and masked ones, then the blended */
    LIST(uint32_t) sources;   /* room alone: id_count counts them */
    LIST(draw) found;
    size_t solid_count;
    uint32_t first_blended_id, id_count;
    uint64_t triangles;         /* a running total of those set up */
    uint64_t triangles_in_view; /* and of those in meshlets that were not culled */
} rasterizer;

void rasterizer_release(rasterizer *r);

/* Draws all that is not blended in the tile whose first pixel is (x, y). The view must outlive the tile. */
bool rasterizer_draw(rasterizer *r, const kernel_set *kernels, const brume_scene *scene,
                     const raster_view *view, int32_t x, int32_t y);

/* Whether the tile has nothing in it, blended or not. Its planes are then undefined. */
static inline bool rasterizer_is_empty(const rasterizer *r) {
    return r->draws.count == 0;
}

static inline bool rasterizer_has_blended(const rasterizer *r) {
    return r->draws.count > r->solid_count;
}

/* Moves on to a bin of the grid, and sorts its draws. */
bool rasterizer_begin(rasterizer *r, const kernel_set *kernels, const brume_scene *scene, const bin_set *bins,
                      const bin_grid *grid, int32_t bin);

/* Clears the tile, and draws all that is not blended. */
bool rasterizer_draw_solid(rasterizer *r);

/* Then puts the blended draws on the stack. A triangle gets the same id each time. */
bool rasterizer_draw_blended(rasterizer *r, struct blend_stack *stack);
