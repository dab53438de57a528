/* The fog and the sun's light in it, summed along a lattice of rays over one tile.
 *
 * Rays are a few pixels apart, and cut into slices by depth. A slice has 16 cells, each lit or in shadow.
 * The sums are kept at every slice, so each pixel reads them at its own depth, and nothing is blurred across
 * an object's outline. A pixel takes only ratios from here. They multiply its own, exact, optical depth.
 * Where the rays around a block disagree, as at a shaft's edge, its pixels find their own cells' shadows. */
#pragma once

#include "kernels/air/medium.h"
#include "kernels/tile.h"

#include <stddef.h>

enum {
    SLICE_CELLS = 16,
    MOST_STEPS = 8,   /* that the fog in a slice is measured in */
    CHUNK_SLICES = 8, /* marched at a time, and only when a pixel lies that deep */
    CHUNK_CELLS = CHUNK_SLICES * SLICE_CELLS,
    RUN_CELLS = 32, /* whose bits fill a word */
    RUN_SLICES = RUN_CELLS / SLICE_CELLS,
    CHUNK_RUNS = CHUNK_CELLS / RUN_CELLS,
    MOST_CHUNKS = 24,
    MOST_SLICES = MOST_CHUNKS * CHUNK_SLICES,
    FINEST_LATTICE = 2, /* rays are at least 2^this pixels apart, so that a block has four around it */
    LATTICE_RAYS = (((TILE_SIZE >> FINEST_LATTICE) + 1) * ((TILE_SIZE >> FINEST_LATTICE) + 1) + 15) / 16 * 16,
    SPARSE_RAYS = 32,
    NO_CELL = -1,
};

/* Cells are even up to the depth `knee`. Beyond it, a depth z is in cell
 * knee_cell + cells_per_octave * log2(1 + (z - knee) / scale). The last slice has no end. */
typedef struct air_slices {
    float knee, knee_cell, inverse_scale, cells_per_octave;
    int count;
    float eye_density; /* a guide to how thick they are */
    float depth[MOST_SLICES + 1];
    float noise_step[MOST_SLICES]; /* metres between the samples that the noise gets */
} air_slices;

/* A sum along each ray, at the front of each slice. */
typedef float froxel_plane[MOST_SLICES + 1][LATTICE_RAYS];

/* A bit for each cell of up to a chunk of each ray, in the row of kernels/air/epipolar.h on either side of
 * it. */
typedef uint32_t lit_cells[CHUNK_RUNS][2][LATTICE_RAYS];

/* One run of those for a block's pixels, and how far each is from its first row to its second. */
typedef struct block_run {
    alignas(64) uint32_t lit[2][BLOCK_PIXELS];
    float between[BLOCK_PIXELS];
} block_run;

/* A directional light in one tile. */
typedef struct froxel_light {
    const float *direction;
    bool dimmed;                /* by `shadowing` */
    froxel_plane *sums, *cells; /* for each channel: the opacity that it lights, and that of each lit cell */
    int32_t (*bits)[LATTICE_RAYS]; /* which cells of each slice are lit, above the last of the slice before */
    alignas(64) float clear[LATTICE_RAYS]; /* how many of each ray's first cells have all of its light, in
                                              whole slices */
    const uint32_t *next_row;              /* which cells each ray takes from its second row */
    alignas(64) lit_cells lit;             /* of the chunk to be marched */
} froxel_light;

/* Every other ray of every other row, when rays are at least two blocks apart. Each ray of the lattice is
 * midway between two of them, which are numbered from the `first` for its sixteen. */
typedef struct sparse_rays {
    alignas(64) float x[SPARSE_RAYS];
    float y[SPARSE_RAYS];
    int32_t beside[2][LATTICE_RAYS], first[LATTICE_RAYS / 16];
} sparse_rays;

typedef struct froxels {
    alignas(64) float x[LATTICE_RAYS]; /* in the image */
    float y[LATTICE_RAYS];
    sparse_rays sparse;
    const medium *air;
    const air_slices *slices;
    int32_t left, top;
    int shift, side, ray_count; /* rays are 2^shift pixels apart, in rows of `side` */
    int marched;                /* slices */
    body_set bodies;            /* that the tile may see */

    froxel_plane *depth, *smooth_depth; /* optical, of all the fog and of the layers and plain bodies */
    froxel_plane *opacity, *colored; /* 1 - T for each channel, and the same weighted by the bodies' colour */
    froxel_light *lights;
    int light_count;
    float negligible; /* a ray ends when it has less opacity than this to come */
} froxels;

/* The first of the four rays around a block. */
static inline int first_ray_of(const froxels *table, int block) {
    const int x = block % TILE_BLOCKS_ACROSS * BLOCK_SIZE, y = block / TILE_BLOCKS_ACROSS * BLOCK_SIZE;
    return (y >> table->shift) * table->side + (x >> table->shift);
}

/* How a slice is marched. */
typedef struct slice_plan {
    body_set bodies;
    int steps; /* that measure its fog: a power of two */
    int parts; /* of one or more steps, each of which spreads its fog evenly over its cells */
} slice_plan;

/* The pixels of one layer of the tile. */
typedef struct air_pixels {
    alignas(64) float cell[TILE_PLANE]; /* with its fraction; NO_CELL for a pixel that does not count */
    float tau[TILE_PLANE];
    const float *depth;
    block_set blocks;
} air_pixels;

/* What the lattice leaves in doubt about a light. */
typedef struct share_doubts {
    alignas(64) float tolerance[TILE_PLANE]; /* the error in each pixel's lit opacity that would just show */
    float per_opacity[3][TILE_PLANE];        /* 1 over its opacity */
    int32_t leaks[TILE_PLANE];               /* pixels that may be lit only because a ray beside them is */
    int leak_count;
    block_set rough; /* where the rays disagree by more than the tolerance */
} share_doubts;

/* How much an error would show: a pixel has the light `seen` already, and gains `brightness` for each unit of
 * lit opacity. `seen` may be NULL for none. */
typedef struct share_contrast {
    const float *seen;
    float brightness, white;
} share_contrast;

typedef struct march_kernels {
    /* Adds the next chunk. It is `soft` if the sparse rays are close enough for its shape. Returns whether
     * any ray can still gather light beyond it. */
    bool (*chunk)(froxels *table, const slice_plan plans[CHUNK_SLICES], bool soft);
} march_kernels;

typedef struct froxel_kernels {
    /* The table must be marched as far as the pixels lie. This one completes `tau`. */
    void (*shape)(const froxels *table, air_pixels *pixels);

    /* The mean colour of each pixel's fog, in one channel. */
    void (*tint)(const froxels *table, const air_pixels *pixels, int channel, float *tint);

    /* The share of each pixel's fog that a light reaches, in one channel. It adds to the rough blocks. */
    void (*share)(const froxels *table, const froxel_light *light, const air_pixels *pixels, int channel,
                  const share_contrast *contrast, float *share, share_doubts *doubts);

    /* Corrects a block's shares in one run, given the cells that its pixels' own rays find lit there. A share
     * of 0 stays. */
    void (*correct)(const froxels *table, const froxel_light *light, const air_pixels *pixels, int block,
                    int run, const block_run *own, const share_doubts *doubts, float share[3][TILE_PLANE]);
} froxel_kernels;
