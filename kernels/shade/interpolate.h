/* A triangle's attributes at a vector of pixels, from its record. */
#pragma once

#include "kernels/shade/record.h"
#include "kernels/shade/texture.h"

/* The records of a vector's lanes. When they are all one, plain broadcasts replace the transposing loads. */
typedef struct lane_records {
    const char *base;
    const uint32_t *offsets;
    bool uniform;
} lane_records;

INLINE void fetch(lane_records r, size_t field, vf out[4]) {
    if (r.uniform) {
        const float *values = (const void *)(r.base + field);
        UNROLL
        for (int k = 0; k < 4; k++)
            out[k] = vf_set(values[k]);
    } else {
        vf_load_quads(r.base + field, r.offsets, out);
    }
}

/* Several groups of four floats in a row. */
INLINE void fetch_groups(lane_records r, size_t field, int count, vf out[][4]) {
    if (!r.uniform) {
        vf_load_groups(r.base + field, r.offsets, count, out);
        return;
    }
    UNROLL
    for (int k = 0; k < count; k++)
        fetch(r, field + (size_t)k * sizeof(quad), out[k]);
}

/* The weights of vertices 1 and 2. */
typedef struct weights {
    vf at[2], per_x[2], per_y[2];
} weights;

/* A partly covered pixel is shaded at the mean of its covered samples, which is inside the triangle. Its
 * centre may not be, or may even be past the horizon of the triangle's plane. */
INLINE void shading_point(const visibility *tile, vi x, vi y, vi coverage, vf point[2]) {
    static const float centroids[2][16] = {{0.5F, 0.375F, 0.875F, 0.625F, 0.125F, 0.25F, 0.5F, 11.0F / 24,
                                            0.625F, 0.5F, 0.75F, 0.625F, 0.375F, 0.375F, 13.0F / 24, 0.5F},
                                           {0.5F, 0.125F, 0.375F, 0.25F, 0.625F, 0.375F, 0.5F, 0.375F, 0.875F,
                                            0.5F, 0.625F, 11.0F / 24, 0.75F, 13.0F / 24, 0.625F, 0.5F}};
    const bool centered = tile->view->samples == 1;
    point[0] = vf_from_int(x) + (centered ? vf_set(0.5F) : (vf)vi_lookup16(centroids[0], coverage));
    point[1] = vf_from_int(y) + (centered ? vf_set(0.5F) : (vf)vi_lookup16(centroids[1], coverage));
}

/* Finds the planar depth too. */
INLINE weights weigh(vf planes[3][4], const vf point[2], bool orthographic, vf *depth) {
    vf value[3];
    UNROLL
    for (size_t k = 0; k < 3; k++)
        value[k] = vf_fma(planes[k][0], point[0], vf_fma(planes[k][1], point[1], planes[k][2]));
    const vf scale = 1 / (orthographic ? planes[0][2] : value[0]);
    *depth = planes[0][3] * scale;
    if (orthographic) {
        *depth = vf_fma(planes[0][0], point[0], vf_fma(planes[0][1], point[1], planes[0][3]));
        planes[0][0] = planes[0][1] = vf_set(0);
    }
    /* Coverage comes from snapped vertices, so a sliver's pixel can lie well outside the true triangle. */
    *depth = vf_min(vf_max(*depth, planes[1][3]), planes[2][3]);
    weights w;
    w.at[0] = vf_saturate(value[1] * scale);
    w.at[1] = vf_min(vf_max(value[2] * scale, vf_set(0)), 1 - w.at[0]);
    UNROLL
    for (int k = 0; k < 2; k++) {
        w.per_x[k] = vf_fma(-w.at[k], planes[0][0], planes[k + 1][0]) * scale;
        w.per_y[k] = vf_fma(-w.at[k], planes[0][1], planes[k + 1][1]) * scale;
    }
    return w;
}

/* One group of vertex_attributes. What a caller leaves unused costs nothing once inlined. */
typedef struct interpolated {
    vf value[4], change[2][4];
} interpolated;

INLINE interpolated mix_vertices(vf fetched[3][4], const weights *w) {
    interpolated out;
    UNROLL
    for (int k = 0; k < 4; k++) {
        out.change[0][k] = fetched[1][k];
        out.change[1][k] = fetched[2][k];
        out.value[k] = vf_fma(fetched[1][k], w->at[0], vf_fma(fetched[2][k], w->at[1], fetched[0][k]));
    }
    return out;
}

INLINE interpolated interpolate(lane_records r, size_t group, const weights *w) {
    vf fetched[3][4];
    fetch_groups(r, offsetof(triangle_record, attributes) + group * 3 * sizeof(quad), 3, fetched);
    return mix_vertices(fetched, w);
}

/* The values alone. Each lane's are mixed as they lie in its record, so one transpose serves for three
 * vertices. */
INLINE void interpolate_values(lane_records r, size_t group, const weights *w, vf values[4]) {
    const char *field = r.base + offsetof(triangle_record, attributes) + group * 3 * sizeof(quad);
    UNROLL
    for (int k = 0; k < 4; k++)
        values[k] =
            vf_fma(vf_from_quads(field + sizeof(quad), r.offsets + k, 1), (vf)vi_fill_quads((vi)w->at[0], k),
                   vf_fma(vf_from_quads(field + 2 * sizeof(quad), r.offsets + k, 1),
                          (vf)vi_fill_quads((vi)w->at[1], k), vf_from_quads(field, r.offsets + k, 1)));
    vf_transpose_quads(values);
}

/* Float k of a group, and its change from pixel to pixel. */
INLINE void follow(const interpolated *a, int k, const weights *w, vf *value, vf *per_x, vf *per_y) {
    *value = a->value[k];
    *per_x = vf_fma(a->change[0][k], w->per_x[0], a->change[1][k] * w->per_x[1]);
    *per_y = vf_fma(a->change[0][k], w->per_y[0], a->change[1][k] * w->per_y[1]);
}

INLINE texture_point point_of(const interpolated *a, int u, const interpolated *b, int v, const weights *w) {
    texture_point p;
    follow(a, u, w, &p.u, &p.u_per_x, &p.u_per_y);
    follow(b, v, w, &p.v, &p.v_per_x, &p.v_per_y);
    return p;
}
