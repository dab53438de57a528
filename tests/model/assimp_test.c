#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <string.h>

#ifdef HAVE_ASSIMP

/* Geometry 1 is the triangle (0 0 0) (200 0 0) (0 300 0) in centimetres, with UVs over the whole image. */
static const opened_model *open_fbx(const char *settings, const char *objects, const char *connections) {
    char text[4096];
    snprintf(
        text, sizeof text,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\nP: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n%s}\n}\n"
        "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,200,0,0,0,300,0\n}\n"
        "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
        "LayerElementUV: 0 {\nMappingInformationType: \"ByPolygonVertex\"\n"
        "ReferenceInformationType: \"Direct\"\nUV: *6 {\na: 0,0,1,0,0,1\n}\n}\n"
        "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n"
        "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
        "Layer: 0 {\nLayerElement: {\nType: \"LayerElementUV\"\nTypedIndex: 0\n}\n"
        "LayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
        "%s}\nConnections: {\n%s}\n",
        settings, objects, connections);
    return open_written("a.fbx", text);
}

#define NODE(id, name, kind, properties)                                                                     \
    "Model: " #id ", \"Model::" name "\", \"" kind "\" {\nVersion: 232\nProperties70: {\n" properties "}\n}" \
    "\n"
#define LINK(child, parent) "C: \"OO\"," #child "," #parent "\n"
#define MESH_UNDER(id, parent) LINK(id, parent) LINK(1, id)

Test(assimp, an_fbx_is_turned_and_scaled_as_it_declares) {
    EXPECT_BOUNDS(open_fbx("", NODE(2, "a", "Mesh", ""), MESH_UNDER(2, 0)), 0, 0, 0, 2, 3, 0);
    EXPECT_BOUNDS(
        open_fbx("P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n", NODE(2, "a", "Mesh", ""), MESH_UNDER(2, 0)),
        0, 0, -3, 2, 0, 0);
    static const char *const files[] = {MODEL_FILE("tall_zup.fbx"), MODEL_FILE("tall_xup.fbx")};
    for (int i = 0; i < 2; i++) {
        const opened_model *opened = open_model(files[i], (brume_model_options){0});
        cr_expect_float_eq(opened->summary.max[1] - opened->summary.min[1], 6, 1e-3, "%s", files[i]);
    }
}

Test(assimp, an_fbx_shows_no_hidden_node_and_only_the_finest_level_of_detail) {
    const opened_model *opened = open_fbx(
        "",
        NODE(2, "ghost", "Mesh", "P: \"Visibility\", \"Visibility\", \"\", \"A\",0\n")
            NODE(3, "child", "Mesh", "") NODE(4, "tree", "LodGroup", "") NODE(5, "near", "Mesh", "")
                NODE(6, "far", "Mesh", "") NODE(7, "rock_LOD1", "Mesh", "") NODE(8, "rock_LOD0", "Mesh", ""),
        MESH_UNDER(2, 0) MESH_UNDER(3, 2) LINK(4, 0) MESH_UNDER(5, 4) MESH_UNDER(6, 4) MESH_UNDER(7, 0)
            MESH_UNDER(8, 0));
    cr_assert_eq(opened->contents.instance_count, 2);
    cr_expect_str_eq(opened->contents.instance_names[0], "rock_LOD0");
    cr_expect_str_eq(opened->contents.instance_names[1], "near");
}

Test(assimp, an_fbx_texture_is_tiled_and_shifted) {
    save_quarters("quarters.png");
    const opened_model *opened = open_fbx(
        "",
        NODE(2, "a", "Mesh", "") "Material: 3, \"Material::paint\", \"\" {\nShadingModel: \"phong\"\n}\n"
                                 "Texture: 4, \"Texture::t\", \"\" {\nRelativeFilename: "
                                 "\"..\\art\\quarters.png\"\nProperties70: {\n"
                                 "P: \"Scaling\", \"Vector\", \"\", \"A\",4,2,1\nP: \"Translation\", "
                                 "\"Vector\", \"\", \"A\",0.5,0,0\n}\n}\n",
        MESH_UNDER(2, 0) LINK(3, 2) "C: \"OP\",4,3, \"DiffuseColor\"\n");
    expect_warning(opened, NULL);
    EXPECT_COLOR(probe_model(opened, 0.375, 0.375), 0, 0, 1);
    EXPECT_COLOR(probe_model(opened, 0.625, 1.125), 0, 1, 0);
}

/* As 3ds Max writes it, with UV sets that count from 1. */
Test(assimp, collada_is_turned_scaled_and_textured_and_keeps_its_hidden_nodes_hidden) {
    save_quarters("quarters.png");
    const opened_model *opened = open_written("a.dae", scratch_read(MODEL_FILE("triangle.dae"), NULL));
    expect_warning(opened, NULL);
    EXPECT_BOUNDS(opened, 0, 0, 0, 2, 3, 0);
    EXPECT_COLOR(probe_model(opened, 0.5, 0.75), 0, 0, 1);
}

Test(assimp, a_refusal_names_the_cause) {
    expect_bad_model(
        scratch_text("a.dae", "<COLLADA><library_visual_scenes><visual_scene id='s'><node id='a'><node>"
                              "<instance_node url='#a'/></node></node></visual_scene></library_visual_scenes>"
                              "<scene><instance_visual_scene url='#s'/></scene></COLLADA>"),
        "cycle");
    cr_expect_eq(expect_bad_model(scratch_text("a.fbx", "FBXHeaderExtension: {\nFBXVersion: 6100\n}\n"),
                                  "this is FBX 6.1"),
                 BRUME_ERROR_UNSUPPORTED);
    expect_bad_model(scratch_write("a.fbx", scratch_read(MODEL_FILE("tall_zup.fbx"), NULL), 9000),
                     "truncated");
}

#else

Test(assimp, a_build_without_it_says_what_is_missing) {
    cr_expect_eq(expect_bad_model(MODEL_FILE("tall_zup.fbx"), "needs Assimp"), BRUME_ERROR_UNSUPPORTED);
}

#endif
