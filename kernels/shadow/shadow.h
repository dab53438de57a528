/* Looking up the sun's shadow map. src/shadow/shadow_layout.c says how it is laid out. */
#pragma once

#include "kernels/rays.h"
#include "kernels/shade/surface.h"

enum {
    SHADOW_LEVELS = 16,
    SHADOW_TAPS = 4,
    /* A page is a tile in row order. Pages overlap, so that a filter's taps always lie in one of them. */
    SHADOW_PAGE_STEP = TILE_SIZE - (SHADOW_TAPS - 1),
    PAGE_MISSING = -1,
};

typedef struct shadow_layout {
    pixel_rays rays;
    float axes[3][3];   /* right, down and along the light */
    int first_exponent; /* the exponent bits of the depths that level 0 serves; each next level has the next
                         */
    int level_count;
    /* In each level, a point lands on texel axes * point / texel + center. */
    float texel[SHADOW_LEVELS], inverse_texel[SHADOW_LEVELS], center[2][SHADOW_LEVELS];
    int32_t pages[2][SHADOW_LEVELS], first_page[SHADOW_LEVELS];
} shadow_layout;

/* Where each fragment of a batch falls, and the depth keys that its own surface has around there. */
typedef struct shadow_taps {
    alignas(64) int32_t page[BATCH_PLANE]; /* page 0 is no level's: it stands in where the sun cannot reach */
    int32_t in_page[BATCH_PLANE];          /* where the first tap is, in bytes */
    uint32_t offset[BATCH_PLANE];          /* and among all pages */
    float fraction[2][BATCH_PLANE], depth[BATCH_PLANE], slope[2][BATCH_PLANE];
} shadow_taps;

typedef struct shadow_kernels {
    /* Fills in all but `offset`. */
    void (*locate)(const shadow_layout *layout, const surface_batch *batch, shadow_taps *taps);

    /* Fills that in from each page's byte offset. False when one that the taps need is PAGE_MISSING. */
    bool (*find_pages)(shadow_taps *taps, int count, const int32_t *page_offsets);

    /* Fills in `sunlit`. */
    void (*filter)(const shadow_taps *taps, const float *pages, surface_batch *batch);

    void (*store_page)(const visibility *tile, float page[TILE_PIXELS]);
} shadow_kernels;
