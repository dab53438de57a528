#include "kernels/air/bits.h"
#include "kernels/air/reading.h"
#include "kernels/kernels.h"

/* Keeps a ratio of two sums that are both 0 finite. */
static const float TINY = 1e-20F;

/* A block is rough when a ray beside it is off by this share of a pixel's light, which leaves the pixel off
 * by about a code. Highlights can bear more.
 */
static const float MOST_SPREAD = 0.04F;

enum {
    ALL_LIT = (2 << SLICE_CELLS) - 1,
    ROUGH_PIXELS = 5 /* fewer in a block are the edge of something, which hides the error */
};

/* Where the table has more fog than the smooth part, the excess is added. Where less, it is a ratio. Either
 * way, a body's outline stays as sharp as it is in the pixel's own integral. */
static void shape(const froxels *table, air_pixels *pixels) {
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        vf all = vf_set(0), smooth = vf_set(0);
        for (reading r = start_reading(table, pixels, at); next_slice(&r);) {
            const vf along = r.cell * (1.0F / SLICE_CELLS);
            all = vf_select(r.lanes, read_sum(&r, *table->depth, along), all);
            smooth = vf_select(r.lanes, read_sum(&r, *table->smooth_depth, along), smooth);
        }
        const vf own = vf_load(pixels->tau + at);
        vf_store(pixels->tau + at, vf_select(vf_lt(all, smooth), own * (vf_max(all, vf_set(0)) / smooth),
                                             own + (all - smooth)));
    }
}

static void tint(const froxels *table, const air_pixels *pixels, int channel, float *out) {
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        vf colored = vf_set(0), opacity = vf_set(0);
        for (reading r = start_reading(table, pixels, at); next_slice(&r);) {
            const vf along = r.cell * (1.0F / SLICE_CELLS);
            colored = vf_select(r.lanes, read_sum(&r, table->colored[channel], along), colored);
            opacity = vf_select(r.lanes, read_sum(&r, table->opacity[channel], along), opacity);
        }
        vf_store(out + at, (colored + TINY) / (opacity + TINY));
    }
}

/* How many of a slice's cells are lit, up to a place in it. The cell that a surface cuts is taken to be like
 * the one before. Its own sample may lie behind the surface, and light would leak through walls. */
INLINE vf count_lit(vi bits, vf cell) {
    const vi whole = vi_truncate(cell);
    return vf_fma(vf_from_int(bits >> whole & 1), cell - vf_from_int(whole),
                  vf_from_int(count_low_bits((bits >> 1) & ((1 << whole) - 1))));
}

typedef struct light_reading {
    vf lit, opacity;
    vf spread; /* how far the four rays are from that ratio */
    vm dark;   /* one of them has next to no light */
} light_reading;

INLINE void read_light(const reading *r, const froxels *table, const froxel_light *light, int channel,
                       light_reading *out) {
    const float nearly_dark = 4; /* cells */
    const int32_t *bits = light->bits[r->slice];
    vf lit[4], opacity[4], count = vf_set(0), least = vf_set(INFINITY), spread = vf_set(0);
    read_corners(r, table->opacity[channel], r->cell * (1.0F / SLICE_CELLS), opacity);
    UNROLL
    for (int k = 0; k < 4; k++) {
        if (k == 0 || bits[ray_of(r, k)] != bits[ray_of(r, k - 1)])
            count = bits[ray_of(r, k)] == ALL_LIT ? r->cell : count_lit(vi_set(bits[ray_of(r, k)]), r->cell);
        const vf each = corner_of(r, light->cells[channel][r->slice], k);
        lit[k] = vf_fma(each, count, corner_of(r, light->sums[channel][r->slice], k));
        least = vf_min(vf_fma(each, vf_set(-nearly_dark), lit[k]), least);
    }
    const vf mean_lit = between_rays(r, lit), mean_opacity = between_rays(r, opacity);
    UNROLL
    for (int k = 0; k < 4; k++)
        spread = vf_max(vf_abs(vf_fma(lit[k], mean_opacity, -mean_lit * opacity[k])), spread);
    *out = (light_reading){vf_select(r->lanes, mean_lit, out->lit),
                           vf_select(r->lanes, mean_opacity, out->opacity),
                           vf_select(r->lanes, spread, out->spread),
                           vm_or(out->dark, vm_and(vf_lt(least, vf_set(0)), r->lanes))};
}

/* The pixels that lie before the first shadow on any of their four rays, and those that do not count. */
INLINE vm is_clear(const froxels *table, const froxel_light *light, const air_pixels *pixels, int at) {
    const float *clear = light->clear + first_ray_of(table, at / BLOCK_PIXELS);
    const vf least = vf_min(vf_min(vf_set(clear[0]), vf_set(clear[1])),
                            vf_min(vf_set(clear[table->side]), vf_set(clear[table->side + 1])));
    return vf_lt(marched_cell(table, vf_load(pixels->cell + at)), least);
}

