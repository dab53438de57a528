#pragma once

#include "kernels/raster/geometry.h"
#include "scene/box.h"

#include <brume/scene.h>

struct brume_mesh {
    meshlet *meshlets;
    meshlet_group *groups;
    box *group_bounds;
    size_t meshlet_count, group_count, triangle_count;
    void *storage; /* what the meshlets point into */
    dvec3 origin;  /* subtracted from positions and bounds, when the mesh lies far from its own origin */
    box bounds;
    float least_alpha;
};
