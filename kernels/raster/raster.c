/* The first part of the rasterizer: from a meshlet to the triangles that matter to a tile, with their
 * vertices snapped to 1/256 of a pixel. */
#include "kernels/raster/raster.h"

#include "kernels/raster/places.h"
#include "kernels/raster/vertex_lookup.h"

/* Triangles hide nothing while they are in the queue. So they wait only until there are this many, or one is
 * as large as this power of two. */
enum {
    ENOUGH_TRIANGLES = 64,
    LARGE_TRIANGLE = 32 * SUBPIXELS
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
        const vi place = place_of(snapped_x, snapped_y);
        vi_store(v->place + i, place);
        store_vertex_quads(v->quads + i, (vf)place, depth, depth);
        vi_store(v->outcode + i, vi_select(inside, vi_set(0), vi_set(OUTSIDE_GUARD)));
    }
    return !vm_all(all_inside);
}

INLINE void fetch_corners(const meshlet_vertices *v, const vi vertex[3], vi place[3], vf depth[3]) {
    UNROLL
    for (int k = 0; k < 3; k++) {
        const vf3 found = look_up_vertices(v->place, v->depth, v->depth, v->quads, vertex[k]);
        place[k] = (vi)found.x;
        depth[k] = found.y;
    }
}

INLINE int append(int32_t *list, int count, vm m, vi values) {
    vi_store(list + count, vi_compress(m, values));
    return count + __builtin_popcount(vm_bits(m));
}

/* A short triangle is listed as four bytes: its vertices, clockwise on the screen, and its source. */
typedef struct triangle_lists {
    int32_t short_ones[SETUP_PLANE], long_ones[SETUP_PLANE];
    int short_count, long_count;
    bool any_large;
} triangle_lists;

INLINE void sort_out_triangles(const visibility *tile, const draw *d, bool clips, int samples,
                               meshlet_vertices *v, triangle_lists *lists) {
    const meshlet *m = d->meshlet;
    const ptrdiff_t plane = padded_count(m->triangle_count);
    const vi mirror = vi_set(d->instance->mirrored != tile->view->inside_out ? -1 : 0);
    const vm both_sides = vm_from_bits(shows_both_sides(tile->view, d->instance) ? ALL_LANES : 0);
    int short_count = 0, long_count = 0;
    vi sizes = vi_set(0);
    for (int first = 0; first < m->triangle_count; first += LANES) {
        const vi triangle = vi_lane_index() + first;
        const vi vertex[3] = {vi_load_bytes(m->corners + first), vi_load_bytes(m->corners + plane + first),
                              vi_load_bytes(m->corners + 2 * plane + first)};
        vi place[3];
        vf unused[3];
        fetch_corners(v, vertex, place, unused);
        const pixel_bounds bounds = bound_places(place, samples);
        vm keep = both_at_least_zero(vi_sub16(bounds.last, bounds.first));
        if (clips) {
            const vi a = vi_lookup(v->outcode, MESHLET_VERTICES, vertex[0]),
                     b = vi_lookup(v->outcode, MESHLET_VERTICES, vertex[1]),
                     c = vi_lookup(v->outcode, MESHLET_VERTICES, vertex[2]);
            const vm whole = vi_eq((a | b | c) & OUTSIDE_GUARD, vi_set(0)),
                     may_show = vi_eq(a & b & c & ~OUTSIDE_GUARD, vi_set(0));
            v->to_clip_count =
                append(v->to_clip, v->to_clip_count,
                       vm_and(vm_and(vm_not(whole), may_show), vi_lt(triangle, vi_set(m->triangle_count))),
                       triangle);
            keep = vm_and(keep, whole);
        }
        const vm is_long = vm_and(keep, vm_not(both_at_least_zero(vi_sub16(vi_set16(SHORT_EDGE / 2),
                                                                           (vi)((vu16)bounds.size >> 1)))));
        if (vm_any(is_long))
            long_count = append(lists->long_ones, long_count, is_long, triangle);

        const vi area = double_area(place);
        const vm front = vi_negative(area ^ mirror);
        keep = vm_and(vm_and(keep, vm_or(front, both_sides)), vm_not(vm_or(is_long, vi_eq(area, vi_set(0)))));
        sizes = vi_select(keep, sizes | bounds.size, sizes);
        const vi others =
            vi_select(vi_negative(area), vertex[2] << 8 | vertex[1] << 16, vertex[1] << 8 | vertex[2] << 16);
        const vu source = (vu)vi_select(front, triangle, triangle | SOURCE_BACK);
        short_count = append(lists->short_ones, short_count, keep, vertex[0] | others | (vi)(source << 24));
    }
    vi_store(lists->short_ones + short_count, vi_set(0));
    lists->short_count = short_count;
    lists->long_count = long_count;
    lists->any_large = long_count > 0 || !vm_all(vi_eq(sizes & vi_set16(-LARGE_TRIANGLE), vi_set(0)));
}

static void flush(visibility *tile) {
    if (tile->queue.count == 0)
        return;
    triangle_setups s;
    s.draw = NULL;
    FOR_ISA(set_up_queue)(tile, &s);
    FOR_ISA(cover_triangles)(tile, &s);
}

INLINE void enqueue(visibility *restrict tile, uint32_t number, const meshlet_vertices *restrict v,
                    const triangle_lists *restrict lists) {
    triangle_queue *queue = &tile->queue;
    uint32_t *sources = tile->sources + tile->next_id;
    const int first = queue->count;
    for (int at = 0; at < lists->short_count; at += LANES) {
        const vi listed = vi_load(lists->short_ones + at),
                 vertex[3] = {listed & 255, listed >> 8 & 255, listed >> 16 & 255};
        vi place[3];
        vf depth[3];
        fetch_corners(v, vertex, place, depth);
        UNROLL
        for (int k = 0; k < 3; k++) {
            vi_store(queue->place[k] + first + at, place[k]);
            vf_store(queue->depth[k] + first + at, depth[k]);
        }
        vi_store(sources + at, (vi)((vu)listed >> 24 | number << SOURCE_DRAW_SHIFT));
    }
    queue->first_id = tile->next_id - (uint32_t)first;
    queue->count += lists->short_count;
    tile->next_id += (uint32_t)lists->short_count;
}

/* What is not opaque needs its meshlet at hand, and so cannot wait. */
INLINE void draw_short_triangles(visibility *tile, uint32_t number, const meshlet_vertices *v,
                                 const triangle_lists *lists) {
    const bool opaque = tile->draws[number].instance->alpha == ALPHA_OPAQUE;
    if (!opaque || tile->queue.count + lists->short_count > MESHLET_TRIANGLES)
        flush(tile);
    enqueue(tile, number, v, lists);
    if (!opaque) {
        triangle_setups s;
        s.draw = &tile->draws[number];
        FOR_ISA(set_up_queue)(tile, &s);
        FOR_ISA(set_up_alpha)(tile, v, lists->short_ones, &s);
        FOR_ISA(cover_triangles)(tile, &s);
    }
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
        draw_short_triangles(tile, number, v, &lists);
    if (tile->queue.count >= ENOUGH_TRIANGLES || lists.any_large || v->to_clip_count > 0)
        flush(tile);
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

const raster_kernels FOR_ISA(raster_kernels) = {draw_meshlet, flush, FOR_ISA(draw_polygon)};
