/* How far around the eye a directional light is sure to reach. */
#pragma once

#include "scene/scene.h"

/* Whether a ball can move from `center` toward the light for ever, and touch nothing. It goes by bounding
 * boxes, so it may say no when it could. */
bool ball_escapes(const brume_scene *scene, dvec3 center, double radius, dvec3 to_light);
