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
    size_t solid_count;
    uint32_t first_blended_id, id_count;
    uint64_t triangles; /* a running total of those set up */
} rasterizer;

void rasterizer_release(rasterizer *r);

/* Moves on to a bin of the grid, and sorts its draws. */
bool rasterizer_begin(rasterizer *r, const kernel_set *kernels, const brume_scene *scene, const bin_set *bins,
                      const bin_grid *grid, int32_t bin);

/* Clears the tile, and draws all that is not blended. */
bool rasterizer_draw_solid(rasterizer *r);

/* Then puts the blended draws on the stack. A triangle gets the same id each time. */
bool rasterizer_draw_blended(rasterizer *r, struct blend_stack *stack);
