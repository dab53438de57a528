/* Cutting meshes into meshlets, and their simpler versions. */
#include "tests/render/studio.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 64
};

/* A square from -1 to 1 that faces +Z, with ripples, and a colour that tells x and y. */
typedef struct grid {
    vertex *vertices;
    uint32_t *indices;
    brume_mesh_options options;
} grid;

static double ripple(double x, double y, double height) {
    return height * sin_degrees(540 * x) * cos_degrees(360 * y);
}

static grid grid_make(uint32_t cells, double height) {
    const uint32_t row = cells + 1;
    grid g = {allocate((size_t)row * row, sizeof *g.vertices),
              allocate((size_t)cells * cells * 6, sizeof *g.indices), brume_mesh_defaults()};
    for (uint32_t i = 0; i < row * row; i++) {
        const uint32_t column = i % row, line = i / row;
        const double x = 2.0 * column / cells - 1, y = 2.0 * line / cells - 1;
        g.vertices[i] = vertex_at((dvec3){x, y, ripple(x, y, height)});
        dvec3_store_floats(g.vertices[i].color, (dvec3){x / 2 + 0.5, y / 2 + 0.5, 1});
    }
    for (uint32_t i = 0; i < cells * cells; i++) {
        const uint32_t at = i + i / cells;
        memcpy(g.indices + (size_t)i * 6, (uint32_t[]){at, at + 1, at + row + 1, at, at + row + 1, at + row},
               sizeof(uint32_t[6]));
    }
    g.options.vertex_count = (size_t)row * row;
    g.options.positions = (brume_attribute){g.vertices->position, sizeof *g.vertices};
    g.options.colors = (brume_attribute){g.vertices->color, sizeof *g.vertices};
    g.options.triangle_count = (size_t)cells * cells * 2;
    g.options.indices = g.indices;
    return g;
}

static void grid_release(grid *g) {
    free(g->vertices);
    free(g->indices);
}

static const brume_mesh *keep_mesh(studio *s, const brume_mesh_options *options) {
    brume_mesh *mesh = NULL;
    cr_assert_eq(brume_mesh_create(options, &mesh, NULL), BRUME_OK);
    cr_assert(LIST_PUSH(&s->meshes, mesh));
    return mesh;
}

static void place(studio *s, const brume_mesh *mesh, double scale, dvec3 at) {
    const brume_instance instance = {
        mesh, {{scale, 0, 0, at.x}, {0, scale, 0, at.y}, {0, 0, scale, at.z}}, .material = 0};
    cr_assert(LIST_PUSH(&s->instances, instance) && LIST_PUSH(&s->materials, matte(1, 1, 1)));
}

/* The grid fills an orthographic view. */
static void expect_grid(studio *s, const brume_mesh *mesh, double height, double error_in_pixels) {
    s->view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s->view.camera.ortho_height = 6;
    s->instances.count = 0;
    place(s, mesh, 3, (dvec3){0, 0, -9});
    studio_render(s);
    const double error = error_in_pixels * 2 / SIDE;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const int32_t column = i % SIDE, row = i / SIDE;
        const double x = (column + 0.5) * 2 / SIDE - 1, y = 1 - (row + 0.5) * 2 / SIDE;
        expect_pixel(s, column, row, (dvec3){x / 2 + 0.5, y / 2 + 0.5, 1}, error / 2 + 1e-4);
        if (!(fabs(s->depth[i] - (9 - 3 * ripple(x, y, height))) < 3 * (error + 0.002)))
            cr_assert_fail("the depth at (%d, %d) is %g", column, row, s->depth[i]);
    }
}

Test(mesh, one_that_threads_cut_is_whole_and_the_same) {
    static float alone[SIDE * SIDE][4];
    studio s = studio_open(SIDE, SIDE);
    grid g = grid_make(140, 0.1);
    expect_grid(&s, keep_mesh(&s, &g.options), 0.1, 0);
    memcpy(alone, s.color, sizeof alone);
    const uint64_t in_view = s.stats.triangles_in_view;
    s.options.threads = 3;
    cr_assert_eq(brume_context_create(&s.options, &g.options.context, NULL), BRUME_OK);
    expect_grid(&s, keep_mesh(&s, &g.options), 0.1, 0);
    cr_assert_arr_eq(s.color, alone, sizeof alone);
    cr_assert_eq(s.stats.triangles_in_view, in_view);
    brume_context_destroy(g.options.context);
    grid_release(&g);
    studio_close(&s);
}

