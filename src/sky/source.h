/* Turning a sky's options into what the kernels paint. */
#pragma once

#include "kernels/sky/sky.h"

#include <brume/sky.h>

/* Far past any real sun, and low enough that sums of light cannot overflow. */
#define MAX_RADIANCE 1e12F

brume_status source_from_color(const float color[3], sky_source *source, brume_error *error);
brume_status source_from_gradient(const brume_sky_options *options, sky_source *source, brume_error *error);

/* `name` starts the message. */
brume_status source_from_images(brume_context *context, const brume_image *images, size_t count,
                                const char *name, sky_source *source, brume_error *error);

void source_release(const sky_source *source);

/* How many samples across a cube's face it takes to miss none of the source. */
int32_t source_detail(const sky_source *source);
