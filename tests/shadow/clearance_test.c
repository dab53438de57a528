#include "shadow/clearance.h"
#include "tests/shadow/service.h"

/* Posts, slabs and floating boxes, some of them too low or too thin to be more than a few pixels. */
static service cluttered_floor(uint64_t seed) {
    service v = service_open(640, 360, (dvec3){0.3, 6, 9}, (dvec3){0});
    studio *s = &v.studio;
    s->seed = seed;
    for (int i = 0; i < 8; i++) {
        const dvec3 extent = {studio_random(s, 0.02, 1), i % 2 ? 0.02 : studio_random(s, 0.1, 1.5),
                              i < 4 ? 0.03 : 0.6};
        const dvec3 center = {studio_random(s, -6, 6), i % 4 == 1 ? studio_random(s, 1, 3) : extent.y,
                              studio_random(s, -6, 3)};
        add_box(s, upright_box(center, extent, studio_random(s, 0, 180)));
    }
    return v;
}

Test(shadow, a_patch_is_clear_only_where_the_map_finds_it_lit) {
    int cleared = 0, shaded = 0;
    for (int seed = 1; seed <= 12; seed++) {
        service v = cluttered_floor((uint64_t)seed);
        const dvec3 toward = dvec3_add(studio_random_point(&v.studio, 3), (dvec3){0, 4.5, 0});
        const size_t lamp = service_add_lamp(&v, toward, seed % 3 ? 0.8F : 0);
        v.settings.to_sun = dvec3_normalize(toward);
        v.settings.sun_angle = seed % 3 * 10;
        service_start(&v);
        for (int strip = 0; strip < 10 * 80; strip++) {
            const int left = strip % 10 * TILE_SIZE, top = 40 + strip / 10 * BLOCK_SIZE;
            float x[SHADOW_BATCH], y[SHADOW_BATCH], quick[SHADOW_BATCH], mapped[SHADOW_BATCH], least = 1;
            for (int k = 0; k < SHADOW_BATCH; k++) {
                x[k] = (float)(left + tile_x(k));
                y[k] = (float)(top + tile_y(k));
            }
            const size_t light = seed % 2 ? lamp : SHADOW_SUN;
            cleared += service_ask_floor(&v, light, x, y, 7, true, quick);
            service_ask_floor(&v, light, x, y, 7, false, mapped);
            for (int k = 0; k < SHADOW_BATCH; k++) {
                if (fabsf(quick[k] - mapped[k]) > 0.004F)
                    cr_assert_fail("seed %d, (%g, %g): %g, not %g", seed, x[k], y[k], quick[k], mapped[k]);
                least = k % 7 ? MIN(mapped[k], least) : least;
            }
            shaded += least < 0.9F;
        }
        service_close(&v);
    }
    cr_assert_gt(cleared, 4000);
    cr_assert_gt(shaded, 1000);
}

Test(shadow, points_are_a_patch_only_if_all_lie_in_one_plane) {
    service v = service_open(640, 360, (dvec3){0, 0, 0}, (dvec3){0, 0, -1});
    service_start(&v);
    float x[SHADOW_BATCH], y[SHADOW_BATCH], depth[SHADOW_BATCH], normals[3 * SHADOW_BATCH] = {0};
    for (int k = 0; k < SHADOW_BATCH; k++) {
        x[k] = (float)tile_x(k);
        y[k] = (float)tile_y(k);
        depth[k] = k < 201 ? 10 : NAN;
        normals[2 * SHADOW_BATCH + k] = 1;
    }
    shadow_receivers receivers = {x, y, depth, normals, SHADOW_BATCH, NULL, 201, NULL};
    flat_patch patch;
    shadow_fit_patch(&v.map, &receivers, &patch);
    cr_assert_not_null(receivers.patch);
    cr_assert_float_eq(patch.extent[0], 51 / 2.0 * 10 / v.map.camera.focal_x, 1e-5);
    depth[200] += (float)(10 / v.map.camera.focal_x);
    shadow_fit_patch(&v.map, &receivers, &patch);
    cr_assert_null(receivers.patch);
    service_close(&v);
}

static box cube(double half) {
    return box_around((dvec3){0}, (dvec3){half, half, half});
}

/* From 3 m over the floor, between two walls that are 5 m away. */
Test(shadow, a_box_escapes_until_it_would_touch_something) {
    service v = service_open(64, 64, (dvec3){0, 3, 0}, (dvec3){0, 3, -1});
    for (int side = -1; side <= 1; side += 2)
        add_box(&v.studio, upright_box((dvec3){6 * side, 10, 0}, (dvec3){1, 10, 50}, 0));
    service_start(&v);
    cr_assert(box_escapes(&v.map, cube(2.9), (dvec3){0, 1, 0}));
    cr_assert_not(box_escapes(&v.map, cube(3.1), (dvec3){0, 1, 0}));
    cr_assert(box_escapes(&v.map, (box){{-4, -2, -9}, {1, 9, 0}}, (dvec3){0, 1, 0}));
    const dvec3 slanted = dvec3_normalize((dvec3){4, 17 + 1, 0});
    cr_assert(box_escapes(&v.map, cube(0.9), slanted));
    cr_assert_not(box_escapes(&v.map, cube(1.1), slanted));
    service_close(&v);
}
