/* The light that a point or spot lamp scatters along rays.
 *
 * Samples are spaced by about the angle that the lamp sees, which cancels the inverse square (Kulla and
 * Fajardo, 2012), and placed by Gauss and Legendre's rule, so that a few give a result with no noise. */
#pragma once

#include "kernels/air/epipolar.h"
#include "kernels/shade/lamp.h"

enum {
    MOST_NODES = 48
};

/* A rule on 0 to 1. Node i stands for the stretch between `bounds` i and i + 1, which is its weight. */
typedef struct quadrature {
    int count;
    float nodes[MOST_NODES], weights[MOST_NODES], bounds[MOST_NODES + 1];
} quadrature;

typedef struct halo_lamp {
    lamp light;
    const quadrature *rule, *rough_rule; /* the second is for rays that cross a shadow, or the lamp */
    const quadrature *far_rule;          /* in fog with a shape, for the stretches far from the lamp */
    const epipolar_rows *shadows;        /* or NULL */
    float widening;                      /* of the stretch that has most of the nodes */
} halo_lamp;

/* Rays through some pixels of a tile. The inputs are padded to a whole vector. */
typedef struct halo_rays {
    alignas(64) float x[LATTICE_RAYS];
    float y[LATTICE_RAYS], depth[LATTICE_RAYS];
    float light[3][LATTICE_RAYS];

    /* Each one's air_ray and layers_on_ray. */
    float origin[3][LATTICE_RAYS], direction[3][LATTICE_RAYS];
    float length[LATTICE_RAYS], first[LATTICE_RAYS], inverse_length[LATTICE_RAYS];
    float layers[2][4][LATTICE_RAYS];

    /* Where the current lamp is sampled. */
    float height[LATTICE_RAYS], first_w[LATTICE_RAYS], span[LATTICE_RAYS];

    float from[LATTICE_RAYS], to[LATTICE_RAYS]; /* the depths between which the current lamp shines */
    float away[LATTICE_RAYS];                   /* from its axis: see find_rows */
    int32_t last_cell[LATTICE_RAYS];
    epipolar_rays shadows;
    int count;
} halo_rays;

typedef struct halo_kernels {
    /* Works out what all the lamps share, and clears the light. */
    void (*aim)(const medium *air, halo_rays *rays);

    /* Fills in `from` and `to`, and with shadows the range of rows that `add` will read. False if the lamp
     * reaches no ray. */
    bool (*clip)(const medium *air, const halo_lamp *source, halo_rays *rays);
    void (*add)(const froxels *table, const halo_lamp *source, halo_rays *rays);
} halo_kernels;
