#include "scene/camera.h"

#include "core/arguments.h"
#include "core/numeric.h"

#include <string.h>

brume_camera brume_camera_defaults(void) {
    return (brume_camera){
        .look_at = {0, 0, -1}, .up = {0, 1, 0}, .fov = 60, .ortho_height = 2, .far_plane = INFINITY};
}

brume_status brume_camera_set_matrix(brume_camera *camera, const double matrix[16], brume_axes axes,
                                     brume_error *error) {
    const double tolerance = 0.01; /* poses are often saved with three decimals */
    if (!camera || !matrix)
        return FAIL_INVALID(error, "the camera and its matrix must not be NULL");
    if ((unsigned)axes > BRUME_AXES_OPENCV)
        return FAIL_INVALID(error, "camera.axes %d is neither opengl nor opencv", (int)axes);
    if (!doubles_are_finite(matrix, 16))
        return FAIL_INVALID(error, "camera.matrix must be finite");
    if (fabs(matrix[12]) + fabs(matrix[13]) + fabs(matrix[14]) + fabs(matrix[15] - 1) > 1e-4)
        return FAIL_INVALID(error, "camera.matrix must have 0, 0, 0, 1 as its last row: is it transposed?");
    affine pose;
    memcpy(pose.rows, matrix, sizeof pose.rows);
    const dvec3 x = dvec3_normalize(affine_column(&pose, 0)), y = dvec3_normalize(affine_column(&pose, 1)),
                z = dvec3_normalize(affine_column(&pose, 2));
    const double volume = dvec3_dot(x, dvec3_cross(y, z));
    if (fabs(dvec3_dot(x, y)) > tolerance || fabs(dvec3_dot(y, z)) > tolerance ||
        fabs(dvec3_dot(z, x)) > tolerance || !(fabs(volume) > 0.5))
        return FAIL_INVALID(error, "camera.matrix is no rotation: its axes are not at right angles");
    if (volume < 0)
        return FAIL_INVALID(error, "camera.matrix is no rotation: it mirrors");
    const double sign = axes == BRUME_AXES_OPENGL ? 1 : -1;
    dvec3_store(camera->position, affine_column(&pose, 3));
    dvec3_store(camera->look_at, dvec3_sub(affine_column(&pose, 3), dvec3_scale(z, sign)));
    dvec3_store(camera->up, dvec3_scale(y, sign));
    return BRUME_OK;
}

static brume_status resolve_axes(const brume_camera *camera, camera_frame *frame, brume_error *error) {
    if (!doubles_are_finite(camera->position, 3) || !doubles_are_finite(camera->look_at, 3) ||
        !doubles_are_finite(camera->up, 3))
        return FAIL_INVALID(error, "camera.position, look_at and up must be finite");
    frame->position = dvec3_from(camera->position);
    frame->forward = dvec3_normalize(dvec3_sub(dvec3_from(camera->look_at), frame->position));
    const dvec3 up = dvec3_normalize(dvec3_from(camera->up));
    if (!(dvec3_length(frame->forward) > 0.5))
        return FAIL_INVALID(error, "camera.look_at must differ from camera.position");
    if (!(dvec3_length(up) > 0.5))
        return FAIL_INVALID(error, "camera.up must not be zero");

    dvec3 right = dvec3_cross(frame->forward, up);
    if (dvec3_length(right) < 1e-9) {
        const dvec3 top = fabs(up.z) < 0.9 ? (dvec3){0, 0, dvec3_dot(frame->forward, up)} : (dvec3){0, 1, 0};
        right = dvec3_cross(frame->forward, top);
    }
    frame->right = dvec3_normalize(right);
    frame->down = dvec3_cross(frame->forward, frame->right);
    return BRUME_OK;
}

