#include "io/model/geometry.h"

#include "core/memory.h"
#include "core/numeric.h"
#include "io/model/solids.h"
#include "io/model/tangents.h"

#include <stdlib.h>

typedef struct unpacking {
    budget *allowance;
    size_t first, count; /* the vertices that the indices reach: primitives often share one long array */
    brume_error *error;
} unpacking;

static size_t count_indices(const geometry_source *source) {
    return (source->indices ? source->indices : source->attributes.of[ATTRIBUTE_POSITION])->count;
}

size_t geometry_count_elements(const geometry_source *source) {
    const size_t count = count_indices(source);
    switch (source->mode) {
    case MODE_POINTS: return count;
    case MODE_LINES: return count / 2;
    case MODE_LINE_LOOP: return count > 1 ? count : 0;
    case MODE_LINE_STRIP: return count > 1 ? count - 1 : 0;
    case MODE_TRIANGLES: return count / 3;
    default: return count > 2 ? count - 2 : 0;
    }
}

/* Where in a strip, loop or fan of `count` indices an element finds one of its corners. */
static size_t chained_corner(primitive_mode mode, size_t element, size_t corner, size_t count) {
    if (mode == MODE_TRIANGLE_FAN)
        return corner == 2 ? 0 : element + corner + 1;
    if (mode == MODE_TRIANGLE_STRIP && element % 2 && corner > 0)
        return element + 3 - corner;
    return (element + corner) % count;
}

static brume_status unchain(primitive_mode mode, size_t count, geometry *shape, brume_error *error) {
    uint32_t *separate = allocate(shape->element_count, shape->corners * sizeof *separate);
    if (!separate)
        return FAIL_MEMORY(error);
    for (size_t element = 0; element < shape->element_count; element++)
        for (size_t corner = 0; corner < shape->corners; corner++)
            separate[element * shape->corners + corner] =
                shape->indices[chained_corner(mode, element, corner, count)];
    free(shape->indices);
    shape->indices = separate;
    return BRUME_OK;
}

static brume_status unpack_indices(const geometry_source *source, unpacking *job, geometry *shape) {
    const size_t count = count_indices(source), available = source->attributes.of[ATTRIBUTE_POSITION]->count;
    TRY(budget_spend(job->allowance, MAX(count, shape->element_count * shape->corners), sizeof(uint32_t),
                     job->error));
    if (!(shape->indices = allocate(count, sizeof *shape->indices)))
        return FAIL_MEMORY(job->error);
    if (source->indices)
        stream_read_indices(source->indices, shape->indices);
    else
        for (size_t i = 0; i < count; i++)
            shape->indices[i] = (uint32_t)i;
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = MIN(shape->indices[i], lowest);
        highest = MAX(shape->indices[i], highest);
    }
    if (source->indices && highest >= available)
        return FAIL_INVALID(job->error, "%s: index %u is out of range, as there are %zu vertices",
                            source->indices->name, highest, available);
    for (size_t i = 0; i < count; i++)
        shape->indices[i] -= lowest;
    job->first = lowest;
    job->count = shape->vertex_count = (size_t)(highest - lowest) + 1;
    const bool separate = source->mode <= MODE_LINES || source->mode == MODE_TRIANGLES;
    return separate ? BRUME_OK : unchain(source->mode, count, shape, job->error);
}

static brume_status allocate_floats(const unpacking *job, size_t width, float **values) {
    TRY(budget_spend(job->allowance, job->count, width * sizeof **values, job->error));
    *values = allocate(job->count, width * sizeof **values);
    return *values ? BRUME_OK : FAIL_MEMORY(job->error);
}

static brume_status read_floats(const unpacking *job, const stream *source, float *values, size_t stride) {
    TRY(budget_spend(job->allowance, source->sparse.count, sizeof(uint32_t), job->error));
    return stream_read_floats(source, job->first, job->count, values, stride, job->error);
}

/* `filler` stands for a component that the file leaves out, such as alpha. */
static brume_status unpack_vertices(const unpacking *job, const attribute_streams *streams, float filler,
                                    vertex_arrays *vertices) {
    for (vertex_attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const stream *source = streams->of[attribute];
        if (!source)
            continue;
        const size_t width = attribute_width(attribute);
        TRY(allocate_floats(job, width, &vertices->of[attribute]));
        for (size_t i = 0; source->components < width && i < job->count; i++)
            vertices->of[attribute][(i + 1) * width - 1] = filler;
        TRY(read_floats(job, source, vertices->of[attribute], width));
    }
    return BRUME_OK;
}

static brume_status unpack_influences(const geometry_source *source, const unpacking *job, geometry *shape) {
    shape->influences = 4 * source->joint_sets;
    TRY(allocate_floats(job, shape->influences, &shape->joints));
    TRY(allocate_floats(job, shape->influences, &shape->weights));
    for (size_t set = 0; set < source->joint_sets; set++) {
        TRY(read_floats(job, source->joints[set], shape->joints + 4 * set, shape->influences));
        TRY(read_floats(job, source->weights[set], shape->weights + 4 * set, shape->influences));
    }
    for (size_t i = 0; i < job->count * shape->influences; i++) {
        if (shape->weights[i] <= 0)
            continue;
        if (shape->joints[i] < 0 || shape->joints[i] > UINT16_MAX)
            return FAIL_INVALID(job->error, "%s: joint %g is out of range",
                                source->joints[i % shape->influences / 4]->name, (double)shape->joints[i]);
        shape->joints_needed = MAX((size_t)shape->joints[i] + 1, shape->joints_needed);
    }
    return BRUME_OK;
}

