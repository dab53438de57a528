/* Clipping the few triangles that cross the near plane or the clip plane, or leave the guard band. */
#pragma once

#include "kernels/raster/raster.h"

/* A triangle gains at most one vertex at each plane; rounding could make it half as many again. */
enum {
    CLIPPED_VERTICES = 28
};

/* The view's clip plane, for (X, Y, Z, 1). */
void clip_plane_in_view(const raster_view *view, float plane[4]);

/* Writes what is left of one of the meshlet's triangles, and returns the number of its vertices. */
int clip_triangle(const visibility *tile, const draw *d, const meshlet_vertices *vertices, int triangle,
                  raster_vertex polygon[CLIPPED_VERTICES]);
