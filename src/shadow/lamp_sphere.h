/* Nothing inside a lamp casts a shadow. A lamp is round, and the rasterizer clips by planes. */
#pragma once

#include "shadow/shadow_light.h"

/* Clips a view from inside the lamp by a plane that touches it. Returns whether the view is so narrow that
 * the plane stays near the lamp all over it. */
bool lamp_clip_view(const shadow_light *lamp, raster_view *view);

/* The depth in that view past which nothing is inside. */
static inline float lamp_depth(const shadow_light *lamp, const raster_view *view) {
    return (float)MAX(lamp->radius - dvec3_dot(lamp->shift, dvec3_from(view->axes[2])), 1e-20);
}
