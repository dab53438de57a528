/* From stored depth to planar metres, for one vector of pixels. */
#pragma once

#include "kernels/fog/depth.h"
#include "kernels/simd/vector3.h"

#include <math.h>

/* At image coordinates (x, y). */
INLINE vf planar_depth(const depth_reader *reader, brume_depth_kind kind, vf stored, vf x, vf y) {
    const vf sky = vf_set(INFINITY);
    const pixel_rays *rays = &reader->rays;
    if (kind == BRUME_DEPTH_PLANAR || (kind == BRUME_DEPTH_RADIAL && rays->orthographic))
        return stored;
    if (kind == BRUME_DEPTH_RADIAL) {
        const vf3 ray = ray_side(rays, x, y, vf3_set(rays->forward));
        return vf_select(vf_le(vf_set(SKY_DEPTH), stored), sky, stored / vf3_length(ray));
    }
    /* These test the stored value for the far plane, which rounding could bring nearer. */
    if (kind == BRUME_DEPTH_INVERSE) {
        const vf z = vf_select(vf_le(vf_abs(stored), vf_set(1 / reader->far_plane)), sky, 1 / stored);
        return reader->zero_is_invalid ? vf_select(vf_le(stored, vf_set(0)), vf_set(0), z) : z;
    }
    const vf reversed = kind == BRUME_DEPTH_NDC ? 1 - stored : stored;
    const vf mapped = vf_fma(reversed, vf_set(reader->slope), vf_set(reader->offset));
    return vf_select(vf_le(reversed, vf_set(0)), sky, rays->orthographic ? mapped : 1 / mapped);
}

INLINE float sky_begins(const depth_reader *reader) {
    return reader->far_plane < SKY_DEPTH ? reader->far_plane : SKY_DEPTH;
}

/* With holes as 0, and the sky as +infinity. */
INLINE vf clean_depth(const depth_reader *reader, brume_depth_kind kind, bool holes, vi stored, vf x, vf y) {
    const vf far_plane = vf_set(sky_begins(reader)), sky = vf_set(INFINITY);
    vf z = planar_depth(reader, kind, (vf)stored * reader->scale, x, y);
    z = vf_select(vf_le(far_plane, z), sky, z);
    return holes ? vf_max(z, vf_set(0)) : vf_select(vf_lt(vf_set(0), z), z, sky);
}
