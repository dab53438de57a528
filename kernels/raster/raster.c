/* The first part of the rasterizer: from a meshlet to the triangles that matter to a tile, with their
 * vertices snapped to 1/256 of a pixel. */
#include "kernels/raster/raster.h"

#include "kernels/raster/places.h"
#include "kernels/raster/vertex_lookup.h"

/* Triangles hide nothing while they are in the queue. So they wait only until there are this many, or one is
 * as large as this power of two. */
enum {
    ENOUGH_TRIANGLES = 64,
    LARGE_TRIANGLE = 64 * SUBPIXELS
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

/* A vector of vertices on the screen. */
typedef struct screen_points {
    vf3 projected;
    vf x, y, depth; /* the first two in subpixels past the image's first pixel */
} screen_points;

INLINE screen_points project_points(const raster_view *view, const draw *d, int first, bool orthographic) {
    const vf3 own = vf3_load(d->meshlet->positions + first, padded_count(d->meshlet->vertex_count));
    const vf3 p = vf3_fma(
        vf3_set(d->matrix[2]), own.z,
        vf3_fma(vf3_set(d->matrix[1]), own.y, vf3_fma(vf3_set(d->matrix[0]), own.x, vf3_set(d->matrix[3]))));
    const vf depth = orthographic ? -p.z : 1 / p.z,
             scale = orthographic ? vf_set(SUBPIXELS) : depth * SUBPIXELS;
    return (screen_points){p, vf_fma(p.x, scale, vf_set((view->center_x - 0.5F) * SUBPIXELS)),
                           vf_fma(p.y, scale, vf_set((view->center_y - 0.5F) * SUBPIXELS)), depth};
}

INLINE bool place_vertices_as(const visibility *tile, const draw *d, bool orthographic,
                              meshlet_vertices *restrict v) {
    vm in_front = vm_from_bits(ALL_LANES);
    for (int i = 0; i < d->meshlet->vertex_count; i += LANES) {
        const screen_points p = project_points(tile->view, d, i, orthographic);
        const vi place = vi_pack16(place_along(p.x, tile->x), place_along(p.y, tile->y));
        in_front = vm_and(in_front, vf_le(vf_set(tile->view->near_plane), p.projected.z));
        vi_store(v->place + i, place);
        vf_store(v->depth + i, p.depth);
        store_vertex_pairs(v->pairs + i, (vf)place, p.depth);
    }
    return vm_all(in_front);
}

/* Fills in what short triangles need. Returns whether every vertex is past the near plane. */
static __attribute__((noinline)) bool place_vertices(const visibility *restrict tile, const draw *restrict d,
                                                     meshlet_vertices *restrict v) {
    return tile->view->orthographic ? place_vertices_as(tile, d, true, v)
                                    : place_vertices_as(tile, d, false, v);
}

/* Fills in the rest. Returns whether any vertex must be clipped away. */
static bool project_vertices(const visibility *restrict tile, const draw *restrict d,
                             meshlet_vertices *restrict v) {
    const raster_view *view = tile->view;
    const float middle_x = (float)(view->width - 1) * (SUBPIXELS / 2.0F),
                middle_y = (float)(view->height - 1) * (SUBPIXELS / 2.0F);
    const vf guard = vf_set((float)GUARD_BAND * SUBPIXELS);
    vm all_inside = vm_from_bits(ALL_LANES);
    for (int i = 0; i < d->meshlet->vertex_count; i += LANES) {
        const screen_points p = project_points(view, d, i, view->orthographic);
        vm inside =
            vm_and(vf_le(vf_set(view->near_plane), p.projected.z),
                   vm_and(vf_le(vf_abs(p.x - middle_x), guard), vf_le(vf_abs(p.y - middle_y), guard)));
        if (view->clipped)
            inside = vm_and(inside, passes_clip_plane(tile, p.projected.x, p.projected.y, p.projected.z));
        all_inside = vm_and(all_inside, inside);
        vf3_store((float *)v->projected + i, MESHLET_VERTICES, p.projected);
        vi_store(v->x + i, vi_round(vf_select(inside, p.x, vf_set(0))) - tile->x * SUBPIXELS);
        vi_store(v->y + i, vi_round(vf_select(inside, p.y, vf_set(0))) - tile->y * SUBPIXELS);
        vi_store(v->outcode + i, vi_select(inside, vi_set(0), vi_set(OUTSIDE_GUARD)));
    }
    if (!vm_all(all_inside))
        complete_outcodes(tile, d->meshlet->vertex_count, v);
    return !vm_all(all_inside);
}

/* One corner of a vector of triangles. */
INLINE vi fetch_corner(const meshlet_vertices *v, const uint8_t *numbers, ptrdiff_t stride, vf *depth) {
    vf found[2];
    look_up_pairs(v->place, v->depth, v->pairs, numbers, stride, found);
    *depth = found[1];
    return (vi)found[0];
}

/* A short triangle is listed as four bytes: its vertices, clockwise on the screen, and its source. */
typedef struct triangle_lists {
    int32_t short_ones[SETUP_PLANE], long_ones[SETUP_PLANE];
    int short_count, long_count;
    bool any_large;
} triangle_lists;

INLINE void sort_out_triangles(const visibility *tile, const draw *d, bool clips, meshlet_vertices *v,
                               triangle_lists *lists) {
    const uint8_t *corners = d->meshlet->corners;
    const int count = d->meshlet->triangle_count;
    const ptrdiff_t plane = padded_count(count);
    const vi mirror = vi_set(d->instance->mirrored != tile->view->inside_out ? -1 : 0);
    const vm both_sides = vm_from_bits(shows_both_sides(tile->view, d->instance) ? ALL_LANES : 0);
    const vi first_open = from_middle(d->opening.left, d->opening.top),
             last_open = from_middle(d->opening.right, d->opening.bottom);
    int short_count = 0, long_count = 0;
    vi sizes = vi_set(0);
    v->to_clip_count = 0;
    for (int first = 0; first < count; first += LANES) {
        const vi triangle = vi_lane_index() + first;
        const vi vertex[3] = {vi_load_bytes(corners + first), vi_load_bytes(corners + plane + first),
                              vi_load_bytes(corners + 2 * plane + first)};
        vi place[3];
        vf unused;
        UNROLL
        for (int k = 0; k < 3; k++)
            place[k] = fetch_corner(v, corners + k * plane + first, 1, &unused);
        const pixel_bounds bounds = bound_places(place, tile->view->samples, first_open, last_open);
        vm keep = both_at_least_zero(vi_sub16(bounds.last, bounds.first));
        if (clips) {
            const vi a = vi_lookup(v->outcode, MESHLET_VERTICES, vertex[0]),
                     b = vi_lookup(v->outcode, MESHLET_VERTICES, vertex[1]),
                     c = vi_lookup(v->outcode, MESHLET_VERTICES, vertex[2]);
            const vm whole = vi_eq((a | b | c) & OUTSIDE_GUARD, vi_set(0)),
                     may_show = vi_eq(a & b & c & ~OUTSIDE_GUARD, vi_set(0));
            v->to_clip_count =
                vi_append(v->to_clip, v->to_clip_count,
                          vm_and(vm_and(vm_not(whole), may_show), vi_lt(triangle, vi_set(count))), triangle);
            keep = vm_and(keep, whole);
        }
        const vm is_long = vm_and(keep, vm_not(both_at_least_zero(vi_sub16(vi_set16(SHORT_EDGE / 2),
                                                                           (vi)((vu16)bounds.size >> 1)))));
        if (vm_any(is_long))
            long_count = vi_append(lists->long_ones, long_count, is_long, triangle);

        const vi area = double_area(place);
        const vm front = vi_negative(area ^ mirror);
        keep = vm_and(vm_and(keep, vm_or(front, both_sides)), vm_not(vm_or(is_long, vi_eq(area, vi_set(0)))));
        sizes = vi_select(keep, sizes | bounds.size, sizes);
        const vi others =
            vi_select(vi_negative(area), vertex[2] << 8 | vertex[1] << 16, vertex[1] << 8 | vertex[2] << 16);
        const vu source = (vu)vi_select(front, triangle, triangle | SOURCE_BACK);
        short_count =
            vi_append(lists->short_ones, short_count, keep, vertex[0] | others | (vi)(source << 24));
    }
    vi_store(lists->short_ones + short_count, vi_set(0));
    lists->short_count = short_count;
    lists->long_count = long_count;
    lists->any_large = long_count > 0 || vm_any(vi_nonzero(sizes & vi_set16(-LARGE_TRIANGLE)));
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
    const int first = queue->count, count = lists->short_count;
    for (int at = 0; at < count; at += LANES) {
        const vi listed = vi_load(lists->short_ones + at);
        UNROLL
        for (int k = 0; k < 3; k++) {
            vf depth;
            vi_store(queue->place[k] + first + at,
                     fetch_corner(v, (const uint8_t *)(lists->short_ones + at) + k, 4, &depth));
            vf_store(queue->depth[k] + first + at, depth);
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

static __attribute__((noinline)) void sort_out_whole(const visibility *restrict tile, const draw *restrict d,
                                                     meshlet_vertices *restrict v,
                                                     triangle_lists *restrict lists) {
    sort_out_triangles(tile, d, false, v, lists);
}

/* Most meshlets have only short triangles, and a vertex past the guard band makes none of those. */
INLINE void list_triangles(const visibility *tile, const draw *d, meshlet_vertices *v,
                           triangle_lists *lists) {
    const bool in_front = place_vertices(tile, d, v);
    if (in_front) {
        sort_out_whole(tile, d, v, lists);
        const bool see_through = lists->short_count > 0 && d->instance->alpha != ALPHA_OPAQUE;
        if (lists->long_count == 0 && !see_through && !tile->view->clipped)
            return;
    }
    if (project_vertices(tile, d, v) || !in_front)
        sort_out_triangles(tile, d, true, v, lists);
}

static void draw_meshlet(visibility *tile, uint32_t number, meshlet_vertices *v) {
    const draw *d = &tile->draws[number];
    triangle_lists lists;
    list_triangles(tile, d, v, &lists);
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

const raster_kernels FOR_ISA(raster_kernels) = {draw_meshlet, flush, FOR_ISA(draw_polygon)};
