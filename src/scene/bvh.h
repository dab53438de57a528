/* Building a bounding-volume hierarchy with up to 16 children in a node: over a mesh's meshlets, or a scene's
 * instances. */
#pragma once

#include "core/memory.h"
#include "kernels/raster/geometry.h"
#include "scene/box.h"

typedef struct bvh_branch {
    box bounds;
    uint32_t first, count; /* its children: later branches or, in a leaf, places in `order` */
    bool is_leaf;
} bvh_branch;

typedef struct bvh {
    LIST(bvh_branch) branches; /* the root is first */
    uint32_t *order;           /* the boxes' numbers, leaf by leaf; equal boxes keep their order */
    const box *boxes;
} bvh;

/* Borrows the boxes. False when memory runs out. Release the tree either way. */
bool bvh_build(const box *boxes, size_t count, bvh *tree);
void bvh_release(bvh *tree);

box bvh_child_bounds(const bvh *tree, const bvh_branch *branch, uint32_t child);

/* A branch as the kernels read it, with its boxes relative to `origin`. */
bvh_node bvh_pack(const bvh *tree, const bvh_branch *branch, dvec3 origin);

/* Culling and rasterizing round differently, by a few units in the last place of a coordinate. */
static inline box box_with_slack(box b) {
    const dvec3 center = dvec3_abs(box_center(b));
    const double slack = 1e-6 * (center.x + center.y + center.z + box_longest_side(b));
    return box_around(box_center(b), dvec3_add(box_extent(b), (dvec3){slack, slack, slack}));
}
