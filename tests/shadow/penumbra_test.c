#include "kernels/shadow/page.h"
#include "tests/shadow/service.h"

#include <string.h>

/* The share of the unit disc where x < edge. */
static double disc_before(double edge) {
    const double x = CLAMP(edge, -1, 1);
    return 0.5 + (x * sqrt(1 - x * x) + asin(x)) / PI;
}

static const dvec3 UP = {0, 1, 0};

/* A roof over the half of the floor that lies toward `inward`. */
static service under_an_edge(double height, dvec3 inward) {
    service v = service_open(960, 540, (dvec3){0.3, 1, 6}, (dvec3){0});
    studio_add_card(&v.studio, dvec3_add(dvec3_scale(inward, 20), dvec3_scale(UP, height)),
                    dvec3_scale(inward, 20), dvec3_scale(dvec3_cross(inward, UP), 20), matte(1, 1, 1));
    return v;
}

enum {
    STEPS = 25
};

static double step_at(int i) {
    return (i - (STEPS - 1) / 2.0) / 10;
}

static void add_profile(service *v, size_t light, dvec3 across, double weight, double profile[STEPS]) {
    service_start(v);
    for (int i = 0; i < STEPS; i++)
        profile[i] += weight * service_share(v, light, dvec3_scale(across, step_at(i)), UP, 1);
}

static void expect_disc(const double profile[STEPS], double tolerance) {
    for (int i = 0; i < STEPS; i++)
        cr_assert_float_eq(profile[i], disc_before(-step_at(i)), tolerance, "%g radii in: %g, not %g",
                           step_at(i), profile[i], disc_before(-step_at(i)));
}

/* An edge along the rows of texels can be half of one from its place. At a slant, those errors cancel. */
Test(shadow, a_penumbra_of_the_sun_is_the_uncovered_share_of_its_disc_at_any_distance) {
    for (int i = 0; i < 10; i++) {
        const double height = 1.3 * pow(1.5, i), angle = 5, turn = i % 2 ? 0 : 31;
        const dvec3 inward = {cos_degrees(turn), 0, sin_degrees(turn)};
        service v = under_an_edge(height, inward);
        v.settings.sun_angle = angle;
        double profile[STEPS] = {0};
        add_profile(&v, SHADOW_SUN, dvec3_scale(inward, height * tan_degrees(angle / 2)), 1, profile);
        expect_disc(profile, turn ? 0.04 : 0.11);
        service_close(&v);
    }
}

/* By similar triangles, a roof 1 m up under a lamp 4 m up makes a penumbra of a third of its radius. */
Test(shadow, a_lamps_penumbra_follows_its_radius_in_one_pass_and_in_many) {
    const dvec3 inward = {cos_degrees(31), 0, sin_degrees(31)};
    service v = under_an_edge(1, inward);
    const size_t light = service_add_lamp(&v, (dvec3){0, 4, 0}, 0.45F);
    for (int32_t passes = 1; passes <= 64; passes *= 64) {
        double profile[STEPS] = {0};
        v.settings.passes = passes;
        for (v.settings.pass = 0; v.settings.pass < passes; v.settings.pass++)
            add_profile(&v, light, dvec3_scale(inward, 0.15), 1.0 / passes, profile);
        expect_disc(profile, passes == 1 ? 0.04 : 0.03);
    }
    service_close(&v);
}

/* Neighbours share their work, so this asks as a frame does: a block of 4x4 pixels after another. */
Test(shadow, a_penumbra_has_the_same_profile_in_blocks_of_pixels) {
    const dvec3 inward = {cos_degrees(31), 0, sin_degrees(31)};
    for (int i = 0; i < 5; i++) {
        const double height = 1.3 * pow(2, i), radius = height * tan_degrees(2.5);
        service v = under_an_edge(height, inward);
        v.settings.sun_angle = 5;
        service_start(&v);
        for (int left = 288; left < 672; left += 64) {
            float x[SHADOW_BATCH], y[SHADOW_BATCH], shares[SHADOW_BATCH];
            for (int k = 0; k < SHADOW_BATCH; k++) {
                x[k] = (float)(left + tile_x(k));
                y[k] = (float)(268 + tile_y(k));
            }
            service_ask_floor(&v, SHADOW_SUN, x, y, SHADOW_BATCH, true, shares);
            for (int k = 1; k < SHADOW_BATCH; k++) {
                const ray r = studio_ray(&v.studio, x[k], y[k]);
                const dvec3 point =
                    dvec3_add(r.origin, dvec3_scale(r.direction, -r.origin.y / r.direction.y));
                cr_assert_float_eq(shares[k], disc_before(-dvec3_dot(point, inward) / radius), 0.05,
                                   "at (%g, %g) under %g m", x[k], y[k], height);
            }
        }
        service_close(&v);
    }
}

/* Such a face rises past the blocker within the filter's window. */
Test(shadow, an_umbra_is_dark_on_a_face_that_the_light_grazes) {
    service v = under_an_edge(3, (dvec3){1, 0, 0});
    v.settings.sun_angle = 12;
    service_start(&v);
    for (int i = 0; i < 20; i++) {
        const dvec3 normal = {cos_degrees(i * 18) * cos_degrees(1), sin_degrees(1),
                              sin_degrees(i * 18) * cos_degrees(1)};
        cr_assert_lt(service_share(&v, SHADOW_SUN, (dvec3){0.44, 0, 0.01 * i}, normal, 1), 0.01, "face %d",
                     i);
    }
    service_close(&v);
}

