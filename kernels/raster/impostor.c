/* In a crowd, most of an impostor is empty or behind others, and little of it is in the cache. So its roof
 * picks the blocks that may change, and its ceiling the pixels. Those of several impostors then go through
 * each step together, which fills the vectors and keeps many loads under way. */
#include "kernels/raster/depth_steps.h"
#include "kernels/raster/hiz.h"
#include "kernels/raster/impostor_setup.h"

enum {
    PIXEL_BATCH = 96, /* with more, impostors would hide too little of each other */
    MOST_PIXELS = PIXEL_BATCH + BLOCK_PIXELS + WIDEST_VECTOR,
    MOST_LISTED = MOST_PIXELS * MOST_SAMPLES,
    LANE_SHIFT = 16 /* the impostor's lane in its batch is above a pixel's or sample's index in the tile */
};

typedef struct pixel_list {
    alignas(64) int32_t pixels[MOST_PIXELS];
    int32_t farthest[MOST_PIXELS]; /* the bits of the least key among its samples */
} pixel_list;

typedef struct sample_list {
    alignas(64) int32_t places[MOST_LISTED];
    int32_t texels[MOST_LISTED];
    impostor_texel fetched[MOST_LISTED];
    float keys[MOST_LISTED];
    uint8_t heights[MOST_LISTED];
} sample_list;

INLINE vf plane_at(const screen_planes *p, int lane, vf x, vf y) {
    return vf_fma(x, vf_set(p->per_x[lane]), vf_fma(y, vf_set(p->per_y[lane]), vf_set(p->base[lane])));
}

/* Where a vector holds just one pixel, that is one load. */
INLINE vf look_up(const float table[BVH_WIDTH], vi lanes, int samples) {
    return samples == LANES ? vf_set(table[lanes[0]]) : (vf)vi_lookup16(table, lanes);
}

INLINE vf planes_at(const screen_planes *p, vi lanes, int samples, vf x, vf y) {
    return vf_fma(x, look_up(p->per_x, lanes, samples),
                  vf_fma(y, look_up(p->per_y, lanes, samples), look_up(p->base, lanes, samples)));
}

/* Those that do not hide it, as their first pixels. A vector takes four from each of some rows. */
INLINE int list_blocks(const visibility *restrict tile, const impostor_batch *restrict b, int lane,
                       int32_t *restrict list, int count) {
    const tile_rect rect = b->rects[lane];
    const int right = rect.right / BLOCK_SIZE, bottom = rect.bottom / BLOCK_SIZE;
    for (int top = rect.top / BLOCK_SIZE; top <= bottom; top += LANES / 4) {
        for (int left = rect.left / BLOCK_SIZE; left <= right; left += 4) {
            const vi column = (vi_lane_index() & 3) + left, row = (vi_lane_index() >> 2) + top;
            const vf depth = block_depths(tile, top * TILE_BLOCKS_ACROSS + left);
            const vf roof =
                plane_at(&b->roof, lane, vf_from_int(column * BLOCK_SIZE), vf_from_int(row * BLOCK_SIZE));
            const vm open =
                vm_and(vm_not(vi_negative((right - column) | (bottom - row))), vf_le(depth, roof));
            count = vi_append(list, count, open,
                              (row * TILE_BLOCKS_ACROSS + column) * BLOCK_PIXELS + (lane << LANE_SHIFT));
        }
    }
    return count;
}

