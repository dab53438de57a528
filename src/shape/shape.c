/* Every shape is a few sheets, each a grid bent by a function of (u, v). */
#include "shape/shape.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "core/space.h"
#include "shape/conifer.h"
#include "shape/grid.h"

#include <stdlib.h>

typedef struct sheet_point {
    dvec3 position, normal;
    double u, v;
} sheet_point;

typedef struct sheet {
    sheet_point (*bend)(double u, double v, int side);
    int side;
    int32_t rows;
} sheet;

typedef struct shape_vertex {
    float position[3], normal[3], uv[2];
} shape_vertex;

enum {
    BOX_SIDES = 6,
    BOX_TOP = 2
};

static sheet_point box_side(double u, double v, int side) {
    static const struct {
        dvec3 right, down;
    } sides[BOX_SIDES] = {{{0, 0, -1}, {0, -1, 0}}, {{0, 0, 1}, {0, -1, 0}}, {{1, 0, 0}, {0, 0, 1}},
                          {{1, 0, 0}, {0, 0, -1}},  {{1, 0, 0}, {0, -1, 0}}, {{-1, 0, 0}, {0, -1, 0}}};
    const dvec3 normal = dvec3_cross(sides[side].down, sides[side].right);
    const dvec3 across = dvec3_add(dvec3_scale(sides[side].right, u), dvec3_scale(sides[side].down, v));
    return (sheet_point){dvec3_add(dvec3_scale(normal, 0.5), across), normal, u, v};
}

static sheet_point plane(double u, double v, int side) {
    sheet_point point = box_side(u, v, side);
    point.position.y = 0;
    return point;
}

/* The middle of the texture faces +Z, and the seam is at the back. */
static dvec3 around(double u, double radius, double y) {
    return (dvec3){radius * sin_degrees(360 * u), y, radius * cos_degrees(360 * u)};
}

static sheet_point sphere(double u, double v, int side) {
    (void)side;
    const dvec3 normal = around(u, cos_degrees(180 * v), -sin_degrees(180 * v));
    return (sheet_point){dvec3_scale(normal, 0.5), normal, u, v};
}

/* The wall of a cylinder, or with `tapered` of a cone. */
static sheet_point wall(double u, double v, int tapered) {
    const double radius = tapered ? 0.5 * (v + 0.5) : 0.5;
    return (sheet_point){around(u, radius, -v), dvec3_normalize(around(u, 1, tapered ? 0.5 : 0)), u, v};
}

/* `side` is 1 for the top and -1 for the bottom. The texture lies flat on it. */
static sheet_point cap(double u, double v, int side) {
    const dvec3 position = around(u, 0.5 * (0.5 + side * v), 0.5 * side);
    return (sheet_point){position, {0, side, 0}, position.x, side * position.z};
}

static int list_sheets(shape_kind kind, int32_t segments, sheet sheets[BOX_SIDES]) {
    switch (kind) {
    case SHAPE_BOX:
        for (int side = 0; side < BOX_SIDES; side++)
            sheets[side] = (sheet){box_side, side, segments};
        return BOX_SIDES;
    case SHAPE_SPHERE: sheets[0] = (sheet){sphere, 0, (segments + 1) / 2}; return 1;
    case SHAPE_CYLINDER:
    case SHAPE_CONE:
        sheets[0] = (sheet){wall, kind == SHAPE_CONE, 1};
        sheets[1] = (sheet){cap, -1, 1};
        sheets[2] = (sheet){cap, 1, 1};
        return kind == SHAPE_CONE ? 2 : 3;
    case SHAPE_PLANE: sheets[0] = (sheet){plane, BOX_TOP, segments}; return 1;
    case SHAPE_CONIFER: break;
    }
    return 0;
}

/* From -0.5 to 0.5, and exactly symmetric, so that sheets which meet from opposite directions are watertight.
 */
