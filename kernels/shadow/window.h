/* Finding the square of texels around each point. */
#pragma once

#include "kernels/shadow/projection.h"

typedef struct shadow_windows {
    alignas(64) int32_t place[SHADOW_PLANE];
    float fraction[2][SHADOW_PLANE]; /* how far the point is past the last texel before the window's middle */
    int32_t in_page[SHADOW_PLANE];   /* where the window's first texel is */
    uint32_t first[SHADOW_PLANE];    /* and among all pages */
    int32_t page[SHADOW_PLANE];      /* the page's start, with its flags */
    int32_t flat[SHADOW_PLANE];      /* the start of a flat page, for which `page` is the empty one; or 0 */
    bool has_panes;
} shadow_windows;

typedef struct window_kernels {
    /* Fills in the first three, for windows of `size` texels. Like the next, it takes the points' `layers`
     * apart, so that they can be looked up at any level. */
    void (*locate)(const shadow_projection *projection, const shadow_points *points, const int32_t *layers,
                   int size, shadow_windows *windows);

    /* Fills in the rest, unless it lists some pages as `missing`, perhaps twice. Returns how many. */
    int (*find_pages)(const page_table *table, int32_t light, const int32_t *layers, int count,
                      shadow_windows *windows, page_key missing[SHADOW_BATCH]);

    /* Each window's first key. */
    void (*read)(const shadow_windows *windows, int count, const float *pages, float *keys);
} window_kernels;
