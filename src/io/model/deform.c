#include "io/model/deform.h"

#include "core/numeric.h"

#include <stdlib.h>
#include <string.h>

static bool is_skinned(const model_node *node, const geometry *shape) {
    return node->skin && shape->influences;
}

/* Joints alone place a skinned mesh, and its node only decides the winding. The vertices are kept near the
 * first joint, where floats are precise however far the figure has walked. */
affine deform_transform(const model_node *node, const geometry *shape, const affine *world,
                        const node_states *states) {
    if (!is_skinned(node, shape))
        return *world;
    const dvec3 origin = affine_column(&states->worlds[node->skin->joints[0]], 3);
    return (affine){
        {{affine_determinant(world) < 0 ? -1 : 1, 0, 0, origin.x}, {0, 1, 0, origin.y}, {0, 0, 1, origin.z}}};
}

static bool morph(const geometry *shape, const double *weights, vertex_arrays *vertices) {
    for (vertex_attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (!shape->vertices.of[attribute])
            continue;
        const size_t count = shape->vertex_count * attribute_width(attribute);
        float *values = vertices->of[attribute] = allocate(count, sizeof *values);
        if (!values)
            return false;
        memcpy(values, shape->vertices.of[attribute], count * sizeof *values);
        for (size_t target = 0; target < shape->target_count; target++) {
            const float *offsets = shape->targets[target].of[attribute];
            const float weight = (float)weights[target];
            for (size_t i = 0; offsets && weight != 0 && i < count; i++)
                values[i] += weight * offsets[i];
        }
        for (size_t i = 0; attribute == ATTRIBUTE_COLOR && i < count; i++)
            values[i] = CLAMP(values[i], 0.0f, 1.0f);
    }
    return true;
}

/* Weights are made to sum to 1, which quantized ones rarely do. A vertex with none follows the first joint.
 */
static affine blend_joints(const geometry *shape, size_t vertex, const affine *joints) {
    const float *indices = shape->joints + vertex * shape->influences,
                *weights = shape->weights + vertex * shape->influences;
    double total = 0;
    for (size_t i = 0; i < shape->influences; i++)
        total += MAX(weights[i], 0.0f);
    affine blend = {0};
    for (size_t i = 0; i < shape->influences; i++) {
        if (weights[i] <= 0)
            continue;
        const double share = weights[i] / total;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                blend.rows[row][column] += share * joints[(size_t)indices[i]].rows[row][column];
    }
    return total > 0 ? blend : joints[0];
}

/* By the inverse transpose, whose columns are the cross products of the matrix's own. */
static dvec3 turn_normal(const affine *matrix, const float normal[3]) {
    dvec3 turned = {0};
    for (int axis = 0; axis < 3; axis++) {
        const dvec3 column =
            dvec3_cross(affine_column(matrix, (axis + 1) % 3), affine_column(matrix, (axis + 2) % 3));
        turned = dvec3_add(turned, dvec3_scale(column, normal[axis]));
    }
    return dvec3_normalize(dvec3_scale(turned, affine_determinant(matrix) < 0 ? -1 : 1));
}

static bool skin(const model_skin *rig, const geometry *shape, const node_states *states,
                 const affine *transform, vertex_arrays *vertices) {
    affine *joints = allocate(rig->joint_count, sizeof *joints);
    if (!joints)
        return false;
    const dvec3 origin = affine_column(transform, 3);
    const double mirror = transform->rows[0][0];
    const affine undo = {{{mirror, 0, 0, -mirror * origin.x}, {0, 1, 0, -origin.y}, {0, 0, 1, -origin.z}}};
    for (size_t i = 0; i < rig->joint_count; i++) {
        const affine joint = affine_multiply(&undo, &states->worlds[rig->joints[i]]);
        joints[i] = affine_multiply(&joint, &rig->inverse_binds[i]);
    }
    float *positions = vertices->of[ATTRIBUTE_POSITION], *normals = vertices->of[ATTRIBUTE_NORMAL],
          *tangents = vertices->of[ATTRIBUTE_TANGENT];
    for (size_t i = 0; i < shape->vertex_count; i++) {
        const affine blend = blend_joints(shape, i, joints);
        dvec3_store_floats(positions + 3 * i, affine_point(&blend, dvec3_from_floats(positions + 3 * i)));
        if (normals)
            dvec3_store_floats(normals + 3 * i, turn_normal(&blend, normals + 3 * i));
        if (tangents)
            dvec3_store_floats(tangents + 4 * i, dvec3_normalize(affine_direction(
                                                     &blend, dvec3_from_floats(tangents + 4 * i))));
    }
    free(joints);
    return true;
}

brume_status deform_mesh(brume_context *context, const model_node *node, const geometry *shape,
                         const node_states *states, const affine *transform, brume_mesh **mesh,
                         brume_error *error) {
    vertex_arrays vertices = {0};
    const bool moved = morph(shape, states->weights + node->first_weight, &vertices) &&
                       (!is_skinned(node, shape) || skin(node->skin, shape, states, transform, &vertices));
    const brume_status status =
        moved ? geometry_create_mesh(context, shape, &vertices, mesh, error) : FAIL_MEMORY(error);
    vertex_arrays_release(&vertices);
    return status;
}
