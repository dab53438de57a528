/* Filtering light over the sphere of directions, for baking. */
#pragma once

#include "kernels/sky/cubemap.h"
#include "kernels/tile.h"

enum {
    BATCH_SIDE = 4,
    BATCH_SIZE = BATCH_SIDE * BATCH_SIDE,
};

/* Directions or colours, one plane for each component. */
typedef struct vector_batch {
    float planes[3][BATCH_SIZE];
} vector_batch;

/* A piece of the sphere, taken as a point. */
typedef struct sphere_cell {
    float direction[3], solid_angle;
    float light[3]; /* mean colour times solid angle */
} sphere_cell;

typedef struct sphere_sums {
    vector_batch light;
    float weight[BATCH_SIZE];
} sphere_sums;

/* Adds `count` runs of four cells to the sums of each unit direction, weighted by a lobe around it. */
typedef void sphere_gather(const vector_batch *directions, float width, const sphere_cell *const *runs,
                           size_t count, sphere_sums *sums);

/* Part of a cube's face, seen from the cube's centre. */
typedef struct face_tile {
    alignas(64) float color[3][TILE_PLANE];
    float solid_angle[TILE_PLANE];
    int32_t x, y, width, height; /* on a face that is `resolution` pixels across */
    int32_t resolution;
} face_tile;

typedef struct sphere_kernels {
    /* Fills in the solid angles, and dims what is brighter than `limit` to it without changing its hue. */
    void (*weigh)(face_tile *tile, float limit);
    void (*lookup)(const cubemap_texels *cube, const vector_batch *directions, vector_batch *colors);
    sphere_gather *gaussian; /* `width` is the standard deviation in radians */
    sphere_gather *ggx;      /* `width` is alpha, the roughness squared */
} sphere_kernels;
