/* No light gets into a sealed room. Its walls and its air are black, so any light at all is a leak. */
#include "tests/air/scenes.h"

#include <stdlib.h>

/* `size` is that of the inside, which is centred on the origin. A window leaves out the wall at -Z. */
static studio room(dvec3 size, bool window) {
    const double wall = 0.1;
    studio s = foggy_studio(240, 135, 0.1F);
    for (int face = 0; face < (window ? 5 : 6); face++) {
        double center[3] = {0}, outside[3] = {size.x + 2 * wall, size.y + 2 * wall, size.z + 2 * wall};
        center[face / 2] = (outside[face / 2] - wall) / (face % 2 ? -2 : 2);
        outside[face / 2] = wall;
        add_grey_box(&s, dvec3_from(center), dvec3_from(outside), 0, 0);
    }
    s.view.camera.fov = 80;
    return s;
}

static void look_about(studio *s, dvec3 size) {
    const dvec3 place = studio_random_point(s, 0.48);
    const dvec3 eye = {place.x * size.x, place.y * size.y, place.z * size.z};
    studio_aim(s, eye, dvec3_add(dvec3_scale(eye, 0.8), studio_random_point(s, 1)));
}

static int count_lit_pixels(studio *s) {
    studio_render(s);
    int lit = 0;
    for (int32_t i = 0; i < s->width * s->height; i++)
        lit += !(s->color[i][0] < 1e-4F); /* a third of the first code */
    return lit;
}

static const dvec3 SIZES[] = {{3, 2.5, 4}, {8, 3, 10}, {20, 10, 30}};

static int tries(void) {
    const char *seeds = getenv("BRUME_AIR_SEEDS");
    return seeds ? 10 * (int)strtol(seeds, NULL, 10) : 12;
}

Test(air_leaks, the_sun_stays_out_of_a_sealed_room) {
    for (int i = 0; i < tries(); i++) {
        studio s = room(SIZES[i % 3], false);
        s.seed += (uint64_t)i * 977;
        s.view.sun.intensity = 20;
        s.view.samples = i % 2 ? 4 : 1;
        dvec3_store_floats(s.view.sun.direction, i == 3 ? (dvec3){0, 1, 0} : studio_random_point(&s, 1));
        look_about(&s, SIZES[i % 3]);
        const int lit = count_lit_pixels(&s);
        cr_expect_eq(lit, 0, "try %d lit %d pixels", i, lit);
        studio_close(&s);
    }
}

Test(air_leaks, so_does_a_lamp) {
    for (int i = 0; i < tries(); i++) {
        const dvec3 size = SIZES[i % 3];
        studio s = room(size, false);
        s.seed += (uint64_t)i * 977;
        brume_light lamp = brume_light_defaults();
        lamp.intensity = 200;
        lamp.shadows = true;
        dvec3 position = studio_random_point(&s, size.x / 2);
        position.y = size.y / 2 + studio_random(&s, 0.3, 3);
        add_lamp(&s, lamp, position);
        look_about(&s, size);
        const int lit = count_lit_pixels(&s);
        cr_expect_eq(lit, 0, "try %d lit %d pixels", i, lit);
        studio_close(&s);
    }
}

Test(air_leaks, even_over_a_ceiling_with_no_thickness) {
    studio s = foggy_studio(240, 135, 0.1F);
    studio_add_card(&s, (dvec3){0, 3, 0}, (dvec3){1e3, 0, 0}, (dvec3){0, 0, 1e3}, matte(0, 0, 0));
    brume_light lamp = brume_light_defaults();
    lamp.intensity = 300;
    lamp.range = 8;
    lamp.shadows = true;
    add_lamp(&s, lamp, (dvec3){1, 5, -3});
    studio_aim(&s, (dvec3){0, 1, 0}, (dvec3){0, 3, -3});
    cr_expect_eq(count_lit_pixels(&s), 0);
    studio_close(&s);
}

Test(air_leaks, nor_does_a_lamp_inside_get_out) {
    studio s = room(SIZES[0], false);
    brume_light lamp = brume_light_defaults();
    lamp.intensity = 200;
    lamp.shadows = true;
    add_lamp(&s, lamp, (dvec3){0.5, 0.3, 1});
    studio_aim(&s, (dvec3){3, 2, 5}, (dvec3){0});
    cr_expect_eq(count_lit_pixels(&s), 0);
    studio_close(&s);
}

Test(air_leaks, but_the_sun_comes_through_a_window) {
    studio s = room(SIZES[1], true);
    s.view.sun.intensity = 1;
    dvec3_store_floats(s.view.sun.direction, (dvec3){0, 0.5, -1});
    studio_aim(&s, (dvec3){3, -0.05, -2}, (dvec3){0, -0.05, -2});
    /* The eye is in the plane of the shaft's top, which therefore halves the picture. */
    cr_expect_float_eq(count_lit_pixels(&s) / (double)(s.width * s.height), 0.5, 0.1);
    studio_close(&s);
}
