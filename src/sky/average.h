/* Shrinking any sky onto a cubemap. */
#pragma once

#include "kernels/sky/sky.h"
#include "sky/cubemap.h"

/* Makes each texel the mean of the source over its own solid angle, from at least `detail` samples across a
 * face. A sample brighter than `limit` is dimmed to it, and keeps its hue. */
brume_status source_average(brume_context *context, const sky_source *source, int32_t size, int32_t detail,
                            float limit, cubemap_texels *cube, brume_error *error);

/* The limit that takes the sun out of a sky and leaves its clouds alone, whatever its units. */
brume_status source_find_limit(brume_context *context, const sky_source *source, float *limit,
                               brume_error *error);
