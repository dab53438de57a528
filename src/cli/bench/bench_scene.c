#include "cli/bench/bench_scene.h"

#include "core/error.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    CELLS = 32, /* on a side of a hill */
    VERTICES = (CELLS + 1) * (CELLS + 1),
    HILLS_ACROSS = 12,
    CROWD_ACROSS = 300,
};

#define HILL_WIDTH 60.0

/* A bump over the unit square, 1/16 high. */
static brume_status create_hill(brume_mesh **mesh, brume_error *error) {
    float positions[VERTICES][3], normals[VERTICES][3], uvs[VERTICES][2];
    uint32_t indices[CELLS * CELLS][6];
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t column = i % (CELLS + 1), row = i / (CELLS + 1);
        const float x = (float)column / CELLS, z = (float)row / CELLS;
        const float position[3] = {x, x * (1 - x) * z * (1 - z), z};
        const float normal[3] = {(2 * x - 1) * z * (1 - z), 1, (2 * z - 1) * x * (1 - x)};
        for (int k = 0; k < 3; k++) {
            positions[i][k] = position[k];
            normals[i][k] = normal[k];
        }
        uvs[i][0] = x * 4;
        uvs[i][1] = z * 4;
        const uint32_t corners[6] = {0, CELLS + 1, 1, 1, CELLS + 1, CELLS + 2};
        for (int k = 0; k < 6 && column < CELLS && row < CELLS; k++)
            indices[row * CELLS + column][k] = i + corners[k];
    }
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = VERTICES;
    options.positions.data = positions[0];
    options.normals.data = normals[0];
    options.uvs[0].data = uvs[0];
    options.triangle_count = (size_t)CELLS * CELLS * 2;
    options.indices = indices[0];
    return brume_mesh_create(&options, mesh, error);
}

/* One triangle under the whole view, from which the hills rise. */
static brume_status create_lake(brume_mesh **mesh, brume_error *error) {
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = 3;
    options.positions.data = (const float[]){0, 2, 100, 2000, 2, -1000, -2000, 2, -1000};
    options.triangle_count = 1;
    return brume_mesh_create(&options, mesh, error);
}

/* A crowd's hills are about as tall as they are wide. */
static brume_instance place_hill(const bench_scene *scene, const bench_features *with, int across, int i) {
    const int column = i % across - across / 2, row = i / across;
    const double width = with->crowd ? HILL_WIDTH / 60 : with->dense ? HILL_WIDTH / 6 : HILL_WIDTH;
    brume_instance hill = brume_instance_defaults();
    hill.mesh = scene->hill;
    hill.transform[0][0] = hill.transform[2][2] = width;
    hill.transform[1][1] = width * (1 + i % 5 + (with->crowd ? 12 : 0));
    hill.transform[0][3] = column * width;
    hill.transform[2][3] = -(row + 1) * width - (with->dense ? 2 * HILL_WIDTH : 0);
    return hill;
}

brume_status bench_scene_place(const bench_scene *scene, const bench_features *with, brume_scene **placed,
                               brume_error *error) {
    const int across = with->crowd ? CROWD_ACROSS : HILLS_ACROSS, count = across * across;
    brume_instance *hills = allocate((size_t)count + 1, sizeof *hills);
    if (!hills)
        return FAIL_MEMORY(error);
    for (int i = 0; i < count; i++)
        hills[i] = place_hill(scene, with, across, i);
    hills[count] = brume_instance_defaults();
    hills[count].mesh = scene->lake;
    hills[count].material = 1;
    brume_material materials[] = {brume_material_defaults(), brume_material_defaults()};
    materials[0].color_map.texture = with->textured || with->masked || with->blended ? scene->texture : NULL;
    materials[0].alpha_mode = with->masked    ? BRUME_ALPHA_MASK
                              : with->blended ? BRUME_ALPHA_BLEND
                                              : BRUME_ALPHA_OPAQUE;
    if (with->rough)
        materials[0].roughness = 1;
    materials[1].roughness = 0.05F;
    materials[1].reflect = with->mirror;
    materials[1].waves.height = with->waves ? 0.1F : 0;
    brume_light lamps[BENCH_LAMPS];
    for (int i = 0; i < BENCH_LAMPS; i++) {
        lamps[i] = scene->lamps[i];
        lamps[i].shadows = with->lamp_shadows && i < 2;
    }
    brume_scene_options options = brume_scene_defaults();
    options.instances = hills;
    options.instance_count = (size_t)count + (with->lake || with->mirror || with->waves);
    options.materials = materials;
    options.material_count = 2;
    options.lights = lamps;
    options.light_count = with->lamps ? BENCH_LAMPS : 0;
    const brume_status status = brume_scene_create(&options, placed, error);
    free(hills);
    return status;
}

brume_status bench_panorama_create(brume_context *context, const brume_image *noise, brume_sky **sky,
                                   brume_error *error) {
    brume_sky_options options = brume_sky_defaults();
    options.kind = BRUME_SKY_IMAGE;
    options.images = noise;
    options.image_count = 1;
    return brume_sky_create(context, &options, sky, error);
}

brume_status bench_scene_create(const brume_image *noise, bench_scene *scene, brume_error *error) {
    brume_texture_options texture = brume_texture_defaults();
    texture.image = *noise;
    texture.image.pixels = (char *)noise->pixels + 1; /* or its alpha would be even, and a mask opaque */
    brume_context *context;
    brume_status status = brume_context_create(NULL, &context, error);
    if (status == BRUME_OK)
        status = brume_sky_create(context, NULL, &scene->gradient, error);
    if (status == BRUME_OK)
        status = bench_panorama_create(context, noise, &scene->panorama, error);
    brume_context_destroy(context);
    if (status == BRUME_OK)
        status = brume_texture_create(&texture, &scene->texture, error);
    if (status == BRUME_OK)
        status = create_hill(&scene->hill, error);
    if (status == BRUME_OK)
        status = create_lake(&scene->lake, error);
    for (int i = 0; i < BENCH_LAMPS; i++) {
        scene->lamps[i] = brume_light_defaults();
        memcpy(scene->lamps[i].position, (double[]){i % 2 ? 30 : -30, 22, -60 - 20 * i}, sizeof(double[3]));
        scene->lamps[i].intensity = 200;
    }
    return status;
}

void bench_scene_release(bench_scene *scene) {
    brume_mesh_destroy(scene->lake);
    brume_mesh_destroy(scene->hill);
    brume_texture_destroy(scene->texture);
    brume_sky_destroy(scene->gradient);
    brume_sky_destroy(scene->panorama);
}
