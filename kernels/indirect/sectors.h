/* A visibility bitmask: a fan of directions as 31 sectors that matter alike, with a bit for each that is
 * hidden (Therrien, Levesque and Gilet, 2023). Unlike a horizon, it lets light pass behind thin things. */
#pragma once

#include "kernels/simd/vector.h"

#define SECTORS 31.0F

/* The sectors between two bounds that run from 0 to SECTORS. None if they are in the wrong order. */
INLINE vu sectors_between(vf low, vf high) {
    const vi first = vi_round(vf_clamp(low, 0, SECTORS)), end = vi_round(vf_clamp(high, 0, SECTORS));
    const vu one = (vu)vi_set(1);
    return (one << (vu)vi_max(end, first)) - (one << (vu)first);
}

INLINE vf sectors_share(vu bits) {
    return vf_from_int(vi_dot16(vi_count_bits16((vi)bits), vi_pair(1, 1))) * (1 / SECTORS);
}
