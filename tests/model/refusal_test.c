#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(gltf_refusal, .init = gltf_start);

Test(gltf_refusal, a_bad_field_is_named_with_its_cause) {
    static const struct {
        const char *list, *change, *cause; /* to the list's first entry, or else to the whole file */
    } cases[] = {
        {NULL, "{'asset': {'version': '1.0'}}", "this is glTF 1.0"},
        {NULL, "{'asset': {'minVersion': '2.1'}}", "needs glTF 2.1"},
        {NULL, "{'asset': 2}", "asset: must be an object"},
        {NULL, "{'nodes': {}}", "nodes: must be an array"},
        {NULL, "{'nodes': [7]}", "nodes: entry 0 must be an object"},
        {NULL, "{'scene': 1}", "scene: index 1 is out of range"},
        {NULL, "{'nodes': [{'children': [1]}, {'children': [0]}]}", "cycle"},
        {NULL, "{'nodes': [{'children': [1, 1]}, {}]}", "already a child"},
        {NULL, "{'nodes': [{'camera': 0}], 'cameras': [{'type': 'perspective', 'perspective': {'yfov': 4}}]}",
         "cameras[0].perspective.yfov"},
        {"nodes", "{'children': [0]}", "cycle"},
        {"nodes", "{'mesh': -1}", "nodes[0].mesh: an index must be a whole number"},
        {"nodes", "{'mesh': '0'}", "nodes[0].mesh: an index must be a whole number"},
        {"nodes", "{'scale': [1, 1]}", "nodes[0].scale: must be an array of 3 numbers"},
        {"nodes", "{'translation': [1e300, 0, 0]}", "nodes[0].translation"},
        {"nodes", "{'scale': [1e30, 1, 1]}", "nodes[0]: its transform"},
        {"meshes", "{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 7}]}",
         "meshes[0].primitives[0].mode"},
        {"meshes", "{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 0}]}", "wrong type, VEC3"},
        {"accessors", "{'count': 4}",
         "accessors[0]: is out of range: it ends at byte 48 of a buffer view of 36"},
        {"accessors", "{'count': 0}", "accessors[0].count: must be at least 1"},
        {"accessors", "{'count': 2.5}", "accessors[0].count: must be a whole number"},
        {"accessors", "{'byteOffset': 4294967295}", "is out of range"},
        {"accessors", "{'componentType': 5124}", "accessors[0].componentType"},
        {"accessors", "{'normalized': 1}", "normalized: must be true or false"},
        {"accessors",
         "{'sparse': {'count': 2, 'indices': {'bufferView': 0, 'componentType': 5121}, 'values': "
         "{'bufferView': 0}}}",
         "sparse.indices: must rise"},
        {"accessors",
         "{'sparse': {'count': 1, 'indices': {'bufferView': 0, 'byteOffset': 15, 'componentType': 5121}, "
         "'values': {'bufferView': 0}}}",
         "index 63 is out of range"},
        {"bufferViews", "{'byteOffset': 1}", "bufferViews[0]: is out of range"},
        {"bufferViews", "{'byteStride': 8}", "do not fit a byteStride of 8"},
        {"buffers", "{'byteLength': 40}", "buffers[0]: its data is truncated: it has 36 bytes of 40"},
        {"buffers", "{'uri': 'gone.bin'}", "cannot read \"gone.bin\""},
        {"buffers", "{'uri': '0.bin%00.png'}", "zero byte"},
        {"buffers", "{'uri': 'data:;base64,@@@@'}", "not valid base64"},
        {"buffers", "{'uri': 'https://example.invalid/0.bin'}", "nothing is fetched from the network"},
        {"buffers", "{'uri': '//example.invalid/0.bin'}", "nothing is fetched from the network"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gltf_start();
        if (cases[i].list)
            gltf_merge_item(cases[i].list, 0, cases[i].change);
        else
            gltf_merge(cases[i].change);
        expect_bad_model(gltf_save(), cases[i].cause);
    }
}

Test(gltf_refusal, bad_numbers_in_a_buffer_are_found) {
    ADD_BYTES("SCALAR", 3, 0, 1, 3);
    ADD_FLOATS("VEC3", 3, 0, 0, 1, 0, NAN, 1, 0, 0, 1);
    gltf_merge_primitive("{'attributes': {'NORMAL': 2}}");
    expect_bad_model(gltf_save(), "accessors[2]: element 1 is NaN or infinite");
    gltf_merge_primitive("{'indices': 1}");
    expect_bad_model(gltf_save(), "accessors[1]: index 3 is out of range, as there are 3 vertices");
    gltf_merge_item("accessors", 2, "{'count': 2}");
    expect_bad_model(gltf_save(), "NORMAL: has 2 elements, but there are 3 vertices");
}

Test(gltf_refusal, text_that_is_not_gltf_says_what_it_is) {
    expect_bad_model(scratch_text("a.gltf", ""), "empty");
    expect_bad_model(scratch_text("a.gltf", "{\"asset\": {"), "truncated JSON at line 1");
    expect_bad_model(scratch_text("a.gltf", "{\n\"a\": NaN}"), "invalid JSON at line 2");
    expect_bad_model(scratch_text("a.gltf", "{}"), "asset: is missing");
    expect_bad_model(scratch_text("a.gltf", "\xff\xfe{"), "UTF-16");
    expect_bad_model(scratch_text("a.glb", "version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
    expect_bad_model(scratch_text("a.glb", "PK\3\4"), "zip archive");
    expect_bad_model(scratch_write("a.glb", "glTF\1\0\0\0\x40\0\0\0", 12), "GLB version 1");
    expect_bad_model(scratch_text("a.gltf", "{\"asset\": {\"version\": \"1\\n0\"}}"), "glTF 1?0,");
    char nested[3000];
    cr_expect_eq(
        expect_bad_model(scratch_write("a.gltf", memset(nested, '[', sizeof nested), sizeof nested), "depth"),
        BRUME_ERROR_LIMIT);
}

Test(gltf_refusal, a_small_file_cannot_ask_for_gigabytes) {
    gltf_merge("{'accessors': [{'type': 'VEC3', 'componentType': 5126, 'count': 600000000}]}");
    cr_expect_eq(expect_bad_model(gltf_save(), "200000000 triangles, and the limit is"), BRUME_ERROR_LIMIT);
    gltf_merge_item("accessors", 0, "{'count': 60000000}");
    cr_expect_eq(expect_bad_model(gltf_save(), "unpacks to more than"), BRUME_ERROR_LIMIT);
    gltf_merge_item("nodes", 0,
                    "{'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}}");
    cr_expect_eq(expect_bad_model(gltf_save(), "60000000 instances"), BRUME_ERROR_LIMIT);
    gltf_merge_item("accessors", 0, "{'count': 9000000}");
    cr_expect_eq(expect_bad_model(gltf_save(), "unpacks to more than"), BRUME_ERROR_LIMIT);
    gltf_merge_item("accessors", 0, "{'count': 120000}");
    cr_expect_eq(expect_bad_model(gltf_save(), "when each instance is counted"), BRUME_ERROR_LIMIT);
}

Test(gltf_refusal, files_outside_the_folder_are_read_only_when_allowed) {
    const char *outside = scratch_write("model-other/0.bin", scratch_read("model/0.bin", NULL), 36);
    cr_assert_eq(symlink("../model-other", scratch_path("model/link")), 0);
    const char *const names[] = {"../model-other/0.bin", "%2e%2e%2fmodel-other/0.bin",
                                 "..\\\\model-other\\\\0.bin", "link/0.bin", outside};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char json[512];
        snprintf(json, sizeof json, "{'uri': '%s'}", names[i]);
        gltf_merge_item("buffers", 0, json);
        expect_bad_model(gltf_save(), "outside the model's folder");
        cr_expect_eq(
            open_model(gltf_save(), (brume_model_options){.allow_outside_paths = true})->summary.triangles,
            1);
    }
    gltf_merge_item("buffers", 0, "{'uri': '../model/0.bin'}");
    cr_expect_eq(OPEN_GLTF()->summary.triangles, 1);
    gltf_merge_primitive("{'material': 0}");
    gltf_merge("{'materials': [{'normalTexture': {'index': 0}}], 'textures': [{'source': 0}], 'images': "
               "[{'uri': '../absent.png'}]}");
    expect_bad_model(gltf_save(), "images[0].uri: cannot read \"../absent.png\": it is outside");
}

Test(gltf_refusal, a_pipe_is_not_waited_for) {
    cr_assert_eq(mkfifo(scratch_path("model/pipe"), 0600), 0);
    gltf_merge_item("buffers", 0, "{'uri': 'pipe'}");
    expect_bad_model(gltf_save(), "not a regular file");
}

Test(gltf_refusal, a_zero_byte_is_fine_in_a_name_but_not_in_a_path) {
    const char *named = "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"a\\u0000\"}]}";
    cr_expect_eq(open_model(scratch_text("a.gltf", named), (brume_model_options){0})->contents.node_count, 1);
    gltf_merge_item("buffers", 0, "{'uri': 'a.bin\\u0000b'}");
    expect_bad_model(gltf_save(), "zero byte");
}
