#include "kernels/surface.h"

#include "kernels/texture_lookup.h"
#include "kernels/triangle.h"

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

/* The weights of vertices 1 and 2. */
typedef struct weights {
    vf at[2], per_x[2], per_y[2];
    vf depth;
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

INLINE weights weigh(lane_records r, const vf point[2]) {
    vf planes[3][4], value[3];
    UNROLL
    for (size_t k = 0; k < 3; k++) {
        fetch(r, offsetof(triangle_record, planes) + k * sizeof(quad), planes[k]);
        value[k] = vf_fma(planes[k][0], point[0], vf_fma(planes[k][1], point[1], planes[k][2]));
    }
    /* Coverage comes from snapped vertices, so a sliver's pixel can lie well outside the true triangle. */
    const vf scale = 1 / value[0];
    weights w;
    w.at[0] = vf_saturate(value[1] * scale);
    w.at[1] = vf_min(vf_max(value[2] * scale, vf_set(0)), 1 - w.at[0]);
    UNROLL
    for (int k = 0; k < 2; k++) {
        w.per_x[k] = vf_fma(-w.at[k], planes[0][0], planes[k + 1][0]) * scale;
        w.per_y[k] = vf_fma(-w.at[k], planes[0][1], planes[k + 1][1]) * scale;
    }
    w.depth = vf_fma(planes[1][3], w.at[0], vf_fma(planes[2][3], w.at[1], planes[0][3]));
    return w;
}

/* One group of vertex_attributes. What a caller leaves unused costs nothing once inlined. */
typedef struct interpolated {
    vf value[4], change[2][4];
} interpolated;

INLINE interpolated interpolate(lane_records r, size_t group, const weights *w) {
    const size_t field = offsetof(triangle_record, attributes) + group * 3 * sizeof(quad);
    interpolated out;
    fetch(r, field, out.value);
    fetch(r, field + sizeof(quad), out.change[0]);
    fetch(r, field + 2 * sizeof(quad), out.change[1]);
    UNROLL
    for (int k = 0; k < 4; k++)
        out.value[k] = vf_fma(out.change[0][k], w->at[0], vf_fma(out.change[1][k], w->at[1], out.value[k]));
    return out;
}

INLINE vf slope(const interpolated *a, int k, const vf per_step[2]) {
    return vf_fma(a->change[0][k], per_step[0], a->change[1][k] * per_step[1]);
}

INLINE texture_point point_of(const interpolated *a, int u, const interpolated *b, int v, const weights *w) {
    return (texture_point){a->value[u],           b->value[v],           slope(a, u, w->per_x),
                           slope(b, v, w->per_x), slope(a, u, w->per_y), slope(b, v, w->per_y)};
}

INLINE void transform_pair(const float m[2][3], vf *u, vf *v, float offset) {
    const vf old_u = *u;
    *u = vf_fma(old_u, vf_set(m[0][0]), vf_fma(*v, vf_set(m[0][1]), vf_set(m[0][2] * offset)));
    *v = vf_fma(old_u, vf_set(m[1][0]), vf_fma(*v, vf_set(m[1][1]), vf_set(m[1][2] * offset)));
}

static __attribute__((noinline)) void sample_map(const map_data *map, const texture_point uvs[2],
                                                 texel *out) {
    texture_point p = uvs[map->second_uv];
    if (map->transformed) {
        transform_pair(map->transform, &p.u, &p.v, 1);
        transform_pair(map->transform, &p.u_per_x, &p.v_per_x, 0);
        transform_pair(map->transform, &p.u_per_y, &p.v_per_y, 0);
    }
    *out =
        map->texture->wide ? sample_levels(map->texture, &p, true) : sample_levels(map->texture, &p, false);
}

INLINE vf3 map_color(const map_data *map, const texture_point uvs[2]) {
    texel t;
    sample_map(map, uvs, &t);
    return texel_color(t);
}

INLINE vf3 bend_normal(vf3 normal, const interpolated *tangents, vf3 sample, float scale) {
    const vf3 n = vf3_normalize(normal), given = {tangents->value[0], tangents->value[1], tangents->value[2]};
    const vf3 tangent = vf3_normalize(vf3_fma(n, -vf3_dot(n, given), given));
    const vf along = vf_fma(sample.x, vf_set(2 * scale), vf_set(-scale)),
             up = vf_fma(sample.y, vf_set(2 * scale), vf_set(-scale));
    const vf3 flat = vf3_fma(tangent, along, vf3_scale(n, vf_fma(sample.z, vf_set(2), vf_set(-1))));
    return vf3_fma(vf3_cross(n, tangent), vf_flip_sign(up, tangents->value[3]), flat);
}

/* Writes the lanes that have the material in hand, and keeps the others. */
INLINE void put(float *plane, vm mine, vf value) {
    vf_store(plane, vf_select(mine, value, vf_load(plane)));
}

INLINE void put3(float *planes, vm mine, vf3 value) {
    vf3_store(planes, BATCH_PLANE, vf3_select(mine, value, vf3_load(planes, BATCH_PLANE)));
}

INLINE void apply_pbr_maps(const material_data *material, lane_records r, const weights *w,
                           const texture_point uvs[2], vm mine, surface_batch *batch, int at) {
    const map_data *maps = material->maps;
    vf roughness = vf_set(material->roughness), metallic = vf_set(material->metallic), occlusion = vf_set(1);
    vf3 emissive = vf3_set(material->emissive);
    if (maps[MAP_METAL_ROUGH].texture) {
        const vf3 sample = map_color(&maps[MAP_METAL_ROUGH], uvs);
        roughness *= sample.y;
        metallic *= sample.z;
    }
    if (maps[MAP_OCCLUSION].texture)
        occlusion =
            vf_mix(occlusion, map_color(&maps[MAP_OCCLUSION], uvs).x, vf_set(material->occlusion_strength));
    if (maps[MAP_EMISSIVE].texture)
        emissive = vf3_mul(emissive, map_color(&maps[MAP_EMISSIVE], uvs));
    if (maps[MAP_NORMAL].texture) {
        const vf3 sample = map_color(&maps[MAP_NORMAL], uvs);
        const interpolated tangents = interpolate(r, QUAD_TANGENT, w);
        put3(batch->normal[0] + at, mine,
             bend_normal(vf3_load(batch->normal[0] + at, BATCH_PLANE), &tangents, sample,
                         material->normal_scale));
    }
    put(batch->roughness + at, mine, roughness);
    put(batch->metallic + at, mine, metallic);
    put(batch->occlusion + at, mine, occlusion);
    put3(batch->emissive[0] + at, mine, emissive);
}

INLINE void apply_material(const surface_job *job, const material_data *material, lane_records r,
                           const weights *w, texture_point uvs[2], vm mine, surface_batch *batch, int at) {
    if (material->uses_second_uv) {
        const interpolated third = interpolate(r, QUAD_ALPHA_SECOND_UV, w);
        uvs[1] = point_of(&third, 1, &third, 2, w);
    }
    float *albedo = batch->albedo[0] + at;
    if (material->maps[MAP_COLOR].texture) {
        texel t;
        sample_map(&material->maps[MAP_COLOR], uvs, &t);
        put3(albedo, mine, vf3_mul(vf3_load(albedo, BATCH_PLANE), texel_color(t)));
        if (job->blended)
            put(batch->alpha + at, mine, vf_load(batch->alpha + at) * texel_alpha(t));
    }
    if (material->maps[MAP_LIGHT].texture) {
        const vf3 light =
            vf3_scale(map_color(&material->maps[MAP_LIGHT], uvs), vf_set(material->lightmap_intensity));
        put3(albedo, mine, vf3_mul(vf3_load(albedo, BATCH_PLANE), light));
    }
    put(batch->lit + at, mine, vf_set(!material->unlit));
    if (job->model == SHADING_PBR)
        apply_pbr_maps(material, r, w, uvs, mine, batch, at);
}

INLINE void evaluate_vector(const surface_job *job, lane_records r, surface_batch *batch, int at) {
    const visibility *tile = job->tile;
    const vi place = vi_load(batch->places + at);
    vf point[2];
    shading_point(tile, place & 255, place >> PLACE_Y_SHIFT & 255, place >> PLACE_COVERAGE_SHIFT, point);
    vf_store(batch->x + at, point[0] + (float)tile->x);
    vf_store(batch->y + at, point[1] + (float)tile->y);

    const weights w = weigh(r, point);
    vf_store(batch->depth + at,
             vf_min(vf_max(w.depth, vf_set(tile->view->near_plane)), vf_set(tile->view->far_plane)));
    const interpolated first = interpolate(r, QUAD_NORMAL_U, &w), second = interpolate(r, QUAD_V_COLOR, &w);
    vf3_store(batch->normal[0] + at, BATCH_PLANE, (vf3){first.value[0], first.value[1], first.value[2]});
    vf3_store(batch->albedo[0] + at, BATCH_PLANE, (vf3){second.value[1], second.value[2], second.value[3]});
    texture_point uvs[2];
    uvs[0] = point_of(&first, 3, &second, 0, &w);
    if (job->blended)
        vf_store(batch->alpha + at, vf_saturate(interpolate(r, QUAD_ALPHA_SECOND_UV, &w).value[0]));

    vf face[4];
    fetch(r, offsetof(triangle_record, face_normal), face);
    if (job->shadows)
        vf3_store(batch->face_normal[0] + at, BATCH_PLANE, (vf3){face[0], face[1], face[2]});
    for (unsigned left = ALL_LANES; left;) {
        const triangle_record *record =
            (const void *)(r.base + (r.uniform ? 0 : r.offsets[__builtin_ctz(left)]));
        const vm mine =
            r.uniform ? vm_from_bits(ALL_LANES) : vi_eq((vi)face[3], vi_set((int32_t)record->material));
        apply_material(job, &tile->materials[record->material], r, &w, uvs, mine, batch, at);
        left = r.uniform ? 0 : left & ~vm_bits(mine);
    }
}

static void evaluate(const surface_job *job, surface_batch *batch) {
    const char *base = (const char *)job->records;
    for (int at = 0; at < batch->count; at += LANES) {
        const uint32_t *offsets = batch->records + at;
        if (vm_all(vi_eq(vi_load(offsets), vi_set((int32_t)offsets[0]))))
            evaluate_vector(job, (lane_records){base + offsets[0], NULL, true}, batch, at);
        else
            evaluate_vector(job, (lane_records){base, offsets, false}, batch, at);
    }
}

vf FOR_ISA(surface_opacity)(const visibility *tile, const triangle_record *record, int pixel, vi coverage) {
    const lane_records r = {(const char *)record, NULL, true};
    const map_data *map = &tile->materials[record->material].maps[MAP_COLOR];
    vf point[2];
    shading_point(tile, vi_tile_x(pixel), vi_tile_y(pixel), coverage, point);
    const weights w = weigh(r, point);
    const interpolated third = interpolate(r, QUAD_ALPHA_SECOND_UV, &w);
    if (!map->texture)
        return third.value[0];
    const interpolated first = interpolate(r, QUAD_NORMAL_U, &w), second = interpolate(r, QUAD_V_COLOR, &w);
    const texture_point uvs[2] = {point_of(&first, 3, &second, 0, &w), point_of(&third, 1, &third, 2, &w)};
    texel t;
    sample_map(map, uvs, &t);
    return third.value[0] * texel_alpha(t);
}

const surface_kernels FOR_ISA(surface_kernels) = {evaluate};
