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

/* Each is of the opaque or masked surface at the pixel's centre. */
typedef enum brume_output_type {
    BRUME_OUTPUT_IDS = 0,     /* BRUME_FORMAT_UINT32: the instance's id, or 0 for nothing */
    BRUME_OUTPUT_NORMALS = 1, /* BRUME_FORMAT_RGB_FLOAT: the unit shading normal in the world, or zeros */
} brume_output_type;

typedef struct brume_output {
    brume_output_type type;
    brume_image image;
    uint64_t reserved[4];
} brume_output;

/* Called by the thread that called brume_render, after each of several passes. Returning false ends the frame
 * early, with the average of the passes so far. */
typedef bool brume_progress(void *user, int32_t passes_done, int32_t passes);

/* The images that a frame fills. There is at least one, and all have one size, which is the frame's. */
typedef struct brume_target {
    brume_image color;  /* optional, of any colour format; without it, nothing is lit or fogged */
    brume_image depth;  /* optional BRUME_FORMAT_FLOAT: planar metres to the nearest opaque sample, or +inf */
    brume_stats *stats; /* optional */
    const brume_output *outputs; /* further images, at most one of each type; default none */
    size_t output_count;
    brume_progress *progress; /* optional */
    void *progress_user;
    uint64_t reserved[12];
} brume_target;

BRUME_API brume_target brume_target_defaults(void);

/* Renders one frame. The context keeps its memory for the next, and nothing that depends on the camera. */
BRUME_API brume_status brume_render(brume_context *context, const brume_scene *scene, const brume_view *view,
                                    const brume_target *target, brume_error *error);

#endif
