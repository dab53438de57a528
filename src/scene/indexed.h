/* A mesh as plain arrays, for making simpler versions of it. */
#pragma once

#include "scene/mesh.h"

typedef struct indexed_mesh {
    float (*positions)[3];
    const float **attributes; /* each vertex's groups of vertex_attributes */
    uint32_t (*triangles)[3];
    uint32_t vertex_count, triangle_count;
    box bounds;
    bool has_normals;
} indexed_mesh;

/* In the order of the meshlets, so that neighbours follow each other. Vertices that no triangle uses are left
 * out, and the attributes stay in `mesh`. False when memory runs out. Release the result either way. */
bool indexed_mesh_read(const brume_mesh *mesh, indexed_mesh *result);
void indexed_mesh_release(indexed_mesh *mesh);

static inline dvec3 vertex_position(const indexed_mesh *mesh, uint32_t vertex) {
    return dvec3_from_floats(mesh->positions[vertex]);
}

/* As long as twice its area. */
static inline dvec3 triangle_normal(const indexed_mesh *mesh, const uint32_t corners[3]) {
    const dvec3 first = vertex_position(mesh, corners[0]);
    return dvec3_cross(dvec3_sub(vertex_position(mesh, corners[1]), first),
                       dvec3_sub(vertex_position(mesh, corners[2]), first));
}

static inline double triangle_area(const indexed_mesh *mesh, const uint32_t corners[3]) {
    return dvec3_length(triangle_normal(mesh, corners)) / 2;
}
