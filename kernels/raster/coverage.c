/* Most triangles touch a block or two, and a loop over each one's blocks would mispredict at every end. So
 * the triangles first become a list of (triangle, block) jobs, which one loop then runs without a branch. */
#include "kernels/raster/hiz.h"
#include "kernels/raster/jobs.h"

enum {
    JOB_BATCH = 512,
    MOST_JOBS = JOB_BATCH + 2 * TILE_BLOCKS + WIDEST_VECTOR,
    SMALL = 4, /* blocks across and down */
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

/* Drops the jobs whose block hides all of their triangle, and returns how many are left. */
INLINE int drop_hidden(visibility *restrict tile, const triangle_setups *s, int32_t *jobs, int count) {
    uint64_t stale = 0;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const job j = job_at(jobs, i);
        const bool shows = s->nearest[j.triangle] >= tile->block_depth[j.block];
        jobs[kept] = jobs[i];
        kept += shows;
        stale |= (uint64_t)shows << j.block / STALE_BLOCKS;
    }
    tile->stale |= stale;
    return kept;
}

/* Moves the jobs that need no edge test to `inside`, and returns their number. */
INLINE int take_inside(int32_t *jobs, int *count, int32_t *inside) {
    int kept = 0, taken = 0;
    for (int i = 0; i < *count; i++) {
        const int32_t word = jobs[i];
        jobs[kept] = inside[taken] = word;
        taken += (word & JOB_INSIDE) != 0;
        kept = i + 1 - taken;
    }
    *count = kept;
    return taken;
}

/* Without `restrict`, each vector of a block would load and spread the triangle's terms again. */
static void run_jobs(visibility *restrict tile, const triangle_setups *restrict s, int32_t *restrict jobs,
                     int count, bool any_inside) {
    count = drop_hidden(tile, s, jobs, count);
    if (s->draw->instance->alpha != ALPHA_OPAQUE) {
        FOR_ISA(run_see_through_jobs)(tile, s, jobs, count);
        return;
    }
    if (any_inside) {
        int32_t inside[MOST_JOBS];
        const int taken = take_inside(jobs, &count, inside);
        run_solid_variant(tile, s, inside, taken, TEST_NONE);
    }
    if (s->long_edges)
        run_solid_variant(tile, s, jobs, count, TEST_LONG);
    else
        run_solid_variant(tile, s, jobs, count, TEST_SHORT);
}

