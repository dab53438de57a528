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

/* 16 bits that rise with the key, in steps of 1/2,000 of it or of 1. A tie counts as shadow. */
INLINE vi key_code(const epipolar_rows *rows, vf key, int32_t least) {
    const vi size = ((vi)vf_fma(vf_abs(key), vf_set(rows->key_scale), vf_set(1)) - (vi)vf_set(1)) >> 12;
    return vi_min(vi_max(vi_select(vi_negative((vi)key), ~size, size), vi_set(least)), vi_set(INT16_MAX));
}

INLINE vi ray_code(const epipolar_rows *rows, vf key) {
    return key_code(rows, key, OPEN_CELL + 1);
}
