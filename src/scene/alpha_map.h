/* What the rasterizer reads of a texture. Each map is made when a scene first needs it, and stays with the
 * texture, so that the next scene finds it. */
#pragma once

#include "kernels/raster/geometry.h"

#include <brume/scene.h>

/* Sets `alpha_map` and `is_cutout` of an instance whose mesh and alpha mode are set. Any thread may call it.
 * False when memory runs out. */
bool alpha_map_assign(instance_data *instance, const brume_material *material);
