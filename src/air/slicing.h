/* Where a frame's rays are cut into slices, and how finely each slice is marched. */
#pragma once

#include "kernels/air/froxels.h"
#include "scene/box.h"
#include "scene/camera.h"

/* The pixels and depths within which something lies. */
typedef struct view_bounds {
    double left, top, right, bottom, front, back;
} view_bounds;

/* Of the box with that centre and those three half sides, from the camera. */
view_bounds view_bounds_of(const camera_frame *camera, dvec3 center, const dvec3 halves[3]);
view_bounds view_bounds_of_body(const camera_frame *camera, const air_body *body);

static inline bool view_bounds_touch_tile(const view_bounds *b, int32_t x, int32_t y) {
    return b->back > 0 && b->right >= x && b->left <= x + TILE_SIZE + 1 && b->bottom >= y &&
           b->top <= y + TILE_SIZE + 1;
}

/* Where the ray at a corner of the lattice is at a depth of 1, from the view's axis. */
dvec3 corner_side(const camera_frame *camera, int corner);

/* Of all its rays up to that depth, from the eye. */
box lattice_bounds(const camera_frame *camera);

/* The most metres that a ray covers in a metre of depth. */
double longest_ray(const camera_frame *camera);

/* `casters` is a box around the scene, from the camera, and may be empty. No shadow is nearer than
 * `lit_depth`. `brightness` is that of opaque fog in the suns' light, over white. */
void slices_make(air_slices *slices, const medium *air, const camera_frame *camera, box casters,
                 double lit_depth, double brightness, int lattice_shift);

/* Cuts the slices of each chunk into 2^grade. The last chunk's grade must be 0. The noise fades
 * just as before, or it would show seams. */
void slices_refine(air_slices *fine, const air_slices *coarse, const int grades[COARSE_CHUNKS]);

/* `bounds` are those of each body. */
slice_plan slices_plan(const air_slices *slices, int slice, const medium *air, body_set bodies,
                       const view_bounds *bounds);

/* For rays from one eye that are `angle` apart. */
softness slices_softness(const air_slices *slices, int slice, const medium *air, body_set bodies,
                         double angle);
