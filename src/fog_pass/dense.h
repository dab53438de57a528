/* From depth as a sensor or a network gives it, to planar metres for every pixel of the picture. */
#pragma once

#include "core/context.h"
#include "fog_pass/holes.h"
#include "kernels/fog/depth.h"

typedef LIST(float) float_list;

/* It keeps its memory from one image to the next. All zeros is a valid start. */
typedef struct dense_depth {
    float_list planar, resampled;
    guide picture, cells;
    hole_filler holes;
} dense_depth;

/* Whether the pass's depth cannot be read a tile at a time, even if it has no holes. */
bool dense_depth_is_needed(const brume_fog_pass *pass);

/* `result` borrows from `dense`. It has holes only if no depth is known at all. False when memory runs out.
 */
bool dense_depth_make(dense_depth *dense, brume_context *context, const brume_fog_pass *pass,
                      const depth_reader *reader, brume_image *result);

void dense_depth_release(dense_depth *dense);
