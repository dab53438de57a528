/* Most triangles touch a block or two, and a loop over each one's blocks would mispredict at every end. So
 * the triangles first become a list of (triangle, block) jobs, which one loop then runs without a branch. */
#include "kernels/raster/hiz.h"
#include "kernels/raster/jobs.h"

enum {
    JOB_BATCH = 512,
    SMALL_COLUMNS = 4, /* of blocks */
    SMALL_ROWS = 6,
    MOST_JOBS = JOB_BATCH + WIDEST_VECTOR * SMALL_COLUMNS * SMALL_ROWS + TILE_BLOCKS + WIDEST_VECTOR,
};

typedef enum edge_test {
    TEST_SHORT,
    TEST_LONG,
    TEST_NONE
} edge_test;

INLINE void run_solid_jobs(visibility *restrict tile, const triangle_setups *restrict s,
                           const int32_t *restrict jobs, int count, int samples, edge_test test,
                           bool depth_only) {
    const int32_t first_surface = (int32_t)s->first_id | FIRST_SAMPLE;
    for (int i = 0; i < count; i++) {
        const job j = job_at(jobs, i);
        UNROLL
        for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
            const pixel_terms terms = evaluate(s, jobs + i, first, test == TEST_LONG);
            UNROLL
            for (int sample = 0; sample < samples; sample++)
                write_sample(tile, sample_index((ptrdiff_t)j.block * BLOCK_PIXELS + first, sample, samples),
                             test == TEST_NONE ? vm_from_bits(ALL_LANES)
                                               : covers(s, j.triangle, &terms, sample),
                             terms.depth + s->depth[sample][j.triangle], vi_set(first_surface + j.triangle),
                             depth_only);
        }
    }
}

INLINE void run_solid_variant(visibility *tile, const triangle_setups *s, const int32_t *jobs, int count,
                              edge_test test) {
    if (tile->view->for_shadows)
        run_solid_jobs(tile, s, jobs, count, 1, test, true);
    else if (tile->view->samples == 1)
        run_solid_jobs(tile, s, jobs, count, 1, test, false);
    else
        run_solid_jobs(tile, s, jobs, count, MOST_SAMPLES, test, false);
}

/* Copies the jobs but for those whose block hides all of their triangle, and returns their number. The blocks
 * of the others turn stale. */
INLINE int drop_hidden(visibility *restrict tile, const triangle_setups *restrict s, int32_t *restrict listed,
                       int count, int32_t *restrict jobs) {
    vi_store(listed + count, vi_set(0));
    vi stale[2] = {0};
    int kept = 0;
    for (int at = 0; at < count; at += LANES) {
        const vi words = vi_load(listed + at), block = words >> 8 & 255;
        const vm hidden = vf_lt((vf)vi_lookup(s->nearest, MESHLET_TRIANGLES, words >> 24),
                                (vf)vi_lookup(tile->block_depth, TILE_BLOCKS, block));
        const vm shows = vm_and(vi_lt(vi_lane_index(), vi_set(count - at)), vm_not(hidden));
        vi_store(jobs + kept, vi_compress(shows, words));
        kept += __builtin_popcount(vm_bits(shows));
        const vi bit = vi_select(shows, (vi)((vu)vi_set(1) << ((vu)block / STALE_BLOCKS & 31)), vi_set(0));
        const vi in_second_word = (vi)((vu)block << 24) >> 31;
        stale[0] |= bit & ~in_second_word;
        stale[1] |= bit & in_second_word;
    }
    typedef uint64_t word_pairs __attribute__((vector_size(sizeof(vi))));
    const word_pairs words = (word_pairs)vf_interleave_low((vf)stale[0], (vf)stale[1]) |
                             (word_pairs)vf_interleave_high((vf)stale[0], (vf)stale[1]);
    uint64_t all = 0;
    for (int i = 0; i < LANES / 2; i++)
        all |= words[i];
    tile->stale |= all;
    return kept;
}

/* Moves the jobs that need no edge test to `inside`, and returns their number. */
INLINE int take_inside(const int32_t *jobs, int count, int32_t *inside, int32_t *others) {
    int taken = 0;
    for (int at = 0; at < count; at += LANES) {
        const vi words = vi_load(jobs + at);
        const vm is_inside =
            vm_and(vi_lt(vi_lane_index(), vi_set(count - at)), vi_eq(words & JOB_INSIDE, vi_set(JOB_INSIDE)));
        vi_store(inside + taken, vi_compress(is_inside, words));
        vi_store(others + at - taken, vi_compress(vm_not(is_inside), words));
        taken += __builtin_popcount(vm_bits(is_inside));
    }
    return taken;
}

