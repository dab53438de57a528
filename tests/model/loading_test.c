/* Telling formats apart, and the calls of <brume/model.h>. */
#include "tests/model/fixture.h"
#include "tests/support/scratch.h"

#include <string.h>

#define TRIANGLE_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

Test(model_loading, the_content_tells_the_format_whatever_the_name) {
    static const char *const cases[][2] = {
        {"OBJ", "# a comment\n" TRIANGLE_OBJ},
        {"PLY", "ply\nformat ascii 1.0\nelement vertex 1\nproperty int x\nproperty int y\nend_header\n1 2\n"},
        {"STL", "solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid\n"},
        {"glTF", " {\"asset\": {\"version\": \"2.0\"}}"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_expect_str_eq(open_written("upload", cases[i][1])->contents.format, cases[i][0]);
        cr_expect_str_eq(open_written("a.fbx", cases[i][1])->contents.format, cases[i][0]);
    }
}

Test(model_loading, another_format_is_named_and_not_called_damaged) {
    cr_expect_eq(expect_bad_model(scratch_text("a.obj", "BLENDER-v402"), "Blender files are not supported"),
                 BRUME_ERROR_UNSUPPORTED);
    cr_expect_eq(expect_bad_model(scratch_text("a.3ds", "MM"), ".3ds files are not supported"),
                 BRUME_ERROR_UNSUPPORTED);
    cr_expect_eq(expect_bad_model(scratch_text("upload", "objects: [box]\n"), "not a model"),
                 BRUME_ERROR_UNSUPPORTED);
    expect_bad_model(scratch_text("a.fbx", "version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
    expect_bad_model(scratch_text("a.stl", "<!DOCTYPE html>\n<html></html>"), "web page");
}

static void count_call(void *user, const char *text) {
    (void)text;
    ++*(int *)user;
}

Test(model_loading, from_memory_it_opens_files_only_in_a_folder_that_is_given) {
    static const char file[] = "mtllib a.mtl\nusemtl paint\n" TRIANGLE_OBJ;
    scratch_text("a.mtl", "newmtl paint\nKd 0 1 0\n");
    int opened_files = 0;
    brume_model_options options = {
        .bytes = file, .size = strlen(file), .note_file = count_call, .user = &opened_files};
    expect_warning(open_model(scratch_path("a.obj"), options), "loaded from memory, with no folder");
    cr_expect_eq(opened_files, 0);
    options.folder = scratch_folder();
    const opened_model *opened = open_model(NULL, options);
    EXPECT_COLOR(probe_model(opened, 0.2, 0.2), 0, 1, 0);
    cr_expect_str_eq(opened->contents.material_names[0], "paint");
    cr_expect_eq(opened_files, 1);
}

Test(model_loading, a_program_can_move_one_part) {
    const opened_model *opened =
        open_written("a.obj", "o still\n" TRIANGLE_OBJ "o moved\nv 0 0 1\nf 1 2 4\n");
    cr_assert_eq(opened->contents.mesh_count, 2);
    cr_expect_str_eq(opened->contents.instance_names[1], "moved");
    cr_expect_eq(opened->pose.instances[1].mesh, opened->contents.meshes[1]);
    opened->pose.instances[1].transform[2][3] += 5;
    brume_scene *scene = scene_of(opened->pose.instances, 2);
    cr_expect_float_eq(brume_scene_summarize(scene).max[2], 6, 1e-4);
    brume_scene_destroy(scene);
}

Test(model_loading, null_is_refused_or_harmless_everywhere) {
    brume_context *context = test_context();
    const brume_model_options options = {.bytes = TRIANGLE_OBJ, .size = strlen(TRIANGLE_OBJ)};
    brume_model *model;
    brume_pose pose;
    cr_expect_eq(brume_model_load(NULL, &options, &model, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_load(context, NULL, &model, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_load(context, &options, NULL, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_load(context, &(brume_model_options){0}, &model, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_load(context, &(brume_model_options){.bytes = ""}, &model, NULL),
                 BRUME_ERROR_INVALID);
    cr_assert_eq(brume_model_load(context, &options, &model, NULL), BRUME_OK);
    cr_expect_eq(brume_model_find_animation(NULL, NULL, &(int32_t){0}, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_find_animation(model, NULL, NULL, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_find_animation(model, "walk", &(int32_t){0}, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_pose(NULL, model, NULL, &pose, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_pose(context, NULL, NULL, &pose, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_pose(context, model, NULL, NULL, NULL), BRUME_ERROR_INVALID);
    cr_expect_eq(brume_model_pose(context, model, NULL, &pose, NULL), BRUME_OK);
    cr_expect_eq(brume_model_summarize(NULL).mesh_count, 0);
    brume_pose_release(&pose);
    brume_pose_release(NULL);
    brume_model_destroy(model);
    brume_model_destroy(NULL);
}
