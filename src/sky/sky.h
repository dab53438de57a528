/* What the fog and the renderer take from a sky. */
#pragma once

#include "kernels/sky/sky.h"
#include "kernels/sky/sky_light.h"
#include "sky/cubemap.h"

#include <brume/view.h>

/* The cubemap at the default size and blur. */
const brume_cubemap *sky_get_haze(const brume_sky *sky);
const sky_light *sky_get_light(const brume_sky *sky);

/* Takes world directions into the frame of a sky or cubemap that is turned by `rotation` degrees. */
affine sky_frame(float rotation);
affine sky_frame_of(const brume_view *view); /* with its up axis too */
pixel_rays sky_turn_rays(const pixel_rays *rays, float rotation);

/* For the `paint` kernel. It is valid as long as the sky is. */
sky_painter sky_get_painter(const brume_sky *sky, const pixel_rays *rays, float rotation, float intensity);

/* The last blurred backdrop, which the next frame most likely has too. All zeros is ready for use. */
typedef struct blurred_sky {
    cubemap_texels cube;
    uint64_t serial;
    float blur;
} blurred_sky;

void blurred_sky_release(blurred_sky *kept);

/* Makes the sky's `painter` paint a checked backdrop. It is then valid until `kept` is used again. */
brume_status sky_apply_backdrop(brume_context *context, const brume_sky *sky, const brume_backdrop *backdrop,
                                blurred_sky *kept, sky_painter *painter, brume_error *error);
