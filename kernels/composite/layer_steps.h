/* Reading a plane of surfaces. */
#pragma once

#include "kernels/composite/layer.h"
#include "kernels/strip.h"

INLINE vm shows_triangle(vi surface) {
    return vi_nonzero(surface & ID_MASK);
}

/* The packed values that start at `from`, moved to the `live` lanes. */
INLINE vf expand(const float *from, vm live, vf otherwise) {
    return vf_select(live, (vf)vi_expand(live, (vi)vf_load(from)), otherwise);
}
