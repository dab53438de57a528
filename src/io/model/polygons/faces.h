/* The steps of polygons_convert that look at the shape of faces. */
#pragma once

#include "io/model/polygons/polygons.h"

static inline dvec3 face_point(const polygon_mesh *mesh, const polygon *face, size_t index) {
    return mesh->positions.items[mesh->corners.items[face->first + index].position];
}

/* Its length is twice the area. */
static inline dvec3 face_normal(const polygon_mesh *mesh, const polygon *face) {
    const dvec3 start = face_point(mesh, face, 0);
    dvec3 sum = {0};
    for (size_t i = 2; i < face->count; i++)
        sum = dvec3_add(sum, dvec3_cross(dvec3_sub(face_point(mesh, face, i - 1), start),
                                         dvec3_sub(face_point(mesh, face, i), start)));
    return sum;
}

/* smoothing.c: gives normals to the faces that are in a smoothing group and have none. */
void faces_smooth(polygon_mesh *mesh);

/* twins.c: marks the faces that lie back to back with others, which is how these formats paint two sides
 * differently. `twins` starts as all false. */
void faces_find_twins(const polygon_mesh *mesh, bool *twins);

/* triangulate.c */
typedef struct triangulator {
    scratch_memory points, reflex; /* release their bytes */
    uint64_t steps;                /* taken so far, which are kept in step with the corners */
    bool gave_up;
} triangulator;

/* Writes three corner numbers, from 0 within the face, for each of its count - 2 triangles. */
void face_triangulate(triangulator *cutter, const polygon_mesh *mesh, const polygon *face,
                      uint32_t *triangles);
