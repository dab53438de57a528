/* From fog settings to the numbers that the kernels take. */
#pragma once

#include "kernels/fog/fog.h"
#include "scene/camera.h"

#include <brume/view.h>

/* `fog` is checked, and has its volumes applied. With no `sky` and no cubemap, the haze is `plain_haze`. */
fog_model fog_model_make(const brume_fog *fog, const brume_view *view, const camera_frame *camera,
                         const brume_sky *sky, const float plain_haze[3]);

/* For the tile whose top left pixel is (x, y), without its grids. */
fog_place fog_place_make(const camera_frame *camera, int32_t x, int32_t y);

bool fog_model_changes_sky(const fog_model *model);
