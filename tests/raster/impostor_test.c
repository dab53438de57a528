/* Impostors, against the meshes that they stand for. */
#include "raster/ceiling.h"
#include "shape/shape.h"
#include "tests/render/studio.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 96,
    CROWD = 40000 /* enough for impostors of 20 pixels */
};

/* A metre is a pixel at z = 0. */
static studio open_stage(double fov) {
    studio s = studio_open(SIDE, SIDE);
    s.view.camera.projection = fov > 0 ? BRUME_PROJECTION_PERSPECTIVE : BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = SIDE;
    s.view.camera.fov = fov > 0 ? fov : 45;
    studio_aim(&s, (dvec3){0, 0, SIDE / 2.0 / tan(s.view.camera.fov * PI / 360)}, (dvec3){0});
    s.view.transparent = true;
    return s;
}

static void add_copy(studio *s, const brume_mesh *mesh, uint32_t material, affine transform) {
    brume_instance copy = {.mesh = mesh, .material = material, .id = (uint32_t)s->instances.count + 1};
    memcpy(copy.transform, transform.rows, sizeof copy.transform);
    cr_assert(LIST_PUSH(&s->instances, copy));
}

/* Where no camera looks, and no shadow falls from. */
static void make_crowd(studio *s, const brume_mesh *mesh, uint32_t material) {
    for (int i = 0; i < CROWD; i++)
        add_copy(s, mesh, material,
                 (affine){{{1, 0, 0, -2000 - i % 200}, {0, 1, 0, -(i - i % 200) / 200.0}, {0, 0, 1, 0}}});
}

/* The cube from 0 to 1, or its first faces. A point's colour is its position. */
static const brume_mesh *add_cube(studio *s, int faces, int cuts, brume_material material) {
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    const int count = faces * cuts * cuts * 6;
    vertex *vertices = allocate((size_t)count, sizeof *vertices);
    for (int i = 0; i < count; i++) {
        const int face = i / (6 * cuts * cuts), cell = i / 6 % (cuts * cuts), axis = (face / 2 + 2) % 3,
                  *corner = corners[face % 2 ? 5 - i % 6 : i % 6], u = cell % cuts + corner[0],
                  v = cell / cuts + corner[1];
        double at[3];
        at[axis] = 1 - face % 2;
        at[(axis + 1) % 3] = (double)u / cuts;
        at[(axis + 2) % 3] = (double)v / cuts;
        vertices[i] = vertex_at(dvec3_from(at));
        memcpy(vertices[i].color, vertices[i].position, sizeof vertices[i].position);
        memcpy(vertices[i].uv, vertices[i].position, sizeof vertices[i].uv);
    }
    studio_add(s, vertices, (size_t)count / 3, material, AFFINE_IDENTITY);
    free(vertices);
    return s->instances.items[--s->instances.count].mesh;
}

/* Turned any way, stretched, sheared, and mirrored half of the time. No edge is longer than `size`. */
static affine toss(studio *s, dvec3 center, double size) {
    const dvec3 a = dvec3_normalize(studio_random_point(s, 1)),
                b = dvec3_normalize(dvec3_cross(a, studio_random_point(s, 1))),
                c = dvec3_scale(dvec3_cross(a, b), studio_random(s, 0, 1) < 0.5 ? -1 : 1);
    const dvec3 x = dvec3_scale(a, size), y = dvec3_scale(b, size * studio_random(s, 0.6, 1)),
                z = dvec3_scale(dvec3_add(c, dvec3_scale(a, 0.2)), size * studio_random(s, 0.6, 0.95)),
                corner = dvec3_sub(center, dvec3_scale(dvec3_add(x, dvec3_add(y, z)), 0.5));
    return (affine){{{x.x, y.x, z.x, corner.x}, {x.y, y.y, z.y, corner.y}, {x.z, y.z, z.z, corner.z}}};
}

static affine placement_of(const brume_instance *instance) {
    affine m;
    memcpy(m.rows, instance->transform, sizeof m.rows);
    return m;
}

