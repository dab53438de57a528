/* Lit fog where its value can be worked out by hand, and beside the renderer's other features. */
#include "air/settings.h"
#include "tests/air/scenes.h"

enum {
    SIZE = 33,
    MIDDLE = SIZE / 2
};

static dvec3 grey(double level) {
    return (dvec3){level, level, level};
}

static void add_wall(studio *s, double depth, brume_material material) {
    studio_add_card(s, (dvec3){0, 0, -depth}, (dvec3){40, 0, 0}, (dvec3){0, 40, 0}, material);
}

/* The middle ray runs along -Z through 0.05 a metre. The sun is square to it, so P is 0.75 / (4 * 1.25^1.5).
 */
static const double SUNLIT = 2 * 0.134164079;

static studio sunlit_studio(void) {
    studio s = foggy_studio(SIZE, SIZE, 0.05F);
    studio_aim(&s, (dvec3){0}, (dvec3){0, 0, -1});
    s.view.sun.intensity = 2;
    dvec3_store_floats(s.view.sun.direction, (dvec3){0, 1, 0});
    return s;
}

static void expect_middle(studio *s, double level, double tolerance) {
    studio_render(s);
    expect_pixel(s, MIDDLE, MIDDLE, grey(level), tolerance);
}

Test(air_cases, a_roof_takes_its_own_stretch_of_the_suns_light) {
    studio s = sunlit_studio();
    add_wall(&s, 20, matte(0.5F, 0.5F, 0.5F));
    expect_middle(&s, 0.5 * exp(-1) + SUNLIT * (1 - exp(-1)), 2e-4);
    add_grey_box(&s, (dvec3){0, 5, -9}, (dvec3){10, 0.1, 6}, 0, 0);
    expect_middle(&s, 0.5 * exp(-1) + SUNLIT * (1 - exp(-0.3) + exp(-0.6) - exp(-1)), 1e-3);
    s.view.sun.shadows = false;
    expect_middle(&s, 0.5 * exp(-1) + SUNLIT * (1 - exp(-1)), 2e-4);
    studio_close(&s);
}

/* The eye looks along the edge of a roof's shadow, which falls between two rays of the lattice. */
Test(air_cases, a_shafts_edge_is_as_sharp_as_the_pixels) {
    studio s = sunlit_studio();
    s.view.camera.fov = 10;
    studio_aim(&s, (dvec3){0}, (dvec3){-2 * tan(5 * PI / 180) / (SIZE / 2.0), 0, -1});
    add_wall(&s, 20, matte(0, 0, 0));
    add_grey_box(&s, (dvec3){5, 5, -15}, (dvec3){10, 0.1, 20}, 0, 0);
    studio_render(&s);
    expect_pixel(&s, MIDDLE + 1, MIDDLE, grey(SUNLIT * (1 - exp(-1))), 0.006);
    expect_pixel(&s, MIDDLE + 3, MIDDLE, grey(SUNLIT * (1 - exp(-0.25))), 0.006);
    studio_close(&s);
}

Test(air_cases, shafts_have_no_range) {
    studio s = sunlit_studio();
    s.view.fog.atmosphere.first.density = 1e-5F;
    add_grey_box(&s, (dvec3){0, 9e3, -6e4}, (dvec3){4e4, 10, 4e4}, 0, 0);
    expect_middle(&s, SUNLIT * (1 - exp(-0.4) + exp(-0.8)), 1e-3);
    studio_close(&s);
}

Test(air_cases, a_far_moon_takes_no_shaft_away) {
    studio s = sunlit_studio();
    add_grey_box(&s, (dvec3){0, 5, -9}, (dvec3){10, 0.1, 6}, 0, 0);
    add_grey_box(&s, (dvec3){0, 0, 4e8}, grey(3e6), 0, 0);
    expect_middle(&s, SUNLIT * (1 - exp(-0.3) + exp(-0.6)), 1e-3);
    studio_close(&s);
}

