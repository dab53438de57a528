/* The set-up of kernels/raster/setup.c, one at a time, for triangles that are long or were clipped. */
#include "kernels/raster/coverage.h"

INLINE int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}
INLINE int32_t greater(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static int64_t long_double_area(raster_vertex a, raster_vertex b, raster_vertex c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

/* The tile's pixels that have a sample between the three coordinates. False when there is none. */
static bool pixel_range(int32_t a, int32_t b, int32_t c, int samples, int *first, int *last) {
    *first = greater((lesser(a, lesser(b, c)) + SUBPIXELS - 1 - sample_reach(samples)) >> SUBPIXEL_BITS, 0);
    *last = lesser((greater(a, greater(b, c)) + sample_reach(samples) - 1) >> SUBPIXEL_BITS, TILE_SIZE - 1);
    return *first <= *last;
}

/* The same equations in 64 bits, for one triangle that is clockwise on the screen. */
static bool set_up_long(const raster_vertex v[3], const raster_view *view, triangle_setups *s) {
    const int samples = view->samples;
    int left, right, top, bottom;
    if (!pixel_range(v[0].x, v[1].x, v[2].x, samples, &left, &right) ||
        !pixel_range(v[0].y, v[1].y, v[2].y, samples, &top, &bottom))
        return false;
    s->first_pixel[0] = left | top << 16;
    s->last_pixel[0] = right | bottom << 16;
    const int64_t spread = samples == 1 ? 0 : SUBPIXELS / 8, far = 1 << 30; /* more than any step in a tile */
    for (int e = 0; e < 3; e++) {
        const int32_t a = v[e].y - v[(e + 1) % 3].y, b = v[(e + 1) % 3].x - v[e].x;
        const int64_t c = -(int64_t)a * v[e].x - (int64_t)b * v[e].y - (a < 0 || (a == 0 && b <= 0));
        if (c + (int64_t)(greater(a, 0) + greater(b, 0)) * TILE_SIZE * SUBPIXELS -
                (int64_t)(lesser(a, 0) + lesser(b, 0)) * SUBPIXELS <
            0)
            return false;
        s->long_a[e] = a;
        s->long_b[e] = b;
        for (int sample = 0; sample < samples; sample++) {
            const int64_t exact =
                (c + (a * sample_x(view, sample) + b * sample_y(view, sample)) * spread) >> SUBPIXEL_BITS;
            s->limit[sample][e][0] = -(int32_t)(exact < -far ? -far : exact > far ? far : exact);
        }
    }
    const double scale = 1 / (double)long_double_area(v[0], v[1], v[2]), base = v[0].depth;
    const double rise1 = ((double)v[1].depth - base) * scale, rise2 = ((double)v[2].depth - base) * scale;
    const double per_x = rise1 * (v[2].y - v[0].y) - rise2 * (v[1].y - v[0].y),
                 per_y = rise2 * (v[1].x - v[0].x) - rise1 * (v[2].x - v[0].x);
    const float nearer = v[0].depth > v[1].depth ? v[0].depth : v[1].depth;
    s->nearest[0] = nearer > v[2].depth ? nearer : v[2].depth;
    s->depth_per_x[0] = (float)(per_x * SUBPIXELS);
    s->depth_per_y[0] = (float)(per_y * SUBPIXELS);
    for (int sample = 0; sample < samples; sample++)
        s->depth[sample][0] = (float)(base + per_x * (double)(sample_x(view, sample) * spread - v[0].x) +
                                      per_y * (double)(sample_y(view, sample) * spread - v[0].y));
    return true;
}

void FOR_ISA(draw_polygon)(visibility *tile, uint32_t number, const meshlet_vertices *vertices, int triangle,
                           const raster_vertex *v, int count) {
    triangle_setups s;
    s.long_edges = true;
    s.count = 1;
    s.first_id = tile->next_id;
    s.draw = &tile->draws[number];
    int64_t area = 0;
    for (int i = 2; i < count; i++)
        area += long_double_area(v[0], v[i - 1], v[i]);
    const bool front = (area < 0) != (s.draw->instance->mirrored != tile->view->inside_out);
    if (area == 0 || !(front || shows_both_sides(tile->view, s.draw->instance)))
        return;
    tile->sources[s.first_id] = number << SOURCE_DRAW_SHIFT | (front ? 0U : SOURCE_BACK) | (uint32_t)triangle;
    if (s.draw->instance->alpha != ALPHA_OPAQUE) {
        const meshlet *m = s.draw->meshlet;
        const int32_t listed[WIDEST_VECTOR] = {meshlet_corner(m, triangle, 0) |
                                               meshlet_corner(m, triangle, 1) << 8 |
                                               meshlet_corner(m, triangle, 2) << 16 | triangle << 24};
        FOR_ISA(set_up_alpha)(tile, vertices, listed, &s);
    }
    for (int i = 2; i < count; i++) {
        const raster_vertex clockwise[3] = {v[0], v[area < 0 ? i : i - 1], v[area < 0 ? i - 1 : i]};
        if (long_double_area(clockwise[0], clockwise[1], clockwise[2]) > 0 &&
            set_up_long(clockwise, tile->view, &s)) {
            tile->next_id = s.first_id + 1;
            FOR_ISA(cover_triangles)(tile, &s);
        }
    }
}
