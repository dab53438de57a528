/* libbrume-io with NULL for each pointer, and with something in each `reserved`. */
#include "api/walk.h"
#include "support/box_model.h"
#include "support/image_checks.h"

#include <stdlib.h>

TestSuite(io_api, .init = walk_open, .fini = walk_close);

static float floats[4 * 2 * 3] = {1};
static const brume_image picture = {floats, 48, 4, 2, BRUME_FORMAT_RGB_FLOAT};
static const brume_image plane = {floats, 16, 4, 2, BRUME_FORMAT_FLOAT};

Test(io_api, reading_images) {
    const char *path = write_image("plane.npy", floats, 4, 2, BRUME_FORMAT_FLOAT);
    brume_image made = {0};
    int32_t bits;
    WALK(brume_image_read(MUST(path), MUST(&made), &error), brume_image_free(&made));
    WALK(brume_image_read_depth(MUST(path), MUST(&made), MAY(&bits), &error), brume_image_free(&made));
    WALK(brume_image_read_values(MUST(path), MUST(&made), MAY(&bits), &error), brume_image_free(&made));
    brume_image_free(NULL);
    WALK_QUERY(brume_image_file_format_of(MUST(path)));
}

Test(io_api, writing_files) {
    const char *path = scratch_path("out.npy");
    const brume_image_content content = BRUME_CONTENT_COLOR;
    brume_format format;
    void *bytes = NULL;
    size_t size;
    WALK(brume_image_output_format(MUST(path), content, MUST(&format), &error), );
    WALK(brume_image_write(MAY(context), MUST(path), MUST(&picture), &error), );
    WALK(brume_image_write_as(MAY(context), MUST(path), MUST(&picture), content, &error), );
    WALK(brume_image_encode(MAY(context), MUST(path), MUST(&picture), content, MUST(&bytes), MUST(&size),
                            &error),
         RELEASE(free, bytes));
    WALK(brume_file_write(MUST(path), MUST("x"), 1, &error), );
    WALK(brume_file_check(MUST(path), &error), );
}

Test(io_api, photographs) {
    brume_photo_options options = brume_photo_defaults();
    options.color_path = write_image("color.npy", floats, 4, 2, BRUME_FORMAT_RGB_FLOAT);
    options.depth_path = write_image("depth.npy", floats, 4, 2, BRUME_FORMAT_FLOAT);
    brume_photo photo = {0};
    WALK(brume_photo_read(MUST(&options), MUST(&photo), &error), brume_photo_release(&photo));
    SPOIL(options.color_path, NULL, brume_photo_read(&options, &photo, &error));
    SPOIL(options.depth_path, NULL, brume_photo_read(&options, &photo, &error));
    SPOIL_RESERVED(options, brume_photo_read(&options, &photo, &error));

    cr_assert_eq(brume_photo_read(&options, &photo, NULL), BRUME_OK);
    const char *path = scratch_path("out.npy");
    WALK(brume_photo_write(MAY(context), MUST(&photo), MUST(path), MUST(&picture), &error), );
    SPOIL_RESERVED(photo, brume_photo_write(context, &photo, path, &picture, &error));
    cr_expect(!brume_photo_is_plate(NULL, "a.exr") && !brume_photo_is_plate(&photo, NULL));
    brume_photo_release(&photo);
    brume_photo_release(NULL);

    char *drawn = NULL;
    WALK(brume_vary(MUST("fps=1:2"), 0, MUST("name"), 0, MUST(&drawn), &error), RELEASE(free, drawn));
}

Test(io_api, comparing_images) {
    float differences[4 * 2];
    brume_image map = plane;
    map.pixels = differences;
    brume_difference found;
    WALK(brume_image_compare(MUST(&plane), MUST(&plane), 1, 0, MUST(&found), MAY(&map), &error), );
}