/* Without `restrict`, each vector of a block would load and spread the triangle's terms again. */
static void run_jobs(visibility *restrict tile, const triangle_setups *restrict s, int32_t *listed, int count,
                     bool any_inside) {
    int32_t jobs[MOST_JOBS];
    count = drop_hidden(tile, s, listed, count, jobs);
    if (s->draw && s->draw->instance->alpha != ALPHA_OPAQUE) {
        if (is_shadow_mask(tile, s->draw->instance))
            FOR_ISA(run_shadow_mask_jobs)(tile, s, jobs, count);
        else
            FOR_ISA(run_see_through_jobs)(tile, s, jobs, count);
        return;
    }
    if (any_inside) {
        const int taken = take_inside(jobs, count, listed, jobs);
        run_solid_variant(tile, s, listed, taken, TEST_NONE);
        count -= taken;
    }
    if (s->long_edges)
        run_solid_variant(tile, s, jobs, count, TEST_LONG);
    else
        run_solid_variant(tile, s, jobs, count, TEST_SHORT);
}

/* Lists the blocks of one triangle's bounds that are not wholly outside one of its edges. */
INLINE int list_by_block(const triangle_setups *s, int triangle, int samples, int32_t *jobs,
                         bool *any_inside) {
    const int left = s->first_pixel[triangle] & 0x3c, top = s->first_pixel[triangle] >> 16 & 0x3c;
    const int columns = ((s->last_pixel[triangle] & 255) - left) / BLOCK_SIZE + 1,
              rows = ((s->last_pixel[triangle] >> 16) - top) / BLOCK_SIZE + 1;
    const int32_t first =
        left * (JOB_RIGHT / BLOCK_SIZE) + top * (JOB_DOWN / BLOCK_SIZE) + triangle * JOB_TRIANGLE;
    int32_t a[3], b[3], best[3], worst[3]; /* of the edges over the first block */
    UNROLL
    for (int e = 0; e < 3; e++) {
        a[e] = s->long_edges ? s->long_a[e] : (int16_t)s->ab[e][triangle];
        b[e] = s->long_edges ? s->long_b[e] : s->ab[e][triangle] >> 16;
        best[e] = worst[e] = ~s->limit[0][e][triangle];
        for (int sample = 1; sample < samples; sample++) {
            const int32_t c = ~s->limit[sample][e][triangle];
            best[e] = c > best[e] ? c : best[e];
            worst[e] = c < worst[e] ? c : worst[e];
        }
        best[e] += a[e] * (left + (a[e] > 0 ? 3 : 0)) + b[e] * (top + (b[e] > 0 ? 3 : 0));
        worst[e] += a[e] * (left + (a[e] > 0 ? 0 : 3)) + b[e] * (top + (b[e] > 0 ? 0 : 3));
    }
    /* The bounds' blocks are numbered in row order, and a multiplication divides by their width. */
    static const int32_t reciprocals[] = {0,   4096, 2048, 1366, 1024, 820, 683, 586, 512,
                                          456, 410,  373,  342,  316,  293, 274, 256};
    int count = 0;
    for (int number = 0; number < columns * rows; number += LANES) {
        const vi numbers = vi_lane_index() + number;
        const vi row = vi_dot16(numbers, vi_set(reciprocals[columns])) >> 12,
                 column = numbers - vi_dot16(row, vi_set(columns));
        vi outside = columns * rows - 1 - numbers, crossed = outside;
        UNROLL
        for (int e = 0; e < 3; e++) {
            const vu step = s->long_edges ? (vu)column * (uint32_t)(a[e] * 4) + (vu)row * (uint32_t)(b[e] * 4)
                                          : (vu)vi_dot16(column << 2 | row << 18, vi_set(s->ab[e][triangle]));
            outside |= (vi)((uint32_t)best[e] + step);
            crossed |= (vi)((uint32_t)worst[e] + step);
        }
        const vm touched = vm_not(vi_negative(outside)), inside = vm_not(vi_negative(crossed));
        const vi words = (column << 2 | row << 18) + ((row << 4) + column) * 256 + first;
        vi_store(jobs + count, vi_compress(touched, vi_select(inside, words | JOB_INSIDE, words)));
        *any_inside |= vm_any(inside);
        count += __builtin_popcount(vm_bits(touched));
    }
    return count;
}

