/* Scenes that are very deep, very full or past the limit. */
#include "tests/render/studio.h"

#include <stdlib.h>
#include <string.h>

Test(scale, the_moon_changes_nothing_in_the_foreground) {
    enum {
        WIDTH = 96,
        HEIGHT = 64
    };
    static float before[WIDTH * HEIGHT][4];
    studio s = studio_open(WIDTH, HEIGHT);
    studio_add_card(&s, (dvec3){0}, (dvec3){20, 0, 0}, (dvec3){0, 0, -20}, matte(0.5F, 0.6F, 0.4F));
    studio_add_box(&s, (dvec3){0, 1, 0}, (dvec3){0.5, 1, 0.5}, matte(0.7F, 0.3F, 0.2F));
    studio_aim(&s, (dvec3){0, 3, 10}, (dvec3){0, 1.5, 0});
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.sun.shadows = true;
    studio_render(&s);
    memcpy(before, s.color, sizeof before);
    studio_add_ball(&s, (dvec3){0, 1e8, -3.8e8}, 2e7, matte(1, 1, 1));
    studio_render(&s);
    int moon = 0, ground = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        moon += isfinite(s.depth[i]) && s.depth[i] > 1e8;
        ground += s.depth[i] < 100;
        if (s.depth[i] < 100)
            expect_pixel(&s, i % WIDTH, i / WIDTH, dvec3_from_floats(before[i]), 0);
    }
    cr_assert(moon > 10 && ground > WIDTH * HEIGHT / 3, "%d and %d pixels", moon, ground);
    studio_close(&s);
}

/* A tile's list of draws fills up, and those that do not show are forgotten. */
Test(scale, a_tile_holds_any_number_of_instances) {
    enum {
        SIDE = 32,
        LAYERS = 40
    };
    studio s = studio_open(SIDE, SIDE);
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = SIDE;
    /* One triangle covers a pixel's centre, and one with no area widens the box to a block. */
    const vertex corners[6] = {vertex_at((dvec3){-0.3, -0.3, 0}), vertex_at((dvec3){0.3, -0.3, 0}),
                               vertex_at((dvec3){0, 0.3, 0}),     vertex_at((dvec3){-3, -3, 0}),
                               vertex_at((dvec3){3, 3, 0}),       vertex_at((dvec3){3, 3, 0})};
    studio_add(&s, corners, 2, matte(1, 0, 0), AFFINE_IDENTITY);
    cr_assert(LIST_PUSH(&s.materials, matte(0, 1, 0)));
    brume_instance speck = s.instances.items[--s.instances.count];
    for (int i = 0; i < SIDE * SIDE * LAYERS; i++) {
        const int x = i % SIDE, y = i / SIDE % SIDE, layer = i / (SIDE * SIDE);
        if (x % 4 == 0 && y % 4 == 0 && layer < LAYERS - 1) /* a hole in each block, so that none is culled */
            continue;
        speck.transform[0][3] = x + 0.5 - SIDE / 2.0;
        speck.transform[1][3] = SIDE / 2.0 - y - 0.5;
        speck.transform[2][3] = -1 - layer;
        speck.material = (uint32_t)(x + layer) % 2;
        cr_assert(LIST_PUSH(&s.instances, speck));
    }
    studio_render(&s);
    cr_assert_gt(s.stats.triangles_rasterized, 32768);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE, y = i / SIDE, layer = x % 4 == 0 && y % 4 == 0 ? LAYERS - 1 : 0;
        expect_pixel(&s, x, y, (x + layer) % 2 ? (dvec3){0, 1, 0} : (dvec3){1, 0, 0}, 0);
    }
    studio_close(&s);
}

/* Loose triangles fill a meshlet with 21. */
Test(scale, many_instances_of_a_few_meshlets_are_each_drawn_whole) {
    enum {
        SIZE = 64
    };
    studio s = studio_open(SIZE, SIZE);
    studio_fill_view(&s, 2, matte(0, 0, 0));
    for (int32_t y = 0; y < SIZE; y++) {
        vertex corners[SIZE][3];
        for (int32_t x = 0; x <= y; x++) {
            for (int k = 0; k < 3; k++) {
                const ray r = studio_ray(&s, x + (k == 2 ? 1.2 : 0.2), y + (k == 1 ? 1.2 : 0.2));
                corners[x][k] = vertex_at(dvec3_add(r.origin, r.direction));
            }
        }
        studio_add(&s, corners[0], (size_t)y + 1, matte(1, 1, 1), AFFINE_IDENTITY);
    }
    studio_render(&s);
    for (int32_t y = 0; y < SIZE; y++)
        for (int32_t x = 0; x < SIZE; x++)
            expect_pixel(&s, x, y, (dvec3){x <= y, x <= y, x <= y}, 0);
    studio_close(&s);
}

Test(scale, panes_are_drawn_once_for_each_255_of_them) {
    for (int panes = 250; panes <= 500; panes += 250) {
        studio s = studio_open(8, 4);
        double red = 0, passing = 1;
        for (int i = 0; i < panes; i++) {
            brume_material pane = matte((float)(i % 3) / 2, 1, 0);
            pane.color[3] = 0.005F;
            pane.alpha_mode = BRUME_ALPHA_BLEND;
            studio_fill_view(&s, 1 + i, pane);
            red += passing * 0.005 * (i % 3) / 2;
            passing *= 0.995;
        }
        studio_render(&s);
        expect_pixel(&s, 5, 2, (dvec3){red, 1 - passing, 0}, 1e-4);
        cr_assert_eq(s.stats.triangles_rasterized, (uint64_t)(2 * panes * (panes / 250)));
        studio_close(&s);
    }
}

Test(scale, a_scene_past_the_triangle_limit_is_refused_by_name) {
    enum {
        TRIANGLES = 250000,
        COPIES = BRUME_MAX_SCENE_TRIANGLES / TRIANGLES + 1
    };
    uint32_t *indices = allocate_zeroed((size_t)3 * TRIANGLES, sizeof *indices);
    const brume_mesh_options point = {
        .vertex_count = 1, .positions = {(float[3]){0}, 0}, .triangle_count = TRIANGLES, .indices = indices};
    brume_mesh *mesh = NULL;
    cr_assert_eq(brume_mesh_create(&point, &mesh, NULL), BRUME_OK);
    brume_instance *instances = allocate_zeroed(COPIES, sizeof *instances);
    for (size_t i = 0; i < COPIES; i++)
        instances[i].mesh = mesh;
    const brume_material material = brume_material_defaults();
    const brume_scene_options options = {instances, COPIES, &material, .material_count = 1};
    brume_scene *scene = NULL;
    brume_error error;
    cr_assert_eq(brume_scene_create(&options, &scene, &error), BRUME_ERROR_LIMIT);
    cr_assert(strstr(error.message, "100000250000 triangles") && strstr(error.message, "100 billion"), "%s",
              error.message);
    brume_mesh_destroy(mesh);
    free(instances);
    free(indices);
}

Test(scale, a_meshlet_counts_as_in_view_once_however_many_tiles_it_touches) {
    studio s = studio_open(200, 150);
    studio_add_box(&s, (dvec3){0, 0, -4}, (dvec3){1, 1, 1}, matte(1, 1, 1));
    studio_add_card(&s, (dvec3){0, 0, -2.9}, (dvec3){1, 0, 0}, (dvec3){0, 1, 0}, matte(1, 1, 1));
    studio_render(&s);
    cr_assert(s.stats.triangles_in_view >= 2 && s.stats.triangles_in_view <= s.stats.triangles);
    cr_assert_gt(s.stats.triangles_rasterized, 6);
    studio_close(&s);
}
