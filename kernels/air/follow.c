#include "kernels/air/follow.h"

#include "kernels/air/bits.h"
#include "kernels/air/reading.h"
#include "kernels/kernels.h"

/* At the front of a run. */
INLINE const lit_froxel *first_corner(const followed_block *block, int channel, ptrdiff_t run) {
    return block->light->sheets[channel] + block->first_ray + run * RUN_SLICES * block->table->ray_count;
}

/* Of one field of the four rays. */
INLINE vf weigh_corners(const followed_block *block, int at, const float *first) {
    const ptrdiff_t right = sizeof(lit_froxel) / sizeof(float), down = block->table->side * right;
    return vf_fma(vf_load(block->weights[0] + at), vf_set(first[0]),
                  vf_load(block->weights[1] + at) * first[right]) +
           vf_fma(vf_load(block->weights[2] + at), vf_set(first[down]),
                  vf_load(block->weights[3] + at) * first[down + right]);
}

static void start(const air_pixels *restrict pixels, followed_block *restrict block) {
    block->first_ray = first_ray_of(block->table, block->pixels.block);
    for (int at = 0; at < block->pixels.count; at += LANES) {
        const int pixel = block->pixels.first + at;
        const vm counts = vm_first(block->pixels.count - at);
        const reading r = reading_by_slice(block->table, vi_load(pixels->place + pixel), vf_set(0));
        UNROLL
        for (int k = 0; k < 4; k++)
            vf_store(block->weights[k] + at,
                     (k % 2 ? r.across : 1 - r.across) * (k / 2 ? r.down : 1 - r.down));
        vf_store(
            block->cell + at,
            vf_select(counts, marched_cell(block->table, vf_load(pixels->cell + pixel)), vf_set(NO_CELL)));
        for (int c = 0; c < block->table->air->channels; c++) {
            vf_store(block->lit[c] + at,
                     weigh_corners(block, at, &first_corner(block, c, block->first_run)->lit));
            vf_store(block->in_last[c] + at, vf_set(0));
        }
    }
}

enum {
    WHOLE = 256 /* the weight of one cell */
};

/* The weight of the lit ones among some `cells`, with a half of the lane for each slice of the run. */
INLINE vu16 count_cells(const vi rows[2], vi cells, vu16 toward_second) {
    return (vu16)count_bits16(rows[0] & cells) * (WHOLE - toward_second) +
           (vu16)count_bits16(rows[1] & cells) * toward_second;
}

INLINE vf half_of(vu16 weights, int slice) {
    return vf_from_int(slice ? (vi)weights >> 16 : (vi)weights & 0xffff) * (1.0F / WHOLE);
}

/* The first few of a run's cells, for any number. */
INLINE vi first_cells(vi count) {
    const vi within = vi_min(vi_max(count, vi_set(0)), vi_set(RUN_CELLS - 1));
    return vi_select(vi_lt(count, vi_set(RUN_CELLS)), (vi)(((vu)vi_set(1) << (vu)within) - 1), vi_set(-1));
}

/* A run that some pixel ends in or before, `reach` cells from its front. As in the lattice, the cell that a
 * surface cuts is taken to be like the one before. */
INLINE void add_last_run(followed_block *block, int at, int run, const vi rows[2], vu16 toward_second,
                         vf reach) {
    const vi whole = vi_truncate(vf_floor(reach)), cells = first_cells(whole);
    const vu16 counts = count_cells(rows, cells, toward_second),
               repeated = count_cells(rows, cells ^ first_cells(whole - 1), toward_second);
    UNROLL
    for (int i = 0; i < RUN_SLICES; i++) {
        const vf count = vf_fma(half_of(repeated, i), reach - vf_floor(reach), half_of(counts, i));
        const vm is_last = vf_lt(reach, vf_set((float)((i + 1) * SLICE_CELLS)));
        for (int c = 0; c < block->table->air->channels; c++) {
            const vf each = weigh_corners(block, at,
                                          &first_corner(block, c, run)[i * block->table->ray_count].each),
                     lit = vf_load(block->lit[c] + at), in_last = vf_load(block->in_last[c] + at);
            vf_store(block->lit[c] + at, vf_select(is_last, lit, vf_fma(count, each, lit)));
            vf_store(block->in_last[c] + at, vf_select(is_last, vf_fma(count, each, in_last), in_last));
        }
    }
}

INLINE void add_whole_run(followed_block *block, int at, int run, const vi rows[2], vu16 toward_second) {
    const vu16 counts = count_cells(rows, vi_set(-1), toward_second);
    for (int c = 0; c < block->table->air->channels; c++) {
        vf lit = vf_load(block->lit[c] + at);
        UNROLL
        for (int i = 0; i < RUN_SLICES; i++)
            lit = vf_fma(
                half_of(counts, i),
                weigh_corners(block, at, &first_corner(block, c, run)[i * block->table->ray_count].each),
                lit);
        vf_store(block->lit[c] + at, lit);
    }
}

static void add(cell_runs runs, lit_cells lit, const float *restrict between,
                followed_block *restrict block) {
    for (int at = 0; at < block->pixels.count; at += LANES) {
        const vf cell = vf_load(block->cell + at);
        const vi toward = vi_round(vf_saturate(vf_load(between + at)) * WHOLE);
        const vu16 toward_second = (vu16)vi_pack16(toward, toward);
        for (int i = 0, run = runs.first; i < runs.count; i++, run++) {
            const vi rows[2] = {vi_load(lit[i][0] + at), vi_load(lit[i][1] + at)};
            const vf reach = cell - (float)(run * RUN_CELLS);
            if (vm_any(vm_and(vf_le(vf_set(0), cell), vf_lt(reach, vf_set(RUN_CELLS + 1)))))
                add_last_run(block, at, run, rows, toward_second, reach);
            else
                add_whole_run(block, at, run, rows, toward_second);
        }
    }
}

static void finish(const followed_block *restrict block, const share_doubts *restrict doubts,
                   float shares[restrict 3][TILE_PLANE]) {
    const medium *air = block->table->air;
    for (int at = 0; at < block->pixels.count; at += LANES) {
        const int pixel = block->pixels.first + at;
        const vm followed =
            vf_le(vf_set((float)(block->first_run * RUN_CELLS + 1)), vf_load(block->cell + at));
        for (int c = 0; c < air->channels; c++) {
            vf in_last = vf_load(block->in_last[c] + at);
            if (medium_is_shaped(air))
                in_last = vf_min(in_last, vf_load(doubts->most_in_last[c] + pixel));
            const vf before = vf_load(shares[c] + pixel), after = (vf_load(block->lit[c] + at) + in_last) *
                                                                  vf_load(doubts->per_opacity[c] + pixel);
            vf_store(shares[c] + pixel, vf_select(vm_and(followed, vf_lt(vf_set(0), before)), after, before));
        }
    }
}

const follow_kernels FOR_ISA(follow_kernels) = {start, add, finish};