/* The depth at which a ray enters a cube, or infinity. Each pair of faces is a slab. */
static double enter_cube(const affine *m, ray r) {
    double enter = -INFINITY, leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const dvec3 normal =
            dvec3_scale(dvec3_cross(affine_column(m, (axis + 1) % 3), affine_column(m, (axis + 2) % 3)),
                        1 / affine_determinant(m));
        const double from = dvec3_dot(normal, dvec3_sub(r.origin, affine_column(m, 3))),
                     speed = dvec3_dot(normal, r.direction);
        enter = fmax(enter, fmin(-from / speed, (1 - from) / speed));
        leave = fmin(leave, fmax(-from / speed, (1 - from) / speed));
    }
    return enter < leave ? enter : INFINITY;
}

typedef struct sighting {
    double off;   /* in pixels, from the pixel's centre to the point that its colour names */
    double depth; /* of that point */
    dvec3 own;
} sighting;

static sighting sighting_at(const studio *s, const affine *m, int x, int y) {
    const dvec3 own = dvec3_from_floats(studio_pixel(s, x, y)), point = affine_point(m, own);
    const double depth = s->view.camera.position[2] - point.z,
                 scale = s->view.camera.projection == BRUME_PROJECTION_PERSPECTIVE
                             ? s->view.camera.position[2] / depth
                             : 1;
    return (sighting){
        hypot(SIDE / 2.0 + point.x * scale - (x + 0.5), SIDE / 2.0 - point.y * scale - (y + 0.5)), depth,
        own};
}

static void render_ids(studio *s, uint32_t ids[SIDE * SIDE]) {
    const brume_output output = {.type = BRUME_OUTPUT_IDS,
                                 .image = brume_image_packed(ids, SIDE, SIDE, BRUME_FORMAT_UINT32)};
    studio_render_into(s, &(brume_target){.outputs = &output, .output_count = 1});
    studio_render(s);
}

/* Whether all rays that pass `reach` pixels from this one hit the cube, or with `hit` false, whether none
 * does. */
static bool is_surrounded(const studio *s, const affine *m, int x, int y, double reach, bool hit) {
    for (int angle = 0; angle < 360; angle += 15)
        if (isinf(enter_cube(m, studio_ray(s, x + 0.5 + reach * cos_degrees(angle),
                                           y + 0.5 + reach * sin_degrees(angle)))) == hit)
            return false;
    return true;
}

/* Each cube keeps to a square of its own. Returns the greatest error. */
static double check_cubes(studio *s, int across, double size) {
    static uint32_t ids[SIDE * SIDE];
    render_ids(s, ids);
    double worst = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE, square = y * across / SIDE * across + x * across / SIDE;
        const affine m = placement_of(&s->instances.items[CROWD + square]);
        cr_assert_eq(ids[i], s->color[i][3] > 0 ? (uint32_t)(CROWD + square + 1) : 0, "at %d, %d", x, y);
        if (!ids[i]) {
            cr_assert(!is_surrounded(s, &m, x, y, s->view.detail, true), "a hole at %d, %d", x, y);
            continue;
        }
        const sighting seen = sighting_at(s, &m, x, y);
        worst = fmax(seen.off, worst);
        cr_assert_float_eq(s->depth[i], seen.depth, s->view.detail + size / 50, "%g for %g at %d, %d",
                           s->depth[i], seen.depth, x, y);
        if (is_surrounded(s, &m, x, y, size / 4, true))
            cr_assert_float_eq(seen.depth, enter_cube(&m, studio_ray(s, x + 0.5, y + 0.5)), size / 4,
                               "a far face at %d, %d", x, y);
    }
    return worst;
}

