#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <brume/image_file.h>
#include <string.h>

/* Red and green above blue and white, on a triangle whose UVs are its x and y. */
static void start_textured(void) {
    gltf_start();
    save_quarters("model/quarters.png");
    ADD_FLOATS("VEC2", 3, 0, 0, 1, 0, 0, 1);
    gltf_merge_primitive("{'material': 0, 'attributes': {'TEXCOORD_0': 1}}");
    gltf_merge("{'images': [{'uri': 'quarters.png'}], 'textures': [{'source': 0, 'sampler': 0}], 'samplers': "
               "[{'magFilter': 9728, 'minFilter': 9728}],"
               " 'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]}");
}

TestSuite(gltf_material, .init = start_textured);

Test(gltf_material, uv_zero_is_the_top_left_of_the_image) {
    const opened_model *opened = OPEN_GLTF();
    EXPECT_COLOR(probe_model(opened, 0.2, 0.2), 1, 0, 0);
    EXPECT_COLOR(probe_model(opened, 0.7, 0.2), 0, 1, 0);
    EXPECT_COLOR(probe_model(opened, 0.2, 0.7), 0, 0, 1);
}

Test(gltf_material, a_texture_transform_scales_then_turns_then_moves) {
    gltf_merge_item("materials", 0,
                    "{'pbrMetallicRoughness': {'baseColorTexture': {'extensions': {'KHR_texture_transform':"
                    " {'offset': [0.1, 0.2], 'rotation': 1.57079633, 'scale': [2, 3]}}}}}");
    const brume_map *map = &OPEN_GLTF()->contents.materials[0].color_map;
    const float expected[2][3] = {{0, 3, 0.1f}, {-2, 0, 0.2f}};
    for (int i = 0; i < 6; i++)
        cr_expect_float_eq(map->transform[i / 3][i % 3], expected[i / 3][i % 3], 1e-6);
}

Test(gltf_material, any_uv_set_may_be_used_and_samplers_wrap_as_told) {
    ADD_FLOATS("VEC2", 3, 1.2f, 0.2f, 1.2f, 0.2f, 1.2f, 0.2f);
    gltf_merge_primitive("{'attributes': {'TEXCOORD_3': 2}}");
    gltf_merge_item(
        "materials", 0,
        "{'pbrMetallicRoughness': {'baseColorTexture': {'texCoord': 3}}, 'emissiveTexture': {'index': 0}}");
    EXPECT_COLOR(probe_model(OPEN_GLTF(), 0.2, 0.7), 1, 0, 0);
    gltf_merge_item("samplers", 0, "{'wrapS': 33071}");
    EXPECT_COLOR(probe_model(OPEN_GLTF(), 0.2, 0.7), 0, 1, 0);
}

Test(gltf_material, an_image_makes_one_texture_for_each_use_and_none_that_lambert_ignores) {
    gltf_merge("{'images': [{'uri': 'quarters.png'}, {'uri': './quarters.png'}], 'textures': [{'source': 0}, "
               "{'source': 1}]}");
    gltf_merge_item("materials", 0,
                    "{'emissiveTexture': {'index': 1}, 'normalTexture': {'index': 0, 'scale': 2}, "
                    "'occlusionTexture': {'index': 1, 'strength': 0.5}}");
    const brume_model_summary *contents = &OPEN_GLTF()->contents;
    const brume_material *material = contents->materials;
    cr_expect_eq(contents->texture_count, 2);
    cr_expect(material->emissive_map.texture == material->color_map.texture &&
              material->normal_map.texture == material->occlusion_map.texture);
    cr_expect(material->normal_scale == 2 && material->occlusion_strength == 0.5f);
    cr_expect_eq(open_model(gltf_save(), (brume_model_options){.albedo_only = true})->contents.texture_count,
                 1);
}

Test(gltf_material, factors_and_flags_arrive_with_the_defaults_of_gltf) {
    gltf_merge("{'materials': [{'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'doubleSided': true, "
               "'emissiveFactor': [1, 0.5, 0],"
               " 'extensions': {'KHR_materials_unlit': {}, 'KHR_materials_emissive_strength': "
               "{'emissiveStrength': 8}}}]}");
    const brume_material *material = OPEN_GLTF()->contents.materials;
    cr_expect(material->metallic == 1 && material->roughness == 1 && material->emissive[1] == 4);
    cr_expect(material->alpha_mode == BRUME_ALPHA_MASK && material->alpha_cutoff == 0.25f);
    cr_expect(material->double_sided && material->unlit);
}

