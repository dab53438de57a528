#include "tests/render/studio.h"

#include <string.h>

static const dvec3 FACING_CAMERA = {0, 0, 1};

static void set_ambient(studio *s, float level) {
    memcpy(s->view.ambient, (float[]){level, level, level}, sizeof s->view.ambient);
}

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

/* Appendix B of glTF 2.0 for one channel, times pi and the cosine. */
static double gltf_reflectance(double albedo, double metallic, double roughness, dvec3 n, dvec3 v, dvec3 l) {
    const dvec3 h = dvec3_normalize(dvec3_add(v, l));
    const double a2 = pow(roughness, 4), nl = dvec3_dot(n, l), nv = dvec3_dot(n, v), nh = dvec3_dot(n, h);
    const double d = a2 / (PI * pow(nh * nh * (a2 - 1) + 1, 2));
    const double visibility = 0.5 / (nl * sqrt(a2 + (1 - a2) * nv * nv) + nv * sqrt(a2 + (1 - a2) * nl * nl));
    const double schlick = pow(1 - dvec3_dot(v, h), 5), coat = 0.04 + 0.96 * schlick;
    const double dielectric = (1 - coat) * albedo / PI + coat * d * visibility,
                 metal = (albedo + (1 - albedo) * schlick) * d * visibility;
    return (dielectric + (metal - dielectric) * metallic) * PI * nl;
}

static studio lit_wall(brume_material material) {
    studio s = studio_open(33, 33);
    s.view.shading = BRUME_SHADING_PBR;
    set_ambient(&s, 0);
    studio_add_card(&s, (dvec3){0, 0, -2}, (dvec3){4, 0, 0}, (dvec3){0, 4, 0}, material);
    return s;
}

static dvec3 to_eye(const studio *s, int32_t x, int32_t y) {
    return dvec3_normalize(dvec3_scale(studio_ray(s, x + 0.5, y + 0.5).direction, -1));
}

/* Hammon's form of the visibility term is within 3% of Smith's at these angles. */
static void expect_red(const studio *s, int32_t x, int32_t y, double expected) {
    cr_assert_float_eq(studio_pixel(s, x, y)[0], expected, 0.03 * expected + 1e-5, "%g, not %g, at (%d, %d)",
                       studio_pixel(s, x, y)[0], expected, x, y);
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
            expect_red(&s, x, 15,
                       gltf_reflectance(0.7, material.metallic, material.roughness, FACING_CAMERA,
                                        to_eye(&s, x, 15), (dvec3){0.28, 0, 0.96}));
        studio_close(&s);
    }
}

Test(light, a_spot_falls_off_with_distance_range_and_angle) {
    studio s = lit_wall(matte(0.7F, 0, 0));
    s.view.sun.intensity = 0;
    brume_light spot = brume_light_defaults();
    spot.type = BRUME_LIGHT_SPOT;
    spot.intensity = 5;
    spot.range = 3;
    spot.inner_angle = 10;
    spot.outer_angle = 25;
    cr_assert(LIST_PUSH(&s.lights, spot));
    studio_render(&s);
    for (int32_t x = 0; x < 33; x++) {
        const dvec3 v = to_eye(&s, x, 16);
        const double distance = 2 / v.z,
                     cone = (v.z - cos(25 * PI / 180)) / (cos(10 * PI / 180) - cos(25 * PI / 180));
        const double light =
            5 * (1 - pow(distance / 3, 4)) / (distance * distance) * pow(CLAMP(cone, 0, 1), 2);
        expect_red(&s, x, 16, light * gltf_reflectance(0.7, 0, 0.8, FACING_CAMERA, v, v));
    }
    studio_close(&s);
}

Test(light, maps_bend_roughen_and_light_up_the_surface) {
    studio s = studio_open(33, 33);
    brume_texture_options data = brume_texture_defaults();
    data.is_data = true;
    brume_material material = matte(0.7F, 0, 0);
    material.metallic = material.roughness = material.emissive[0] = 1;
    material.normal_map.texture = studio_texture(&s, data, (uint8_t[]){170, 200, 230, 255}, 1, 1);
    material.metal_rough_map.texture = studio_texture(&s, data, (uint8_t[]){0, 153, 51, 255}, 1, 1);
    material.emissive_map.texture =
        studio_texture(&s, brume_texture_defaults(), (uint8_t[]){128, 0, 0, 255}, 1, 1);
    studio_fill_view(&s, 1, material);
    s.view.shading = BRUME_SHADING_PBR;
    set_ambient(&s, 0);
    const dvec3 normal = dvec3_normalize((dvec3){170 - 127.5, 200 - 127.5, 230 - 127.5}); /* green is up */
    const dvec3 suns[] = {{0.6, 0, 0.8}, {-0.6, 0, 0.8}, {0, 0.6, 0.8}, {0, -0.6, 0.8}};
    for (size_t i = 0; i < COUNT_OF(suns); i++) {
        dvec3_store_floats(s.view.sun.direction, suns[i]);
        studio_render(&s);
        expect_red(&s, 9, 20, 0.21586 + gltf_reflectance(0.7, 0.2, 0.6, normal, FACING_CAMERA, suns[i]));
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
