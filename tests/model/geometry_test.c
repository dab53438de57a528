#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <meshoptimizer.h>
#include <stdio.h>

TestSuite(gltf_geometry, .init = gltf_start);

Test(gltf_geometry, a_glb_finds_its_binary_chunk_past_padding_and_unknown_chunks) {
    struct {
        uint32_t header[5];
        char json[400];
        uint32_t unknown[3], binary_header[2];
        float positions[9];
    } glb = {{0x46546c67, 2, sizeof glb, 400, 0x4e4f534a},
             "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],\"buffers\":[{\"byteLength\":36}],"
             "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
             "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
             "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3.0,\"type\":\"VEC3\"}]}",
             {4, 0x54584554, 0},
             {36, 0x004e4942},
             {0, 0, 0, 2, 0, 0, 0, 3, 4}};
    EXPECT_BOUNDS(open_model(scratch_write("A.GLB", &glb, sizeof glb), (brume_model_options){0}), 0, 0, 0, 2,
                  3, 4);
    for (size_t size = 4; size < sizeof glb; size += 13)
        expect_bad_model(scratch_write("cut.glb", &glb, size), "truncated");
}

Test(gltf_geometry, a_byte_order_mark_is_skipped) {
    char text[1024];
    snprintf(text, sizeof text, "\xef\xbb\xbf%s\r\n", scratch_read(gltf_save(), NULL));
    cr_expect_eq(
        open_model(scratch_text("model/marked.gltf", text), (brume_model_options){0})->summary.triangles, 1);
}

Test(gltf_geometry, data_uris_and_percent_encoded_paths_are_decoded) {
    gltf_merge_item("accessors", 0, "{'componentType': 5121}");
    gltf_merge_item("bufferViews", 0, "{'byteLength': 9}");
    const char *const buffers[] = {
        "{'byteLength': 9, 'uri': 'data:application/octet-stream;base64,AAAAAgAAAAME'}",
        "{'uri': 'data:,%00%00%00%02%00%00%00%03%04'}", "{'uri': 'in%20here/caf%C3%A9+.bin'}",
        "{'uri': 'in here\\\\café+.bin'}"};
    scratch_write("model/in here/café+.bin", (const uint8_t[]){0, 0, 0, 2, 0, 0, 0, 3, 4}, 9);
    for (size_t i = 0; i < 4; i++) {
        gltf_merge_item("buffers", 0, buffers[i]);
        EXPECT_BOUNDS(OPEN_GLTF(), 0, 0, 0, 2, 3, 4);
    }
}

Test(gltf_geometry, interleaved_normalized_integers_are_scaled_and_clamped) {
    ADD_VALUES(int16_t, 5122, "VEC3", 3, 9, -32768, 0, 0, 9, 32767, 0, 0, 9, 0, 16384, 0);
    gltf_merge_item("bufferViews", 1, "{'byteStride': 8}");
    gltf_merge_item("accessors", 1, "{'byteOffset': 2, 'normalized': true}");
    gltf_merge_primitive("{'attributes': {'POSITION': 1}}");
    EXPECT_BOUNDS(OPEN_GLTF(), -1, 0, 0, 1, 0.5, 0);
}

Test(gltf_geometry, sparse_values_replace_stored_ones_or_zeros) {
    ADD_BYTES("SCALAR", 1, 1);
    ADD_FLOATS("VEC3", 1, 5, 0, -2);
    const char *sparse = "{'sparse': {'count': 1, 'indices': {'bufferView': 1, 'componentType': 5121}, "
                         "'values': {'bufferView': 2}}}";
    gltf_merge_item("accessors", 0, sparse);
    EXPECT_BOUNDS(OPEN_GLTF(), 0, 0, -2, 5, 1, 0);
    gltf_merge("{'accessors': [{'type': 'VEC3', 'componentType': 5126, 'count': 3}]}");
    gltf_merge_item("accessors", 0, sparse);
    EXPECT_BOUNDS(OPEN_GLTF(), 0, 0, -2, 5, 0, 0);
}

Test(gltf_geometry, indices_may_reach_any_part_of_a_shared_array) {
    ADD_FLOATS("VEC3", 5, -9, -9, -9, 0, 0, 1, 2, 0, 1, 0, 2, 1, 9, 9, 9);
    ADD_VALUES(uint32_t, 5125, "SCALAR", 3, 2, 3, 1);
    gltf_merge_primitive("{'attributes': {'POSITION': 1}, 'indices': 2}");
    EXPECT_BOUNDS(OPEN_GLTF(), 0, 0, 1, 2, 2, 1);
}