Test(gltf_material, specular_glossiness_tells_gold_from_plastic) {
    gltf_merge("{'materials': [{'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0, "
               "0, 0, 1], 'specularFactor': [1, 0.75, 0.3], 'glossinessFactor': 0.75}}}]}");
    const brume_material *material = OPEN_GLTF()->contents.materials;
    cr_expect_float_eq(material->metallic, 1, 1e-4);
    cr_expect_float_eq(material->color[1], 0.75, 1e-4);
    cr_expect_eq(material->roughness, 0.25f);
    gltf_merge_item("materials", 0,
                    "{'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0.5, 0, 0, "
                    "1], 'specularFactor': [0.04, 0.04, 0.04]}}}");
    material = OPEN_GLTF()->contents.materials;
    cr_expect(material->metallic == 0 && material->color[0] == 0.5f);
}

Test(gltf_material, the_layers_of_the_extensions_arrive_with_their_maps) {
    gltf_merge_item(
        "materials", 0,
        "{'extensions': {'KHR_materials_transmission': {'transmissionFactor': 0.75}, "
        "'KHR_materials_ior': {'ior': 1.25}, 'KHR_materials_specular': {'specularFactor': 0.5, "
        "'specularColorFactor': [2, 1, 0], 'specularColorTexture': {'index': 0}}, "
        "'KHR_materials_clearcoat': {'clearcoatFactor': 0.25, 'clearcoatRoughnessFactor': 0.125, "
        "'clearcoatNormalTexture': {'index': 0, 'scale': 3}}, "
        "'KHR_materials_sheen': {'sheenColorFactor': [0, 0.5, 1], 'sheenRoughnessFactor': 0.375}}}");
    const brume_material *material = OPEN_GLTF()->contents.materials;
    const brume_material_extensions *more = material->extensions;
    cr_assert_not_null(more);
    cr_expect(more->transmission == 0.75f && more->ior == 1.25f);
    cr_expect(more->specular == 0.5f && more->specular_color[0] == 2);
    cr_expect(more->clearcoat == 0.25f && more->clearcoat_roughness == 0.125f);
    cr_expect(more->sheen_color[1] == 0.5f && more->sheen_roughness == 0.375f);
    cr_expect_eq(more->specular_color_map.texture, material->color_map.texture);
    cr_expect(more->clearcoat_normal_scale == 3 && more->clearcoat_normal_map.texture &&
              more->clearcoat_normal_map.texture != material->color_map.texture);
}

/* Keeps the file as it is now, beside its buffers. */
static const char *save_as(const char *name) {
    return scratch_text(name, scratch_read(gltf_save(), NULL));
}

Test(gltf_material, transmission_follows_its_texture) {
    save_png("model/black.png", 1, 1, (const uint8_t[]){0, 255, 255, 255});
    gltf_merge("{'images': [{'uri': 'quarters.png'}, {'uri': 'black.png'}], 'textures': [{'source': 0}, "
               "{'source': 1}]}");
    gltf_merge_item("materials", 0, "{'pbrMetallicRoughness': {'metallicFactor': 0}}");
    const char *opaque = save_as("model/opaque.gltf");
    gltf_merge_item("materials", 0,
                    "{'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1}}}");
    cr_expect_lt(probe_model(OPEN_GLTF(), 0.2, 0.2).color[3], 0.9);
    gltf_merge_item("materials", 0,
                    "{'extensions': {'KHR_materials_transmission': {'transmissionTexture': {'index': 1}}}}");
    cr_expect_lt(compare_models(opaque, gltf_save()).mean, 0.3);
}

