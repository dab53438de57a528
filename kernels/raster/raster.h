/* Rasterizing meshlets into a tile's depth and triangle ids. */
#pragma once

#include "kernels/raster/visibility.h"

/* A vertex on the screen: subpixels from the centre of the tile's first pixel, and its depth key. */
typedef struct raster_vertex {
    int32_t x, y;
    float depth;
} raster_vertex;

enum {
    OUTSIDE_GUARD = 1
}; /* the first bit of a vertex's outcode: it must be clipped away */

/* A transformed meshlet, and the triangles of it that were left for clipping. */
typedef struct meshlet_vertices {
    alignas(64) int32_t place[MESHLET_VERTICES]; /* as triangle_queue has them */
    float depth[MESHLET_VERTICES];
    float pairs[MESHLET_VERTICES + WIDEST_VECTOR / 2]
               [2]; /* those two again, for vectors too narrow to hold a plane */

    /* Short, opaque triangles need none of these. */
    int32_t x[MESHLET_VERTICES], y[MESHLET_VERTICES];
    float projected[3][MESHLET_VERTICES]; /* X, Y and Z */
    int32_t outcode[MESHLET_VERTICES];

    int32_t to_clip[MESHLET_TRIANGLES + WIDEST_VECTOR];
    int to_clip_count;
} meshlet_vertices;

/* The room that `sources` needs past next_id before each meshlet, its clipped triangles included. */
enum {
    MESHLET_IDS = MESHLET_TRIANGLES + WIDEST_VECTOR
};

typedef struct raster_kernels {
    /* Draws tile->draws[number], but for the triangles that it lists in `vertices`. If it lists none, it may
     * leave some in the tile's queue, which `flush` draws. */
    void (*meshlet)(visibility *tile, uint32_t number, meshlet_vertices *vertices);
    void (*flush)(visibility *tile);

    /* Draws a convex polygon inside the guard band, as one triangle of a draw. */
    void (*polygon)(visibility *tile, uint32_t number, const meshlet_vertices *vertices, int triangle,
                    const raster_vertex *corners, int count);
} raster_kernels;
