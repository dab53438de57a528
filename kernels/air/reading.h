/* Reading the sheets of kernels/air/froxels.h at any pixels. */
#pragma once

#include "kernels/air/slices.h"
#include "kernels/strip.h"

/* A vector of pixels, each between four rays. */
typedef struct reading {
    vi ray;          /* the first of them */
    vf across, down; /* from that toward the others */
    vi row;
    vf along; /* how far through the row's stretch */
} reading;

/* `cell` is at least 0. */
INLINE reading reading_by_slice(const froxels *table, vi place, vf cell) {
    const vi within = place & vi_set16((1 << table->shift) - 1);
    const float scale = 1 / (float)(1 << table->shift);
    const vf slice = marched_cell(table, cell) * (1.0F / SLICE_CELLS);
    const vi row = vi_truncate(slice);
    return (reading){vi_dot16((place - within) >> table->shift, vi_pair(1, (int16_t)table->side)),
                     vf_from_int(within & 255) * scale, vf_from_int(within >> 16) * scale, row,
                     slice - vf_from_int(row)};
}

INLINE reading reading_by_step(const froxels *table, vi place, vf cell) {
    reading r = reading_by_slice(table, place, cell);
    const vi steps = vi_gather(table->steps, r.row);
    const vf step = r.along * vf_from_int(steps & 255);
    r.row = (steps >> 8) + vi_truncate(step);
    r.along = step - vf_from_int(vi_truncate(step));
    return r;
}

/* Of the first ray's entry in a sheet. */
INLINE vu byte_offsets(const froxels *table, const reading *r) {
    return (vu)(vi_dot16(r->row, vi_set(table->ray_count)) + r->ray) * (uint32_t)sizeof(quad);
}

/* The four floats of each of the four rays. A block of one surface mostly has the same for all its pixels. */
INLINE void fetch_corners(const froxels *table, const void *sheet, const lane_offsets *offsets,
                          vf corners[4][4]) {
    const float *rows[2] = {sheet, (const float *)sheet + (ptrdiff_t)table->side * 4};
    if (vm_all(vi_eq(vi_load(offsets->at), vi_set((int32_t)offsets->at[0])))) {
        UNROLL
        for (int i = 0; i < 16; i++)
            corners[i / 4][i % 4] = vf_set((rows[i / 8] + offsets->at[0] / sizeof(float))[i % 8]);
        return;
    }
    UNROLL
    for (int k = 0; k < 4; k++) {
        UNROLL
        for (ptrdiff_t corner = 0; corner < 4; corner++)
            corners[corner][k] =
                vf_from_quads((const char *)(rows[corner / 2] + corner % 2 * 4), offsets->at + k, 1);
    }
    UNROLL
    for (int corner = 0; corner < 4; corner++)
        vf_transpose_quads(corners[corner]);
}

INLINE vf between_rays(const reading *r, const vf corners[4]) {
    return vf_mix(vf_mix(corners[0], corners[1], r->across), vf_mix(corners[2], corners[3], r->across),
                  r->down);
}

INLINE vf between_corners(const reading *r, vf corners[4][4], int field) {
    return between_rays(r,
                        (vf[4]){corners[0][field], corners[1][field], corners[2][field], corners[3][field]});
}

/* All four of a froxel_sums. */
INLINE void read_ends(const froxels *table, const froxel_sums *sheet, const reading *r, vf ends[4]) {
    lane_offsets offsets;
    lane_offsets_set(&offsets, byte_offsets(table, r));
    vf corners[4][4];
    fetch_corners(table, sheet, &offsets, corners);
    UNROLL
    for (int i = 0; i < 4; i++)
        ends[i] = between_corners(r, corners, i);
}

INLINE void read_sums(const froxels *table, const froxel_sums *sheet, const reading *r, vf sums[2]) {
    vf ends[4];
    read_ends(table, sheet, r, ends);
    sums[0] = vf_mix(ends[0], ends[2], r->along);
    sums[1] = vf_mix(ends[1], ends[3], r->along);
}