Test(gltf_material, textured_specular_glossiness_gold_looks_like_its_factors) {
    save_png("model/black.png", 1, 1, (const uint8_t[]){0, 0, 0, 255});
    save_png("model/gold.png", 1, 1, (const uint8_t[]){255, 200, 80, 153});
    gltf_merge(
        "{'images': [{'uri': 'black.png'}, {'uri': 'gold.png'}], 'textures': [{'source': 0}, "
        "{'source': 1}], 'materials': [{'extensions': {'KHR_materials_pbrSpecularGlossiness': "
        "{'diffuseFactor': [0, 0, 0, 1], 'specularFactor': [1, 0.578, 0.08], 'glossinessFactor': 0.6}}}]}");
    const char *factors = save_as("model/factors.gltf");
    gltf_merge("{'materials': [{'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseTexture': "
               "{'index': 0}, 'specularGlossinessTexture': {'index': 1}}}}]}");
    cr_expect_leq(compare_models(factors, gltf_save()).largest, 2);
    EXPECT_COLOR(probe_model(OPEN_GLTF(), 0.2, 0.2), 1, 0.578f, 0.08f);
}

Test(gltf_material, a_float_map_of_data_is_not_srgb) {
    save_png("model/bytes.png", 1, 1, (const uint8_t[]){204, 128, 230, 255});
    const brume_image floats =
        brume_image_packed((float[]){0.8f, 0.502f, 0.902f}, 1, 1, BRUME_FORMAT_RGB_FLOAT);
    cr_assert_eq(brume_image_write(NULL, scratch_path("model/floats.pfm"), &floats, NULL), BRUME_OK);
    gltf_merge("{'images': [{'uri': 'bytes.png'}], 'materials': [{'normalTexture': {'index': 0}, "
               "'pbrMetallicRoughness': {'metallicRoughnessTexture': {'index': 0}}}]}");
    const char *bytes = save_as("model/bytes.gltf");
    gltf_merge("{'images': [{'uri': 'floats.pfm'}]}");
    cr_expect_eq(compare_models(bytes, gltf_save()).largest, 0);
}

/* Green points up the image, which is along -Y here, so the handedness is -1. */
Test(gltf_material, made_tangents_have_the_handedness_of_the_uvs) {
    save_png("model/quarters.png", 1, 1, (const uint8_t[]){160, 204, 224, 255});
    ADD_FLOATS("VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_FLOATS("VEC4", 3, 1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1);
    gltf_merge_primitive("{'attributes': {'NORMAL': 2}}");
    gltf_merge_item("materials", 0, "{'normalTexture': {'index': 0}}");
    const char *made = save_as("model/made.gltf");
    gltf_merge_primitive("{'attributes': {'TANGENT': 3}}");
    cr_expect_eq(compare_models(made, gltf_save()).largest, 0);
}

Test(gltf_material, made_tangents_match_those_of_mikktspace) {
    cr_expect_leq(compare_models(MODEL_FILE("ball_default.glb"), MODEL_FILE("ball_tangents.glb")).largest, 2);
}

Test(gltf_material, huge_factors_are_capped_at_what_a_scene_takes) {
    gltf_merge_item("materials", 0,
                    "{'normalTexture': {'index': 0, 'scale': -3e38}, 'emissiveFactor': [1e8, 0, 0], "
                    "'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 1e8}}}");
    const brume_material *material = OPEN_GLTF()->contents.materials;
    cr_expect(material->normal_scale == -1e9f && material->emissive[0] == 1e9f);
}

Test(gltf_material, a_missing_texture_is_one_warning_and_does_not_set_the_surface_aglow) {
    gltf_merge(
        "{'images': [{'uri': 'gone.png'}, {'uri': 'gone.png'}], 'textures': [{'source': 0}, {'source': 1}]}");
    gltf_merge_item("materials", 0, "{'emissiveTexture': {'index': 1}, 'emissiveFactor': [1, 1, 1]}");
    const opened_model *opened = OPEN_GLTF();
    cr_expect(opened->warning_count == 1 && strstr(opened->warnings, "test.gltf: the texture \"gone.png\""),
              "%s", opened->warnings);
    cr_expect_eq(opened->contents.materials->emissive[0], 0);
}

Test(gltf_material, a_truncated_texture_is_an_error) {
    scratch_write("model/quarters.png", scratch_read("model/quarters.png", NULL), 45);
    expect_bad_model(gltf_save(), "quarters.png: ");
}
