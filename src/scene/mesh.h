#pragma once

#include "kernels/raster/geometry.h"
#include "scene/box.h"

#include <brume/scene.h>

struct brume_mesh {
    mesh_node *nodes; /* the root is first */
    meshlet *meshlets;
    size_t meshlet_count, vertex_count, triangle_count;
    void *storage; /* what the meshlets point into */
    dvec3 origin;  /* subtracted from positions and bounds, when the mesh lies far from its own origin */
    box bounds;
    box parts[BVH_WIDTH]; /* together they hold it all, and more tightly than `bounds` once it is turned */
    uint32_t part_count;
    float least_alpha;
    uint64_t index_hash; /* tells whether it may serve as another's topology */
};
