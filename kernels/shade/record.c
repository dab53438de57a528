/* One triangle at a time, four floats wide: most of a record is copied, and a transposed copy would cost
 * more. */
#include "kernels/shade/record.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector.h"

INLINE quad rotate_left(quad v) {
    return __builtin_shufflevector(v, v, 1, 2, 0, 3);
}
INLINE quad cross(quad a, quad b) {
    return rotate_left(a * rotate_left(b) - rotate_left(a) * b);
}
INLINE quad with_last(quad v, quad last) {
    return __builtin_shufflevector(v, last, 0, 1, 2, 7);
}

INLINE quad apply(const float columns[3][4], quad v) {
    return quad_load(columns[0]) * v[0] + quad_load(columns[1]) * v[1] + quad_load(columns[2]) * v[2];
}

INLINE quad normalize(quad v) {
    const float length = __builtin_sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    return v / (length > 1e-30F ? length : 1);
}

typedef struct triangle {
    const draw *draw;
    quad corner, edges[2]; /* in the mesh's space */
    const float *vertices[3];
    float side; /* -1 when its back is seen */
} triangle;

INLINE void find_triangle(const visibility *tile, uint32_t id, triangle *t) {
    const uint32_t source = tile->sources[id];
    t->draw = draw_of_source(tile, source);
    t->side = source & SOURCE_BACK ? -1.0F : 1.0F;
    const meshlet m = *t->draw->meshlet;
    const ptrdiff_t plane = padded_count(m.vertex_count);
    quad p[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const ptrdiff_t vertex = meshlet_corner(&m, source & SOURCE_TRIANGLE_MASK, k);
        p[k] = (quad){m.positions[vertex], m.positions[plane + vertex], m.positions[2 * plane + vertex], 0};
        t->vertices[k] = m.attributes + vertex * m.vertex_quads * 4;
        __builtin_prefetch(t->vertices[k]);
    }
    t->corner = p[0];
    t->edges[0] = p[1] - p[0];
    t->edges[1] = p[2] - p[0];
}

/* The same planes in double, from the instance's own transform. */
static void store_precise_planes(const visibility *tile, const triangle *t, triangle_record *out) {
    const raster_view *view = tile->view;
    const double(*transform)[4] = t->draw->instance->transform;
    double h[3][3] = {{0}};
    for (int k = 0; k < 3; k++) {
        const quad own = k ? t->edges[k - 1] : t->corner;
        for (int i = 0; i < 3; i++) {
            const double world = transform[i][0] * own[0] + transform[i][1] * own[1] +
                                 transform[i][2] * own[2] + (k ? 0 : transform[i][3] - view->position[i]);
            for (int axis = 0; axis < 3; axis++)
                h[k][axis] += view->axes[axis][i] * world;
        }
        h[k][0] += ((double)view->center_x - tile->x) * h[k][2];
        h[k][1] += ((double)view->center_y - tile->y) * h[k][2];
    }
    double determinant = 0;
    for (int k = 0; k < 3; k++) {
        const double *a = h[(k + 1) % 3], *b = h[(k + 2) % 3];
        for (int i = 0; i < 3; i++) {
            const double term = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
            out->planes[k][i] = (float)term;
            determinant += k ? 0 : term * h[0][i];
        }
    }
    out->planes[0][3] = (float)determinant;
}

