/* Values for each of a meshlet's vertices, by number and with no gather. The widest vectors hold a plane in
 * four registers, and permute them. Others load each vertex's values side by side, and transpose. */
#pragma once

#include "kernels/raster/geometry.h"
#include "kernels/simd/vector3.h"

INLINE void store_vertex_pairs(float (*pairs)[2], vf x, vf y) {
    if (LANES == WIDEST_VECTOR)
        return;
    vi_store_rows((char *)pairs[0], 4 * sizeof *pairs, (vi)vf_interleave_low(x, y));
    vi_store_rows((char *)pairs[2], 4 * sizeof *pairs, (vi)vf_interleave_high(x, y));
}

/* The vertices' numbers are `stride` bytes apart, which is 1 or 4. `pairs` needs a spare one at its end. */
INLINE void look_up_pairs(const void *x, const void *y, const void *pairs, const uint8_t *numbers,
                          ptrdiff_t stride, vf out[2]) {
    if (LANES == WIDEST_VECTOR) {
        /* These lookups ignore the bytes above the first. */
        const vi vertex = stride == 1 ? vi_load_bytes(numbers) : vi_load(numbers);
        out[0] = (vf)vi_lookup(x, MESHLET_VERTICES, vertex);
        out[1] = (vf)vi_lookup(y, MESHLET_VERTICES, vertex);
        return;
    }
    uint32_t at[LANES];
    UNROLL
    for (ptrdiff_t lane = 0; lane < LANES; lane++)
        at[lane] = numbers[lane * stride];
    vf values[4];
    vf_load_scaled_quads(pairs, at, 2 * sizeof(float), values);
    out[0] = values[0];
    out[1] = values[1];
}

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
