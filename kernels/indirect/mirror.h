/* What a flat mirror shows: the frame as the mirrored camera sees it, at several blurs. */
#pragma once

#include "kernels/tile.h"

#include <stddef.h>

enum {
    MIRROR_LEVELS = 9,

    /* One more level, which the blurs start from. It is level 0 at half the size, except behind things that
     * stand on the mirror. No one sees the mirror there, and a blur would bring the sky in under a wall. So
     * it repeats their feet. */
    MIRROR_SEALED = MIRROR_LEVELS
};

/* Leverage is how far what a texel shows moves when the reflected ray turns by a radian, in focal lengths.
 * That is 0 for what touches the mirror, so contacts stay sharp and still. Each number is a float with no
 * sign, 7 bits of exponent and 9 of mantissa, so that the two texels of a bilinear row are one load. */
typedef struct mirror_texel {
    uint16_t red, green, blue, leverage;
} mirror_texel;

/* Each level is half the size of the last, and is blurred as a rough mirror blurs: in streaks along the plane
 * of incidence, which are longer the more the ray grazes. */
typedef struct mirror_picture {
    mirror_texel *texels;                                 /* the first level has whole tiles */
    int32_t first[16], stride[16], width[16], height[16]; /* of each level */
    float scale[16];

    /* The rest is of the mirrored camera. The frame's pixel (x, y) is at (origin[0] - x, y - origin[1]). */
    float origin[2];
    float axes[3][3]; /* right, down and forward */
    float center[2], focal[2];
    float normal[3], distance; /* the mirror's plane, in those axes: normal . p = distance */
    float view_height;         /* of the frame, in focal lengths */
    bool orthographic;
} mirror_picture;

/* Fragments on a mirror. Each plane is padded to a whole vector. */
typedef struct mirror_rays {
    const float *x, *y;     /* in the frame */
    const float *direction; /* of unit length, in the world, as reflected: three planes, `stride` apart */
    const float *roughness;
    ptrdiff_t stride;
    int count;
} mirror_rays;

typedef struct mirror_kernels {
    /* Fills the tile of the first level whose top left pixel is (x, y), from its light and its planar depths.
     */
    void (*put)(const mirror_picture *picture, int32_t x, int32_t y, const float color[3][TILE_PLANE],
                const float *depth);

    /* Fills a tile's width of MIRROR_SEALED's columns, from `left` on. */
    void (*seal)(const mirror_picture *picture, int32_t left);

    /* Fills a row of a level from the level before. */
    void (*blur)(const mirror_picture *picture, int level, int32_t y);

    /* The light that comes back along each ray: three planes, `stride` floats apart. */
    void (*sample)(const mirror_picture *picture, const mirror_rays *rays, float *color);
} mirror_kernels;
