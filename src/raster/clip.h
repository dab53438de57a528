/* Clipping the few triangles that cross the near plane or leave the guard band. */
#pragma once

#include "kernels/raster/raster.h"

/* A triangle gains at most one vertex at each plane; rounding could make it half as many again. */
enum {
    CLIPPED_VERTICES = 20
};

/* Writes what is left of one of the meshlet's triangles, and returns the number of its vertices. */
int clip_triangle(const visibility *tile, const meshlet *m, const meshlet_vertices *vertices, int triangle,
                  raster_vertex polygon[CLIPPED_VERTICES]);
