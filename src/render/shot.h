/* Where one pass, or one mirror within it, sees the scene from, and where its lights are. */
#pragma once

#include "kernels/raster/draw.h"
#include "render/request.h"

typedef struct shot {
    camera_frame camera;
    dvec3 to_sun;     /* of unit length */
    double sun_angle; /* the part of the sun's diameter that the passes leave for shadows to estimate */
    int32_t pass;
    bool jittered;
    const double *mirror; /* NULL, or the plane through which `camera` looks at the scene */
} shot;

/* A single pass is the request's own view. Several are spread evenly over the pixel, the lens and the sun. */
shot shot_of_pass(const request *r, int32_t pass);

/* The line to the sky that a pass tries, as its upward direction. */
dvec3 sky_line_of_pass(const request *r, int32_t pass);

/* How far from exact the meshes may be. It is the same for every view of one request. */
raster_detail request_detail(const request *r);

raster_view shot_raster_view(const request *r, const shot *s, int32_t samples);