static double centred(int32_t step, int32_t steps) {
    return (2.0 * step - steps) / (2.0 * steps);
}

static void bend_sheet(const sheet *part, int32_t columns, shape_vertex *vertex) {
    for (int32_t row = 0; row <= part->rows; row++)
        for (int32_t column = 0; column <= columns; column++, vertex++) {
            const sheet_point point =
                part->bend(centred(column, columns), centred(row, part->rows), part->side);
            dvec3_store_floats(vertex->position, point.position);
            dvec3_store_floats(vertex->normal, point.normal);
            vertex->uv[0] = (float)(point.u + 0.5);
            vertex->uv[1] = (float)(point.v + 0.5);
        }
}

static bool coincide(const shape_vertex *a, const shape_vertex *b) {
    return a->position[0] == b->position[0] && a->position[1] == b->position[1] &&
           a->position[2] == b->position[2];
}

/* Returns how many triangles it wrote: where a row shrinks to a pole, a cell has only one. */
static size_t join_sheet(const shape_vertex *vertices, uint32_t first, int32_t columns, int32_t rows,
                         uint32_t *indices) {
    grid_triangulate(columns, rows, indices);
    size_t kept = 0;
    for (size_t i = 0; i < 2 * (size_t)columns * (size_t)rows; i++) {
        const uint32_t a = first + indices[3 * i], b = first + indices[3 * i + 1],
                       c = first + indices[3 * i + 2];
        if (coincide(&vertices[a], &vertices[c]) || coincide(&vertices[b], &vertices[c]))
            continue;
        indices[3 * kept] = a;
        indices[3 * kept + 1] = b;
        indices[3 * kept + 2] = c;
        kept++;
    }
    return kept;
}

static bool is_flat(shape_kind kind) {
    return kind == SHAPE_BOX || kind == SHAPE_PLANE;
}

int32_t shape_default_segments(shape_kind kind) {
    if (kind == SHAPE_CONIFER)
        return 10;
    return is_flat(kind) ? 1 : 64;
}

brume_status shape_create(shape_kind kind, int32_t segments, brume_mesh **mesh, brume_error *error) {
    if (kind == SHAPE_CONIFER)
        return conifer_create(segments, mesh, error);
    const int32_t fewest = is_flat(kind) ? 1 : 3;
    if (segments < fewest || segments > SHAPE_MAX_SEGMENTS)
        return FAIL_INVALID(error, "segments must be from %d to %d, not %d", fewest, SHAPE_MAX_SEGMENTS,
                            segments);
    sheet sheets[BOX_SIDES];
    const int sheet_count = list_sheets(kind, segments, sheets);
    size_t room = 0;
    for (int i = 0; i < sheet_count; i++)
        room += (size_t)(segments + 1) * (size_t)(sheets[i].rows + 1);
    shape_vertex *vertices = allocate(room, sizeof *vertices);
    uint32_t *indices = allocate(room, 6 * sizeof *indices);
    brume_status status = vertices && indices ? BRUME_OK : FAIL_MEMORY(error);
    if (status == BRUME_OK) {
        brume_mesh_options options = brume_mesh_defaults();
        for (int i = 0; i < sheet_count; i++) {
            bend_sheet(&sheets[i], segments, vertices + options.vertex_count);
            options.triangle_count += join_sheet(vertices, (uint32_t)options.vertex_count, segments,
                                                 sheets[i].rows, indices + 3 * options.triangle_count);
            options.vertex_count += (size_t)(segments + 1) * (size_t)(sheets[i].rows + 1);
        }
        options.positions = (brume_attribute){vertices->position, sizeof *vertices};
        options.normals = (brume_attribute){vertices->normal, sizeof *vertices};
        options.uvs[0] = (brume_attribute){vertices->uv, sizeof *vertices};
        options.indices = indices;
        status = brume_mesh_create(&options, mesh, error);
    }
    free(vertices);
    free(indices);
    return status;
}
