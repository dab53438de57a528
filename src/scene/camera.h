/* A camera resolved for one image size. */
#pragma once

#include "core/space.h"
#include "kernels/rays.h"

#include <brume/camera.h>

/* A point at (x, y, z) along right, down and forward lands on (focal_x * x / z + center_x, likewise y), or
 * the same without `/ z` when orthographic. The first pixel's centre is (0.5, 0.5). */
typedef struct camera_frame {
    dvec3 position, right, down, forward;
    double focal_x, focal_y, center_x, center_y;
    double near_plane, far_plane;
    int32_t width, height;
    bool orthographic;
} camera_frame;

brume_status camera_resolve(const brume_camera *camera, int32_t width, int32_t height, camera_frame *frame,
                            brume_error *error);

pixel_rays camera_rays(const camera_frame *frame);
