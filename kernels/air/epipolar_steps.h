/* Finding a vector of rays in the rows of kernels/air/epipolar.h. */
#pragma once

#include "kernels/air/epipolar.h"
#include "kernels/simd/vector3.h"

/* Rises with the angle of (x, y) as atan2 does, from -2 to 2. */
INLINE vf diamond_angle(vf x, vf y) {
    return vf_flip_sign(1 - x / vf_max(vf_abs(x) + vf_abs(y), vf_set(1e-30F)), y);
}

/* Stores the rows of the planes that hold `across`, and returns its distance from the axis. */
INLINE vf find_rows(const epipolar_rows *rows, vf3 across, epipolar_rays *rays, int at) {
    /* Each has one more bit than the last, evenly spread. */
    static const uint32_t patterns[16] = {0,          0x10101010, 0x44444444, 0x52525252, 0xaaaaaaaa,
                                          0xadadadad, 0xbbbbbbbb, 0xefefefef, 0xffffffff};
    const vf x = vf3_dot(across, vf3_set(rows->axes[0])), y = vf3_dot(across, vf3_set(rows->axes[1]));
    const vf exact = vf_clamp((diamond_angle(x, y) - rows->first_angle) * rows->rows_per_angle, 0,
                              (float)rows->row_count - 1.001F);
    const vf whole = vf_floor(exact);
    vi_store(rays->row + at, vi_truncate(whole));
    vf_store(rays->between + at, exact - whole);
    vi_store(rays->next_row + at, vi_lookup16(patterns, vi_round((exact - whole) * 8)));
    return vf_max(vf_sqrt(vf_fma(x, x, y * y)), vf_set(1e-9F));
}

/* A bit for each of 16 cells whose key is less than `key`. */
INLINE uint32_t lit_among_16(const float *keys, vf key) {
    uint32_t bits = 0;
    vi gathered = vi_set(0); /* on NEON, a mask's bits cost a sum across the lanes, so that is done once */
    UNROLL
    for (int at = 0; at < 16; at += LANES) {
        const vm lit = vf_lt(vf_load(keys + at), key);
        if (LANES > 4)
            bits |= vm_bits(lit) << at;
        else
            gathered |= vi_select(lit, vi_set(1 << at) << vi_lane_index(), vi_set(0));
    }
    for (int lane = 0; lane < LANES; lane++)
        bits += (uint32_t)gathered[lane];
    return bits;
}
