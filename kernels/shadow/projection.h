/* From points in the world to points on a light's shadow map.
 *
 * A directional light's map is a plane through the camera, and a key is a height above it. A lamp's is a
 * cube, each face of which is the plane z = 1, continued past its edges; a key is 1 / z. So both are linear
 * across a flat surface, and all that follows the projection is the same for both. */
#pragma once

#include "kernels/shadow/page.h"
#include "kernels/shadow/query.h"

enum {
    POINT_GROUP = WIDEST_VECTOR,
    SHADOW_PLANE = SHADOW_BATCH + WIDEST_VECTOR
};

/* A directional light's texels stay well above the rounding of a point, which also keeps a page's number
 * within 16 bits. */
static const float FINEST_PER_METRE = 0x1p-19F, FINEST_TEXEL = 0x1p-60F, COARSEST_TEXEL = 0x1p60F;
static const float FINEST_ANGLE = 0x1p-14F, COARSEST_ANGLE = 0x1p-6F; /* a lamp's */

typedef struct shadow_projection {
    int32_t light;
    bool directional, in_air;
    /* The radius of a penumbra on the map, for each unit of key between the receiver and its blocker. */
    float spread;
    float highest; /* no caster has a larger key */

    float axes[3][3]; /* across, down and toward a directional light */
    /* The camera's place along the first two, as a sum of two floats. It holds texels still in the world, or
     * edges would crawl. */
    float eye[2][2];
    /* With a limited reach, heights are cut into slabs, and a point's page has only what is near its slab. */
    float slabs_per_metre, slab_phase;

    float origin[3],
        center[3]; /* from the camera: where a lamp is in this pass, and where it is on average */
} shadow_projection;

/* The texels from one page to the next. */
static inline int32_t page_step(const shadow_projection *projection) {
    return TILE_SIZE + 1 - (projection->in_air ? 1 : projection->spread > 0 ? PCSS_WINDOW : PCF_WINDOW);
}

/* Added to places on a lamp's face, so that it starts near the start of a page at every level. */
static inline float face_offset(const shadow_projection *projection) {
    return projection->in_air ? 1 : 1.5F;
}

/* The planes of a receiver that needs an answer. Its normal is on the light's side. */
enum {
    RECEIVER_X,
    RECEIVER_Y,
    RECEIVER_DEPTH,
    RECEIVER_NORMAL,
    RECEIVER_PLANES = RECEIVER_NORMAL + 3
};

typedef struct shadow_points {
    alignas(64) float at[2][SHADOW_PLANE];
    int32_t layer[SHADOW_PLANE]; /* 0 for a point that needs no page */

    /* The rest is for surfaces, whose points are lifted off them. Lengths on the map are in texels. */
    float lift[2][SHADOW_PLANE], slope[2][SHADOW_PLANE];
    float key[SHADOW_PLANE], surface_key[SHADOW_PLANE];
    float unit[SHADOW_PLANE];     /* the change of key over a texel's width */
    int32_t grazed[SHADOW_PLANE]; /* negative where texels may look stretched */
    float receivers[RECEIVER_PLANES * SHADOW_PLANE];
    const shadow_projection *projection;
    const shadow_lens *lens;
    int count;
} shadow_points;

typedef struct projection_kernels {
    /* Packs the receivers whose `facing` is not 0, and repeats the last to fill the widest vector. */
    void (*receivers)(const shadow_projection *projection, const shadow_lens *lens,
                      const shadow_receivers *receivers, shadow_points *points);

    /* Takes a value for each of those points back to its receiver, and gives the others 0. */
    void (*unpack)(const shadow_receivers *receivers, const float *packed, float *unpacked);

    void (*probes)(const shadow_projection *projection, const shadow_probes *probes, shadow_points *points);

    /* Turns the keys that a lamp's probes found into distances from it. */
    void (*measure)(const shadow_projection *projection, const shadow_probes *probes, float *keys);
} projection_kernels;
