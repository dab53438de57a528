#pragma once

#include "core/memory.h"
#include "kernels/raster/geometry.h"
#include "scene/box.h"

#include <brume/scene.h>

enum {
    CLUSTER_GROUPS = 32
};

/* Meshlet groups that follow each other, from one instance into the next. Instances are sorted by place, so
 * a cluster is compact, and one test culls it: part of a large mesh, or many small ones. */
typedef struct cluster {
    dvec3 center, extent;
    uint32_t first_instance, first_group, group_count;
} cluster;

struct brume_scene {
    LIST(instance_data) instances;
    LIST(cluster) clusters;
    material_data *materials;
    brume_light *lights;
    size_t light_count;
    box bounds;
    uint64_t triangle_count;
};
