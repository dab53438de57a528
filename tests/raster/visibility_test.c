/* Which surface each sample sees. */
#include "tests/render/studio.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static const double SAMPLES[4][2] = {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};

/* Meshes of every size around `center`, some mirrored and some two-sided, that cut through each other. */
static void add_soup(studio *s, dvec3 center) {
    for (int mesh = 0; mesh < 12; mesh++) {
        vertex vertices[12];
        const double size = 0.15 * (1 << mesh % 6);
        for (int i = 0; i < 12; i += 3) {
            const dvec3 middle = studio_random_point(s, 3);
            for (int k = 0; k < 3; k++)
                vertices[i + k] = vertex_at(dvec3_add(middle, studio_random_point(s, size)));
        }
        brume_material material = matte((float)(mesh + 1) / 12, (float)(mesh % 3) / 2, (float)(mesh % 2));
        material.double_sided = mesh % 4 == 0;
        studio_add(
            s, vertices, 4, material,
            (affine){{{0, mesh % 5 ? 1 : -1.5, 0, center.x}, {0, 0, 1, center.y}, {1, 0.2, 0, center.z}}});
    }
}

static hit trace_pixel(const studio *s, double x, double y) {
    return studio_trace(s, studio_ray(s, x, y), s->view.camera.near_plane, s->view.camera.far_plane, true);
}

/* False when the sample is so near an edge that snapping may put it on either side. */
static bool trace_sample(const studio *s, double x, double y, hit *found) {
    *found = trace_pixel(s, x, y);
    for (int corner = 0; corner < 4; corner++)
        if (trace_pixel(s, x + (corner & 1 ? 0.01 : -0.01), y + (corner & 2 ? 0.01 : -0.01)).triangle !=
            found->triangle)
            return false;
    return true;
}

static bool check_pixel(const studio *s, int32_t x, int32_t y) {
    dvec3 color = {0};
    double depth = INFINITY;
    const int samples = s->view.samples;
    for (int i = 0; i < samples; i++) {
        hit found;
        if (!trace_sample(s, x + (samples == 1 ? 0.5 : SAMPLES[i][0]),
                          y + (samples == 1 ? 0.5 : SAMPLES[i][1]), &found))
            return false;
        if (found.triangle) {
            color = dvec3_add(
                color, dvec3_scale(dvec3_from_floats(s->materials.items[found.triangle->material].color),
                                   1.0 / samples));
            depth = fmin(depth, found.distance);
        }
    }
    expect_pixel(s, x, y, color, 1e-6);
    const double got = s->depth[y * s->width + x];
    const bool flat = s->view.camera.projection == BRUME_PROJECTION_ORTHOGRAPHIC;
    const double scale =
        flat ? s->view.camera.ortho_height : depth; /* four samples take theirs from snapped vertices */
    if (got != depth && !(fabs(got - depth) < scale * (samples == 1 ? 1e-4 : flat ? 1e-3 : 5e-3)))
        cr_assert_fail("the depth at (%d, %d) is %g, not %g", x, y, got, depth);
    return isfinite(depth);
}

static void expect_as_traced(studio *s) {
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples += 3) {
        studio_render(s);
        int covered = 0, checked = 0;
        for (int32_t i = 0; i < s->width * s->height; i += 3 * s->view.samples + 4, checked++)
            covered += check_pixel(s, i % s->width, i / s->width);
        cr_assert_gt(covered, checked / 8);
    }
    studio_close(s);
}

Test(visibility, a_camera_among_triangles_sees_what_a_ray_tracer_does) {
    studio s = studio_open(149, 83);
    add_soup(&s, (dvec3){0});
    studio_aim(&s, (dvec3){0.3, 0.5, 2}, (dvec3){0});
    s.view.camera.fov = 100;
    expect_as_traced(&s);
}

Test(visibility, the_near_and_far_planes_cut_triangles) {
    studio s = studio_open(131, 67);
    add_soup(&s, (dvec3){0});
    studio_aim(&s, (dvec3){4, 2, 4}, (dvec3){0});
    s.view.camera.near_plane = 4;
    s.view.camera.far_plane = 8;
    expect_as_traced(&s);
}

