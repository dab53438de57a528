#include "kernels/raster/squares.h"

#include "kernels/raster/places.h"

enum {
    /* Without these bits, a short edge rises by -8832 to 11040 along a square's side. So such a rise can be
     * taken from any limit up to this in 16 bits, and two of them never reach a lower one. Slopes are rounded
     * up, and limits down. */
    DROPPED_BITS = 5,
    FARTHEST_LIMIT = 21000,
    BLOCK_CORNER = (TILE_SIZE - BLOCK_SIZE) * 0x10001,
};

/* A vector of short triangles, with the limits of their most generous samples. */
typedef struct small_triangles {
    vi ab[3], limit[3], first_pixel, last_pixel;
} small_triangles;

/* The most that an edge rises over the part of a block that is in the bounds, along x and y in 16 bits each.
 * For the block that is k from the first, it is the lesser of first + k * step and `most`. */
typedef struct edge_rise {
    vi first, step, most;
} edge_rise;

INLINE vi times16(vi a, vi b) {
    return (vi)((vu16)a * (vu16)b);
}

/* Pixels count from the first that is in the bounds. The first block begins at `start`, and they end at
 * `last`. */
INLINE edge_rise rise_of(vi ab, vi start, vi last) {
    const vi slope = (vi)((vi16)vi_add16(ab, vi_set16((1 << DROPPED_BITS) - 1)) >> DROPPED_BITS);
    const vi best = vi_add16(start, ~(vi)((vi16)slope >> 15) & vi_set16(BLOCK_SIZE - 1));
    return (edge_rise){times16(slope, best), (vi)((vu16)slope * BLOCK_SIZE),
                       vi_max16(times16(slope, last), vi_set(0))};
}

INLINE edge_rise along(edge_rise rise, int axis) {
    return (edge_rise){vi_fill_pairs(rise.first, axis), vi_fill_pairs(rise.step, axis),
                       vi_fill_pairs(rise.most, axis)};
}

/* Each edge is tried at its best corner of the part of a block that is in the bounds. That is a column's term
 * plus a row's. A lane's low half takes rows 0 and 1, and its high half 2 and 3. */
INLINE vi touched_blocks(const small_triangles *t, vi corner) {
    const vi origin = vi_max16(t->first_pixel, corner), start = vi_sub16(corner, origin),
             last = vi_min16(vi_sub16(t->last_pixel, origin), vi_set16(SQUARE_SIZE - 1));
    vi touched[2][4]; /* in their signs */
    UNROLL
    for (int e = 0; e < 3; e++) {
        const edge_rise rise = rise_of(t->ab[e], start, last), down = along(rise, 1);
        edge_rise across = along(rise, 0);
        const vi needed = (t->limit[e] - 1 - vi_dot16(t->ab[e], origin)) >> DROPPED_BITS;
        const vi limit =
            vi_fill_pairs(vi_min(vi_max(needed, vi_set(-FARTHEST_LIMIT)), vi_set(FARTHEST_LIMIT)), 0);
        const vi upper = vi_add16(down.first, (vi)((vu)down.step << 17));
        const vi left[2] = {vi_sub16(limit, vi_min16(upper, down.most)),
                            vi_sub16(limit, vi_min16(vi_add16(upper, down.step), down.most))};
        UNROLL
        for (int column = 0; column < 4; column++, across.first = vi_add16(across.first, across.step)) {
            UNROLL
            for (int row = 0; row < 2; row++) {
                const vi passes = vi_subs16(left[row], vi_min16(across.first, across.most));
                touched[row][column] = e ? touched[row][column] & passes : passes;
            }
        }
    }
    vi found = vi_set(0);
    UNROLL
    for (int bit = 0; bit < 8; bit++)
        found = (vi)((vu16)found >> 1) | (touched[bit / 4][bit % 4] & vi_set16(INT16_MIN));
    const vi last_block =
        (vi)((vi16)vi_min16(vi_sub16(t->last_pixel, corner), vi_set16(SQUARE_SIZE - 1)) >> 2);
    return ((found >> 8 & 255) | found >> 16) & square_up_to(last_block);
}

/* The first jobs of the small triangles that have more squares, with HAS_RIGHT and HAS_BELOW in the low bits.
 */
