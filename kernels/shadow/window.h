/* Finding the square of texels around each point. */
#pragma once

#include "kernels/shadow/projection.h"

enum {
    RECENT_PAGES = 16
};

/* A direct-mapped cache of a page table, which all lanes look up at once. All zeros is empty. */
typedef struct recent_pages {
    alignas(64) int32_t place[RECENT_PAGES];
    int32_t layer[RECENT_PAGES], light[RECENT_PAGES], start[RECENT_PAGES];
} recent_pages;

typedef struct shadow_windows {
    alignas(64) int32_t place[SHADOW_PLANE];
    float fraction[2][SHADOW_PLANE]; /* how far the point is past the last texel before the window's middle */
    int32_t in_page[SHADOW_PLANE];   /* where the window's first texel is */
    uint32_t first[SHADOW_PLANE];    /* and among all pages */
    int32_t entry[SHADOW_PLANE];     /* the page's start, with its flags */
    int32_t page[SHADOW_PLANE];      /* the same, but the empty page's in place of a flat one's */
    recent_pages recent;             /* lasts as long as the table */
    bool has_panes, has_texels;
} shadow_windows;

/* Points are looked up at any level, so their layers come apart from them. So does a bit for each group of
 * them that has a layer: the windows of the others are left as they were. */
typedef struct window_request {
    const int32_t *layers;
    uint32_t groups;
    int count;
} window_request;

static inline window_request all_windows(const shadow_points *points) {
    return (window_request){points->layer, (1U << padded_count(points->count) / POINT_GROUP) - 1,
                            points->count};
}

typedef struct window_kernels {
    /* Fills in the first three, for windows of `size` texels. */
    void (*locate)(const shadow_projection *projection, const shadow_points *points, window_request request,
                   int size, shadow_windows *windows);

    /* Fills in the rest, unless it lists some pages as `missing`, perhaps twice. Returns how many. */
    int (*find_pages)(const page_table *table, int32_t light, window_request request, shadow_windows *windows,
                      page_key missing[SHADOW_BATCH]);

    /* For the air, in place of both: the key of the texel under each point, unless it lists pages likewise.
     */
    int (*read)(const shadow_projection *projection, const shadow_points *points, const page_table *table,
                const float *pages, float *keys, page_key missing[SHADOW_BATCH]);
} window_kernels;