Test(air_cases, thick_fog_dims_the_sun) {
    studio s = sunlit_studio();
    s.view.fog.scattering.shadowing = 0.5F;
    s.view.fog.scattering.reach = 30;
    expect_middle(&s, SUNLIT * exp(-0.5 * 0.05 * 30), 2e-4);
    studio_close(&s);
}

/* In air too thin to dim it, a lamp h from the ray gives sigma * I / (4 * h) times the angle that it sees. */
Test(air_cases, a_halo_is_the_angle_that_its_lamp_sees) {
    studio s = sunlit_studio();
    s.view.sun.intensity = s.view.fog.scattering.anisotropy = 0;
    s.view.fog.atmosphere.first.density = 1e-5F;
    brume_light lamp = brume_light_defaults();
    lamp.intensity = 1e5F;
    add_lamp(&s, lamp, (dvec3){2, 0, -6});
    add_wall(&s, 8, matte(0, 0, 0));
    expect_middle(&s, (atan(3) + atan(1)) / 8, 5e-4);
    s.view.fog.scattering.lamps = 0.5F;
    expect_middle(&s, (atan(3) + atan(1)) / 16, 5e-4);
    studio_close(&s);
}

Test(air_cases, bodies_add_fog_and_clear_it) {
    studio s = sunlit_studio();
    s.view.fog.scattering.enabled = false;
    add_wall(&s, 20, matte(1, 1, 1));
    brume_body bodies[2] = {brume_body_defaults(), brume_body_defaults()};
    bodies[0].center[2] = -5;
    dvec3_store(bodies[0].size, (dvec3){20, 20, 6});
    bodies[0].edge = 2; /* each of the two ramps holds half of its width */
    bodies[1].shape = BRUME_BODY_SPHERE;
    bodies[1].center[2] = -14;
    bodies[1].radius = 3;
    bodies[1].density = -7;
    s.view.fog.bodies = bodies;
    s.view.fog.body_count = 1;
    expect_middle(&s, exp(-1 - 0.1 * 4), 1e-4);
    s.view.fog.body_count = 2;
    expect_middle(&s, exp(-0.05 * 14 - 0.1 * 4), 3e-3);
    studio_close(&s);
}

Test(air_cases, glass_gets_the_fog_of_its_own_depth) {
    studio s = sunlit_studio();
    brume_material glass = matte(1, 1, 1);
    glass.alpha_mode = BRUME_ALPHA_BLEND;
    glass.color[3] = 0.25F;
    add_wall(&s, 4, glass);
    add_wall(&s, 20, matte(0, 0, 0));
    s.view.samples = 4;
    expect_middle(&s, 0.25 * (exp(-0.2) + SUNLIT * (1 - exp(-0.2))) + 0.75 * SUNLIT * (1 - exp(-1)), 5e-4);
    studio_close(&s);
}

Test(air_cases, a_transparent_sky_gets_no_light) {
    studio s = sunlit_studio();
    s.view.transparent = true;
    studio_add_card(&s, (dvec3){0, 0, -20}, (dvec3){2, 0, 0}, (dvec3){0, 2, 0}, matte(0, 0, 0));
    add_lamp(&s, brume_light_defaults(), (dvec3){0, 0, 1e3});
    expect_middle(&s, SUNLIT * (1 - exp(-1)), 2e-4);
    cr_expect_eq(studio_pixel(&s, MIDDLE, MIDDLE)[3], 1);
    for (int c = 0; c < 4; c++)
        cr_expect_eq(studio_pixel(&s, 0, 0)[c], 0);
    studio_close(&s);
}

Test(air_cases, under_an_encoded_blend_the_light_is_added_afterwards) {
    studio s = sunlit_studio();
    s.view.fog.blend = BRUME_FOG_BLEND_ENCODED;
    add_wall(&s, 20, matte(1, 1, 1));
    expect_middle(&s, pow((exp(-1) + 0.055) / 1.055, 2.4) + SUNLIT * (1 - exp(-1)), 5e-4);
    studio_close(&s);
}