/* From edges and not from vertices, which keeps the precision of small, distant triangles. */
INLINE void store_planes(const visibility *tile, const triangle *t, triangle_record *out) {
    const raster_view *view = tile->view;
    const quad shift = {view->center_x - (float)tile->x, view->center_y - (float)tile->y, 0, 0};
    const quad projected[3] = {apply(t->draw->matrix, t->corner) + quad_load(t->draw->matrix[3]),
                               apply(t->draw->matrix, t->edges[0]), apply(t->draw->matrix, t->edges[1])};
    quad h[3], z[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        z[k] = __builtin_shufflevector(projected[k], projected[k], 2, 2, 2, 2);
        h[k] = view->orthographic ? projected[k] * (quad){1, 1, 0, 0} : projected[k] + shift * z[k];
    }
    const quad area = cross(h[1], h[2]);
    if (view->orthographic) {
        h[0] += shift + (quad){0, 0, 1, 0};
    } else {
        const float lesser = z[1][0] < z[2][0] ? z[1][0] : z[2][0],
                    greater = z[1][0] > z[2][0] ? z[1][0] : z[2][0];
        const quad terms = area * h[0];
        z[1][3] = z[0][0] + (lesser < 0 ? lesser : 0);
        z[2][3] = z[0][0] + (greater > 0 ? greater : 0);
        z[0][3] = terms[0] + terms[1] + terms[2];
    }
    quad_store(out->planes[0], with_last(area, z[0]));
    quad_store(out->planes[1], with_last(cross(h[2], h[0]), z[1]));
    quad_store(out->planes[2], with_last(cross(h[0], h[1]), z[2]));
    /* A triangle that runs from near the eye into the distance has lost the digits of its near end. */
    if (!view->orthographic && z[2][3] > 16 * z[1][3])
        store_precise_planes(tile, t, out);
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

static void store_tangents(const triangle *t, const map_data *map, triangle_record *out) {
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
}

INLINE void build_record(const visibility *tile, const triangle *t, shading_model model, bool face_normals,
                         triangle_record *out) {
    const instance_data *instance = t->draw->instance;
    const material_data *material = &tile->materials[instance->material];
    const bool lit = model != SHADING_UNLIT, flat = !t->draw->meshlet->has_normals;
    store_planes(tile, t, out);

    quad face = {0};
    if (lit && (face_normals || flat))
        face = normalize(apply(instance->normal_matrix, cross(t->edges[0], t->edges[1]))) * t->side;
    quad_store((char *)out + offsetof(triangle_record, face_normal), face);
    out->material = instance->material;

    const quad color = quad_load(instance->color);
    quad first[3], second[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const quad own = vertex_quad(t, k, QUAD_NORMAL_U);
        first[k] = lit ? with_last(flat ? face : apply(instance->normal_matrix, own) * t->side, own) : own;
        second[k] =
            vertex_quad(t, k, QUAD_V_COLOR) * __builtin_shufflevector(color, (quad){1, 1, 1, 1}, 4, 0, 1, 2);
    }
    store_attribute(out, QUAD_NORMAL_U, first);
    store_attribute(out, QUAD_V_COLOR, second);

    if (instance->alpha != ALPHA_OPAQUE || material->uses_second_uv) {
        const quad scale = {color[3], 1, 1, 0};
        store_attribute(out, QUAD_ALPHA_SECOND_UV,
                        (quad[]){second_uv_quad(t, 0) * scale, second_uv_quad(t, 1) * scale,
                                 second_uv_quad(t, 2) * scale});
    }
    if (model != SHADING_PBR)
        return;
    if (material->maps[MAP_NORMAL].texture)
        store_tangents(t, &material->maps[MAP_NORMAL], out);
    else if (material->features & FEATURE_CLEARCOAT && material->maps[MAP_CLEARCOAT_NORMAL].texture)
        store_tangents(t, &material->maps[MAP_CLEARCOAT_NORMAL], out);
}

/* Finding a triangle is a chain of loads. In a loop of its own, many of those chains are under way at once.
 */
static void build(const visibility *tile, const uint32_t *ids, int count, shading_model model,
                  bool face_normals, triangle_record *records) {
    enum {
        AT_ONCE = 32
    };
    for (int first = 0; first < count; first += AT_ONCE) {
        triangle found[AT_ONCE];
        const int now = count - first < AT_ONCE ? count - first : AT_ONCE;
        for (int i = 0; i < now; i++)
            find_triangle(tile, ids[first + i], &found[i]);
        for (int i = 0; i < now; i++)
            build_record(tile, &found[i], model, face_normals, &records[first + i]);
    }
}

const record_kernels FOR_ISA(record_kernels) = {build};
