/* Three values for each of a meshlet's vertices, by number and with no gather. The widest vectors hold a
 * plane in four registers, and permute them. Others load each vertex's values side by side, and transpose. */
#pragma once

#include "kernels/raster/geometry.h"
#include "kernels/simd/vector3.h"

INLINE void store_vertex_quads(float (*quads)[4], vf x, vf y, vf z) {
    if (LANES == WIDEST_VECTOR)
        return;
    vf values[4] = {x, y, z, z};
    vf_transpose_quads(values);
    UNROLL
    for (int k = 0; k < 4; k++)
        vi_store_rows((char *)quads[k], 4 * sizeof *quads, (vi)values[k]);
}

INLINE vf3 look_up_vertices(const void *x, const void *y, const void *z, const void *quads, vi vertex) {
    if (LANES == WIDEST_VECTOR)
        return (vf3){(vf)vi_lookup(x, MESHLET_VERTICES, vertex), (vf)vi_lookup(y, MESHLET_VERTICES, vertex),
                     (vf)vi_lookup(z, MESHLET_VERTICES, vertex)};
    lane_offsets offsets;
    lane_offsets_set(&offsets, (vu)vertex * (uint32_t)sizeof(quad));
    vf values[4];
    vf_load_quads(quads, offsets.at, values);
    return (vf3){values[0], values[1], values[2]};
}