/* Lists the blocks of one triangle's bounds that are not wholly outside one of its edges. */
INLINE int list_by_block(const triangle_setups *s, int triangle, int samples, int32_t *jobs,
                         bool *any_inside) {
    const int32_t bounds = s->bounds[triangle];
    const int left = bounds & 0x3c, top = bounds >> 8 & 0x3c;
    const int columns = ((bounds >> 16 & 255) - left) / BLOCK_SIZE + 1,
              rows = ((bounds >> 24) - top) / BLOCK_SIZE + 1;
    const int32_t first =
        left * (JOB_RIGHT / BLOCK_SIZE) + top * (JOB_DOWN / BLOCK_SIZE) + triangle * JOB_TRIANGLE;
    int32_t a[3], b[3], best[3], worst[3]; /* of the edges over the first block */
    UNROLL
    for (int e = 0; e < 3; e++) {
        a[e] = s->long_edges ? s->long_a[e] : (int16_t)s->ab[e][triangle];
        b[e] = s->long_edges ? s->long_b[e] : s->ab[e][triangle] >> 16;
        best[e] = worst[e] = s->c[0][e][triangle];
        for (int sample = 1; sample < samples; sample++) {
            const int32_t c = s->c[sample][e][triangle];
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

/* A vector of triangles on its way through their blocks. */
typedef struct walk {
    vi left, top, right, bottom, job;
    vi ab[3], c[3];
} walk;

INLINE walk start_walk(const triangle_setups *s, int first, int samples) {
    const vi bounds = vi_load(s->bounds + first), triangle = vi_lane_index() + first;
    walk w;
    w.left = bounds & 255;
    w.top = bounds >> 8 & 255;
    w.right = bounds >> 16 & 255;
    w.bottom = bounds >> 24;
    w.job = (bounds & 0x3c) | (bounds & 0x3c) << 6 | (bounds & 0x3c00) << 2 | (bounds & 0x3c00) << 8 |
            triangle << 24;
    UNROLL
    for (int e = 0; e < 3; e++) {
        w.ab[e] = vi_load(s->ab[e] + first);
        w.c[e] = vi_load(s->c[0][e] + first);
        for (int sample = 1; sample < samples; sample++)
            w.c[e] = vi_max(w.c[e], vi_load(s->c[sample][e] + first));
    }
    return w;
}

/* Whether each triangle may cover a sample of a block, counted from its first. Each edge is tried at its best
 * corner of the part that is in the bounds, which is exact for the smallest triangles. */
INLINE vm touches(const walk *w, int column, int row) {
    const vi x = (w->left & -BLOCK_SIZE) + column * BLOCK_SIZE, y = (w->top & -BLOCK_SIZE) + row * BLOCK_SIZE;
    const vi left = vi_max(x, w->left), right = vi_min(x + (BLOCK_SIZE - 1), w->right);
    const vi top = vi_max(y, w->top), bottom = vi_min(y + (BLOCK_SIZE - 1), w->bottom);
    vi outside = (right - left) | (bottom - top);
    UNROLL
    for (int e = 0; e < 3; e++) {
        const vi in_row = w->c[e] + vi_dot16(w->ab[e], vi_select(vi_negative(w->ab[e]), top, bottom) << 16);
        outside |= in_row + vi_dot16(w->ab[e], vi_select(vi_negative((vi)((vu)w->ab[e] << 16)), left, right));
    }
    return vi_lt(vi_set(-1), outside);
}

/* Lists the small ones among WIDEST_VECTOR triangles together, in an order that the width of a vector has no
 * part in. Returns a bit for each of the others. */
INLINE unsigned list_by_triangle(const triangle_setups *s, int first, int samples, int32_t *jobs,
                                 int *count) {
    enum {
        VECTORS = WIDEST_VECTOR / LANES
    };
    walk walks[VECTORS];
    unsigned large = 0, wider[SMALL] = {0}, taller[SMALL] = {0};
    UNROLL
    for (int v = 0; v < VECTORS; v++) {
        walk *w = &walks[v];
        *w = start_walk(s, first + v * LANES, samples);
        const vi columns = (w->right >> 2) - (w->left >> 2), rows = (w->bottom >> 2) - (w->top >> 2);
        const vm small = vm_and(vi_lt(vi_max(columns, rows), vi_set(SMALL)),
                                vi_lt(vi_lane_index(), vi_set(s->count - first - v * LANES)));
        w->right = vi_select(small, w->right, vi_set(-1));
        large |= vm_bits(vm_not(small)) << v * LANES;
        UNROLL
        for (int k = 1; k < SMALL; k++) {
            wider[k] |= vm_bits(vm_and(small, vi_lt(vi_set(k - 1), columns)));
            taller[k] |= vm_bits(vm_and(small, vi_lt(vi_set(k - 1), rows)));
        }
    }
    int columns = 1, rows = 1, listed = *count;
    UNROLL
    for (int k = 1; k < SMALL; k++) {
        columns += wider[k] != 0;
        rows += taller[k] != 0;
    }
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            UNROLL
            for (int v = 0; v < VECTORS; v++) {
                const vm touched = touches(&walks[v], column, row);
                vi_store(jobs + listed,
                         vi_compress(touched, walks[v].job + (column * JOB_RIGHT + row * JOB_DOWN)));
                listed += __builtin_popcount(vm_bits(touched));
            }
        }
    }
    *count = listed;
    return large;
}

INLINE void cover_sampled(visibility *tile, const triangle_setups *setups, int samples) {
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
