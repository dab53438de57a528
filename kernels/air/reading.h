/* Reading the table of kernels/air/froxels.h at pixels. */
#pragma once

#include "kernels/air/slices.h"
#include "kernels/strip.h"

/* A vector of pixels between four rays. Its lanes seldom lie in more than two slices, so they are read one
 * slice at a time, with no gather. */
typedef struct reading {
    vf across, down; /* from the first ray toward the others */
    vf cell;         /* within the slice */
    vi slices;
    unsigned waiting;
    ptrdiff_t ray, side;

    vm lanes; /* those in the slice that is being read */
    int slice;
} reading;

INLINE reading start_reading(const froxels *table, const air_pixels *pixels, int at) {
    const int mask = (1 << table->shift) - 1;
    const float scale = 1 / (float)(mask + 1);
    const vf cell = marched_cell(table, vf_load(pixels->cell + at));
    const vi slices = vi_truncate(cell * (1.0F / SLICE_CELLS));
    return (reading){.across = vf_from_int(vi_tile_x(at) & mask) * scale,
                     .down = vf_from_int(vi_tile_y(at) & mask) * scale,
                     .cell = vf_at_least(vf_fma(vf_from_int(slices), vf_set(-SLICE_CELLS), cell), 0),
                     .slices = slices,
                     .waiting = vm_bits(vf_le(vf_set(0), cell)),
                     .ray = first_ray_of(table, at / BLOCK_PIXELS),
                     .side = table->side};
}

INLINE bool next_slice(reading *r) {
    if (!r->waiting)
        return false;
    r->slice = r->slices[__builtin_ctz(r->waiting)];
    const unsigned lanes = vm_bits(vi_eq(r->slices, vi_set(r->slice))) & r->waiting;
    r->lanes = vm_from_bits(lanes);
    r->waiting &= ~lanes;
    return true;
}

INLINE vf between_rays(const reading *r, const vf corners[4]) {
    return vf_mix(vf_mix(corners[0], corners[1], r->across), vf_mix(corners[2], corners[3], r->across),
                  r->down);
}

INLINE ptrdiff_t ray_of(const reading *r, int corner) {
    return r->ray + corner / 2 * r->side + corner % 2;
}
INLINE vf corner_of(const reading *r, const float *rays, int corner) {
    return vf_set(rays[ray_of(r, corner)]);
}

/* `along` is how far through the slice. */
INLINE void read_corners(const reading *r, froxel_plane plane, vf along, vf corners[4]) {
    UNROLL
    for (int k = 0; k < 4; k++)
        corners[k] = vf_mix(corner_of(r, plane[r->slice], k), corner_of(r, plane[r->slice + 1], k), along);
}

INLINE vf read_sum(const reading *r, froxel_plane plane, vf along) {
    vf corners[4];
    read_corners(r, plane, along, corners);
    return between_rays(r, corners);
}
