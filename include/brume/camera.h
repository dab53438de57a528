/* The camera. Include <brume/brume.h>. */
#ifndef BRUME_CAMERA_H
#define BRUME_CAMERA_H

#include "base.h"

typedef enum brume_projection {
    BRUME_PROJECTION_PERSPECTIVE = 0,  /* by fov */
    BRUME_PROJECTION_ORTHOGRAPHIC = 1, /* by ortho_height */
    BRUME_PROJECTION_INTRINSICS = 2,   /* perspective, by intrinsics */
} brume_projection;

typedef struct brume_camera {
    double position[3];   /* default the origin */
    double look_at[3];    /* default (0, 0, -1) */
    double up[3];         /* default +Y; looking straight along it puts -Z on top, or +Z from below */
    double fov;           /* vertical, in degrees, between 0 and 180; default 60 */
    double ortho_height;  /* metres; default 2 */
    double intrinsics[4]; /* fx, fy, cx, cy in pixels; as in OpenCV, the first pixel's centre is (0, 0) */
    double near_plane;    /* metres; default 0, which clips as little as the scene's size allows */
    double far_plane;     /* metres; default infinity */
    brume_projection projection;

    /* Depth of field, which takes more than one pass. */
    double aperture; /* the lens's diameter in metres; default 0: all is sharp */
    double focus;    /* the planar depth that is sharp, in metres; the default, 0, is that of look_at */
    uint64_t reserved[6];
} brume_camera;

BRUME_API brume_camera brume_camera_defaults(void);

typedef enum brume_axes {
    BRUME_AXES_OPENGL = 0, /* the camera looks along -Z, with +Y up */
    BRUME_AXES_OPENCV = 1, /* it looks along +Z, with +Y down */
} brume_axes;

/* Sets position, up, and look_at (one metre ahead) from a camera-to-world matrix: 16 numbers, row by row. Its
 * scale is ignored. One that shears, mirrors or projects is refused. */
BRUME_API brume_status brume_camera_set_matrix(brume_camera *camera, const double matrix[16], brume_axes axes,
                                               brume_error *error);

#endif
