#include "tests/model/fixture.h"

#include <stdio.h>
#include <string.h>

TestSuite(gltf_animation, .init = gltf_start);

/* Accessor 1 holds the times and 2 the values. */
static void animate(int node, const char *path, const char *curve) {
    char json[256];
    snprintf(json, sizeof json,
             "{'animations': [{'channels': [{'sampler': 0, 'target': {'node': %d, 'path': '%s'}}],"
             " 'samplers': [{'input': 1, 'output': 2, 'interpolation': '%s'}]}]}",
             node, path, curve);
    gltf_merge(json);
    OPEN_GLTF();
}

static const opened_model *at(double time) {
    return pose_model((brume_pose_options){.animation = BRUME_ANIMATION_AUTO, .time = time, .loop = false});
}

Test(gltf_animation, linear_keys_blend_and_the_ends_hold_or_loop) {
    ADD_FLOATS("SCALAR", 3, 1, 2, 4);
    ADD_FLOATS("VEC3", 3, 10, 0, 0, 20, 0, 0, 0, 0, 0);
    animate(0, "translation", "LINEAR");
    const double expected[][2] = {{-1, 10}, {1, 10}, {1.5, 15}, {2, 20}, {3.5, 5}, {9, 0}};
    for (size_t i = 0; i < 6; i++)
        cr_expect_float_eq(at(expected[i][0])->summary.min[0], expected[i][1], 1e-4);
    cr_expect_float_eq(
        pose_model((brume_pose_options){.animation = 0, .time = 9.5, .loop = true})->summary.min[0], 15,
        1e-4);
    cr_expect_float_eq(
        pose_model((brume_pose_options){.animation = 0, .time = 4, .loop = true})->summary.min[0], 0, 1e-4);
    cr_expect_eq(at(0)->contents.animation_durations[0], 4);
}

Test(gltf_animation, a_step_is_taken_on_the_frame_of_its_key) {
    ADD_FLOATS("SCALAR", 2, 0, 0.1f); /* as a float, a little over a tenth */
    ADD_FLOATS("VEC3", 2, 1, 1, 1, 3, 3, 3);
    animate(0, "scale", "STEP");
    EXPECT_BOUNDS(at(2.0 / 30), 0, 0, 0, 1, 1, 0);
    EXPECT_BOUNDS(at(3.0 / 30), 0, 0, 0, 3, 3, 0);
}

Test(gltf_animation, cubic_tangents_are_scaled_by_the_time_between_keys) {
    /* x = t^3 from 0 to 2, whose slopes there are 0 and 12. The unused tangents hold 99. */
    ADD_FLOATS("SCALAR", 2, 0, 2);
    ADD_FLOATS("VEC3", 6, 99, 0, 0, 0, 0, 0, 0, 1, 0, 12, 1, 0, 8, 2, 0, 99, 0, 0);
    animate(0, "translation", "CUBICSPLINE");
    EXPECT_BOUNDS(at(1.5), 3.375, 1.5, 0, 4.375, 2.5, 0);
}

Test(gltf_animation, rotations_turn_evenly_the_short_way) {
    ADD_FLOATS("SCALAR", 2, 0, 1);
    ADD_FLOATS("VEC4", 2, 0, 0, 0, 1, 0, 0, -0.8660254f, -0.5f); /* 120 degrees, negated */
    animate(0, "rotation", "LINEAR");
    cr_expect_float_eq(at(0.25)->pose.instances[0].transform[1][0], 0.5, 1e-6); /* the sine of 30 degrees */
}

Test(gltf_animation, morph_weights_come_from_the_mesh_the_node_or_an_animation) {
    ADD_FLOATS("SCALAR", 2, 0, 1);
    ADD_FLOATS("SCALAR", 4, 0, 1, 1, 0);
    ADD_FLOATS("VEC3", 3, 0, 0, 0, 4, 0, 0, 0, 0, 0);
    ADD_FLOATS("VEC3", 3, 0, 0, 0, 0, 0, 0, 0, 8, 0);
    gltf_merge_primitive("{'targets': [{'POSITION': 3}, {'POSITION': 4}]}");
    gltf_merge_item("meshes", 0, "{'weights': [0.5, 0]}");
    EXPECT_BOUNDS(OPEN_GLTF(), 0, 0, 0, 3, 1, 0);
    gltf_merge_item("nodes", 0, "{'weights': [1, 1]}");
    EXPECT_BOUNDS(OPEN_GLTF(), 0, 0, 0, 5, 9, 0);
    animate(0, "weights", "LINEAR");
    EXPECT_BOUNDS(at(0.25), 0, 0, 0, 2, 7, 0);
}

