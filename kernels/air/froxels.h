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
    MOST_STEPS = 32,  /* that the fog in a slice is measured in */
    MOST_PARTS = 8,   /* that it is lit in */
    CHUNK_SLICES = 8, /* marched at a time, and only when a pixel lies that deep */
    CHUNK_CELLS = CHUNK_SLICES * SLICE_CELLS,
    RUN_CELLS = 32, /* whose bits fill a word */
    RUN_SLICES = RUN_CELLS / SLICE_CELLS,
    CHUNK_RUNS = CHUNK_CELLS / RUN_CELLS,
    COARSE_CHUNKS = 24,
    COARSE_SLICES = COARSE_CHUNKS * CHUNK_SLICES,
    GRADES = 5, /* of slicing. Each has cells half as deep as the one before. */
    MOST_SLICES = COARSE_SLICES << (GRADES - 1),
    FINEST_LATTICE = 2, /* rays are at least 2^this pixels apart, so that a block has four around it */
    LATTICE_RAYS = (((TILE_SIZE >> FINEST_LATTICE) + 1) * ((TILE_SIZE >> FINEST_LATTICE) + 1) + 15) / 16 * 16,
    SPARSE_RAYS = 32,
    MARCH_ROOM = 200 << 10, /* bytes that a march works in: too many for some threads' stacks */
    NO_CELL = -1,
};

/* A chunk of slices: one of the 2^grade that a coarse chunk is cut into. */
typedef struct air_chunk {
    uint8_t grade, coarse, part;
} air_chunk;

/* Coarse cells are even up to the depth `knee`. Beyond it, a depth z is in coarse cell
 * knee_cell + cells_per_octave * log2(1 + (z - knee) / scale). The last slice has no end. */
typedef struct air_slices {
    float knee, knee_cell, inverse_scale, cells_per_octave;
    int count;
    float eye_density; /* a guide to how thick they are */
    float depth[MOST_SLICES + 1];
    float noise_step[MOST_SLICES]; /* metres between the samples that the noise gets */
    int noise_steps;               /* the most of those in a coarse slice */
    float noise_angle;             /* in perspective, a step over its depth */

    air_chunk chunks[MOST_SLICES / CHUNK_SLICES];
    int finest_grade;
    /* If that is above 0, for each coarse chunk: a cell is stretch * the coarse cell + shift. */
    float stretch[32], shift[32];
} air_slices;

/* The table is made of sheets. Each has a row for each slice or step, and in it 16 bytes for each ray, so
 * that any pixel can fetch its own with one load. This one has two sums along the ray, at both ends of a
 * stretch. */
typedef struct froxel_sums {
    float front[2], back[2];
} froxel_sums;

/* One channel of a directional light, in one slice. */
typedef struct lit_froxel {
    float lit;     /* the opacity before the slice that it lights */
    float each;    /* what each lit cell adds to that */
    float opacity; /* of all the fog before the slice */
    /* From bit 1, which cells are lit; and in bit 0, the last of the slice before. Above those, the slice's
     * own opacity as a short float: see kernels/air/bits.h. */
    uint32_t bits;
} lit_froxel;

enum {
    CELL_BITS = (2 << SLICE_CELLS) - 1
};

static inline int lit_cells_of(const lit_froxel *slice) {
    return __builtin_popcount((slice->bits & CELL_BITS) >> 1);
}

/* A bit for each cell of up to a chunk of each ray, in the row of kernels/air/epipolar.h on either side of
 * it. */
typedef uint32_t lit_cells[CHUNK_RUNS][2][LATTICE_RAYS];

