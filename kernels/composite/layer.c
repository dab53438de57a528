#include "kernels/composite/layer_steps.h"
#include "kernels/kernels.h"

/* Takes each pixel's ids in rising order, so the sky is first. `pending` is what moves the ids that are yet
 * to come to the bottom of the signed numbers; those that are done then wrap around to the top. Returns
 * whether any is left. */
INLINE bool split_block(const visibility *tile, ptrdiff_t block, bool first, uint32_t *pending,
                        uint32_t *surfaces) {
    const uint32_t *samples = tile->surface + block * BLOCK_PIXELS * MOST_SAMPLES;
    vm more = vm_from_bits(0);
    UNROLL
    for (int part = 0; part < BLOCK_PIXELS; part += LANES) {
        const ptrdiff_t pixel = block * BLOCK_PIXELS + part;
        const vu shift = first ? (vu){0} : (vu)vi_load(pending + pixel);
        vi seen[MOST_SAMPLES], least = vi_set(INT32_MAX), last = vi_set(0), coverage = vi_set(0);
        UNROLL
        for (int sample = 0; sample < MOST_SAMPLES; sample++) {
            seen[sample] = vi_load(samples + sample_index(part, sample, MOST_SAMPLES));
            least = sample ? vi_min(least, (vi)((vu)seen[sample] + shift)) : (vi)((vu)seen[0] + shift);
            last = sample ? vi_max(last, seen[sample]) : seen[0];
        }
        const vi next = (vi)((vu)least - shift);
        UNROLL
        for (int sample = 0; sample < MOST_SAMPLES; sample++)
            coverage = vi_select(vi_eq(seen[sample], next), coverage | sample_bit(sample), coverage);
        const vm found = first ? vm_from_bits(ALL_LANES) : vi_negative(least);
        const vi done = vi_select(found, next, last);
        vi_store(surfaces + pixel, vi_select(found, (next & ID_MASK) | coverage, vi_set(0)));
        vi_store(pending + pixel, INT32_MAX - done);
        more = vm_or(more, vi_lt(done, last));
    }
    return vm_any(more);
}

INLINE void split_as(const visibility *tile, bool first, uint32_t *pending, uint32_t *surfaces,
                     block_set *blocks) {
    for (int quarter = 0; quarter < 4; quarter++) {
        uint64_t unfinished = 0;
        for (uint64_t left = block_set_quarter(blocks, quarter); left; left &= left - 1) {
            const int bit = __builtin_ctzll(left);
            unfinished |= (uint64_t)split_block(tile, quarter * 64 + bit, first, pending, surfaces) << bit;
        }
        block_set_put_quarter(blocks, quarter, unfinished);
    }
}

static void split(const visibility *tile, bool first, uint32_t *pending, uint32_t *surfaces,
                  block_set *blocks) {
    if (first)
        split_as(tile, true, pending, surfaces, blocks);
    else
        split_as(tile, false, pending, surfaces, blocks);
}

static block_set blocks_with(const uint8_t counts[TILE_BLOCKS], int layer) {
    block_set blocks = {0};
    for (int block = 0; block < TILE_BLOCKS; block += LANES)
        blocks.rows[block / TILE_BLOCKS_ACROSS] |=
            (uint16_t)(vm_bits(vi_lt(vi_set(layer), vi_load_bytes(counts + block)))
                       << block % TILE_BLOCKS_ACROSS);
    return blocks;
}

static void list(const surface_plane *restrict plane, fragment_list *restrict f) {
    const uint32_t *surfaces = plane->surfaces;
    ptrdiff_t count = 0;
    FOR_EACH_VECTOR_OF(pixel, &plane->blocks) {
        const vi surface = vi_load(surfaces + pixel);
        const int corner = tile_x(pixel) | tile_y(pixel) << PLACE_Y_SHIFT;
        const vi place = ((vi_tile_x(0) | vi_tile_y(0) << PLACE_Y_SHIFT) + corner) |
                         (vi)((vu)surface >> COVERAGE_SHIFT << PLACE_COVERAGE_SHIFT);
        const vm live = shows_triangle(surface);
        vi_store(f->ids + count, vi_compress(live, surface & ID_MASK));
        vi_store(f->places + count, vi_compress(live, place));
        count += vm_count(live);
    }
    f->count = (int)count;
    if (count == 0)
        return;
    vi_store(f->ids + count,
             vi_set((int32_t)f->ids[count - 1])); /* the last vector repeats its last fragment */
    vi_store(f->places + count, vi_set((int32_t)f->places[count - 1]));
}

