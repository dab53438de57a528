/* glTF's material extensions. */
#include "tests/shade/reference.h"

#include <stdlib.h>
#include <string.h>

static brume_material_extensions layers_of(int variant) {
    brume_material_extensions more = brume_material_extensions_defaults();
    if (variant & 1) {
        more.ior = 2.4F;
        more.specular = 0.6F;
        memcpy(more.specular_color, (float[]){1, 0.4F, 0.2F}, sizeof more.specular_color);
    }
    if (variant & 2) {
        more.clearcoat = 0.8F;
        more.clearcoat_roughness = 0.2F;
    }
    if (variant & 4) {
        memcpy(more.sheen_color, (float[]){0.2F, 0.6F, 1}, sizeof more.sheen_color);
        more.sheen_roughness = 0.8F;
    }
    more.transmission = variant & 8 ? 0.6F : 0;
    return more;
}

static brume_material layered(const brume_material_extensions *more, float red, float green, float blue) {
    brume_material material = matte(red, green, blue);
    material.roughness = 0.4F;
    material.extensions = more;
    return material;
}

Test(layers, the_sun_and_a_lamp_light_each_mix_of_them_as_specified) {
    const dvec3 to_light = {0.6, 0, 0.8};
    for (int variant = 0; variant < 16; variant++) {
        const brume_material_extensions more = layers_of(variant);
        brume_material material = layered(&more, 0.3F, 0.1F, 0.05F);
        material.metallic = variant % 3 == 2 ? 0.5F : 0;
        studio s = lit_wall(material);
        dvec3_store_floats(s.view.sun.direction, to_light);
        brume_light lamp = brume_light_defaults();
        lamp.type = BRUME_LIGHT_DIRECTIONAL;
        dvec3_store_floats(lamp.direction, dvec3_scale(to_light, -1));
        cr_assert(LIST_PUSH(&s.lights, lamp));
        studio_render(&s);
        for (int32_t x = 0; x < 33; x += 4)
            expect_light(
                &s, x, 15,
                dvec3_scale(gltf_reflectance(&material, FACING_CAMERA, to_eye_at(&s, x, 15), to_light), 2),
                BRDF_ERROR);
        studio_close(&s);
    }
}

Test(layers, white_ones_neither_make_nor_lose_an_even_light) {
    for (int variant = 1; variant < 8; variant++) {
        brume_material_extensions more = layers_of(variant);
        for (int c = 0; c < 3; c++) {
            more.specular_color[c] = 1;
            more.sheen_color[c] = more.sheen_color[2];
        }
        studio s = lit_wall(layered(&more, 1, 1, 1));
        s.view.sun.intensity = 0;
        s.view.camera.fov = 120;
        set_ambient(&s, 0.5F);
        studio_render(&s);
        for (int32_t i = 0; i < 33; i += 4)
            expect_light(&s, i, i, (dvec3){0.5, 0.5, 0.5}, 1e-3);
        studio_close(&s);
    }
}

static brume_map one_texel(studio *s, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha) {
    brume_texture_options data = brume_texture_defaults();
    data.is_data = true;
    brume_map map = brume_material_defaults().color_map;
    map.texture = studio_texture(s, data, (uint8_t[]){red, green, blue, alpha}, 1, 1);
    return map;
}

Test(layers, each_map_multiplies_its_factor_by_its_own_channel) {
    const brume_material_extensions plain = layers_of(15);
    const brume_material reference = layered(&plain, 0.3F, 0.1F, 0.05F);
    brume_material_extensions more = plain;
    studio s = lit_wall(layered(&more, 0.3F, 0.1F, 0.05F));
    more.specular = more.transmission = more.clearcoat = more.clearcoat_roughness = more.sheen_roughness = 1;
    for (int c = 0; c < 3; c++)
        more.specular_color[c] = more.sheen_color[c] = 1;
    more.specular_map = one_texel(&s, 9, 9, 9, 153);
    more.specular_color_map = one_texel(&s, 255, 102, 51, 9);
    more.transmission_map = one_texel(&s, 153, 9, 9, 9);
    more.clearcoat_map = one_texel(&s, 204, 9, 9, 9);
    more.clearcoat_roughness_map = one_texel(&s, 9, 51, 9, 9);
    more.sheen_color_map = one_texel(&s, 51, 153, 255, 9);
    more.sheen_roughness_map = one_texel(&s, 9, 9, 9, 204);
    const dvec3 to_sun = {0.28, 0, 0.96};
    dvec3_store_floats(s.view.sun.direction, to_sun);
    studio_render(&s);
    for (int32_t x = 0; x < 33; x += 2)
        expect_light(&s, x, 16, gltf_reflectance(&reference, FACING_CAMERA, to_eye_at(&s, x, 16), to_sun),
                     BRDF_ERROR);
    studio_close(&s);
}

Test(layers, a_coat_has_its_own_normals) {
    brume_material_extensions more = layers_of(2);
    more.specular = 0;
    studio s = lit_wall(layered(&more, 0, 0, 0));
    const brume_material reference = s.materials.items[0];
    const dvec3 bent = dvec3_normalize((dvec3){170 - 127.5, 0.5, 240 - 127.5});
    const dvec3 to_sun = dvec3_sub(dvec3_scale(bent, 2 * bent.z), FACING_CAMERA);
    dvec3_store_floats(s.view.sun.direction, to_sun);
    s.materials.items[0].normal_map = one_texel(&s, 170, 128, 240, 255);
    studio_render(&s);
    expect_light(&s, 16, 16, gltf_reflectance(&reference, FACING_CAMERA, FACING_CAMERA, to_sun), BRDF_ERROR);
    more.clearcoat_normal_map = s.materials.items[0].normal_map;
    studio_render(&s);
    expect_light(&s, 16, 16, gltf_reflectance(&reference, bent, FACING_CAMERA, to_sun), BRDF_ERROR);
    studio_close(&s);
}

