#include "kernels/raster/hiz.h"

#include "kernels/raster/blend.h"
#include "kernels/raster/box_query.h"
#include "kernels/raster/coverage.h"

enum {
    RUNS_ACROSS = TILE_BLOCKS_ACROSS / STALE_BLOCKS
};

void FOR_ISA(clear_tile)(visibility *tile) {
    const int samples = tile->view->samples;
    const vf farthest = vf_set(depth_key(tile->view, tile->view->far_plane));
    for (int at = 0; at < TILE_PIXELS * samples; at += LANES)
        vf_store(tile->depth + at, farthest);
    for (int at = 0, end = tile->view->for_shadows ? 0 : TILE_PIXELS * samples; at < end; at += LANES)
        vi_store(tile->surface + at, vi_set(FIRST_SAMPLE));
    for (int block = 0; block < TILE_BLOCKS; block += LANES)
        vf_store(tile->block_depth + block, farthest);
    tile->stale = 0;
    tile->is_cleared = true;
    if (tile->width == TILE_SIZE && tile->height == TILE_SIZE)
        return;
    /* Nothing gets in front of infinity, so nothing is drawn outside the image. */
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        const vm inside = vm_and(vi_lt(vi_tile_x(pixel), vi_set(tile->width)),
                                 vi_lt(vi_tile_y(pixel), vi_set(tile->height)));
        for (int sample = 0; sample < samples; sample++)
            vf_store(tile->depth + sample_index(pixel, sample, samples),
                     vf_select(inside, farthest, vf_set(__builtin_inff())));
    }
    tile->stale = UINT64_MAX;
}

INLINE quad quad_min(quad a, quad b) {
    const __typeof__(a < b) less = a < b;
    return (quad)((less & (__typeof__(less))a) | (~less & (__typeof__(less))b));
}

/* The least lane of each of four vectors. */
INLINE quad least_of_each(vf v[4]) {
    const vf low = vf_min(vf_interleave_low(v[0], v[1]), vf_interleave_high(v[0], v[1])),
             high = vf_min(vf_interleave_low(v[2], v[3]), vf_interleave_high(v[2], v[3]));
    float quads[LANES];
    vf_store(quads, vf_min(vf_interleave_low_pairs(low, high), vf_interleave_high_pairs(low, high)));
    quad out = quad_load(quads);
    UNROLL
    for (int at = 4; at < LANES; at += 4)
        out = quad_min(out, quad_load(quads + at));
    return out;
}

INLINE void refresh_runs(visibility *tile, uint64_t runs, const float *depth, ptrdiff_t block_floats) {
    for (; runs; runs &= runs - 1) {
        const ptrdiff_t block = (ptrdiff_t)__builtin_ctzll(runs) * STALE_BLOCKS;
        vf least[STALE_BLOCKS];
        UNROLL
        for (int k = 0; k < STALE_BLOCKS; k++) {
            const float *from = depth + (block + k) * block_floats;
            least[k] = vf_load(from);
            UNROLL
            for (ptrdiff_t at = LANES; at < block_floats; at += LANES)
                least[k] = vf_min(least[k], vf_load(from + at));
        }
        quad_store(tile->block_depth + block, least_of_each(least));
    }
}

static void refresh(visibility *tile, uint64_t runs) {
    tile->stale &= ~runs;
    if (tile->stack)
        refresh_runs(tile, runs, tile->stack->opaque_depth, BLOCK_PIXELS);
    else if (tile->view->samples == 1)
        refresh_runs(tile, runs, tile->depth, BLOCK_PIXELS);
    else
        refresh_runs(tile, runs, tile->depth, (ptrdiff_t)BLOCK_PIXELS * MOST_SAMPLES);
}

/* The runs that hold those blocks of a row. */
INLINE uint64_t runs_of(unsigned blocks, int row) {
    blocks |= blocks >> 1;
    blocks = (blocks | blocks >> 2) & 0x1111;
    return (uint64_t)(blocks * 0x249 >> 9 & 15) << row * RUNS_ACROSS;
}

/* Where in a rectangle something may show. */
typedef struct opening {
    uint64_t runs;
    unsigned columns; /* of blocks */
} opening;

INLINE opening find_opening(const visibility *tile, tile_rect rect, float nearest) {
    const unsigned columns = columns_of(rect);
    opening open = {0};
    for (int row = rect.top / BLOCK_SIZE; row <= rect.bottom / BLOCK_SIZE; row++) {
        const unsigned blocks = open_blocks(tile, row, columns, nearest);
        open.runs |= runs_of(blocks, row);
        open.columns |= blocks;
    }
    return open;
}

INLINE tile_rect rect_around(opening open) {
    _Static_assert((int)RUNS_ACROSS == BLOCK_SIZE, "a run's number is a row of its pixels");
    return (tile_rect){(uint8_t)(__builtin_ctz(open.columns) * BLOCK_SIZE),
                       (uint8_t)(__builtin_ctzll(open.runs) & -BLOCK_SIZE),
                       (uint8_t)((32 - __builtin_clz(open.columns)) * BLOCK_SIZE - 1),
                       (uint8_t)((63 - __builtin_clzll(open.runs)) | (BLOCK_SIZE - 1))};
}

static bool hidden_or_refresh(visibility *tile, tile_rect *rect, float nearest) {
    const opening open = find_opening(tile, *rect, nearest);
    if (!open.runs)
        return true;
    *rect = rect_around(open);
    const uint64_t stale = open.runs & tile->stale;
    if (!stale)
        return false;
    refresh(tile, stale);
    return open.runs == stale && !find_opening(tile, *rect, nearest).runs;
}

static bool hides_meshlet(visibility *tile, box_query *box) {
    const opening open = find_opening(tile, box->rect, box->nearest);
    if (!open.runs || !FOR_ISA(box_shows)(tile, box))
        return true;
    box->rect = rect_around(open);
    if (open.runs & tile->stale)
        refresh(tile, open.runs & tile->stale);
    return false;
}

static bool hidden(visibility *tile, tile_rect rect, float nearest) {
    const uint64_t open = find_opening(tile, rect, nearest).runs;
    if (!open || open & ~tile->stale)
        return !open;
    refresh(tile, open);
    return !find_opening(tile, rect, nearest).runs;
}

const hiz_kernels FOR_ISA(hiz_kernels) = {FOR_ISA(clear_tile), hidden, hidden_or_refresh, hides_meshlet,
                                          FOR_ISA(find_front_faces)};