Test(air_cases, a_volume_blends_the_suns_share) {
    studio s = sunlit_studio();
    brume_volume volume = brume_volume_defaults();
    volume.weight = 0.25;
    volume.fog.atmosphere.enabled = volume.fog.scattering.enabled = true;
    volume.fog.scattering.sun = 5;
    volume.keys = BRUME_FOG_KEY_BIT(BRUME_FOG_KEY_SCATTERING_SUN);
    s.view.volumes = &volume;
    s.view.volume_count = 1;
    expect_middle(&s, 2 * SUNLIT, 4e-4);
    studio_close(&s);
}

/* Each pixel looks through a thin sheet of the noise. */
static studio noise_sheet(void) {
    studio s = foggy_studio(256, 256, 1);
    s.view.fog.scattering.enabled = false;
    s.view.fog.noise.enabled = true;
    s.view.fog.noise.amount = 1;
    s.view.fog.noise.size = 40;
    s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    s.view.camera.ortho_height = 256;
    studio_aim(&s, (dvec3){0}, (dvec3){0, 0, -1});
    studio_add_card(&s, (dvec3){0, 0, -1}, (dvec3){1e5, 0, 0}, (dvec3){0, 1e5, 0}, matte(1, 1, 1));
    return s;
}

Test(air_cases, noise_has_a_mean_of_1_and_clear_gaps) {
    studio s = noise_sheet();
    double mean = 0, gaps = 0;
    const int views = 12, count = views * 256 * 256;
    for (int view = 0; view < views; view++) {
        studio_aim(&s, (dvec3){view * 300.0, 0, 0}, (dvec3){view * 300.0, 0, -1});
        studio_render(&s);
        for (int i = 0; i < 256 * 256; i++) {
            mean -= logf(s.color[i][0]) / (double)count;
            gaps += (s.color[i][0] > 0.95F) / (double)count;
        }
    }
    cr_expect_float_eq(mean, 1, 0.06);
    cr_expect(gaps > 0.04 && gaps < 0.25, "%g", gaps);
    studio_close(&s);
}

Test(air_cases, noise_is_fixed_in_the_world_and_drifts_with_the_wind) {
    studio s = noise_sheet(), later = noise_sheet();
    later.view.time = 4;
    later.view.fog.noise.wind[0] = 5;
    studio_aim(&later, (dvec3){8, 0, 0}, (dvec3){8, 0, -1});
    studio_render(&s);
    studio_render(&later);
    float change = 0;
    for (int x = 0; x < 240; x++) {
        cr_assert_float_eq(studio_pixel(&later, x + 12, 100)[0], studio_pixel(&s, x, 100)[0], 1e-4);
        change = fmaxf(change, fabsf(studio_pixel(&later, x, 100)[0] - studio_pixel(&s, x, 100)[0]));
    }
    cr_expect_gt(change, 0.1);
    studio_close(&s);
    studio_close(&later);
}

Test(air_cases, too_many_bodies_or_a_bad_one_is_refused_by_name) {
    brume_body bodies[BRUME_MAX_BODIES + 1];
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        bodies[i] = brume_body_defaults();
    brume_fog fog = brume_view_defaults().fog;
    fog.bodies = bodies;
    fog.body_count = COUNT_OF(bodies);
    brume_error error;
    cr_expect_eq(medium_check(&fog, &error), BRUME_ERROR_LIMIT);
    cr_expect(strstr(error.message, "fog.atmosphere.bodies") && strstr(error.message, "64"), "%s",
              error.message);
    fog.body_count = BRUME_MAX_BODIES;
    cr_expect_eq(medium_check(&fog, &error), BRUME_OK);
    bodies[7].edge = NAN;
    cr_expect_neq(medium_check(&fog, &error), BRUME_OK);
    cr_expect(strstr(error.message, "bodies[7]") && strstr(error.message, "edge"), "%s", error.message);
}
