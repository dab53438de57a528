#include "../support/command.h"
#include "../support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define BENCH(...) RUN_BRUME("bench", "--size", "16x8", "--filter", "sky/gradient:portable", __VA_ARGS__)

Test(bench, a_saved_run_can_be_compared_with) {
    const command_result first = BENCH("--json");
    cr_assert_eq(first.status, 0, "%s", first.err);
    cr_assert_not_null(
        strstr(first.out, "{\"name\": \"sky/gradient\", \"isa\": \"portable\", \"ns_per_pixel\": "));
    cr_assert_null(strstr(first.out, "pass/"));
    const command_result second = BENCH("--compare", scratch_text("saved.json", first.out));
    cr_assert_eq(second.status, 0, "%s", second.err);
    cr_assert_not_null(strstr(second.out, "%\n"), "%s", second.out);
}

Test(bench, output_that_cannot_be_written_is_an_error_with_its_true_cause) {
    const char *const commands[][6] = {{"bench", "--size", "16x8", "--filter", "sky/"}, {"--version"}};
    for (int i = 0; i < 2; i++) {
        const command_result result = run_brume_into("/dev/full", commands[i]);
        cr_assert_eq(result.status, 1);
        cr_assert_str_eq(result.err, "brume: standard output: No space left on device\n");
    }
}

Test(bench, a_run_that_cannot_be_compared_with_is_refused_with_the_reason) {
    const char *const cases[][2] = {
        {"workload isa", "not the output of"},
        {"{\"version\": 2, \"width\": 16, \"height\": 8, \"results\": []}", "version is 2"},
        {"{\"version\": 1, \"width\": 32, \"height\": 8, \"results\": []}", "--size 32x8"},
    };
    for (int i = 0; i < 3; i++) {
        const command_result result = BENCH("--compare", scratch_text("saved.json", cases[i][0]));
        cr_assert_eq(result.status, 1);
        cr_assert_not_null(strstr(result.err, cases[i][1]), "%s", result.err);
    }
}

Test(bench, a_filter_that_matches_nothing_is_bad_usage) {
    cr_assert_eq(RUN_BRUME("bench", "--filter", "nothing").status, 2);
}

Test(bench, a_run_that_lacks_newer_rows_is_compared_where_it_can_be) {
    const char *saved = scratch_text(
        "saved.json",
        "{\"version\": 1, \"brume\": \"1.0.0\", \"width\": 16, \"height\": 8, \"results\": [{\"name\": "
        "\"output/aces\", \"isa\": \"portable\", \"ns_per_pixel\": 12.5, \"times_stream\": 3.0}]}");
    const command_result result =
        RUN_BRUME("bench", "--size", "16x8", "--filter", "output/a", "--json", "--compare", saved);
    const char *compared = strstr(result.out, "\"saved_ns_per_pixel\": 12.5"),
               *newer = strstr(result.out, "agx");
    cr_assert(result.status == 0 && compared && newer, "%s", result.err);
    cr_assert_null(strstr(newer, "saved"));
}

Test(bench, each_kind_of_workload_is_timed) {
    const char *const rows[] = {"render/blended:portable", "sky/bake:portable", "pass/small-depth:portable",
                                "air/halos:portable", "frame/mirror:portable"};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const command_result result = RUN_BRUME("bench", "--size", "16x8", "--filter", rows[i], "--json");
        const char *time = strstr(result.out, "\"ns_per_pixel\":");
        cr_assert(result.status == 0 && time, "%s: %s", rows[i], result.err);
        cr_assert_gt(strtod(strchr(time, ':') + 1, NULL), 0, "%s", result.out);
    }
}
