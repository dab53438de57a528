#include "core/numeric.h"

#include <criterion/criterion.h>
#include <math.h>

Test(numeric, trigonometry_matches_libm_over_two_turns) {
    for (int step = -7200; step <= 7200; step++) {
        const double angle = step * 0.1, radians = angle * PI / 180;
        cr_assert_float_eq(sin_degrees(angle), sin(radians), 1e-14);
        cr_assert_float_eq(cos_degrees(angle), cos(radians), 1e-14);
        cr_assert_float_eq(atan2_degrees(sin(radians), 3 * cos(radians)),
                           atan2(sin(radians), 3 * cos(radians)) * 180 / PI, 1e-12);
    }
}

Test(numeric, right_angles_are_exact) {
    cr_assert_eq(sin_degrees(180), 0);
    cr_assert_eq(cos_degrees(90), 0);
    cr_assert_eq(sin_degrees(-90), -1);
}

Test(numeric, exp_and_log_match_libm) {
    for (int step = -3000; step <= 3000; step++) {
        const double x = step * 0.0371;
        cr_assert_float_eq(natural_exp(x) / exp(x), 1, 1e-14);
        cr_assert_float_eq(natural_log(exp(x)), x, 1e-13);
    }
    cr_assert_eq(natural_exp(-INFINITY), 0);
    cr_assert_eq(power(0, 2.4), 0);
}

Test(numeric, every_srgb_code_survives_a_round_trip) {
    for (int code = 0; code < 256; code++)
        cr_assert_float_eq(linear_to_srgb(srgb_to_linear(code / 255.0)) * 255, code, 1e-9);
    cr_assert_float_eq(srgb_to_linear(0.5), 0.21404114, 1e-8);
    cr_assert_eq(linear_to_srgb(1), 1);
}
