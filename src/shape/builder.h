/* Collects the vertices and triangles of a shape that has colours and no texture. */
#pragma once

#include "core/memory.h"
#include "core/numeric.h"
#include "core/space.h"

#include <brume/brume.h>

typedef struct colored_vertex {
    float position[3], normal[3], color[4];
} colored_vertex;

/* All zeros is empty. A lack of memory is reported once, at the end. */
typedef struct mesh_builder {
    LIST(colored_vertex) vertices;
    LIST(uint32_t) indices;
    bool is_out_of_memory;
} mesh_builder;

/* Returns its index. The normal may have any length. */
uint32_t builder_vertex(mesh_builder *builder, dvec3 position, dvec3 normal, dvec3 color);
void builder_triangle(mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c);

/* Releases the builder, whether or not it succeeds. */
brume_status builder_finish(mesh_builder *builder, brume_mesh **mesh, brume_error *error);

static inline dvec3 grey(double level) {
    return (dvec3){level, level, level};
}

static inline dvec3 step(dvec3 from, dvec3 along, double distance) {
    return dvec3_add(from, dvec3_scale(along, distance));
}

/* Level. An angle of 0 degrees is +Z, and 90 is +X. */
static inline dvec3 outward(double angle) {
    return (dvec3){sin_degrees(angle), 0, cos_degrees(angle)};
}

/* Between leaves, so that none lies right above another. */
#define GOLDEN_ANGLE 137.5
#define UPWARD ((dvec3){0, 1, 0})
