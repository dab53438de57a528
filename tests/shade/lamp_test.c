/* Lamps, and what keeps their light and the sun's from a surface: shadows and the air. */
#include "tests/shade/reference.h"

#include <string.h>

static brume_light lamp_at(double x, double y, double z) {
    brume_light lamp = brume_light_defaults();
    dvec3_store(lamp.position, (dvec3){x, y, z});
    return lamp;
}

static dvec3 light_of_lamps(const studio *s, int32_t x, int32_t y) {
    const dvec3 point = point_at(s, x, y);
    dvec3 sum = {0};
    for (const brume_light *lamp = s->lights.items; lamp < s->lights.items + s->lights.count; lamp++) {
        dvec3 to_light;
        const double arriving = lamp_light_at(lamp, point, &to_light);
        if (arriving == 0)
            continue;
        const dvec3 f = gltf_reflectance(s->materials.items, FACING_CAMERA, to_eye_at(s, x, y), to_light);
        sum = dvec3_add(
            sum,
            dvec3_scale((dvec3){f.x * lamp->color[0], f.y * lamp->color[1], f.z * lamp->color[2]}, arriving));
    }
    return sum;
}

Test(lamp, a_spot_falls_off_with_distance_range_and_angle) {
    studio s = lit_wall(matte(0.7F, 0.5F, 0.3F));
    s.view.sun.intensity = 0;
    brume_light spot = lamp_at(0, 0, 0);
    spot.type = BRUME_LIGHT_SPOT;
    spot.intensity = 5;
    spot.range = 3;
    spot.inner_angle = 10;
    spot.outer_angle = 25;
    cr_assert(LIST_PUSH(&s.lights, spot));
    studio_render(&s);
    for (int32_t x = 0; x < 33; x++)
        expect_light(&s, x, 16, light_of_lamps(&s, x, 16), BRDF_ERROR);
    studio_close(&s);
}

static studio dark_wall(int32_t width, int32_t height) {
    studio s = studio_open(width, height);
    studio_fill_view(&s, 20, matte(0.7F, 0.5F, 0.3F));
    s.view.shading = BRUME_SHADING_PBR;
    s.view.sun.intensity = 0;
    set_ambient(&s, 0);
    return s;
}

Test(lamp, every_lamp_shines_as_far_as_its_range) {
    studio s = dark_wall(150, 70);
    for (int i = 0; i < BRUME_MAX_LIGHTS; i++) {
        brume_light lamp = lamp_at(studio_random(&s, -80, 80), 0, 0);
        lamp.position[1] = studio_random(&s, -40, 40);
        lamp.position[2] = studio_random(&s, -21, -16);
        lamp.color[i % 3] = 0;
        lamp.intensity = i % 300 == 299 ? 0.01F : 4;
        lamp.range = i % 100 == 50 ? INFINITY : (float)studio_random(&s, 1, 6);
        lamp.type = i % 300 == 299 ? BRUME_LIGHT_DIRECTIONAL : (brume_light_type)(i % 4 == 0);
        cr_assert(LIST_PUSH(&s.lights, lamp));
    }
    studio_render(&s);
    for (int32_t i = 0; i < 150 * 70; i += 7)
        expect_light(&s, i % 150, i / 150, light_of_lamps(&s, i % 150, i / 150), BRDF_ERROR);
    studio_close(&s);
}

/* The wall is large and the cones' edges are soft, so many batches lie just inside or outside each. */
Test(lamp, a_spot_of_any_width_fills_its_cone) {
    const float angles[] = {5, 20, 45, 80, 90, 100, 150, 180};
    for (size_t i = 0; i < 4 * COUNT_OF(angles); i++) {
        studio s = dark_wall(512, 64);
        const dvec3 edge = point_at(&s, 60 + (int32_t)i * 13, 30);
        brume_light spot = lamp_at(edge.x, edge.y, edge.z + 60);
        spot.type = BRUME_LIGHT_SPOT;
        spot.intensity = 3000;
        spot.outer_angle = angles[i / 4];
        const double aside = sin_degrees(spot.outer_angle), turn = (double)(i % 4) * 90;
        dvec3_store_floats(spot.direction, (dvec3){aside * cos_degrees(turn), aside * sin_degrees(turn),
                                                   -cos_degrees(spot.outer_angle)});
        cr_assert(LIST_PUSH(&s.lights, spot));
        studio_render(&s);
        for (int32_t at = 0; at < 512 * 64; at += 7)
            expect_light(&s, at % 512, at / 512, light_of_lamps(&s, at % 512, at / 512), BRDF_ERROR);
        studio_close(&s);
    }
}

