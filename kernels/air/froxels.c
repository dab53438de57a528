#include "kernels/air/bits.h"
#include "kernels/air/reading.h"
#include "kernels/kernels.h"

/* Keeps a ratio of two sums that are both 0 finite. */
static const float TINY = 1e-20F;

/* A pixel is rough when a ray beside it is off by this share of its light, which leaves it off by about a
 * code. Highlights can bear more. */
static const float MOST_SPREAD = 0.04F;

INLINE vf cell_or_first(const air_pixels *pixels, int at) {
    return vf_at_least(vf_load(pixels->cell + at), 0);
}

/* The table's fog over its smooth part multiplies the pixel's own integral, so a body's outline stays as
 * sharp as it is there. A body that is not plain may lie where nothing else does, so then an excess is added.
 */
static void shape(const froxels *restrict table, air_pixels *restrict pixels) {
    const float most_ratio = table->bodies & ~table->air->plain_bodies ? 1 : 3;
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        const reading r = reading_by_step(table, vi_load(pixels->place + at), cell_or_first(pixels, at));
        vf sums[2];
        read_sums(table, table->depths, &r, sums);
        const vf own = vf_load(pixels->tau + at), all = sums[0], smooth = sums[1];
        vf_store(pixels->tau + at, vf_select(vf_lt(all, smooth * most_ratio),
                                             own * (vf_max(all, vf_set(0)) / smooth), own + (all - smooth)));
    }
}

/* A slice's fog may lie mostly behind a surface, as a bank does behind a tree. So no more of it counts than
 * the pixel's own optical depth leaves room for, after the opacity at the `front`. */
INLINE vf seen_of_slice(const froxels *table, vf tau, int channel, vf front, vf evenly_spread) {
    const vf own = 1 - survival(tau * table->air->extinction[channel]);
    return vf_min(vf_at_least(own - front, 0), evenly_spread);
}

static void tint(const froxels *restrict table, const air_pixels *restrict pixels, int channel,
                 float *restrict out) {
    FOR_EACH_VECTOR_OF(at, &pixels->blocks) {
        const reading r = reading_by_slice(table, vi_load(pixels->place + at), cell_or_first(pixels, at));
        vf ends[4];
        read_ends(table, table->colors[channel], &r, ends);
        const vf slice = ends[2] - ends[0],
                 seen = seen_of_slice(table, vf_load(pixels->tau + at), channel, ends[0], slice * r.along);
        const vf colored = vf_mix(ends[1], ends[3], seen / vf_max(slice, vf_set(TINY)));
        vf_store(out + at, (colored + TINY) / (ends[0] + seen + TINY));
    }
}

/* How many of a slice's cells are lit on each of two rays, up to a place in it. The cell that a surface cuts
 * is taken to be like the one before. Its own sample may lie behind the surface, and light would leak through
 * walls. */
INLINE void count_lit(vi first, vi second, vf cell, vf counts[2]) {
    const vi whole = vi_truncate(cell), cut = (vi)((vu)vi_set(1) << (vu)whole), before = cut + cut - 2;
    const vi both = vi_count_bits16((first & before) | (vi)((vu)(second & before) << 16));
    const vf fraction = cell - vf_from_int(whole),
             found[2] = {vf_from_int(both & 255), vf_from_int(both >> 16)};
    counts[0] = vf_select(vi_eq(first & cut, cut), found[0] + fraction, found[0]);
    counts[1] = vf_select(vi_eq(second & cut, cut), found[1] + fraction, found[1]);
}

/* What the four rays say about the pixels of one strip. */
typedef struct light_strip {
    lane_offsets offsets[STRIP_PIXELS / LANES];
    alignas(64) float across[STRIP_PIXELS], down[STRIP_PIXELS], along[STRIP_PIXELS];
    float lit[STRIP_PIXELS], opacity[STRIP_PIXELS];
    float spread[STRIP_PIXELS]; /* how far they are from that ratio */
    float least[STRIP_PIXELS];  /* below 0 if one of them has next to no light */
} light_strip;

/* Returns the blocks with a pixel past the light's clear slices. */
STEP size_t locate_strip(const froxels *restrict table, const air_pixels *restrict pixels, size_t row,
                         float clear, light_strip *restrict strip) {
    size_t blocks = 0;
    FOR_EACH_IN_STRIP(at, IN_BLOCKS, pixels->blocks.rows[row]) {
        const vf cell = vf_load(pixels->cell + row * STRIP_PIXELS + at);
        const reading r = reading_by_slice(table, vi_load(pixels->place + row * STRIP_PIXELS + at),
                                           vf_at_least(cell, clear));
        vi_store(strip->offsets[at / LANES].at, (vi)byte_offsets(table, &r));
        vf_store(strip->across + at, r.across);
        vf_store(strip->down + at, r.down);
        vf_store(strip->along + at, r.along);
        blocks |= (size_t)vm_any(vf_le(vf_set(clear), cell)) << at / BLOCK_PIXELS;
    }
    return blocks;
}