Test(gltf_geometry, every_triangle_of_a_strip_or_fan_faces_the_front) {
    ADD_FLOATS("VEC3", 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD_BYTES("SCALAR", 4, 0, 1, 3, 2);
    const char *const primitives[] = {"{'attributes': {'POSITION': 1}, 'mode': 5}",
                                      "{'indices': 2, 'mode': 6}"};
    for (int i = 0; i < 2; i++) {
        gltf_merge_primitive(primitives[i]);
        const opened_model *opened = OPEN_GLTF();
        cr_expect_eq(opened->summary.triangles, 2);
        EXPECT_COLOR(probe_model(opened, 0.1, 0.3), 1, 1, 1);
        EXPECT_COLOR(probe_model(opened, 0.9, 0.7), 1, 1, 1);
    }
}

Test(gltf_geometry, points_and_lines_show_in_their_colours_at_any_scale) {
    ADD_FLOATS("VEC3", 3, 1, 0, 0, 1, 0, 0, 1, 0, 0);
    gltf_merge_item("nodes", 0, "{'scale': [100, 100, 100]}");
    /* Whether each mode covers a vertex, and the middles of the first, second and closing edges. */
    const double places[4][2] = {{100, 0.01}, {50, 0}, {50, 50}, {0, 50}};
    const bool covered[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 1, 1, 1}, {0, 1, 1, 0}};
    for (int mode = 0; mode < 4; mode++) {
        char primitive[64];
        snprintf(primitive, sizeof primitive, "{'mode': %d, 'attributes': {'COLOR_0': 1}}", mode);
        gltf_merge_primitive(primitive);
        const opened_model *opened = OPEN_GLTF();
        cr_expect(opened->contents.materials[opened->pose.instances[0].material].unlit);
        cr_expect_eq(probe_model(opened, 50, 2).color[3], 0);
        for (int i = mode > 0; i < 4; i++) {
            const probe seen = probe_model(opened, places[i][0], places[i][1]);
            cr_expect_eq(seen.color[3] == 1 && seen.color[0] > 0.99f && seen.color[1] < 0.01f,
                         covered[mode][i], "mode %d, place %d", mode, i);
        }
    }
}

Test(gltf_geometry, primitives_that_differ_only_in_material_share_a_mesh) {
    gltf_merge(
        "{'materials': [{}, {}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0},"
        " {'attributes': {'POSITION': 0}, 'material': 1}, {'attributes': {}}]}]}");
    const brume_pose *pose = &OPEN_GLTF()->pose;
    cr_assert_eq(pose->instance_count, 2);
    cr_expect_eq(pose->instances[0].mesh, pose->instances[1].mesh);
    cr_expect_neq(pose->instances[0].material, pose->instances[1].material);
}

/* Makes view `index`, whose buffer holds encoded bytes, a compressed one. */
static void mark_compressed(size_t index, size_t size, const char *settings) {
    char json[256];
    snprintf(json, sizeof json,
             "{'extensions': {'EXT_meshopt_compression': {'buffer': %zu, 'byteLength': %zu, %s}}}", index,
             size, settings);
    gltf_merge_item("bufferViews", index, json);
}

Test(gltf_geometry, meshopt_views_are_decoded_and_filtered) {
    /* Octahedral: -Z (folded into a corner), +X, and halfway between +X and +Y. */
    const int16_t directions[12] = {1000, 1000, 1000, 0, 1000, 0, 1000, 0, 500, 500, 1000, 0};
    uint8_t bytes[256];
    size_t size = meshopt_encodeVertexBuffer(bytes, sizeof bytes, directions, 3, 8);
    gltf_add_accessor("VEC3", 5122, 3, bytes, size);
    gltf_merge_item("accessors", 1, "{'normalized': true}");
    gltf_merge_item("bufferViews", 1, "{'byteStride': 8}");
    mark_compressed(1, size, "'mode': 'ATTRIBUTES', 'filter': 'OCTAHEDRAL', 'count': 3, 'byteStride': 8");
    size = meshopt_encodeIndexBuffer(bytes, sizeof bytes, (const unsigned[]){0, 1, 2, 2, 1, 0}, 6);
    gltf_add_accessor("SCALAR", 5123, 6, bytes, size);
    mark_compressed(2, size, "'mode': 'TRIANGLES', 'count': 6, 'byteStride': 2");
    gltf_merge_primitive("{'attributes': {'POSITION': 1}, 'indices': 2}");
    const opened_model *opened = OPEN_GLTF();
    EXPECT_BOUNDS(opened, 0, 0, -1, 1, 0.70711, 0);
    cr_expect_eq(opened->summary.triangles, 2);

    mark_compressed(2, size - 1, "'count': 6");
    expect_bad_model(gltf_save(), "damaged or truncated");
    mark_compressed(2, size, "'byteStride': 3");
    expect_bad_model(gltf_save(), "byteStride: 3 does not suit");
    mark_compressed(2, size, "'byteStride': 4, 'count': 3000000000");
    cr_expect_eq(expect_bad_model(gltf_save(), "unpacks to more than"), BRUME_ERROR_LIMIT);
}

Test(gltf_geometry, meshopt_quaternions_turn_instances) {
    int16_t packed[4];
    meshopt_encodeFilterQuat(packed, 1, sizeof packed, 16, (const float[]){0, 0, 0.6f, 0.8f});
    uint8_t bytes[256];
    const size_t size = meshopt_encodeVertexBuffer(bytes, sizeof bytes, packed, 1, sizeof packed);
    gltf_add_accessor("VEC4", 5122, 1, bytes, size);
    mark_compressed(1, size, "'mode': 'ATTRIBUTES', 'filter': 'QUATERNION', 'count': 1, 'byteStride': 8");
    gltf_merge_item("accessors", 1, "{'normalized': true}");
    gltf_merge_item("nodes", 0,
                    "{'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'ROTATION': 1}}}}");
    const brume_instance *instance = OPEN_GLTF()->pose.instances;
    cr_expect_float_eq(instance->transform[0][0], 0.28, 1e-3); /* 0.8^2 - 0.6^2 */
    cr_expect_float_eq(instance->transform[1][0], 0.96, 1e-3);
}