Test(impostor, shows_the_surface_within_the_detail) {
    static const struct {
        double fov, size, detail;
    } cases[] = {{0, 12, 0.5}, {0, 5, 0.25}, {0, 11, 1}, {10, 7, 0.5}, {50, 5, 0.75}, {90, 5, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        studio s = open_stage(cases[i].fov);
        s.view.detail = (float)cases[i].detail;
        const brume_mesh *cube = add_cube(&s, 6, 8, matte(1, 1, 1));
        make_crowd(&s, cube, 0);
        double worst = 0;
        for (int round = 0; round < 4; round++) {
            s.instances.count = CROWD;
            for (int k = 0; k < 16; k++) {
                const int column = k % 4, row = k / 4;
                const dvec3 center = {(column - 1.5) * SIDE / 4, (1.5 - row) * SIDE / 4, 0};
                add_copy(&s, cube, 0,
                         toss(&s, dvec3_add(center, studio_random_point(&s, 0.5)), cases[i].size));
            }
            worst = fmax(check_cubes(&s, 4, cases[i].size), worst);
            cr_expect_eq(s.stats.triangles_rasterized, 0, "case %zu drew meshes", i);
        }
        cr_expect_leq(worst, cases[i].detail, "%g in case %zu", worst, i);
        studio_close(&s);
    }
}

/* The rays through a large thing are far from parallel. */
Test(impostor, allows_for_perspective) {
    studio s = open_stage(30);
    s.view.detail = 1;
    const brume_mesh *cube = add_cube(&s, 6, 8, matte(1, 1, 1));
    make_crowd(&s, cube, 0);
    int impostors = 0;
    for (int size = 10; size < 28; size++) {
        s.instances.count = CROWD;
        add_copy(&s, cube, 0, toss(&s, (dvec3){0}, size));
        cr_expect_leq(check_cubes(&s, 1, size), s.view.detail, "at %d pixels", size);
        impostors += s.stats.triangles_rasterized == 0;
    }
    cr_expect_gt(impostors, 2);
    studio_close(&s);
}

/* So many show in a tile that its draws are numbered afresh. The coarsest impostor has 16 cells along an
 * edge. */
Test(impostor, specks_keep_their_own_points_in_a_full_tile) {
    static uint32_t ids[SIDE * SIDE];
    const double size = 0.3;
    studio s = open_stage(0);
    s.view.detail = 0.5F;
    const brume_mesh *cube = add_cube(&s, 6, 2, matte(1, 1, 1));
    for (int i = 0; i < 200000; i++)
        add_copy(&s, cube, 0, toss(&s, dvec3_add((dvec3){-16, 16, 0}, studio_random_point(&s, 32)), size));
    render_ids(&s, ids);
    int shown = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        if (!ids[i])
            continue;
        const affine m = placement_of(&s.instances.items[ids[i] - 1]);
        cr_assert_leq(sighting_at(&s, &m, i % SIDE, i / SIDE).off, size * 1.7 / 16, "at pixel %d", i);
        shown++;
    }
    cr_expect_gt(shown, 3500);
    cr_expect_eq(s.stats.triangles_rasterized, 0);
    studio_close(&s);
}

typedef struct totals {
    double cover, light;
    uint64_t triangles;
} totals;

static totals render_at(studio *s, float detail) {
    s->view.detail = detail;
    studio_render(s);
    totals sum = {.triangles = s->stats.triangles_rasterized};
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        sum.cover += s->color[i][3];
        sum.light += s->color[i][1] * s->color[i][3];
    }
    return sum;
}

static void expect_like_the_meshes(studio *s, double tolerance, const char *what) {
    const totals exact = render_at(s, 0), simple = render_at(s, 0.5F);
    cr_expect_lt(simple.triangles, exact.triangles / 4, "%s", what);
    cr_expect_float_eq(simple.cover / exact.cover, 1, tolerance, "%s: %g of the cover", what,
                       simple.cover / exact.cover);
    cr_expect_float_eq(simple.light / exact.light, 1, tolerance, "%s: %g of the light", what,
                       simple.light / exact.light);
}

/* Conifers from above, which shade each other. */
static studio open_forest(double size, int count) {
    studio s = open_stage(20);
    brume_mesh *tree = NULL;
    cr_assert_eq(shape_create(SHAPE_CONIFER, 10, &tree, NULL), BRUME_OK);
    cr_assert(LIST_PUSH(&s.meshes, tree) && LIST_PUSH(&s.materials, matte(1, 1, 1)));
    s.view.samples = 4;
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.sun.shadows = true;
    memcpy(s.view.sun.direction, (float[]){1, 1, 0.5F}, sizeof s.view.sun.direction);
    studio_aim(&s, (dvec3){0, 160, 220}, (dvec3){0});
    make_crowd(&s, tree, 0);
    for (int i = 0; i < count; i++) {
        const double turn = studio_random(&s, 0, 360), c = size * cos_degrees(turn),
                     n = size * sin_degrees(turn);
        const dvec3 at = studio_random_point(&s, 40);
        add_copy(&s, tree, 0, (affine){{{c, 0, n, at.x}, {0, size, 0, 0}, {-n, 0, c, at.z}}});
    }
    return s;
}

