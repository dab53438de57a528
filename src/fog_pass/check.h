/* What a fog pass must be given. */
#pragma once

#include "kernels/fog/depth.h"
#include "scene/camera.h"

/* All that does not depend on the view. */
brume_status pass_check(const brume_fog_pass *pass, brume_error *error);

brume_status pass_make_reader(const brume_fog_pass *pass, const camera_frame *camera, depth_reader *reader,
                              brume_error *error);