Test(visibility, an_orthographic_camera_sees_what_a_ray_tracer_does) {
    studio s = studio_open(67, 131);
    add_soup(&s, (dvec3){0});
    studio_aim(&s, (dvec3){-1, 1, 1}, (dvec3){0});
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = 9;
    expect_as_traced(&s);
}

Test(visibility, map_coordinates_lose_no_precision) {
    const dvec3 far_off = {6.5e6, 2000, -4.2e6};
    studio s = studio_open(131, 67);
    add_soup(&s, far_off);
    studio_aim(&s, dvec3_add(far_off, (dvec3){1, 2, 6}), far_off);
    expect_as_traced(&s);
}

/* A closed shell around the origin, facing in, with its vertices at random distances. */
static void add_shell(studio *s, int rings, brume_material material) {
    const int around = 2 * rings;
    dvec3 *points = allocate((size_t)(rings + 1) * around, sizeof *points);
    vertex *vertices = allocate((size_t)rings * around * 6, sizeof *vertices), *next = vertices;
    for (int i = 0; i < (rings + 1) * around; i++) {
        const int ring = i / around;
        const double down = 180.0 * ring / rings,
                     turn = 360.0 * (i % around + studio_random(s, -0.2, 0.2)) / around;
        const dvec3 direction = {sin_degrees(down) * cos_degrees(turn), cos_degrees(down),
                                 sin_degrees(down) * sin_degrees(turn)};
        points[i] = dvec3_scale(direction, ring % rings ? studio_random(s, 4, 5) : 4);
    }
    for (int i = 0; i < rings * around; i++) {
        const int beside = i - i % around + (i + 1) % around,
                  corners[6] = {i, i + around, beside, beside, i + around, beside + around};
        for (int k = 0; k < 6; k++)
            *next++ = vertex_at(points[corners[k]]);
    }
    studio_add(s, vertices, (size_t)rings * around * 2, material, AFFINE_IDENTITY);
    free(points);
    free(vertices);
}

/* Half-clear white shows both faults: a gap is darker, and a sample that is drawn twice is lighter. */
Test(visibility, neighbours_neither_overlap_nor_leave_a_gap) {
    static const double fovs[] = {1, 50, 120, 170};
    for (int rings = 3; rings <= 48; rings *= 4) {
        studio s = studio_open(137, 71);
        brume_material veil = matte(1, 1, 1);
        veil.color[3] = 0.5F;
        veil.alpha_mode = BRUME_ALPHA_BLEND;
        s.seed = (uint64_t)rings;
        add_shell(&s, rings, veil);
        for (int turn = 0; turn < 8; turn++) {
            studio_aim(&s, (dvec3){0}, studio_random_point(&s, 1));
            s.view.camera.fov = fovs[turn / 2];
            s.view.samples = turn % 2 ? 4 : 1;
            studio_render(&s);
            for (int32_t i = 0; i < s.width * s.height; i++)
                expect_pixel(&s, i % s.width, i / s.width, (dvec3){0.5, 0.5, 0.5}, 1e-6);
        }
        studio_close(&s);
    }
}

Test(visibility, a_sample_on_an_edge_goes_to_the_top_left) {
    for (int half = 2; half <= 100; half *= 50) { /* the rasterizer has a path for each size */
        studio s = studio_open(256, 256);
        s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
        s.view.camera.ortho_height = 256;
        studio_add_card(&s, (dvec3){0.5, -0.5, -1}, (dvec3){half, 0, 0}, (dvec3){0, half, 0}, matte(1, 1, 1));
        studio_render(&s);
        for (int32_t i = 0; i < 256 * 256; i++) {
            const int32_t x = i % 256 - 128, y = i / 256 - 128;
            const double inside = x >= -half && x < half && y >= -half && y < half;
            expect_pixel(&s, i % 256, i / 256, (dvec3){inside, inside, inside}, 0);
        }
        studio_close(&s);
    }
}

enum {
    GRID = 256, /* the rasterizer's steps in a pixel */
    SHEET = 128
};

