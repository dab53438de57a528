/* Polygons sorted into groups, each of which becomes one geometry with one material. */
#pragma once

#include "io/model/polygons/polygons.h"

/* What all the polygons of a group have in common, as bits. With neither of the first two, they are faces. */
enum {
    TRAIT_POINT = 1 << 0,
    TRAIT_LINE = 1 << 1,
    TRAIT_TWIN = 1 << 2,
    TRAIT_UVS = 1 << 3,
    TRAIT_NORMALS = 1 << 4,
    TRAIT_COLORS = 1 << 5,
    TRAIT_TRANSLUCENT = 1 << 6,
};

typedef struct polygon_group {
    int32_t batch;
    unsigned traits;
    uint32_t earlier;      /* one more than the index of the batch's last group, or 0 */
    uint32_t first, count; /* in the order */
} polygon_group;

typedef struct polygon_groups {
    LIST(polygon_group) list;
    uint32_t *order; /* of the polygons, group by group */
} polygon_groups;

/* Leaves out, with a warning, what has a position that is not finite. Free the two arrays. */
polygon_groups groups_sort(polygon_mesh *mesh);

/* The draft's material for the group, or NONE. */
int32_t group_material(polygon_mesh *mesh, const polygon_group *group);
