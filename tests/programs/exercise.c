#include "tests/programs/exercise.h"

#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CELLS = 16, /* enough for several meshlets */
    COPIES = 30,
    CROWD = 1000
};

void exercise_fold(exercise *run, const brume_image *image) {
    const uint8_t *bytes = image->pixels;
    for (ptrdiff_t i = 0; i < image->stride * image->height; i++)
        run->hash = (run->hash ^ bytes[i]) * UINT64_C(0x100000001b3);
}

brume_image sample_pattern(uint8_t *bytes, int32_t width, int32_t height) {
    for (int32_t i = 0; i < width * height * 4; i++)
        bytes[i] = (uint8_t)(i * 37 + i / 7);
    return brume_image_packed(bytes, width, height, BRUME_FORMAT_RGBA8);
}

static brume_status create_sheet(brume_mesh **mesh, brume_error *error) {
    float positions[(CELLS + 1) * (CELLS + 1)][3];
    uint32_t indices[CELLS * CELLS][6];
    for (uint32_t i = 0; i < COUNT_OF(positions); i++) {
        const uint32_t column = i % (CELLS + 1), row = i / (CELLS + 1);
        positions[i][0] = (float)column / 4 - 2;
        positions[i][1] = (float)row / 4 - 2;
        positions[i][2] = (float)(i % 3) / 8;
    }
    for (uint32_t i = 0; i < COUNT_OF(indices); i++) {
        const uint32_t low = i + i / CELLS, high = low + CELLS + 1;
        memcpy(indices[i], (uint32_t[]){low, low + 1, high, high, low + 1, high + 1}, sizeof *indices);
    }
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = COUNT_OF(positions);
    options.positions = options.uvs[0] = (brume_attribute){(const float *)positions, sizeof *positions};
    options.triangle_count = COUNT_OF(indices) * 2;
    options.indices = (const uint32_t *)indices;
    return brume_mesh_create(&options, mesh, error);
}

static brume_light sample_lamp(bool shadows) {
    brume_light lamp = brume_light_defaults();
    lamp.position[1] = 3;
    lamp.position[2] = -4;
    lamp.intensity = 9;
    lamp.shadows = shadows;
    return lamp;
}

static brume_status create_scene(sample_world *world, bool lamp_shadows, brume_scene **scene,
                                 brume_error *error) {
    brume_material materials[3];
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        materials[i] = brume_material_defaults();
        materials[i].color_map.texture = world->texture;
        materials[i].alpha_mode = (brume_alpha_mode)i;
    }
    brume_instance instances[COPIES];
    for (uint32_t i = 0; i < COPIES; i++) {
        instances[i] = brume_instance_defaults();
        instances[i].mesh = world->mesh;
        instances[i].id = i + 1;
        instances[i].material = i % COUNT_OF(materials);
        instances[i].transform[0][3] = (i % 5) * 3.0 - 6;
        instances[i].transform[1][3] = (i % 4) - 2.0;
        instances[i].transform[2][3] = -5 - i * 0.7;
    }
    const brume_light lamp = sample_lamp(lamp_shadows);
    brume_scene_options options = brume_scene_defaults();
    options.instances = instances;
    options.instance_count = COPIES;
    options.materials = materials;
    options.material_count = COUNT_OF(materials);
    options.lights = &lamp;
    options.light_count = 1;
    return brume_scene_create(&options, scene, error);
}

static void set_view(sample_world *world) {
    world->volume = brume_volume_defaults();
    world->view = brume_view_defaults();
    world->view.sky = world->sky;
    world->view.volumes = &world->volume;
    world->view.volume_count = 1;
    brume_fog *fog = &world->view.fog;
    fog->haze = world->haze;
    fog->distance.enabled = fog->height.enabled = fog->atmosphere.enabled = true;
    fog->distance.dissolve = 0.5F;
    fog->height.min = -3;
}

brume_status sample_world_create(brume_context *context, sample_world *world, brume_error *error) {
    *world = (sample_world){0};
    uint8_t bytes[32 * 16 * 4];
    brume_texture_options texture = brume_texture_defaults();
    texture.image = sample_pattern(bytes, 32, 16);
    brume_sky_options sky = brume_sky_defaults();
    sky.kind = BRUME_SKY_IMAGE;
    sky.images = &texture.image;
    sky.image_count = 1;
    TRY(brume_texture_create(&texture, &world->texture, error));
    TRY(create_sheet(&world->mesh, error));
    TRY(create_scene(world, false, &world->scene, error));
    TRY(create_scene(world, true, &world->lit_scene, error));
    TRY(brume_sky_create(context, &sky, &world->sky, error));
    TRY(brume_cubemap_bake(context, world->sky, 4, 20, &world->haze, error));
    set_view(world);
    return BRUME_OK;
}

