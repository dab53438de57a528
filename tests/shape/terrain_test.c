#include "shape/scatter.h"
#include "tests/model/fixture.h"

#include <stdlib.h>
#include <string.h>

static terrain *make_terrain(brume_context *context, const terrain_options *options) {
    terrain *ground = NULL;
    brume_error error;
    cr_assert_eq(terrain_create(context, options, &ground, &error), BRUME_OK, "%s", error.message);
    return ground;
}

/* 100 m square: level for x below 0, and then rising at 45 degrees. */
static terrain *make_ramp(void) {
    float map[3] = {0, 0, 1};
    terrain_options options = terrain_defaults();
    options.size[0] = options.size[1] = 100;
    options.height = 50;
    options.resolution = 10;
    options.height_map = brume_image_packed(map, 3, 1, BRUME_FORMAT_FLOAT);
    return make_terrain(test_context(), &options);
}

Test(terrain, a_height_map_spans_it_from_edge_to_edge) {
    terrain *ground = make_ramp();
    const terrain_point level = terrain_sample(ground, -20, 7), slope = terrain_sample(ground, 23, -41);
    cr_expect(level.height == 0 && level.slope == 0);
    cr_expect_float_eq(slope.height, 23, 1e-4);
    cr_expect_float_eq(slope.slope, 45, 1e-4);
    cr_expect_float_eq(slope.normal[0], -sqrt(0.5), 1e-5);
    cr_expect_float_eq(terrain_sample(ground, 999, 999).height, 50, 1e-4);
    terrain_destroy(ground);
}

Test(terrain, samples_lie_on_the_triangles_of_every_patch) {
    terrain_options options = terrain_defaults();
    options.size[1] = 100;
    options.resolution = 130;
    terrain *ground = make_terrain(test_context(), &options);
    cr_assert_eq(terrain_patch_count(ground), 2);
    brume_instance instances[2] = {brume_instance_defaults(), brume_instance_defaults()};
    for (size_t i = 0; i < 2; i++)
        instances[i].mesh = terrain_patch(ground, i);
    brume_scene *scene = scene_of(instances, 2);
    const brume_scene_summary summary = brume_scene_summarize(scene);
    cr_expect_eq(summary.triangles, 3380); /* 130 by 13 cells */
    cr_expect_float_eq(summary.min[1], 0, 1e-3);
    cr_expect_float_eq(summary.max[1], 200, 1e-3);
    for (int i = 0; i < 12; i++) {
        const double x = -490 + 88.3 * i, z = 47 - 8.1 * i;
        const probe seen = probe_scene(scene, (const double[]){x, 300, z}, (const double[]){x, 0, z});
        cr_expect_float_eq(300 - seen.distance, terrain_sample(ground, x, z).height, 0.02);
    }
    brume_scene_destroy(scene);
    terrain_destroy(ground);
}

Test(terrain, the_seed_decides_it_and_the_threads_do_not) {
    brume_context_options one_thread = brume_context_defaults();
    one_thread.threads = 1;
    brume_context *alone = NULL;
    cr_assert_eq(brume_context_create(&one_thread, &alone, NULL), BRUME_OK);
    terrain_options options = terrain_defaults();
    options.resolution = 48;
    terrain *first = make_terrain(alone, &options), *again = make_terrain(test_context(), &options);
    options.seed++;
    terrain *other = make_terrain(alone, &options);
    for (int i = -20; i < 20; i++) {
        cr_expect_eq(terrain_sample(first, 23 * i, 17 * i).height,
                     terrain_sample(again, 23 * i, 17 * i).height);
        cr_expect_neq(terrain_sample(first, 23 * i, 17 * i).height,
                      terrain_sample(other, 23 * i, 17 * i).height);
    }
    terrain_destroy(first);
    terrain_destroy(again);
    terrain_destroy(other);
    brume_context_destroy(alone);
}

Test(terrain, a_valley_crosses_the_origin) {
    terrain_options options = terrain_defaults();
    options.resolution = 32;
    options.valley_depth = 1;
    for (options.seed = 1; options.seed < 5; options.seed++) {
        terrain *ground = make_terrain(test_context(), &options);
        cr_expect_lt(terrain_sample(ground, 0, 0).height, 20);
        cr_expect_gt(terrain_sample(ground, -400, 0).height, 40);
        cr_expect_gt(terrain_sample(ground, 400, 0).height, 40);
        terrain_destroy(ground);
    }
}

