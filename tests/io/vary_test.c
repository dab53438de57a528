#include <brume/photo.h>
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The text after the key. It lasts until the next call. */
static const char *draw(const char *variation, uint64_t seed, const char *name, int32_t copy) {
    static char value[128];
    char *override;
    brume_error error;
    cr_assert_eq(brume_vary(variation, seed, name, copy, &override, &error), BRUME_OK, "%s", error.message);
    const size_t key = strcspn(variation, "=") + 1;
    cr_assert_eq(strncmp(override, variation, key), 0);
    snprintf(value, sizeof value, "%s", override + key);
    free(override);
    return value;
}

Test(vary, draws_are_even_and_two_keys_are_independent) {
    int counts[4][4] = {0};
    for (int i = 0; i < 1600; i++) {
        char name[16];
        snprintf(name, sizeof name, "%06d", i / 4);
        const double a = strtod(draw("a=-2:2", 0, name, i % 4), NULL),
                     b = strtod(draw("b=10:14", 0, name, i % 4), NULL);
        if (!(a >= -2 && a < 2 && b >= 10 && b < 14))
            cr_assert_fail("%g, %g", a, b);
        counts[(int)(a + 2)][(int)(b - 10)]++;
    }
    for (int i = 0; i < 16; i++) /* four standard deviations */
        cr_expect_leq(abs(counts[i / 4][i % 4] - 100), 39);
}

/* A published data set must come out the same from a later version. The value is from SplitMix64 in Python.
 */
Test(vary, a_draw_never_changes) {
    cr_expect_str_eq(draw("fog.atmosphere.density=0:1", 7, "train/aachen", 3), "0.357357438");
}

Test(vary, a_list_gives_each_of_its_values_whole) {
    static const char *const values[] = {"[1, 0, 0]", "#abc", "'a,b'", "{x: 1, y: 2}"};
    unsigned seen = 0;
    for (int copy = 0; copy < 40; copy++) {
        const char *value = draw("k=[1, 0, 0], #abc ,'a,b',{x: 1, y: 2}", 0, "", copy);
        unsigned which = 0;
        while (which < 4 && strcmp(value, values[which]) != 0)
            which++;
        seen |= 1U << which;
    }
    cr_expect_eq(seen, 15);
}

Test(vary, lists_of_numbers_move_together_and_seeds_are_whole) {
    unsigned seen = 0;
    for (int copy = 0; copy < 30; copy++) {
        char *rest;
        const double first = strtod(draw("k=[0, 10]:[1, 0]", 0, "", copy) + 1, &rest);
        cr_assert_float_eq(strtod(rest + 1, NULL), 10 - 10 * first, 1e-7);
        seen |= 1U << strtol(draw("noise.seed=1:3", 0, "", copy), &rest, 10);
        cr_assert_str_empty(rest);
    }
    cr_expect_eq(seen, 14);
}

Test(vary, a_bad_variation_is_refused_with_its_text) {
    static const char *const bad[] = {"k",    "=1:2",  "k=",      "k=1,,2",  "k=1,",        "k=2:1",
                                      "k=1:", "k=a:b", "k=1:2:3", "k=0:inf", "k=[1,2]:[3]", "k=[1]:2"};
    char *override;
    brume_error error;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_expect(brume_vary(bad[i], 0, "", 0, &override, &error) && !override &&
                      strstr(error.message, bad[i]),
                  "%s", bad[i]);
}
