/* The first half of the rasterizer: from a meshlet to the edge equations of the triangles that matter to a
 * tile. Vertices are snapped to 1/256 of a pixel and edges are exact integers with the top-left rule, so
 * triangles that share an edge neither overlap nor leave a gap. */
#include "kernels/raster/raster.h"

#include "kernels/raster/coverage.h"
#include "kernels/raster/vertex_lookup.h"

/* Below this size in subpixels an edge fits in 16 bits, and a vector of triangles is set up at once. */
enum {
    SHORT_EDGE = 120 * SUBPIXELS
};

INLINE vi bit_where(vm m, int32_t bit) {
    return vi_select(m, vi_set(bit), vi_set(0));
}

INLINE vm passes_clip_plane(const visibility *tile, vf x, vf y, vf z) {
    const float *plane = tile->clip_plane;
    return vf_le(vf_set(-plane[3]), vf_fma(x, vf_set(plane[0]), vf_fma(y, vf_set(plane[1]), z * plane[2])));
}

/* Adds a bit for the near plane, the clip plane and for each side of the tile. A triangle is outside when all
 * of its vertices share one. */
static void complete_outcodes(const visibility *tile, int count, meshlet_vertices *v) {
    const raster_view *view = tile->view;
    const float left = (float)tile->x - 1 - view->center_x, top = (float)tile->y - 1 - view->center_y;
    for (int i = 0; i < count; i += LANES) {
        const vf x = vf_load(v->projected[0] + i), y = vf_load(v->projected[1] + i),
                 z = vf_load(v->projected[2] + i);
        const vf w = view->orthographic ? vf_set(1) : z;
        const vi clipped =
            view->clipped ? bit_where(vm_not(passes_clip_plane(tile, x, y, z)), 64) : vi_set(0);
        vi_store(v->outcode + i,
                 vi_load(v->outcode + i) | clipped | bit_where(vf_lt(z, vf_set(view->near_plane)), 2) |
                     bit_where(vf_lt(x, w * left), 4) | bit_where(vf_lt(w * (left + TILE_SIZE + 2), x), 8) |
                     bit_where(vf_lt(y, w * top), 16) | bit_where(vf_lt(w * (top + TILE_SIZE + 2), y), 32));
    }
}

/* Returns whether any vertex must be clipped away. */
INLINE bool transform_vertices(const visibility *tile, const draw *d, meshlet_vertices *v) {
    const raster_view *view = tile->view;
    const ptrdiff_t plane = padded_count(d->meshlet->vertex_count);
    const vf origin_x = vf_set((view->center_x - 0.5F) * SUBPIXELS),
             origin_y = vf_set((view->center_y - 0.5F) * SUBPIXELS);
    const float middle_x = (float)(view->width - 1) * (SUBPIXELS / 2.0F),
                middle_y = (float)(view->height - 1) * (SUBPIXELS / 2.0F);
    const vf guard = vf_set((float)GUARD_BAND * SUBPIXELS);
    vm all_inside = vm_from_bits(ALL_LANES);
    for (int i = 0; i < d->meshlet->vertex_count; i += LANES) {
        const float *position = d->meshlet->positions + i;
        vf p[3];
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            p[axis] = vf_set(d->matrix[3][axis]);
            UNROLL
            for (int k = 0; k < 3; k++)
                p[axis] = vf_fma(vf_load(position + k * plane), vf_set(d->matrix[k][axis]), p[axis]);
            vf_store(v->projected[axis] + i, p[axis]);
        }
        const vf depth = view->orthographic ? -p[2] : 1 / p[2],
                 scale = view->orthographic ? vf_set(SUBPIXELS) : depth * SUBPIXELS;
        const vf x = vf_fma(p[0], scale, origin_x), y = vf_fma(p[1], scale, origin_y);
        vm inside = vm_and(vf_le(vf_set(view->near_plane), p[2]),
                           vm_and(vf_le(vf_abs(x - middle_x), guard), vf_le(vf_abs(y - middle_y), guard)));
        if (view->clipped)
            inside = vm_and(inside, passes_clip_plane(tile, p[0], p[1], p[2]));
        all_inside = vm_and(all_inside, inside);
        const vi snapped_x = vi_round(vf_select(inside, x, vf_set(0))) - tile->x * SUBPIXELS,
                 snapped_y = vi_round(vf_select(inside, y, vf_set(0))) - tile->y * SUBPIXELS;
        vi_store(v->x + i, snapped_x);
        vi_store(v->y + i, snapped_y);
        vf_store(v->depth + i, depth);
        store_vertex_quads(v->quads + i, (vf)snapped_x, (vf)snapped_y, depth);
        vi_store(v->outcode + i, vi_select(inside, vi_set(0), vi_set(OUTSIDE_GUARD)));
    }
    return !vm_all(all_inside);
}