static brume_status resolve_lens(const brume_camera *camera, camera_frame *frame, brume_error *error) {
    frame->center_x = frame->width / 2.0;
    frame->center_y = frame->height / 2.0;
    switch (camera->projection) {
    case BRUME_PROJECTION_PERSPECTIVE:
        if (!(camera->fov > 0 && camera->fov < 180))
            return FAIL_INVALID(error, "camera.fov is %g, but must be between 0 and 180", camera->fov);
        frame->focal_x = frame->focal_y = frame->center_y / tan_degrees(camera->fov / 2);
        return BRUME_OK;
    case BRUME_PROJECTION_ORTHOGRAPHIC:
        if (!(camera->ortho_height > 0 && isfinite(camera->ortho_height)))
            return FAIL_INVALID(error, "camera.ortho_height is %g, but must be above 0",
                                camera->ortho_height);
        frame->focal_x = frame->focal_y = frame->height / camera->ortho_height;
        frame->orthographic = true;
        return BRUME_OK;
    case BRUME_PROJECTION_INTRINSICS:
        if (!doubles_are_finite(camera->intrinsics, 4) || camera->intrinsics[0] <= 0 ||
            camera->intrinsics[1] <= 0)
            return FAIL_INVALID(error, "camera.intrinsics must be finite, with fx and fy above 0");
        frame->focal_x = camera->intrinsics[0];
        frame->focal_y = camera->intrinsics[1];
        frame->center_x = camera->intrinsics[2] + 0.5;
        frame->center_y = camera->intrinsics[3] + 0.5;
        return BRUME_OK;
    }
    return FAIL_INVALID(error, "camera.projection %d is not a projection", (int)camera->projection);
}

static brume_status check_aperture(const brume_camera *camera, brume_error *error) {
    if (!(camera->aperture >= 0 && isfinite(camera->aperture)))
        return FAIL_INVALID(error, "camera.aperture is %g, but must be finite, and at least 0",
                            camera->aperture);
    if (!(camera->focus >= 0))
        return FAIL_INVALID(error, "camera.focus is %g, but must not be negative", camera->focus);
    if (camera->aperture > 0 && camera->projection == BRUME_PROJECTION_ORTHOGRAPHIC)
        return FAIL_INVALID(error, "camera.aperture needs a perspective camera, not an orthographic one");
    return BRUME_OK;
}

brume_status camera_resolve(const brume_camera *camera, int32_t width, int32_t height, camera_frame *frame,
                            brume_error *error) {
    TRY(CHECK_RESERVED(camera, "camera", error));
    TRY(check_aperture(camera, error));
    if (!(camera->near_plane >= 0 && camera->near_plane < camera->far_plane))
        return FAIL_INVALID(error, "camera.near (%g) must be at least 0 and less than camera.far (%g)",
                            camera->near_plane, camera->far_plane);
    *frame = (camera_frame){
        .near_plane = camera->near_plane, .far_plane = camera->far_plane, .width = width, .height = height};
    TRY(resolve_axes(camera, frame, error));
    return resolve_lens(camera, frame, error);
}

pixel_rays camera_rays(const camera_frame *frame) {
    pixel_rays rays = {.center_x = (float)frame->center_x,
                       .center_y = (float)frame->center_y,
                       .orthographic = frame->orthographic};
    dvec3_store_floats(rays.forward, frame->forward);
    dvec3_store_floats(rays.per_x, dvec3_scale(frame->right, 1 / frame->focal_x));
    dvec3_store_floats(rays.per_y, dvec3_scale(frame->down, 1 / frame->focal_y));
    return rays;
}

camera_frame camera_reduced(const camera_frame *frame, int32_t factor) {
    camera_frame reduced = *frame;
    reduced.focal_x /= factor;
    reduced.focal_y /= factor;
    reduced.center_x /= factor;
    reduced.center_y /= factor;
    reduced.width = (frame->width + factor - 1) / factor;
    reduced.height = (frame->height + factor - 1) / factor;
    return reduced;
}

camera_frame camera_upright(const camera_frame *frame, brume_up up) {
    camera_frame turned = *frame;
    turned.position = world_to_upright(up, frame->position);
    turned.right = world_to_upright(up, frame->right);
    turned.down = world_to_upright(up, frame->down);
    turned.forward = world_to_upright(up, frame->forward);
    return turned;
}
