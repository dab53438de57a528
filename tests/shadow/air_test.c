#include "tests/shadow/service.h"

static service scattered_cards(void) {
    service v = service_open(320, 200, (dvec3){3, 2, 9}, (dvec3){0});
    for (int i = 0; i < 24; i++) {
        const dvec3 center = dvec3_add(studio_random_point(&v.studio, 7), (dvec3){0, 7, 0});
        const dvec3 right = studio_random_point(&v.studio, 2);
        studio_add_card(&v.studio, center, right, studio_random_point(&v.studio, 2), matte(1, 1, 1));
    }
    return v;
}

/* A count that fills no whole number of vectors, with texels of many sizes. */
enum {
    PROBES = SHADOW_BATCH - 3
};

static void probe_at_random(service *v, size_t light, double finest, dvec3 points[PROBES],
                            float found[SHADOW_BATCH]) {
    float planes[4][SHADOW_BATCH] = {0};
    for (int i = 0; i < PROBES; i++) {
        points[i] = dvec3_add(studio_random_point(&v->studio, 6), (dvec3){0, 6, 0});
        const dvec3 seen = dvec3_sub(points[i], v->map.camera.position);
        planes[0][i] = (float)seen.x;
        planes[1][i] = (float)seen.y;
        planes[2][i] = (float)seen.z;
        planes[3][i] = (float)(finest * (1 + i % 7));
    }
    cr_assert(shadow_find_occluders(
        &v->reader, light, &(shadow_probes){{planes[0], planes[1], planes[2]}, planes[3], PROBES}, found));
}

Test(shadow, the_air_learns_the_height_of_what_is_nearest_to_the_sun) {
    service v = scattered_cards();
    const dvec3 sun = v.settings.to_sun = dvec3_normalize((dvec3){0.5, 0.6, -0.3});
    service_start(&v);
    dvec3 points[PROBES];
    float found[SHADOW_BATCH];
    probe_at_random(&v, SHADOW_SUN, 0.001, points, found);
    int wrong = 0, cards = 0;
    for (int i = 0; i < PROBES; i++) {
        const ray from_sun = {dvec3_add(points[i], dvec3_scale(sun, 100)), dvec3_scale(sun, -1)};
        const hit first = studio_trace(&v.studio, from_sun, 0, INFINITY, false);
        wrong += !(fabs(found[i] - dvec3_dot(dvec3_sub(first.point, v.map.camera.position), sun)) < 0.03);
        cards += first.point.y > 0.1;
    }
    cr_assert(wrong <= 2 && cards > 40, "%d wrong, %d on cards", wrong, cards);
    service_close(&v);
}

Test(shadow, the_air_learns_the_distance_of_what_is_nearest_to_a_lamp_in_every_direction) {
    service v = scattered_cards();
    const dvec3 lamp = {0.5, 6, -1};
    const size_t light = service_add_lamp(&v, lamp, 0.05F);
    service_start(&v);
    dvec3 points[PROBES];
    float found[SHADOW_BATCH];
    probe_at_random(&v, light, 0.0002, points, found);
    int wrong = 0, clear = 0;
    for (int i = 0; i < PROBES; i++) {
        const hit first = studio_trace(&v.studio, (ray){lamp, dvec3_normalize(dvec3_sub(points[i], lamp))}, 0,
                                       INFINITY, false);
        wrong += first.triangle ? !(fabs(found[i] / first.distance - 1) < 0.01) : found[i] != INFINITY;
        clear += !first.triangle;
    }
    cr_assert(wrong <= 2 && clear > 20 && clear < PROBES / 2, "%d wrong, %d clear", wrong, clear);
    service_close(&v);
}

