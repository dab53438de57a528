/* Shadows in the air, by epipolar rectification (Chen, Baran, Durand and Jarosz, 2011).
 *
 * Every ray from the eye lies in one plane with the eye's own line to the light. A row here is one such
 * plane, and a cell is one of the light's rays in it. The cell holds a key for where that ray is stopped: the
 * cotangent of the angle from the light at which the eye sees the spot. A ray from the eye is lit in each
 * cell whose key is less than its own. So its shadows are a run of loads and comparisons, with no gather. */
#pragma once

#include "kernels/air/froxels.h"

enum {
    LAMP_CELLS = 512
};

typedef struct epipolar_rows {
    float axes[3][3]; /* rows turn from the first toward the second, about the third, which points at the
                         light */
    float first_angle, rows_per_angle; /* a diamond angle runs from -2 to 2 */
    int32_t row_count, cell_count;
    float *keys;

    /* A directional light's cells are spaced as a ray's are, by the logarithm of the distance from the axis.
     * A ray that moves w from it for each metre of depth starts at cell log2(w) * CHUNK_CELLS + this. The
     * first chunk of a row lies on the axis, and nothing shadows the last. */
    float cell_offset;

    /* A lamp's cells are spaced by the diamond angle from the eye, as the lamp sees it. Under an orthographic
     * camera the axis is parallel to the rays, and a key is the distance from it, negated. */
    float position[3];
} epipolar_rows;

/* Some rows and cells, inclusive, and the keys of some rays. */
typedef struct epipolar_range {
    int32_t first_row, last_row, first_cell, last_cell;
    float least_key, greatest_key;
} epipolar_range;

/* Where rays lie in the rows. Each takes some cells from its row, and those of `next_row` from the next. */
typedef struct epipolar_rays {
    alignas(64) int32_t row[LATTICE_RAYS];
    uint32_t next_row[LATTICE_RAYS]; /* a pattern of bits that repeats every eight cells */
    int32_t cell[LATTICE_RAYS];      /* the first */
    float key[LATTICE_RAYS];
    int count;
    epipolar_range range; /* of the first cells alone, for a directional light */
} epipolar_rays;

typedef struct epipolar_kernels {
    /* These two are for directional lights. */
    void (*aim)(const epipolar_rows *rows, const medium *air, const float *x, const float *y, int count,
                epipolar_rays *rays);

    /* Which cells of a chunk are lit. With a `margin` above 0, only those that are lit by that much in both
     * rows. */
    void (*compare)(const epipolar_rows *rows, const epipolar_rays *rays, int chunk, float margin,
                    lit_cells lit);

    /* A bit for each of a chunk's values that is below 0. */
    void (*negatives)(const float values[CHUNK_CELLS], lit_cells lit, int ray);
} epipolar_kernels;
