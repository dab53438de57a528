#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <string.h>

#define SQUARE_OBJ                                                                                           \
    "v 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nvt 0 0\r\nvt 1 0\r\nvt 1 1\r\nvt 0 1\r\nusemtl paint\r\nf " \
    "1/1 2/2 3/3 4/4\r\n"

#ifdef HAVE_ASSIMP

#define PLY_VERTICES "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_COLORS "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\n"

static const opened_model *open_text(const char *name, const char *text) {
    return open_model(scratch_text(name, text), (brume_model_options){0});
}

Test(assimp, an_obj_finds_its_material_and_a_texture_that_moved_with_it) {
    save_png("sub dir/rows.png", 1, 2, (const uint8_t[]){255, 0, 0, 255, 0, 0, 255, 255});
    scratch_text("sub dir/paint.mtl", "newmtl paint\nKd 0.5 0.5 0.5\nmap_Kd C:\\art\\rows.png\n");
    const opened_model *opened = open_text("sub dir/É.OBJ", "\xef\xbb\xbfmtllib paint.mtl\r\n" SQUARE_OBJ);
    cr_expect_eq(opened->warning_count, 0, "%s", opened->warnings);
    cr_expect_eq(opened->summary.triangles, 2);
    EXPECT_COLOR(probe_model(opened, 0.5, 0.75), 1, 0, 0);
    EXPECT_COLOR(probe_model(opened, 0.5, 0.25), 0, 0, 1);
}

Test(assimp, a_material_file_outside_the_folder_is_read_only_when_allowed) {
    scratch_text("paint.mtl", "newmtl paint\nKd 0 1 0\n");
    const opened_model *opened = open_text("model/a.obj", "mtllib ../paint.mtl\n" SQUARE_OBJ);
    cr_expect(opened->warning_count == 1 && strstr(opened->warnings, "outside the model's folder"), "%s",
              opened->warnings);
    cr_expect_gt(opened->contents.materials[0].color[0], 0.5f);
    EXPECT_COLOR(probe_model(open_model(scratch_path("model/a.obj"),
                                        (brume_model_options){.allow_outside_paths = true}),
                             0.3, 0.6),
                 0, 1, 0);
}

Test(assimp, ply_colours_are_srgb_on_faces_and_on_points) {
    const opened_model *opened =
        open_text("face.ply", "ply\nformat ascii 1.0\n" PLY_VERTICES PLY_COLORS PLY_FACE
                              "end_header\n0 0 0 255 188 0\n1 0 0 255 188 0\n0 1 0 255 188 0\n3 0 1 2\n");
    EXPECT_COLOR(probe_model(opened, 0.2, 0.2), 1, 0.503f, 0);
    opened = open_text("cloud.ply", "ply\nformat ascii 1.0\n" PLY_VERTICES PLY_COLORS
                                    "end_header\n0 0 0 255 0 0\n9 0 0 0 188 0\n0 9 0 0 0 255\n");
    EXPECT_COLOR(probe_model(opened, 9.01, 0.02), 0, 0.503f, 0);
    cr_expect_eq(probe_model(opened, 2, 2).color[3], 0);
}

Test(assimp, a_binary_ply_loads_whole_and_is_refused_when_cut) {
    static const char file[] = "ply\nformat binary_big_endian 1.0\n" PLY_VERTICES PLY_FACE "end_header\n"
                               "\0\0\0\0\0\0\0\0\0\0\0\0"
                               "\x40\0\0\0\0\0\0\0\0\0\0\0"
                               "\0\0\0\0\x40\x40\0\0\0\0\0\0"
                               "\3\0\0\0\0\0\0\0\1\0\0\0\2";
    EXPECT_BOUNDS(open_model(scratch_write("a.ply", file, sizeof file - 1), (brume_model_options){0}), 0, 0,
                  0, 2, 3, 0);
    for (size_t size = 1; size < sizeof file - 1; size += 5)
        expect_bad_model(scratch_write("a.ply", file, size), "truncated");
}

