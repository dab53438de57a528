/* Bad arguments come back as errors that name the field. */
#include "tests/render/studio.h"

#include <string.h>

static void expect_refused(brume_status status, const brume_error *error, const char *field) {
    cr_assert_eq(status, BRUME_ERROR_INVALID, "%s was accepted", field);
    cr_assert(strstr(error->message, field), "'%s' does not name %s", error->message, field);
}

Test(refusal, a_bad_view_or_target_leaves_the_context_usable) {
    brume_context *context = NULL;
    brume_scene *empty = NULL;
    cr_assert_eq(brume_context_create(NULL, &context, NULL), BRUME_OK);
    cr_assert_eq(brume_scene_create(&(brume_scene_options){0}, &empty, NULL), BRUME_OK);
    float pixels[4][3], depth[4];
    brume_target target = {.color = brume_image_packed(pixels, 2, 2, BRUME_FORMAT_RGB_FLOAT)};

    static const char *const fields[] = {"samples", "shading", "sun.direction", "sun.color",
                                         "ambient", "fov",     "look_at",       "near"};
    brume_view views[COUNT_OF(fields)];
    for (size_t i = 0; i < COUNT_OF(views); i++)
        views[i] = brume_view_defaults();
    views[0].samples = 2;
    views[1].shading = (brume_shading)3;
    memset(views[2].sun.direction, 0, sizeof views[2].sun.direction);
    views[3].sun.intensity = NAN;
    views[4].ambient_from_sky = false;
    views[4].ambient[1] = -1;
    views[5].camera.fov = 180;
    views[6].camera.look_at[2] = 0;
    views[7].camera.near_plane = -1;
    brume_error error;
    for (size_t i = 0; i < COUNT_OF(views); i++)
        expect_refused(brume_render(context, empty, &views[i], &target, &error), &error, fields[i]);

    const brume_view good = brume_view_defaults();
    target.depth = brume_image_packed(depth, 4, 1, BRUME_FORMAT_FLOAT);
    expect_refused(brume_render(context, empty, &good, &target, &error), &error, "target.depth");
    target.depth = brume_image_packed(depth, 2, 2, BRUME_FORMAT_FLOAT);
    cr_assert_eq(brume_render(context, empty, &good, &target, NULL), BRUME_OK);
    cr_assert(isinf(depth[3]) && pixels[0][2] > 0);
    brume_scene_destroy(empty);
    brume_context_destroy(context);
}

Test(refusal, each_setting_of_light_has_a_range) {
    brume_context *context = NULL;
    brume_scene *empty = NULL;
    cr_assert_eq(brume_context_create(NULL, &context, NULL), BRUME_OK);
    cr_assert_eq(brume_scene_create(&(brume_scene_options){0}, &empty, NULL), BRUME_OK);
    float pixel[3];
    const brume_target target = {.color = brume_image_packed(pixel, 1, 1, BRUME_FORMAT_RGB_FLOAT)};
    static const char *const fields[] = {"passes",
                                         "bloom",
                                         "occlusion.radius",
                                         "occlusion.strength",
                                         "aperture",
                                         "focus",
                                         "orthographic",
                                         "backdrop.blur",
                                         "backdrop",
                                         "floor",
                                         "time",
                                         "up",
                                         "depth_at",
                                         "detail"};
    brume_view views[COUNT_OF(fields)];
    for (size_t i = 0; i < COUNT_OF(views); i++)
        views[i] = brume_view_defaults();
    views[0].passes = BRUME_MAX_PASSES + 1;
    views[1].bloom = 1.5F;
    views[2].occlusion.radius = NAN;
    views[3].occlusion.strength = -1;
    views[4].camera.aperture = INFINITY;
    views[5].camera.focus = -1;
    views[6].camera.aperture = 1;
    views[6].camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    views[7].backdrop.blur = 181;
    views[8].backdrop.color[2] = -1;
    views[9].floor.shadow = 2;
    views[10].time = NAN;
    views[11].up = (brume_up)2;
    views[12].depth_at = (brume_depth_at)2;
    views[13].detail = INFINITY;
    brume_error error;
    for (size_t i = 0; i < COUNT_OF(views); i++)
        expect_refused(brume_render(context, empty, &views[i], &target, &error), &error, fields[i]);
    brume_scene_destroy(empty);
    brume_context_destroy(context);
}

