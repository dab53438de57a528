/* From triangles to what their materials are like at each pixel. */
#pragma once

#include "kernels/rays.h"
#include "kernels/shade/record.h"

enum {
    BATCH = 256,
    BATCH_PLANE = BATCH + WIDEST_VECTOR
};

/* A bit for each of some of a batch's vectors. */
typedef uint64_t vector_set;
_Static_assert(BATCH / 4 <= 64, "too few bits for vectors of four lanes");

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
    float normal[3][BATCH_PLANE];      /* of any length, until lighting starts */
    float face_normal[3][BATCH_PLANE]; /* when the job asks */

    /* Each of these is filled only if `features` has its bit. */
    float roughness[BATCH_PLANE], metallic[BATCH_PLANE];
    float lit[BATCH_PLANE]; /* 0 for an unlit material */
    float translucency[BATCH_PLANE];
    float emissive[3][BATCH_PLANE];
    float occlusion[BATCH_PLANE];
    float mirror[BATCH_PLANE]; /* 1 where it mirrors the scene */
    float polish[BATCH_PLANE]; /* the share of a highlight that is the light's disc */
    float specular[BATCH_PLANE], specular_color[3][BATCH_PLANE]; /* reflectance at a graze, and head on */
    float transmission[BATCH_PLANE];
    float tint[3][BATCH_PLANE]; /* of glass, once it is lit: see kernels/shade/tint.h */
    float clearcoat[BATCH_PLANE], clearcoat_roughness[BATCH_PLANE], clearcoat_normal[3][BATCH_PLANE];
    float sheen_color[3][BATCH_PLANE], sheen_roughness[BATCH_PLANE];
    uint32_t features;
    bool is_unlit; /* all of it, so that its albedo is its colour */

    /* These point into longer planes, where the results stay. */
    float *color, *alpha, *depth; /* the three planes of color are TILE_PLANE apart */
    const uint32_t *records;      /* the byte offset of each fragment's record */
    const uint32_t *places;
    int count; /* the inputs are padded to a whole vector */
} surface_batch;

/* What places waves in the world. */
typedef struct wave_frame {
    pixel_rays rays;
    double time;
    int up; /* the axis: 1 or 2 */
} wave_frame;

typedef struct surface_job {
    const visibility *tile;
    const triangle_record *records;
    const wave_frame *waves;
    shading_model model;
    bool face_normals, blended;
    unsigned records_have;
} surface_job;

typedef struct surface_kernels {
    /* Fills in `x`, `y` and `depth` alone. */
    void (*place)(const surface_job *job, surface_batch *batch);

    /* Fills in all but `color`; and `alpha` only when blended. */
    void (*evaluate)(const surface_job *job, surface_batch *batch);
} surface_kernels;