/* A gather would be slower than either way. */
INLINE void replace_ids(fragment_list *restrict f, const uint32_t *restrict offsets, uint32_t id_count) {
    const uint32_t *end = f->ids + f->count;
    if (LANES == WIDEST_VECTOR && id_count <= FEWEST_OFFSETS) {
        vi in_registers[FEWEST_OFFSETS / LANES];
        UNROLL
        for (ptrdiff_t i = 0; i < FEWEST_OFFSETS / LANES; i++)
            in_registers[i] = vi_load(offsets + i * LANES);
        for (uint32_t *ids = f->ids; ids < end; ids += LANES)
            vi_store(ids, vi_lookup(in_registers, FEWEST_OFFSETS, vi_load(ids)));
        return;
    }
    for (uint32_t *ids = f->ids; ids < end; ids += LANES) {
        UNROLL
        for (int lane = 0; lane < LANES; lane++) {
            uint32_t offset = offsets[ids[lane]];
            __asm__("" : "+r"(offset)); /* or the compiler would put a vector together */
            ids[lane] = offset;
        }
    }
}

/* Lists each id at least once. Most are left out, as the same as one to the left or above in their block. */
INLINE int thin_ids(const fragment_list *f, int32_t *listed) {
    vi_store(listed, vi_load(f->ids));
    int count = LANES;
    for (const uint32_t *at = f->ids + LANES, *end = f->ids + f->count; at < end; at += LANES) {
        const vi ids = vi_load(at);
        count = vi_append(
            listed, count,
            vm_and(vi_nonzero(ids ^ vi_load(at - 1)), vi_nonzero(ids ^ vi_load(at - BLOCK_SIZE))), ids);
    }
    return count;
}

/* Clearing an entry's low byte changes no offset, and marks NO_RECORD as wanted. So no step needs a branch.
 */
static int assign_records(fragment_list *restrict f, uint32_t *restrict offsets, uint32_t id_count,
                          uint32_t next_offset) {
    _Static_assert(sizeof(triangle_record) % 256 == 0, "offsets need their low byte");
    const int listed = thin_ids(f, (int32_t *)f->fresh);
    vi_store(f->fresh + listed, vi_set((int32_t)f->ids[0]));
    for (int at = 0; at < listed; at += 4) {
        UNROLL
        for (int k = 0; k < 4; k++)
            *(uint8_t *)&offsets[f->fresh[at + k]] = 0;
    }
    int fresh = 0;
    for (uint32_t id = 0; id < id_count; id += LANES)
        fresh = vi_append((int32_t *)f->fresh, fresh, vi_eq(vi_load(offsets + id), vi_set(NO_RECORD & ~255)),
                          vi_lane_index() + (int32_t)id);
    for (int i = 0; i < fresh; i++, next_offset += sizeof(triangle_record))
        offsets[f->fresh[i]] = next_offset;
    replace_ids(f, offsets, id_count);
    return fresh;
}

INLINE void spread_plane(float *plane, int from, int to, vm live, vf otherwise) {
    vf_store(plane + to, expand(plane + from, live, otherwise));
}

/* In place, from the back, and only until the fragments that are left are where they belong already. */
static void spread(const surface_plane *plane, int count, bool with_alpha, tile_layer *layer) {
    for (int pixel = TILE_PIXELS - LANES; pixel + LANES > count; pixel -= LANES) {
        const int block = pixel / BLOCK_PIXELS, column = block % TILE_BLOCKS_ACROSS;
        const unsigned remaining = plane->blocks.rows[block / TILE_BLOCKS_ACROSS] & ((2U << column) - 1);
        const int skipped = remaining ? column - (31 - __builtin_clz(remaining)) : column + 1;
        if (skipped > 0) {
            pixel = (block - skipped + 1) * BLOCK_PIXELS;
            continue;
        }
        const vi surface = vi_load(plane->surfaces + pixel);
        const vm live = shows_triangle(surface);
        count -= vm_count(live);
        UNROLL
        for (int channel = 0; channel < 3; channel++)
            spread_plane(layer->color[channel], count, pixel, live, vf_set(0));
        spread_plane(layer->depth, count, pixel, live,
                     vf_select(vi_nonzero(surface), vf_set(__builtin_inff()), vf_set(1)));
        if (with_alpha)
            spread_plane(layer->alpha, count, pixel, live, vf_set(0));
    }
}

INLINE void nearest_depth_of(const visibility *tile, int samples, float *depth) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        vf key = vf_set(-__builtin_inff());
        vi surfaces = {0};
        UNROLL
        for (int sample = 0; sample < samples; sample++) {
            key = vf_max(vf_load(tile->depth + sample_index(pixel, sample, samples)), key);
            surfaces |= vi_load(tile->surface + sample_index(pixel, sample, samples));
        }
        const vm seen = tile->view->for_shadows
                            ? vf_lt(vf_set(depth_key(tile->view, tile->view->far_plane)), key)
                            : shows_triangle(surfaces);
        vf_store(depth + pixel,
                 vf_select(seen, tile->view->orthographic ? -key : 1 / key, vf_set(__builtin_inff())));
    }
}

static void nearest_depth(const visibility *tile, float *depth) {
    if (tile->view->samples == 1)
        nearest_depth_of(tile, 1, depth);
    else
        nearest_depth_of(tile, MOST_SAMPLES, depth);
}

const layer_kernels FOR_ISA(layer_kernels) = {split,          blocks_with, list,
                                              assign_records, spread,      nearest_depth};
