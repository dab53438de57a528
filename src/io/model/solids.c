#include "io/model/solids.h"

#include "core/memory.h"

#include <string.h>

static const uint8_t tetrahedron_faces[] = {0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2};
static const uint8_t rod_faces[] = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5, 0, 2, 1, 3, 4, 5};

static void place_tetrahedron(dvec3 centre, double radius, float *positions) {
    static const dvec3 corners[4] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    for (size_t i = 0; i < 4; i++)
        dvec3_store_floats(positions + 3 * i, dvec3_add(centre, dvec3_scale(corners[i], radius)));
}

static void place_rod(dvec3 start, dvec3 end, double radius, float *positions) {
    static const double ring[3][2] = {{1.4, 0}, {-0.7, 1.2}, {-0.7, -1.2}};
    const dvec3 along = dvec3_normalize(dvec3_sub(end, start));
    const dvec3 side =
        dvec3_normalize(dvec3_cross(along, fabs(along.y) < 0.7 ? (dvec3){0, 1, 0} : (dvec3){1, 0, 0}));
    const dvec3 up = dvec3_cross(along, side);
    for (size_t i = 0; i < 3; i++) {
        const dvec3 offset =
            dvec3_add(dvec3_scale(side, radius * ring[i][0]), dvec3_scale(up, radius * ring[i][1]));
        dvec3_store_floats(positions + 3 * i, dvec3_add(start, offset));
        dvec3_store_floats(positions + 3 * (i + 3), dvec3_add(end, offset));
    }
}

/* Each vertex of a solid takes the attribute of the point, or of its own end of the line. */
static bool spread(const geometry *shape, const float *values, vertex_attribute attribute, geometry *solids) {
    const size_t width = attribute_width(attribute), copies = shape->corners == 1 ? 4 : 3;
    float *spread_values = solids->vertices.of[attribute] =
        allocate(solids->vertex_count, width * sizeof(float));
    for (size_t i = 0; spread_values && i < solids->vertex_count; i++)
        memcpy(spread_values + i * width, values + shape->indices[i / copies] * width, width * sizeof(float));
    return spread_values;
}

bool solids_create(const geometry *shape, const vertex_arrays *vertices, geometry *solids) {
    const bool points = shape->corners == 1;
    const uint8_t *faces = points ? tetrahedron_faces : rod_faces;
    const size_t index_count = points ? sizeof tetrahedron_faces : sizeof rod_faces,
                 vertex_count = points ? 4 : 6;
    solids->corners = 3;
    solids->element_count = shape->element_count * index_count / 3;
    solids->vertex_count = shape->element_count * vertex_count;
    if (!(solids->indices = allocate(shape->element_count, index_count * sizeof *solids->indices)))
        return false;
    for (vertex_attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        if (vertices->of[attribute] && !spread(shape, vertices->of[attribute], attribute, solids))
            return false;
    for (size_t element = 0; element < shape->element_count; element++) {
        float *positions = solids->vertices.of[ATTRIBUTE_POSITION] + 3 * element * vertex_count;
        if (points)
            place_tetrahedron(dvec3_from_floats(positions), shape->radius, positions);
        else
            place_rod(dvec3_from_floats(positions), dvec3_from_floats(positions + 9), shape->radius,
                      positions);
        for (size_t i = 0; i < index_count; i++)
            solids->indices[element * index_count + i] = (uint32_t)(element * vertex_count + faces[i]);
    }
    return true;
}
