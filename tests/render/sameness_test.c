#include "tests/render/studio.h"

#include <stdlib.h>
#include <string.h>

static brume_material random_material(studio *s, int number) {
    uint8_t texels[20 * 12 * 4];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)studio_random(s, 40, 256);
    brume_texture_options options = brume_texture_defaults();
    options.is_data = number % 2;
    options.wrap_u = (brume_wrap)(number % 3);
    const brume_texture *texture = studio_texture(s, options, texels, 20, 12);
    brume_material material = matte(0.9F, 0.7F, 0.5F);
    brume_map *const maps[] = {&material.color_map, &material.normal_map, &material.metal_rough_map,
                               &material.emissive_map, &material.lightmap};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        maps[i]->texture = (number * 7 + 1) >> i & 1 ? texture : NULL;
    material.alpha_mode = (brume_alpha_mode)(number % 3);
    material.color[3] = 0.9F;
    material.metallic = (float)(number % 2);
    material.emissive[2] = 0.1F;
    material.double_sided = number % 4 != 0;
    material.unlit = number == 5;
    return material;
}

/* A little of everything, with some triangles twice over so that depths tie. */
static studio jumble(void) {
    studio s = studio_open(139, 77);
    for (int mesh = 0; mesh < 12; mesh++) {
        vertex vertices[150];
        const size_t triangles = mesh % 4 ? 50 : 2;
        for (size_t i = 0; i < triangles * 3; i++) {
            vertices[i] = vertex_at(i % 3 ? dvec3_add(dvec3_from_floats(vertices[i - 1].position),
                                                      studio_random_point(&s, mesh % 4 ? 0.6 : 5))
                                          : studio_random_point(&s, 4));
            dvec3_store_floats(vertices[i].normal, studio_random_point(&s, mesh % 2));
            vertices[i].uv[0] = vertices[i].second_uv[1] = (float)studio_random(&s, -1, 2);
            vertices[i].uv[1] = vertices[i].color[0] = (float)studio_random(&s, 0, 1);
        }
        studio_add(&s, vertices, triangles, random_material(&s, mesh), AFFINE_IDENTITY);
        if (mesh % 5 == 1)
            studio_add(&s, vertices, triangles, matte(0, 1, 0), AFFINE_IDENTITY);
    }
    studio_add_card(&s, (dvec3){0, -3, 0}, (dvec3){90, 0, 0}, (dvec3){0, 0, -90}, matte(0.5F, 0.5F, 0.5F));
    cr_assert(LIST_PUSH(&s.lights, brume_light_defaults()));
    studio_aim(&s, (dvec3){1, 1, 5}, (dvec3){0});
    s.view.sun.shadows = s.view.fog.distance.enabled = s.view.fog.height.enabled = true;
    s.view.fog.height.min = -4;
    return s;
}

static void expect_one_picture(studio *s) {
    expect_same_everywhere(s, "the scene");
    cr_assert_gt(s->stats.triangles_shaded, 100);
    studio_close(s);
}

Test(sameness, the_default_look_has_one_picture_on_every_instruction_set_and_thread_count) {
    studio s = jumble();
    s.view.sky = NULL;
    s.view.ambient_from_sky = true;
    s.view.shading = BRUME_SHADING_PBR;
    s.view.samples = 4;
    expect_one_picture(&s);
}

Test(sameness, so_has_a_transparent_orthographic_lambert_picture) {
    studio s = jumble();
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.transparent = true;
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = 8;
    expect_one_picture(&s);
}

static studio jumble_in_every_light(int32_t passes) {
    studio s = jumble();
    brume_material water = matte(0.1F, 0.2F, 0.3F);
    water.reflect = true;
    water.roughness = 0.2F;
    water.waves.height = 0.1F;
    studio_add_card(&s, (dvec3){0, -1, 0}, (dvec3){3, 0, 0}, (dvec3){0, 0, -9}, water);
    s.view.sky = NULL;
    s.view.ambient_from_sky = true;
    s.view.shading = BRUME_SHADING_PBR;
    s.view.samples = 4;
    s.view.passes = passes;
    s.view.camera.aperture = 0.05;
    s.view.bloom = 0.1F;
    s.view.occlusion.strength = 1;
    return s;
}

Test(sameness, so_have_occlusion_mirrors_and_bloom) {
    studio s = jumble_in_every_light(2);
    expect_one_picture(&s);
}

Test(sameness, so_have_lines_to_the_sky) {
    studio s = jumble_in_every_light(16);
    s.width = 24;
    s.height = 20;
    expect_one_picture(&s);
}
