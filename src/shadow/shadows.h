/* The sun's shadow map. A page of it is drawn when shading first needs it, by the thread that does, so the
 * parts that no visible surface looks at cost nothing, and the frame needs no further barrier. */
#pragma once

#include "raster/rasterizer.h"
#include "shadow/shadow_layout.h"

#include <stdatomic.h>

/* All zeros is ready for use, as for the reader. Each call that returns false has run out of memory. */
typedef struct shadow_map {
    const kernel_set *kernels;
    const brume_scene *scene;
    shadow_layout layout;
    bin_grid grids[SHADOW_LEVELS];
    bin_set bins;
    LIST(atomic_int) states; /* each page's byte offset in `pages`, or why it has none */
    float *pages;
    int32_t page_capacity;
    atomic_int pages_wanted;
} shadow_map;

/* One thread's way into the map. */
typedef struct shadow_reader {
    rasterizer rasterizer;
    shadow_taps taps;
    LIST(int32_t) page_offsets; /* the pages that this thread has seen finished */
    double drawing_ms;
} shadow_reader;

void shadow_map_release(shadow_map *map);
void shadow_reader_release(shadow_reader *reader);

/* Lays the map out and bins its casters, on all threads. */
bool shadow_map_prepare(shadow_map *map, brume_context *context, const brume_scene *scene,
                        const camera_frame *camera, const bin_summary *seen, dvec3 to_sun);

/* How many pages a frame needs is known only when it is over. If they did not fit, shadows were left out, and
 * the tiles must be done again. */
static inline bool shadow_map_overflowed(const shadow_map *map) {
    return map->pages_wanted > map->page_capacity;
}

/* Forgets every page, and makes room for as many as were last wanted. Readers must then start again. */
bool shadow_map_clear(shadow_map *map);
bool shadow_reader_start(shadow_reader *reader, const shadow_map *map);

/* Fills in the batch's `sunlit`. */
bool shadow_map_read(shadow_map *map, shadow_reader *reader, surface_batch *batch);
