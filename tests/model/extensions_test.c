#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <meshoptimizer.h>
#include <string.h>

TestSuite(gltf_extension, .init = gltf_start);

Test(gltf_extension, only_one_that_the_shape_needs_is_a_reason_to_refuse) {
    gltf_merge(
        "{'extensionsRequired': ['KHR_xmp_json_ld', 'EXT_structural_metadata', 'KHR_materials_sheen']}");
    expect_warning(OPEN_GLTF(), NULL);
    gltf_merge("{'extensionsUsed': ['KHR_materials_volume', 'ACME_gears'], "
               "'extensionsRequired': ['KHR_materials_volume', 'KHR_materials_iridescence']}");
    expect_warning(OPEN_GLTF(), "ignores KHR_materials_volume, ACME_gears, KHR_materials_iridescence");
    gltf_merge("{'extensionsRequired': ['KHR_mesh_quantization', 'ACME_gears']}");
    cr_expect_eq(expect_bad_model(gltf_save(), "required extension ACME_gears"), BRUME_ERROR_UNSUPPORTED);
}

Test(gltf_extension, a_basis_texture_gives_way_to_its_fallback_or_is_left_out) {
    save_png("model/red.png", 1, 1, (const uint8_t[]){255, 0, 0, 255});
    ADD_FLOATS("VEC2", 3, 0, 0, 1, 0, 0, 1);
    gltf_merge_primitive("{'material': 0, 'attributes': {'TEXCOORD_0': 1}}");
    gltf_merge("{'extensionsRequired': ['KHR_texture_basisu'], 'images': [{'uri': 'a.ktx2'}, {'uri': "
               "'red.png'}], 'textures': [{'extensions': {'KHR_texture_basisu': {'source': 0}}}], "
               "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]}");
    const opened_model *opened = OPEN_GLTF();
    expect_warning(opened, "Basis");
    EXPECT_COLOR(probe_model(opened, 0.2, 0.2), 1, 1, 1);
    gltf_merge_item("textures", 0, "{'source': 1}");
    expect_warning(opened = OPEN_GLTF(), NULL);
    EXPECT_COLOR(probe_model(opened, 0.2, 0.2), 1, 0, 0);
}

Test(gltf_extension, a_variant_is_chosen_by_name_or_index) {
    gltf_merge(
        "{'extensions': {'KHR_materials_variants': {'variants': [{'name': 'plain'}, {'name': 'sea'}]}},"
        " 'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 1]}},"
        " {'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 1, 1]}}]}");
    gltf_merge_primitive("{'material': 0, 'extensions': {'KHR_materials_variants': {'mappings': "
                         "[{'material': 1, 'variants': [1]}]}}}");
    EXPECT_COLOR(probe_model(OPEN_GLTF(), 0.2, 0.2), 1, 0, 0);
    EXPECT_COLOR(probe_model(open_model(gltf_save(), (brume_model_options){.variant = "sea"}), 0.2, 0.2), 0,
                 0, 1);
    EXPECT_COLOR(probe_model(open_model(gltf_save(), (brume_model_options){.variant = "0"}), 0.2, 0.2), 1, 0,
                 0);
    brume_model *model;
    brume_error error;
    const brume_model_options options = {.path = gltf_save(), .variant = "sky"};
    cr_expect_eq(brume_model_load(test_context(), &options, &model, &error), BRUME_ERROR_INVALID);
    cr_expect(strstr(error.message, "0 \"plain\", 1 \"sea\""), "%s", error.message);
}

Test(gltf_extension, a_hidden_node_hides_its_children) {
    gltf_merge("{'scenes': [{'nodes': [0, 1]}], 'nodes': [{'mesh': 0}, {'mesh': 0, 'children': [2], "
               "'extensions': {'KHR_node_visibility': {'visible': false}}}, {'mesh': 0, "
               "'extensions': {'KHR_node_visibility': {'visible': true}}}]}");
    cr_expect_eq(OPEN_GLTF()->pose.instance_count, 1);
    gltf_merge_item("nodes", 1, "{'extensions': {'KHR_node_visibility': {'visible': true}}}");
    cr_expect_eq(OPEN_GLTF()->pose.instance_count, 3);
}

Test(gltf_extension, meshopt_of_a_later_version_is_read_or_refused_by_name) {
#if MESHOPTIMIZER_VERSION >= 230
    cr_expect_gt(OPEN_FILE("pack_cz.glb")->summary.triangles, 0);
#else
    cr_expect_eq(expect_bad_model(MODEL_FILE("pack_cz.glb"), "meshoptimizer"), BRUME_ERROR_UNSUPPORTED);
#endif
}

#ifdef HAVE_DRACO

/* The square from (0 0 0) to (2 2 0) in green, whose colours are normalized bytes, from Draco's encoder. */
Test(gltf_extension, draco_primitives_are_decoded_with_their_attributes) {
    gltf_start();
    gltf_merge("{'extensionsRequired': ['KHR_draco_mesh_compression'], 'bufferViews': [{'buffer': 0, "
               "'byteLength': 108}],"
               " 'buffers': [{'byteLength': 108, 'uri': "
               "'data:;base64,RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/"
               "wAAAAAAAQAJAwAAAgECAgMAAQEBAQEAAwMBMAEQAwAogpgAAAAAAP8AAAAAAAAAAAAAAAAAAAAAAABACAEBAQACAwFAAQ"
               "ACAAAAAAAzAAAA'}],"
               " 'accessors': [{'type': 'VEC3', 'componentType': 5126, 'count': 4}, {'type': 'VEC3', "
               "'componentType': 5121, 'normalized': true, 'count': 4},"
               " {'type': 'SCALAR', 'componentType': 5125, 'count': 6}]}");
    gltf_merge_primitive(
        "{'indices': 2, 'attributes': {'COLOR_0': 1}, 'extensions': {'KHR_draco_mesh_compression': "
        "{'bufferView': 0, 'attributes': {'POSITION': 0, 'COLOR_0': 1}}}}");
    const opened_model *opened = OPEN_GLTF();
    EXPECT_BOUNDS(opened, 0, 0, 0, 2, 2, 0);
    EXPECT_COLOR(probe_model(opened, 1.5, 0.7), 0, 0.2f, 0);
    gltf_merge_primitive("{'extensions': {'KHR_draco_mesh_compression': {'attributes': {'COLOR_0': 9}}}}");
    expect_bad_model(gltf_save(), "no attribute 9");
    gltf_merge_item("bufferViews", 0, "{'byteLength': 30}");
    expect_bad_model(gltf_save(), "truncated");
}

Test(gltf_extension, a_draco_primitive_may_have_over_65536_vertices) {
    cr_expect_gt(OPEN_FILE("draco_67k.glb")->summary.triangles, 2 * 65536);
}

#else

Test(gltf_extension, a_build_without_draco_says_so_and_does_not_list_it) {
    cr_expect_eq(expect_bad_model(MODEL_FILE("draco_67k.glb"), "needs libdraco"), BRUME_ERROR_UNSUPPORTED);
    for (size_t i = 0; brume_model_file_format(i); i++)
        cr_expect(!brume_model_file_format(i)->available ||
                  !strstr(brume_model_file_format(i)->name, "Draco"));
}

#endif
