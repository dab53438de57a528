/* Where the sun's shadow map lies, and how fine it is. */
#pragma once

#include "kernels/shadow/shadow.h"
#include "raster/bins.h"
#include "scene/camera.h"

/* Fits levels to the part of the scene between the depths that are `seen`, and gives a grid of pages for
 * each. */
shadow_layout shadow_layout_fit(const camera_frame *camera, const bin_summary *seen, box scene, dvec3 to_sun,
                                bin_grid grids[SHADOW_LEVELS]);