Test(gltf_animation, morphed_colours_stop_at_black_and_white) {
    ADD_FLOATS("VEC3", 3, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f);
    ADD_FLOATS("VEC3", 3, 2, -2, 0, 0, 0, 0, 0, 0, 0);
    gltf_merge_primitive("{'attributes': {'COLOR_0': 1}, 'targets': [{'COLOR_0': 2}]}");
    gltf_merge_item("meshes", 0, "{'weights': [1]}");
    /* Halfway from the first corner, (1, 0, 0.5), to the grey of the others. */
    EXPECT_COLOR(probe_model(OPEN_GLTF(), 0.25, 0.25), 0.75f, 0.25f, 0.5f);
}

static void add_skin(void) {
    ADD_FLOATS("SCALAR", 2, 0, 1);
    ADD_FLOATS("VEC3", 2, 0, 1, 0, 0, 5, 0);
    ADD_BYTES("VEC4", 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 200, 0);
    ADD_FLOATS("VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 0.25f, 0.25f, 0, 0);
    ADD_FLOATS("MAT4", 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0,
               0, -1, 0, 1);
    gltf_merge_primitive("{'attributes': {'JOINTS_0': 3, 'WEIGHTS_0': 4}}");
    gltf_merge(
        "{'scenes': [{'nodes': [0, 1]}], 'skins': [{'joints': [1, 2], 'inverseBindMatrices': 5}], 'nodes': ["
        "{'mesh': 0, 'skin': 0, 'translation': [50, 50, 50]}, {'children': [2], 'translation': [0, 0, 2]}, "
        "{'translation': [0, 1, 0]}]}");
}

Test(gltf_animation, joints_alone_place_a_skinned_mesh) {
    add_skin();
    animate(2, "translation", "LINEAR");
    EXPECT_BOUNDS(at(0), 0, 0, 2, 1, 1, 2);
    EXPECT_BOUNDS(at(1), 0, 0, 2, 1, 3, 2); /* the tip follows the second joint by half of its 4 m */
}

Test(gltf_animation, a_mirrored_figure_still_shows_its_front) {
    add_skin();
    gltf_merge_item("nodes", 0, "{'scale': [-1, 1, 1]}");
    gltf_merge_item("nodes", 1, "{'scale': [-1, 1, 1]}");
    EXPECT_COLOR(probe_model(OPEN_GLTF(), -0.2, 0.2), 1, 1, 1);
}

Test(gltf_animation, a_weighted_joint_must_be_in_the_skin) {
    add_skin();
    gltf_merge_item("skins", 0, "{'joints': [1]}");
    expect_bad_model(gltf_save(), "nodes[0]: its mesh uses joint 1, but its skin has 1 joints");
}

Test(gltf_animation, by_default_all_play_but_those_that_clash_with_an_earlier_one) {
    ADD_FLOATS("SCALAR", 1, 0);
    ADD_FLOATS("VEC3", 1, 2, 2, 2);
    ADD_FLOATS("VEC3", 1, 7, 7, 7);
    gltf_merge("{'animations': ["
               "{'name': 'walk', 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}], "
               "'samplers': [{'input': 1, 'output': 2}]},"
               "{'name': 'run', 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}], "
               "'samplers': [{'input': 1, 'output': 3}]},"
               "{'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}}], 'samplers': "
               "[{'input': 1, 'output': 2}]}]}");
    const brume_model *loaded = OPEN_GLTF()->loaded;
    EXPECT_BOUNDS(at(0), 2, 2, 2, 4, 4, 2);
    brume_pose_options moment = {0};
    cr_assert_eq(brume_model_find_animation(loaded, "run", &moment.animation, NULL), BRUME_OK);
    EXPECT_BOUNDS(pose_model(moment), 7, 7, 7, 8, 8, 7);
    cr_assert_eq(brume_model_find_animation(loaded, "none", &moment.animation, NULL), BRUME_OK);
    EXPECT_BOUNDS(pose_model(moment), 0, 0, 0, 1, 1, 0);
    brume_error error;
    cr_assert_neq(brume_model_find_animation(loaded, "fly", &moment.animation, &error), BRUME_OK);
    cr_expect(strstr(error.message, "0 \"walk\", 1 \"run\", 2"), "%s", error.message);
}

Test(gltf_animation, keys_must_rise_and_match_their_values) {
    ADD_FLOATS("SCALAR", 2, 1, 0);
    ADD_FLOATS("VEC3", 2, 0, 0, 0, 0, 0, 0);
    gltf_merge("{'animations': [{'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}}], "
               "'samplers': [{'input': 1, 'output': 2}]}]}");
    expect_bad_model(gltf_save(), "animations[0].samplers[0].input: the times must rise");
    gltf_merge_item("accessors", 1, "{'count': 1}");
    expect_bad_model(gltf_save(), "output: has 2 elements, but its keys need 1");
}
