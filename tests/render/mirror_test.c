/* Unlit cards over a mirror, with no other light, so that a pixel is a card's colour times the reflectance.
 */
#include "tests/render/studio.h"

#include <string.h>

enum {
    WIDTH = 150,
    HEIGHT = 90
};

static brume_material polished(float metallic) {
    brume_material material = matte(metallic, metallic, metallic);
    material.metallic = metallic;
    material.roughness = 0;
    material.reflect = material.double_sided = true;
    return material;
}

static brume_material glowing(dvec3 color) {
    brume_material material = matte((float)color.x, (float)color.y, (float)color.z);
    material.unlit = material.double_sided = true;
    return material;
}

static studio dark_room(void) {
    studio s = studio_open(WIDTH, HEIGHT);
    s.view.shading = BRUME_SHADING_PBR;
    s.view.sun.intensity = s.view.ambient[0] = s.view.ambient[1] = s.view.ambient[2] = 0;
    s.view.camera.ortho_height = 10;
    return s;
}

/* The cards lie on both sides of the mirror, and through it. */
static studio cards_around(dvec3 right, dvec3 up, float metallic) {
    studio s = dark_room();
    studio_add_card(&s, (dvec3){0}, right, up, polished(metallic));
    for (int i = 0; i < 14; i++) {
        const dvec3 center = studio_random_point(&s, 3), side = studio_random_point(&s, 1.5);
        const dvec3 top = studio_random_point(&s, 1.5);
        studio_add_card(&s, center, side, top, glowing(dvec3_abs(studio_random_point(&s, 1))));
    }
    studio_aim(&s, (dvec3){3, 4, 9}, (dvec3){0});
    s.view.camera.fov = 32;
    return s;
}

typedef struct path {
    const brume_material *end; /* NULL for the sky */
    bool reflected;
    double cosine, length, depth; /* of incidence; in metres; and planar */
} path;

static path follow(const studio *s, double x, double y) {
    ray r = studio_ray(s, x, y);
    hit h = studio_trace(s, r, 0, INFINITY, true);
    path p = {.depth = h.distance,
              .reflected = h.triangle && s->materials.items[h.triangle->material].reflect};
    if (p.reflected) {
        const dvec3 *c = h.triangle->corners;
        const dvec3 normal = dvec3_normalize(dvec3_cross(dvec3_sub(c[1], c[0]), dvec3_sub(c[2], c[0])));
        p.cosine = fabs(dvec3_dot(normal, dvec3_normalize(r.direction)));
        r = (ray){h.point, dvec3_sub(r.direction, dvec3_scale(normal, 2 * dvec3_dot(normal, r.direction)))};
        h = studio_trace(s, r, 1e-6, INFINITY, true);
        p.depth += h.distance;
    }
    p.length = p.depth * dvec3_length(r.direction);
    p.end = h.triangle ? &s->materials.items[h.triangle->material] : NULL;
    return p;
}

typedef dvec3 path_light(const path *p, dvec3 color);

static void expect_traced(studio *s, path_light *light) {
    studio_render(s);
    int twins = 0;
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const int32_t x = i % WIDTH, y = i / WIDTH;
        const path p = follow(s, x + 0.5, y + 0.5);
        bool inside = p.reflected;
        for (int probe = 0; probe < 16 && inside; probe++) {
            const path near = follow(s, x - 1 + (probe & 3), y - 1 + (probe >> 2));
            inside = near.reflected && near.end == p.end;
        }
        if (!inside)
            continue;
        const dvec3 color = p.end && !p.end->reflect ? dvec3_from_floats(p.end->color) : (dvec3){0};
        expect_pixel(s, x, y, light(&p, color), 0.004);
        twins += color.x > 0;
    }
    cr_assert_gt(twins, 60, "only %d pixels show a twin", twins);
}

static dvec3 all_of_it(const path *p, dvec3 color) {
    (void)p;
    return color;
}

