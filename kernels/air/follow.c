#include "kernels/air/follow.h"

#include "kernels/air/reading.h"
#include "kernels/kernels.h"

/* The four rays around a block, for a vector of its pixels. As a copy, it stays in registers. */
typedef struct corners {
    vf weights[4];
    ptrdiff_t first_ray, side, ray_count;
} corners;

INLINE corners corners_at(const followed_block *block, int at) {
    return (corners){{vf_load(block->weights[0] + at), vf_load(block->weights[1] + at),
                      vf_load(block->weights[2] + at), vf_load(block->weights[3] + at)},
                     block->first_ray,
                     block->table->side,
                     block->table->ray_count};
}

INLINE const lit_froxel *first_corner(const corners *c, const lit_froxel *sheet, ptrdiff_t run, int slice) {
    return sheet + c->first_ray + (run * RUN_SLICES + slice) * c->ray_count;
}

/* Of one field of the four rays. */
INLINE vf weigh_corners(const corners *c, const float *first) {
    const ptrdiff_t right = sizeof(lit_froxel) / sizeof(float), down = c->side * right;
    return vf_fma(c->weights[0], vf_set(first[0]), c->weights[1] * first[right]) +
           vf_fma(c->weights[2], vf_set(first[down]), c->weights[3] * first[down + right]);
}

/* Whether the four rays around a block are more than `tolerance` apart in what they gather from a run,
 * scaled to the length of a coarse one. */
INLINE bool rays_differ(const followed_block *block, int run, float tolerance) {
    const froxels *table = block->table;
    const lit_froxel *front =
        block->light->sheets[0] + (run * RUN_SLICES * table->ray_count + block->first_ray);
    const int rays[4] = {0, 1, table->side, table->side + 1};
    uint32_t differing = 0;
    for (int i = 0; i < RUN_SLICES; i++)
        for (int k = 1; k < 4; k++)
            differing |=
                front[i * table->ray_count + rays[k]].bits ^ front[i * table->ray_count + rays[0]].bits;
    if (!(differing & CELL_BITS))
        return false;
    float least = INFINITY, greatest = 0;
    for (int k = 0; k < 4; k++) {
        const lit_froxel *last = &front[(RUN_SLICES - 1) * table->ray_count + rays[k]];
        const float gained = last->lit + last->each * (float)lit_cells_of(last) - front[rays[k]].lit;
        least = gained < least ? gained : least;
        greatest = gained > greatest ? gained : greatest;
    }
    return (greatest - least) * (float)(1 << table->slices->chunks[run / CHUNK_RUNS].grade) > tolerance;
}

/* A block's pixels look for their own shadows from where the lattice's rays part ways. Those may agree again
 * by chance, a whole stripe apart, so no later run is left out. */
INLINE bool find_runs(const air_pixels *pixels, const share_doubts *doubts, followed_block *block) {
    const froxel_light *light = block->light;
    vf deepest = vf_set(0), tolerance = vf_set(INFINITY);
    for (int at = 0; at < block->pixels.count; at += LANES) {
        const vm counts = vm_first(block->pixels.count - at);
        const vf cell = vf_load(pixels->cell + block->pixels.first + at);
        deepest = vf_max_where(counts, cell, deepest);
        tolerance =
            vf_select(vm_and(counts, vf_le(vf_set((float)(light->clear * SLICE_CELLS)), cell)),
                      vf_min(vf_load(doubts->tolerance + block->pixels.first + at), tolerance), tolerance);
    }
    const int reached = (int)-vf_least(-deepest) / RUN_CELLS,
              marched = block->table->marched / RUN_SLICES - 1;
    const float allowed = vf_least(tolerance) / 2;
    block->last_run = reached < marched ? reached : marched;
    for (block->first_run = light->clear / RUN_SLICES; block->first_run <= block->last_run;
         block->first_run++)
        if (rays_differ(block, block->first_run, allowed))
            return true;
    return false;
}

static bool start(const air_pixels *restrict pixels, const share_doubts *restrict doubts,
                  followed_block *restrict block) {
    block->first_ray = first_ray_of(block->table, block->pixels.block);
    if (!find_runs(pixels, doubts, block))
        return false;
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
        const corners around = corners_at(block, at);
        for (int c = 0; c < block->table->air->channels; c++) {
            vf_store(block->lit[c] + at,
                     weigh_corners(
                         &around, &first_corner(&around, block->light->sheets[c], block->first_run, 0)->lit));
            vf_store(block->in_last[c] + at, vf_set(0));
        }
    }
    return true;
}

