/* A simple solid is a few sheets, each a grid bent by a function of (u, v). */
#include "shape/shape.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "core/space.h"
#include "shape/grid.h"
#include "shape/nature.h"

#include <stdlib.h>
#include <string.h>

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
    default: return 0;
    }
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

static brume_status create_from_sheets(shape_kind kind, int32_t segments, brume_mesh **mesh,
                                       brume_error *error) {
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

static const struct shape_traits {
    int32_t fewest, usual, most;                             /* segments */
    void (*build)(mesh_builder *builder, uint32_t segments); /* or NULL for sheets */
    float color[3], translucency;                            /* black keeps the default material */
} SHAPES[] = {
    [SHAPE_BOX] = {1, 1, .most = SHAPE_MAX_SEGMENTS},
    [SHAPE_SPHERE] = {3, 64, .most = SHAPE_MAX_SEGMENTS},
    [SHAPE_CYLINDER] = {3, 64, .most = SHAPE_MAX_SEGMENTS},
    [SHAPE_CONE] = {3, 64, .most = SHAPE_MAX_SEGMENTS},
    [SHAPE_PLANE] = {1, 1, .most = SHAPE_MAX_SEGMENTS},
    [SHAPE_CONIFER] = {3, 10, 64, .build = grow_conifer},
    [SHAPE_SPRUCE] = {3, 10, 32, grow_spruce_crown, {0.085F, 0.16F, 0.05F}, 0.3F},
    [SHAPE_GRASS] = {1, 40, 1000, grow_grass, {0.25F, 0.24F, 0.05F}, 0.4F},
    [SHAPE_ROCK] = {2, 24, 128, carve_rock, {0.25F, 0.245F, 0.23F}, 0},
};

int32_t shape_default_segments(shape_kind kind) {
    return SHAPES[kind].usual;
}

brume_status shape_create(shape_kind kind, int32_t segments, brume_mesh **mesh, brume_error *error) {
    const struct shape_traits *traits = &SHAPES[kind];
    if (segments < traits->fewest || segments > traits->most)
        return FAIL_INVALID(error, "this shape's segments must be from %d to %d, not %d", traits->fewest,
                            traits->most, segments);
    if (!traits->build)
        return create_from_sheets(kind, segments, mesh, error);
    mesh_builder builder = {0};
    traits->build(&builder, (uint32_t)segments);
    return builder_finish(&builder, mesh, error);
}

static brume_material matte(const float color[3]) {
    brume_material material = brume_material_defaults();
    memcpy(material.color, color, 3 * sizeof *color);
    material.roughness = 1;
    return material;
}

brume_material shape_material(shape_kind kind) {
    const struct shape_traits *traits = &SHAPES[kind];
    brume_material material = traits->color[0] > 0 ? matte(traits->color) : brume_material_defaults();
    material.translucency = traits->translucency;
    material.double_sided = traits->translucency > 0;
    return material;
}

brume_status shape_create_trunk(brume_mesh **mesh, brume_error *error) {
    mesh_builder builder = {0};
    grow_spruce_trunk(&builder);
    return builder_finish(&builder, mesh, error);
}

brume_material shape_bark(void) {
    return matte((float[]){0.11F, 0.085F, 0.065F});
}
