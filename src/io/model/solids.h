/* The renderer draws only triangles, so a point becomes a tetrahedron and a line a three-sided rod. */
#pragma once

#include "io/model/geometry.h"

/* How many triangles show one point, line or triangle. */
static inline size_t triangles_per_element(primitive_mode mode) {
    return mode == MODE_POINTS ? 4 : mode < MODE_TRIANGLES ? 8 : 1;
}

/* `solids` starts as zeros. False when memory runs out, after which it still has to be released. */
bool solids_create(const geometry *shape, const vertex_arrays *vertices, geometry *solids);