static brume_status unpack_targets(const geometry_source *source, const unpacking *job, geometry *shape) {
    TRY(budget_spend(job->allowance, source->target_count, sizeof *shape->targets, job->error));
    if (!(shape->targets = allocate_zeroed(source->target_count, sizeof *shape->targets)))
        return FAIL_MEMORY(job->error);
    shape->target_count = source->target_count;
    for (size_t i = 0; i < source->target_count; i++)
        TRY(unpack_vertices(job, &source->targets[i], 0, &shape->targets[i]));
    return BRUME_OK;
}

static void measure(geometry *shape) {
    const float *positions = shape->vertices.of[ATTRIBUTE_POSITION];
    for (size_t axis = 0; axis < 3; axis++)
        shape->min[axis] = shape->max[axis] = positions[axis];
    for (size_t i = 1; i < shape->vertex_count; i++)
        for (size_t axis = 0; axis < 3; axis++) {
            shape->min[axis] = MIN(positions[3 * i + axis], shape->min[axis]);
            shape->max[axis] = MAX(positions[3 * i + axis], shape->max[axis]);
        }
}

/* Flat faces need none, as the shading then follows each triangle's UVs. */
static bool add_tangents(geometry *shape, int32_t set) {
    float *const *of = shape->vertices.of;
    const vertex_attribute uvs =
        of[ATTRIBUTE_UV1] && (set == 1 || !of[ATTRIBUTE_UV0]) ? ATTRIBUTE_UV1 : ATTRIBUTE_UV0;
    return shape->corners < 3 || of[ATTRIBUTE_TANGENT] || !of[ATTRIBUTE_NORMAL] || !of[uvs] ||
           tangents_generate(shape, uvs);
}

brume_status geometry_unpack(const geometry_source *source, budget *allowance, geometry *shape,
                             brume_error *error) {
    shape->corners = source->mode == MODE_POINTS ? 1 : source->mode < MODE_TRIANGLES ? 2 : 3;
    shape->element_count = geometry_count_elements(source);
    unpacking job = {.allowance = allowance, .error = error};
    TRY(unpack_indices(source, &job, shape));
    TRY(unpack_vertices(&job, &source->attributes, 1, &shape->vertices));
    if (source->joint_sets)
        TRY(unpack_influences(source, &job, shape));
    if (source->target_count)
        TRY(unpack_targets(source, &job, shape));
    if (source->tangent_set >= 0 && !add_tangents(shape, source->tangent_set))
        return FAIL_MEMORY(error);
    shape->origin = source->origin;
    measure(shape);
    return BRUME_OK;
}

static brume_status create_triangles(brume_context *context, const geometry *shape,
                                     const vertex_arrays *vertices, brume_mesh **mesh, brume_error *error) {
    brume_mesh_options options = brume_mesh_defaults();
    options.context = context;
    options.topology = shape->mesh;
    options.vertex_count = shape->vertex_count;
    options.positions.data = vertices->of[ATTRIBUTE_POSITION];
    options.normals.data = vertices->of[ATTRIBUTE_NORMAL];
    options.tangents.data = options.normals.data ? vertices->of[ATTRIBUTE_TANGENT] : NULL;
    options.colors.data = vertices->of[ATTRIBUTE_COLOR];
    options.uvs[0].data = vertices->of[ATTRIBUTE_UV0];
    options.uvs[options.uvs[0].data ? 1 : 0].data = vertices->of[ATTRIBUTE_UV1];
    options.triangle_count = shape->element_count;
    options.indices = shape->indices;
    return brume_mesh_create(&options, mesh, error);
}

brume_status geometry_create_mesh(brume_context *context, const geometry *shape,
                                  const vertex_arrays *vertices, brume_mesh **mesh, brume_error *error) {
    if (shape->corners == 3)
        return create_triangles(context, shape, vertices, mesh, error);
    geometry solids = {.mesh = shape->mesh};
    const brume_status status = solids_create(shape, vertices, &solids)
                                    ? create_triangles(context, &solids, &solids.vertices, mesh, error)
                                    : FAIL_MEMORY(error);
    geometry_release_arrays(&solids);
    return status;
}

void vertex_arrays_release(vertex_arrays *vertices) {
    for (vertex_attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        free(vertices->of[attribute]);
    *vertices = (vertex_arrays){0};
}

void geometry_release_arrays(geometry *shape) {
    vertex_arrays_release(&shape->vertices);
    for (size_t i = 0; shape->targets && i < shape->target_count; i++)
        vertex_arrays_release(&shape->targets[i]);
    free(shape->targets);
    free(shape->indices);
    free(shape->joints);
    free(shape->weights);
    shape->targets = NULL;
    shape->indices = NULL;
    shape->joints = shape->weights = NULL;
}
