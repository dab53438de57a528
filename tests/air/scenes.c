#include "tests/air/scenes.h"

#include "tests/fog/reference.h"

studio foggy_studio(int32_t width, int32_t height, float density) {
    studio s = studio_open(width, height);
    brume_atmosphere *air = &s.view.fog.atmosphere;
    air->enabled = s.view.fog.scattering.enabled = s.view.sun.shadows = true;
    air->first.density = density;
    air->sky_share = air->color[0] = air->color[1] = air->color[2] = s.view.sun.intensity = 0;
    return s;
}

void add_grey_box(studio *s, dvec3 center, dvec3 size, double turn, float grey) {
    const dvec3 halves[3] = {dvec3_scale((dvec3){cos(turn), 0, -sin(turn)}, size.x / 2),
                             {0, size.y / 2, 0},
                             dvec3_scale((dvec3){sin(turn), 0, cos(turn)}, size.z / 2)};
    for (int face = 0; face < 6; face++) {
        const double side = face < 3 ? 1 : -1;
        studio_add_card(s, dvec3_add(center, dvec3_scale(halves[face % 3], side)),
                        dvec3_scale(halves[(face + 1) % 3], side), halves[(face + 2) % 3],
                        matte(grey, grey, grey));
    }
}

void add_lamp(studio *s, brume_light lamp, dvec3 position) {
    dvec3_store(lamp.position, position);
    cr_assert(LIST_PUSH(&s->lights, lamp));
}

static dvec3 random_in(studio *s, dvec3 low, dvec3 high) {
    const double x = studio_random(s, low.x, high.x), y = studio_random(s, low.y, high.y);
    return (dvec3){x, y, studio_random(s, low.z, high.z)};
}

static void random_color(studio *s, float color[3], double least) {
    dvec3_store_floats(color, random_in(s, (dvec3){least, least, least}, (dvec3){1, 1, 1}));
}

/* Pillars, and a roof of slats. */
static void add_obstacles(studio *s) {
    studio_add_card(s, (dvec3){0}, (dvec3){300, 0, 0}, (dvec3){0, 0, -300}, matte(0.05F, 0.05F, 0.05F));
    for (int i = 0; i < 8; i++) {
        const dvec3 size = random_in(s, (dvec3){0.3, 3, 0.3}, (dvec3){4, 16, 4});
        const dvec3 center = random_in(s, (dvec3){-18, size.y / 2, -45}, (dvec3){18, size.y / 2, -5});
        add_grey_box(s, center, size, studio_random(s, 0, PI), 0.02F * (float)i);
    }
    const double pitch = studio_random(s, 0.6, 3), height = studio_random(s, 6, 12),
                 turn = studio_random(s, 0, PI);
    for (int i = -6; i < 6; i++)
        add_grey_box(s, (dvec3){i * pitch * cos(turn), height, -14 - i * pitch * sin(turn)},
                     (dvec3){pitch / 2, 0.1, 30}, turn, 0.1F);
}

static void add_lamps(studio *s, bool shadows) {
    for (int i = 0; i < 4; i++) {
        brume_light lamp = brume_light_defaults();
        lamp.type = i % 2 ? BRUME_LIGHT_SPOT : BRUME_LIGHT_POINT;
        lamp.intensity = (float)studio_random(s, 30, 200) * (i % 2 ? 8.0F : 1.0F);
        lamp.range = i < 2 ? INFINITY : (float)studio_random(s, 8, 40);
        lamp.outer_angle = (float)studio_random(s, 8, 50);
        lamp.inner_angle = lamp.outer_angle * (float)studio_random(s, 0, 0.9);
        lamp.shadows = shadows && i < 3;
        random_color(s, lamp.color, 0.3);
        dvec3_store_floats(lamp.direction, random_in(s, (dvec3){-1, -1, -1}, (dvec3){1, 0.2, 1}));
        add_lamp(s, lamp, random_in(s, (dvec3){-10, 0.5, -28}, (dvec3){10, 13, 1}));
    }
}

static void add_bodies(studio *s, unsigned features, brume_body bodies[4]) {
    for (int i = 0; i < 4; i++) {
        brume_body *body = &bodies[i];
        *body = brume_body_defaults();
        body->shape = i % 2 ? BRUME_BODY_SPHERE : BRUME_BODY_BOX;
        body->density = (float)studio_random(s, 0.03, 0.25) * (i == 3 ? -0.3F : 1.0F);
        body->radius = studio_random(s, 2, 8);
        body->edge = studio_random(s, 0, 1) < 0.3 ? 0 : (float)studio_random(s, 0.5, 4);
        body->noise.enabled = features & NOISE && i == 2;
        body->noise.size = 8;
        dvec3_store(body->center, random_in(s, (dvec3){-12, 0, -40}, (dvec3){12, 8, -4}));
        dvec3_store(body->size, random_in(s, (dvec3){5, 3, 5}, (dvec3){40, 8, 20}));
        const double turn = studio_random(s, 0, PI);
        dvec3_store(body->axes[0], (dvec3){cos(turn), 0, -sin(turn)});
        dvec3_store(body->axes[2], (dvec3){sin(turn), 0, cos(turn)});
        if (features & TINTS)
            random_color(s, body->color, 0.2);
    }
    s->view.fog.bodies = bodies;
    s->view.fog.body_count = 4;
}

