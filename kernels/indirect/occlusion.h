/* Ambient occlusion: estimated from a picture of depths, or one pass's share of the exact value. */
#pragma once

#include "kernels/shadow/query.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Each texel of a square this wide searches another direction, and a blur then averages them. */
    OCCLUSION_PHASES = 4,
    OCCLUSION_TAPS = 16,
};

/* The depths of a texel that shows no surface, and of one outside the picture. Their squares are still
 * finite. */
#define OCCLUSION_NOTHING 1e18F
#define OCCLUSION_OUTSIDE 2e18F

#define TAP_GROWTH 1.5F

/* The texels that one texel looks at, in both senses of one direction. */
typedef struct occlusion_slice {
    float direction[2];
    struct occlusion_tap {
        int32_t x, y;
        float distance; /* in texels: each is TAP_GROWTH times the last */
    } taps[2][OCCLUSION_TAPS];
    int count;
} occlusion_slice;

/* A smaller picture of the frame. In each plane but `result`, a row is split into one run for each x % 4, so
 * that the texels that search alike are side by side, and a tap is a plain load. */
typedef struct occlusion_map {
    float *depth; /* planar; OCCLUSION_OUTSIDE in the gaps between runs, and in two rows above and below */

    /* These reach `margin` texels past each side, and `front` is OCCLUSION_OUTSIDE beyond that. They are the
     * depths between which each texel's object lies, and how its front's changes across and down: in
     * perspective, as a share of itself. */
    float *front, *back, *slope[2];

    float *rough;     /* the hidden share, blurred across but not yet down */
    float *smooth;    /* then blurred down, and widely across */
    uint32_t *result; /* in row order: the depth's bits, with the hidden share in place of the lowest byte */
    int32_t width, height, margin;
    int32_t run, run_stride, result_stride; /* a run's length is a whole number of vectors */
    int32_t blur_step;                      /* between the wide blur's taps */
    float texels_per_pixel;
    float center[2], inverse_focal[2];
    float radius, strength;
    bool orthographic;
    occlusion_slice slices[OCCLUSION_PHASES][OCCLUSION_PHASES];
} occlusion_map;

static inline ptrdiff_t occlusion_index(const occlusion_map *map, int32_t x, int32_t y) {
    return ((ptrdiff_t)y * OCCLUSION_PHASES + (x & (OCCLUSION_PHASES - 1))) * map->run_stride + (x >> 2);
}

/* The lines to the sky that a frame's passes try, one each. */
typedef struct sky_lines {
    const float (*all)[3];
    int32_t count, current;
} sky_lines;

/* Of the texels that show a surface: how many there are, and the sum of their depths' bits. */
typedef struct depth_census {
    uint64_t count, bits;
} depth_census;

typedef struct survey_kernels {
    /* Copies a tile of depths into `front` or `back`. (x, y) is its first texel. */
    void (*put)(const occlusion_map *map, int32_t x, int32_t y, const float *tile, float *plane);

    /* Once `front` is whole, these fill a row of `slope` and of `depth`. */
    void (*find_slopes)(const occlusion_map *map, int32_t y);
    depth_census (*crop)(const occlusion_map *map, int32_t y);
} survey_kernels;

typedef struct horizon_kernels {
    /* Finds the share of the sky that is hidden from each texel of a row, in its own slice. */
    void (*search)(const occlusion_map *map, int32_t y, float *hidden);
} horizon_kernels;

typedef struct occlusion_kernels {
    /* These fill a row of `rough`, of `smooth` and of `result`, each once all of the last is there. The rows
     * that they are given have finite numbers in their gaps, and for a vector before. */
    void (*blur_across)(const occlusion_map *map, int32_t y, const float *hidden);
    void (*blur_down)(const occlusion_map *map, int32_t y, float *spare);
    void (*resolve)(const occlusion_map *map, int32_t y);

    /* The factor on each surface's ambient light, from the texels around it that are at its depth. */
    void (*look_up)(const occlusion_map *map, const shadow_receivers *surfaces, float *factor);

    /* How much each surface faces this pass's line, and how much it faces the other way. One is 0. */
    void (*face)(const sky_lines *lines, const shadow_receivers *surfaces, float *ahead, float *behind);

    /* A factor whose mean over the passes is the occlusion, from the light that comes along the line. */
    void (*weigh)(const sky_lines *lines, float strength, const shadow_receivers *surfaces,
                  const float *ahead, const float *behind, float *factor);
} occlusion_kernels;