Test(mesh, a_pose_takes_its_topology_from_a_mesh_of_the_same_indices) {
    studio s = studio_open(SIDE, SIDE);
    grid rest = grid_make(80, 0), posed = grid_make(80, 0.2);
    for (size_t i = 0; i < rest.options.vertex_count; i++)
        rest.vertices[i].position[0] += 50; /* none of its bounds will do */
    posed.options.topology = keep_mesh(&s, &rest.options);
    expect_grid(&s, keep_mesh(&s, &posed.options), 0.2, 0);

    posed.indices[100]++;
    brume_mesh *mesh = NULL;
    brume_error error;
    cr_assert_neq(brume_mesh_create(&posed.options, &mesh, &error), BRUME_OK);
    cr_assert(strstr(error.message, "topology") && !mesh);
    grid_release(&rest);
    grid_release(&posed);
    studio_close(&s);
}

Test(detail, a_surface_stays_within_the_error_with_fewer_triangles) {
    studio s = studio_open(SIDE, SIDE);
    grid g = grid_make(100, 0.1);
    const brume_mesh *mesh = keep_mesh(&s, &g.options);
    s.view.detail = 1.5F;
    expect_grid(&s, mesh, 0.1, 1.5);
    cr_assert_lt(s.stats.triangles_in_view, g.options.triangle_count / 2);
    s.view.detail = 0;
    expect_grid(&s, mesh, 0.1, 0);
    cr_assert_gt(s.stats.triangles_in_view, g.options.triangle_count * 9 / 10);
    grid_release(&g);
    studio_close(&s);
}

/* The ripples are alike on opposite sides, so the copies make one wall. Their distances differ. */
Test(detail, tiles_of_a_ground_still_meet) {
    studio s = studio_open(SIDE, SIDE);
    grid g = grid_make(32, 0.05);
    const brume_mesh *mesh = keep_mesh(&s, &g.options);
    for (int y = -7; y <= 7; y++)
        for (int x = -7; x <= 7; x++)
            place(&s, mesh, 1, (dvec3){2 * x, 2 * y, -10});
    s.materials.items[0].double_sided = true;
    s.view.camera.fov = 100;
    s.view.samples = 4;
    s.view.detail = 4;
    studio_render(&s);
    cr_assert_lt(s.stats.triangles_in_view, s.stats.triangles / 4);
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        cr_assert_float_eq(s.color[i][2], 1, 1e-5, "a crack at (%d, %d)", i % SIDE, i / SIDE);
    grid_release(&g);
    studio_close(&s);
}

Test(detail, a_mesh_far_smaller_than_a_pixel_or_with_no_size_does_no_harm) {
    studio s = studio_open(SIDE, SIDE);
    grid g = grid_make(12, 0.1);
    const brume_mesh *mesh = keep_mesh(&s, &g.options);
    place(&s, mesh, 1e-4, (dvec3){0, 0, -5});
    place(&s, mesh, 0, (dvec3){0, 0, -5});
    for (size_t i = 0; i < g.options.vertex_count; i++)
        g.vertices[i].position[1] = g.vertices[i].position[2] = 0;
    place(&s, keep_mesh(&s, &g.options), 0.01, (dvec3){0, 0, -5});
    s.view.detail = 0.5F;
    s.view.camera.look_at[0] = s.view.camera.look_at[1] =
        0.5 / 32 * tan(PI / 6); /* a pixel's centre is on them */
    studio_render(&s);
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        cr_assert(isinf(s.depth[i]) || fabs(s.depth[i] - 5.0) < 0.01, "a depth of %g", s.depth[i]);
    cr_assert_lt(s.stats.triangles_in_view, s.stats.triangles);
    grid_release(&g);
    studio_close(&s);
}

Test(detail, specks_and_needles_keep_their_cover) {
    enum {
        COUNT = 4000
    };
    static vertex vertices[COUNT][3];
    for (int needles = 0; needles < 2; needles++) {
        studio s = studio_open(SIDE, SIDE);
        const double length = needles ? 6 : 0.6, width = 0.2 / length;
        for (int i = 0; i < COUNT; i++) {
            const double turn = studio_random(&s, 0, 360), c = cos_degrees(turn), n = sin_degrees(turn);
            const dvec3 at = {studio_random(&s, -25, 25), studio_random(&s, -25, 25), -50};
            vertices[i][0] = vertex_at(at);
            vertices[i][1] = vertex_at(dvec3_add(at, (dvec3){c * length, n * length, 0}));
            vertices[i][2] = vertex_at(dvec3_add(at, (dvec3){-n * width, c * width, 0}));
        }
        studio_add(&s, vertices[0], COUNT, matte(1, 1, 1), AFFINE_IDENTITY);
        s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
        s.view.camera.ortho_height = SIDE;
        s.view.samples = 4;
        s.view.detail = 1.5F;
        studio_render(&s);
        double covered = 0;
        for (int32_t i = 0; i < SIDE * SIDE; i++)
            covered += s.color[i][0];
        const double expected = 2500 * (1 - exp(-COUNT * 0.1 / 2500)); /* they overlap at random */
        cr_expect(fabs(covered / expected - 1) < 0.1, "%g pixels, not %g", covered, expected);
        cr_expect_lt(s.stats.triangles_in_view, COUNT / 4);
        studio_close(&s);
    }
}
