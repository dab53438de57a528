/* From fog settings to what the kernels read. */
#pragma once

#include "fog/stage.h"

/* `camera` is the inputs', turned upright. */
fog_model fog_model_make(const fog_inputs *inputs, const camera_frame *camera);
fog_place fog_place_make(const camera_frame *camera, int32_t x, int32_t y);

/* Whether any fog can change a sky pixel. */
bool fog_model_changes_sky(const fog_model *model);
