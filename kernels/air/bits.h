/* Counting the lit cells of a ray. */
#pragma once

#include "kernels/simd/vector.h"

/* The bits that are set in each of a lane's bytes. */
INLINE vi count_bits_in_bytes(vi v) {
    v -= v >> 1 & 0x55555555;
    v = (v & 0x33333333) + (v >> 2 & 0x33333333);
    return (v + (v >> 4)) & 0x0f0f0f0f;
}
