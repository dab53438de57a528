/* From points to the texels of a light's shadow map.
 *
 * A directional light's map is a plane through the camera, and a key is a height above it. A lamp's is a
 * cube, each face of which is the plane z = 1, continued past its edges; a key is 1 / z. So both are linear
 * across a flat surface, and all that follows the projection is the same for both. */
#pragma once

#include "kernels/raster/geometry.h"
#include "kernels/shadow/page.h"
#include "kernels/shadow/query.h"

enum {
    SHADOW_PLANE = SHADOW_BATCH + WIDEST_VECTOR
};

typedef struct shadow_projection {
    int32_t light;
    bool directional;
    /* A filter reads a square of texels. Pages overlap, so that it always lies in one of them. */
    int32_t window;
    /* The radius of a penumbra on the map, for each unit of key between the receiver and its blocker. */
    float spread;

    float axes[3][3]; /* across, down and toward a directional light */
    /* The camera's place along the first two, as a sum of two floats. It holds texels still in the world, or
     * edges would crawl. */
    float eye[2][2];
    /* With a limited reach, heights are cut into slabs, and a point's page has only what is near its slab. */
    float slabs_per_metre, slab_phase;

    float origin[3],
        center[3]; /* from the camera: where a lamp is in this pass, and where it is on average */
} shadow_projection;

static inline int32_t page_step(const shadow_projection *projection) {
    return TILE_SIZE + 1 - projection->window;
}

/* Points on a map, packed together. */
typedef struct shadow_points {
    alignas(64) float at[2][SHADOW_PLANE];
    float texel[SHADOW_PLANE];
    int32_t part[SHADOW_PLANE];   /* of the layer, already shifted */
    float key[SHADOW_PLANE];      /* moved a little toward the light, for a surface */
    float slope[2][SHADOW_PLANE]; /* of the surface's key, for each texel */
    int count;
} shadow_points;

/* The window of texels around each point. */
typedef struct shadow_windows {
    alignas(64) int32_t place[SHADOW_PLANE];
    int32_t layer[SHADOW_PLANE];
    int32_t in_page[SHADOW_PLANE];   /* where its first texel is */
    uint32_t first[SHADOW_PLANE];    /* and among all pages */
    float fraction[2][SHADOW_PLANE]; /* how far the point is past the texel before the window's middle */
    int count;
} shadow_windows;

typedef struct projection_kernels {
    /* Leaves out the receivers whose `facing` is 0. */
    void (*receivers)(const shadow_projection *projection, const shadow_lens *lens,
                      const shadow_receivers *receivers, shadow_points *points);

    /* Takes a value for each of those points back to its receiver, and gives the others 0. */
    void (*unpack)(const shadow_receivers *receivers, const float *packed, float *unpacked);

    /* Fills in no keys or slopes. */
    void (*probes)(const shadow_projection *projection, const shadow_probes *probes, shadow_points *points);

    /* Fills in all but `first`, for windows of `size` texels. */
    void (*locate)(const shadow_projection *projection, const shadow_points *points, int size,
                   shadow_windows *windows);

    /* Fills that in. Returns how many keys it has listed in `missing` instead, some perhaps twice. */
    int (*find_pages)(const page_table *table, int32_t light, shadow_windows *windows,
                      page_key missing[SHADOW_BATCH]);

    /* From windows of one texel, what shadow_find_occluders gives. */
    void (*occluders)(const shadow_projection *projection, const shadow_probes *probes,
                      const shadow_windows *windows, const float *pages, float *occluders);
} projection_kernels;