void sample_world_release(const sample_world *world) {
    brume_cubemap_destroy(world->haze);
    brume_sky_destroy(world->sky);
    brume_scene_destroy(world->scene);
    brume_scene_destroy(world->lit_scene);
    brume_mesh_destroy(world->mesh);
    brume_texture_destroy(world->texture);
}

brume_status exercise_frame(exercise *run, const brume_scene *scene, const brume_view *view,
                            brume_error *error) {
    uint8_t color[HEIGHT][WIDTH][4];
    float depth[HEIGHT][WIDTH];
    brume_stats stats;
    brume_target target = brume_target_defaults();
    target.color = brume_image_packed(color, WIDTH, HEIGHT, BRUME_FORMAT_RGBA8);
    target.depth = brume_image_packed(depth, WIDTH, HEIGHT, BRUME_FORMAT_FLOAT);
    target.stats = &stats;
    TRY(brume_render(run->context, scene, view, &target, error));
    exercise_fold(run, &target.color);
    exercise_fold(run, &target.depth);
    return BRUME_OK;
}

brume_status exercise_render(exercise *run, brume_error *error) {
    brume_view view = run->world->view;
    for (view.samples = 1; view.samples <= 4; view.samples *= 4)
        TRY(exercise_frame(run, run->world->scene, &view, error));
    return BRUME_OK;
}

/* The view borrows the body. */
static brume_view lit_view(const sample_world *world, brume_body *body) {
    *body = brume_body_defaults();
    body->center[2] = -8;
    body->size[0] = body->size[1] = 6;
    body->edge = 0.4F;
    body->noise.enabled = true;
    brume_view view = world->view;
    view.fog.scattering.enabled = view.fog.noise.enabled = true;
    view.fog.scattering.shadowing = 0.5F;
    view.fog.bodies = body;
    view.fog.body_count = 1;
    return view;
}

brume_status exercise_light(exercise *run, brume_error *error) {
    brume_body body;
    brume_view view = lit_view(run->world, &body);
    view.sun.angle = 2;
    view.occlusion.strength = 1;
    view.floor = (brume_floor){.height = -4, .shadow = 1};
    view.bloom = 0.1F;
    view.tonemap = BRUME_TONEMAP_AGX;
    view.detail = 1;
    view.passes = 2;
    view.camera.aperture = 0.01;
    return exercise_frame(run, run->world->lit_scene, &view, error);
}

/* Its scene is new each time, so that the impostors are too. */
brume_status exercise_crowd(exercise *run, brume_error *error) {
    brume_instance *instances = malloc(CROWD * sizeof *instances);
    if (!instances) {
        *error = (brume_error){.status = BRUME_ERROR_MEMORY, .message = "out of memory"};
        return error->status;
    }
    for (int i = 0; i < CROWD; i++) {
        const int column = i % 50, row = i / 50;
        instances[i] = brume_instance_defaults();
        instances[i].mesh = run->world->mesh;
        instances[i].transform[0][3] = column * 3.1 - 75;
        instances[i].transform[1][3] = row * 1.1 - 10;
        instances[i].transform[2][3] = -150 - i % 7;
    }
    const brume_material material = brume_material_defaults();
    brume_scene_options options = brume_scene_defaults();
    options.instances = instances;
    options.instance_count = CROWD;
    options.materials = &material;
    options.material_count = 1;
    brume_scene *scene = NULL;
    brume_status status = brume_scene_create(&options, &scene, error);
    free(instances);
    brume_view view = brume_view_defaults();
    view.sky = run->world->sky;
    view.detail = 0.5F;
    if (status == BRUME_OK)
        status = exercise_frame(run, scene, &view, error);
    brume_scene_destroy(scene);
    return status;
}

