#include "io/model/polygons/groups.h"

#include "core/numeric.h"
#include "io/model/polygons/faces.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_NUMBER 1e14 /* a mesh takes ten times that; scanners mark a miss with FLT_MAX or NaN */

static bool is_usable(dvec3 point) {
    return fabs(point.x) <= LARGEST_NUMBER && fabs(point.y) <= LARGEST_NUMBER &&
           fabs(point.z) <= LARGEST_NUMBER;
}

static void drop_unusable(polygon_mesh *mesh) {
    size_t unusable = 0, first = 0, kept = 0;
    for (size_t i = 0; i < mesh->positions.count; i++)
        if (!is_usable(mesh->positions.items[i]) && unusable++ == 0)
            first = i;
    if (unusable == 0)
        return;
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        const polygon face = mesh->polygons.items[i];
        size_t usable = 0;
        while (usable < face.count && is_usable(face_point(mesh, &face, usable)))
            usable++;
        if (usable == face.count)
            mesh->polygons.items[kept++] = face;
    }
    if (kept == 0 && mesh->polygons.count > 0)
        DRAFT_FAIL(mesh->work, BRUME_ERROR_INVALID,
                   "every point or face has a coordinate that is NaN, infinite or beyond %g", LARGEST_NUMBER);
    if (kept < mesh->polygons.count)
        draft_warn(
            mesh->work,
            "%zu of %zu points or faces left out, for a coordinate that is NaN, infinite or beyond %g; "
            "the first is in vertex %zu, counting from 1",
            mesh->polygons.count - kept, mesh->polygons.count, LARGEST_NUMBER, first + 1);
    mesh->polygons.count = kept;
}

/* Many files fill the normals with zeros, and some the UVs with NaN. */
static void forget_unusable(polygon_mesh *mesh) {
    for (size_t i = 0; i < mesh->uvs.count + mesh->second_uvs.count; i++) {
        float *uv =
            i < mesh->uvs.count ? mesh->uvs.items[i].of : mesh->second_uvs.items[i - mesh->uvs.count].of;
        if (!is_usable((dvec3){uv[0], uv[1], 0}))
            uv[0] = uv[1] = 0;
    }
    for (size_t i = 0; mesh->normals.count > 0 && i < mesh->corners.count; i++) {
        uint32_t *index = &mesh->corners.items[i].normal;
        const dvec3 normal =
            *index == ABSENT ? (dvec3){0} : dvec3_from_floats(mesh->normals.items[*index].of);
        if (!is_usable(normal) || dvec3_dot(normal, normal) == 0)
            *index = ABSENT;
    }
}

static const draft_material *batch_material(const polygon_mesh *mesh, int32_t batch) {
    return &mesh->materials.items[mesh->batches.items[batch].material];
}

static bool has_color_image(const polygon_mesh *mesh, const draft_material *material) {
    const int32_t texture = material->textures[MAP_COLOR];
    return texture != NONE && mesh->work->textures.items[texture].recipe.layers[0].image != NONE;
}

/* A scan that has a texture has the same colours, more coarsely, on its vertices. */
static unsigned find_traits(const polygon_mesh *mesh, const polygon *face) {
    unsigned traits = TRAIT_UVS | TRAIT_NORMALS | TRAIT_COLORS;
    bool translucent = false;
    for (const corner *at = mesh->corners.items + face->first, *end = at + face->count; at < end; at++) {
        traits &= ~((at->uv == ABSENT ? TRAIT_UVS : 0u) | (at->normal == ABSENT ? TRAIT_NORMALS : 0u) |
                    (at->color == ABSENT ? TRAIT_COLORS : 0u));
        translucent = translucent || (at->color != ABSENT && mesh->colors.items[at->color].of[3] < 0.99f);
    }
    if (traits & TRAIT_UVS && traits & TRAIT_COLORS &&
        has_color_image(mesh, batch_material(mesh, face->batch)))
        traits &= ~(unsigned)TRAIT_COLORS;
    if (traits & TRAIT_COLORS && translucent && face->count >= 3)
        traits |= TRAIT_TRANSLUCENT;
    return traits | (face->count == 1 ? TRAIT_POINT : face->count == 2 ? TRAIT_LINE : 0);
}

/* Twins that look alike may as well fight. */
static bool sides_may_differ(const polygon_mesh *mesh) {
    return mesh->materials.count > 1 || mesh->uvs.count > 0 || mesh->colors.count > 0 ||
           mesh->normals.count > 0 || mesh->materials.items[0].material.alpha_mode == BRUME_ALPHA_BLEND;
}