typedef struct wider_list {
    int32_t first_jobs[SETUP_PLANE];
    int count;
} wider_list;

enum {
    HAS_RIGHT = 1,
    HAS_BELOW = 2
};

/* Returns the number of large triangles. */
INLINE int list_first_squares(const triangle_setups *restrict s, int samples,
                              int32_t (*restrict limits)[SETUP_PLANE], square_list *restrict squares,
                              wider_list *restrict wider, int32_t *restrict large) {
    int wider_count = 0, large_count = 0;
    vi reaches = vi_set(0);
    for (int at = 0; at < s->count; at += LANES) {
        small_triangles t = {.first_pixel = vi_load(s->first_pixel + at),
                             .last_pixel = vi_load(s->last_pixel + at)};
        UNROLL
        for (int e = 0; e < 3; e++) {
            t.ab[e] = vi_load(s->ab[e] + at);
            t.limit[e] = vi_load(s->limit[0][e] + at);
            UNROLL
            for (int sample = 1; sample < samples; sample++)
                t.limit[e] = vi_min(t.limit[e], vi_load(s->limit[sample][e] + at));
            if (samples > 1)
                vi_store(limits[e] + at, t.limit[e]);
        }
        const vi triangle = vi_lane_index() + at, corner = t.first_pixel & BLOCK_CORNER;
        const vm real = vi_lt(triangle, vi_set(s->count));
        const vi reach = vi_select(real, vi_sub16(t.last_pixel, corner), vi_set(0)),
                 first_job = jobs_at(corner) | triangle << 24,
                 more = (reach >> 4 & HAS_RIGHT) | (reach >> 19 & HAS_BELOW);
        const vm is_small = vi_eq(reach & vi_set16(-2 * SQUARE_SIZE), vi_set(0));
        reaches |= reach;
        vi_store(squares->first_jobs + at, first_job);
        vi_store(squares->blocks + at, vi_select(is_small, touched_blocks(&t, corner), vi_set(0)));
        wider_count = vi_append(wider->first_jobs, wider_count, vm_and(is_small, vi_lt(vi_set(0), more)),
                                first_job | more);
        if (!vm_all(is_small))
            large_count = vi_append(large, large_count, vm_not(is_small), triangle);
    }
    squares->count = s->count;
    squares->is_low = vm_all(vi_lt(reaches, vi_set(SQUARE_SIZE / 2 << 16)));
    vi_store(wider->first_jobs + wider_count, vi_set(0));
    wider->count = wider_count;
    return large_count;
}

/* Their blocks are yet to be found. */
INLINE void list_other_squares(const wider_list *restrict wider, square_list *restrict squares) {
    int count = squares->count;
    UNROLL
    for (int square = HAS_RIGHT; square <= (HAS_RIGHT | HAS_BELOW); square++) {
        const int32_t step = square % 2 * 4 * JOB_RIGHT + square / 2 * 4 * JOB_DOWN;
        for (int at = 0; at < wider->count; at += LANES) {
            const vi listed = vi_load(wider->first_jobs + at);
            count = vi_append(squares->first_jobs, count, vi_eq(listed & square, vi_set(square)),
                              (listed & ~(HAS_RIGHT | HAS_BELOW)) + step);
        }
    }
    vi_store(squares->first_jobs + count, vi_set(0));
    squares->count = count;
}

int FOR_ISA(list_small_triangles)(const triangle_setups *s, int samples, square_list *squares,
                                  int32_t large[SETUP_PLANE]) {
    alignas(64) int32_t limits[3][SETUP_PLANE];
    wider_list wider;
    const int large_count = samples == 1
                                ? list_first_squares(s, 1, limits, squares, &wider, large)
                                : list_first_squares(s, MOST_SAMPLES, limits, squares, &wider, large);
    list_other_squares(&wider, squares);
    for (int at = s->count; at < squares->count; at += LANES) {
        const vi first_job = vi_load(squares->first_jobs + at), triangle = first_job >> 24;
        small_triangles t = {.first_pixel = vi_lookup(s->first_pixel, MESHLET_TRIANGLES, triangle),
                             .last_pixel = vi_lookup(s->last_pixel, MESHLET_TRIANGLES, triangle)};
        UNROLL
        for (int e = 0; e < 3; e++) {
            t.ab[e] = vi_lookup(s->ab[e], MESHLET_TRIANGLES, triangle);
            t.limit[e] = vi_lookup(samples == 1 ? s->limit[0][e] : limits[e], MESHLET_TRIANGLES, triangle);
        }
        vi_store(squares->blocks + at, touched_blocks(&t, first_job & JOB_XY));
    }
    return large_count;
}