Test(shadow, a_lamp_shines_out_of_its_bulb_but_not_out_of_a_box_just_outside_it) {
    /* The corners of the first box, and the faces of the second, are 10% from the radius. */
    const double half_sides[] = {0.9 / sqrt(3), 1.1};
    for (int variant = 0; variant < 8; variant++) {
        const int boxed = variant % 2;
        service v = service_open(320, 200, (dvec3){0, 5, 9}, (dvec3){0});
        v.settings.pass = variant / 2; /* the later ones move the lamp inside its radius */
        v.settings.passes = variant < 2 ? 1 : 4;
        const double half = half_sides[boxed];
        const size_t light = service_add_lamp(&v, (dvec3){0, 2, 0}, 1);
        add_box(&v.studio, upright_box((dvec3){0, 2, 0}, (dvec3){half, half, half}, 30));
        service_start(&v);
        for (int i = 0; i < 40; i++) {
            const dvec3 point = {0.1 * i * cos_degrees(i * 50), 0, 0.1 * i * sin_degrees(i * 50)};
            const double share = service_share(&v, light, point, (dvec3){0, 1, 0}, 1);
            cr_assert_float_eq(share, !boxed, 1e-4, "variant %d, point %d: %g", variant, i, share);
        }
        service_close(&v);
    }
}

Test(shadow, a_shade_whose_middle_is_in_the_bulb_still_casts_a_shadow) {
    service v = service_open(320, 200, (dvec3){0, 5, 12}, (dvec3){0});
    const size_t light = service_add_lamp(&v, (dvec3){0, 1, 0}, 0.25F);
    studio_add_card(&v.studio, (dvec3){0, 0.8, 0}, (dvec3){3, 0, 0}, (dvec3){0, 0, 3}, matte(1, 1, 1));
    service_start(&v);
    cr_expect_float_eq(service_share(&v, light, (dvec3){5, 0, 0}, (dvec3){0, 1, 0}, 1), 0, 1e-4);
    service_close(&v);
}

Test(shadow, the_sky_is_hidden_only_by_what_is_within_reach) {
    service v = service_open(320, 200, (dvec3){0, 2, 9}, (dvec3){0});
    studio_add_card(&v.studio, (dvec3){0, 3, 0}, (dvec3){9, 0, 0}, (dvec3){0, 0, 9}, matte(1, 1, 1));
    studio_add_card(&v.studio, (dvec3){0, 0.5, 0}, (dvec3){1, 0, 0}, (dvec3){0, 0, 1}, matte(1, 1, 1));
    const dvec3 up = {0, 1, 0};
    for (int pass = 0; pass < 4; pass++) {
        const size_t light = pass % 2 ? SHADOW_SKY_BEHIND : SHADOW_SKY;
        v.settings = (shadow_settings){
            .to_sky = {0, pass % 2 ? -1 : 1, 0}, .sky_reach = pass < 3 ? 1 : INFINITY, .pass = pass};
        service_start(&v);
        cr_assert_eq(service_share(&v, light, (dvec3){0}, up, 1), 0, "under the table");
        cr_assert_float_eq(service_share(&v, light, (dvec3){3, 0, 0}, up, 1), pass < 3, 1e-5,
                           "under the roof");
    }
    service_close(&v);
}

Test(shadow, the_back_of_a_leaf_is_lit_unless_something_else_hides_it) {
    service v = service_open(320, 200, (dvec3){0, 1, 9}, (dvec3){0, 4, 0});
    studio_add_card(&v.studio, (dvec3){0, 4, 0}, (dvec3){3, 3, 0}, (dvec3){0, 0, 3}, matte(1, 1, 1));
    studio_add_card(&v.studio, (dvec3){2, 9, 0}, (dvec3){1, 0, 0}, (dvec3){0, 0, 1}, matte(1, 1, 1));
    service_start(&v);
    const dvec3 seen_side = dvec3_normalize((dvec3){1, -1, 0});
    cr_assert_float_eq(service_share(&v, SHADOW_SUN, (dvec3){-1, 3, 0}, seen_side, -1), 1, 1e-5);
    cr_assert_eq(service_share(&v, SHADOW_SUN, (dvec3){2, 6, 0}, seen_side, -1), 0);
    cr_assert_eq(service_share(&v, SHADOW_SUN, (dvec3){-1, 3, 0}, seen_side, 0), 0);
    service_close(&v);
}
