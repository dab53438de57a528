/* What all formats share, and those formats that a library handles whole. */
#include "tests/support/image_checks.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

Test(image_file, the_extension_chooses_the_pixel_format) {
    brume_format format;
    cr_expect(!brume_image_output_format("a.JPEG", BRUME_CONTENT_COLOR, &format, NULL) &&
              format == BRUME_FORMAT_RGB8);
    cr_expect(!brume_image_output_format("a.npy", BRUME_CONTENT_COLOR_ALPHA, &format, NULL) &&
              format == BRUME_FORMAT_RGBA_FLOAT);
    cr_expect(!brume_image_output_format("a.pfm", BRUME_CONTENT_DEPTH, &format, NULL) &&
              format == BRUME_FORMAT_FLOAT);
    brume_error error;
    cr_expect_neq(brume_image_output_format("a.jpg", BRUME_CONTENT_COLOR_ALPHA, &format, NULL), BRUME_OK);
    cr_expect_neq(brume_image_output_format("a", BRUME_CONTENT_COLOR, &format, NULL), BRUME_OK);
    cr_assert_neq(brume_image_output_format("a.png", BRUME_CONTENT_DEPTH, &format, &error), BRUME_OK);
    cr_expect(strstr(error.message, "a.png") && strstr(error.message, ".npy, .pfm"), "%s", error.message);
}

Test(image_file, pixels_are_converted_to_what_the_file_holds) {
    expect_image(
        read_color(write_image("a.png", (float[]){0.5F, -1, 9, 0.5F}, 1, 1, BRUME_FORMAT_RGBA_FLOAT)), 1, 1,
        BRUME_FORMAT_RGBA8, (uint8_t[]){188, 0, 255, 128});
    expect_image(read_color(write_image("a.pfm", (uint8_t[]){255, 0, 0, 9}, 1, 1, BRUME_FORMAT_BGRA8)), 1, 1,
                 BRUME_FORMAT_RGB_FLOAT, (float[]){0, 0, 1});
    char rows[] = "defg....abcd";
    const brume_image bottom_up = {rows + 8, -8, 1, 2, BRUME_FORMAT_BGRA8};
    cr_assert_eq(brume_image_write(NULL, scratch_path("b.png"), &bottom_up, NULL), BRUME_OK);
    expect_image(read_color(scratch_path("b.png")), 1, 2, BRUME_FORMAT_RGBA8, "cbadfedg");
}

Test(image_file, what_is_no_image_is_named) {
    expect_color_refused(FILE_OF(""), "empty");
    expect_color_refused(FILE_OF("just some words, and no picture"), "not a PNG");
    expect_color_refused(FILE_OF("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull");
}

Test(image_file, a_jpeg_reads_back_closely_and_only_when_whole) {
    uint8_t pixels[9][17][3], *values = (uint8_t *)pixels;
    for (int y = 0; y < 9; y++)
        for (int x = 0; x < 17; x++)
            memcpy(pixels[y][x], (uint8_t[]){(uint8_t)(200 - 5 * x), (uint8_t)(10 * y), 90}, 3);
    const char *path = write_image("a.jpg", pixels, 17, 9, BRUME_FORMAT_RGB8);
    brume_image image = read_color(path);
    cr_assert(image.width == 17 && image.height == 9 && image.format == BRUME_FORMAT_RGB8);
    int worst = 0;
    for (size_t i = 0; i < sizeof pixels; i++) {
        const int difference = abs(((uint8_t *)image.pixels)[i] - values[i]);
        worst = difference > worst ? difference : worst;
    }
    cr_expect_leq(worst, 5);
    brume_image_free(&image);
    expect_truncations_refused(path, 2); /* its end marker holds no pixels */
}

Test(image_file, a_jpeg_of_noise_outgrows_its_first_buffer_and_keeps_its_last_row) {
    static uint8_t pixels[300][300][3];
    for (uint32_t i = 0, noise = 1; i < 296 * sizeof *pixels; i++)
        ((uint8_t *)pixels)[i] = (uint8_t)((noise = noise * 1664525 + 1013904223) >> 24);
    const char *path = write_image("a.jpg", pixels, 300, 300, BRUME_FORMAT_RGB8);
    size_t size;
    const char *file = scratch_read(path, &size);
    cr_assert_gt(size, 1 << 17);
    cr_expect_arr_eq(file + size - 2, "\xff\xd9", 2);
    brume_image image = read_color(path);
    cr_expect_arr_eq((char *)image.pixels + 299 * image.stride, pixels[299], sizeof *pixels);
    brume_image_free(&image);
}

Test(image_file, bmp_and_tga_are_read_only_when_whole) {
    const char *path = FILE_OF("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\30\0"
                               "fedcba");
    expect_image(read_color(path), 1, 2, BRUME_FORMAT_RGB8, "abcdef");
    expect_truncations_refused(path, 0);
    path = FILE_OF("BM\42\0\0\0\0\0\0\0\32\0\0\0\14\0\0\0\1\0\2\0\1\0\30\0"
                   "fed.cba.");
    expect_image(read_color(path), 1, 2, BRUME_FORMAT_RGB8, "abcdef");
    expect_truncations_refused(path, 1); /* the last row's padding */
}

Test(image_file, an_os2_bmp_has_its_whole_palette_and_black_past_the_end) {
    const char *path = FILE_OF("BM\44\0\0\0\0\0\0\0\40\0\0\0\14\0\0\0\3\0\1\0\1\0\10\0"
                               "cbafed\1\0\377.");
    expect_image(read_color(path), 3, 1, BRUME_FORMAT_RGB8, "defabc\0\0\0");
    expect_truncations_refused(path, 1);
}

Test(image_file, webp_is_read_or_the_missing_library_is_named) {
    const char *path = FILE_OF("RIFF\064\000\000\000WEBPVP\070L'\000\000\000/\001\000\000\020\017@ @\231*,E "
                               "@\231*\034E @\231*<E @\231*L\025\377\277m\250@D\377\003\000");
    if (brume_image_file_format_of("a.webp")->available) {
        expect_image(read_color(path), 2, 1, BRUME_FORMAT_RGBA8, "abcdefgh");
        expect_color_refused(scratch_write("part", scratch_read(path, NULL), 30), "truncated");
    } else {
        expect_color_refused(path, "libwebp");
    }
}
