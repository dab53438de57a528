/* Points near a tile as triangle_queue holds them, with both coordinates in one lane. */
#pragma once

#include "kernels/raster/coverage.h"

/* In subpixels. A triangle is short when it is no wider or taller than the first. If it touches the tile, it
 * is then within the second of the middle. */
enum {
    SHORT_EDGE = 92 * SUBPIXELS,
    FARTHEST_PLACE = 126 * SUBPIXELS
};

INLINE vm both_at_least_zero(vi pair) {
    return vi_eq(pair & vi_set16(INT16_MIN), vi_set(0));
}

/* One coordinate, from subpixels past the image's first pixel, for the tile that starts at `start`. A
 * triangle with a corner that this moves is not short. */
INLINE vi place_along(vf subpixels, int32_t start) {
    const int32_t middle = (start + TILE_MIDDLE) * SUBPIXELS;
    return vi_round(vf_clamp(subpixels, (float)(middle - FARTHEST_PLACE), (float)(middle + FARTHEST_PLACE))) -
           middle;
}

/* Of a bit for each place in a square of 4x4, row by row: those up to `last`. */
INLINE vi square_up_to(vi last) {
    return ((0x2222 << (last & 3)) - 0x1111) & ((16 << (last >> 14 & 12)) - 1);
}

/* (-y, x) */
INLINE vi perpendicular(vi v) {
    return (vi)((vi16)((vu)v << 16 | (vu)v >> 16) * (vi16)vi_pair(-1, 1));
}

/* Twice the area of a short triangle. It is negative when counter-clockwise, since y points down. */
INLINE vi double_area(const vi place[3]) {
    return vi_dot16(perpendicular(vi_sub16(place[1], place[0])), vi_sub16(place[2], place[0]));
}

INLINE vi from_middle(int x, int y) {
    return vi_pair((int16_t)(x - TILE_MIDDLE), (int16_t)(y - TILE_MIDDLE));
}

/* Those of some pixels that have a sample within a triangle's range, from the middle. */
typedef struct pixel_bounds {
    vi first, last;
    vi size; /* of the range, in subpixels and unsigned */
} pixel_bounds;

INLINE pixel_bounds bound_places(const vi place[3], int samples, vi least, vi most) {
    const vi low = vi_min16(place[0], vi_min16(place[1], place[2])),
             high = vi_max16(place[0], vi_max16(place[1], place[2]));
    const vi16 first = (vi16)vi_add16(low, vi_set16(SUBPIXELS - 1 - sample_reach(samples))) >> SUBPIXEL_BITS,
               last = (vi16)vi_add16(high, vi_set16(sample_reach(samples) - 1)) >> SUBPIXEL_BITS;
    return (pixel_bounds){vi_max16((vi)first, least), vi_min16((vi)last, most), vi_sub16(high, low)};
}
