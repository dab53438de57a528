#include "tests/shadow/service.h"

static dvec3 random_sun(studio *s, double lowest, double highest) {
    const double turn = studio_random(s, 0, 360), height = studio_random(s, lowest, highest);
    return (dvec3){cos_degrees(turn) * cos_degrees(height), sin_degrees(height),
                   sin_degrees(turn) * cos_degrees(height)};
}

/* How many of the points along the twelve joints of a room get light, on both faces of each. A face that is
 * edge on to the light shows next to none anyway. */
static int count_leaks(service *v, size_t light, dvec3 source, bool directional, const affine *room) {
    int leaks = 0;
    for (int i = 0; i < 24 * 40; i++) {
        const int axis = i % 3, toward = (axis + 1 + i / 3 % 2) % 3;
        double at[3];
        at[3 - axis - toward] = studio_random(&v->studio, -1, 1);
        at[axis] = i / 6 % 2 ? -1 : 1;
        at[toward] = (i / 12 % 2 ? -1 : 1) * (1 - studio_random(&v->studio, 0, 0.02));
        const dvec3 point = affine_point(room, dvec3_from(at)),
                    normal = dvec3_normalize(dvec3_scale(affine_column(room, axis), -at[axis]));
        if (dvec3_dot(normal, directional ? source : dvec3_normalize(dvec3_sub(source, point))) > 0.011)
            leaks += service_share(v, light, point, normal, 1) > 0;
    }
    return leaks;
}

/* Walls with no thickness still let a little in at their corners, and where they are edge on to the light. */
static void expect_sealed_rooms(double lowest, double highest, int most_through_thin) {
    int leaks[2] = {0};
    for (int i = 0; i < 24; i++) {
        service v = service_open(960, 540, (dvec3){0, 1.5, 9}, (dvec3){0, 1.5, 0});
        v.studio.seed += (uint64_t)i * 977;
        const double turn = i % 3 ? studio_random(&v.studio, 0, 90) : 0, wall = i % 2 ? 0.1 : 0;
        const affine room = upright_box((dvec3){0, 1.5, 0}, (dvec3){3, 1.5, 2}, turn);
        add_box(&v.studio, room);
        if (wall > 0)
            add_box(&v.studio,
                    upright_box((dvec3){0, 1.5, 0}, (dvec3){3 + wall, 1.5 + wall, 2 + wall}, turn));
        v.settings.to_sun = random_sun(&v.studio, lowest, highest);
        const dvec3 lamp = dvec3_scale(random_sun(&v.studio, lowest, highest), 9);
        const size_t light = service_add_lamp(&v, lamp, 0.05F);
        service_start(&v);
        leaks[wall > 0] += count_leaks(&v, SHADOW_SUN, v.settings.to_sun, true, &room) +
                           count_leaks(&v, light, lamp, false, &room);
        service_close(&v);
    }
    cr_assert(leaks[1] == 0 && leaks[0] < most_through_thin,
              "%d leaks through thick walls, and %d through thin", leaks[1], leaks[0]);
}

Test(shadow, no_light_gets_in_at_the_joints_of_a_room) {
    expect_sealed_rooms(8, 82, 250);
}

/* A point that a joint seals must not be filtered again from finer pages. */
Test(shadow, nor_under_a_grazing_light) {
    expect_sealed_rooms(1, 12, 170);
}

/* The cure for leaks must not darken the floor beside a box, although the planes of its faces pass over it.
 */
Test(shadow, the_floor_is_lit_up_to_the_corners_of_a_box) {
    for (int i = 0; i < 12; i++) {
        service v = service_open(960, 540, (dvec3){0, 3, 9}, (dvec3){0});
        v.studio.seed += (uint64_t)i * 977;
        const affine place = upright_box((dvec3){0, 1, 0}, (dvec3){1, 1, 1}, i * 13);
        add_box(&v.studio, place);
        v.settings.to_sun = random_sun(&v.studio, 8, 82);
        service_start(&v);
        int dark = 0, lit = 0;
        for (int k = 0; k < 600; k++) {
            const dvec3 near = studio_random_point(&v.studio, 0.08);
            const dvec3 point =
                affine_point(&place, (dvec3){(k & 1 ? 1 : -1) + near.x, -1, (k & 2 ? 1 : -1) + near.z});
            if (studio_trace(&v.studio, (ray){point, v.settings.to_sun}, 1e-6, INFINITY, false).triangle)
                continue;
            lit++;
            dark += service_share(&v, SHADOW_SUN, point, (dvec3){0, 1, 0}, 1) == 0;
        }
        cr_assert(lit > 200 && dark < 4, "%d of %d are dark", dark, lit);
        service_close(&v);
    }
}

/* Under a sun 4 degrees up, a texel is 14 times as long as it is wide, and an edge at a slant crosses them.
 */