static void share(const froxels *table, const froxel_light *light, const air_pixels *pixels, int channel,
                  const share_contrast *contrast, float *out, share_doubts *doubts) {
    const float per_light = 1 / contrast->brightness, per_white = contrast->brightness / contrast->white;
    int count = 0, off = 0;
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        const vm clear = is_clear(table, light, pixels, at);
        if (vm_all(clear)) {
            vf_store(out + at, vf_set(1));
            vf_store(doubts->per_opacity[channel] + at, vf_set(0));
            vf_store(doubts->tolerance + at, vf_set(INFINITY));
            off = at % BLOCK_PIXELS ? off : 0;
            continue;
        }
        light_reading found = {.dark = vm_from_bits(0)};
        reading r = start_reading(table, pixels, at);
        for (r.waiting &= ~vm_bits(clear); next_slice(&r);)
            read_light(&r, table, light, channel, &found);
        const vf per_opacity = vf_select(clear, vf_set(0), 1 / (found.opacity + TINY));
        vf_store(doubts->per_opacity[channel] + at, per_opacity);
        vf_store(out + at, vf_select(clear, vf_set(1), found.lit * per_opacity));
        const vf seen =
            (contrast->seen ? vf_clamp(vf_load(contrast->seen + at), 0, AIR_ENDLESS) : vf_set(0)) +
            contrast->white / 64;
        const vf total = vf_fma(seen, vf_set(per_light), found.lit);
        const vf tolerance = total * MOST_SPREAD * vf_clamp(total * per_white, 1, 1e3F);
        vf_store(doubts->tolerance + at, vf_select(clear, vf_set(INFINITY), tolerance));
        off = (at % BLOCK_PIXELS ? off : 0) +
              __builtin_popcount(vm_bits(vf_lt(tolerance * found.opacity, found.spread)));
        if (off >= ROUGH_PIXELS)
            doubts->rough.rows[at / STRIP_PIXELS] |= (uint16_t)(1 << at % STRIP_PIXELS / BLOCK_PIXELS);
        const vm leaks = vm_and(found.dark, vm_and(vf_lt(vf_set(TINY), found.lit),
                                                   vf_lt(vf_load(pixels->depth + at), vf_set(INFINITY))));
        if (!vm_any(leaks))
            continue;
        vi_store(doubts->leaks + count, vi_compress(leaks, vi_lane_index() + at));
        count += __builtin_popcount(vm_bits(leaks));
    }
    doubts->leak_count = count;
}

static void correct(const froxels *table, const froxel_light *light, const air_pixels *pixels, int block,
                    int run, const block_run *own, const share_doubts *doubts, float shares[3][TILE_PLANE]) {
    for (int part = 0; part < BLOCK_PIXELS; part += LANES) {
        const int at = block * BLOCK_PIXELS + part;
        const reading r = start_reading(table, pixels, at);
        const vf cell = marched_cell(table, vf_load(pixels->cell + at));
        const vi carried = vi_set((light->bits[run * RUN_SLICES][r.ray] & 1) << SLICE_CELLS);
        vi rows[2] = {carried, carried};
        for (int slice = run * RUN_SLICES; slice < (run + 1) * RUN_SLICES; slice++) {
            UNROLL
            for (int k = 0; k < 2; k++)
                rows[k] = slice_bits(vi_load(own->lit[k] + part), slice) << 1 | rows[k] >> SLICE_CELLS;
            const vf place = vf_clamp(cell - (float)(slice * SLICE_CELLS), 0, SLICE_CELLS);
            const vf count =
                vf_mix(count_lit(rows[0], place), count_lit(rows[1], place), vf_load(own->between + part));
            const bool whole = vm_all(vf_eq(place, vf_set(SLICE_CELLS)));
            vf more[4];
            UNROLL
            for (int k = 0; k < 4; k++) {
                const int32_t bits = light->bits[slice][ray_of(&r, k)];
                more[k] = count - (whole ? vf_set((float)__builtin_popcount((unsigned)bits >> 1))
                                         : count_lit(vi_set(bits), place));
            }
            for (int c = 0; c < table->air->channels; c++) {
                vf gains[4];
                UNROLL
                for (int k = 0; k < 4; k++)
                    gains[k] = more[k] * corner_of(&r, light->cells[c][slice], k);
                const vf before = vf_load(shares[c] + at);
                const vf after =
                    vf_fma(between_rays(&r, gains), vf_load(doubts->per_opacity[c] + at), before);
                vf_store(shares[c] + at,
                         vf_select(vf_lt(vf_set(0), before), vf_at_least(after, TINY), before));
            }
        }
    }
}

const froxel_kernels FOR_ISA(froxel_kernels) = {shape, tint, share, correct};