Test(mirror, shows_the_ray_tracers_twins_from_either_side_and_at_any_tilt) {
    for (int variant = 0; variant < 4; variant++) {
        studio s = variant % 2 ? cards_around((dvec3){5, 1, -1}, (dvec3){0, 1, -5}, 1)
                               : cards_around((dvec3){500, 0, 0}, (dvec3){0, 0, -500}, 1);
        s.view.camera.position[1] *= variant == 2 ? -1 : 1;
        s.view.camera.projection =
            variant == 3 ? BRUME_PROJECTION_ORTHOGRAPHIC : BRUME_PROJECTION_PERSPECTIVE;
        s.view.samples = variant == 2 ? 4 : 1;
        expect_traced(&s, all_of_it);
        studio_close(&s);
    }
}

static dvec3 by_schlick(const path *p, dvec3 color) {
    return dvec3_scale(color, 0.04 + 0.96 * pow(1 - p->cosine, 5));
}

Test(mirror, of_water_reflects_by_its_fresnel_term) {
    studio s = cards_around((dvec3){500, 0, 0}, (dvec3){0, 0, -500}, 0);
    s.view.camera.position[1] = 1.5;
    expect_traced(&s, by_schlick);
    studio_close(&s);
}

static dvec3 toward_grey(dvec3 color, double kept) {
    const double added = 0.5 * (1 - kept);
    return dvec3_add(dvec3_scale(color, kept), (dvec3){added, added, added});
}

static dvec3 through_air(const path *p, dvec3 color) {
    return toward_grey(color, exp(-0.08 * p->length));
}

static dvec3 through_haze(const path *p, dvec3 color) {
    return toward_grey(color, CLAMP((20 - p->depth) / 15, 0, 1));
}

Test(mirror, is_seen_through_the_fog_of_the_whole_path) {
    studio s = cards_around((dvec3){500, 0, 0}, (dvec3){0, 0, -500}, 1);
    studio_add_box(&s, (dvec3){0}, (dvec3){30, 30, 30}, glowing((dvec3){0}));
    brume_fog *fog = &s.view.fog;
    for (int channel = 0; channel < 3; channel++)
        fog->atmosphere.color[channel] = fog->distance.color[channel] = 0.5F;
    fog->atmosphere.sky_share = fog->distance.sky_share = 0;
    fog->atmosphere.first.density = 0.08F;
    fog->atmosphere.enabled = true;
    expect_traced(&s, through_air);

    /* Half of the same grey, as sunlight that scatters evenly. */
    for (int channel = 0; channel < 3; channel++)
        fog->atmosphere.color[channel] = 0.25F;
    s.view.sun = (brume_sun){.direction = {0, -1, 0}, .color = {1, 1, 1}, .intensity = 1};
    fog->scattering.enabled = true;
    fog->scattering.anisotropy = 0;
    s.view.passes = 2;
    expect_traced(&s, through_air);
    fog->atmosphere.enabled = false;
    fog->distance.enabled = true;
    fog->distance.start = 5;
    fog->distance.end = 20;
    expect_traced(&s, through_haze);
    studio_close(&s);
}

Test(mirror, planes_each_show_their_own_twins) {
    studio s = cards_around((dvec3){2, 0, 0}, (dvec3){0, 0, -6}, 1);
    studio_add_card(&s, (dvec3){4.1, 0, 0}, (dvec3){2, 0, 0}, (dvec3){0, 0, 6}, polished(1));
    studio_add_card(&s, (dvec3){-5, -0.5, 0}, (dvec3){3, 0, 0}, (dvec3){0, 0, -6}, polished(1));
    expect_traced(&s, all_of_it);
    studio_close(&s);
}

