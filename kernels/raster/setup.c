/* From short triangles to their equations, a vector at a time. Edges are exact integers with the top-left
 * rule, so triangles that share an edge neither overlap nor leave a gap. */
#include "kernels/raster/places.h"

/* Edges are worked out about the triangle's own first pixel, where their products fit in 32 bits. Samples lie
 * on eighths of a pixel and steps are whole pixels, so the bits shifted out never change a sign. */
INLINE void set_up_edges(const vi place[3], vi first, const vi *offsets, int samples, triangle_setups *s,
                         int at) {
    const vi first_pixel = vi_add16(first, vi_set16(TILE_MIDDLE)),
             first_place = (vi)((vu16)first << SUBPIXEL_BITS);
    UNROLL
    for (int e = 0; e < 3; e++) {
        const vi ab = perpendicular(vi_sub16(place[(e + 1) % 3], place[e]));
        const vi top_left_bias = (vi_dot16(ab, vi_pair(INT16_MAX, 1)) - 1) >> 31;
        const vi eighths =
                     (vi_dot16(ab, vi_sub16(first_place, place[e])) + top_left_bias) >> (SUBPIXEL_BITS - 3),
                 to_origin = vi_dot16(ab, first_pixel);
        vi_store(s->ab[e] + at, ab);
        UNROLL
        for (int sample = 0; sample < samples; sample++)
            vi_store(s->limit[sample][e] + at,
                     to_origin - ((samples == 1 ? eighths : eighths + vi_dot16(ab, offsets[sample])) >> 3));
    }
}

INLINE void set_up_depth(const vi place[3], const vf z[3], const vi *offsets, int samples, triangle_setups *s,
                         int at) {
    const vi edges[2] = {vi_sub16(place[1], place[0]), vi_sub16(place[2], place[0])};
    const vf scale = SUBPIXELS / vf_from_int(double_area(place)), rise1 = (z[1] - z[0]) * scale,
             rise2 = (z[2] - z[0]) * scale;
    const vf per_x = vf_fma(rise1, vf_from_int(edges[1] >> 16), -(rise2 * vf_from_int(edges[0] >> 16)));
    const vf per_y =
        vf_fma(rise2, vf_from_int(vi_low16(edges[0])), -(rise1 * vf_from_int(vi_low16(edges[1]))));
    const vf origin = vf_fma(vf_fma(per_x, vf_from_int(vi_low16(place[0]) + TILE_MIDDLE * SUBPIXELS),
                                    per_y * vf_from_int((place[0] >> 16) + TILE_MIDDLE * SUBPIXELS)),
                             vf_set(-1.0F / SUBPIXELS), z[0]);
    vf_store(s->nearest + at, vf_max(z[0], vf_max(z[1], z[2])));
    vf_store(s->depth_per_x + at, per_x);
    vf_store(s->depth_per_y + at, per_y);
    UNROLL
    for (int sample = 0; sample < samples; sample++)
        vf_store(s->depth[sample] + at,
                 samples == 1 ? origin
                              : vf_fma(per_x, vf_from_int(vi_low16(offsets[sample])) * 0.125F,
                                       vf_fma(per_y, vf_from_int(offsets[sample] >> 16) * 0.125F, origin)));
}

INLINE void set_up_sampled(const raster_view *view, const triangle_queue *restrict queue, int samples,
                           triangle_setups *restrict s) {
    vi offsets[MOST_SAMPLES];
    for (int sample = 0; sample < samples; sample++)
        offsets[sample] = vi_pair((int16_t)sample_x(view, sample), (int16_t)sample_y(view, sample));
    for (int at = 0; at < queue->count; at += LANES) {
        vi place[3];
        vf z[3];
        UNROLL
        for (int k = 0; k < 3; k++) {
            place[k] = vi_load(queue->place[k] + at);
            z[k] = vf_load(queue->depth[k] + at);
        }
        const pixel_bounds bounds =
            bound_places(place, samples, from_middle(0, 0), from_middle(TILE_SIZE - 1, TILE_SIZE - 1));
        set_up_edges(place, bounds.first, offsets, samples, s, at);
        set_up_depth(place, z, offsets, samples, s, at);
        vi_store(s->first_pixel + at, vi_add16(bounds.first, vi_set16(TILE_MIDDLE)));
        vi_store(s->last_pixel + at, vi_add16(bounds.last, vi_set16(TILE_MIDDLE)));
    }
}

void FOR_ISA(set_up_queue)(visibility *tile, triangle_setups *setups) {
    setups->long_edges = false;
    setups->count = tile->queue.count;
    setups->first_id = tile->queue.first_id;
    if (tile->view->samples == 1)
        set_up_sampled(tile->view, &tile->queue, 1, setups);
    else
        set_up_sampled(tile->view, &tile->queue, MOST_SAMPLES, setups);
    tile->queue.count = 0;
}