static void add_glowing_wall(studio *s) {
    brume_material wall = matte(0.2F, 0.4F, 0.8F);
    wall.unlit = true;
    studio_add_card(s, (dvec3){0, 0, -3}, (dvec3){9, 0, 0}, (dvec3){0, 9, 0}, wall);
}

Test(glass, shows_what_is_behind_it_and_reflects_the_rest_by_fresnel) {
    brume_material_extensions more = brume_material_extensions_defaults();
    more.transmission = 1;
    brume_material pane = layered(&more, 1, 1, 1);
    pane.roughness = 0;
    studio s = lit_wall(pane);
    add_glowing_wall(&s);
    s.view.sun.intensity = 0;
    s.view.camera.fov = 120;
    set_ambient(&s, 3);
    studio_render(&s);
    for (int32_t i = 0; i < 33; i += 4) {
        const double f = 0.04 + 0.96 * pow(1 - to_eye_at(&s, i, i).z, 5);
        expect_light(&s, i, i,
                     dvec3_add(dvec3_scale((dvec3){0.2, 0.4, 0.8}, 1 - f), (dvec3){3 * f, 3 * f, 3 * f}),
                     0.02);
    }
    studio_close(&s);
}

Test(glass, is_opaque_where_its_map_is_black) {
    brume_material_extensions more = brume_material_extensions_defaults();
    const brume_material opaque = layered(NULL, 0.5F, 0.5F, 0.5F);
    studio s = lit_wall(layered(&more, 0.5F, 0.5F, 0.5F));
    add_glowing_wall(&s);
    brume_texture_options nearest = brume_texture_defaults();
    nearest.mag_filter = BRUME_FILTER_NEAREST;
    more.transmission = 1;
    more.transmission_map.texture =
        studio_texture(&s, nearest, (uint8_t[]){0, 0, 0, 255, 255, 0, 0, 255}, 2, 1);
    dvec3_store_floats(s.view.sun.direction, FACING_CAMERA);
    studio_render(&s);
    expect_light(&s, 4, 16, gltf_reflectance(&opaque, FACING_CAMERA, to_eye_at(&s, 4, 16), FACING_CAMERA),
                 BRDF_ERROR);
    s.view.sun.intensity = 0;
    studio_render(&s);
    expect_light(&s, 28, 16, dvec3_scale((dvec3){0.2, 0.4, 0.8}, 0.5 * 0.96), 0.02);
    studio_close(&s);
}

/* Each pane is two triangles, whose samples share the pixels of its diagonal. Fog before a pane keeps its
 * colour. */
Test(glass, of_two_colours_filters_what_is_behind_but_not_the_fog_before_it) {
    brume_material_extensions more = brume_material_extensions_defaults();
    more.transmission = 1;
    more.specular = 0;
    studio s = studio_open(33, 33);
    studio_fill_view(&s, 1, layered(&more, 1, 0.5F, 0));
    studio_fill_view(&s, 2, layered(&more, 0.5F, 0.8F, 1));
    brume_material wall = matte(0.2F, 0.4F, 0.8F);
    wall.unlit = true;
    studio_fill_view(&s, 3, wall);
    s.view.shading = BRUME_SHADING_PBR;
    s.view.fog.distance.end = 10;
    s.view.fog.distance.sky_share = 0;
    for (int variant = 0; variant < 4; variant++) {
        s.view.samples = variant & 1 ? 4 : 1;
        s.view.fog.distance.enabled = variant & 2;
        studio_render(&s);
        const double step = variant & 2 ? 0.1 : 0, clear = 1 - 3 * step;
        const dvec3 expected = {step + 1 * (step + 0.5 * (step + 0.2 * clear)),
                                step + 0.5 * (step + 0.8 * (step + 0.4 * clear)), step};
        for (int32_t i = 0; i < 33 * 33; i++)
            expect_light(&s, i % 33, i / 33, expected, 0.005);
    }
    studio_close(&s);
}

/* Stripes two pixels wide, so that vectors of every width hold other mixes of materials. */
Test(layers, have_the_same_bits_on_every_instruction_set_and_change_none_of_their_neighbours) {
    studio s = studio_open(64, 12);
    brume_material_extensions all[16];
    for (int i = 0; i < 32; i++) {
        all[i / 2] = layers_of(i / 2);
        brume_material material = layered(i % 2 ? &all[i / 2] : NULL, 0.7F, 0.4F, 0.2F);
        material.translucency = i % 6 == 1 ? 0.5F : 0;
        material.roughness = i % 10 == 3 ? 0 : i % 4 ? 0.4F : 0.9F;
        material.waves.height = i % 10 == 5 ? 0.1F : 0;
        studio_add_card(&s, (dvec3){2 * i - 31, 0, -2}, (dvec3){1, 0, 0.5}, (dvec3){0, 6, 0}, material);
    }
    s.view = brume_view_defaults();
    s.view.samples = 1;
    s.view.sun.shadows = false;
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = 12;
    cr_assert(LIST_PUSH(&s.lights, brume_light_defaults()));
    expect_same_everywhere(&s, "mixed materials");
    static uint32_t first[12][64][4];
    memcpy(first, s.color, sizeof first);
    for (int i = 1; i < 32; i += 2)
        s.materials.items[i] = matte(1, 1, 1);
    studio_render(&s);
    for (int32_t x = 0; x < 64; x += 4)
        cr_assert_arr_eq(studio_pixel(&s, x, 5), first[5][x], sizeof first[5][x], "column %d changed", x);
    studio_close(&s);
}
