/* Splitting a mesh's triangles into meshlets. */
#pragma once

#include "core/memory.h"
#include "core/sort.h"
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

typedef struct meshlet_size {
    uint8_t vertices, triangles;
} meshlet_size;

/* Each meshlet's lists follow those of the one before. */
typedef struct partition {
    LIST(meshlet_size) sizes;
    LIST(uint32_t) vertices; /* the mesh's own numbers */
    LIST(uint8_t) corners;   /* three for each triangle, counting within the meshlet */
} partition;

/* False when memory runs out. Release the result either way. */
bool partition_mesh(const brume_mesh_options *mesh, box bounds, partition *result);
void partition_release(partition *result);