/* A white wall that stands on the mirror, 6 m before the camera, and 2 m high. */
Test(mirror, that_is_rough_blurs_what_is_far_from_it_and_keeps_the_light) {
    studio s = dark_room();
    studio_add_card(&s, (dvec3){0}, (dvec3){50, 0, 0}, (dvec3){0, 0, -50}, polished(1));
    studio_add_card(&s, (dvec3){0, 1, -6}, (dvec3){1, 0, 0}, (dvec3){0, 1, 0}, glowing((dvec3){1, 1, 1}));
    studio_aim(&s, (dvec3){0, 2, 0}, (dvec3){0, 0, -6});
    double totals[2] = {0};
    int soft[2] = {0};
    for (int rough = 0; rough < 2; rough++) {
        s.materials.items[0].roughness = rough ? 0.25F : 0;
        studio_render(&s);
        for (int32_t y = HEIGHT / 2; y < HEIGHT; y++) {
            for (int32_t x = 0; x < WIDTH; x++)
                totals[rough] += studio_pixel(&s, x, y)[0];
            soft[rough] += fabs(studio_pixel(&s, WIDTH / 2, y)[0] - 0.5) < 0.35;
        }
        const double contact =
            studio_pixel(&s, WIDTH / 2, HEIGHT / 2 + 2)[0] / studio_pixel(&s, WIDTH / 2, HEIGHT / 2 + 10)[0];
        cr_assert_gt(contact, 0.95, "the contact is blurred to %g", contact);
    }
    cr_assert(soft[0] <= 1 && soft[1] >= 4, "%d and %d soft rows", soft[0], soft[1]);
    cr_assert_float_eq(totals[1] / totals[0], 1, 0.15, "%g", totals[1] / totals[0]);
    studio_close(&s);
}

Test(mirror, shows_no_sky_along_the_foot_of_a_wall) {
    studio s = dark_room();
    s.view.sky = NULL;
    s.view.ambient_from_sky = true;
    s.view.samples = 4;
    studio_add_card(&s, (dvec3){0}, (dvec3){50, 0, 0}, (dvec3){0, 0, -50}, polished(1));
    for (int side = -1; side <= 1; side += 2) {
        studio_add_card(&s, (dvec3){3 * side, 3, 0}, (dvec3){0, 0, 8}, (dvec3){0, 3, 0}, glowing((dvec3){0}));
        studio_add_card(&s, (dvec3){0, 3, 8 * side}, (dvec3){3, 0, 0}, (dvec3){0, 3, 0}, glowing((dvec3){0}));
    }
    studio_add_card(&s, (dvec3){0, 5.9, 0}, (dvec3){4, 0, 0}, (dvec3){0, 0, 9}, glowing((dvec3){0}));
    studio_aim(&s, (dvec3){1, 1.7, 5}, (dvec3){0, 1, -8});
    for (int rough = 0; rough < 2; rough++) {
        s.materials.items[0].roughness = rough ? 0.2F : 0;
        studio_render(&s);
        for (int32_t i = 0; i < WIDTH * HEIGHT; i++)
            expect_pixel(&s, i % WIDTH, i / WIDTH, (dvec3){0}, rough ? 0.02 : 0.002);
    }
    studio_close(&s);
}

static brume_status create_scene(const studio *s, brume_error *error) {
    const brume_scene_options contents = {.instances = s->instances.items,
                                          .instance_count = s->instances.count,
                                          .materials = s->materials.items,
                                          .material_count = s->materials.count};
    brume_scene *scene = NULL;
    const brume_status status = brume_scene_create(&contents, &scene, error);
    brume_scene_destroy(scene);
    return status;
}

Test(mirror, must_be_flat_and_in_one_of_a_few_planes) {
    studio s = dark_room();
    brume_error error;
    for (int i = 0; i < 3 * BRUME_MAX_MIRRORS; i++)
        studio_add_card(&s, (dvec3){i, i % BRUME_MAX_MIRRORS, 0}, (dvec3){1, 0, 0},
                        (dvec3){0, 0, i % 3 ? 1 : -1}, polished(1));
    cr_assert_eq(create_scene(&s, &error), BRUME_OK);
    studio_add_card(&s, (dvec3){0}, (dvec3){1, 0, 0}, (dvec3){0, 0.01, 1}, polished(1));
    cr_assert_eq(create_scene(&s, &error), BRUME_ERROR_LIMIT);
    cr_assert(strstr(error.message, "limit of 8"), "%s", error.message);
    studio_close(&s);

    s = dark_room();
    studio_add_ball(&s, (dvec3){0}, 1, polished(1));
    cr_assert_eq(create_scene(&s, &error), BRUME_ERROR_INVALID);
    cr_assert(strstr(error.message, "not flat"), "%s", error.message);
    studio_close(&s);
}