/* `tau` is the strip's own, where the fog has a shape. */
INLINE void read_strip_as(const froxels *table, const lit_froxel *sheet, const float *tau, int channel,
                          size_t blocks, light_strip *strip, float *most_in_last) {
    const float nearly_dark = (float)(4 << table->slices->finest_grade); /* cells */
    FOR_EACH_IN_STRIP(at, IN_BLOCKS, blocks) {
        const reading r = {.across = vf_load(strip->across + at),
                           .down = vf_load(strip->down + at),
                           .along = vf_load(strip->along + at)};
        vf rays[4][4], counts[4], lit[4], opacity[4], least = vf_set(INFINITY), spread = vf_set(0);
        fetch_corners(table, sheet, &strip->offsets[at / LANES], rays);
        count_lit((vi)rays[0][3], (vi)rays[1][3], r.along * SLICE_CELLS, counts);
        count_lit((vi)rays[2][3], (vi)rays[3][3], r.along * SLICE_CELLS, counts + 2);
        UNROLL
        for (int k = 0; k < 4; k++) {
            lit[k] = vf_fma(rays[k][1], counts[k], rays[k][0]);
            opacity[k] = vf_fma(slice_opacity((vi)rays[k][3]), r.along, rays[k][2]);
            least = vf_min(vf_fma(rays[k][1], vf_set(-nearly_dark), lit[k]), least);
        }
        vf mean_lit = between_rays(&r, lit), mean_opacity = between_rays(&r, opacity);
        UNROLL
        for (int k = 0; k < 4; k++)
            spread = vf_max(vf_abs(vf_fma(lit[k], mean_opacity, -mean_lit * opacity[k])), spread);
        if (tau) {
            const vf front = between_corners(&r, rays, 2),
                     seen = seen_of_slice(table, vf_load(tau + at), channel, front, mean_opacity - front);
            vf_store(most_in_last + at, seen * table->air->brightest);
            mean_lit = vf_min(between_corners(&r, rays, 0) + vf_load(most_in_last + at), mean_lit);
            mean_opacity = front + seen;
        }
        vf_store(strip->lit + at, mean_lit);
        vf_store(strip->opacity + at, mean_opacity);
        vf_store(strip->spread + at, spread);
        vf_store(strip->least + at, least);
    }
}

STEP void read_strip(const froxels *restrict table, const lit_froxel *restrict sheet,
                     const float *restrict tau, int channel, size_t blocks, light_strip *restrict strip,
                     float *restrict most_in_last) {
    if (medium_is_shaped(table->air))
        read_strip_as(table, sheet, tau, channel, blocks, strip, most_in_last);
    else
        read_strip_as(table, sheet, NULL, channel, blocks, strip, NULL);
}

static void share(const froxels *restrict table, const froxel_light *restrict light,
                  const air_pixels *restrict pixels, int channel, const share_contrast *restrict contrast,
                  float *restrict out, share_doubts *restrict doubts) {
    const float per_light = 1 / contrast->brightness, per_white = contrast->brightness / contrast->white,
                clear = (float)(light->clear * SLICE_CELLS);
    doubts->leak_count = doubts->rough_count = 0;
    light_strip strip;
    FOR_EACH_STRIP(row) {
        const size_t blocks = pixels->blocks.rows[row] ? locate_strip(table, pixels, row, clear, &strip) : 0;
        FOR_EACH_IN_STRIP(at, IN_BLOCKS, pixels->blocks.rows[row] & ~blocks)
            vf_store(out + row * STRIP_PIXELS + at, vf_set(1));
        if (blocks)
            read_strip(table, light->sheets[channel], pixels->tau + row * STRIP_PIXELS, channel, blocks,
                       &strip, doubts->most_in_last[channel] + row * STRIP_PIXELS);
        FOR_EACH_IN_STRIP(in_strip, IN_BLOCKS, blocks) {
            const size_t at = row * STRIP_PIXELS + in_strip;
            const vm shaded = vf_le(vf_set(clear), vf_load(pixels->cell + at));
            const vf lit = vf_load(strip.lit + in_strip), opacity = vf_load(strip.opacity + in_strip),
                     per_opacity = 1 / (opacity + TINY);
            vf_store(doubts->per_opacity[channel] + at, per_opacity);
            vf_store(out + at, vf_select(shaded, lit * per_opacity, vf_set(1)));
            const vf seen =
                (contrast->seen ? vf_clamp(vf_load(contrast->seen + at), 0, AIR_ENDLESS) : vf_set(0)) +
                contrast->white / 64;
            const vf total = vf_fma(seen, vf_set(per_light), lit);
            const vf tolerance = total * MOST_SPREAD * vf_clamp(total * per_white, 1, 1e3F);
            vf_store(doubts->tolerance + at, tolerance);
            const vm rough = vm_and(shaded, vf_lt(tolerance * opacity, vf_load(strip.spread + in_strip)));
            const vm leaks = vm_and(
                vm_and(shaded, vf_lt(vf_load(strip.least + in_strip), vf_set(0))),
                vm_and(vf_lt(vf_set(TINY), lit), vf_lt(vf_load(pixels->depth + at), vf_set(INFINITY))));
            if (!vm_any(vm_or(rough, leaks)))
                continue;
            doubts->rough_count =
                vi_append(doubts->rough, doubts->rough_count, rough, vi_lane_index() + (int32_t)at);
            doubts->leak_count =
                vi_append(doubts->leaks, doubts->leak_count, leaks, vi_lane_index() + (int32_t)at);
        }
    }
}

const froxel_kernels FOR_ISA(froxel_kernels) = {shape, tint, share};
