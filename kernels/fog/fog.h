/* The three fogs over a tile. kernels/fog/formulas.h has the formulas. */
#pragma once

#include "kernels/fog/haze.h"

#include <brume/fog.h>

typedef struct distance_model {
    bool on, radial;
    brume_fog_curve curve;
    float start, scale, opacity; /* the curve is a function of (z - start) * scale */
    float dissolve_scale;        /* 1 / dissolve, or 0 for none */
} distance_model;

/* The function (y - level) * scale + bias of a world height y. The camera is `camera` above the level. */
typedef struct height_ramp {
    float camera, scale, bias;
} height_ramp;

typedef struct height_model {
    bool on;
    height_ramp ramp; /* 0 where the fog is full, and 1 at its top */
    float color[3];   /* encoded when the blend is */
    float opacity, sky_opacity, sky_distance;
} height_model;

typedef struct layer_model {
    float falloff;
    height_ramp log_density; /* to base 2 */
} layer_model;

typedef struct atmosphere_model {
    bool on, tinted;    /* tinted: the channels' extinctions differ */
    float even_density; /* of the layers that have no falloff */
    int layer_count;    /* of the others */
    layer_model layers[2];
    float start, opacity, sky_opacity;
    float log_survival[3]; /* T = 2^(this * tau) */
    bool glows;
    float glow[3], glow_exponent;
    float sun[3]; /* right, down and forward */
} atmosphere_model;

/* A frame's fog. */
typedef struct fog_model {
    distance_model distance;
    height_model height;
    atmosphere_model atmosphere;
    bool distance_first, encoded, orthographic;

    /* The usual case, which has a faster loop: a perspective camera, and distance fog that is planar, linear,
     * opaque, and over any mist. */
    bool plain;

    /* The camera is a mirror's. The ray of the image's pixel (x, y) crosses that at the depth
     * (mirror[0] . (x, y, 1)) / (mirror[1] . (x, y, 1)). */
    bool mirrored;
    float mirror[2][3];

    float spread[2]; /* how far a ray to a depth of 1 moves right for each column, and down for each row */
    float tilt[2];   /* how far it rises for each; when orthographic, how far its origin does */
    haze_source haze, air; /* the colours of the distance fog and of the atmosphere */
} fog_model;

/* What differs from tile to tile. */
typedef struct fog_place {
    int32_t x, y; /* of its top left pixel */

    float ray[2]; /* how far right and down its first ray is at a depth of 1 */

    /* The y of that ray, as the sum of two floats: thin fog far away needs more digits than one has.
     * When orthographic, they are the y of `forward` and of `side`. */
    float rise, tilt;

    const haze_grid *haze, *air;

    /* Optional planes, in block order: the atmosphere's optical depth, and three that multiply its colour. */
    const float *tau, *tint;
} fog_place;

enum {
    MEAN_OF_CHANNELS = -1
};

typedef struct fog_kernels {
    void (*apply)(const fog_model *model, const fog_place *place, const block_set *blocks, const float *depth,
                  float color[3][TILE_PLANE]);

    /* Narrows `blocks` to those where something dissolves. `dissolve` then fades them into `empty`. */
    void (*find_dissolving)(const fog_model *model, const fog_place *place, block_set *blocks,
                            const float *depth);
    void (*dissolve)(const fog_model *model, const fog_place *place, const block_set *blocks,
                     const tile_layer *empty, tile_layer *layer);

    /* The share of each pixel that survives, in one channel or MEAN_OF_CHANNELS. */
    void (*transmittance)(const fog_model *model, const fog_place *place, const block_set *blocks,
                          const float *depth, int channel, float *out);
} fog_kernels;
