/* Triangles lie all over memory, so they are gathered one at a time. Then a vector of them is transformed at
 * once. What few of them need is done one at a time again, four floats wide. */
#include "kernels/shade/record.h"

#include "kernels/kernels.h"
#include "kernels/shade/interpolate.h"
#include "kernels/simd/vector3.h"

enum {
    AT_ONCE = 32,
    NO_SPOT = 1 << (SPOT_WEIGHTS_SHIFT - 1)
};

typedef struct triangle {
    alignas(64) float matrix[4][4];
    float normal_matrix[3][3], color[4];
    float attributes[3][2][4];
    quad corner, edges[2]; /* in the mesh's space */
    float side;            /* -1 when its back is seen */
    uint32_t has_normals, material, spot;
    const draw *draw;
    const float *vertices[3];
} triangle;

/* With no `impostors`, clearing their bit lets the compiler drop all that tests it. */
INLINE void find_triangle(const visibility *tile, uint32_t id, bool impostors, triangle *t) {
    const uint32_t source = tile->sources[id] & (impostors ? UINT32_MAX : ~SOURCE_IS_IMPOSTOR);
    t->draw = draw_of_source(tile, source);
    if (impostors)
        __builtin_prefetch(&t->draw->instance->alpha);
    __builtin_prefetch(t->draw->instance->color);
    t->side = source & SOURCE_BACK ? -1.0F : 1.0F;
    const meshlet m = *meshlet_of_source(tile, source);
    const ptrdiff_t plane = padded_count(m.vertex_count);
    quad p[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const ptrdiff_t vertex = meshlet_corner(&m, source & SOURCE_TRIANGLE_MASK, k);
        p[k] = (quad){m.positions[vertex], m.positions[plane + vertex], m.positions[2 * plane + vertex], 0};
        t->vertices[k] = m.attributes + vertex * m.vertex_quads * 4;
        __builtin_prefetch(t->vertices[k]);
    }
    t->has_normals = m.has_normals;
    t->spot = source & SOURCE_IS_IMPOSTOR ? tile->spots[id] : NO_SPOT;
    t->corner = p[0];
    t->edges[0] = p[1] - p[0];
    t->edges[1] = p[2] - p[0];
}

INLINE void gather_triangle(triangle *t) {
    const instance_data *instance = t->draw->instance;
    memcpy(t->matrix, t->draw->matrix, sizeof t->matrix);
    memcpy(t->normal_matrix, instance->normal_matrix, sizeof t->normal_matrix);
    memcpy(t->color, instance->color, sizeof t->color);
    t->material = instance->material;
    UNROLL
    for (int k = 0; k < 3; k++)
        memcpy(t->attributes[k], t->vertices[k], sizeof t->attributes[k]);
}

/* Four floats of each of a vector's triangles. */
typedef struct vf4 {
    vf3 xyz;
    vf w;
} vf4;

INLINE vf4 load_field(const void *of_first) {
    vf v[4];
    vf_load_spaced_quads(of_first, sizeof(triangle), v);
    return (vf4){{v[0], v[1], v[2]}, v[3]};
}

INLINE void store_field(void *of_first, vf3 xyz, vf w) {
    vf v[4] = {xyz.x, xyz.y, xyz.z, w};
    vf_transpose_quads(v);
    UNROLL
    for (size_t k = 0; k < 4; k++)
        vi_store_rows((char *)of_first + k * sizeof(triangle_record), 4 * sizeof(triangle_record), (vi)v[k]);
}

INLINE vf3 apply(const vf3 columns[3], vf3 v) {
    return vf3_fma(columns[0], v.x, vf3_fma(columns[1], v.y, vf3_scale(columns[2], v.z)));
}

/* An impostor's sample is a little off the point that its texel saw, which on a sliver would be another
 * colour. So the triangle moves until they meet. */
INLINE void shift_to_spots(const visibility *tile, vi spot, const vf3 h[3], vf shift[2]) {
    const vf3 seen =
        vf3_fma(h[1], vf_from_int(spot >> SPOT_WEIGHTS_SHIFT & 255) * (1.0F / 255),
                vf3_fma(h[2], vf_from_int(spot >> (SPOT_WEIGHTS_SHIFT + 8) & 255) * (1.0F / 255), h[0]));
    const vi pixel =
        tile->view->samples > 1 ? (spot >> 2 & -BLOCK_PIXELS) | (spot & (BLOCK_PIXELS - 1)) : spot;
    vf point[2];
    shading_point(tile, vi_index_x(pixel), vi_index_y(pixel), vi_set(1) << (spot >> 4 & 3), point);
    const vf scale = tile->view->orthographic ? vf_set(-1) : -1 / seen.z;
    const vm none = vi_eq(spot, vi_set(NO_SPOT));
    shift[0] = vf_select(none, shift[0], vf_fma(seen.x, scale, point[0]));
    shift[1] = vf_select(none, shift[1], vf_fma(seen.y, scale, point[1]));
}

