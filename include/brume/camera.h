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
    uint64_t reserved[8];
} brume_camera;

BRUME_API brume_camera brume_camera_defaults(void);

#endif
