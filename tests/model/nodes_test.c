#include "tests/model/fixture.h"

#include <math.h>
#include <string.h>

TestSuite(gltf_nodes, .init = gltf_start);

Test(gltf_nodes, transforms_scale_then_turn_then_move_and_parents_come_last) {
    gltf_merge("{'scenes': [{'nodes': [1]}], 'nodes': [{'mesh': 0, 'translation': [1, 0, 0], 'rotation': [0, "
               "0, 0.70710678, 0.70710678], 'scale': [2, 3, 1]},"
               " {'children': [0], 'matrix': [10, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1]}]}");
    EXPECT_BOUNDS(OPEN_GLTF(), -20, 0, 7, 10, 2, 7);
}

Test(gltf_nodes, a_mirrored_node_still_shows_its_front) {
    gltf_merge_item("nodes", 0, "{'scale': [-1, 1, 1]}");
    EXPECT_COLOR(probe_model(OPEN_GLTF(), -0.2, 0.2), 1, 1, 1);
}

Test(gltf_nodes, z_up_turns_z_into_y) {
    gltf_merge_item("nodes", 0, "{'translation': [0, 0, 5]}");
    EXPECT_BOUNDS(open_model(gltf_save(), (brume_model_options){.z_up = true}), 0, 5, -1, 1, 5, 0);
}

Test(gltf_nodes, a_scene_is_chosen_by_the_file_or_by_name_or_number) {
    gltf_merge("{'scene': 1, 'scenes': [{'name': 'low', 'nodes': [0]}, {'nodes': [1]}], 'nodes': [{'mesh': "
               "0}, {'mesh': 0, 'translation': [0, 5, 0]}]}");
    EXPECT_BOUNDS(OPEN_GLTF(), 0, 5, 0, 1, 6, 0);
    EXPECT_BOUNDS(open_model(gltf_save(), (brume_model_options){.scene = "low"}), 0, 0, 0, 1, 1, 0);
    EXPECT_BOUNDS(open_model(gltf_save(), (brume_model_options){.scene = "0"}), 0, 0, 0, 1, 1, 0);
    brume_model *loaded = NULL;
    brume_error error;
    cr_assert_neq(brume_model_load(test_context(), &(brume_model_options){.path = gltf_save(), .scene = "2"},
                                   &loaded, &error),
                  BRUME_OK);
    cr_expect(strstr(error.message, "no scene \"2\"; the file has 0 \"low\", 1"), "%s", error.message);
}

Test(gltf_nodes, gpu_instances_are_placed_in_their_nodes_space) {
    ADD_FLOATS("VEC3", 2, 0, 0, 0, 4, 0, 0);
    ADD_FLOATS("VEC3", 2, 1, 1, 1, 1, 3, 1);
    gltf_merge_item("nodes", 0,
                    "{'scale': [2, 2, 2], 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': "
                    "{'TRANSLATION': 1, 'SCALE': 2}}}}");
    const opened_model *opened = OPEN_GLTF();
    cr_expect_eq(opened->summary.instances, 2);
    EXPECT_BOUNDS(opened, 0, 0, 0, 10, 6, 0);
}

Test(gltf_nodes, a_gpu_instance_out_of_reach_is_blamed_on_its_node) {
    ADD_FLOATS("VEC3", 2, 0, 0, 0, 1e8f, 0, 0);
    gltf_merge_item("nodes", 0,
                    "{'scale': [1e8, 1, 1], 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': "
                    "{'TRANSLATION': 1}}}}");
    expect_bad_model(gltf_save(), "nodes[0]: its transform");
}

Test(gltf_nodes, cameras_come_in_the_files_order_and_look_along_their_nodes_minus_z) {
    gltf_merge("{'scenes': [{'nodes': [0, 1]}], 'nodes': [{'camera': 1}, {'camera': 0, 'translation': [1, 2, "
               "3], 'rotation': [0, 0.70710678, 0, 0.70710678], 'scale': [5, 5, 5]}],"
               " 'cameras': [{'type': 'perspective', 'perspective': {'yfov': 0.785398163, 'znear': 0.5}},"
               " {'type': 'orthographic', 'orthographic': {'xmag': 9, 'ymag': 3, 'znear': 0, 'zfar': 20}}]}");
    const brume_pose *pose = &OPEN_GLTF()->pose;
    cr_assert_eq(pose->camera_count, 2);
    const brume_camera *first = &pose->cameras[0], *second = &pose->cameras[1];
    for (int axis = 0; axis < 3; axis++)
        cr_expect_float_eq(first->look_at[axis], ((double[]){0, 2, 3})[axis], 1e-6);
    cr_expect_float_eq(first->fov, 45, 1e-6);
    cr_expect(first->near_plane == 0.5 && isinf(first->far_plane));
    cr_expect(second->projection == BRUME_PROJECTION_ORTHOGRAPHIC && second->ortho_height == 6 &&
              second->far_plane == 20);
}

static void add_lamps(const char *lights) {
    gltf_merge("{'scenes': [{'nodes': [0, 1, 2]}], 'nodes': [{'mesh': 0},"
               " {'translation': [0.5, 0.5, 10], 'extensions': {'KHR_lights_punctual': {'light': 0}}},"
               " {'rotation': [-0.70710678, 0, 0, 0.70710678], 'extensions': {'KHR_lights_punctual': "
               "{'light': 1}}}]}");
    gltf_merge(lights);
}

Test(gltf_nodes, pi_lux_is_as_bright_as_the_default_sun) {
    add_lamps("{'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'intensity': 31.4159265, "
              "'range': 30, 'spot': {'outerConeAngle': 0.523598776}},"
              " {'type': 'directional', 'intensity': 3.14159265, 'color': [1, 0.5, 0]}]}}}");
    const brume_light *lights = OPEN_GLTF()->pose.lights;
    cr_expect(lights[0].type == BRUME_LIGHT_SPOT && lights[0].range == 30 && lights[0].position[2] == 10);
    cr_expect_float_eq(lights[0].intensity, 10, 1e-4);
    cr_expect_float_eq(lights[0].outer_angle, 30, 1e-4);
    cr_expect_float_eq(lights[1].intensity, 1, 1e-5);
    cr_expect_float_eq(lights[1].direction[1], -1, 1e-5);
    cr_expect_eq(lights[1].color[1], 0.5f);
}

Test(gltf_nodes, lamps_in_physical_units_dim_together_until_the_model_is_not_burnt_out) {
    add_lamps("{'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point', 'intensity': 50000}, "
              "{'type': 'directional', 'intensity': 250}]}}}");
    const brume_light *lights = OPEN_GLTF()->pose.lights;
    cr_expect_float_eq(lights[0].intensity, 100, 1e-3); /* 1 at 10 m */
    cr_expect_float_eq(lights[1].intensity, 0.5, 1e-5); /* half of that lamp's 500 lux */
}

Test(gltf_nodes, a_huge_lamp_with_no_mesh_to_dim_for_is_capped) {
    gltf_merge("{'nodes': [{'extensions': {'KHR_lights_punctual': {'light': 0}}}], "
               "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point', 'intensity': 3e38}]}}}");
    cr_expect_float_eq(OPEN_GLTF()->pose.lights->intensity, 3.18310e8, 1e3); /* 1e9 / pi */
}

Test(gltf_nodes, a_scene_with_nothing_to_draw_warns) {
    gltf_merge("{'scenes': [{'nodes': []}]}");
    cr_expect(strstr(OPEN_GLTF()->warnings, "test.gltf: its scene has no mesh"));
}