enum {
    WHOLE = 256 /* the weight of one cell */
};

/* The weight of the lit ones among some `cells`, with a half of the lane for each slice of the run. */
INLINE vu16 count_cells(const vi rows[2], vi cells, vu16 toward_second) {
    return (vu16)vi_count_bits16(rows[0] & cells) * (WHOLE - toward_second) +
           (vu16)vi_count_bits16(rows[1] & cells) * toward_second;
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
INLINE void add_last_run(followed_block *block, const corners *around, int channels, int at, int run,
                         const vi rows[2], vu16 toward_second, vf reach) {
    const vi whole = vi_truncate(vf_floor(reach)), cells = first_cells(whole);
    const vu16 counts = count_cells(rows, cells, toward_second),
               repeated = count_cells(rows, cells ^ first_cells(whole - 1), toward_second);
    UNROLL
    for (int i = 0; i < RUN_SLICES; i++) {
        const vf count = vf_fma(half_of(repeated, i), reach - vf_floor(reach), half_of(counts, i));
        const vm is_last = vf_lt(reach, vf_set((float)((i + 1) * SLICE_CELLS)));
        for (int c = 0; c < channels; c++) {
            const vf each =
                         weigh_corners(around, &first_corner(around, block->light->sheets[c], run, i)->each),
                     lit = vf_load(block->lit[c] + at), in_last = vf_load(block->in_last[c] + at);
            vf_store(block->lit[c] + at, vf_select(is_last, lit, vf_fma(count, each, lit)));
            vf_store(block->in_last[c] + at, vf_select(is_last, vf_fma(count, each, in_last), in_last));
        }
    }
}

INLINE void add_whole_run(followed_block *block, const corners *around, int channels, int at, int run,
                          const vi rows[2], vu16 toward_second) {
    const vu16 counts = count_cells(rows, vi_set(-1), toward_second);
    for (int c = 0; c < channels; c++) {
        vf lit = vf_load(block->lit[c] + at);
        UNROLL
        for (int i = 0; i < RUN_SLICES; i++)
            lit = vf_fma(half_of(counts, i),
                         weigh_corners(around, &first_corner(around, block->light->sheets[c], run, i)->each),
                         lit);
        vf_store(block->lit[c] + at, lit);
    }
}

INLINE void add_runs(cell_runs runs, lit_cells lit, const float *restrict between,
                     followed_block *restrict block, int channels) {
    for (int at = 0; at < block->pixels.count; at += LANES) {
        const corners around = corners_at(block, at);
        const vf cell = vf_load(block->cell + at);
        const vi toward = vi_round(vf_saturate(vf_load(between + at)) * WHOLE);
        const vu16 toward_second = (vu16)vi_pack16(toward, toward);
        for (int i = 0, run = runs.first; i < runs.count; i++, run++) {
            const vi rows[2] = {vi_load(lit[i][0] + at), vi_load(lit[i][1] + at)};
            const vf reach = cell - (float)(run * RUN_CELLS);
            if (vm_any(vm_and(vf_le(vf_set(0), cell), vf_lt(reach, vf_set(RUN_CELLS + 1)))))
                add_last_run(block, &around, channels, at, run, rows, toward_second, reach);
            else
                add_whole_run(block, &around, channels, at, run, rows, toward_second);
        }
    }
}

static void add(cell_runs runs, lit_cells lit, const float *restrict between,
                followed_block *restrict block) {
    if (block->table->air->channels == 1)
        add_runs(runs, lit, between, block, 1);
    else
        add_runs(runs, lit, between, block, 3);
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

static int drop_lit(lit_cells lit, int chunk, int32_t *pixels, int32_t *cells, int count) {
    int kept = 0;
    for (int at = 0; at < count; at += LANES) {
        const vi reach = vi_load(cells + at);
        vi met = vi_set(0);
        UNROLL
        for (int run = 0; run < CHUNK_RUNS; run++)
            met |= vi_load(lit[run][0] + at) & vi_load(lit[run][1] + at) &
                   first_cells(reach - (chunk * CHUNK_CELLS + run * RUN_CELLS));
        const vm dark = vm_and(vm_first(count - at), vi_eq(met, vi_set(0)));
        vi_append(cells, kept, dark, reach);
        kept = vi_append(pixels, kept, dark, vi_load(pixels + at));
    }
    return kept;
}

const follow_kernels FOR_ISA(follow_kernels) = {start, add, finish, drop_lit};