Test(impostor, a_forest_keeps_its_cover_and_light) {
    static const struct {
        const char *name;
        double size;
        int count;
    } cases[] = {
        {"specks", 0.4, 60000}, {"small trees", 4, 500}, {"large trees", 11, 80}, {"a canopy", 11, 5000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        studio s = open_forest(cases[i].size, cases[i].count);
        expect_like_the_meshes(&s, 0.02, cases[i].name);
        studio_close(&s);
    }
}

Test(impostor, is_the_same_everywhere) {
    studio s = open_forest(4, 1500);
    const brume_mesh *cube = add_cube(&s, 6, 4, matte(1, 0.5F, 0));
    make_crowd(&s, cube, 1);
    for (int i = 0; i < 60; i++)
        add_copy(&s, cube, 1, toss(&s, studio_random_point(&s, 40), studio_random(&s, 0.2, 14)));
    s.view.detail = 0.5F;
    expect_same_everywhere(&s, "four samples");
    s.view.samples = 1;
    expect_same_everywhere(&s, "one sample");
    studio_close(&s);
}

/* One mesh under three materials, which must not share their impostors. */
Test(impostor, keeps_a_material_s_holes_and_sides) {
    studio s = open_stage(0);
    s.view.samples = 4;
    uint8_t texels[32][32][4];
    memset(texels, 255, sizeof texels);
    for (int i = 0; i < 32 * 16; i++)
        texels[8 + i / 32][i % 32][3] = 0;
    brume_material both = matte(1, 1, 1), holed = both;
    both.double_sided = true;
    holed.alpha_mode = BRUME_ALPHA_MASK;
    holed.color_map.texture = studio_texture(&s, brume_texture_defaults(), texels, 32, 32);
    const brume_mesh *sheet = add_cube(&s, 1, 12, matte(1, 1, 1));
    cr_assert(LIST_PUSH(&s.materials, both) && LIST_PUSH(&s.materials, holed));
    for (uint32_t material = 0; material < 3; material++)
        make_crowd(&s, sheet, material);
    for (uint32_t material = 0; material < 3; material++) {
        s.instances.count = (size_t)3 * CROWD;
        for (int i = 0; i < 300; i++)
            add_copy(&s, sheet, material, toss(&s, studio_random_point(&s, 40), 5));
        expect_like_the_meshes(&s, 0.02, (const char *[]){"one side", "two sides", "holes"}[material]);
    }
    studio_close(&s);
}

Test(impostor, casts_the_shadow_of_a_face_that_is_turned_away) {
    studio s = open_stage(0);
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.sun.shadows = true;
    memcpy(s.view.sun.direction, (float[]){0, 0, 1}, sizeof s.view.sun.direction);
    const brume_mesh *sheet = add_cube(&s, 1, 12, matte(1, 1, 1));
    studio_add_card(&s, (dvec3){0}, (dvec3){SIDE, 0, 0}, (dvec3){0, SIDE, 0}, matte(1, 1, 1));
    make_crowd(&s, sheet, 0);
    for (int i = 0; i < 600; i++) /* behind the camera */
        add_copy(&s, sheet, 0, toss(&s, dvec3_add(studio_random_point(&s, 40), (dvec3){0, 0, 200}), 5));
    const totals exact = render_at(&s, 0), simple = render_at(&s, 0.5F);
    cr_expect_neq(simple.light, exact.light);
    cr_expect_float_eq(simple.light / exact.light, 1, 0.02, "%g of %g", simple.light, exact.light);
    studio_close(&s);
}

/* The far plane is a wall at a known depth. What an impostor has in front of it must all show. */
Test(impostor, loses_no_sample_beside_what_hides_it) {
    static float whole[SIDE * SIDE];
    studio s = open_forest(1, 0);
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.sun.shadows = false;
    s.view.detail = 0.5F;
    studio_aim(&s, (dvec3){0, 0, 100}, (dvec3){0});
    const brume_mesh *meshes[] = {s.meshes.items[0], add_cube(&s, 6, 4, matte(1, 1, 1))};
    make_crowd(&s, meshes[1], 0);
    for (int i = 0; i < 25000; i++) {
        const dvec3 at = studio_random_point(&s, 46);
        const affine tossed = toss(&s, (dvec3){at.x, at.y, at.z / 200}, i < 200 ? 4 : 0.5),
                     head_on = {{{0.8, 0, 0, at.x}, {0, 0, -0.8, at.y}, {0, 0.8, 0, at.z / 200}}};
        add_copy(&s, meshes[i < 200], 0, i < 20000 ? tossed : head_on);
    }
    studio_render(&s);
    memcpy(whole, s.depth, sizeof whole);
    for (int step = -4; step < 4; step++) {
        s.view.camera.far_plane = 100 + step / 8.0;
        studio_render(&s);
        for (int i = 0; i < SIDE * SIDE; i++)
            cr_assert_eq(s.depth[i], whole[i] < s.view.camera.far_plane ? whole[i] : INFINITY, "at pixel %d",
                         i);
    }
    cr_expect_eq(s.stats.triangles_rasterized, 0);
    studio_close(&s);
}

Test(impostor, is_under_its_roof_and_touches_it) {
    enum {
        WIDTH = 37,
        HEIGHT = 22
    };
    studio s = {.seed = 1};
    for (int round = 0; round < 20; round++) {
        impostor *made = allocate_zeroed(1, sizeof *made + (size_t)40 * 24);
        made->frame = (impostor_frame){.width = WIDTH, .height = HEIGHT};
        const dvec3 slope = studio_random_point(&s, 2);
        for (int y = 1; y < HEIGHT - 1; y++)
            for (int x = 1; x < WIDTH - 1; x++)
                made->heights[IMPOSTOR_INDEX(x, y, WIDTH)] =
                    (uint8_t)(120 + slope.x * x + slope.y * y + studio_random(&s, 0, 9));
        ceiling_fit(made);
        double gap = INFINITY;
        for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
            const int x = i / 4 % WIDTH, y = i / 4 / WIDTH,
                      height = made->heights[IMPOSTOR_INDEX(x, y, WIDTH)];
            const float *roof = made->frame.roof;
            if (height)
                gap = fmin(roof[0] * (x + (i & 1)) + roof[1] * (y + (i >> 1 & 1)) + roof[2] - height, gap);
        }
        cr_expect(gap > 0 && gap < 1, "%g", gap);
        cr_expect_float_eq(made->frame.roof[0], slope.x, 0.5);
        cr_expect_float_eq(made->frame.roof[1], slope.y, 0.75);
        free(made);
    }
}

