#include "kernels/raster/squares.h"

enum {
    /* Without these bits, an edge's values over a square fit in 16. */
    DROPPED_BITS = 5,
    FARTHEST_LIMIT = 21000,
    BLOCK_CORNER = (TILE_SIZE - BLOCK_SIZE) * 0x10001,
};

/* A vector of short triangles, with the limits of their most generous samples. */
typedef struct small_triangles {
    vi ab[3], limit[3], first_pixel, last_pixel;
} small_triangles;

INLINE vi low_half_twice(vi v) {
    return vi_pack16(v, v);
}
INLINE vi high_half_twice(vi v) {
    return (v & ~0xffff) | (vi)((vu)v >> 16);
}

/* For the blocks that begin at `start` along one axis: the most that each edge rises over their pixels from 0
 * to `last`. */
INLINE void rise_over_blocks(const vi slopes[3], vi start, vi last, vi rises[3]) {
    const vi near = vi_max16(start, vi_set(0)),
             far = vi_min16(vi_add16(start, vi_set16(BLOCK_SIZE - 1)), last);
    UNROLL
    for (int e = 0; e < 3; e++)
        rises[e] = vi_max16((vi)((vi16)slopes[e] * (vi16)near), (vi)((vi16)slopes[e] * (vi16)far));
}

/* The bits of the blocks up to the pixel `last`, which counts from the square's corner. */
INLINE vi blocks_up_to(vi last) {
    last = vi_min16(last, vi_set16(SQUARE_SIZE - 1));
    return ((0x2222 << (last >> 2 & 3)) - 0x1111) & ((16 << (last >> 16 & 12)) - 1);
}

/* Each edge is tried at its best corner of the part of a block that is in the bounds. That is a column's term
 * plus a row's. The two halves of a lane take two rows at once. */
INLINE vi touched_blocks(const small_triangles *t, vi corner) {
    const vi origin = vi_max16(t->first_pixel, corner), start = vi_sub16(corner, origin),
             last = vi_sub16(t->last_pixel, origin);
    vi per_x[3], per_y[3], limit[3];
    UNROLL
    for (int e = 0; e < 3; e++) {
        const vi rounded_up =
            (vi)((vi16)vi_add16(t->ab[e], vi_set16((1 << DROPPED_BITS) - 1)) >> DROPPED_BITS);
        const vi needed = (t->limit[e] - 1 - vi_dot16(t->ab[e], origin)) >> DROPPED_BITS;
        per_x[e] = low_half_twice(rounded_up);
        per_y[e] = high_half_twice(rounded_up);
        limit[e] = low_half_twice(vi_min(vi_max(needed, vi_set(-FARTHEST_LIMIT)), vi_set(FARTHEST_LIMIT)));
    }
    vi rows[2][3], found = vi_set(0);
    UNROLL
    for (int16_t row = 0; row < 2; row++) {
        rise_over_blocks(
            per_y, vi_add16(high_half_twice(start), vi_pair(0, 2 * BLOCK_SIZE) + vi_set16(row * BLOCK_SIZE)),
            high_half_twice(last), rows[row]);
        UNROLL
        for (int e = 0; e < 3; e++)
            rows[row][e] = vi_sub16(limit[e], rows[row][e]);
    }
    UNROLL
    for (int column = 0; column < 4; column++) {
        vi rises[3];
        rise_over_blocks(per_x, vi_add16(low_half_twice(start), vi_set16(column * BLOCK_SIZE)),
                         low_half_twice(last), rises);
        UNROLL
        for (int row = 0; row < 2; row++) {
            vi bit = vi_set((int32_t)(0x01000001U << (row * 4 + column)));
            UNROLL
            for (int e = 0; e < 3; e++)
                bit &= (vi)((vi16)rows[row][e] < (vi16)rises[e]);
            found |= bit;
        }
    }
    return (found | found >> 16) & blocks_up_to(vi_sub16(t->last_pixel, corner));
}

/* The last pixel, from the corner of the first block. */
INLINE vi reach_of(const triangle_setups *s, int at) {
    return vi_sub16(vi_load(s->last_pixel + at), vi_load(s->first_pixel + at) & BLOCK_CORNER);
}

INLINE vm is_small(vi reach) {
    return vi_eq(reach & vi_set16(-2 * SQUARE_SIZE), vi_set(0));
}

INLINE int list_first_squares(const triangle_setups *restrict s, int samples,
                              int32_t (*restrict limits)[SETUP_PLANE], square_list *restrict squares,
                              int32_t *restrict large) {
    int large_count = 0;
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
            vi_store(limits[e] + at, t.limit[e]);
        }
        const vi triangle = vi_lane_index() + at, corner = t.first_pixel & BLOCK_CORNER;
        const vm small = is_small(reach_of(s, at));
        vi_store(squares->first_jobs + at, jobs_at(corner) | triangle << 24);
        vi_store(squares->blocks + at, vi_select(small, touched_blocks(&t, corner), vi_set(0)));
        large_count =
            vi_append(large, large_count, vm_and(vm_not(small), vi_lt(triangle, vi_set(s->count))), triangle);
    }
    return large_count;
}

/* In an order that the width of a vector has no part in. Their blocks are yet to be found. */
INLINE int list_other_squares(const triangle_setups *restrict s, int32_t *restrict first_jobs) {
    int count = s->count;
    for (int square = 1; square < 4; square++) {
        const vi step = vi_pack16(vi_set(square % 2 * SQUARE_SIZE), vi_set(square / 2 * SQUARE_SIZE));
        for (int at = 0; at < s->count; at += LANES) {
            const vm reaches = vi_eq(reach_of(s, at) & (step | vi_set16(-2 * SQUARE_SIZE)), step);
            count =
                vi_append(first_jobs, count, vm_and(reaches, vi_lt(vi_lane_index(), vi_set(s->count - at))),
                          vi_load(first_jobs + at) + jobs_at(step));
        }
    }
    vi_store(first_jobs + count, vi_set(0));
    return count;
}

int FOR_ISA(list_small_triangles)(const triangle_setups *s, int samples, square_list *squares,
                                  int32_t large[SETUP_PLANE]) {
    alignas(64) int32_t limits[3][SETUP_PLANE];
    const int large_count = samples == 1 ? list_first_squares(s, 1, limits, squares, large)
                                         : list_first_squares(s, MOST_SAMPLES, limits, squares, large);
    squares->count = list_other_squares(s, squares->first_jobs);
    for (int at = s->count; at < squares->count; at += LANES) {
        const vi first_job = vi_load(squares->first_jobs + at), triangle = first_job >> 24;
        small_triangles t = {.first_pixel = vi_lookup(s->first_pixel, MESHLET_TRIANGLES, triangle),
                             .last_pixel = vi_lookup(s->last_pixel, MESHLET_TRIANGLES, triangle)};
        UNROLL
        for (int e = 0; e < 3; e++) {
            t.ab[e] = vi_lookup(s->ab[e], MESHLET_TRIANGLES, triangle);
            t.limit[e] = vi_lookup(limits[e], MESHLET_TRIANGLES, triangle);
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
                vm touches = vi_eq(room & vi_set16(INT16_MIN), vi_set(0)), covers_all = touches;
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
