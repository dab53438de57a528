/* Culling a scene's meshlets, and listing those that are left under the tiles that they may touch. */
#pragma once

#include "core/context.h"
#include "core/sort.h"
#include "kernels/raster/draw.h"
#include "kernels/tile.h"
#include "scene/scene.h"

/* A view cut into tiles that start `step` pixels apart. Its bins are numbered in row order from `first_bin`.
 */
typedef struct bin_grid {
    raster_view view;
    int32_t step, across, down, first_bin;
} bin_grid;

bin_grid bin_grid_make(const raster_view *view, int32_t step, int32_t first_bin);

static inline int32_t bin_grid_end(const bin_grid *grid) {
    return grid->first_bin + grid->across * grid->down;
}

typedef struct bin_summary {
    float nearest, farthest; /* the range of Z; empty when nothing is in view */
    uint64_t triangles;
} bin_summary;

/* Each worker fills lists of its own, so binning takes no lock. All zeros is ready for use. */
typedef struct bin_set {
    struct bin_share *shares;
    int32_t share_count;
    bin_summary summary;
} bin_set;

/* Replaces the bins' contents, on all threads. False when memory runs out. */
bool bins_fill(bin_set *bins, brume_context *context, const brume_scene *scene, const bin_grid *grids,
               size_t grid_count);
void bins_release(bin_set *bins);

typedef LIST(sort_item) sort_list;

/* Set in the key of a blended draw. */
#define BIN_KEY_BLENDED ((uint64_t)1 << 48)

/* Replaces `items` with pointers to one bin's draws. Their keys sort them front to back, with the blended
 * ones last, in an order that the number of threads has no part in. False when memory runs out. */
bool bins_collect(const bin_set *bins, int32_t bin, sort_list *items);

bool cluster_is_out_of_view(const raster_view *view, const cluster *c);
uint64_t draw_key(const draw *d, const raster_view *view, uint32_t order);