/* Small cubes, which no simpler version stands for. */
static studio open_layer(double z) {
    studio s = open_stage(0);
    brume_material both = matte(1, 1, 1);
    both.double_sided = both.unlit = true;
    s.view.samples = 4;
    const brume_mesh *cube = add_cube(&s, 6, 2, both);
    make_crowd(&s, cube, 0);
    for (int i = 0; i < 200; i++) {
        const dvec3 at = studio_random_point(&s, 40);
        add_copy(&s, cube, 0, toss(&s, (dvec3){at.x, at.y, z}, 4.5));
    }
    return s;
}

/* It faces the camera, at z = 0. */
static void add_mirror(studio *s) {
    brume_material mirror = matte(1, 1, 1);
    mirror.reflect = true;
    mirror.metallic = 1;
    mirror.roughness = 0;
    studio_add_card(s, (dvec3){0}, (dvec3){SIDE, 0, 0}, (dvec3){0, SIDE, 0}, mirror);
    s->view.shading = BRUME_SHADING_PBR;
}

Test(impostor, favours_no_side_of_a_box) {
    studio s = open_layer(0);
    expect_like_the_meshes(&s, 0.007, "boxes");
    studio_close(&s);
}

Test(impostor, shows_in_a_mirror) {
    studio s = open_layer(200); /* behind the camera */
    add_mirror(&s);
    const totals exact = render_at(&s, 0), simple = render_at(&s, 0.5F);
    cr_expect_gt(exact.light, 1000);
    cr_expect_neq(simple.light, exact.light);
    cr_expect_float_eq(simple.light / exact.light, 1, 0.02, "%g of %g", simple.light, exact.light);
    studio_close(&s);
}

Test(impostor, does_not_stand_for_what_the_near_plane_or_a_mirror_cuts) {
    for (int mirror = 0; mirror < 2; mirror++) {
        studio s = open_layer(0);
        if (mirror)
            add_mirror(&s);
        else
            s.view.camera.near_plane = s.view.camera.position[2];
        const totals exact = render_at(&s, 0), simple = render_at(&s, 0.5F);
        cr_expect_gt(exact.light, 1000);
        cr_expect_float_eq(simple.light / exact.light, 1, mirror ? 0.02 : 0, "%g of %g", simple.light,
                           exact.light);
        studio_close(&s);
    }
}
