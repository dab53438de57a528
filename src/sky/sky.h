/* What the fog and the renderer take from a sky. */
#pragma once

#include "kernels/sky/sky.h"
#include "kernels/sky/sky_light.h"
#include "sky/cubemap.h"

/* The cubemap at the default size and blur. */
const brume_cubemap *sky_get_haze(const brume_sky *sky);
const sky_light *sky_get_light(const brume_sky *sky);

/* Takes world directions into the frame of a sky or cubemap that is turned by `rotation` degrees. */
affine sky_frame(float rotation);
pixel_rays sky_turn_rays(const pixel_rays *rays, float rotation);

/* For the `paint` kernel. It is valid as long as the sky is. */
sky_painter sky_get_painter(const brume_sky *sky, const pixel_rays *rays, float rotation, float intensity);
