/* libbrume with NULL for each pointer, and with something in each `reserved`. */
#include "api/walk.h"

TestSuite(core_api, .init = walk_open, .fini = walk_close);

static uint8_t bytes[8 * 4 * 4];
static float floats[8 * 4 * 3];
static const brume_image picture = {bytes, 32, 8, 4, BRUME_FORMAT_RGBA8};
static const brume_image plane = {floats, 32, 8, 4, BRUME_FORMAT_FLOAT};

static void count_step(void *user, size_t index, int32_t worker) {
    (void)index, (void)worker;
    ++*(int *)user;
}

Test(core_api, contexts) {
    brume_context_options options = brume_context_defaults();
    brume_context *made = NULL;
    WALK(brume_context_create(MAY(&options), MUST(&made), &error), RELEASE(brume_context_destroy, made));
    SPOIL_RESERVED(options, brume_context_create(&options, &made, &error));
    WALK_QUERY(brume_context_threads(MUST(context)));
    WALK_QUERY(brume_context_isa(MUST(context)));
    int steps = 0;
    WALK_QUERY((steps = 0, brume_parallel_for(MUST(context), 1, MUST(count_step), &steps), steps));
    cr_expect_null(brume_image_packed(NULL, 1, 1, BRUME_FORMAT_RGB8).pixels);
}