/* One coordinate of a vector of triangles, and the tile's pixels that have a sample within its range. */
typedef struct corners {
    vi at[3], first, last, size;
} corners;

INLINE corners bound_corners(vf first, vf second, vf third, int samples) {
    corners c;
    c.at[0] = (vi)first;
    c.at[1] = (vi)second;
    c.at[2] = (vi)third;
    const vi low = vi_min(c.at[0], vi_min(c.at[1], c.at[2])),
             high = vi_max(c.at[0], vi_max(c.at[1], c.at[2]));
    c.first = vi_max((low + (SUBPIXELS - 1 - sample_reach(samples))) >> SUBPIXEL_BITS, vi_set(0));
    c.last = vi_min((high + (sample_reach(samples) - 1)) >> SUBPIXEL_BITS, vi_set(TILE_SIZE - 1));
    c.size = high - low;
    return c;
}

INLINE void fetch_corners(const meshlet_vertices *v, const vi vertex[3], int samples, corners *x, corners *y,
                          vf depth[3]) {
    vf3 p[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        p[k] = look_up_vertices(v->x, v->y, v->depth, v->quads, vertex[k]);
        depth[k] = p[k].z;
    }
    *x = bound_corners(p[0].x, p[1].x, p[2].x, samples);
    *y = bound_corners(p[0].y, p[1].y, p[2].y, samples);
}

INLINE vi pack16(vi low, vi high) {
    return (vi)(((vu)low & 0xffff) | (vu)high << 16);
}

/* Twice the area of a short triangle. It is negative when counter-clockwise, since y points down. */
INLINE vi double_area(const corners *x, const corners *y) {
    return vi_dot16(pack16(x->at[1] - x->at[0], y->at[0] - y->at[1]),
                    pack16(y->at[2] - y->at[0], x->at[2] - x->at[0]));
}

INLINE int append(int32_t *list, int count, vm m, vi values) {
    vi_store(list + count, vi_compress(m, values));
    return count + __builtin_popcount(vm_bits(m));
}

/* A short triangle is listed as four bytes: its vertices, clockwise on the screen, and its source. */
typedef struct triangle_lists {
    int32_t short_ones[SETUP_PLANE], long_ones[SETUP_PLANE];
    int short_count, long_count;
} triangle_lists;

