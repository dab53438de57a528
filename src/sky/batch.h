/* Moving single directions and colours into and out of the sphere kernels' batches. */
#pragma once

#include "core/space.h"
#include "kernels/sky/sphere.h"

static inline void batch_set(vector_batch *batch, int at, dvec3 v) {
    batch->planes[0][at] = (float)v.x;
    batch->planes[1][at] = (float)v.y;
    batch->planes[2][at] = (float)v.z;
}

static inline void batch_get(const vector_batch *batch, int at, float v[3]) {
    for (int axis = 0; axis < 3; axis++)
        v[axis] = batch->planes[axis][at];
}
