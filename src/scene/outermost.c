/* The vertex farthest along a direction, found by skipping every box that cannot hold a better one. */
#include "scene/mesh.h"
#include "scene/meshlet.h"
#include "scene/scene.h"

#include <string.h>

typedef struct search {
    const brume_scene *scene;
    dvec3 direction, point;
    double reach; /* of the best point so far, along the direction */
} search;

/* In a hierarchy's own space, a point p reaches direction . p + offset. */
typedef struct space {
    const instance_data *instance; /* NULL for the scene's */
    affine to_world;
    dvec3 direction;
    double offset;
} space;

static space space_of(const instance_data *instance, dvec3 direction) {
    space s = {.instance = instance};
    memcpy(s.to_world.rows, instance->transform, sizeof s.to_world.rows);
    s.direction = (dvec3){dvec3_dot(affine_column(&s.to_world, 0), direction),
                          dvec3_dot(affine_column(&s.to_world, 1), direction),
                          dvec3_dot(affine_column(&s.to_world, 2), direction)};
    s.offset = dvec3_dot(affine_column(&s.to_world, 3), direction);
    return s;
}

static dvec3 lane_of(const float planes[3][BVH_WIDTH], int lane) {
    return (dvec3){planes[0][lane], planes[1][lane], planes[2][lane]};
}

static void search_meshlet(search *best, const space *s, const meshlet *m) {
    for (int i = 0; i < m->vertex_count; i++) {
        const dvec3 vertex = meshlet_position(m, i);
        const double reach = s->offset + dvec3_dot(vertex, s->direction);
        if (reach > best->reach) {
            best->reach = reach;
            best->point = affine_point(&s->to_world, vertex);
        }
    }
}

/* The most promising child goes first, and then rules out most of the others. */
/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the hierarchies */
static void search_node(search *best, const space *s, const bvh_node *node) {
    double reach[BVH_WIDTH] = {0};
    for (int i = 0; i < node->count; i++)
        reach[i] = s->offset +
                   dvec3_dot(dvec3_add(lane_of(node->center, i), dvec3_from(node->origin)), s->direction) +
                   dvec3_dot(lane_of(node->extent, i), dvec3_abs(s->direction));
    for (int left = node->count; left > 0; left--) {
        int top = 0;
        for (int i = 1; i < node->count; i++)
            top = reach[i] > reach[top] ? i : top;
        if (!(reach[top] > best->reach))
            return;
        reach[top] = -HUGE_VAL;
        const uint32_t child = node->first + (uint32_t)top;
        if (!node->is_leaf) {
            search_node(best, s,
                        s->instance ? &s->instance->mesh->nodes[child].node : &best->scene->nodes[child]);
        } else if (s->instance) {
            search_meshlet(best, s, &s->instance->mesh->meshlets[child]);
        } else {
            const space inner = space_of(&best->scene->instances.items[child], best->direction);
            search_node(best, &inner, &inner.instance->mesh->nodes->node);
        }
    }
}

void brume_scene_outermost(const brume_scene *scene, const double direction[3], double point[3]) {
    if (!scene || !direction || !point)
        return;
    search best = {.scene = scene, .direction = dvec3_from(direction), .reach = -HUGE_VAL};
    search_node(&best, &(space){.direction = best.direction}, scene->nodes);
    dvec3_store(point, best.point);
}
