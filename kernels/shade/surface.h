/* From triangles to what their materials are like at each pixel. */
#pragma once

#include "kernels/shade/record.h"

enum {
    BATCH = 256,
    BATCH_PLANE = BATCH + WIDEST_VECTOR
};

/* A place is a pixel's x and y in its tile, and the samples covered there. */
enum {
    PLACE_Y_SHIFT = 8,
    PLACE_COVERAGE_SHIFT = 16
};

/* Fragments on their way through shading, few enough to stay in the first-level cache. */
typedef struct surface_batch {
    alignas(64) float x[BATCH_PLANE]; /* in the image */
    float y[BATCH_PLANE];
    float albedo[3][BATCH_PLANE];
    float normal[3][BATCH_PLANE];      /* of any length */
    float lit[BATCH_PLANE];            /* 0 for an unlit material */
    float face_normal[3][BATCH_PLANE]; /* for shadows alone, like the next */
    float sunlit[BATCH_PLANE];
    float roughness[BATCH_PLANE], metallic[BATCH_PLANE], occlusion[BATCH_PLANE]; /* these for pbr alone */
    float emissive[3][BATCH_PLANE];

    /* These point into longer planes, where the results stay. */
    float *color, *alpha, *depth; /* the three planes of color are TILE_PLANE apart */
    const uint32_t *records;      /* the byte offset of each fragment's record */
    const uint32_t *places;
    int count; /* the inputs are padded to a whole vector */
} surface_batch;

typedef struct surface_job {
    const visibility *tile;
    const triangle_record *records;
    shading_model model;
    bool shadows, blended;
} surface_job;

typedef struct surface_kernels {
    /* Fills in all but `color` and `sunlit`; and `alpha` only when blended. */
    void (*evaluate)(const surface_job *job, surface_batch *batch);
} surface_kernels;