Test(terrain, a_border_sinks_the_edges_and_leaves_the_middle) {
    terrain_options options = terrain_defaults();
    options.size[1] = 600;
    options.resolution = 10;
    options.border = 200;
    options.height_map = brume_image_packed(&(float){1}, 1, 1, BRUME_FORMAT_FLOAT);
    terrain *ground = make_terrain(test_context(), &options);
    const double expected[][3] = {{-500, 0, 0},  {500, 100, 0},  {0, 300, 0},     {200, -300, 0},
                                  {400, 0, 100}, {0, -200, 100}, {-400, 200, 50}, {300, 100, 200}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        cr_expect_float_eq(terrain_sample(ground, expected[i][0], expected[i][1]).height, expected[i][2],
                           1e-3);
    terrain_destroy(ground);
}

Test(terrain, bad_options_are_named) {
    terrain_options options = terrain_defaults();
    terrain *ground = NULL;
    brume_error error;
    options.resolution = 100000;
    cr_expect(terrain_create(test_context(), &options, &ground, &error) &&
              strstr(error.message, "resolution"));
    options.resolution = 2;
    options.height_map = brume_image_packed(&(float){NAN}, 1, 1, BRUME_FORMAT_FLOAT);
    cr_expect(terrain_create(test_context(), &options, &ground, &error) && strstr(error.message, "NaN"));
}

Test(scatter, placements_stand_on_the_ground_within_every_limit) {
    terrain *ground = make_ramp();
    scatter_options options = scatter_defaults();
    options.count = 200;
    options.slope[0] = 30;
    options.slope[1] = 60;
    options.height[1] = 20;
    options.z[0] = 10;
    options.align = 1;
    affine *placements = NULL;
    cr_assert_eq(scatter_place(test_context(), ground, &options, &placements, NULL), BRUME_OK);
    for (const affine *placement = placements; placement < placements + options.count; placement++) {
        const dvec3 foot = affine_column(placement, 3), up = affine_column(placement, 1);
        const double scale = dvec3_length(up);
        cr_assert(foot.x >= 0 && foot.x <= 20.001 && fabs(foot.y - foot.x) < 1e-4 && foot.z >= 10 &&
                  foot.z <= 50);
        cr_assert(scale > 0.799 && scale < 1.201 && fabs(up.x + up.y) < 1e-4);
        cr_assert_float_eq(affine_determinant(placement), scale * scale * scale, 1e-9);
    }
    free(placements);
    terrain_destroy(ground);
}

/* Of the 100 squares of 10 m. */
static int count_empty_squares(const terrain *ground, float clumping) {
    scatter_options options = scatter_defaults();
    options.slope[1] = 90;
    options.clumping = clumping;
    options.clump_size = 30;
    affine *placements = NULL;
    cr_assert_eq(scatter_place(test_context(), ground, &options, &placements, NULL), BRUME_OK);
    bool used[10][10] = {0};
    int empty = 100;
    for (const affine *placement = placements; placement < placements + options.count; placement++) {
        bool *square = &used[(int)(placement->rows[0][3] + 50) / 10][(int)(placement->rows[2][3] + 50) / 10];
        empty -= !*square;
        *square = true;
    }
    free(placements);
    return empty;
}

Test(scatter, clumping_leaves_clearings_in_an_even_spread) {
    terrain *ground = make_ramp();
    cr_expect_eq(count_empty_squares(ground, 0), 0);
    cr_expect_gt(count_empty_squares(ground, 1), 10);
    terrain_destroy(ground);
}

Test(scatter, limits_that_leave_no_ground_are_an_error) {
    terrain *ground = make_ramp();
    scatter_options options = scatter_defaults();
    options.height[0] = 60;
    affine *placements = NULL;
    brume_error error;
    cr_expect(scatter_place(test_context(), ground, &options, &placements, &error) &&
              strstr(error.message, "no ground"));
    options.x[0] = 70;
    cr_expect(scatter_place(test_context(), ground, &options, &placements, &error) &&
              strstr(error.message, "x lies off"));
    terrain_destroy(ground);
}