Test(refusal, a_target_needs_images_of_one_size_and_the_right_formats) {
    brume_context *context = NULL;
    brume_scene *empty = NULL;
    cr_assert_eq(brume_context_create(NULL, &context, NULL), BRUME_OK);
    cr_assert_eq(brume_scene_create(&(brume_scene_options){0}, &empty, NULL), BRUME_OK);
    const brume_view view = brume_view_defaults();
    brume_error error;
    expect_refused(brume_render(context, empty, &view, &(brume_target){0}, &error), &error, "target.color");
    uint32_t room[12];
    brume_output outputs[2] = {
        {.type = BRUME_OUTPUT_IDS, .image = brume_image_packed(room, 2, 2, BRUME_FORMAT_FLOAT)}};
    brume_target target = {.outputs = outputs, .output_count = 2};
    expect_refused(brume_render(context, empty, &view, &target, &error), &error, "ids");
    outputs[0].image.format = BRUME_FORMAT_UINT32;
    outputs[1] = outputs[0];
    expect_refused(brume_render(context, empty, &view, &target, &error), &error, "twice");
    outputs[1] = (brume_output){.type = BRUME_OUTPUT_NORMALS,
                                .image = brume_image_packed(room, 1, 2, BRUME_FORMAT_RGB_FLOAT)};
    expect_refused(brume_render(context, empty, &view, &target, &error), &error, "normals");
    target.outputs = NULL;
    expect_refused(brume_render(context, empty, &view, &target, &error), &error, "outputs");
    expect_refused(brume_render(NULL, empty, &view, &target, &error), &error, "context");
    brume_scene_destroy(empty);
    brume_context_destroy(context);
}

Test(refusal, a_bad_mesh_or_scene_names_the_culprit) {
    float positions[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}};
    uint32_t indices[3] = {0, 1, 3};
    const brume_mesh_options options = {
        .vertex_count = 3, .positions.data = positions[0], .triangle_count = 1, .indices = indices};
    brume_mesh *mesh = NULL;
    brume_error error;
    expect_refused(brume_mesh_create(&options, &mesh, &error), &error, "uses vertex 3");
    indices[2] = 2;
    expect_refused(brume_mesh_create(&options, &mesh, &error), &error, "position of vertex 2");
    positions[2][1] = 1;
    cr_assert_eq(brume_mesh_create(&options, &mesh, &error), BRUME_OK);

    brume_material material = brume_material_defaults();
    brume_instance instance = {.mesh = mesh, .material = 1};
    const brume_scene_options contents = {
        .instances = &instance, .instance_count = 1, .materials = &material, .material_count = 1};
    brume_scene *scene = NULL;
    expect_refused(brume_scene_create(&contents, &scene, &error), &error, "uses material 1");
    instance = (brume_instance){.mesh = mesh, .transform = {{INFINITY}}};
    expect_refused(brume_scene_create(&contents, &scene, &error), &error, "transform");
    material.roughness = NAN;
    expect_refused(brume_scene_create(&contents, &scene, &error), &error, "material 0");
    brume_mesh_destroy(mesh);
}

Test(refusal, wild_but_finite_geometry_gives_a_finite_picture) {
    for (int power = -15; power <= 15; power += 6) {
        studio s = studio_open(70, 40);
        s.view.shading = BRUME_SHADING_PBR;
        s.view.samples = 4;
        s.view.sun.shadows = true;
        for (int mesh = 0; mesh < 6; mesh++) {
            vertex vertices[12];
            for (int i = 0; i < 12; i++)
                vertices[i] = vertex_at(studio_random_point(&s, i % 4 ? pow(10, power) / 2 : 1));
            const double scale = mesh % 2 ? 1e14 : 1;
            studio_add(&s, vertices, 4, matte(1, 1, 1),
                       (affine){{{scale, 0, 0, 0}, {0, mesh % 3 ? scale : 0, 0, 0}, {0, 0, 1, -2}}});
        }
        studio_render(&s);
        cr_assert(floats_are_finite(s.color[0], (size_t)70 * 40 * 4));
        studio_close(&s);
    }
}
