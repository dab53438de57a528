/* Shadows in the air, by epipolar rectification (Chen, Baran, Durand and Jarosz, 2011).
 *
 * Every ray from the eye lies in one plane with the eye's own line to the light. A row here is one such
 * plane, and a cell is one of the light's rays in it. The cell holds a key for where that ray is stopped: the
 * cotangent of the angle from the light at which the eye sees the spot. A ray from the eye is lit in each
 * cell whose key is less than its own. So its shadows are a run of loads and comparisons, with no gather. */
#pragma once

#include "kernels/air/froxels.h"

enum {
    LAMP_CELLS = 3 * CHUNK_CELLS,
    OPEN_CELL = -INT16_MAX /* the code of one with no occluder, which is below every ray's */
};

typedef struct epipolar_rows {
    float axes[3][3]; /* rows turn from the first toward the second, about the third, which points at the
                         light */
    float first_angle, rows_per_angle; /* a diamond angle runs from -2 to 2 */
    int32_t row_count, cell_count;
    int16_t *codes;  /* of the cells' keys: see key_code */
    float key_scale; /* makes keys that are lengths into plain numbers */
    float margin;    /* a few texels of the shadow map, as a difference of keys */

    /* A directional light's cells are spaced as a ray's are, by the logarithm of the distance from the axis.
     * A ray that moves w from it for each metre of depth starts at cell log2(w) * cells_per_octave +
     * cell_offset. The first chunk of a row lies on the axis, and nothing shadows the last. */
    float cells_per_octave, cell_offset;

    /* A lamp's cells are spaced by the diamond angle from the eye, as the lamp sees it. Under an orthographic
     * camera the axis is parallel to the rays, and a key is the distance from it, negated. */
    float position[3];
} epipolar_rows;

/* Some rows and cells, inclusive, and the codes of some keys. */
typedef struct epipolar_range {
    int32_t first_row, last_row, first_cell, last_cell;
    int32_t least_code, greatest_code;
} epipolar_range;

/* Where rays lie in the rows. Each takes some cells from its row, and those of `next_row` from the next. */
typedef struct epipolar_rays {
    alignas(64) int32_t row[LATTICE_RAYS];
    uint32_t next_row[LATTICE_RAYS]; /* a pattern of bits that repeats every eight cells */
    int32_t cell[LATTICE_RAYS];      /* the first */
    int32_t code[2][LATTICE_RAYS];   /* of its key; and of that less the margin */
    float between[LATTICE_RAYS];     /* how far it is toward the next row */
    int count;
    epipolar_range range; /* for a directional light, of the first cells alone, and with the strict codes */
} epipolar_rays;

/* Up to a chunk of a ray. */
typedef struct cell_runs {
    int first, count;
} cell_runs;

static inline cell_runs runs_of_chunk(int chunk) {
    return (cell_runs){chunk * CHUNK_RUNS, CHUNK_RUNS};
}

/* Where a row's cells are, from the light's axis, and what their occluders mean: a key is `scale` times the
 * occluder, or times its inverse, plus `bias`. */
typedef struct row_cells {
    float *along, *away, *texel, *scale, *bias;
    bool inverse;
} row_cells;

/* Rows are filled a square at a time. Its probes go across the rows first, where they are closest on the
 * map. */
enum {
    SQUARE_SIDE = 16,
    SQUARE_CELLS = SQUARE_SIDE * SQUARE_SIDE
};

/* Some neighbouring rows. A cell is at origin + axis * along + outward * away. */
typedef struct row_fan {
    alignas(64) float outward[3][SQUARE_SIDE];
    int32_t least[SQUARE_SIDE], greatest[SQUARE_SIDE]; /* between them, bounds on its codes so far */
    float origin[3], axis[3];
} row_fan;

typedef struct square_probes {
    alignas(64) float position[3][SQUARE_CELLS];
    float texel[SQUARE_CELLS], occluders[SQUARE_CELLS];
} square_probes;

typedef struct epipolar_kernels {
    /* Places the probes of the square that starts at cell `first`. */
    void (*place)(const row_cells *cells, int first, const row_fan *fan, square_probes *probes);

    /* Turns their occluders into codes, from the square's first on. */
    void (*make_codes)(const epipolar_rows *rows, const row_cells *cells, int first,
                       const square_probes *probes, int16_t *codes, row_fan *fan);

    /* These two are for directional lights. */
    void (*aim)(const epipolar_rows *rows, const medium *air, const float *x, const float *y, int count,
                epipolar_rays *rays);

    /* Which cells of the runs are lit: when `strict`, by more than the margin. */
    void (*compare)(const epipolar_rows *rows, const epipolar_rays *rays, cell_runs runs, bool strict,
                    lit_cells lit);

    /* A bit for each value that is below 0, in `count` runs of them. */
    void (*negatives)(const float *values, int count, uint32_t *bits);
} epipolar_kernels;
