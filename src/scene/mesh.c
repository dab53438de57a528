#include "scene/mesh.h"

#include "core/error.h"
#include "scene/partition.h"

#include <cglm/vec3.h>
#include <stdlib.h>
#include <string.h>

/* Products of two such numbers, and a focal length, still fit a float. */
static const float LARGEST_VALUE = 1e15F;

brume_mesh_options brume_mesh_defaults(void) {
    return (brume_mesh_options){0};
}

static brume_status check_attribute(brume_attribute attribute, size_t floats, size_t count, const char *name,
                                    brume_error *error) {
    if (attribute.stride % sizeof(float) || (uintptr_t)attribute.data % sizeof(float))
        return FAIL_INVALID(error, "mesh: the %ss and their stride must be aligned to 4 bytes", name);
    for (size_t vertex = 0; attribute.data && vertex < count; vertex++) {
        const float *values = attribute_at(attribute, floats, vertex);
        for (size_t i = 0; i < floats; i++)
            if (!(fabsf(values[i]) <= LARGEST_VALUE))
                return FAIL_INVALID(error, "mesh: the %s of vertex %zu is %s", name, vertex,
                                    isfinite(values[i]) ? "beyond 1e15" : "not finite");
    }
    return BRUME_OK;
}

static brume_status check_options(const brume_mesh_options *mesh, brume_error *error) {
    const size_t count = mesh->vertex_count;
    if (count > BRUME_MAX_TRIANGLES || mesh->triangle_count > BRUME_MAX_TRIANGLES)
        return FAIL(error, BRUME_ERROR_LIMIT,
                    "mesh: %zu triangles and %zu vertices are past the limit of %d each",
                    mesh->triangle_count, count, BRUME_MAX_TRIANGLES);
    if (count > 0 && !mesh->positions.data)
        return FAIL_INVALID(error, "mesh: it has no positions");
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        for (size_t corner = 0; corner < 3; corner++)
            if (mesh_index(mesh, triangle, corner) >= count)
                return FAIL_INVALID(error, "mesh: triangle %zu uses vertex %u, but there are only %zu",
                                    triangle, mesh_index(mesh, triangle, corner), count);
    TRY(check_attribute(mesh->positions, 3, count, "position", error));
    TRY(check_attribute(mesh->normals, 3, count, "normal", error));
    TRY(check_attribute(mesh->tangents, 4, count, "tangent", error));
    TRY(check_attribute(mesh->colors, 4, count, "colour", error));
    TRY(check_attribute(mesh->uvs[0], 2, count, "UV", error));
    return check_attribute(mesh->uvs[1], 2, count, "second UV", error);
}

/* Sets the origin and the least alpha, and returns the bounds as given. */
static box survey_vertices(const brume_mesh_options *options, brume_mesh *mesh) {
    box bounds = BOX_EMPTY;
    mesh->least_alpha = 1;
    for (size_t vertex = 0; vertex < options->vertex_count; vertex++) {
        bounds = box_include(bounds, dvec3_from_floats(attribute_at(options->positions, 3, vertex)));
        if (options->colors.data)
            mesh->least_alpha = MIN(mesh->least_alpha, attribute_at(options->colors, 4, vertex)[3]);
    }
    /* Only then, since meshes that share an edge stay watertight by sharing their arithmetic. */
    if (dvec3_length(box_center(bounds)) > 256 * box_longest_side(bounds))
        mesh->origin = bounds.low;
    return bounds;
}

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

static size_t storage_bytes(meshlet_size size, size_t vertex_quads) {
    return (size_t)padded_count(size.vertices) * 3 * sizeof(float) +
           (size_t)padded_count(size.triangles) * 3 + size.vertices * vertex_quads * 16;
}

/* Fills `storage` for a meshlet whose counts are set, and returns its bounds. */
static box store_meshlet(meshlet *m, void *storage, const brume_mesh_options *options, dvec3 origin,
                         const uint32_t *vertices, const uint8_t *corners) {
    const ptrdiff_t vertex_plane = padded_count(m->vertex_count),
                    corner_plane = padded_count(m->triangle_count);
    float *positions = storage;
    uint8_t *corner_planes = (uint8_t *)(positions + 3 * vertex_plane);
    float *attributes = (void *)(corner_planes + 3 * corner_plane);
    m->positions = positions;
    m->corners = corner_planes;
    m->attributes = attributes;

    box bounds = BOX_EMPTY;
    for (ptrdiff_t i = 0; i < vertex_plane; i++) {
        const float *given = attribute_at(options->positions, 3, vertices[i < m->vertex_count ? i : 0]);
        float position[3];
        dvec3_store_floats(position, dvec3_sub(dvec3_from_floats(given), origin));
        bounds = box_include(bounds, dvec3_from_floats(position));
        for (int axis = 0; axis < 3; axis++)
            positions[axis * vertex_plane + i] = position[axis];
    }
    for (ptrdiff_t i = 0; i < corner_plane; i++)
        for (int corner = 0; corner < 3; corner++)
            corner_planes[corner * corner_plane + i] = i < m->triangle_count ? corners[i * 3 + corner] : 0;
    for (size_t i = 0; i < m->vertex_count; i++) {
        const vertex_attributes vertex = read_vertex(options, vertices[i]);
        memcpy(attributes + i * m->vertex_quads * 4, &vertex, (size_t)m->vertex_quads * 16);
    }
    return bounds;
}

