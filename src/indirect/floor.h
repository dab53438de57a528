/* The shadow on a view's floor. It comes from the scene's outline as seen from above and from below, so it is
 * the same from every camera, and in every pass. */
#pragma once

#include "core/context.h"
#include "kernels/indirect/floor.h"
#include "kernels/raster/draw.h"
#include "scene/box.h"
#include "scene/camera.h"

typedef struct floor_shadow {
    floor_map map;
    float hidden[FLOOR_SIZE][FLOOR_SIZE];
    const kernel_set *kernels;
    brume_up up;
    dvec3 corner;         /* upright: the centre of the first texel */
    double texel, margin; /* metres; the shadow ends this far from the scene */
    raster_view views[2]; /* from below, and from above */
} floor_shadow;

/* NULL when memory runs out. Release it with free(). */
floor_shadow *floor_shadow_create(void);

/* False when the scene casts no shadow. Otherwise each tile of both views must be given its planar depths. */
bool floor_shadow_start(floor_shadow *f, const brume_view *view, box bounds, raster_detail detail);
void floor_shadow_put_depth(floor_shadow *f, const raster_view *side, int32_t x, int32_t y,
                            const float *depth);
void floor_shadow_finish(floor_shadow *f, brume_context *context, float darkest);

floor_view floor_shadow_view(const floor_shadow *f, const camera_frame *camera);
