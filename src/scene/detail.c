#include "scene/detail.h"

#include "scene/simplify.h"

enum {
    FEWEST_TRIANGLES = WIDEST_VECTOR /* fewer are no quicker to draw */
};

/* Level 0 may be off by a quarter of the mesh's size, and each next one by 1 / sqrt(2) as much. */
static double error_of(const brume_mesh *mesh, int level) {
    return ldexp(box_longest_side(mesh->bounds) * (level % 2 ? M_SQRT1_2 : 1), -2 - level / 2);
}

/* In the mesh's own units, where it is nearest to the eye. */
static double allowed_error(const instance_data *instance, const raster_detail *detail) {
    const box bounds = instance->mesh->bounds;
    const dvec3 to_center = dvec3_sub(instance_center(instance), dvec3_from(detail->eye));
    const double radius = dvec3_length(box_extent(bounds)) * instance->stretch,
                 distance = dvec3_length(to_center) + 1e-300,
                 cosine =
                     MAX(dvec3_dot(to_center, dvec3_from(detail->forward)) - radius, 0) / (distance + radius);
    return (detail->constant +
            detail->per_metre * MAX(distance - radius, 0) * MAX(cosine * cosine, detail->in_corners)) /
           instance->stretch;
}

/* A level that would save little is the mesh itself. */
static brume_mesh *make_level(brume_mesh *mesh, double error) {
    const size_t least_saving = mesh->triangle_count / 8;
    if (mesh_count_narrow(mesh, error) < least_saving)
        return mesh;
    brume_mesh *made = mesh_simplify(mesh, error);
    if (!made || (made->triangle_count > 0 && made->triangle_count + least_saving <= mesh->triangle_count))
        return made;
    brume_mesh_destroy(made);
    return mesh;
}

static const brume_mesh *find_level(brume_mesh *mesh, int level) {
    if (!mesh->levels[level]) {
        pthread_mutex_lock(&mesh->lock);
        if (!mesh->levels[level])
            mesh->levels[level] = make_level(mesh, error_of(mesh, level));
        pthread_mutex_unlock(&mesh->lock);
    }
    return mesh->levels[level];
}

const brume_mesh *detail_choose(const instance_data *instance, const raster_detail *detail) {
    brume_mesh *mesh = (brume_mesh *)instance->mesh;
    const double excess = box_longest_side(mesh->bounds) / 4 / allowed_error(instance, detail);
    if (mesh->triangle_count <= FEWEST_TRIANGLES ||
        !(excess > 0 && excess * excess < 1 << (DETAIL_LEVELS - 1)))
        return mesh;
    return find_level(mesh, excess < 1 ? 0 : 32 - __builtin_clz((uint32_t)(excess * excess)));
}

void detail_release(brume_mesh *mesh) {
    for (int level = 0; level < DETAIL_LEVELS; level++)
        if (mesh->levels[level] != mesh)
            brume_mesh_destroy(mesh->levels[level]);
}