INLINE int list_pixels(const visibility *restrict tile, const impostor_batch *restrict b, int32_t block,
                       int samples, pixel_list *restrict list, int count) {
    static const int64_t no_ceiling[CEILING_SIDE] = {-1, -1, -1, -1, -1, -1, -1, -1};
    const int lane = block >> LANE_SHIFT;
    const void *ceiling = b->has_ceiling >> lane & 1 ? b->impostors[lane]->ceiling : (const void *)no_ceiling;
    UNROLL
    for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
        const int pixel = (block & (TILE_PIXELS - BLOCK_PIXELS)) + first;
        const vf x = vf_from_int(vi_tile_x(pixel)), y = vf_from_int(vi_tile_y(pixel));
        const vi column = vi_truncate(plane_at(&b->ceiling_column, lane, x, y)) - 1,
                 row = vi_truncate(plane_at(&b->ceiling_row, lane, x, y)) - 1,
                 height = vi_lookup16(ceiling, row + row + (column >> 2)) >> (column & 3) * 8 & 255;
        const vf farthest = farthest_sample(tile->depth, pixel, samples);
        const vf key = vf_fma(vf_from_int(height), vf_set(b->key_per_height[lane]),
                              plane_at(&b->ceiling_key, lane, x, y));
        const vm inside = vi_eq(((column | row) & -CEILING_SIDE) | (height - 1) >> 31, vi_set(0)),
                 open = vm_and(inside, vf_lt(farthest, key));
        vi_store(list->farthest + count, vi_compress(open, (vi)farthest));
        count = vi_append(list->pixels, count, open, vi_lane_index() + (block + first));
    }
    return count;
}

/* A pixel's value in each of its samples' lanes. */
INLINE vi for_each_sample(const int32_t *pixels, int samples) {
    if (samples == LANES)
        return vi_broadcast(pixels);
    return samples == 1 ? vi_load(pixels) : vi_lookup8(pixels, vi_lane_index() / samples);
}

INLINE vi texel_along(vf at, vf size) {
    return vi_truncate(vf_min(vf_max(at, vf_set(0)), size - 1));
}

/* The keys are those at a height of 0. */
INLINE void find_texels(const impostor_batch *restrict b, const pixel_list *restrict from, int count,
                        int samples, sample_list *restrict list) {
    const vi sample = vi_lane_index() % samples;
    for (int at = 0; at < count * samples; at += LANES) {
        const vi pixel = for_each_sample(from->pixels + at / samples, samples), lanes = pixel >> LANE_SHIFT;
        vf x = vf_from_int(vi_index_x(pixel)), y = vf_from_int(vi_index_y(pixel));
        if (samples > 1) {
            x += (vf)vi_lookup8(b->to_sample[0], sample);
            y += (vf)vi_lookup8(b->to_sample[1], sample);
        }
        const vf width = look_up(b->width, lanes, samples);
        const vi column = texel_along(planes_at(&b->column, lanes, samples, x, y), width),
                 row = texel_along(planes_at(&b->row, lanes, samples, x, y),
                                   look_up(b->height, lanes, samples));
        vi_store(list->texels + at, IMPOSTOR_INDEX(column, row, vi_truncate(width)));
        vf_store(list->keys + at, planes_at(&b->key, lanes, samples, x, y));
    }
}

INLINE void fetch_heights(const impostor_batch *restrict b, const pixel_list *restrict from, int count,
                          int samples, sample_list *restrict list) {
    for (int at = 0; at < count * samples; at += samples) {
        const uint8_t *heights = b->impostors[from->pixels[at / samples] >> LANE_SHIFT]->heights;
        UNROLL
        for (int sample = 0; sample < samples; sample++)
            list->heights[at + sample] = heights[list->texels[at + sample]];
    }
    memset(list->heights + (ptrdiff_t)count * samples, 0, WIDEST_VECTOR);
}

/* Returns how many are left: those in front of their pixel's farthest. */
INLINE int keep_near_samples(const impostor_batch *restrict b, const pixel_list *restrict from, int count,
                             int samples, bool depth_only, sample_list *restrict list) {
    int kept = 0;
    for (int at = 0; at < count * samples; at += LANES) {
        const vi pixel = for_each_sample(from->pixels + at / samples, samples),
                 height = vi_load_bytes(list->heights + at);
        const vf key = vf_fma(vf_from_int(height), look_up(b->key_per_height, pixel >> LANE_SHIFT, samples),
                              vf_load(list->keys + at));
        const vm near = vm_and(vi_lt(vi_set(0), height),
                               vf_lt((vf)for_each_sample(from->farthest + at / samples, samples), key));
        vi_store(list->keys + kept, vi_compress(near, (vi)key));
        if (!depth_only)
            vi_store(list->texels + kept, vi_compress(near, vi_load(list->texels + at)));
        kept = vi_append(list->places, kept, near,
                         pixel + (pixel & (TILE_PIXELS - BLOCK_PIXELS)) * (samples - 1) +
                             vi_lane_index() % samples * BLOCK_PIXELS);
    }
    return kept;
}