Test(core_api, cameras) {
    const double matrix[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    WALK(brume_camera_set_matrix(MUST(&world.view.camera), MUST(matrix), BRUME_AXES_OPENGL, &error), );
}

Test(core_api, textures) {
    brume_texture_options options = brume_texture_defaults();
    options.image = picture;
    brume_texture *made = NULL;
    WALK(brume_texture_create(MUST(&options), MUST(&made), &error), RELEASE(brume_texture_destroy, made));
    SPOIL(options.image.pixels, NULL, brume_texture_create(&options, &made, &error));
    SPOIL_RESERVED(options, brume_texture_create(&options, &made, &error));
}

Test(core_api, meshes) {
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = 3;
    options.triangle_count = 1;
    options.positions.data = floats;
    brume_mesh *made = NULL;
    WALK(brume_mesh_create(MUST(&options), MUST(&made), &error), RELEASE(brume_mesh_destroy, made));
    SPOIL(options.positions.data, NULL, brume_mesh_create(&options, &made, &error));
    SPOIL_RESERVED(options, brume_mesh_create(&options, &made, &error));
}

Test(core_api, scenes) {
    brume_instance instance = brume_instance_defaults();
    brume_material material = brume_material_defaults();
    brume_material_extensions extensions = brume_material_extensions_defaults();
    brume_light light = brume_light_defaults();
    instance.mesh = world.mesh;
    material.extensions = &extensions;
    brume_scene_options options = brume_scene_defaults();
    options.instances = &instance;
    options.materials = &material;
    options.lights = &light;
    options.instance_count = options.material_count = options.light_count = 1;
    brume_scene *made = NULL;
    WALK(brume_scene_create(MUST(&options), MUST(&made), &error), RELEASE(brume_scene_destroy, made));
#define CREATE brume_scene_create(&options, &made, &error)
    SPOIL(options.instances, NULL, CREATE);
    SPOIL(options.materials, NULL, CREATE);
    SPOIL(options.lights, NULL, CREATE);
    SPOIL(instance.mesh, NULL, CREATE);
    SPOIL_RESERVED(options, CREATE);
    SPOIL_RESERVED(instance, CREATE);
    SPOIL_RESERVED(material, CREATE);
    SPOIL_RESERVED(material.lightmap, CREATE);
    SPOIL_RESERVED(extensions, CREATE);
    SPOIL_RESERVED(extensions.sheen_color_map, CREATE);
    SPOIL_RESERVED(light, CREATE);
}

Test(core_api, questions_about_a_scene) {
    WALK_QUERY(brume_scene_summarize(MUST(world.scene)).triangles);
    const double up[3] = {0, 1, 0};
    double top[3];
    WALK_QUERY((top[1] = 0, brume_scene_outermost(MUST(world.scene), MUST(up), MUST(top)), top[1] > 0));
}

Test(core_api, skies) {
    brume_sky_options options = brume_sky_defaults();
    options.kind = BRUME_SKY_IMAGE;
    options.images = &picture;
    options.image_count = 1;
    brume_sky *made = NULL;
    WALK(brume_sky_create(MUST(context), MAY(&options), MUST(&made), &error),
         RELEASE(brume_sky_destroy, made));
    SPOIL(options.images, NULL, brume_sky_create(context, &options, &made, &error));
    SPOIL_RESERVED(options, brume_sky_create(context, &options, &made, &error));
    cr_expect(!brume_sun_from_sky(NULL, &world.view.sun) && !brume_sun_from_sky(&world.view, NULL));
}

Test(core_api, cubemaps) {
    brume_cubemap *made = NULL;
    WALK(brume_cubemap_create(MUST(context), MUST(&picture), 1, MUST(&made), &error),
         RELEASE(brume_cubemap_destroy, made));
    WALK(brume_cubemap_bake(MUST(context), MUST(world.sky), 2, 0, MUST(&made), &error),
         RELEASE(brume_cubemap_destroy, made));
    WALK(brume_cubemap_write(MUST(context), MUST(world.haze), MUST(&picture), &error), );
    WALK_QUERY(brume_cubemap_size(MUST(world.haze)));
}

static brume_status render_view(void) {
    brume_target target = brume_target_defaults();
    target.color = picture;
    return brume_render(context, world.scene, &world.view, &target, &error);
}

static brume_fog_pass good_pass(void) {
    brume_fog_pass pass = brume_fog_pass_defaults();
    pass.color = pass.output = picture;
    pass.depth = plane;
    floats[0] = 1;
    return pass;
}

static brume_status fog_view(void) {
    const brume_fog_pass pass = good_pass();
    return brume_fog_image(context, &world.view, &pass, &error);
}

static void spoil_fog(brume_fog *fog, brume_status use(void)) {
    SPOIL_RESERVED(*fog, use());
    SPOIL_RESERVED(fog->distance, use());
    SPOIL_RESERVED(fog->height, use());
    SPOIL_RESERVED(fog->atmosphere, use());
    SPOIL_RESERVED(fog->scattering, use());
    SPOIL_RESERVED(fog->noise, use());
}

static void spoil_view(brume_status use(void)) {
    brume_view *view = &world.view;
    brume_body body = brume_body_defaults();
    view->fog.bodies = &body;
    view->fog.body_count = 1;
    view->fog.scattering.enabled = view->fog.noise.enabled = true;
    cr_assert_eq(use(), BRUME_OK, "%s", error.message);
    SPOIL(view->volumes, NULL, use());
    SPOIL(view->fog.bodies, NULL, use());
    SPOIL_RESERVED(*view, use());
    SPOIL_RESERVED(view->camera, use());
    SPOIL_RESERVED(view->sun, use());
    spoil_fog(&view->fog, use);
    SPOIL_RESERVED(body, use());
    SPOIL_RESERVED(world.volume, use());
    SPOIL_RESERVED(world.volume.fog, use());
    view->fog.bodies = NULL;
}

Test(core_api, rendering) {
    brume_output output = {.type = BRUME_OUTPUT_NORMALS, .image = {floats, 96, 8, 4, BRUME_FORMAT_RGB_FLOAT}};
    brume_target target = brume_target_defaults();
    target.outputs = &output;
    target.output_count = 1;
    WALK(brume_render(MUST(context), MUST(world.scene), MUST(&world.view), MUST(&target), &error), );
#define RENDER brume_render(context, world.scene, &world.view, &target, &error)
    SPOIL(target.outputs, NULL, RENDER);
    SPOIL(output.image.pixels, NULL, RENDER);
    SPOIL_RESERVED(target, RENDER);
    SPOIL_RESERVED(output, RENDER);
    spoil_view(render_view);
}

Test(core_api, fogging) {
    brume_fog_pass pass = good_pass();
    WALK(brume_fog_image(MUST(context), MUST(&world.view), MUST(&pass), &error), );
#define FOG brume_fog_image(context, &world.view, &pass, &error)
    SPOIL(pass.color.pixels, NULL, FOG);
    SPOIL(pass.depth.pixels, NULL, FOG);
    SPOIL(pass.output.pixels, NULL, FOG);
    SPOIL(pass.light_count, 1, FOG);
    SPOIL_RESERVED(pass, FOG);
    spoil_view(fog_view);
}

Test(core_api, unpacking_depth) {
    WALK(brume_depth_unpack(MUST(&picture), BRUME_PACKING_RGB24, MUST(&plane), &error), );
}