/* From a corner and two edges, which keeps the precision of small, distant triangles. Returns the lanes that
 * need more: those that run from near the eye into the distance, or far past an orthographic picture. */
INLINE unsigned store_planes(const visibility *tile, const triangle *t, const vf3 own[3],
                             triangle_record *out) {
    const raster_view *view = tile->view;
    vf shift[2] = {vf_set(view->center_x - (float)tile->x), vf_set(view->center_y - (float)tile->y)};
    const vf3 matrix[3] = {load_field(t->matrix[0]).xyz, load_field(t->matrix[1]).xyz,
                           load_field(t->matrix[2]).xyz};
    vf3 h[3] = {vf3_add(apply(matrix, own[0]), load_field(t->matrix[3]).xyz), apply(matrix, own[1]),
                apply(matrix, own[2])};
    if (tile->spots)
        shift_to_spots(tile, (vi)load_field(&t->side).w, h, shift);
    const vf z[3] = {h[0].z, h[1].z, h[2].z};
    UNROLL
    for (int k = 0; k < 3; k++) {
        const vf w = view->orthographic ? vf_set(k == 0) : z[k];
        h[k] = (vf3){vf_fma(shift[0], w, h[k].x), vf_fma(shift[1], w, h[k].y), w};
    }
    const vf3 area = vf3_cross(h[1], h[2]), first = vf3_cross(h[2], h[0]), second = vf3_cross(h[0], h[1]);
    const vf nearest = z[0] + vf_min(vf_min(z[1], z[2]), vf_set(0)),
             farthest = z[0] + vf_max(vf_max(z[1], z[2]), vf_set(0));
    store_field(out->planes[1], first, nearest);
    store_field(out->planes[2], second, farthest);
    if (!view->orthographic) {
        store_field(out->planes[0], area, vf3_dot(area, h[0]));
        return vm_bits(vf_lt(nearest * 16, farthest));
    }
    const vf3 rise = vf3_scale(vf3_fma(first, z[1], vf3_scale(second, z[2])), 1 / area.z);
    store_field(out->planes[0], (vf3){rise.x, rise.y, area.z}, z[0] + rise.z);
    return vm_bits(vf_lt(vf_set(0x1p24F), vf_max(vf3_dot(h[1], h[1]), vf3_dot(h[2], h[2]))));
}

INLINE void store_vertices(float to[3][4], const vf4 at[3]) {
    store_field(to[0], at[0].xyz, at[0].w);
    store_field(to[1], vf3_sub(at[1].xyz, at[0].xyz), at[1].w - at[0].w);
    store_field(to[2], vf3_sub(at[2].xyz, at[0].xyz), at[2].w - at[0].w);
}

INLINE void store_normals(const triangle *t, const vf3 edges[2], triangle_record *out) {
    const vf3 matrix[3] = {load_field(t->normal_matrix[0]).xyz, load_field(t->normal_matrix[1]).xyz,
                           load_field(t->normal_matrix[2]).xyz};
    const vf4 flags = load_field(&t->side);
    const vf side = flags.xyz.x;
    const vf3 across = apply(matrix, vf3_cross(edges[0], edges[1]));
    const vf length = vf3_length(across);
    const vf3 face = vf3_scale(across, side / vf_select(vf_lt(vf_set(1e-30F), length), length, vf_set(1)));
    store_field((char *)out + offsetof(triangle_record, face_normal), face, flags.xyz.z);
    vf4 at[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        at[k] = load_field(t->attributes[k][QUAD_NORMAL_U]);
        at[k].xyz =
            vf3_select(vi_eq((vi)flags.xyz.y, vi_set(0)), face, vf3_scale(apply(matrix, at[k].xyz), side));
    }
    store_vertices(out->attributes[QUAD_NORMAL_U], at);
}

