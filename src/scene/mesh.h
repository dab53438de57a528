#pragma once

#include "kernels/raster/geometry.h"
#include "scene/mesh_check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum {
    DETAIL_LEVELS = 24
};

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

    _Atomic double radius;                              /* 0 until mesh_radius is asked */
    _Atomic(struct brume_mesh *) levels[DETAIL_LEVELS]; /* see scene/detail.h */
    pthread_mutex_t lock;                               /* held while one is made */
};

/* From options that are known to be sound. `origin` is subtracted from the positions. NULL when memory runs
 * out. */
brume_mesh *mesh_build(const brume_mesh_options *options, const mesh_survey *survey, dvec3 origin);

/* Of the ball about the centre of its bounds that holds it. The first call reads every vertex. */
double mesh_radius(const brume_mesh *mesh);

/* That centre, in the world. */
static inline dvec3 instance_center(const instance_data *instance) {
    affine placement;
    memcpy(placement.rows, instance->transform, sizeof placement.rows);
    return affine_point(&placement, box_center(instance->mesh->bounds));
}

static inline bool instance_is_in_ball(const instance_data *instance, dvec3 center, double radius) {
    return box_longest_side(instance->mesh->bounds) / 2 * instance->stretch <= radius &&
           dvec3_length(dvec3_sub(instance_center(instance), center)) <=
               radius - mesh_radius(instance->mesh) * instance->stretch;
}