Test(io_api, opening_documents) {
    const char *override = "image.exposure=1";
    brume_named_mesh mesh = {"sheet", world.mesh};
    brume_document_options options = brume_document_defaults();
    options.text = "{sky: {color: [0, 0, 0]}, objects: [{mesh: sheet}]}";
    options.overrides = &override;
    options.meshes = &mesh;
    options.override_count = options.mesh_count = 1;
    brume_document *made = NULL, *base = NULL;
    WALK(brume_document_open(MUST(context), MUST(&options), MUST(&made), &error),
         RELEASE(brume_document_destroy, made));
#define OPEN brume_document_open(context, &options, &made, &error)
    SPOIL(options.overrides, NULL, OPEN);
    SPOIL(override, NULL, OPEN);
    SPOIL(options.meshes, NULL, OPEN);
    SPOIL(mesh.name, NULL, OPEN);
    SPOIL(mesh.mesh, NULL, OPEN);
    SPOIL_RESERVED(options, OPEN);

    cr_assert_eq(brume_document_open(context, &options, &base, NULL), BRUME_OK);
    WALK(brume_document_amend(MUST(context), MUST(base), MUST(&override), 1, MUST(&made), &error),
         RELEASE(brume_document_destroy, made));
    SPOIL(override, NULL, brume_document_amend(context, base, &override, 1, &made, &error));
    brume_document_destroy(base);
}

Test(io_api, using_a_document) {
    brume_document_options options = brume_document_defaults();
    options.path =
        scratch_text("scene.yaml", "{sky: {color: [0, 0, 0]}, lights: {lamps: [{}]}, image: {exposure: 2}}");
    brume_document *document = NULL;
    cr_assert_eq(brume_document_open(context, &options, &document, NULL), BRUME_OK);
    brume_frame frame = {0};
    char *text = NULL;
    size_t count;
    WALK(brume_document_frame(MUST(context), MUST(document), 0, 4, 2, MUST(&frame), &error),
         brume_frame_release(&frame));
    brume_frame_release(NULL);
    WALK(brume_document_describe(MUST(document), MUST(&text), &error), RELEASE(free, text));
    WALK(brume_document_describe_json(MUST(document), MUST(&text), &error), RELEASE(free, text));
    WALK_QUERY(brume_document_summarize(MUST(document)).width);
    WALK_QUERY(brume_document_view(MUST(document), 0, 4, 2).exposure == 2);
    WALK_QUERY(brume_document_lights(MUST(document), MAY(&count)));
    WALK_QUERY(brume_document_uses_file(MUST(document), MUST(options.path)));
    brume_document_destroy(document);
}

Test(io_api, models) {
    brume_model_options options = brume_model_defaults();
    options.path = write_box_model("box.gltf", PLAIN_BOX, "");
    brume_model *model = NULL;
    WALK(brume_model_load(MUST(context), MUST(&options), MUST(&model), &error),
         RELEASE(brume_model_destroy, model));
    SPOIL(options.path, NULL, brume_model_load(context, &options, &model, &error));
    SPOIL_RESERVED(options, brume_model_load(context, &options, &model, &error));

    cr_assert_eq(brume_model_load(context, &options, &model, NULL), BRUME_OK);
    brume_pose_options posing = brume_pose_defaults();
    brume_pose pose = {0};
    int32_t animation;
    WALK_QUERY(brume_model_summarize(MUST(model)).mesh_count);
    WALK(brume_model_find_animation(MUST(model), MAY("none"), MUST(&animation), &error), );
    WALK(brume_model_pose(MUST(context), MUST(model), MAY(&posing), MUST(&pose), &error),
         brume_pose_release(&pose));
    SPOIL_RESERVED(posing, brume_model_pose(context, model, &posing, &pose, &error));
    brume_pose_release(NULL);
    brume_model_destroy(model);
}

Test(io_api, camera_poses) {
    const char *path =
        scratch_text("transforms.json", "{\"frames\": [{\"transform_matrix\": "
                                        "[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]}]}");
    brume_camera_poses poses = {0};
    WALK(brume_camera_poses_read(MUST(path), MUST(&poses), &error), brume_camera_poses_release(&poses));
    cr_assert_eq(brume_camera_poses_read(path, &poses, NULL), BRUME_OK);
    brume_camera_pose pose = poses.items[0];
    WALK(brume_camera_set_pose(MUST(&world.view.camera), MUST(&pose), 4, 2, &error), );
    SPOIL_RESERVED(pose, brume_camera_set_pose(&world.view.camera, &pose, 4, 2, &error));
    brume_camera_poses_release(&poses);
    brume_camera_poses_release(NULL);
}
