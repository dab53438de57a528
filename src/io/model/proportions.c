#include "io/model/proportions.h"

#include "core/numeric.h"
#include "io/model/animation.h"

typedef struct extent {
    dvec3 min, max;
    double points; /* how many the model shows */
} extent;

static void include_box(extent *bounds, const affine *transform, const geometry *shape) {
    for (int corner = 0; corner < 8; corner++) {
        const dvec3 p = affine_point(transform, (dvec3){(corner & 1 ? shape->max : shape->min)[0],
                                                        (corner & 2 ? shape->max : shape->min)[1],
                                                        (corner & 4 ? shape->max : shape->min)[2]});
        bounds->min = (dvec3){MIN(p.x, bounds->min.x), MIN(p.y, bounds->min.y), MIN(p.z, bounds->min.z)};
        bounds->max = (dvec3){MAX(p.x, bounds->max.x), MAX(p.y, bounds->max.y), MAX(p.z, bounds->max.z)};
    }
}

static extent measure(const brume_model *source, const affine *worlds) {
    extent bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0};
    for (size_t index = 0; index < source->node_count; index++) {
        const model_node *node = &source->nodes[index];
        for (size_t copy = 0; node->part_count && copy < node->copy_count; copy++) {
            const affine transform = node_copy_transform(node, &worlds[index], copy);
            for (size_t i = 0; i < node->part_count; i++) {
                const geometry *shape = &source->geometries[node->parts[i].geometry];
                const affine placed = geometry_place(shape, &transform);
                include_box(&bounds, &placed, shape);
                bounds.points += shape->corners == 1 ? (double)shape->element_count : 0;
            }
        }
    }
    return bounds;
}

/* A line is two or three pixels wide when the model fills a 1080p frame. Points sample a surface, so their
 * spacing goes with the root of their number, and they are made to just close the gaps. */
static void size_solids(brume_model *result, const affine *worlds, double diagonal, double points) {
    const double point_share = CLAMP(0.5 / sqrt(points + 1), 0.0004, 0.004), line_share = 0.001;
    for (size_t index = 0; index < result->node_count; index++) {
        const model_node *node = &result->nodes[index];
        const affine transform = node_copy_transform(node, &worlds[index], 0);
        double scale = 0;
        for (int axis = 0; axis < 3; axis++)
            scale = MAX(dvec3_length(affine_column(&transform, axis)), scale);
        for (size_t i = 0; i < node->part_count; i++) {
            geometry *shape = &result->geometries[node->parts[i].geometry];
            const double radius =
                (shape->corners == 1 ? point_share : line_share) * diagonal / (scale > 0 ? scale : 1);
            if (shape->radius == 0)
                shape->radius = (float)MIN(radius, 1e30);
        }
    }
}

/* Some exporters write 1 for a lamp and others the true 50,000 candela, which needs a camera's exposure to go
 * with it. This stands in for that exposure: all lamps dim alike until none is brighter than the sun, taken
 * at the model's centre or, for a lamp inside the model, at its radius. */
static void expose_lights(brume_model *result, const affine *worlds, dvec3 centre, double radius) {
    double brightest = 1;
    for (size_t i = 0; i < result->lights.count; i++) {
        const model_light *lamp = &result->lights.items[i];
        const double distance = dvec3_length(dvec3_sub(affine_column(&worlds[lamp->node], 3), centre));
        const double reach = lamp->light.type == BRUME_LIGHT_DIRECTIONAL ? 1 : MAX(distance, radius);
        brightest = MAX(lamp->light.intensity / (reach * reach), brightest);
    }
    for (size_t i = 0; i < result->lights.count; i++)
        result->lights.items[i].light.intensity =
            (float)(result->lights.items[i].light.intensity / brightest);
}

void proportions_fit(draft *work) {
    brume_model *result = work->result;
    node_states rest = {0};
    if (draft_ok(work) && result->instance_count > 0 &&
        node_states_create(result, &(brume_pose_options){.animation = BRUME_ANIMATION_NONE}, &rest,
                           &work->failure) == BRUME_OK) {
        const extent bounds = measure(result, rest.worlds);
        const double length = dvec3_length(dvec3_sub(bounds.max, bounds.min)),
                     diagonal = length > 0 ? length : 1;
        size_solids(result, rest.worlds, diagonal, bounds.points);
        expose_lights(result, rest.worlds, dvec3_scale(dvec3_add(bounds.min, bounds.max), 0.5), diagonal / 2);
    }
    node_states_release(&rest);
}
