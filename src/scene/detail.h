/* Levels of detail. Each is made when a frame first needs it, and stays with its mesh. */
#pragma once

#include "kernels/raster/draw.h"
#include "scene/mesh.h"

/* The simplest version of the instance's mesh that is within the error. Any thread may call it. NULL when
 * memory runs out. */
const brume_mesh *detail_choose(const instance_data *instance, const raster_detail *detail);

void detail_release(brume_mesh *mesh);