/* By the top-left rule, for corners that run clockwise on the screen. */
static bool is_inside(int64_t corners[3][2], int64_t x, int64_t y) {
    bool inside = true;
    for (int k = 0; k < 3; k++) {
        const int64_t *from = corners[k], across = corners[(k + 1) % 3][0] - from[0],
                      down = corners[(k + 1) % 3][1] - from[1];
        const int64_t side = across * (y - from[1]) - down * (x - from[0]);
        inside &= side > 0 || (side == 0 && (down < 0 || (down == 0 && across > 0)));
    }
    return inside;
}

typedef void grid_sizer(studio *s, int triangle, int axis, int64_t corners[3][2]);

static void of_any_size(studio *s, int triangle, int axis, int64_t c[3][2]) {
    const double middle = studio_random(s, -20, SHEET + 20), reach = exp2(studio_random(s, -1, 6.5));
    for (int k = 0; k < 3; k++)
        c[k][axis] = (int64_t)((middle + studio_random(s, -reach, reach)) * GRID);
    for (int k = 0; k < 3 && triangle % 4 == 0; k++) /* about the longest that are set up in 16 bits */
        c[k][axis] = (int64_t)((middle + (k == axis ? 1 : -1) * studio_random(s, 43, 47)) * GRID);
    if (triangle % 2)
        c[2][axis] = c[1][axis] + (int64_t)studio_random(s, -GRID, GRID);
}

/* Around the corner of four tiles. Every other one is as large as a micropolygon can be, and the corner cuts
 * a few long ones down to that size. Eighths of a pixel put many samples on edges. */
static void of_a_few_pixels(studio *s, int triangle, int axis, int64_t c[3][2]) {
    const double middle = SHEET / 2.0 + studio_random(s, -24, 24);
    const int64_t step = triangle % 3 ? GRID / 8 : 1;
    for (int k = 0; k < 3; k++) {
        const double at = triangle % 64 == 1
                              ? SHEET / 2.0 + (k == axis ? studio_random(s, -80, -8) : studio_random(s, 2, 4))
                          : triangle % 2 ? middle + studio_random(s, -1.9, 1.9)
                                         : middle + (k == axis ? 3.2 : 0);
        c[k][axis] = (int64_t)(at * GRID) / step * step;
    }
}

/* Each is `spacing` in front of the last. Their corners are on the grid, so nothing is snapped. */
static void add_on_grid(studio *s, grid_sizer *size, double spacing, int64_t (*triangles)[3][2], int count) {
    s->view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s->view.camera.ortho_height = SHEET;
    vertex *vertices = allocate((size_t)count * 3, sizeof *vertices);
    for (int i = 0; i < count; i++) {
        int64_t(*c)[2] = triangles[i];
        for (int axis = 0; axis < 2; axis++)
            size(s, i, axis, c);
        if ((c[1][0] - c[0][0]) * (c[2][1] - c[0][1]) < (c[1][1] - c[0][1]) * (c[2][0] - c[0][0])) {
            const int64_t other[2][2] = {{c[2][0], c[2][1]}, {c[1][0], c[1][1]}};
            memcpy(c[1], other, sizeof other);
        }
        for (int k = 0; k < 3; k++) {
            vertex *v = &vertices[3 * i + 2 - k];
            *v = vertex_at((dvec3){(double)c[k][0] / GRID - SHEET / 2.0, SHEET / 2.0 - (double)c[k][1] / GRID,
                                   (i - count) * spacing - 1});
            v->color[0] = (float)(i + 1) / (float)count;
        }
    }
    studio_add(s, vertices, (size_t)count, matte(1, 0, 0), AFFINE_IDENTITY);
    free(vertices);
}

static void expect_exact_cover(grid_sizer *size, int count, int seeds) {
    int64_t(*triangles)[3][2] = allocate((size_t)count, sizeof *triangles);
    for (int seed = 0; seed < seeds; seed++) {
        studio s = studio_open(SHEET, SHEET);
        s.seed = (uint64_t)seed;
        const int samples = s.view.samples = seed % 2 ? 4 : 1;
        add_on_grid(&s, size, 1, triangles, count);
        studio_render(&s);
        for (int32_t pixel = 0; pixel < SHEET * SHEET; pixel++) {
            const int32_t x = pixel % SHEET, y = pixel / SHEET;
            double sum = 0;
            for (int i = 0; i < samples; i++) {
                const double *at = samples == 1 ? (double[]){0.5, 0.5} : SAMPLES[i];
                int seen = count;
                while (seen > 0 && !is_inside(triangles[seen - 1], (int64_t)((x + at[0]) * GRID),
                                              (int64_t)((y + at[1]) * GRID)))
                    seen--;
                sum += (double)seen / count / samples;
            }
            expect_pixel(&s, x, y, (dvec3){sum, 0, 0}, 1e-5);
        }
        studio_close(&s);
    }
    free(triangles);
}

