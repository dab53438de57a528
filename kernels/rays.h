/* The ray through each pixel, in world axes and relative to the camera. */
#pragma once

#include <stdbool.h>

/* With side = per_x * (x - center_x) + per_y * (y - center_y), the point at planar depth z is
 * (forward + side) * z, or forward * z + side when orthographic. Pixel centres are at +0.5. */
typedef struct pixel_rays {
    float forward[3], per_x[3], per_y[3];
    float center_x, center_y;
    bool orthographic;
} pixel_rays;
