/* Linear functions over a vector of boxes. */
#pragma once

#include "kernels/simd/vector3.h"

/* Such as X, Y or Z: its value at each box's centre, and its gradient. */
typedef struct coordinate {
    vf center;
    vf3 gradient;
} coordinate;

/* plane . (X, Y, Z, 1) */
INLINE coordinate past_plane(const float plane[4], coordinate x, coordinate y, coordinate z) {
    const vf3 p = vf3_set(plane);
    return (coordinate){vf3_dot((vf3){x.center, y.center, z.center}, p) + plane[3],
                        vf3_fma(x.gradient, p.x, vf3_fma(y.gradient, p.y, vf3_scale(z.gradient, p.z)))};
}