Test(shadow, a_wide_sun_leaves_a_bare_slope_lit) {
    service v = service_open(960, 540, (dvec3){0, 2, 6}, (dvec3){0});
    v.settings.sun_angle = 30;
    for (int height = 2; height < 90; height *= 3) {
        v.settings.to_sun =
            (dvec3){0.8 * cos_degrees(height), sin_degrees(height), 0.6 * cos_degrees(height)};
        service_start(&v);
        for (int i = 0; i < 30; i++)
            cr_assert_float_eq(service_share(&v, SHADOW_SUN, (dvec3){0.1 * i, 0, -0.37 * i}, UP, 1), 1, 1e-5);
    }
    service_close(&v);
}

static const page_kernels *true_page_kernels;

static void bound_with_endless_tops(float *page, float step) {
    true_page_kernels->bound(page, step);
    for (int block = 0; block < TILE_BLOCKS; block++)
        page[PAGE_TOPS + block] = INFINITY;
}

Test(shadow, the_tops_of_blocks_spare_work_and_change_no_bit) {
    enum {
        ROWS = 40
    };
    service v = service_open(SHADOW_BATCH, 256, (dvec3){0, 7, 3}, (dvec3){0});
    for (int i = 0; i < 30; i++) {
        const dvec3 place = studio_random_point(&v.studio, 3);
        add_box(&v.studio,
                upright_box((dvec3){place.x, 0.3 + 0.1 * i, place.z}, (dvec3){0.2, 0.02, 0.1}, i * 17));
    }
    v.settings.sun_angle = 12;
    static float shares[2][ROWS][SHADOW_BATCH];
    for (int run = 0; run < 2; run++) {
        service_start(&v);
        kernel_set kernels = *v.map.kernels;
        true_page_kernels = kernels.page;
        page_kernels endless = *kernels.page;
        endless.bound = bound_with_endless_tops;
        kernels.page = run ? &endless : kernels.page;
        v.map.kernels = &kernels;
        for (int row = 0; row < ROWS; row++) {
            float x[SHADOW_BATCH], y[SHADOW_BATCH];
            for (int i = 0; i < SHADOW_BATCH; i++) {
                x[i] = (float)i;
                y[i] = (float)(8 + 6 * row);
            }
            service_ask_floor(&v, SHADOW_SUN, x, y, SHADOW_BATCH, false, shares[run][row]);
        }
    }
    int in_penumbra = 0;
    for (int i = 0; i < ROWS * SHADOW_BATCH; i++) {
        const float spared = shares[0][i % ROWS][i / ROWS], full = shares[1][i % ROWS][i / ROWS];
        cr_assert_eq(spared, full, "%g, not %g", spared, full);
        in_penumbra += full > 0.05F && full < 0.95F;
    }
    cr_assert_gt(in_penumbra, 500);
    service_close(&v);
}

Test(shadow, every_filter_has_the_same_bits_on_each_instruction_set) {
    enum {
        ROWS = 24
    };
    service v = service_open(SHADOW_BATCH, 256, (dvec3){0, 7, 5}, (dvec3){0});
    for (int i = 0; i < 12; i++) {
        const dvec3 place = studio_random_point(&v.studio, 3);
        add_box(&v.studio,
                upright_box((dvec3){place.x, 0.3 * (i % 4), place.z}, (dvec3){0.3, 0.4, 0.2}, i * 17));
    }
    brume_material glass = matte(1, 1, 1);
    glass.alpha_mode = BRUME_ALPHA_BLEND;
    glass.color[3] = 0.3F;
    studio_add_card(&v.studio, (dvec3){1, 1, 1}, (dvec3){1, 0, 0}, (dvec3){0, 0.5, -1}, glass);
    v.settings = (shadow_settings){.to_sun = dvec3_normalize((dvec3){1, 0.15, 0.2}), .sun_angle = 2};
    const size_t lamp = service_add_lamp(&v, (dvec3){0.5, 2.5, 0}, 0.3F);
    static uint32_t expected[ROWS][SHADOW_BATCH];
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++) {
        if (!brume_isa_available(isa))
            continue;
        v.studio.options.isa = isa;
        service_start(&v);
        for (int row = 0; row < ROWS; row++) {
            float x[SHADOW_BATCH], y[SHADOW_BATCH], shares[SHADOW_BATCH];
            uint32_t bits[SHADOW_BATCH];
            for (int i = 0; i < SHADOW_BATCH; i++) { /* in a line, or in blocks */
                x[i] = (float)(row % 3 ? 32 * (row % 7) + tile_x(i) : i);
                y[i] = (float)(60 + 6 * row + tile_y(i));
            }
            service_ask_floor(&v, row % 2 ? lamp : SHADOW_SUN, x, y, 11 + row, true, shares);
            memcpy(isa == BRUME_ISA_PORTABLE ? expected[row] : bits, shares, sizeof shares);
            cr_assert(isa == BRUME_ISA_PORTABLE || memcmp(bits, expected[row], sizeof bits) == 0,
                      "%s, row %d", brume_isa_name(isa), row);
        }
    }
    service_close(&v);
}