/* Samples of a pixel that follow each other in one triangle share its id, so that it is shaded once. */
INLINE unsigned draw_samples(visibility *restrict tile, uint32_t first_number,
                             const sample_list *restrict list, int count, int samples, bool depth_only) {
    uint32_t *sources = tile->sources, *spots = tile->spots, next_id = tile->next_id;
    unsigned lanes = 0;
    uint64_t stale = 0, last = UINT64_MAX;
    for (int i = 0; i < count; i++) {
        const uint32_t place = (uint32_t)list->places[i], lane = place >> LANE_SHIFT, at = (uint16_t)place;
        const float key = list->keys[i], old = tile->depth[at];
        tile->depth[at] = key > old ? key : old;
        stale |= (uint64_t)1 << at / (STALE_BLOCKS * BLOCK_PIXELS * (uint32_t)samples);
        lanes |= 1U << lane;
        if (depth_only)
            continue;
        const impostor_texel texel = list->fetched[i];
        const uint64_t fragment =
                           (uint64_t)texel.source << 32 | place | (uint32_t)(samples - 1) * BLOCK_PIXELS,
                       shows = -(uint64_t)(key > old);
        sources[next_id] = SOURCE_IS_IMPOSTOR | (first_number + lane) << SOURCE_IMPOSTOR_SHIFT | texel.source;
        spots[next_id] = (uint32_t)texel.weights << SPOT_WEIGHTS_SHIFT | at;
        next_id += (fragment != last) & (uint32_t)shows;
        last ^= (last ^ fragment) & shows;
        tile->surface[at] ^= (tile->surface[at] ^ ((next_id - 1) | FIRST_SAMPLE)) & (uint32_t)shows;
    }
    tile->next_id = next_id;
    tile->stale |= stale;
    return lanes;
}

INLINE unsigned draw_pixels(visibility *tile, uint32_t first_number, const impostor_batch *b,
                            pixel_list *pixels, int count, int samples, bool depth_only) {
    sample_list list;
    vi_store(pixels->pixels + count, vi_set(0));
    vi_store(pixels->farthest + count, vi_set(0));
    find_texels(b, pixels, count, samples, &list);
    fetch_heights(b, pixels, count, samples, &list);
    const int kept = keep_near_samples(b, pixels, count, samples, depth_only, &list);
    for (int i = 0; !depth_only && i < kept; i++)
        list.fetched[i] = b->impostors[list.places[i] >> LANE_SHIFT]->texels[list.texels[i]];
    return draw_samples(tile, first_number, &list, kept, samples, depth_only);
}

INLINE unsigned draw_blocks(visibility *tile, uint32_t first_number, const impostor_batch *b,
                            const int32_t *blocks, int block_count, int samples, bool depth_only) {
    unsigned shown = 0;
    for (int i = 0; i < block_count;) {
        pixel_list pixels;
        int count = 0;
        for (; i < block_count && count <= PIXEL_BATCH; i++)
            count = list_pixels(tile, b, blocks[i], samples, &pixels, count);
        shown |= draw_pixels(tile, first_number, b, &pixels, count, samples, depth_only);
    }
    return shown;
}

static unsigned draw_impostors(visibility *tile, uint32_t first_number, const impostor_batch *batch) {
    int32_t blocks[BVH_WIDTH * TILE_BLOCKS + WIDEST_VECTOR];
    int count = 0;
    for (unsigned left = batch->in_tile; left; left &= left - 1)
        count = list_blocks(tile, batch, __builtin_ctz(left), blocks, count);
    if (tile->view->samples > 1)
        return draw_blocks(tile, first_number, batch, blocks, count, MOST_SAMPLES, false);
    if (tile->view->for_shadows)
        return draw_blocks(tile, first_number, batch, blocks, count, 1, true);
    return draw_blocks(tile, first_number, batch, blocks, count, 1, false);
}

const impostor_kernels FOR_ISA(impostor_kernels) = {FOR_ISA(aim_impostors), FOR_ISA(place_impostors),
                                                    draw_impostors};
