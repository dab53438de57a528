/* From the atmosphere's settings to the medium that the kernels read. */
#pragma once

#include "kernels/air/medium.h"
#include "scene/camera.h"

/* Checks the noise and the bodies. */
brume_status medium_check(const brume_fog *fog, brume_error *error);

/* `bodies` has room for the fog's, and must last as long as the result. `mirror` may be NULL. */
medium medium_make(const brume_fog *fog, const brume_view *view, const camera_frame *camera,
                   const double *mirror, air_body *bodies);