INLINE void sort_out_triangles(const visibility *tile, const draw *d, bool clips, int samples,
                               meshlet_vertices *v, triangle_lists *lists) {
    const meshlet *m = d->meshlet;
    const ptrdiff_t plane = padded_count(m->triangle_count);
    const vi mirror = vi_set(d->instance->mirrored ? -1 : 0);
    const vm both_sides = vm_from_bits(d->instance->double_sided || tile->view->for_shadows ? ALL_LANES : 0);
    int short_count = 0, long_count = 0;
    for (int first = 0; first < m->triangle_count; first += LANES) {
        const vi triangle = vi_lane_index() + first;
        const vi vertex[3] = {vi_load_bytes(m->corners + first), vi_load_bytes(m->corners + plane + first),
                              vi_load_bytes(m->corners + 2 * plane + first)};
        corners x, y;
        vf unused[3];
        fetch_corners(v, vertex, samples, &x, &y, unused);
        vm keep = vi_lt(vi_set(-1), (x.last - x.first) | (y.last - y.first));
        if (clips) {
            const vi a = vi_lookup64(v->outcode, vertex[0]), b = vi_lookup64(v->outcode, vertex[1]),
                     c = vi_lookup64(v->outcode, vertex[2]);
            const vm whole = vi_eq((a | b | c) & OUTSIDE_GUARD, vi_set(0)),
                     may_show = vi_eq(a & b & c & ~OUTSIDE_GUARD, vi_set(0));
            v->to_clip_count =
                append(v->to_clip, v->to_clip_count,
                       vm_and(vm_and(vm_not(whole), may_show), vi_lt(triangle, vi_set(m->triangle_count))),
                       triangle);
            keep = vm_and(keep, whole);
        }
        const vm is_long = vm_and(keep, vi_lt(vi_set(SHORT_EDGE), vi_max(x.size, y.size)));
        if (vm_any(is_long))
            long_count = append(lists->long_ones, long_count, is_long, triangle);

        const vi area = double_area(&x, &y);
        const vm front = vi_negative(area ^ mirror);
        keep = vm_and(vm_and(keep, vm_or(front, both_sides)), vm_not(vm_or(is_long, vi_eq(area, vi_set(0)))));
        const vi others =
            vi_select(vi_negative(area), vertex[2] << 8 | vertex[1] << 16, vertex[1] << 8 | vertex[2] << 16);
        const vu source = (vu)vi_select(front, triangle, triangle | SOURCE_BACK);
        short_count = append(lists->short_ones, short_count, keep, vertex[0] | others | (vi)(source << 24));
    }
    vi_store(lists->short_ones + short_count, vi_set(0));
    lists->short_count = short_count;
    lists->long_count = long_count;
}

/* Edges are worked out about the triangle's own first pixel, where their products fit in 32 bits. Samples lie
 * on eighths of a pixel and steps are whole pixels, so the bits shifted out never change a sign. */
INLINE void set_up_edges(const raster_view *view, const corners *x, const corners *y, int samples,
                         triangle_setups *s, int at) {
    const vi first_pixel = x->first | y->first << 16;
    UNROLL
    for (int e = 0; e < 3; e++) {
        const vi a = y->at[e] - y->at[(e + 1) % 3], b = x->at[(e + 1) % 3] - x->at[e], ab = pack16(a, b);
        const vi top_left_bias = (vi)(((vu)a << 16) + (vu)b - 1) >> 31;
        const vi from_vertex =
            pack16((x->first << SUBPIXEL_BITS) - x->at[e], (y->first << SUBPIXEL_BITS) - y->at[e]);
        const vi eighths = (vi_dot16(ab, from_vertex) + top_left_bias) >> (SUBPIXEL_BITS - 3),
                 to_origin = vi_dot16(ab, first_pixel);
        vi_store(s->ab[e] + at, ab);
        UNROLL
        for (int sample = 0; sample < samples; sample++) {
            const vi offset =
                samples == 1
                    ? vi_set(0)
                    : vi_dot16(ab, pack16(vi_set(sample_x(view, sample)), vi_set(sample_y(view, sample))));
            vi_store(s->c[sample][e] + at, ((eighths + offset) >> 3) - to_origin);
        }
    }
}

