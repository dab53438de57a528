#pragma once

#include "core/memory.h"
#include "kernels/raster/geometry.h"
#include "scene/box.h"
#include "scene/mirrors.h"

#include <brume/scene.h>
#include <pthread.h>
#include <stdatomic.h>

struct brume_scene {
    LIST(instance_data) instances; /* leaf by leaf, and without those that have no triangles */
    bvh_node *nodes;               /* the root is first */
    size_t node_count;
    material_data *materials;
    brume_light *lights;
    size_t light_count;
    mirror_planes mirrors;
    box bounds;
    uint64_t triangle_count;
    bool has_blended, has_cutouts;

    /* See scene/crowd.h. */
    LIST(struct crowd *) crowds;
    struct crowd_leaf *crowd_leaves; /* by node; NULL if there is no crowd */
    atomic_bool crowds_found;
    pthread_mutex_t lock; /* held while they are found */
};

/* The message does not say which light it is. */
brume_status check_light(const brume_light *light, brume_error *error);
