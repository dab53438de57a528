#include "scene/meshlet.h"

#include "core/memory.h"

#include <cglm/vec3.h>
#include <string.h>

static void copy_attribute(float *to, brume_attribute attribute, size_t floats, size_t vertex) {
    if (attribute.data)
        memcpy(to, attribute_at(attribute, floats, vertex), floats * sizeof(float));
}

static vertex_attributes read_vertex(const brume_mesh_options *options, size_t vertex) {
    float uv[2] = {0}, color[4] = {1, 1, 1, 1};
    copy_attribute(uv, options->uvs[0], 2, vertex);
    copy_attribute(color, options->colors, 4, vertex);
    vertex_attributes out = {.u = uv[0],
                             .v = uv[1],
                             .color = {color[0], color[1], color[2]},
                             .alpha = color[3],
                             .second_uv = {uv[0], uv[1]}};
    copy_attribute(out.second_uv, options->uvs[1], 2, vertex);
    copy_attribute(out.normal, options->normals, 3, vertex);
    copy_attribute(out.tangent, options->tangents, 4, vertex);
    glm_vec3_normalize(out.normal);
    return out;
}

/* So that no vector of positions lies across two cache lines, nor most vertices. */
static size_t whole_lines(size_t bytes) {
    return piece_count(bytes, CACHE_LINE) * CACHE_LINE;
}

static size_t corner_bytes(const meshlet *m) {
    return whole_lines((size_t)padded_count(m->triangle_count) * 3);
}

size_t meshlet_bytes(const meshlet *m) {
    return whole_lines((size_t)padded_count(m->vertex_count) * sizeof(float[3]) + corner_bytes(m) +
                       m->vertex_count * (m->vertex_quads * sizeof(float[4]) + sizeof(uint32_t)));
}

const uint32_t *meshlet_vertex_numbers(const meshlet *m) {
    return (const void *)(m->attributes + (ptrdiff_t)m->vertex_count * m->vertex_quads * 4);
}

box meshlet_store(meshlet *m, const meshlet_layout *layout, const brume_mesh_options *options, dvec3 origin) {
    const ptrdiff_t vertex_plane = padded_count(m->vertex_count),
                    corner_plane = padded_count(m->triangle_count);
    float *positions = (float *)m->positions;
    uint8_t *corners = (uint8_t *)(positions + 3 * vertex_plane);
    float *attributes = (void *)(corners + corner_bytes(m));
    m->corners = corners;
    m->attributes = attributes;

    box bounds = BOX_EMPTY;
    for (ptrdiff_t i = 0; i < vertex_plane; i++) {
        const float *given =
            attribute_at(options->positions, 3, layout->vertices[i < m->vertex_count ? i : 0]);
        float position[3];
        dvec3_store_floats(position, dvec3_sub(dvec3_from_floats(given), origin));
        bounds = box_include(bounds, dvec3_from_floats(position));
        for (int axis = 0; axis < 3; axis++)
            positions[axis * vertex_plane + i] = position[axis];
    }
    memset(corners, 0, (size_t)corner_plane * 3);
    for (int corner = 0; corner < 3; corner++)
        memcpy(corners + corner * corner_plane, layout->corners[corner], m->triangle_count);
    for (size_t i = 0; i < m->vertex_count; i++) {
        const vertex_attributes vertex = read_vertex(options, layout->vertices[i]);
        for (size_t quad = 0; quad < m->vertex_quads; quad++, attributes += 4)
            memcpy(attributes, (const char *)&vertex + quad * 16, 16);
    }
    memcpy(attributes, layout->vertices, m->vertex_count * sizeof *layout->vertices);
    return bounds;
}

meshlet_layout meshlet_get_layout(const meshlet *m) {
    meshlet_layout layout = {.vertex_count = m->vertex_count, .triangle_count = m->triangle_count};
    memcpy(layout.vertices, meshlet_vertex_numbers(m), m->vertex_count * sizeof *layout.vertices);
    for (ptrdiff_t corner = 0; corner < 3; corner++)
        memcpy(layout.corners[corner], m->corners + corner * padded_count(m->triangle_count),
               m->triangle_count);
    return layout;
}

static dvec3 face_normal(const meshlet *m, int triangle) {
    dvec3 p[3];
    for (int corner = 0; corner < 3; corner++)
        p[corner] = meshlet_position(m, meshlet_corner(m, triangle, corner));
    return dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
}

normal_cone meshlet_fit_cone(const meshlet *m) {
    vec3 normals[MESHLET_TRIANGLES];
    int count = 0;
    normal_cone cone = {0};
    for (int triangle = 0; triangle < m->triangle_count; triangle++) {
        const dvec3 normal = face_normal(m, triangle);
        const double length = dvec3_length(normal);
        if (length > 0) {
            dvec3_store_floats(normals[count], dvec3_scale(normal, 1 / length));
            glm_vec3_add(cone.axis, normals[count++], cone.axis);
        }
    }
    glm_vec3_normalize(cone.axis);
    float cosine = 1;
    for (int i = 0; i < count; i++)
        cosine = glm_min(cosine, glm_vec3_dot(cone.axis, normals[i]));
    cone.sine = cosine > 0 ? sqrtf(1 - cosine * cosine) + 0.01F : 2; /* with some to spare */
    return cone;
}