/* An edge of a large triangle over one square. Its block is touched where rise > to_touch, and covered where
 * rise > to_cover. */
typedef struct large_edge {
    int32_t a, b, to_touch, to_cover;
    vi rise[SQUARE_BLOCKS / LANES];
} large_edge;

INLINE large_edge large_edge_of(const triangle_setups *s, int triangle, int samples, int e) {
    large_edge edge;
    const int32_t a = edge.a = s->long_edges ? s->long_a[e] : (int16_t)s->ab[e][triangle],
                  b = edge.b = s->long_edges ? s->long_b[e] : s->ab[e][triangle] >> 16;
    edge.to_touch = edge.to_cover = s->limit[0][e][triangle];
    UNROLL
    for (int sample = 1; sample < samples; sample++) {
        const int32_t limit = s->limit[sample][e][triangle];
        edge.to_touch = limit < edge.to_touch ? limit : edge.to_touch;
        edge.to_cover = limit > edge.to_cover ? limit : edge.to_cover;
    }
    const int32_t up = (a > 0 ? a : 0) + (b > 0 ? b : 0);
    edge.to_touch -= 1 + up * (BLOCK_SIZE - 1);
    edge.to_cover -= 1 + (a + b - up) * (BLOCK_SIZE - 1);
    UNROLL
    for (int first = 0; first < SQUARE_BLOCKS; first += LANES)
        edge.rise[first / LANES] = (block_corners(first) & 0xffff) * a + (block_corners(first) >> 16) * b;
    return edge;
}

INLINE void add_square(square_list *list, int32_t first_job, unsigned blocks) {
    list->first_jobs[list->count] = first_job;
    list->blocks[list->count] = (int32_t)blocks;
    list->count += blocks != 0;
    list->is_low = false;
}

INLINE void list_large(const triangle_setups *restrict s, int triangle, int samples,
                       square_list *restrict crossed, square_list *restrict inside) {
    large_edge edges[3];
    UNROLL
    for (int e = 0; e < 3; e++)
        edges[e] = large_edge_of(s, triangle, samples, e);
    const int32_t corner = s->first_pixel[triangle] & BLOCK_CORNER, right = s->last_pixel[triangle] & 0xffff,
                  bottom = s->last_pixel[triangle] >> 16;
    for (int y = corner >> 16; y <= bottom; y += SQUARE_SIZE) {
        for (int x = corner & 0xffff; x <= right; x += SQUARE_SIZE) {
            unsigned touched = 0, covered = 0;
            UNROLL
            for (int first = 0; first < SQUARE_BLOCKS; first += LANES) {
                const vi room =
                    vi_sub16(vi_set(s->last_pixel[triangle] - (x | y << 16)), block_corners(first));
                vm touches = both_at_least_zero(room), covers_all = touches;
                UNROLL
                for (int e = 0; e < 3; e++) {
                    const vi rise = edges[e].rise[first / LANES] + (edges[e].a * x + edges[e].b * y);
                    touches = vm_and(touches, vi_lt(vi_set(edges[e].to_touch), rise));
                    covers_all = vm_and(covers_all, vi_lt(vi_set(edges[e].to_cover), rise));
                }
                touched |= vm_bits(touches) << first;
                covered |= vm_bits(covers_all) << first;
            }
            const int32_t first_job =
                x * (JOB_RIGHT / BLOCK_SIZE) + y * (JOB_DOWN / BLOCK_SIZE) + triangle * JOB_TRIANGLE;
            add_square(crossed, first_job, inside ? touched & ~covered : touched);
            if (inside)
                add_square(inside, first_job, covered);
        }
    }
}

void FOR_ISA(list_large_triangle)(const triangle_setups *s, int triangle, int samples, square_list *crossed,
                                  square_list *inside) {
    if (samples == 1)
        list_large(s, triangle, 1, crossed, inside);
    else
        list_large(s, triangle, MOST_SAMPLES, crossed, inside);
}