INLINE void store_unlit_u(const triangle *t, triangle_record *out) {
    vf u[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        u[k] = load_field(t->attributes[k][QUAD_NORMAL_U]).w;
    store_field((char *)out + offsetof(triangle_record, unlit_u), (vf3){u[0], u[1] - u[0], u[2] - u[0]},
                load_field(&t->side).xyz.z);
}

INLINE void store_colors(const triangle *t, triangle_record *out) {
    const vf3 color = load_field(t->color).xyz;
    vf4 at[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const vf4 own = load_field(t->attributes[k][QUAD_V_COLOR]);
        at[k] = (vf4){{own.xyz.x, own.xyz.y * color.x, own.xyz.z * color.y}, own.w * color.z};
    }
    store_vertices(out->attributes[QUAD_V_COLOR], at);
}

/* The same planes in double, from the instance's own transform. */
static void store_precise_planes(const visibility *tile, const triangle *t, triangle_record *out) {
    const raster_view *view = tile->view;
    const double(*transform)[4] = t->draw->instance->transform;
    double h[3][3] = {{0}}, z[3], planes[3][3];
    for (int k = 0; k < 3; k++) {
        const quad own = k ? t->edges[k - 1] : t->corner;
        for (int i = 0; i < 3; i++) {
            const double world = transform[i][0] * own[0] + transform[i][1] * own[1] +
                                 transform[i][2] * own[2] + (k ? 0 : transform[i][3] - view->position[i]);
            for (int axis = 0; axis < 3; axis++)
                h[k][axis] += view->axes[axis][i] * world;
        }
        z[k] = h[k][2];
        h[k][2] = view->orthographic ? k == 0 : z[k];
        h[k][0] += ((double)view->center_x - tile->x) * h[k][2];
        h[k][1] += ((double)view->center_y - tile->y) * h[k][2];
    }
    for (int k = 0; k < 3; k++) {
        const double *a = h[(k + 1) % 3], *b = h[(k + 2) % 3];
        for (int i = 0; i < 3; i++) {
            planes[k][i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
            out->planes[k][i] = (float)planes[k][i];
        }
    }
    out->planes[0][3] = (float)(planes[0][0] * h[0][0] + planes[0][1] * h[0][1] + planes[0][2] * h[0][2]);
    for (int i = 0; view->orthographic && i < 3; i++) {
        const double rise = (planes[1][i] * z[1] + planes[2][i] * z[2]) / planes[0][2];
        out->planes[0][i < 2 ? i : 3] = (float)(i < 2 ? rise : z[0] + rise);
    }
}

INLINE quad with_last(quad v, quad last) {
    return __builtin_shufflevector(v, last, 0, 1, 2, 7);
}

INLINE quad normalize(quad v) {
    const float length = __builtin_sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    return v / (length > 1e-30F ? length : 1);
}

INLINE quad vertex_quad(const triangle *t, int vertex, ptrdiff_t group) {
    return quad_load(t->vertices[vertex] + group * 4);
}

INLINE void store_attribute(triangle_record *out, int group, const quad values[3]) {
    quad_store(out->attributes[group][0], values[0]);
    quad_store(out->attributes[group][1], values[1] - values[0]);
    quad_store(out->attributes[group][2], values[2] - values[0]);
}

INLINE quad second_uv_quad(const triangle *t, int vertex) {
    if (t->draw->meshlet->vertex_quads > QUAD_ALPHA_SECOND_UV)
        return vertex_quad(t, vertex, QUAD_ALPHA_SECOND_UV);
    return (quad){1, vertex_quad(t, vertex, QUAD_NORMAL_U)[3], vertex_quad(t, vertex, QUAD_V_COLOR)[0], 0};
}

/* For a mesh without tangents: the direction in which the normal map's u grows. Its v points down the image
 * and its green points up, hence the sign. */
static quad tangent_from_uvs(const triangle *t, const map_data *map) {
    float uv[3][2];
    for (int k = 0; k < 3; k++) {
        const float u = map->second_uv ? second_uv_quad(t, k)[1] : vertex_quad(t, k, QUAD_NORMAL_U)[3];
        const float v = map->second_uv ? second_uv_quad(t, k)[2] : vertex_quad(t, k, QUAD_V_COLOR)[0];
        for (int axis = 0; axis < 2; axis++)
            uv[k][axis] = map->transform[axis][0] * u + map->transform[axis][1] * v;
    }
    const float u1 = uv[1][0] - uv[0][0], v1 = uv[1][1] - uv[0][1], u2 = uv[2][0] - uv[0][0],
                v2 = uv[2][1] - uv[0][1];
    const float sign = u1 * v2 < u2 * v1 ? -1.0F : 1.0F;
    quad tangent = normalize(t->edges[0] * v2 - t->edges[1] * v1) * sign;
    tangent[3] = -sign;
    return tangent;
}

/* Returns RECORDS_HAVE_TANGENTS if they are the mesh's own. */
static unsigned store_tangents(const triangle *t, const map_data *map, triangle_record *out) {
    const instance_data *instance = t->draw->instance;
    const bool given = t->draw->meshlet->vertex_quads > QUAD_TANGENT;
    quad tangents[3];
    for (int k = 0; k < (given ? 3 : 1); k++) {
        const quad own = given ? vertex_quad(t, k, QUAD_TANGENT) : tangent_from_uvs(t, map);
        quad world = {0};
        for (int axis = 0; axis < 3; axis++) {
            const double(*m)[4] = instance->transform;
            world += (quad){(float)m[0][axis], (float)m[1][axis], (float)m[2][axis], 0} * own[axis];
        }
        tangents[k] = with_last(world, instance->mirrored ? -own : own) * t->side;
    }
    if (!given)
        tangents[1] = tangents[2] = tangents[0];
    store_attribute(out, QUAD_TANGENT, tangents);
    return given ? RECORDS_HAVE_TANGENTS : 0;
}

/* The groups of attributes that only some materials read. Returns as store_tangents does. */
INLINE unsigned store_extras(const material_data *material, shading_model model, const triangle *t,
                             triangle_record *out) {
    if (t->draw->instance->alpha != ALPHA_OPAQUE || material->uses_second_uv) {
        const quad scale = {t->color[3], 1, 1, 0};
        store_attribute(out, QUAD_ALPHA_SECOND_UV,
                        (quad[]){second_uv_quad(t, 0) * scale, second_uv_quad(t, 1) * scale,
                                 second_uv_quad(t, 2) * scale});
    }
    if (model != SHADING_PBR)
        return 0;
    if (material->maps[MAP_NORMAL].texture)
        return store_tangents(t, &material->maps[MAP_NORMAL], out);
    if (material->features & FEATURE_CLEARCOAT && material->maps[MAP_CLEARCOAT_NORMAL].texture)
        return store_tangents(t, &material->maps[MAP_CLEARCOAT_NORMAL], out);
    return 0;
}

static unsigned build_vector(const visibility *tile, const triangle *t, int count, shading_model model,
                             triangle_record *out) {
    const vf3 own[3] = {load_field(&t->corner).xyz, load_field(&t->edges[0]).xyz,
                        load_field(&t->edges[1]).xyz};
    const unsigned imprecise = store_planes(tile, t, own, out);
    if (model == SHADING_UNLIT)
        store_unlit_u(t, out);
    else
        store_normals(t, own + 1, out);
    store_colors(t, out);
    for (unsigned left = imprecise; left; left &= left - 1)
        store_precise_planes(tile, &t[__builtin_ctz(left)], &out[__builtin_ctz(left)]);
    unsigned have = 0;
    for (int i = 0; i < count && i < LANES; i++) {
        const material_data *material = &tile->materials[t[i].material];
        have |= store_extras(material, model, &t[i], &out[i]);
        have |= (material->has_maps ? RECORDS_HAVE_MAPS : 0U) |
                (material->uses_second_uv ? RECORDS_HAVE_SECOND_UV : 0U);
    }
    return have;
}

/* Finding a triangle is a chain of loads. In a loop of its own, many of those chains are under way at once.
 */
static unsigned build(const visibility *tile, const uint32_t *ids, int count, shading_model model,
                      triangle_record *records) {
    unsigned have = 0;
    for (int first = 0; first < count; first += AT_ONCE) {
        triangle found[AT_ONCE];
        const int now = count - first < AT_ONCE ? count - first : AT_ONCE;
        if (tile->spots)
            for (int i = 0; i < now; i++)
                find_triangle(tile, ids[first + i], true, &found[i]);
        else
            for (int i = 0; i < now; i++)
                find_triangle(tile, ids[first + i], false, &found[i]);
        for (int i = 0; i < now; i++)
            gather_triangle(&found[i]);
        for (int i = now; i % LANES; i++)
            found[i] = found[0];
        for (int i = 0; i < now; i += LANES)
            have |= build_vector(tile, &found[i], now - i, model, &records[first + i]);
    }
    return have;
}

const record_kernels FOR_ISA(record_kernels) = {build};