/* A card behind the camera hides the wall's left half from lights at x = 0. They are red, green and blue. */
Test(lamp, under_pbr_each_light_has_its_own_shadow_if_it_asks) {
    for (int variant = 0; variant < 12; variant++) {
        const brume_material white = matte(1, 1, 1);
        studio s = lit_wall(white);
        studio_add_card(&s, (dvec3){-5, 0, 1}, (dvec3){5, 0, 0}, (dvec3){0, 5, 0}, white);
        s.view.sun = (brume_sun){.direction = {0, 0, 1}, .color = {1, 0, 0}, .intensity = 1};
        s.view.sun.shadows = variant & 1;
        for (int channel = 1; channel < 3; channel++) {
            brume_light lamp = lamp_at(0, 0, 3);
            lamp.type = (brume_light_type)(variant / 4);
            lamp.color[0] = lamp.color[3 - channel] = 0;
            lamp.shadows = channel == 1 + variant / 2 % 2;
            cr_assert(LIST_PUSH(&s.lights, lamp));
        }
        studio_render(&s);
        for (int32_t x = 4; x < 33; x += 24) {
            dvec3 expected = light_of_lamps(&s, x, 16);
            expected.x = gltf_reflectance(&white, FACING_CAMERA, to_eye_at(&s, x, 16), FACING_CAMERA).x;
            if (x < 16)
                expected = (dvec3){expected.x * !s.view.sun.shadows, expected.y * !s.lights.items[0].shadows,
                                   expected.z * !s.lights.items[1].shadows};
            expect_light(&s, x, 16, expected, BRDF_ERROR);
        }
        studio_close(&s);
    }
}

/* Black air that scatters nothing toward the eye, so that only its dimming shows. */
static void add_dark_air(studio *s, float density) {
    brume_atmosphere *air = &s->view.fog.atmosphere;
    air->enabled = true;
    air->first.density = density;
    air->sky_share = s->view.fog.scattering.sun = s->view.fog.scattering.lamps = 0;
    memset(air->color, 0, sizeof air->color);
    memcpy(air->extinction, (float[]){0.5F, 1, 2}, sizeof air->extinction);
}

/* Turning scattering on takes this optical depth more from the middle pixel. */
static void expect_dimming(studio *s, double optical_depth) {
    s->view.fog.scattering.enabled = false;
    studio_render(s);
    const dvec3 clear = dvec3_from_floats(studio_pixel(s, 16, 16));
    cr_assert_gt(clear.z, 0.01);
    s->view.fog.scattering.enabled = true;
    studio_render(s);
    expect_light(s, 16, 16,
                 (dvec3){clear.x * exp(-optical_depth / 2), clear.y * exp(-optical_depth),
                         clear.z * exp(-optical_depth * 2)},
                 0.01);
}

Test(lamp, scattering_air_dims_a_lamp_by_the_density_at_the_surface) {
    studio s = lit_wall(matte(1, 1, 1));
    s.view.sun.intensity = 0;
    brume_light lamp = lamp_at(0, 3, 2);
    lamp.intensity = 50;
    cr_assert(LIST_PUSH(&s.lights, lamp));
    add_dark_air(&s, 0.1F);
    expect_dimming(&s, 0.1 * 5);
    s.view.fog.atmosphere.first = (brume_fog_layer){.density = 0.1F, .base = 1, .falloff = 0.5F};
    s.lights.items[0].shadows = true;
    expect_dimming(&s, 0.1 * exp(0.5) * 5);
    s.lights.items[0].type = BRUME_LIGHT_DIRECTIONAL;
    expect_dimming(&s, 0);
    studio_close(&s);
}

Test(lamp, shadowing_dims_the_sun_by_the_air_within_reach_toward_it) {
    studio s = lit_wall(matte(1, 1, 1));
    memcpy(s.view.sun.direction, (float[]){0, 0.6F, 0.8F}, sizeof s.view.sun.direction);
    add_dark_air(&s, 0.02F);
    expect_dimming(&s, 0);
    s.view.fog.scattering.shadowing = 0.5F;
    s.view.fog.scattering.reach = 40;
    expect_dimming(&s, 0.5 * 0.02 * 40);
    s.view.shading = BRUME_SHADING_LAMBERT;
    s.view.fog.atmosphere.first.falloff = 0.1F;
    const double layer = 0.02 * (1 - exp(-0.1 * 0.6 * 40)) / (0.1 * 0.6);
    expect_dimming(&s, 0.5 * layer);

    brume_body bank = brume_body_defaults();
    bank.shape = BRUME_BODY_SPHERE;
    bank.radius = 5;
    dvec3_store(bank.center, (dvec3){0, 12, 14});
    s.view.fog.bodies = &bank;
    s.view.fog.body_count = 1;
    expect_dimming(&s, 0.5 * (layer + 0.1 * 10));
    studio_close(&s);
}
