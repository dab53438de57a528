/* Rendering a scene into a caller's buffers. Include <brume/brume.h>. */
#ifndef BRUME_RENDER_H
#define BRUME_RENDER_H

#include "scene.h"
#include "view.h"

typedef struct brume_stats {
    double frame_ms;  /* the whole call */
    double serial_ms; /* the part of it outside the parallel loops */

    /* Stages overlap, tile by tile, so each is its time summed over the threads, divided by their count. */
    double cull_ms, raster_ms, shadow_ms, shade_ms, fog_ms, output_ms;

    uint64_t triangles;            /* in the scene */
    uint64_t triangles_in_view;    /* in meshlets that may be on screen and face the camera */
    uint64_t triangles_rasterized; /* not culled as hidden, averted or too small; once for each tile */
    uint64_t triangles_shaded;     /* seen in the end; once for each tile */
    uint64_t reserved[16];
} brume_stats;

typedef struct brume_target {
    brume_image color;  /* any colour format; its size is the frame's */
    brume_image depth;  /* optional BRUME_FORMAT_FLOAT: planar metres to the nearest opaque sample, or +inf */
    brume_stats *stats; /* optional */
    uint64_t reserved[16];
} brume_target;

BRUME_API brume_target brume_target_defaults(void);

/* Renders one frame. The context keeps its memory for the next, and nothing that depends on the camera. */
BRUME_API brume_status brume_render(brume_context *context, const brume_scene *scene, const brume_view *view,
                                    const brume_target *target, brume_error *error);

#endif