Test(visibility, triangles_of_any_size_cover_exactly_their_samples) {
    expect_exact_cover(of_any_size, 100, 24);
}

Test(visibility, micropolygons_cover_exactly_their_samples) {
    expect_exact_cover(of_a_few_pixels, 600, 8);
}

Test(visibility, micropolygons_in_one_plane_hide_each_other_alike_on_every_cpu) {
    static int64_t triangles[3000][3][2];
    studio s = studio_open(SHEET, SHEET);
    s.view.samples = 4;
    add_on_grid(&s, of_a_few_pixels, 0, triangles, COUNT_OF(triangles));
    expect_same_everywhere(&s, "ties");
    studio_close(&s);
}

/* Two planes that cross, each made of triangles about two pixels long. */
Test(visibility, micropolygons_have_the_depth_of_each_sample) {
    enum {
        CELLS = 16,
        TRIANGLES = 2 * CELLS * CELLS
    };
    studio s = studio_open(32, 32);
    for (int side = -1; side <= 1; side += 2) {
        static vertex vertices[3 * TRIANGLES];
        for (int i = 0; i < 3 * TRIANGLES; i++) {
            const int column = i / 6 % CELLS + "010011"[i % 6] - '0',
                      row = i / 6 / CELLS + "001101"[i % 6] - '0';
            const double x = 2.0 * column / CELLS - 1, y = 2.0 * row / CELLS - 1;
            vertices[i] = vertex_at((dvec3){x, y, side * (0.3 * x + 0.2 * y) - 3});
        }
        studio_add(&s, vertices, TRIANGLES, matte(1, side > 0, 0), AFFINE_IDENTITY);
    }
    expect_as_traced(&s);
}

Test(visibility, a_floor_reaches_from_under_the_camera_to_the_horizon) {
    studio s = studio_open(96, 64);
    studio_add_card(&s, (dvec3){0, -2, 0}, (dvec3){1e5, 0, 0}, (dvec3){0, 0, -1e5}, matte(1, 1, 1));
    studio_render(&s);
    for (int32_t y = 0; y < 64; y++) {
        const double expected = 2 / ((y + 0.5 - 32) / 32 * tan(PI / 6)), got = s.depth[y * 96 + 5];
        const double rounding = 4 * FLT_EPSILON * 1e5; /* of the corners' coordinates */
        cr_assert(y < 32 ? isinf(got) : fabs(got - expected) < rounding, "row %d: %g, not %g", y, got,
                  expected);
    }
    studio_close(&s);
}

/* The two slopes span nearly the same depths in each block, so only the faces of the box can tell. */
Test(visibility, a_meshlet_just_under_a_slope_is_not_set_up) {
    for (int variant = 0; variant < 4; variant++) {
        studio s = studio_open(64, 64);
        const double gap = variant & 1 ? 0.2 : -0.2;
        studio_add_card(&s, (dvec3){0}, (dvec3){12, 0, 0}, (dvec3){0, 0, -12}, matte(1, 0, 0));
        studio_add_card(&s, (dvec3){0, gap, 0}, (dvec3){2, 0, 0}, (dvec3){0, 0, -2}, matte(0, 1, 0));
        studio_aim(&s, (dvec3){15, 20, 30}, (dvec3){0});
        s.view.camera.fov = 12;
        s.view.camera.projection = variant & 2 ? BRUME_PROJECTION_ORTHOGRAPHIC : BRUME_PROJECTION_PERSPECTIVE;
        s.view.camera.ortho_height = 8;
        studio_render(&s);
        expect_pixel(&s, 32, 32, gap > 0 ? (dvec3){0, 1, 0} : (dvec3){1, 0, 0}, 0);
        cr_expect_eq(s.stats.triangles_rasterized, gap > 0 ? 4 : 2, "variant %d", variant);
        studio_close(&s);
    }
}