static dvec3 face_normal(const meshlet *m, int triangle) {
    const ptrdiff_t plane = padded_count(m->vertex_count);
    dvec3 p[3];
    for (int corner = 0; corner < 3; corner++) {
        const float *x = m->positions + meshlet_corner(m, triangle, corner);
        p[corner] = (dvec3){x[0], x[plane], x[2 * plane]};
    }
    return dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
}

/* Returns the sine of the widest angle between a face's normal and the axis, with some to spare. */
static float fit_cone(const meshlet *m, vec3 axis) {
    vec3 normals[MESHLET_TRIANGLES];
    int count = 0;
    glm_vec3_zero(axis);
    for (int triangle = 0; triangle < m->triangle_count; triangle++) {
        const dvec3 normal = face_normal(m, triangle);
        const double length = dvec3_length(normal);
        if (length > 0) {
            dvec3_store_floats(normals[count], dvec3_scale(normal, 1 / length));
            glm_vec3_add(axis, normals[count++], axis);
        }
    }
    glm_vec3_normalize(axis);
    float cosine = 1;
    for (int i = 0; i < count; i++)
        cosine = glm_min(cosine, glm_vec3_dot(axis, normals[i]));
    return cosine > 0 ? sqrtf(1 - cosine * cosine) + 0.01F : 2;
}

static void add_to_group(brume_mesh *mesh, size_t index, box bounds) {
    meshlet_group *group = &mesh->groups[index / GROUP_MESHLETS];
    box *group_bounds = &mesh->group_bounds[index / GROUP_MESHLETS];
    const int lane = group->count++;
    if (lane == 0)
        group->meshlets = &mesh->meshlets[index];
    *group_bounds = box_union(lane == 0 ? BOX_EMPTY : *group_bounds, bounds);
    mesh->bounds = box_union(mesh->bounds, bounds);

    /* Culling and rasterizing round differently, by a few units in the last place of a coordinate. */
    const double slack = 1e-6 * (dvec3_length(box_center(bounds)) + box_longest_side(bounds));
    vec3 center, extent, axis;
    dvec3_store_floats(center, box_center(bounds));
    dvec3_store_floats(extent, dvec3_add(box_extent(bounds), (dvec3){slack, slack, slack}));
    group->cone_sine[lane] = fit_cone(&mesh->meshlets[index], axis);
    group->has_cones |= group->cone_sine[lane] < 1;
    for (int i = 0; i < 3; i++) {
        group->center[i][lane] = center[i];
        group->extent[i][lane] = extent[i];
        group->cone_axis[i][lane] = axis[i];
    }
}

static bool build_meshlets(brume_mesh *mesh, const brume_mesh_options *options, const partition *parts) {
    const uint8_t quads = options->tangents.data                          ? QUAD_TANGENT + 1
                          : options->uvs[1].data || mesh->least_alpha < 1 ? QUAD_ALPHA_SECOND_UV + 1
                                                                          : QUAD_V_COLOR + 1;
    size_t bytes = 0;
    for (size_t i = 0; i < parts->sizes.count; i++)
        bytes += storage_bytes(parts->sizes.items[i], quads);
    mesh->meshlet_count = parts->sizes.count;
    mesh->group_count = (mesh->meshlet_count + GROUP_MESHLETS - 1) / GROUP_MESHLETS;
    mesh->meshlets = allocate(mesh->meshlet_count, sizeof *mesh->meshlets);
    mesh->groups = allocate_zeroed(mesh->group_count, sizeof *mesh->groups);
    mesh->group_bounds = allocate(mesh->group_count, sizeof *mesh->group_bounds);
    mesh->storage = allocate(bytes, 1);
    if (!mesh->meshlets || !mesh->groups || !mesh->group_bounds || !mesh->storage)
        return false;

    char *storage = mesh->storage;
    const uint32_t *vertices = parts->vertices.items;
    const uint8_t *corners = parts->corners.items;
    for (size_t i = 0; i < mesh->meshlet_count; i++) {
        const meshlet_size size = parts->sizes.items[i];
        mesh->meshlets[i] = (meshlet){.vertex_count = size.vertices,
                                      .triangle_count = size.triangles,
                                      .vertex_quads = quads,
                                      .has_normals = options->normals.data != NULL};
        add_to_group(mesh, i,
                     store_meshlet(&mesh->meshlets[i], storage, options, mesh->origin, vertices, corners));
        storage += storage_bytes(size, quads);
        vertices += size.vertices;
        corners += (size_t)size.triangles * 3;
    }
    return true;
}

brume_status brume_mesh_create(const brume_mesh_options *options, brume_mesh **mesh, brume_error *error) {
    *mesh = NULL;
    TRY(check_options(options, error));
    brume_mesh *made = allocate_zeroed(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->triangle_count = options->triangle_count;
    made->bounds = BOX_EMPTY;
    partition parts;
    const bool built = partition_mesh(options, survey_vertices(options, made), &parts) &&
                       build_meshlets(made, options, &parts);
    partition_release(&parts);
    if (!built) {
        brume_mesh_destroy(made);
        return FAIL_MEMORY(error);
    }
    *mesh = made;
    return BRUME_OK;
}

void brume_mesh_destroy(brume_mesh *mesh) {
    if (!mesh)
        return;
    free(mesh->meshlets);
    free(mesh->groups);
    free(mesh->group_bounds);
    free(mesh->storage);
    free(mesh);
}
