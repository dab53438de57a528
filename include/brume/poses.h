/* The camera poses of a NeRF or COLMAP data set. Include <brume/io.h>. */
#ifndef BRUME_POSES_H
#define BRUME_POSES_H

#include "camera.h"

#define BRUME_MAX_CAMERA_POSES 1000000 /* in one file; a JSON one also has the limits of a scene file */

typedef struct brume_camera_pose {
    const char *name;  /* of its image, as the file has it; may be empty */
    const char *fault; /* NULL; or one line that says why this pose cannot be used, and where it is */

    double matrix[16]; /* camera to world, row by row */
    brume_axes axes;

    /* The lens, as far as the file gives it. Each is 0 where it does not, but for `center`, which is NaN. */
    int32_t size[2];  /* width and height in pixels */
    double focal[2];  /* fx and fy in pixels */
    double center[2]; /* cx and cy; as in OpenCV, the first pixel's centre is (0, 0) */
    double fov[2];    /* across the width and the height, in degrees; `focal` comes first */
    bool distorts;    /* the file gives lens distortion, which is left out */

    uint64_t reserved[8];
} brume_camera_pose;

typedef struct brume_camera_poses {
    const brume_camera_pose *items; /* in the file's order; at least one */
    size_t count;
    const char *files[2]; /* that were read; the second may be NULL */
    void *internal;
    uint64_t reserved[4];
} brume_camera_poses;

/* `path` is a NeRF transforms.json, the images.txt or cameras.txt of a COLMAP text model, or the folder of
 * either. A bad pose does not fail the call: it has a `fault`. On failure `poses` is all zeros. */
BRUME_API brume_status brume_camera_poses_read(const char *path, brume_camera_poses *poses,
                                               brume_error *error);
BRUME_API void brume_camera_poses_release(brume_camera_poses *poses);

/* Moves a camera to the pose, and gives it the pose's lens, if any, scaled to a picture of this size. */
BRUME_API brume_status brume_camera_set_pose(brume_camera *camera, const brume_camera_pose *pose,
                                             int32_t width, int32_t height, brume_error *error);

#endif