/* Each seam is a sparse second layer, which is fogged apart from the first. Both are wholly haze. */
Test(visibility, seams_do_not_show_in_fog) {
    enum {
        SIDE = 128
    };
    static float seamless[SIDE * SIDE][4];
    brume_context *context = NULL;
    cr_assert_eq(brume_context_create(NULL, &context, NULL), BRUME_OK);
    brume_sky_options sunset = brume_sky_defaults();
    memcpy(sunset.sun_direction, (float[]){0.2F, 0.1F, -1}, sizeof sunset.sun_direction);
    for (int fov = 1; fov <= 64; fov *= 2) {
        studio s = studio_open(SIDE, SIDE);
        brume_sky_destroy(s.sky);
        cr_assert_eq(brume_sky_create(context, &sunset, &s.sky, NULL), BRUME_OK);
        s.view.sky = s.sky;
        s.view.samples = 4;
        s.view.camera.fov = fov;
        s.view.fog.distance.enabled = true;
        s.view.fog.distance.end = 1;
        studio_add_card(&s, (dvec3){0, 0, -20}, (dvec3){90, 0, 0}, (dvec3){0, 30, 0}, matte(1, 0, 0));
        studio_render(&s);
        memcpy(seamless, s.color, sizeof seamless);
        for (int i = 0; i < 12; i++)
            studio_add_card(&s, dvec3_add((dvec3){0, 0, -15}, studio_random_point(&s, fov / 8.0)),
                            (dvec3){fov / 20.0, 0.1, 0}, (dvec3){0, fov / 20.0, 0}, matte(0, 1, 0));
        studio_render(&s);
        for (int i = 0; i < SIDE * SIDE; i++)
            expect_pixel(&s, i % SIDE, i / SIDE, dvec3_from_floats(seamless[i]), 1e-6);
        studio_close(&s);
    }
    brume_context_destroy(context);
}

/* Behind four walls, two meshlets each have a triangle in every square of 16 pixels. The first brings the
 * hierarchical depth up to date. */
Test(visibility, a_meshlet_is_set_up_only_where_it_may_show) {
    studio s = studio_open(64, 64);
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = 64;
    const double walls[4][4] = {{-48, 0, 32, 64}, {32, 0, 32, 64}, {0, 32, 64, 32}, {0, -48, 64, 32}};
    for (int i = 0; i < 4; i++)
        studio_add_card(&s, (dvec3){walls[i][0], walls[i][1], -1}, (dvec3){walls[i][2], 0, 0},
                        (dvec3){0, walls[i][3], 0}, matte(1, 0, 0));
    studio_render(&s);
    const uint64_t of_walls = s.stats.triangles_rasterized;
    for (int layer = 0; layer < 2; layer++) {
        vertex vertices[16 * 3];
        for (int i = 0; i < 16 * 3; i++) {
            const int column = i / 3 % 4, row = i / 12;
            vertices[i] = vertex_at((dvec3){column * 16 - 31 + layer * 7 + (i % 3 == 1) * 7,
                                            row * 16 - 31 + (i % 3 == 2) * 7, -2 - layer});
        }
        studio_add(&s, vertices, 16, matte(0, 1, (float)layer), AFFINE_IDENTITY);
    }
    studio_render(&s);
    expect_pixel(&s, 18, 45, (dvec3){0, 1, 0}, 0);
    expect_pixel(&s, 25, 45, (dvec3){0, 1, 1}, 0);
    cr_expect_leq(s.stats.triangles_rasterized, of_walls + 16 + 1);
    studio_close(&s);
}

Test(visibility, what_is_hidden_or_off_screen_is_not_set_up) {
    studio s = studio_open(64, 64);
    studio_fill_view(&s, 1, matte(1, 0, 0));
    add_soup(&s, (dvec3){0, 0, -50});
    add_soup(&s, (dvec3){500, 0, -50});
    studio_render(&s);
    cr_assert_eq(s.stats.triangles, 98);
    cr_assert_leq(s.stats.triangles_in_view, 50);
    cr_assert_eq(s.stats.triangles_rasterized, 2);
    studio_close(&s);
}
