/* What masked and blended triangles need besides their edges: planes for their UVs and alpha. These are the
 * homogeneous barycentrics of Olano and Greer (1997), so clipping does not touch them. */
#include "kernels/raster/coverage.h"
#include "kernels/raster/vertex_lookup.h"

INLINE void load_attributes(const draw *d, bool second_uv, vi vertex, vf out[ALPHA_ATTRIBUTES]) {
    const meshlet *m = d->meshlet;
    const char *first = (const char *)m->attributes;
    lane_offsets offsets;
    lane_offsets_set(&offsets, (vu)vi_dot16(vertex, vi_set(m->vertex_quads * (int32_t)sizeof(quad))));
    vf values[4];
    vf_load_quads(first + offsetof(vertex_attributes, u), offsets.at, values);
    out[ALPHA_U] = values[0];
    out[ALPHA_V] = values[1];
    out[ALPHA_FACTOR] = vf_set(d->instance->color[3]);
    if (m->vertex_quads <= QUAD_ALPHA_SECOND_UV)
        return;
    vf_load_quads(first + offsetof(vertex_attributes, alpha), offsets.at, values);
    out[ALPHA_FACTOR] *= values[0];
    if (second_uv) {
        out[ALPHA_U] = values[1];
        out[ALPHA_V] = values[2];
    }
}

/* From (X, Y, Z) to the tile's (x w, y w, w). `w` is that of an orthographic view: 1 for a point, and 0 for
 * an edge. */
INLINE vf3 homogeneous(const visibility *tile, vf3 p, float w) {
    const raster_view *view = tile->view;
    const vf z = view->orthographic ? vf_set(w) : p.z;
    return (vf3){vf_fma(z, vf_set(view->center_x - (float)tile->x), p.x),
                 vf_fma(z, vf_set(view->center_y - (float)tile->y), p.y), z};
}

/* The finalizer of MurmurHash3. */
INLINE vu scramble(vu v) {
    v = (v ^ v >> 16) * 0x85ebca6b;
    v = (v ^ v >> 13) * 0xc2b2ae35;
    return v ^ v >> 16;
}

void FOR_ISA(set_up_alpha)(const visibility *tile, const meshlet_vertices *v, const int32_t *listed,
                           triangle_setups *s) {
    const bool second_uv = tile->materials[s->draw->instance->material].maps[MAP_COLOR].second_uv;
    float quads[MESHLET_VERTICES][4];
    for (int i = 0; i < s->draw->meshlet->vertex_count; i += LANES)
        store_vertex_quads(quads + i, vf_load(v->projected[0] + i), vf_load(v->projected[1] + i),
                           vf_load(v->projected[2] + i));
    for (int at = 0; at < s->count; at += LANES) {
        const vi bytes = vi_load(listed + at);
        vf3 p[3];
        vf values[3][ALPHA_ATTRIBUTES];
        UNROLL
        for (int k = 0; k < 3; k++) {
            const vi vertex = bytes >> 8 * k & 255;
            p[k] = look_up_vertices(v->projected[0], v->projected[1], v->projected[2], quads, vertex);
            load_attributes(s->draw, second_uv, vertex, values[k]);
        }
        const vf3 corner = homogeneous(tile, p[0], 1), first = homogeneous(tile, vf3_sub(p[1], p[0]), 0),
                  second = homogeneous(tile, vf3_sub(p[2], p[0]), 0);
        const vf3 toward_first = vf3_cross(second, corner), toward_second = vf3_cross(corner, first);
        vf3_store(s->alpha.weight[0] + at, SETUP_PLANE, vf3_cross(first, second));
        UNROLL
        for (int i = 0; i < ALPHA_ATTRIBUTES; i++) {
            if (i == ALPHA_FACTOR && s->draw->meshlet->vertex_quads <= QUAD_ALPHA_SECOND_UV)
                break;
            vf_store(s->alpha.base[i] + at, values[0][i]);
            vf3_store(s->alpha.rise[i][0] + at, SETUP_PLANE,
                      vf3_fma(toward_first, values[1][i] - values[0][i],
                              vf3_scale(toward_second, values[2][i] - values[0][i])));
        }
        vi_store(s->alpha.seed + at, (vi)scramble((vu)(bytes >> 24 & SOURCE_TRIANGLE_MASK) + s->draw->seed));
    }
    if (is_shadow_mask(tile, s->draw->instance))
        FOR_ISA(set_up_shadow_mask)(tile, s);
}
