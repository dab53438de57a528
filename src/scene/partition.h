/* Splitting a mesh's triangles into meshlets. */
#pragma once

#include "core/memory.h"
#include "kernels/raster/geometry.h"
#include "scene/box.h"

#include <brume/scene.h>

static inline const float *attribute_at(brume_attribute attribute, size_t floats, size_t vertex) {
    return (const void *)((const char *)attribute.data +
                          vertex * (attribute.stride ? attribute.stride : floats * sizeof(float)));
}

static inline uint32_t mesh_index(const brume_mesh_options *mesh, size_t triangle, size_t corner) {
    return mesh->indices ? mesh->indices[triangle * 3 + corner] : (uint32_t)(triangle * 3 + corner);
}

/* Work on a mesh is shared out in pieces that do not depend on the number of threads, nor then does the mesh.
 */
enum {
    MESH_PIECE = 1 << 14 /* triangles or vertices */
};

static inline size_t piece_count(size_t items, size_t piece) {
    return (items + piece - 1) / piece;
}

/* A parallel loop on the mesh's context, or a plain one when it has none. */
void mesh_for_each(const brume_mesh_options *mesh, size_t count, brume_task *task, void *user);

/* Which triangles make a meshlet. */
typedef struct meshlet_layout {
    uint32_t vertices[MESHLET_VERTICES];   /* the mesh's own numbers */
    uint8_t corners[3][MESHLET_TRIANGLES]; /* counting within the meshlet */
    uint8_t vertex_count, triangle_count;
} meshlet_layout;

typedef struct partition {
    struct triangle_run *runs; /* own the layouts */
    size_t run_count;
    LIST(const meshlet_layout *) meshlets;
} partition;

/* False when memory runs out. Release the result either way. */
bool partition_mesh(const brume_mesh_options *mesh, box bounds, partition *result);
void partition_release(partition *result);
