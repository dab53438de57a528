/* The simplest versions of a mesh, against the mesh itself. */
#include "shape/shape.h"
#include "tests/render/studio.h"

enum {
    SIDE = 96
};

/* Copies that are `size` pixels across, under a sun. */
static studio field_of(const brume_mesh *mesh, double size) {
    studio s = studio_open(SIDE, SIDE);
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = SIDE;
    s.view.samples = 4;
    s.view.transparent = true;
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.sun = (brume_sun){.direction = {1, 1, 0.5F}, .color = {1, 1, 1}, .intensity = 1};
    studio_aim(&s, (dvec3){0, 100, 200}, (dvec3){0});
    cr_assert(LIST_PUSH(&s.materials, matte(1, 1, 1)));
    for (int i = 0; i < 64; i++) {
        const int column = i % 8, row = i / 8;
        const double turn = studio_random(&s, 0, 360), c = size * cos_degrees(turn),
                     n = size * sin_degrees(turn);
        const double x = (column - 3.5) * 11 + studio_random(&s, 0, 1),
                     y = (row - 3.5) * 12 + studio_random(&s, 0, 1);
        const brume_instance copy = {mesh, {{c, 0, n, x}, {0, size, 0, y}, {-n, 0, c, 0}}, .material = 0};
        cr_assert(LIST_PUSH(&s.instances, copy));
    }
    return s;
}

typedef struct totals {
    double cover, light, triangles;
} totals;

static totals render_at(studio *s, float detail) {
    s->view.detail = detail;
    studio_render(s);
    totals sum = {.triangles = (double)s->stats.triangles_in_view};
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        sum.cover += s->color[i][3];
        sum.light += s->color[i][1] * s->color[i][3];
    }
    return sum;
}

Test(hull, far_trees_keep_their_cover_and_light_with_a_twentieth_of_the_triangles) {
    brume_mesh *tree = NULL;
    cr_assert_eq(shape_create(SHAPE_CONIFER, 10, &tree, NULL), BRUME_OK);
    for (int size = 3; size <= 7; size += 2) {
        studio s = field_of(tree, size);
        const totals exact = render_at(&s, 0), simple = render_at(&s, 0.5F);
        cr_expect_lt(simple.triangles, exact.triangles / 20, "at %d pixels", size);
        cr_expect_float_eq(simple.cover / exact.cover, 1, 0.05, "%g at %d pixels", simple.cover / exact.cover,
                           size);
        cr_expect_float_eq(simple.light / exact.light, 1, 0.125, "%g at %d pixels",
                           simple.light / exact.light, size);
        studio_close(&s);
    }
    brume_mesh_destroy(tree);
}

/* The corners of a rippled square, less those of its middle cells if it has a hole. */
static size_t make_sheet(vertex *to, bool hole, bool two_faces) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    size_t count = 0;
    for (int cell = 0; cell < 64; cell++) {
        for (int i = 0; i < (two_faces ? 12 : 6); i++) {
            const int *corner = corners[i < 6 ? i : 11 - i], x = cell % 8 + corner[0],
                      y = cell / 8 + corner[1];
            if (!hole || (cell % 8 + 6) % 8 >= 4 || (cell / 8 + 6) % 8 >= 4)
                to[count++] = vertex_at((dvec3){x / 8.0 - 0.5, y / 8.0 - 0.5, (x * x + y) % 3 / 50.0});
        }
    }
    return count / 3;
}

Test(hull, neither_fills_a_hole_nor_gives_a_sheet_a_back) {
    for (int hole = 0; hole < 2; hole++) {
        vertex vertices[64 * 12];
        brume_mesh_options options = brume_mesh_defaults();
        options.triangle_count = make_sheet(vertices, hole, hole);
        options.vertex_count = 3 * options.triangle_count;
        options.positions = (brume_attribute){vertices->position, sizeof *vertices};
        brume_mesh *sheet = NULL;
        cr_assert_eq(brume_mesh_create(&options, &sheet, NULL), BRUME_OK);
        studio s = field_of(sheet, hole ? 7 : 2);
        const double ratio = render_at(&s, 0.5F).cover / render_at(&s, 0).cover;
        cr_expect_float_eq(ratio, 1, 0.1, "%g", ratio);
        studio_close(&s);
        brume_mesh_destroy(sheet);
    }
}
