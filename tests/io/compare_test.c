#include "tests/fog_pass/fixture.h"

TestSuite(compare, .init = enter_scratch_folder);

Test(compare, it_prints_the_difference_and_sets_the_status_by_the_tolerance) {
    write_image("a.png", (uint8_t[]){10, 20, 30, 40, 50, 60}, 2, 1, BRUME_FORMAT_RGB8);
    write_image("b.png", (uint8_t[]){10, 23, 30, 40, 50, 56}, 2, 1, BRUME_FORMAT_RGB8);
    const command_result run = RUN_BRUME("compare", "a.png", "b.png", "-t", "3", "-o", "d.png");
    expect_run(run, 1, "differ by more than 3");
    /* 10 log10(255^2 / (25 / 6)) */
    cr_expect_str_eq(run.out,
                     "largest difference: 4 at (1, 0)\nPSNR: 41.93 dB\npixels past the tolerance: 1 (50%)\n");
    expect_image(read_color("d.png"), 2, 1, BRUME_FORMAT_RGB8, (uint8_t[]){96, 96, 96, 255, 255, 0});
    expect_run(RUN_BRUME("compare", "a.png", "b.png", "--tolerance", "4", "-o", "d.npy"), 0, "");
    expect_image(read_depth("d.npy", NULL), 2, 1, BRUME_FORMAT_FLOAT, (float[]){3, 4});
    expect_run(RUN_BRUME("compare", "a.png", "b.png", "-t", "3", "--allow", "50"), 0, "");
    expect_run(RUN_BRUME("compare", "a.png", "b.png", "-t", "3", "--allow", "49"), 1, "differ");
    cr_expect(strstr(RUN_BRUME("compare", "a.png", "a.png").out, "PSNR: inf"));
}

Test(compare, alpha_counts_and_is_opaque_where_there_is_none) {
    write_image("a.png", "abc", 1, 1, BRUME_FORMAT_RGB8);
    write_image("opaque.png", "abc\xff", 1, 1, BRUME_FORMAT_RGBA8);
    write_image("glass.png", "abc\xfe", 1, 1, BRUME_FORMAT_RGBA8);
    expect_run(RUN_BRUME("compare", "a.png", "opaque.png"), 0, "");
    expect_run(RUN_BRUME("compare", "a.png", "glass.png"), 1, "differ");
}

Test(compare, infinity_and_nan_match_only_themselves) {
    write_image("a.npy", (float[]){INFINITY, NAN, 1}, 3, 1, BRUME_FORMAT_FLOAT);
    write_image("a.pfm", (float[]){INFINITY, NAN, 1.25F}, 3, 1, BRUME_FORMAT_FLOAT);
    write_image("b.npy", (float[]){INFINITY, 0, 1}, 3, 1, BRUME_FORMAT_FLOAT);
    expect_run(RUN_BRUME("compare", "a.npy", "a.pfm", "-t", "0.25"), 0, "");
    expect_run(RUN_BRUME("compare", "a.npy", "b.npy", "-t", "1e30"), 1, "differ");
}

Test(compare, what_cannot_be_compared_is_refused_with_the_cause) {
    write_black("a.png");
    write_image("wide.png", "abcdef", 2, 1, BRUME_FORMAT_RGB8);
    write_plane("a.npy", 0);
    expect_run(RUN_BRUME("compare", "a.png", "wide.png"), 1, "the sizes differ: 1x1 and 2x1");
    expect_run(RUN_BRUME("compare", "a.png", "a.npy"), 1, "a.png has 8 bits and a.npy has floats");
    expect_run(RUN_BRUME("compare", "a.png", "none.png"), 1, "none.png");
    expect_run(RUN_BRUME("compare", "a.png", "wide.png", "-o", "./a.png"), 1, "is an input");
    expect_run(RUN_BRUME("compare", "a.png", "a.png", "-t", "-1"), 2, "not negative");
}