Test(assimp, bad_files_are_refused_with_the_cause) {
    expect_bad_model(
        scratch_text("a.ply",
                     "ply\nformat ascii 1.0\nelement vertex 2000000000\nproperty float x\nend_header\n1\n"),
        "truncated");
    expect_bad_model(scratch_text("a.ply", "ply\nformat ascii 1.0\n" PLY_VERTICES PLY_FACE
                                           "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 9\n"),
                     "out of range");
    expect_bad_model(scratch_text("a.ply", "ply\nformat ascii 1.0\n" PLY_VERTICES PLY_FACE
                                           "end_header\n0 0 0\n1 0 0\n0 1 0\n5 0 1 2 900000000 1\n"),
                     "out of range");
    expect_bad_model(scratch_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), "out of range");
    expect_bad_model(scratch_text("a.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n"), "NaN");
    expect_bad_model(scratch_text("a.obj", "# nothing but a comment in here\n"), "no geometry");
    expect_bad_model(scratch_text("a.stl",
                                  "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 0 0 3\n"
                                  "vertex 2 0 0\nendloop\nendfacet\n"),
                     "truncated: ");
    expect_bad_model(scratch_write("a.stl", (uint8_t[84 + 99]){[80] = 2}, 84 + 99), "truncated: ");
    expect_bad_model(scratch_text("a.fbx", "version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
    expect_bad_model(scratch_write("a.obj", "\xff\xfev\0 \0\x30\0 \0\x30\0 \0\x30\0\n\0", 18), "UTF-16");
    expect_bad_model(scratch_text("a.stl", "<!DOCTYPE html>\n<html></html>"), "web page");
    expect_bad_model(scratch_text("a.fbx", "not a model"), "damaged");
}

Test(assimp, an_stl_shows_from_both_sides_and_may_be_z_up) {
    const char *path = scratch_text("a.stl", "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex "
                                             "0 0 3\nvertex 2 0 0\nendloop\nendfacet\nendsolid a\n");
    const opened_model *opened = open_model(path, (brume_model_options){.z_up = true});
    EXPECT_BOUNDS(opened, 0, 0, 0, 2, 3, 0);
    cr_expect_eq(probe_model(opened, 0.5, 0.5).color[3], 1);
}

Test(assimp, an_fbx_is_turned_and_scaled_as_it_declares) {
    const opened_model *opened =
        open_text("a.fbx", "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                           "GlobalSettings: {\nProperties70: {\nP: \"UpAxis\", \"int\", \"Integer\", "
                           "\"\",2\nP: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n}\n}\n"
                           "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: "
                           "0,0,0,200,0,0,0,0,300\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
                           "Model: 2, \"Model::a\", \"Mesh\" {\nVersion: 232\n}\n}\nConnections: {\nC: "
                           "\"OO\",2,0\nC: \"OO\",1,2\n}\n");
    EXPECT_BOUNDS(opened, 0, 0, 0, 2, 3, 0);
}

/* The square from (0 0 0) to (2 2 0) in green, whose colours are normalized bytes, from Draco's encoder. */
Test(assimp, draco_primitives_are_decoded_with_their_attributes) {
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
    expect_bad_model(gltf_save(), "accessors[0]: ");
    gltf_merge_item("bufferViews", 0, "{'byteLength': 30}");
    expect_bad_model(gltf_save(), "truncated");
}

#else

Test(assimp, a_build_without_it_says_what_is_missing) {
    cr_expect_eq(expect_bad_model(scratch_text("a.obj", SQUARE_OBJ), "needs Assimp"),
                 BRUME_ERROR_UNSUPPORTED);
    gltf_start();
    gltf_merge("{'extensionsRequired': ['KHR_draco_mesh_compression']}");
    expect_bad_model(gltf_save(), "needs Assimp");
}

#endif
