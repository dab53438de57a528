/* The vertices of one primitive: as a file holds them, unpacked, and as a mesh. */
#pragma once

#include "core/space.h"
#include "io/model/budget.h"
#include "io/model/stream.h"

#include <brume/scene.h>

typedef enum vertex_attribute {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_UV0,
    ATTRIBUTE_UV1,
    ATTRIBUTE_COUNT
} vertex_attribute;

static inline size_t attribute_width(vertex_attribute attribute) {
    return attribute <= ATTRIBUTE_NORMAL ? 3 : attribute <= ATTRIBUTE_COLOR ? 4 : 2;
}

/* Numbered as in glTF. */
typedef enum primitive_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
} primitive_mode;

enum {
    MAX_JOINT_SETS = 8 /* of four joints each, on one vertex */
};

typedef struct attribute_streams {
    const stream *of[ATTRIBUTE_COUNT]; /* NULL where absent; none is wider than its attribute */
} attribute_streams;

/* All the vertex streams are equally long. */
typedef struct geometry_source {
    primitive_mode mode;
    const stream *indices; /* optional */
    attribute_streams attributes;
    const stream *joints[MAX_JOINT_SETS], *weights[MAX_JOINT_SETS];
    size_t joint_sets;
    const attribute_streams *targets; /* morph targets: what to add to each attribute */
    size_t target_count;
    int32_t tangent_set; /* the UV set to make tangents for if there are none, or -1 */
    dvec3 origin;        /* is added to the positions, in double precision */
} geometry_source;

typedef struct vertex_arrays {
    float *of[ATTRIBUTE_COUNT]; /* NULL where absent */
} vertex_arrays;

typedef struct geometry {
    size_t corners; /* of an element: 1 for points, 2 for lines, 3 for triangles */
    size_t element_count, vertex_count;
    uint32_t *indices;
    vertex_arrays vertices;
    float *joints, *weights; /* `influences` of each for a vertex */
    size_t influences;
    size_t joints_needed; /* one more than the highest that has any weight */
    vertex_arrays *targets;
    size_t target_count;
    dvec3 origin;
    float min[3], max[3];
    float radius;     /* of the solids that stand for points and lines */
    brume_mesh *mesh; /* if it deforms, this is its rest pose, and the arrays are kept too */
} geometry;

static inline bool geometry_deforms(const geometry *shape) {
    return shape->influences || shape->target_count;
}

/* How many points, lines or triangles a source makes. */
size_t geometry_count_elements(const geometry_source *source);

/* `shape` starts as zeros. After a failure it still has to be released. */
brume_status geometry_unpack(const geometry_source *source, budget *allowance, geometry *shape,
                             brume_error *error);

/* From the shape's own space to where `transform` puts the file's. */
static inline affine geometry_place(const geometry *shape, const affine *transform) {
    affine placed = *transform;
    const dvec3 origin = affine_point(transform, shape->origin);
    placed.rows[0][3] = origin.x;
    placed.rows[1][3] = origin.y;
    placed.rows[2][3] = origin.z;
    return placed;
}

/* Whether its mesh is better made on all threads than beside other work. */
static inline bool geometry_is_large(const geometry *shape) {
    return shape->element_count >= 50000;
}

/* Makes a mesh of `vertices`, which are the shape's own or a deformed copy. A copy is cut into meshlets as
 * the shape's own mesh is. `context` is optional. */
brume_status geometry_create_mesh(brume_context *context, const geometry *shape,
                                  const vertex_arrays *vertices, brume_mesh **mesh, brume_error *error);

/* Frees the arrays, and leaves the mesh, counts and bounds. */
void geometry_release_arrays(geometry *shape);
void vertex_arrays_release(vertex_arrays *vertices);
