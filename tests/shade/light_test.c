#include "tests/shade/reference.h"

#include <string.h>

Test(light, lambert_follows_its_formula_with_normals_that_are_sheared_mirrored_or_seen_from_behind) {
    for (int variant = 0; variant < 4; variant++) {
        const double mirror = variant & 1 ? -1 : 1, side = variant & 2 ? -1 : 1;
        studio s = studio_open(8, 8);
        vertex wall[3] = {vertex_at((dvec3){-50, -50, 0}), vertex_at((dvec3){50, -50, 0}),
                          vertex_at((dvec3){0, 50, 0})};
        for (int k = 0; k < 3; k++)
            memcpy(wall[k].normal, (float[]){0.6F, 0, 0.8F}, sizeof wall[k].normal);
        brume_material material = matte(0.2F, 0.4F, 0.8F);
        material.double_sided = true;
        studio_add(&s, wall, 1, material, (affine){{{3 * mirror, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}});
        studio_aim(&s, (dvec3){0, 0, 5 * side}, (dvec3){0});
        s.view.shading = BRUME_SHADING_LAMBERT;
        s.view.sun =
            (brume_sun){.direction = {1, 2, 2 * (float)side}, .color = {1, 0.5F, 0.25F}, .intensity = 2};
        studio_render(&s);
        const dvec3 normal = dvec3_normalize((dvec3){0.2 * mirror * side, 0, 0.8 * side});
        const double sun = 2 * dvec3_dot(normal, (dvec3){1.0 / 3, 2.0 / 3, 2 * side / 3});
        expect_pixel(&s, 3, 4, (dvec3){0.2 * (0.3 + sun), 0.4 * (0.3 + sun / 2), 0.8 * (0.3 + sun / 4)},
                     1e-4);
        studio_close(&s);
    }
}

Test(light, pbr_under_the_sun_is_the_gltf_model) {
    for (int variant = 0; variant < 9; variant++) {
        const int metal = variant / 3;
        brume_material material = matte(0.7F, 0, 0);
        material.metallic = (float)metal / 2;
        material.roughness = 0.2F + 0.4F * (float)(variant % 3);
        studio s = lit_wall(material);
        memcpy(s.view.sun.direction, (float[]){0.28F, 0, 0.96F}, sizeof s.view.sun.direction);
        studio_render(&s);
        for (int32_t x = 0; x < 33; x++)
            expect_light(
                &s, x, 15,
                gltf_reflectance(&material, FACING_CAMERA, to_eye_at(&s, x, 15), (dvec3){0.28, 0, 0.96}),
                BRDF_ERROR);
        studio_close(&s);
    }
}

Test(light, maps_bend_roughen_and_light_up_the_surface) {
    studio s = studio_open(33, 33);
    brume_texture_options data = brume_texture_defaults();
    data.is_data = true;
    brume_material material = matte(0.7F, 0.5F, 0.4F);
    material.metallic = material.roughness = material.emissive[0] = 1;
    material.normal_map.texture = studio_texture(&s, data, (uint8_t[]){170, 200, 230, 255}, 1, 1);
    material.metal_rough_map.texture = studio_texture(&s, data, (uint8_t[]){0, 153, 51, 255}, 1, 1);
    material.emissive_map.texture =
        studio_texture(&s, brume_texture_defaults(), (uint8_t[]){128, 0, 0, 255}, 1, 1);
    studio_fill_view(&s, 1, material);
    s.view.shading = BRUME_SHADING_PBR;
    set_ambient(&s, 0);
    const dvec3 normal = dvec3_normalize((dvec3){170 - 127.5, 200 - 127.5, 230 - 127.5}); /* green is up */
    brume_material mapped = matte(0.7F, 0.5F, 0.4F);
    mapped.metallic = 0.2F;
    mapped.roughness = 0.6F;
    const dvec3 suns[] = {{0.6, 0, 0.8}, {-0.6, 0, 0.8}, {0, 0.6, 0.8}, {0, -0.6, 0.8}};
    for (size_t i = 0; i < COUNT_OF(suns); i++) {
        dvec3_store_floats(s.view.sun.direction, suns[i]);
        studio_render(&s);
        expect_light(
            &s, 9, 20,
            dvec3_add((dvec3){0.21586, 0, 0}, gltf_reflectance(&mapped, normal, FACING_CAMERA, suns[i])),
            BRDF_ERROR);
    }
    studio_close(&s);
}

Test(light, white_under_an_even_light_shows_that_light_less_its_occlusion) {
    studio s = studio_open(33, 33);
    brume_texture_options data = brume_texture_defaults();
    data.is_data = true;
    brume_material material = matte(1, 1, 1);
    material.occlusion_map.texture = studio_texture(&s, data, (uint8_t[]){51, 0, 0, 255}, 1, 1);
    material.occlusion_strength = 0.5F;
    studio_fill_view(&s, 1, material);
    s.view.shading = BRUME_SHADING_PBR;
    s.view.sun.intensity = 0;
    set_ambient(&s, 0.5F);
    studio_render(&s);
    expect_pixel(&s, 5, 5, (dvec3){0.3, 0.3, 0.3}, 1e-4);
    studio_close(&s);
}

static void use_default_sky(studio *s) {
    const brume_sky_options sunny = brume_sky_defaults();
    brume_context *context = NULL;
    cr_assert_eq(brume_context_create(NULL, &context, NULL), BRUME_OK);
    brume_sky_destroy(s->sky);
    cr_assert_eq(brume_sky_create(context, &sunny, &s->sky, NULL), BRUME_OK);
    brume_context_destroy(context);
    s->view.sky = s->sky;
    s->view.sky_rotation = 40;
    s->view.ambient_from_sky = true;
}

static studio rough_ball(float roughness) {
    studio s = studio_open(33, 33);
    brume_texture_options data = brume_texture_defaults();
    data.is_data = true;
    brume_material material = matte(0.05F, 0.3F, 0.9F);
    material.roughness = roughness;
    material.translucency = 0.3F;
    material.occlusion_map.texture = studio_texture(&s, data, (uint8_t[]){128, 0, 0, 255}, 1, 1);
    studio_add_ball(&s, (dvec3){0, 0, -2}, 1, material);
    use_default_sky(&s);
    cr_assert(LIST_PUSH(&s.lights, brume_light_defaults()));
    s.view.shading = BRUME_SHADING_PBR;
    studio_render(&s);
    return s;
}

Test(light, the_short_way_for_a_roughness_of_1_is_the_limit_of_the_long_one) {
    studio full = rough_ball(1), nearly = rough_ball(0.99999F);
    for (int32_t i = 0; i < 33 * 33; i++)
        expect_light(&full, i % 33, i / 33, dvec3_from_floats(studio_pixel(&nearly, i % 33, i / 33)), 1e-4);
    studio_close(&full);
    studio_close(&nearly);
}

Test(light, a_mirror_shows_the_turned_sky_behind_the_camera) {
    brume_material mirror = matte(1, 1, 1);
    mirror.metallic = 1;
    mirror.roughness = 0;
    studio s = lit_wall(mirror);
    float faces[6][3] = {{1, 0, 0}, {0, 1, 0}, {0}, {0}, {0}, {0, 0, 1}};
    float strip[8][48][3];
    for (int i = 0; i < 8 * 48; i++)
        memcpy(strip[i / 48][i % 48], faces[i % 48 / 8], sizeof faces[0]);
    const brume_image image = brume_image_packed(strip, 48, 8, BRUME_FORMAT_RGB_FLOAT);
    brume_context *context = NULL;
    cr_assert_eq(brume_context_create(NULL, &context, NULL), BRUME_OK);
    brume_sky_destroy(s.sky);
    cr_assert_eq(
        brume_sky_create(context,
                         &(brume_sky_options){.kind = BRUME_SKY_IMAGE, .images = &image, .image_count = 1},
                         &s.sky, NULL),
        BRUME_OK);
    brume_context_destroy(context);
    s.view.sky = s.sky;
    s.view.ambient_from_sky = true;
    s.view.sky_intensity = 0.5F;
    s.view.sun.intensity = 0;
    studio_render(&s);
    expect_pixel(&s, 16, 16, (dvec3){0, 0, 0.5}, 0.01);
    s.view.sky_rotation = 90; /* what was on the left is now behind */
    studio_render(&s);
    expect_pixel(&s, 16, 16, (dvec3){0, 0.5, 0}, 0.01);
    studio_close(&s);
}

Test(light, a_translucent_leaf_shows_its_share_of_the_light_on_its_back) {
    brume_material leaf = matte(0.2F, 0.8F, 0.1F);
    leaf.translucency = 0.25F;
    studio s = lit_wall(leaf);
    memcpy(s.view.sun.direction, (float[]){0.6F, 0, -0.8F}, sizeof s.view.sun.direction);
    s.view.sun.shadows = true; /* it must not fall in its own */
    const dvec3 through = dvec3_scale(dvec3_from_floats(leaf.color), 0.25);
    for (s.view.shading = BRUME_SHADING_PBR; s.view.shading <= BRUME_SHADING_LAMBERT; s.view.shading++) {
        studio_render(&s);
        expect_light(&s, 5, 9, dvec3_scale(through, 0.8), 1e-3);
    }
    s.view.shading = BRUME_SHADING_PBR;
    brume_light lamp = brume_light_defaults();
    lamp.position[2] = -4;
    lamp.shadows = true;
    cr_assert(LIST_PUSH(&s.lights, lamp));
    studio_render(&s);
    expect_light(&s, 16, 16, dvec3_scale(through, 0.8 + 1.0 / 4), 1e-3);

    studio_add_card(&s, (dvec3){0, 0, -3}, (dvec3){4, 0, 0}, (dvec3){0, 4, 0}, matte(1, 1, 1));
    studio_render(&s);
    expect_light(&s, 16, 16, (dvec3){0}, 0);
    s.view.shading = BRUME_SHADING_LAMBERT;
    set_ambient(&s, 1);
    studio_render(&s);
    expect_light(&s, 16, 16, dvec3_add(dvec3_from_floats(leaf.color), through), 1e-3);
    studio_close(&s);
}

static dvec3 skylit(dvec3 normal, float translucency) {
    studio s = studio_open(4, 4);
    vertex corners[3] = {vertex_at((dvec3){-9, -9, -1}), vertex_at((dvec3){9, -9, -1}),
                         vertex_at((dvec3){0, 9, -1})};
    for (int k = 0; k < 3; k++)
        dvec3_store_floats(corners[k].normal, normal);
    brume_material white = matte(1, 1, 1);
    white.translucency = translucency;
    studio_add(&s, corners, 1, white, AFFINE_IDENTITY);
    use_default_sky(&s);
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.sun.intensity = 0;
    studio_render(&s);
    const dvec3 color = dvec3_from_floats(studio_pixel(&s, 2, 2));
    studio_close(&s);
    return color;
}

Test(light, what_shows_through_a_leaf_is_the_sky_that_its_back_faces) {
    const dvec3 normal = {0.48, 0.6, 0.64};
    const dvec3 expected = dvec3_add(skylit(normal, 0), dvec3_scale(skylit(dvec3_scale(normal, -1), 0), 0.5));
    cr_assert_lt(dvec3_length(dvec3_sub(skylit(normal, 0.5F), expected)), 1e-5);
}