INLINE void set_up_depth(const raster_view *view, const corners *x, const corners *y, const vf z[3],
                         int samples, triangle_setups *s, int at) {
    const vf scale = SUBPIXELS / vf_from_int(double_area(x, y)), rise1 = (z[1] - z[0]) * scale,
             rise2 = (z[2] - z[0]) * scale;
    const vf per_x =
        vf_fma(rise1, vf_from_int(y->at[2] - y->at[0]), rise2 * vf_from_int(y->at[0] - y->at[1]));
    const vf per_y =
        vf_fma(rise2, vf_from_int(x->at[1] - x->at[0]), rise1 * vf_from_int(x->at[0] - x->at[2]));
    const vf origin = vf_fma(vf_fma(per_x, vf_from_int(x->at[0]), per_y * vf_from_int(y->at[0])),
                             vf_set(-1.0F / SUBPIXELS), z[0]);
    vf_store(s->nearest + at, vf_max(z[0], vf_max(z[1], z[2])));
    vf_store(s->depth_per_x + at, per_x);
    vf_store(s->depth_per_y + at, per_y);
    UNROLL
    for (int sample = 0; sample < samples; sample++)
        vf_store(s->depth[sample] + at,
                 samples == 1 ? origin
                              : vf_fma(per_x, vf_set((float)sample_x(view, sample) / 8),
                                       vf_fma(per_y, vf_set((float)sample_y(view, sample) / 8), origin)));
}

INLINE void draw_short_triangles(visibility *tile, uint32_t number, const meshlet_vertices *v,
                                 const triangle_lists *lists, int samples) {
    triangle_setups s;
    s.long_edges = false;
    s.count = lists->short_count;
    s.first_id = tile->next_id;
    s.draw = &tile->draws[number];
    for (int at = 0; at < s.count; at += LANES) {
        const vi listed = vi_load(lists->short_ones + at),
                 vertex[3] = {listed & 255, listed >> 8 & 255, listed >> 16 & 255};
        corners x, y;
        vf z[3];
        fetch_corners(v, vertex, samples, &x, &y, z);
        set_up_edges(tile->view, &x, &y, samples, &s, at);
        set_up_depth(tile->view, &x, &y, z, samples, &s, at);
        vi_store(s.bounds + at, x.first | y.first << 8 | x.last << 16 | y.last << 24);
        vi_store(tile->sources + s.first_id + at, (vi)((vu)listed >> 24 | number << SOURCE_DRAW_SHIFT));
    }
    tile->next_id += (uint32_t)s.count;
    if (s.draw->instance->alpha != ALPHA_OPAQUE)
        FOR_ISA(set_up_alpha)(tile, v, lists->short_ones, &s);
    FOR_ISA(cover_triangles)(tile, &s);
}

INLINE void draw_meshlet_sampled(visibility *tile, uint32_t number, meshlet_vertices *v, int samples) {
    const draw *d = &tile->draws[number];
    const bool clips = transform_vertices(tile, d, v);
    if (clips)
        complete_outcodes(tile, d->meshlet->vertex_count, v);
    v->to_clip_count = 0;
    triangle_lists lists;
    sort_out_triangles(tile, d, clips, samples, v, &lists);
    if (lists.short_count > 0)
        draw_short_triangles(tile, number, v, &lists, samples);
    for (int i = 0; i < lists.long_count; i++) {
        raster_vertex three[3];
        for (int corner = 0; corner < 3; corner++) {
            const int vertex = meshlet_corner(d->meshlet, lists.long_ones[i], corner);
            three[corner] = (raster_vertex){v->x[vertex], v->y[vertex], v->depth[vertex]};
        }
        FOR_ISA(draw_polygon)(tile, number, v, lists.long_ones[i], three, 3);
    }
}

static void draw_meshlet(visibility *tile, uint32_t number, meshlet_vertices *vertices) {
    if (tile->view->samples == 1)
        draw_meshlet_sampled(tile, number, vertices, 1);
    else
        draw_meshlet_sampled(tile, number, vertices, MOST_SAMPLES);
}

const raster_kernels FOR_ISA(raster_kernels) = {draw_meshlet, FOR_ISA(draw_polygon)};