static void add_air(studio *s, unsigned features) {
    brume_fog *fog = &s->view.fog;
    brume_atmosphere *air = &fog->atmosphere;
    air->first.density = (float)exp(studio_random(s, log(0.005), log(0.08)));
    air->first.falloff = (float)fmax(studio_random(s, -0.1, 0.25), 0);
    air->color[0] = air->color[1] = air->color[2] = (float)studio_random(s, 0.01, 0.1);
    fog->scattering.anisotropy = (float)studio_random(s, -0.3, 0.85);
    fog->scattering.shadowing = features & SHADOWING ? (float)studio_random(s, 0.4, 1) : 0;
    fog->scattering.reach = 40;
    fog->noise.enabled = features & NOISE;
    fog->noise.size = (float)studio_random(s, 8, 30);
    if (!(features & TINTS))
        return;
    air->second = (brume_fog_layer){0.05F, 0, 0.6F};
    air->start = (float)studio_random(s, 0, 4);
    air->opacity = (float)studio_random(s, 0.7, 1);
    air->sky = (float)studio_random(s, 0.3, 1);
    random_color(s, air->extinction, 0.4);
}

studio random_scene(int32_t width, int32_t height, unsigned features, uint64_t seed, brume_body bodies[4]) {
    studio s = foggy_studio(width, height, 0);
    s.seed = (seed * 4096 + features) * 0x9e3779b97f4a7c15U;
    s.view.samples = features & FOUR_SAMPLES ? 4 : 1;
    const dvec3 eye = random_in(&s, (dvec3){-3, 1.5, 3}, (dvec3){3, 4, 8});
    studio_aim(&s, eye, random_in(&s, (dvec3){-4, 2, -20}, (dvec3){4, 8, -20}));
    s.view.camera.fov = studio_random(&s, 35, 70);
    if (features & ORTHOGRAPHIC) {
        studio_aim(&s, random_in(&s, (dvec3){-30, 20, 20}, (dvec3){30, 30, 30}), (dvec3){0, 4, -16});
        s.view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
        s.view.camera.ortho_height = 26;
    }
    const dvec3 sun = features & SUN_AHEAD    ? random_in(&s, (dvec3){-0.3, 0.1, -1}, (dvec3){0.3, 0.4, -1})
                      : features & SUN_BEHIND ? random_in(&s, (dvec3){-0.3, 0.1, 1}, (dvec3){0.3, 0.4, 1})
                                              : random_in(&s, (dvec3){-1, 0.5, -0.4}, (dvec3){1, 1, 0.4});
    dvec3_store_floats(s.view.sun.direction, sun);
    s.view.sun.intensity = features & SUN_AHEAD ? 1 : features & (SUN_BESIDE | SUN_BEHIND) ? 4 : 0;
    add_air(&s, features);
    add_obstacles(&s);
    if (features & LAMPS)
        add_lamps(&s, features & LAMP_SHADOWS);
    if (features & MOON)
        add_lamp(&s,
                 (brume_light){.type = BRUME_LIGHT_DIRECTIONAL,
                               .direction = {0.6F, -1, 0.5F},
                               .color = {0.5F, 0.6F, 1},
                               .intensity = 2,
                               .range = INFINITY,
                               .shadows = true},
                 (dvec3){0});
    if (features & BODIES)
        add_bodies(&s, features, bodies);
    return s;
}

double code_of(double linear) {
    return reference_code(CLAMP(linear, 0, 1));
}

bool march_pixel(const marcher *m, int x, int y, double color[3]) {
    static const double pattern[4][2] = {{-0.125, -0.375}, {0.375, -0.125}, {-0.375, 0.125}, {0.125, 0.375}};
    const studio *s = m->scene;
    const ray center = studio_ray(s, x + 0.5, y + 0.5);
    const hit seen = studio_trace(s, center, 0, INFINITY, true);
    for (int i = 0; i < 4; i++) {
        const double reach = s->view.samples == 4 ? 1.1 : 0.03;
        const hit near =
            studio_trace(s, studio_ray(s, x + 0.5 + pattern[i][0] * reach, y + 0.5 + pattern[i][1] * reach),
                         0, INFINITY, true);
        if (!near.triangle != !seen.triangle ||
            (seen.triangle && near.triangle->material != seen.triangle->material))
            return false;
    }
    dvec3_store(color, marcher_see(m, center));
    return true;
}

march_error measure_error(studio *s, int pixels) {
    marcher m;
    marcher_start(&m, s);
    march_error error = {0};
    for (int done = 0; done < pixels;) {
        const int x = (int)studio_random(s, 0, s->width), y = (int)studio_random(s, 0, s->height);
        double expected[3], most = 0;
        if (!march_pixel(&m, x, y, expected))
            continue;
        for (int c = 0; c < 3; c++) {
            const double miss = fabs(code_of(studio_pixel(s, x, y)[c]) - code_of(expected[c]));
            error.rms += miss * miss / (3 * pixels);
            error.mean_code += code_of(expected[c]) / (3 * pixels);
            most = fmax(most, miss);
        }
        error.worst = fmax(error.worst, most);
        error.share_over_3 += (most > 3) / (double)pixels;
        done++;
    }
    error.rms = sqrt(error.rms);
    return error;
}
