#pragma once

#include "kernels/raster/geometry.h"
#include "scene/mesh_check.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    DETAIL_LEVELS = 24,
    HULL_COUNT = 4
};

/* See scene/hull.h. */
typedef struct mesh_hull {
    struct brume_mesh *mesh; /* or NULL */
    double error;
} mesh_hull;

struct brume_mesh {
    mesh_node *nodes; /* the root is first */
    meshlet *meshlets;
    size_t meshlet_count, vertex_count, triangle_count;
    void *storage; /* what the meshlets point into */
    dvec3 origin;  /* subtracted from positions and bounds, when the mesh lies far from its own origin */
    box bounds;
    double radius;        /* about their centre */
    box parts[BVH_WIDTH]; /* together they hold it all, and more tightly than `bounds` once it is turned */
    uint32_t part_count;
    float least_alpha;
    uint64_t index_hash; /* tells whether it may serve as another's topology */

    _Atomic(struct brume_mesh *) levels[DETAIL_LEVELS]; /* see scene/detail.h */
    mesh_hull hulls[HULL_COUNT];                        /* from the simplest */
    atomic_bool hulls_made;
    pthread_mutex_t lock; /* held while one is made */
};

/* From options that are known to be sound. `origin` is subtracted from the positions. NULL when memory runs
 * out. */
brume_mesh *mesh_build(const brume_mesh_options *options, const mesh_survey *survey, dvec3 origin);
