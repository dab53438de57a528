/* How much of a light reaches some points, on surfaces or in the air.
 *
 * Each light has a shadow map with no bounds, at every texel size that is a power of two. A page of it is
 * drawn when a query first needs it, by the thread that does. So what nobody asks about costs nothing, and
 * the frame needs no barrier. An answer never depends on the queries that came before it. */
#pragma once

#include "core/context.h"
#include "kernels/raster/draw.h"
#include "kernels/shade/surface.h"
#include "kernels/shadow/query.h"
#include "raster/rasterizer.h"
#include "scene/camera.h"
#include "scene/scene.h"

#include <stdatomic.h>

/* Lights by number. The scene's light i is SHADOW_FIRST_LAMP + i, whether or not it asks for shadows. */
enum {
    SHADOW_SUN,
    SHADOW_SKY,
    SHADOW_SKY_BEHIND, /* from the opposite direction */
    SHADOW_FIRST_LAMP
};

typedef struct shadow_settings {
    dvec3 to_sun;     /* of unit length */
    double sun_angle; /* the diameter that penumbras are estimated for, in degrees */
    dvec3 to_sky;     /* of unit length, or zero if SHADOW_SKY is not asked about */
    double sky_reach; /* only what is within about this many metres hides the sky; may be infinite */
    /* When there are several passes, each has the lamps at other places within their radii. */
    int32_t pass, passes;
    raster_detail detail; /* the camera's, so that casters match receivers */
} shadow_settings;

/* All zeros is ready for use, as for the reader. Each call that returns false has run out of memory. */
typedef struct shadow_map {
    const kernel_set *kernels;
    const brume_scene *scene;
    camera_frame camera;
    shadow_lens lens;
    raster_detail detail;
    uint32_t pass;
    uint64_t starts;             /* so far */
    struct shadow_light *lights; /* two for each: for surfaces, and for the air */
    size_t light_capacity;
    struct page_cache *pages;
    const float *first_pages; /* the array that it started with */
} shadow_map;

/* One thread's way into a map. */
typedef struct shadow_reader {
    shadow_map *map;
    struct shadow_scratch *scratch;
    uint64_t starts;   /* the map's, when it last started on it */
    double drawing_ms; /* a running total */
} shadow_reader;

void shadow_map_release(shadow_map *map);
void shadow_reader_release(shadow_reader *reader);

/* Forgets every page, and draws nothing yet. Readers must then start again, which otherwise does nothing. */
bool shadow_map_start(shadow_map *map, const kernel_set *kernels, const brume_scene *scene,
                      const camera_frame *camera, const shadow_settings *settings);
bool shadow_reader_start(shadow_reader *reader, shadow_map *map);

/* Sets the receivers' `patch`, which serves for every light. */
void shadow_fit_patch(const shadow_map *map, shadow_receivers *receivers, flat_patch *room);

/* The filtered share of the light that reaches each receiver, from 0 to 1. Like the next, it writes whole
 * vectors. */
bool shadow_on_surfaces(shadow_reader *reader, size_t light, const shadow_receivers *receivers, float *share);

/* Where the solid surface nearest to the light lies on the light's line through each probe, unfiltered. For a
 * directional light that is its height toward the light from the camera, or -infinity for none. For another
 * lamp it is its distance from the lamp, or +infinity. */
bool shadow_find_occluders(shadow_reader *reader, size_t light, const shadow_probes *probes,
                           float *occluders);

/* A box around the scene, from the camera, in any three axes: the rows of `axes`, which has no translation.
 */
static inline box shadow_caster_bounds(const shadow_map *map, const affine *axes) {
    const box bounds = map->scene->bounds;
    return box_is_empty(bounds)
               ? bounds
               : box_transform(
                     box_around(dvec3_sub(box_center(bounds), map->camera.position), box_extent(bounds)),
                     axes);
}
