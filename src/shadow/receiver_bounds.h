/* How low on a directional light's line the surfaces that read a page can lie. Casters below that are left
 * out of it. Under a low sun they are most of the scene, and would be drawn again at every level. */
#pragma once

#include "core/space.h"
#include "scene/camera.h"

/* The points that are along `axes[2]` from a rectangle in the other two, all in metres from the camera. */
typedef struct light_column {
    const dvec3 *axes;
    double center[2], extent[2];
} light_column;

/* No point of the column that is in view between two planar depths is lower. May be -infinity. */
double lowest_in_view(const light_column *column, const camera_frame *camera, double front, double back);
