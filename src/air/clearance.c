#include "air/clearance.h"

#include "scene/mesh.h"

#include <string.h>

typedef struct sweep {
    const brume_scene *scene;
    dvec3 center;
    double radius, inverse[3];
    int nodes_left; /* a long search would cost more than its answer saves */
} sweep;

static bool touches(const sweep *s, box b) {
    double center[3], extent[3], from = 0, to = INFINITY;
    dvec3_store(center, dvec3_sub(box_center(b), s->center));
    dvec3_store(extent, box_extent(b));
    for (int k = 0; k < 3; k++) {
        const double middle = center[k] * s->inverse[k], half = (extent[k] + s->radius) * fabs(s->inverse[k]);
        from = MAX(from, middle - half);
        to = MIN(to, middle + half);
    }
    return from <= to;
}

/* `instance` is NULL in the scene's own hierarchy. */
/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the hierarchies */
static bool passes_node(sweep *s, const instance_data *instance, const bvh_node *node) {
    affine to_world = AFFINE_IDENTITY;
    if (instance)
        memcpy(to_world.rows, instance->transform, sizeof to_world.rows);
    bool passes = s->nodes_left-- > 0;
    for (int i = 0; i < node->count && passes; i++) {
        const dvec3 center = {node->center[0][i], node->center[1][i], node->center[2][i]};
        const dvec3 extent = {node->extent[0][i], node->extent[1][i], node->extent[2][i]};
        if (!touches(
                s, box_transform(box_around(dvec3_add(center, dvec3_from(node->origin)), extent), &to_world)))
            continue;
        const uint32_t child = node->first + (uint32_t)i;
        if (!node->is_leaf) {
            passes = passes_node(s, instance,
                                 instance ? &instance->mesh->nodes[child].node : &s->scene->nodes[child]);
        } else {
            const instance_data *inner = instance ? NULL : &s->scene->instances.items[child];
            passes = inner && passes_node(s, inner, &inner->mesh->nodes->node);
        }
    }
    return passes;
}

bool ball_escapes(const brume_scene *scene, dvec3 center, double radius, dvec3 to_light) {
    sweep s = {scene, center, radius, .nodes_left = 512};
    dvec3_store(s.inverse, to_light);
    for (int k = 0; k < 3; k++)
        s.inverse[k] = 1 / (fabs(s.inverse[k]) > 1e-12 ? s.inverse[k] : 1e-12);
    return scene->instances.count == 0 || passes_node(&s, NULL, scene->nodes);
}
