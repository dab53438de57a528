/* The vertex farthest along a direction, found by skipping every box that cannot hold a better one. */
#include "scene/scene.h"

#include <string.h>

typedef struct search {
    dvec3 direction, point;
    double reach; /* of the best point so far, along the direction */
} search;

static double box_reach(dvec3 center, dvec3 extent, dvec3 direction) {
    return dvec3_dot(center, direction) + dvec3_dot(extent, dvec3_abs(direction));
}

static dvec3 lane_of(const float planes[3][GROUP_MESHLETS], int lane) {
    return (dvec3){planes[0][lane], planes[1][lane], planes[2][lane]};
}

static void search_group(search *best, const instance_data *instance, const meshlet_group *group) {
    affine m;
    memcpy(m.rows, instance->transform, sizeof m.rows);
    const dvec3 local = {dvec3_dot(affine_column(&m, 0), best->direction),
                         dvec3_dot(affine_column(&m, 1), best->direction),
                         dvec3_dot(affine_column(&m, 2), best->direction)};
    const double offset = dvec3_dot(affine_column(&m, 3), best->direction);
    for (int lane = 0; lane < group->count; lane++) {
        if (offset + box_reach(lane_of(group->center, lane), lane_of(group->extent, lane), local) <=
            best->reach)
            continue;
        const meshlet *part = &group->meshlets[lane];
        const size_t plane = (size_t)padded_count(part->vertex_count);
        for (const float *x = part->positions; x < part->positions + part->vertex_count; x++) {
            const dvec3 vertex = {x[0], x[plane], x[2 * plane]};
            const double reach = offset + dvec3_dot(vertex, local);
            if (reach > best->reach) {
                best->reach = reach;
                best->point = affine_point(&m, vertex);
            }
        }
    }
}

static void search_cluster(search *best, const brume_scene *scene, const cluster *part) {
    const instance_data *instance = &scene->instances.items[part->first_instance];
    for (uint32_t i = 0, group = part->first_group; i < part->group_count; i++, group++) {
        if (group == instance->group_count) {
            instance++;
            group = 0;
        }
        search_group(best, instance, &instance->groups[group]);
    }
}

void brume_scene_outermost(const brume_scene *scene, const double direction[3], double point[3]) {
    search best = {.direction = dvec3_from(direction), .reach = -HUGE_VAL};
    const cluster *clusters = scene->clusters.items;

    /* The most promising cluster goes first, and then rules out most of the others. */
    size_t first = 0;
    for (size_t i = 1; i < scene->clusters.count; i++)
        if (box_reach(clusters[i].center, clusters[i].extent, best.direction) >
            box_reach(clusters[first].center, clusters[first].extent, best.direction))
            first = i;
    if (scene->clusters.count > 0)
        search_cluster(&best, scene, &clusters[first]);
    for (size_t i = 0; i < scene->clusters.count; i++)
        if (i != first && box_reach(clusters[i].center, clusters[i].extent, best.direction) > best.reach)
            search_cluster(&best, scene, &clusters[i]);
    dvec3_store(point, best.point);
}
