/* Where a light is sure to reach, from the scene's bounding boxes alone. So these may say no when it does. */
#pragma once

#include "shadow/shadows.h"

/* Whether a box, from the camera, can move toward a directional light for ever, and touch nothing. */
bool box_escapes(const shadow_map *map, box start, dvec3 to_light);

/* Whether the filters would find nothing between a patch and the light. Open ground then needs no pages. */
bool patch_is_clear(const shadow_map *map, const struct shadow_light *light, const flat_patch *patch);