/* One axis of a vector of triangles' bounds, in pixels. */
typedef struct span {
    vi first, last;
} span;

/* A vector of triangles on its way through their blocks. Each edge is tried at its best corner of the part of
 * a block that is in the bounds, which is exact for the smallest triangles. That is a column's term plus a
 * row's. */
typedef struct walk {
    vi job, ab[3];
    vi column_terms[SMALL_COLUMNS][4]; /* of the edges, and then one that is negative outside the bounds */
} walk;

/* The same four terms for the block that is `index` from the first. `shift` picks a or b. */
INLINE void block_terms(span pixels, int index, const vi ab[3], int shift, vi terms[4]) {
    const vi start = (pixels.first & -BLOCK_SIZE) + index * BLOCK_SIZE;
    const vi first = vi_max(start, pixels.first), last = vi_min(start + (BLOCK_SIZE - 1), pixels.last);
    UNROLL
    for (int e = 0; e < 3; e++)
        terms[e] = vi_dot16(ab[e], vi_select(vi_negative((vi)((vu)ab[e] << (16 - shift))),
                                             (vi)((vu)first << shift), (vi)((vu)last << shift)));
    terms[3] = last - first;
}

/* How many blocks the longest of the spans has, given that none has more than `most`. */
INLINE int most_blocks(const span *spans, int vectors, int most) {
    vi extra = vi_set(0);
    UNROLL
    for (int v = 0; v < vectors; v++)
        extra = vi_max(extra, (spans[v].last >> 2) - (spans[v].first >> 2));
    int blocks = 1;
    UNROLL
    for (int k = 1; k < most; k++)
        blocks += vm_any(vi_lt(vi_set(k - 1), extra));
    return blocks;
}

INLINE void start_walk(const triangle_setups *s, int first, int samples, span across, int columns, walk *w) {
    const vi corner = vi_load(s->first_pixel + first) & 0x3c003c;
    w->job = corner | vi_dot16(corner, vi_pair(256 / BLOCK_SIZE, 256 / BLOCK_SIZE * TILE_BLOCKS_ACROSS)) |
             (vi_lane_index() + first) << 24;
    UNROLL
    for (int e = 0; e < 3; e++)
        w->ab[e] = vi_load(s->ab[e] + first);
    UNROLL
    for (int column = 0; column < columns; column++)
        block_terms(across, column, w->ab, 0, w->column_terms[column]);
    UNROLL
    for (int e = 0; e < 3; e++) {
        vi limit = vi_load(s->limit[0][e] + first);
        for (int sample = 1; sample < samples; sample++)
            limit = vi_min(limit, vi_load(s->limit[sample][e] + first));
        UNROLL
        for (int column = 0; column < columns; column++)
            w->column_terms[column][e] += ~limit;
    }
}

enum {
    WALKS = WIDEST_VECTOR / LANES
};

/* In an order that the width of a vector has no part in. Returns the number of jobs. */
INLINE int list_small(const triangle_setups *s, int first, int samples, const span across[WALKS],
                      const span down[WALKS], int columns, int32_t *jobs) {
    walk walks[WALKS];
    UNROLL
    for (int v = 0; v < WALKS; v++)
        start_walk(s, first + v * LANES, samples, across[v], columns, &walks[v]);
    int listed = 0;
    for (int row = 0, rows = most_blocks(down, WALKS, SMALL_ROWS); row < rows; row++) {
        vi row_terms[WALKS][4];
        UNROLL
        for (int v = 0; v < WALKS; v++)
            block_terms(down[v], row, walks[v].ab, 16, row_terms[v]);
        UNROLL
        for (int column = 0; column < columns; column++) {
            UNROLL
            for (int v = 0; v < WALKS; v++) {
                const vi *a = walks[v].column_terms[column], *b = row_terms[v];
                const vm touched =
                    vi_lt(vi_set(-1), (a[0] + b[0]) | (a[1] + b[1]) | (a[2] + b[2]) | a[3] | b[3]);
                vi_store(jobs + listed,
                         vi_compress(touched, walks[v].job + (column * JOB_RIGHT + row * JOB_DOWN)));
                listed += __builtin_popcount(vm_bits(touched));
            }
        }
    }
    return listed;
}

