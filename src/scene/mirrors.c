#include "scene/mirrors.h"

#include "core/error.h"
#include "scene/mesh.h"

#include <string.h>

/* How far a mirror's vertices may be from its plane, as a share of its size. */
#define FLATNESS 1e-5

/* A triangle of a mesh, in the axes that it is stored in. */
typedef struct facet {
    dvec3 corner, sides[2];
} facet;

static dvec3 position_of(const meshlet *m, int vertex) {
    const float *x = m->positions + vertex;
    const ptrdiff_t stride = padded_count(m->vertex_count);
    return (dvec3){x[0], x[stride], x[2 * stride]};
}

static facet largest_facet(const brume_mesh *mesh) {
    facet largest = {0};
    double most = 0;
    for (const meshlet *m = mesh->meshlets; m < mesh->meshlets + mesh->meshlet_count; m++) {
        for (int triangle = 0; triangle < m->triangle_count; triangle++) {
            facet f = {.corner = position_of(m, meshlet_corner(m, triangle, 0))};
            for (int side = 0; side < 2; side++)
                f.sides[side] = dvec3_sub(position_of(m, meshlet_corner(m, triangle, side + 1)), f.corner);
            const double area = dvec3_length(dvec3_cross(f.sides[0], f.sides[1]));
            if (area > most) {
                most = area;
                largest = f;
            }
        }
    }
    return largest;
}

static bool lies_in(const brume_mesh *mesh, const facet *f) {
    const dvec3 normal = dvec3_normalize(dvec3_cross(f->sides[0], f->sides[1]));
    const double slack = FLATNESS * box_longest_side(mesh->bounds);
    for (const meshlet *m = mesh->meshlets; m < mesh->meshlets + mesh->meshlet_count; m++)
        for (int vertex = 0; vertex < m->vertex_count; vertex++)
            if (fabs(dvec3_dot(normal, dvec3_sub(position_of(m, vertex), f->corner))) > slack)
                return false;
    return true;
}

/* Its normal is zero if the instance has no area. */
static mirror_plane place(const brume_instance *instance, const facet *f) {
    affine m;
    memcpy(m.rows, instance->transform, sizeof m.rows);
    const brume_mesh *mesh = instance->mesh;
    const dvec3 normal =
        dvec3_normalize(dvec3_cross(affine_direction(&m, f->sides[0]), affine_direction(&m, f->sides[1])));
    const box bounds =
        box_around(dvec3_add(box_center(mesh->bounds), mesh->origin), box_extent(mesh->bounds));
    return (mirror_plane){normal, -dvec3_dot(normal, affine_point(&m, dvec3_add(f->corner, mesh->origin))),
                          box_transform(bounds, &m)};
}

static bool is_part_of(const mirror_plane *part, const mirror_plane *whole) {
    const dvec3 center = box_center(part->bounds);
    const dvec3 point =
        dvec3_sub(center, dvec3_scale(part->normal, dvec3_dot(part->normal, center) + part->offset));
    return dvec3_length(dvec3_cross(part->normal, whole->normal)) < FLATNESS &&
           fabs(dvec3_dot(whole->normal, point) + whole->offset) <=
               FLATNESS * MIN(box_longest_side(part->bounds), box_longest_side(whole->bounds));
}

static brume_status add_plane(mirror_planes *planes, mirror_plane added, brume_error *error) {
    for (mirror_plane *known = planes->items; known < planes->items + planes->count; known++) {
        if (is_part_of(&added, known)) {
            known->bounds = box_union(known->bounds, added.bounds);
            return BRUME_OK;
        }
    }
    if (planes->count == BRUME_MAX_MIRRORS)
        return FAIL(error, BRUME_ERROR_LIMIT,
                    "the objects with 'reflect' lie in more planes than the limit of %d", BRUME_MAX_MIRRORS);
    planes->items[planes->count++] = added;
    return BRUME_OK;
}

brume_status mirror_planes_find(const brume_scene_options *options, mirror_planes *planes,
                                brume_error *error) {
    *planes = (mirror_planes){0};
    const brume_mesh *measured = NULL;
    facet largest = {0};
    for (size_t i = 0; i < options->instance_count; i++) {
        const brume_instance *instance = &options->instances[i];
        if (!options->materials[instance->material].reflect)
            continue;
        if (!measured || instance->mesh != measured) {
            measured = instance->mesh;
            largest = largest_facet(measured);
            if (!lies_in(measured, &largest))
                return FAIL_INVALID(error,
                                    "instance %zu: its material has 'reflect', but its mesh is not flat", i);
        }
        const mirror_plane plane = place(instance, &largest);
        if (dvec3_length(plane.normal) > 0)
            TRY(add_plane(planes, plane, error));
    }
    return BRUME_OK;
}
