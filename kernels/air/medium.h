/* The atmosphere as a medium that has a shape. Points are in world axes, from the camera. */
#pragma once

#include "kernels/rays.h"

#include <stdint.h>

enum {
    NOISE_OCTAVES = 4
};

/* A point p is at `cell` + rows * p + `fraction` in the octave's lattice. */
typedef struct noise_octave {
    float rows[3][3], fraction[3];
    uint32_t cell[3];
    float amplitude, width; /* of a cell, in metres */
} noise_octave;

typedef struct noise_field {
    noise_octave octaves[NOISE_OCTAVES];
    float amount; /* 0 for none */
} noise_field;

typedef struct air_body {
    float center[3], axes[3][3];
    float half_size[3]; /* a sphere's radius is the first */
    float density, edge, inverse_edge;
    float color[3];
    float front;   /* no part of it has a lesser planar depth */
    float erosion; /* how many metres of its edge its own noise may take */
    noise_field noise;
    bool sphere;
} air_body;

/* Bit i is body i. */
typedef uint64_t body_set;

/* log2 of its density is log_density + gradient . p */
typedef struct air_layer {
    float log_density, gradient[3];
} air_layer;

typedef struct medium {
    pixel_rays rays;
    float start;
    float mirror[4]; /* when `mirrored`, a ray begins where it crosses this plane */
    bool mirrored;

    float even_density; /* of the layers that have no falloff */
    int layer_count;    /* of the others */
    air_layer layers[2];
    noise_field noise;
    const air_body *bodies;
    body_set all_bodies;
    body_set plain_bodies; /* those that add fog, and have no noise of their own */

    float extinction[3];
    int channels;    /* 3 when they differ in extinction or in a body's colour, and otherwise 1 */
    bool colored;    /* a body is not white */
    float brightest; /* of those colours' channels, and 1 */
    float opacity, sky_opacity;
    float anisotropy, shadowing, reach;
} medium;

static inline bool medium_is_shaped(const medium *air) {
    return air->noise.amount > 0 || air->all_bodies;
}

typedef struct medium_kernels {
    /* At `count` pixels' surfaces. Either result may be NULL. The second is the optical depth toward the sun,
     * times `shadowing`. */
    void (*sample)(const medium *air, const float to_sun[3], const float *x, const float *y,
                   const float *depth, int count, float *density, float *sun_depth);
} medium_kernels;
