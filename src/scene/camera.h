/* A camera resolved for one image size. */
#pragma once

#include "core/space.h"
#include "kernels/rays.h"

#include <brume/view.h>

/* A point at (x, y, z) along right, down and forward lands on (focal_x * x / z + center_x, likewise y), or
 * the same without `/ z` when orthographic. The first pixel's centre is (0.5, 0.5). */
typedef struct camera_frame {
    dvec3 position, right, down, forward;
    double focal_x, focal_y, center_x, center_y;
    double near_plane, far_plane;
    int32_t width, height;
    int32_t cropped_from; /* the shorter side of the picture that this is a part of, or 0 */
    bool orthographic;
} camera_frame;

brume_status camera_resolve(const brume_camera *camera, int32_t width, int32_t height, camera_frame *frame,
                            brume_error *error);

pixel_rays camera_rays(const camera_frame *frame);

/* The same view with pixels that are `factor` times as wide. It reaches past the edges if it must. */
camera_frame camera_reduced(const camera_frame *frame, int32_t factor);

/* A point or direction of the world in the axes of the sky and the fog, whose up is always +Y; and back. */
static inline dvec3 world_to_upright(brume_up up, dvec3 v) {
    return up == BRUME_UP_Z ? (dvec3){v.x, v.z, -v.y} : v;
}
static inline dvec3 upright_to_world(brume_up up, dvec3 v) {
    return up == BRUME_UP_Z ? (dvec3){v.x, -v.z, v.y} : v;
}

/* The same camera in those axes. */
camera_frame camera_upright(const camera_frame *frame, brume_up up);
