/* Finding the sun in a photographed sky. */
#pragma once

#include "core/space.h"
#include "kernels/sky/sky.h"

/* In the sky's own frame. The colour is what it makes of a matte white surface that faces it. */
typedef struct sky_sun {
    dvec3 direction, color;
} sky_sun;

/* The light past `limit` that gathers around one direction. It is black where the image has no such spot,
 * and where the source is no image. */
sky_sun source_find_sun(const sky_source *source, float limit);
