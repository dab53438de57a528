/* A sky as a quadtree on each face, so that a filter can skip what is far away or take it coarsely. */
#pragma once

#include "kernels/sky/sky.h"
#include "kernels/sky/sphere.h"

#include <brume/base.h>

/* The first six cells are the faces, and the children of cell i start at 6 + 4 i. Release with free(). */
typedef struct sphere_tree {
    sphere_cell *cells;
    int32_t size; /* leaves across a face; a power of two, and at least 2 */
} sphere_tree;

/* Lengths are chords of the unit sphere. */
typedef struct sphere_lobe {
    sphere_gather *gather;
    float width;  /* as `gather` takes it */
    float reach;  /* the weight is negligible beyond this */
    float finest; /* cells of this size are small enough anywhere */
    float growth; /* and so are those of this size times their distance */
} sphere_lobe;

/* `limit` is that of source_average(). */
brume_status tree_create(brume_context *context, const sky_source *source, float limit, int32_t size,
                         sphere_tree *tree, brume_error *error);

/* The index of the first of the cells that are `size` across a face. */
static inline size_t tree_level_start(int32_t size) {
    return 2 * ((size_t)size * (size_t)size - 1);
}

/* The weighted mean of the sky around each unit direction. It is fastest when they are close together. */
void tree_filter(const sphere_tree *tree, const sphere_lobe *lobe, const vector_batch *directions,
                 vector_batch *colors);
