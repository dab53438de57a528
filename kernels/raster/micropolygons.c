/* A micropolygon covers a few samples, of the 64 that each of its jobs would test. So these take a lane each,
 * where they get a bit for each sample that they cover, and only those samples are drawn. */
#include "kernels/raster/micropolygons.h"

#include "kernels/raster/jobs.h"
#include "kernels/raster/places.h"

enum {
    SIDE = 4,
    PIXELS = SIDE * SIDE,
    /* The tile may cut a larger triangle down to that. With no edge as long as this, an edge's rise across
     * it is less than the limit, and their sum fits in 16 bits. */
    LONG_EDGE = 8 * SUBPIXELS,
    FARTHEST_LIMIT = 1 << 14,

    /* Or it would not pay: vectors would be part empty, and the others are listed one at a time. */
    FEWEST_MICROPOLYGONS = 24,
    MICROPOLYGONS_TO_OTHER = 3,

    SAMPLE_BATCH = 512,
    MOST_LISTED = SAMPLE_BATCH + (2 * PIXELS + 1) * LANES,
};

typedef struct sample_list {
    alignas(64) int32_t places[MOST_LISTED]; /* its index in the tile and its triangle, in 16 bits each */
    float depths[MOST_LISTED];
} sample_list;

INLINE vi last_from_first(const triangle_setups *s, int at) {
    return vi_sub16(vi_load(s->last_pixel + at), vi_load(s->first_pixel + at));
}

INLINE vm is_micropolygon(const triangle_setups *s, int at) {
    vi edges = vi_set(0);
    UNROLL
    for (int e = 0; e < 3; e++)
        edges |= vi_add16(vi_load(s->ab[e] + at), vi_set16(LONG_EDGE));
    return vi_eq((last_from_first(s, at) & vi_set16(-SIDE)) | (edges & vi_set16(-2 * LONG_EDGE)), vi_set(0));
}

/* For two samples, in 16 bits each: how far the first pixel's are inside an edge. */
INLINE vi first_margins(const triangle_setups *s, int at, int e, int sample, int second) {
    const vi start = vi_dot16(vi_load(s->ab[e] + at), vi_load(s->first_pixel + at));
    vi margins[2];
    UNROLL
    for (int half = 0; half < 2; half++)
        margins[half] =
            vi_min(vi_max(start - vi_load(s->limit[half ? second : sample][e] + at), vi_set(-FARTHEST_LIMIT)),
                   vi_set(FARTHEST_LIMIT));
    return vi_pack16(margins[0], margins[1]);
}

/* For those two, a bit for each pixel from the first, row by row. One sample has the low half alone. */
INLINE vi covered_pixels(const triangle_setups *s, int at, int sample, int second) {
    vi row[3], outside = vi_set(0);
    UNROLL
    for (int e = 0; e < 3; e++)
        row[e] = first_margins(s, at, e, sample, second);
    UNROLL
    for (int y = 0; y < SIDE; y++) {
        vi margin[3] = {row[0], row[1], row[2]};
        UNROLL
        for (int x = 0; x < SIDE; x++) {
            outside =
                (vi)((vu16)outside >> 1) | (opaque(margin[0] | margin[1] | margin[2]) & vi_set16(INT16_MIN));
            UNROLL
            for (int e = 0; e < 3; e++)
                margin[e] = vi_add16(margin[e], vi_fill_pairs(vi_load(s->ab[e] + at), 0));
        }
        UNROLL
        for (int e = 0; e < 3; e++)
            row[e] = vi_add16(row[e], vi_fill_pairs(vi_load(s->ab[e] + at), 1));
    }
    const vi in_tile = square_up_to(last_from_first(s, at));
    return ~outside & (sample == second ? in_tile : vi_fill_pairs(in_tile, 0));
}

