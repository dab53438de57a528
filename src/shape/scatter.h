/* Seeded placements that stand on a terrain: forests, rocks, grass. */
#pragma once

#include "core/space.h"
#include "shape/terrain.h"

/* Each pair is a lowest and a highest value. Lengths are in the terrain's own space. */
typedef struct scatter_options {
    int32_t count;    /* default 1000 */
    uint32_t seed;    /* default 1; the same options give the same placements */
    float x[2], z[2]; /* the area to fill; default infinite, which is the whole terrain */
    float height[2];  /* of the ground, in metres; default infinite */
    float slope[2];   /* of the ground, in degrees; default 0 to 35 */
    float scale[2];   /* default 0.8 to 1.2 */
    float clumping;   /* 0..1, from an even spread (default) to groves with empty clearings between */
    float clump_size; /* metres across a grove; default 80 */
    float align;      /* 0..1, from upright (default) to square on the ground */
} scatter_options;

scatter_options scatter_defaults(void);

/* Gives `count` transforms, to free(). Each scales, turns at random about Y, and puts the origin on the
 * ground. Fails when the limits leave almost no ground. */
brume_status scatter_place(brume_context *context, const terrain *ground, const scatter_options *options,
                           affine **placements, brume_error *error);
