/* Packing one meshlet's vertices for the kernels. */
#pragma once

#include "scene/partition.h"

typedef struct normal_cone {
    float axis[3], sine; /* as in normal_cones */
} normal_cone;

/* For a meshlet whose counts are set. */
size_t meshlet_bytes(const meshlet *m);

/* Fills that many bytes from m->positions on, points the meshlet at the rest, and returns its bounds. */
box meshlet_store(meshlet *m, const meshlet_layout *layout, const brume_mesh_options *options, dvec3 origin);

/* Each of its vertices' number in the mesh. */
const uint32_t *meshlet_vertex_numbers(const meshlet *m);

/* What it was stored from. */
meshlet_layout meshlet_get_layout(const meshlet *m);

normal_cone meshlet_fit_cone(const meshlet *m);

static inline dvec3 meshlet_position(const meshlet *m, int vertex) {
    const ptrdiff_t plane = padded_count(m->vertex_count);
    return (dvec3){m->positions[vertex], m->positions[plane + vertex], m->positions[2 * plane + vertex]};
}