brume_status exercise_truth(exercise *run, brume_error *error) {
    uint32_t ids[HEIGHT][WIDTH];
    float normals[HEIGHT][WIDTH][3];
    const brume_output outputs[] = {
        {.type = BRUME_OUTPUT_IDS, .image = brume_image_packed(ids, WIDTH, HEIGHT, BRUME_FORMAT_UINT32)},
        {.type = BRUME_OUTPUT_NORMALS,
         .image = brume_image_packed(normals, WIDTH, HEIGHT, BRUME_FORMAT_RGB_FLOAT)},
    };
    brume_target target = brume_target_defaults();
    target.outputs = outputs;
    target.output_count = COUNT_OF(outputs);
    TRY(brume_render(run->context, run->world->scene, &run->world->view, &target, error));
    exercise_fold(run, &outputs[0].image);
    exercise_fold(run, &outputs[1].image);
    return BRUME_OK;
}

brume_status exercise_photograph(exercise *run, brume_error *error) {
    enum {
        COLUMNS = WIDTH / 2,
        ROWS = HEIGHT / 2
    };
    uint8_t color[HEIGHT * WIDTH * 4];
    float depth[ROWS * COLUMNS], transmittance[HEIGHT][WIDTH][3];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        depth[i] = i < 5 * COLUMNS || i % 3 ? 0 : (float)(i % COLUMNS < 20 ? 4 : 30);
    const brume_light lamp = sample_lamp(false);
    brume_fog_pass pass = brume_fog_pass_defaults();
    pass.color = pass.output = sample_pattern(color, WIDTH, HEIGHT);
    pass.depth = brume_image_packed(depth, COLUMNS, ROWS, BRUME_FORMAT_FLOAT);
    pass.transmittance = brume_image_packed(transmittance, WIDTH, HEIGHT, BRUME_FORMAT_RGB_FLOAT);
    pass.zero = BRUME_ZERO_IS_SPARSE;
    pass.edges = BRUME_EDGES_SMOOTH;
    pass.lights = &lamp;
    pass.light_count = 1;
    brume_body body;
    const brume_view view = lit_view(run->world, &body);
    TRY(brume_fog_image(run->context, &view, &pass, error));
    exercise_fold(run, &pass.output);
    exercise_fold(run, &pass.transmittance);
    return BRUME_OK;
}

brume_status exercise_fog(exercise *run, brume_error *error) {
    uint8_t color[HEIGHT * WIDTH * 4];
    float depth[HEIGHT * WIDTH], transmittance[HEIGHT * WIDTH];
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        depth[i] = i < 10 * WIDTH ? INFINITY : (float)(i % 41);
    brume_fog_pass pass = brume_fog_pass_defaults();
    pass.color = pass.output = sample_pattern(color, WIDTH, HEIGHT);
    pass.depth = brume_image_packed(depth, WIDTH, HEIGHT, BRUME_FORMAT_FLOAT);
    pass.transmittance = brume_image_packed(transmittance, WIDTH, HEIGHT, BRUME_FORMAT_FLOAT);
    brume_view view = run->world->view;
    TRY(brume_fog_image(run->context, &view, &pass, error));

    view.sky = NULL; /* the haze is now the mean of the picture's sky */
    view.fog.haze = NULL;
    view.fog.distance.dissolve = 0;
    TRY(brume_fog_image(run->context, &view, &pass, error));
    exercise_fold(run, &pass.output);
    exercise_fold(run, &pass.transmittance);
    return BRUME_OK;
}

brume_status exercise_cubemap(exercise *run, brume_error *error) {
    float pixels[24][32][3];
    const brume_image cross = brume_image_packed(pixels, 32, 24, BRUME_FORMAT_RGB_FLOAT);
    brume_cubemap *baked = NULL, *read = NULL;
    brume_status status = brume_cubemap_bake(run->context, run->world->sky, 8, 2, &baked, error);
    if (status == BRUME_OK)
        status = brume_cubemap_write(run->context, baked, &cross, error);
    if (status == BRUME_OK)
        status = brume_cubemap_create(run->context, &cross, 1, &read, error);
    if (status == BRUME_OK)
        exercise_fold(run, &cross);
    brume_cubemap_destroy(baked);
    brume_cubemap_destroy(read);
    return status;
}

brume_status exercise_core(exercise *run, brume_error *error) {
    static exercise_step *const steps[] = {exercise_render, exercise_light, exercise_crowd,
                                           exercise_truth,  exercise_fog,   exercise_photograph,
                                           exercise_cubemap};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        TRY(steps[i](run, error));
    return BRUME_OK;
}