/* A directional light in one tile. */
typedef struct froxel_light {
    alignas(64) lit_cells lit;      /* of the chunk to be marched */
    float sums[3][LATTICE_RAYS];    /* the lit opacity so far */
    int32_t last_lit[LATTICE_RAYS]; /* whether the last cell so far is */
    const uint32_t *next_row;       /* which cells each ray takes from its second row */
    const float *direction;
    bool dimmed; /* by `shadowing` */
    int clear;   /* the slices at the front in which all rays have all of it. Their rows may be undefined. */
    lit_froxel *sheets[3];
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

    /* So far: the optical depth of all the fog, and of the layers and plain bodies; 1 - T in each channel,
     * and the same weighted by the bodies' colour. */
    float tau[LATTICE_RAYS], smooth[LATTICE_RAYS];
    float opacity[3][LATTICE_RAYS], colored[3][LATTICE_RAYS];

    /* When the fog has a shape, the first two of those by step; and when it has colour, the others by slice.
     */
    froxel_sums *depths, *colors[3];
    int32_t steps[MOST_SLICES]; /* a slice's first row of `depths`, above 8 bits that count its rows */
    int step_count;

    sparse_rays sparse;
    void *room;
    const medium *air;
    const air_slices *slices;
    bool is_needed; /* or the fog has no shape and no shafts, and every pixel is in cell 0 */
    int32_t left, top, width, height; /* the part of the tile that is in the image */
    int shift, side, ray_count;       /* rays are 2^shift pixels apart, in rows of `side` */
    int marched;                      /* slices */
    body_set bodies;                  /* that the tile may see */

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

/* The pixels of one layer of the tile, in its order. They lie at their own places in the planes, or are
 * packed at the front. `blocks` has the sixteens of the planes that hold them. */
typedef struct air_pixels {
    alignas(64) int32_t place[TILE_PLANE]; /* x and y in the tile, in 16 bits each */
    float cell[TILE_PLANE];                /* with its fraction; NO_CELL for a pixel that does not count */
    float tau[TILE_PLANE];
    float inverse_length[TILE_PLANE]; /* of its air_ray */
    const float *depth;
    block_set blocks;
    bool packed;
    float deepest; /* cell */
} air_pixels;

static inline int pixel_of_place(int32_t place) {
    return tile_index(place & 255, place >> 16);
}

/* What the lattice leaves in doubt about a light. */
typedef struct share_doubts {
    alignas(64) float tolerance[TILE_PLANE]; /* the error in each pixel's lit opacity that would just show */
    float per_opacity[3][TILE_PLANE];        /* 1 over its opacity */
    float most_in_last[3][TILE_PLANE]; /* the lit opacity that its last slice can add, in fog with a shape */
    int32_t leaks[TILE_PLANE];         /* pixels that may be lit only because a ray beside them is */
    int32_t rough[TILE_PLANE];         /* those whose rays disagree by more than the tolerance */
    int leak_count, rough_count;
} share_doubts;

/* How much an error would show: a pixel has the light `seen` already, and gains `brightness` for each unit of
 * lit opacity. `seen` may be NULL for none. */
typedef struct share_contrast {
    const float *seen;
    float brightness, white;
} share_contrast;

/* What the sparse rays are close enough to see all of. */
typedef enum softness {
    NONE_SOFT,
    NOISE_SOFT,
    ALL_SOFT /* the bodies too */
} softness;

typedef struct march_kernels {
    /* Adds the next chunk, for whose steps `depths` must have room. Returns whether any ray can still gather
     * light beyond it. */
    bool (*chunk)(froxels *table, const slice_plan plans[CHUNK_SLICES], softness soft);
} march_kernels;

typedef struct froxel_kernels {
    /* The table must be marched as far as the pixels lie. This one completes `tau`. */
    void (*shape)(const froxels *table, air_pixels *pixels);

    /* The mean colour of each pixel's fog, in one channel. */
    void (*tint)(const froxels *table, const air_pixels *pixels, int channel, float *tint);

    /* The share of each pixel's fog that a light reaches, in one channel. */
    void (*share)(const froxels *table, const froxel_light *light, const air_pixels *pixels, int channel,
                  const share_contrast *contrast, float *share, share_doubts *doubts);
} froxel_kernels;
