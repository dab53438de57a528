/* Painting a sky into a tile. */
#pragma once

#include "kernels/rays.h"
#include "kernels/sky/cubemap.h"
#include "kernels/tile.h"

/* The procedural sky. Its four colours are square roots, and each `sharpness` is the k of falloff(). */
typedef struct sky_gradient {
    float zenith[3], horizon[3], ground[3], glow[3];
    float sun_direction[3], sun_color[3];
    float horizon_sharpness, glow_sharpness, halo_sharpness;
    float disc_center, disc_slope; /* the disc is saturate(disc_center - disc_slope * haversine) */
} sky_gradient;

/* An equirectangular image. Its texels are like a cubemap's, and its border wraps around. */
typedef struct panorama_texels {
    float *rgb;
    int32_t width, height; /* without the border */
} panorama_texels;

typedef enum sky_form {
    SKY_FLAT,
    SKY_GRADIENT,
    SKY_PANORAMA,
    SKY_CUBE,
} sky_form;

typedef struct sky_source {
    sky_form form;
    union {
        float color[3];
        sky_gradient gradient;
        panorama_texels panorama;
        cubemap_texels cube;
    };
} sky_source;

/* A sky as one frame sees it. */
typedef struct sky_painter {
    sky_source source;
    pixel_rays rays; /* in the sky's own frame */
    float intensity;
} sky_painter;

typedef struct sky_kernels {
    /* Paints `blocks` of the tile whose top left pixel is (x, y). With a `depth` plane, it paints only the
     * pixels where that is +infinity, and the rest keep their colour. With NULL it paints them all. */
    void (*paint)(const sky_painter *painter, int32_t x, int32_t y, const block_set *blocks,
                  const float *depth, float color[3][TILE_PLANE]);
} sky_kernels;