/* Replaces each polygon's batch with its group. */
static void assign_groups(polygon_mesh *mesh, const bool *twins, uint32_t *latest, polygon_groups *groups) {
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        polygon *face = &mesh->polygons.items[i];
        const unsigned traits = find_traits(mesh, face) | (twins[i] ? TRAIT_TWIN : 0);
        uint32_t link = groups->list.items ? latest[face->batch] : 0;
        while (link && groups->list.items[link - 1].traits != traits)
            link = groups->list.items[link - 1].earlier;
        if (!link) {
            const polygon_group fresh = {
                .batch = face->batch, .traits = traits, .earlier = latest[face->batch]};
            if (DRAFT_PUSH(mesh->work, &groups->list, fresh) == NONE)
                return;
            link = latest[face->batch] = (uint32_t)groups->list.count;
        }
        face->batch = (int32_t)link - 1;
        groups->list.items[link - 1].count++;
    }
}

static void order_by_group(const polygon_mesh *mesh, const polygon_groups *groups) {
    uint32_t used = 0;
    for (size_t i = 0; i < groups->list.count; i++) {
        polygon_group *group = &groups->list.items[i];
        group->first = used;
        used += group->count;
        group->count = 0;
    }
    for (uint32_t i = 0; groups->list.count > 0 && i < mesh->polygons.count; i++) {
        polygon_group *group = &groups->list.items[mesh->polygons.items[i].batch];
        groups->order[group->first + group->count++] = i;
    }
}

polygon_groups groups_sort(polygon_mesh *mesh) {
    drop_unusable(mesh);
    forget_unusable(mesh);
    faces_smooth(mesh);
    polygon_groups groups = {.order = allocate(mesh->polygons.count, sizeof *groups.order)};
    bool *twins = allocate_zeroed(mesh->polygons.count, sizeof *twins);
    uint32_t *latest = allocate_zeroed(mesh->batches.count, sizeof *latest);
    if (draft_allocated(mesh->work, groups.order && twins && latest) && draft_ok(mesh->work)) {
        if (sides_may_differ(mesh))
            faces_find_twins(mesh, twins);
        assign_groups(mesh, twins, latest, &groups);
    }
    if (draft_ok(mesh->work))
        order_by_group(mesh, &groups);
    free(twins);
    free(latest);
    return groups;
}

static bool has_textures(const draft_material *material) {
    for (map_slot slot = 0; slot < MAP_COUNT; slot++)
        if (material->textures[slot] != NONE)
            return true;
    return false;
}

static void remove_textures(draft *work, draft_material *material) {
    draft_warn(work, "the textures of the material \"%s\" are left out where there are no UVs",
               material->name);
    if (material->textures[MAP_EMISSIVE] != NONE)
        memset(material->material.emissive, 0, sizeof material->material.emissive);
    for (map_slot slot = 0; slot < MAP_COUNT; slot++)
        material->textures[slot] = NONE;
    memcpy(material->material.color, material->bare.color, sizeof material->bare.color);
    material->material.metallic = material->bare.metallic;
    material->material.roughness = material->bare.roughness;
}

int32_t group_material(polygon_mesh *mesh, const polygon_group *group) {
    draft_material varied = *batch_material(mesh, group->batch);
    const bool lacks_uvs = !(group->traits & TRAIT_UVS) && has_textures(&varied);
    char key[48];
    snprintf(key, sizeof key, "variation %d %u %d", mesh->batches.items[group->batch].material,
             group->traits & (TRAIT_TWIN | TRAIT_COLORS | TRAIT_TRANSLUCENT), lacks_uvs);
    const draft_link earlier = draft_recall(mesh->work, key);
    if (earlier.known)
        return earlier.index;
    if (lacks_uvs)
        remove_textures(mesh->work, &varied);
    /* These formats do not say which faces show from behind, and their windings are often mixed. */
    varied.material.double_sided = !(group->traits & TRAIT_TWIN);
    /* Vertex colours replace the diffuse colour, where in glTF they would multiply it. */
    for (int channel = 0; group->traits & TRAIT_COLORS && channel < 3; channel++)
        varied.material.color[channel] = 1;
    if (group->traits & TRAIT_TRANSLUCENT)
        varied.material.alpha_mode = BRUME_ALPHA_BLEND;
    return draft_remember(mesh->work, key, draft_add_material(mesh->work, &varied));
}