/* Each turn takes every lane's lowest bit. The depths are those of jobs. Returns the list's new length. */
INLINE int list_samples(const triangle_setups *restrict s, int at, int sample, int samples, vi covered,
                        sample_list *restrict list, int count) {
    const vi first = vi_load(s->first_pixel + at),
             place = (vi_lane_index() + at) << 16 | sample * BLOCK_PIXELS;
    while (vm_any(vi_nonzero(covered))) {
        const vm live = vi_nonzero(covered);
        const vi lowest = covered & (vi)(0 - (vu)covered), bit = ((vi)vf_from_int(lowest) >> 23) - 127;
        const vi x = (first & 0xffff) + (bit & 3), y = (first >> 16) + (bit >> 2 & 3),
                 second = samples == 1 ? vi_set(0) : bit & PIXELS;
        const vf base = vf_select(vi_eq(second, vi_set(0)), vf_load(s->depth[sample] + at),
                                  vf_load(s->depth[sample + 1] + at));
        const vf depth = vf_fma(vf_from_int(x), vf_load(s->depth_per_x + at),
                                vf_from_int(y) * vf_load(s->depth_per_y + at)) +
                         base;
        const vi block = (y & -BLOCK_SIZE) * TILE_SIZE + (x & -BLOCK_SIZE) * BLOCK_SIZE;
        vi_store(list->depths + count, vi_compress(live, (vi)depth));
        count = vi_append(list->places, count, live,
                          place | block * samples | second | (y & 3) * BLOCK_SIZE | (x & 3));
        covered ^= lowest;
    }
    return count;
}

/* The list's order depends on the vectors' width, so a tie goes to the lower id. */
INLINE void draw_samples(visibility *restrict tile, uint32_t first_id, sample_list *restrict list, int count,
                         int samples, bool depth_only) {
    if (count == 0)
        return;
    mark_stale(tile, list->places, count, __builtin_ctz((unsigned)samples * BLOCK_PIXELS));
    for (int i = 0; i < count; i++) {
        const uint32_t place = (uint32_t)list->places[i], at = place & 0xffff,
                       surface = (first_id | FIRST_SAMPLE) + (place >> 16);
        const float depth = list->depths[i], old = tile->depth[at];
        if (depth_only) {
            tile->depth[at] = depth > old ? depth : old;
        } else if (depth > old || (depth == old && surface < tile->surface[at])) {
            tile->depth[at] = depth;
            tile->surface[at] = surface;
        }
    }
}

INLINE void draw_sampled(visibility *restrict tile, const triangle_setups *restrict s, const vm *chosen,
                         int samples, bool depth_only) {
    vi covered[MESHLET_TRIANGLES / LANES][MOST_SAMPLES / 2];
    for (int at = 0; at < s->count; at += LANES) {
        UNROLL
        for (int sample = 0; sample < samples; sample += 2)
            covered[at / LANES][sample / 2] = vi_select(
                chosen[at / LANES], covered_pixels(s, at, sample, sample + (samples > 1)), vi_set(0));
    }
    sample_list list;
    int count = 0;
    for (int at = 0; at < s->count; at += LANES) {
        UNROLL
        for (int sample = 0; sample < samples; sample += 2) {
            count = list_samples(s, at, sample, samples, covered[at / LANES][sample / 2], &list, count);
            if (count > SAMPLE_BATCH) {
                draw_samples(tile, s->first_id, &list, count, samples, depth_only);
                count = 0;
            }
        }
    }
    draw_samples(tile, s->first_id, &list, count, samples, depth_only);
}

int FOR_ISA(draw_micropolygons)(visibility *tile, const triangle_setups *s, int32_t others[SETUP_PLANE]) {
    vm chosen[MESHLET_TRIANGLES / LANES];
    int other_count = 0;
    for (int at = 0; at < s->count; at += LANES) {
        const vm listed = vm_first(s->count - at),
                 micro = chosen[at / LANES] = vm_and(listed, is_micropolygon(s, at));
        other_count = vi_append(others, other_count, vm_and(listed, vm_not(micro)), vi_lane_index() + at);
        if (other_count * MICROPOLYGONS_TO_OTHER + FEWEST_MICROPOLYGONS > s->count - other_count)
            return -1;
    }
    if (tile->view->samples > 1)
        draw_sampled(tile, s, chosen, MOST_SAMPLES, false);
    else if (tile->view->for_shadows)
        draw_sampled(tile, s, chosen, 1, true);
    else
        draw_sampled(tile, s, chosen, 1, false);
    return other_count;
}
