/* PFM and Radiance pictures. */
#include "tests/support/image_checks.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

Test(pfm, rows_run_upward_in_either_byte_order) {
    static const float top_down[] = {2, 1};
    expect_image(read_depth(FILE_OF("Pf\n1 2\n-1.0\n\0\0\x80\x3f\0\0\0\x40"), NULL), 1, 2, BRUME_FORMAT_FLOAT,
                 top_down);
    expect_image(read_depth(FILE_OF("Pf 1 2 0.5 \x3f\x80\0\0\x40\0\0\0"), NULL), 1, 2, BRUME_FORMAT_FLOAT,
                 top_down);
    expect_truncations_refused("image", 0);
}

Test(pfm, white_space_belongs_to_a_sample_unless_there_are_bytes_to_spare) {
    static const float value = 0x1.000014p0F; /* its first byte is a line feed */
    expect_image(read_depth(FILE_OF("Pf\n1 1\n-1\n\n\0\x80\x3f"), NULL), 1, 1, BRUME_FORMAT_FLOAT, &value);
    expect_image(read_depth(FILE_OF("Pf\n1 1\n-1\n\n\0\x80\x3f\n"), NULL), 1, 1, BRUME_FORMAT_FLOAT, &value);
    expect_image(read_depth(FILE_OF("Pf\r\n# note\r\n1 1\r\n-1\r\n\n\0\x80\x3f"), NULL), 1, 1,
                 BRUME_FORMAT_FLOAT, &value);
}

Test(pfm, bad_headers_are_refused_with_the_cause) {
    expect_depth_refused(FILE_OF("Pf\n1 1\n0.0\n1234"), "scale");
    expect_depth_refused(FILE_OF("Pf\n-1 1\n-1\n1234"), "width");
    expect_depth_refused(FILE_OF("Pf\n16385 1\n-1\n1234"), "limit");
    expect_depth_refused(FILE_OF("PF\n16384 16384\n-1\n1234"), "truncated");
}

Test(pfm, output_is_little_endian_with_the_bottom_row_first) {
    static const char expected[] = "Pf\n1 2\n-1.0\n\0\0\x80\x7f\0\0\0\x40";
    size_t size;
    const char *file =
        scratch_read(write_image("a.PFM", (float[]){2, INFINITY}, 1, 2, BRUME_FORMAT_FLOAT), &size);
    cr_assert_eq(size, sizeof expected - 1);
    cr_expect_arr_eq(file, expected, size);
}

Test(hdr, runs_and_literals_are_read) {
    const char *path = FILE_OF("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\10"
                               "\x88\x80"
                               "\x02\x10\x20\x86\x40"
                               "\x88\0"
                               "\x87\x81\x01\x83");
    static const float expected[8][3] = {{1, 0.125F}, {1, 0.25F}, {1, 0.5F}, {1, 0.5F},
                                         {1, 0.5F},   {1, 0.5F},  {1, 0.5F}, {4, 2}};
    expect_image(read_color(path), 8, 1, BRUME_FORMAT_RGB_FLOAT, expected);
    expect_truncations_refused(path, 0);
}

Test(hdr, flat_and_upward_rows_are_read) {
    expect_image(read_color(FILE_OF("#?RGBE\r\n\r\n+Y 2 +X 1\r\n\x80\x40\0\x81\x80\x80\x80\0")), 1, 2,
                 BRUME_FORMAT_RGB_FLOAT, (float[]){0, 0, 0, 1, 0.5F, 0});
}

Test(hdr, bad_pictures_are_refused_with_the_cause) {
    expect_color_refused(FILE_OF("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\10\0\0\0\0"), "corrupt");
    expect_color_refused(FILE_OF("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\10\x89\0\0\0"), "corrupt");
    expect_color_refused(FILE_OF("#?RADIANCE\n\n-Y 16384 +X 16384\n"), "truncated");
    expect_color_refused(FILE_OF("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n1234"), "XYZ");
}

Test(hdr, output_clamps_what_the_format_cannot_hold) {
    const float pixels[8][3] = {{60000, 0, 0}, {-1, NAN, 0.5F}, {INFINITY, 0, 0}};
    brume_image image = read_color(write_image("a.hdr", pixels, 8, 1, BRUME_FORMAT_RGB_FLOAT));
    const float *read = image.pixels;
    cr_expect_float_eq(read[0], 60000, 256);
    cr_expect(read[3] == 0 && read[4] == 0 && read[5] == 0.5F);
    cr_expect(read[6] > 1e37F && isfinite(read[6]));
    brume_image_free(&image);
}