/* Lists the small ones among WIDEST_VECTOR triangles together. Returns a bit for each of the others. */
INLINE unsigned list_by_triangle(const triangle_setups *s, int first, int samples, int32_t *jobs,
                                 int *count) {
    span across[WALKS], down[WALKS];
    unsigned small_ones = 0;
    UNROLL
    for (int v = 0; v < WALKS; v++) {
        const vi from = vi_load(s->first_pixel + first + v * LANES),
                 to = vi_load(s->last_pixel + first + v * LANES);
        const span x = {from & 255, to & 255}, y = {from >> 16, to >> 16};
        const vm small = vm_and(vm_and(vi_lt((x.last >> 2) - (x.first >> 2), vi_set(SMALL_COLUMNS)),
                                       vi_lt((y.last >> 2) - (y.first >> 2), vi_set(SMALL_ROWS))),
                                vi_lt(vi_lane_index(), vi_set(s->count - first - v * LANES)));
        across[v] = (span){x.first, vi_select(small, x.last, vi_set(-1))};
        down[v] = (span){y.first, vi_select(small, y.last, vi_set(-1))};
        small_ones |= vm_bits(small) << v * LANES;
    }
    if (most_blocks(across, WALKS, 3) > 2)
        *count += list_small(s, first, samples, across, down, SMALL_COLUMNS, jobs + *count);
    else if (small_ones)
        *count += list_small(s, first, samples, across, down, 2, jobs + *count);
    return ~small_ones;
}

/* Whether a long triangle has all of the tile inside it. */
INLINE bool fills_tile(const triangle_setups *s, int samples) {
    bool inside = true;
    for (int e = 0; e < 3; e++) {
        const int32_t a = s->long_a[e], b = s->long_b[e],
                      worst = ((a < 0 ? a : 0) + (b < 0 ? b : 0)) * (TILE_SIZE - 1);
        for (int sample = 0; sample < samples; sample++)
            inside &= s->limit[sample][e][0] < worst;
    }
    return inside;
}

/* As ground and walls do in many pages of a shadow map. It needs no jobs. */
INLINE void fill_tile(visibility *restrict tile, const triangle_setups *restrict s, int samples,
                      bool depth_only) {
    const vi surface = vi_set((int32_t)s->first_id | FIRST_SAMPLE);
    for (int row = 0; row < TILE_PIXELS; row += TILE_SIZE * BLOCK_SIZE) {
        for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
            const vf down = vf_from_int(vi_tile_y(row + first)) * s->depth_per_y[0];
            vf x = vf_from_int(vi_tile_x(first));
            for (int pixel = row + first; pixel < row + TILE_SIZE * BLOCK_SIZE;
                 pixel += BLOCK_PIXELS, x += BLOCK_SIZE) {
                const vf depth = vf_fma(x, vf_set(s->depth_per_x[0]), down);
                UNROLL
                for (int sample = 0; sample < samples; sample++)
                    write_sample(tile, sample_index(pixel, sample, samples), vm_from_bits(ALL_LANES),
                                 depth + s->depth[sample][0], surface, depth_only);
            }
        }
    }
    tile->stale = UINT64_MAX;
}

INLINE void cover_sampled(visibility *tile, const triangle_setups *setups, int samples) {
    if (setups->long_edges && setups->draw->instance->alpha == ALPHA_OPAQUE && fills_tile(setups, samples)) {
        if (samples == 1 && tile->view->for_shadows)
            fill_tile(tile, setups, 1, true);
        else
            fill_tile(tile, setups, samples, false);
        return;
    }
    int32_t jobs[MOST_JOBS];
    int count = 0;
    bool any_inside = false;
    for (int first = 0; first < setups->count; first += WIDEST_VECTOR) {
        unsigned waiting = setups->count - first < WIDEST_VECTOR ? (1U << (setups->count - first)) - 1
                                                                 : (1U << WIDEST_VECTOR) - 1;
        if (!setups->long_edges)
            waiting &= list_by_triangle(setups, first, samples, jobs, &count);
        do {
            if (waiting)
                count +=
                    list_by_block(setups, first + __builtin_ctz(waiting), samples, jobs + count, &any_inside);
            waiting &= waiting - 1;
            if (count >= JOB_BATCH) {
                run_jobs(tile, setups, jobs, count, any_inside);
                count = 0;
                any_inside = false;
            }
        } while (waiting);
    }
    run_jobs(tile, setups, jobs, count, any_inside);
}

void FOR_ISA(cover_triangles)(visibility *tile, const triangle_setups *setups) {
    if (tile->view->samples == 1)
        cover_sampled(tile, setups, 1);
    else
        cover_sampled(tile, setups, MOST_SAMPLES);
}