Test(shadow, an_edge_is_straight_under_a_grazing_sun) {
    service v = service_open(960, 540, (dvec3){0, 8, 0.01}, (dvec3){0});
    const dvec3 sun = v.settings.to_sun = (dvec3){cos_degrees(4), sin_degrees(4), 0};
    const dvec3 along = {0, 0.03, 1};
    studio_add_card(&v.studio, dvec3_add(dvec3_scale(sun, 20), (dvec3){0, 1, 0}), dvec3_scale(along, 3),
                    (dvec3){0, 1, 0}, matte(1, 1, 1));
    service_start(&v);
    const double pixel = 8 / v.map.camera.focal_y;
    double least = INFINITY, most = -INFINITY;
    for (int row = 0; row < 60; row++) {
        const double z = row * pixel, true_edge = -along.y * z / tan_degrees(4);
        double lit_pixels = 0;
        for (int x = -40; x < 40; x++)
            lit_pixels +=
                service_share(&v, SHADOW_SUN, (dvec3){true_edge + x * pixel, 0, z}, (dvec3){0, 1, 0}, 1);
        least = MIN(lit_pixels, least);
        most = MAX(lit_pixels, most);
    }
    cr_assert(most - least < 1 && least > 37 && most < 43, "the edge wanders from %g to %g pixels", least,
              most);
    service_close(&v);
}

/* A page leaves out what is below all of its receivers. So each point here has its caster just above it. */
Test(shadow, a_near_caster_is_kept_anywhere_in_the_view_under_any_sun) {
    for (int i = 0; i < 12; i++) {
        service v = service_open(960, 540, (dvec3){0, 900, 0}, (dvec3){3, 901, -9});
        v.studio.seed += (uint64_t)i * 977;
        v.studio.view.camera.fov = i % 2 ? 20 : 90;
        const dvec3 sun = v.settings.to_sun = dvec3_normalize(studio_random_point(&v.studio, 1)),
                    across = dvec3_normalize(dvec3_cross(sun, (dvec3){0, 1, 0}));
        v.settings.sun_angle = i % 3 ? 0 : 1;
        dvec3 points[48];
        for (size_t k = 0; k < COUNT_OF(points); k++) {
            const ray r = studio_ray(&v.studio, k % 3 ? k % 2 * 960.0 : studio_random(&v.studio, 0, 960),
                                     studio_random(&v.studio, 0, 540));
            const double depth = exp2(studio_random(&v.studio, 0, 8)),
                         reach = 8 * depth * tan_degrees(v.studio.view.camera.fov / 2) / 270;
            points[k] = dvec3_add(r.origin, dvec3_scale(r.direction, depth));
            studio_add_card(&v.studio, dvec3_add(points[k], dvec3_scale(sun, reach)),
                            dvec3_scale(across, reach), dvec3_scale(dvec3_cross(sun, across), reach),
                            matte(1, 1, 1));
        }
        service_start(&v);
        for (size_t k = 0; k < COUNT_OF(points); k++)
            cr_assert_lt(service_share(&v, SHADOW_SUN, points[k], sun, 1), 0.5, "sun %d, point %zu", i, k);
        service_close(&v);
    }
}

/* The pixels on the floor's diagonal are shaded apart from the rest, once for each triangle. */
Test(shadow, shows_no_seam_between_triangles_under_a_grazing_sun) {
    studio s[2];
    for (int i = 0; i < 2; i++) {
        s[i] = studio_open(128, 128);
        s[i].view.shading = BRUME_SHADING_LAMBERT;
        s[i].view.samples = 4;
        s[i].view.sun.shadows = true;
        const dvec3 sun = {cos_degrees(4), sin_degrees(4), 0};
        dvec3_store_floats(s[i].view.sun.direction, sun);
        studio_add_card(&s[i], (dvec3){i ? 20 : 3.2, 0, 0}, (dvec3){60, 0, 0}, (dvec3){0, 0, -60},
                        matte(1, 1, 1));
        for (int bar = -6; bar <= 6; bar++)
            studio_add_card(&s[i], dvec3_add(dvec3_scale(sun, 20), (dvec3){0, 0, bar}), (dvec3){0, 1, 3},
                            (dvec3){0, 0.05, 0}, matte(1, 1, 1));
        studio_aim(&s[i], (dvec3){0, 8, 0.01}, (dvec3){0});
        studio_render(&s[i]);
    }
    for (int i = 0; i < 128 * 128; i++)
        cr_assert_float_eq(s[0].color[i][0], s[1].color[i][0], 0.1 * sin_degrees(4), "pixel %d, %d", i % 128,
                           i / 128);
    studio_close(&s[0]);
    studio_close(&s[1]);
}

/* From just above the roof, its middle would cast a penumbra far wider than a wall, but its edge does not. */
Test(shadow, a_large_lamp_on_a_roof_does_not_shine_through_the_walls) {
    service v = service_open(960, 540, (dvec3){0, 1.5, 9}, (dvec3){0, 1.5, 0});
    add_box(&v.studio, upright_box((dvec3){0, 1.5, 0}, (dvec3){3.1, 1.6, 4.1}, 0));
    const size_t light = service_add_lamp(&v, (dvec3){0, 3.5, 1}, 0.3F);
    service_start(&v);
    for (int i = 0; i < 100; i++) {
        const dvec3 point = {3, 2.99 - i % 10 * 0.04, i * 0.05 - 2};
        cr_assert_eq(service_share(&v, light, point, (dvec3){-1, 0, 0}, 1), 0, "point %d", i);
    }
    service_close(&v);
}
