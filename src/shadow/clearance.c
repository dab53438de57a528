#include "shadow/clearance.h"

#include "kernels/shadow/sweep.h"
#include "scene/mesh.h"
#include "shadow/shadow_light.h"

/* How far the filters look: in pixels around a point, in radii of a penumbra, and as a slope from a lamp. */
static const float FILTER_PIXELS = 6, FILTER_RADII = 1.5F, FILTER_SLOPE = 0.4F;

/* A light that is lower over a patch than this sine is left to the map. */
static const double LOWEST_LIGHT = 0.05;

typedef struct search {
    const shadow_map *map;
    sweep sweep;
    dvec3 origin, bulb;
    double bulb_radius;
    int nodes_left; /* a long search would cost more than its answer saves */
} search;

static unsigned touch(const search *s, const instance_data *instance, const bvh_node *node) {
    float transform[3][4];
    double origin[3];
    dvec3_store(origin, s->origin);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            transform[row][column] =
                instance ? (float)instance->transform[row][column] : (float)(row == column);
        transform[row][3] =
            (float)((instance ? instance->transform[row][3] : node->origin[row]) - origin[row]);
    }
    return s->map->kernels->sweep->touch(&s->sweep, (const void *)transform, node);
}

/* `instance` is NULL in the scene's own hierarchy. */
/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the hierarchies */
static bool passes_node(search *s, const instance_data *instance, const bvh_node *node) {
    const brume_scene *scene = s->map->scene;
    bool passes = s->nodes_left-- > 0;
    for (unsigned left = passes ? touch(s, instance, node) : 0; left && passes; left &= left - 1) {
        const uint32_t child = node->first + (uint32_t)__builtin_ctz(left);
        if (!node->is_leaf) {
            passes = passes_node(s, instance,
                                 instance ? &instance->mesh->nodes[child].node : &scene->nodes[child]);
        } else {
            const instance_data *inner = instance ? NULL : &scene->instances.items[child];
            passes = inner && (instance_is_in_ball(inner, s->bulb, s->bulb_radius) ||
                               passes_node(s, inner, &inner->mesh->nodes->node));
        }
    }
    return passes;
}

bool box_escapes(const shadow_map *map, box start, dvec3 to_light) {
    search s = {map,
                {.duration = INFINITY, .box_count = 1, .floor_height = -1},
                dvec3_add(map->camera.position, box_center(start)),
                .nodes_left = 512};
    dvec3_store_floats(s.sweep.boxes[0].extent, box_extent(start));
    dvec3_store_floats(s.sweep.velocity, to_light);
    return passes_node(&s, NULL, map->scene->nodes);
}

bool patch_is_clear(const shadow_map *map, const shadow_light *light, const flat_patch *patch) {
    const shadow_projection *projection = &light->projection;
    const bool of_lamp = !projection->directional;
    const dvec3 center = dvec3_from_floats(patch->center),
                way = of_lamp ? dvec3_sub(dvec3_from_floats(projection->origin), center) : light->axes[2];
    const double length = dvec3_length(way);
    if (!(dvec3_dot(way, dvec3_from_floats(patch->normal)) > LOWEST_LIGHT * length))
        return false;
    search s = {map,
                {.duration = of_lamp ? 1 : INFINITY, .box_count = 1 + of_lamp, .floor_height = patch->top},
                dvec3_add(map->camera.position, center),
                dvec3_sub(light->origin, light->shift),
                light->radius,
                .nodes_left = 16};
    dvec3_store_floats(s.sweep.velocity, way);
    for (int axis = 0; axis < 3; axis++) {
        /* Half the side of the box around a unit disc that faces the light. */
        const float along = s.sweep.velocity[axis] / (float)length, disc = sqrtf(MAX(1 - along * along, 0));
        const float start = patch->extent[axis] + FILTER_PIXELS * patch->pixel,
                    widest = start + FILTER_SLOPE * (float)length * disc;
        s.sweep.floor_normal[axis] = patch->normal[axis];
        s.sweep.boxes[0].extent[axis] = start;
        s.sweep.boxes[0].growth[axis] = FILTER_RADII * projection->spread * disc - (of_lamp ? start : 0);
        s.sweep.boxes[1].extent[axis] = widest;
        s.sweep.boxes[1].growth[axis] = -widest;
    }
    return passes_node(&s, NULL, map->scene->nodes);
}
