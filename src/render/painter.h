/* One thread's work on a tile: from the scene's triangles to its fogged light. */
#pragma once

#include "output/output.h"
#include "raster/rasterizer.h"
#include "render/frame.h"
#include "shade/shader.h"

typedef enum stage {
    STAGE_RASTER,
    STAGE_SHADE,
    STAGE_FOG,
    STAGE_OUTPUT,
    STAGE_COUNT
} stage;

/* Each call that returns NULL or false has run out of memory. */
typedef struct painter {
    rasterizer rasterizer;
    shader shader;
    tile_layer layer; /* free for other uses between calls */
    composite composite;
    alignas(64) uint32_t surfaces[TILE_PLANE];
    uint32_t pending[TILE_PLANE];

    const request *request;
    const kernel_set *kernels;
    const frame *frame;
    int32_t x, y; /* of the top left pixel of the tile that it is on */
    fog_tile *fog;

    /* Too large to clear, and mostly never touched. */
    struct blend_stack *stack;
    window_buffer *window;

    double stage_ms[STAGE_COUNT], lap_start;
} painter;

painter *painter_create(void);
void painter_destroy(painter *p);

/* Begins a loop over tiles. `f` may be NULL if nothing is to be shaded. */
bool painter_start(painter *p, const request *r, frame *f);

/* Leaves the tile's linear light in composite.sum, premultiplied. See composite for `white`. */
bool painter_paint(painter *p, float white);

/* Finds the opaque surfaces of any view, and shades nothing. */
bool painter_rasterize(painter *p, const raster_view *view);

/* Then, with one sample and a frame: finds their exact depths, and can leave their normals in composite.sum.
 */
bool painter_measure(painter *p, bool normals);

/* After either: the planar depth of each pixel's nearest opaque sample. It replaces that of composite.sum. */
float *painter_nearest_depth(painter *p);

/* The same after painter_paint or painter_measure. A lone sample has the depth that shading found, which is
 * more exact. */
const float *painter_painted_depth(painter *p);

tile_output painter_output(const painter *p);

/* Charges the time since the last lap to a stage. */
void painter_lap(painter *p, stage finished);

/* Ends a loop: adds its triangle counts, and its times multiplied by `share`. */
void painter_take_stats(painter *p, double share, brume_stats *stats);
