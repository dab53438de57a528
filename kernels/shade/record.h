/* Preparing the triangles that are seen for shading. */
#pragma once

#include "kernels/raster/visibility.h"

typedef enum shading_model {
    SHADING_UNLIT,
    SHADING_LAMBERT,
    SHADING_PBR
} shading_model;

/* All that shading needs of a triangle, in groups of four floats that each lane loads for itself. */
typedef struct triangle_record {
    /* Homogeneous barycentrics (Olano and Greer, 1997), which need no clipping. At a point (x, y) of the
     * tile, vertex k weighs plane k / plane 0, for k = 1 and 2, where a plane is [0] * x + [1] * y + [2].
     *
     * The planar depth runs from planes[1][3] to planes[2][3]. In perspective it is planes[0][3] / plane 0,
     * which is as precise on the near end of a huge triangle as anywhere. Otherwise plane 0 is just its [2],
     * and the depth is its [0] * x + [1] * y + [3]. */
    alignas(64) float planes[3][4];
    union {
        float face_normal[3];
        float unlit_u[3]; /* without lighting, u is all that the first group of attributes would give */
    };
    uint32_t material;
    /* Each group of vertex_attributes at vertex 0, then its change to vertices 1 and 2. Directions are in
     * world axes and turned to the side that is seen, and colours are multiplied by the material's. */
    float attributes[VERTEX_QUADS][3][4];
} triangle_record;

/* What some records have, so that shading can leave out the rest. */
enum {
    RECORDS_HAVE_MAPS = 1,
    RECORDS_HAVE_TANGENTS = 2, /* that vary across the triangle */
    RECORDS_HAVE_SECOND_UV = 4 /* that a map reads */
};

typedef struct record_kernels {
    /* Writes whole vectors of records, and returns what they have. */
    unsigned (*build)(const visibility *tile, const uint32_t *ids, int count, shading_model model,
                      triangle_record *records);
} record_kernels;
