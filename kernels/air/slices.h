/* Which cell of kernels/air/froxels.h a depth is in. */
#pragma once

#include "kernels/air/density.h"
#include "kernels/air/froxels.h"

/* A surface never reaches into the last slice, which has no end, and the sky is behind all of it. */
INLINE vf cell_at_depth(const air_slices *slices, vf z) {
    const vf octaves =
        vf_log2(vf_fma(vf_at_least(z - slices->knee, 0), vf_set(slices->inverse_scale), vf_set(1)));
    const vf cell = vf_fma(octaves, vf_set(slices->cells_per_octave),
                           vf_min(z, vf_set(slices->knee)) * (slices->knee_cell / slices->knee));
    const float end = COARSE_SLICES * SLICE_CELLS;
    const vf coarse =
        vf_select(vf_lt(z, vf_set(AIR_ENDLESS)), vf_clamp(cell, 0, end - SLICE_CELLS), vf_set(end));
    if (slices->finest_grade == 0)
        return coarse;
    const vi chunk = vi_truncate(coarse * (1.0F / CHUNK_CELLS));
    return vf_fma(coarse, (vf)vi_lookup(slices->stretch, 32, chunk), (vf)vi_lookup(slices->shift, 32, chunk));
}

/* A ray that was not marched to the end had nothing more to gather. */
INLINE vf marched_cell(const froxels *table, vf cell) {
    return vf_min(cell, vf_set((float)(table->marched * SLICE_CELLS) * (1 - 0x1p-23F)));
}
