#include "tests/support/image_checks.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <libdeflate.h>
#include <math.h>
#include <string.h>

enum {
    GREY = 0,
    RGB = 2,
    PALETTE = 3,
    GREY_ALPHA = 4
};

typedef struct png_parts {
    uint32_t width, height;
    uint8_t bits, color_type, interlaced;
    const char *rows; /* each after its filter byte */
    size_t size;
    const char *palette, *transparency;
} png_parts;

#define ROWS(text) .rows = (text), .size = sizeof(text) - 1

static uint8_t *put_chunk(uint8_t *at, const char *type, const void *data, size_t size) {
    memcpy(at, &(uint32_t){htonl((uint32_t)size)}, 4);
    memcpy(at + 4, type, 4);
    memcpy(at + 8, data, size);
    memcpy(at + 8 + size, &(uint32_t){htonl(libdeflate_crc32(0, at + 4, size + 4))}, 4);
    return at + size + 12;
}

static const char *png(png_parts parts) {
    uint8_t file[512] = "\x89PNG\r\n\x1a\n", data[128];
    uint8_t header[13] = {[8] = parts.bits, parts.color_type, [12] = parts.interlaced};
    memcpy(header, (uint32_t[]){htonl(parts.width), htonl(parts.height)}, 8);
    uint8_t *at = put_chunk(file + 8, "IHDR", header, sizeof header);
    if (parts.palette)
        at = put_chunk(at, "PLTE", parts.palette, strlen(parts.palette));
    if (parts.transparency)
        at = put_chunk(at, "tRNS", parts.transparency, strlen(parts.transparency));
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    at = put_chunk(at, "IDAT", data,
                   libdeflate_zlib_compress(compressor, parts.rows, parts.size, data, sizeof data));
    libdeflate_free_compressor(compressor);
    return scratch_write("a.png", file, (size_t)(put_chunk(at, "IEND", "", 0) - file));
}

Test(png, grey_palette_and_interlaced_files_become_rgb) {
    expect_image(read_color(png((png_parts){2, 1, 8, GREY, ROWS("\0ab")})), 2, 1, BRUME_FORMAT_RGB8,
                 "aaabbb");
    expect_image(read_color(png((png_parts){2, 1, 1, GREY, ROWS("\0\x80")})), 2, 1, BRUME_FORMAT_RGB8,
                 "\xff\xff\xff\0\0\0");
    expect_image(read_color(png((png_parts){2, 1, 8, GREY_ALPHA, ROWS("\0aAbB")})), 2, 1, BRUME_FORMAT_RGBA8,
                 "aaaAbbbB");
    expect_image(read_color(png((png_parts){2, 1, 4, PALETTE, ROWS("\0\x10"), "abcdef", "T"})), 2, 1,
                 BRUME_FORMAT_RGBA8,
                 "def\xff"
                 "abcT");
    expect_image(read_color(png((png_parts){2, 2, 8, GREY, true, ROWS("\0a\0b\0cd")})), 2, 2,
                 BRUME_FORMAT_RGB8, "aaabbbcccddd");
}

Test(png, oddities_that_leave_the_pixels_clear_are_read) {
    expect_image(read_color(png((png_parts){2, 1, 1, PALETTE, ROWS("\0\x80"), "abcdefghi", "TUV"})), 2, 1,
                 BRUME_FORMAT_RGBA8, "defUabcT");
    expect_image(read_color(png((png_parts){1, 1, 8, GREY, ROWS("\0a"), "xyz"})), 1, 1, BRUME_FORMAT_RGB8,
                 "aaa");
    expect_image(read_color(png((png_parts){1, 1, 8, GREY, ROWS("\0a\0b")})), 1, 1, BRUME_FORMAT_RGB8, "aaa");
}

Test(png, sixteen_bit_colour_keeps_its_precision) {
    brume_image image = read_color(png((png_parts){1, 1, 16, GREY_ALPHA, ROWS("\0\x80\x01\x40\0")}));
    cr_assert_eq(image.format, BRUME_FORMAT_RGBA_FLOAT);
    const float *pixel = image.pixels;
    cr_expect_float_eq(pixel[2], pow((32769 / 65535.0 + 0.055) / 1.055, 2.4), 1e-7);
    cr_expect_float_eq(pixel[3], 16384 / 65535.0, 1e-7);
    brume_image_free(&image);
}

Test(png, depth_is_the_stored_integer) {
    int32_t bits;
    expect_image(read_depth(png((png_parts){2, 1, 16, GREY, ROWS("\0\x27\x10\xff\xff")}), &bits), 2, 1,
                 BRUME_FORMAT_FLOAT, (float[]){10000, 65535});
    cr_expect_eq(bits, 16);
    expect_image(read_depth(png((png_parts){1, 1, 8, RGB, ROWS("\0\7\7\7")}), &bits), 1, 1,
                 BRUME_FORMAT_FLOAT, (float[]){7});
    cr_expect_eq(bits, 8);
}

Test(png, false_colour_depth_is_refused) {
    expect_depth_refused(png((png_parts){2, 1, 8, RGB, ROWS("\0aaaabc")}), "false-colour");
    expect_depth_refused(png((png_parts){1, 1, 8, PALETTE, ROWS("\0\0"), "abc"}), "false-colour");
}

Test(png, damage_is_refused_with_the_cause) {
    expect_color_refused(png((png_parts){16385, 1, 8, GREY, ROWS("\0a")}), "limit");
    expect_color_refused(png((png_parts){16384, 16384, 8, GREY, ROWS("\0a")}), "not enough pixels");
    expect_color_refused(png((png_parts){2, 2, 8, GREY, ROWS("\0ab")}), "not enough pixels");
    expect_truncations_refused(png((png_parts){2, 1, 8, GREY, ROWS("\0ab")}), 0);
    size_t size;
    char *file = (char *)scratch_read("a.png", &size);
    file[size - 22] ^= 1;
    expect_color_refused(scratch_write("a.png", file, size), "checksum");
}

Test(png, fractions_are_written_as_sixteen_linear_bits) {
    const char *path = write_image("t.png", (float[]){0, 0.25F, 1, 2, NAN}, 5, 1, BRUME_FORMAT_FLOAT);
    expect_image(read_depth(path, NULL), 5, 1, BRUME_FORMAT_FLOAT, (float[]){0, 16384, 65535, 65535, 0});
}

static void expect_stored(const char *name, brume_image image, brume_image_content content,
                          const float *stored) {
    cr_assert_eq(brume_image_write_as(NULL, scratch_path(name), &image, content, NULL), BRUME_OK);
    brume_image values;
    cr_assert_eq(brume_image_read_values(scratch_path(name), &values, NULL, NULL), BRUME_OK);
    expect_image(values, image.width, image.height,
                 image.format == BRUME_FORMAT_UINT32 ? BRUME_FORMAT_FLOAT : image.format, stored);
}

Test(png, normals_and_three_fractions_take_sixteen_bits_each) {
    const brume_image image =
        brume_image_packed((float[]){-1, 0, 1, 0.5F, 0.25F, 1}, 1, 2, BRUME_FORMAT_RGB_FLOAT);
    expect_stored("n.png", image, BRUME_CONTENT_NORMAL, (float[]){0, 32768, 65535, 49151, 40959, 65535});
    expect_stored("t.png", image, BRUME_CONTENT_FRACTION_RGB, (float[]){0, 0, 65535, 32768, 16384, 65535});
    expect_stored("n.npy", image, BRUME_CONTENT_NORMAL, image.pixels);
}

Test(png, integers_are_stored_as_they_are_or_refused) {
    uint32_t ids[] = {0, 258, 65535};
    const brume_image image = brume_image_packed(ids, 3, 1, BRUME_FORMAT_UINT32);
    expect_stored("i.png", image, BRUME_CONTENT_INTEGER, (float[]){0, 258, 65535});
    ids[2]++;
    expect_stored("i.npy", image, BRUME_CONTENT_INTEGER, (float[]){0, 258, 65536});
    brume_error error;
    cr_expect_eq(brume_image_write(NULL, scratch_path("j.png"), &image, &error), BRUME_ERROR_LIMIT);
    cr_expect(strstr(error.message, "65536") && !scratch_exists("j.png"));
    cr_expect_eq(brume_image_write_as(NULL, scratch_path("j.png"), &image, BRUME_CONTENT_NORMAL, NULL),
                 BRUME_ERROR_INVALID);
}

/* Noise, and runs of every length. */
static void fill_varied(uint8_t *bytes, size_t size, size_t pixel_size) {
    uint32_t random = 1;
    for (size_t i = 0, run = 0; i < size; i++) {
        random = random * 1664525 + 1013904223;
        run = run ? run - 1 : random >> 24 ? 0 : random >> 14;
        const uint32_t fresh = i < size / 2 ? random >> 16 : (uint32_t)__builtin_clz(random | 1);
        bytes[i] = run && i >= pixel_size ? bytes[i - pixel_size] : (uint8_t)fresh;
    }
}

Test(png, output_reads_back_and_does_not_depend_on_the_threads) {
    static const int32_t sizes[][2] = {{1, 1}, {2, 1}, {3, 5}, {16383, 1}, {5461, 8}, {301, 331}};
    static uint8_t pixels[301 * 331 * 4];
    brume_context_options options = brume_context_defaults();
    options.threads = 3;
    brume_context *context;
    cr_assert_eq(brume_context_create(&options, &context, NULL), BRUME_OK);
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++) {
        const brume_image image = brume_image_packed(pixels, sizes[i / 2][0], sizes[i / 2][1],
                                                     i % 2 ? BRUME_FORMAT_RGBA8 : BRUME_FORMAT_RGB8);
        fill_varied(pixels, (size_t)(image.stride * image.height), brume_format_size(image.format));
        const char *path = write_image("one.png", pixels, image.width, image.height, image.format);
        expect_image(read_color(path), image.width, image.height, image.format, pixels);
        cr_assert_eq(brume_image_write(context, scratch_path("three.png"), &image, NULL), BRUME_OK);
        cr_expect(scratch_same("one.png", "three.png"));
    }
    brume_context_destroy(context);
}

Test(png, a_flat_image_shrinks_a_hundredfold) {
    static uint8_t pixels[300][400][3];
    memset(pixels, 77, sizeof pixels);
    size_t size;
    scratch_read(write_image("flat.png", pixels, 400, 300, BRUME_FORMAT_RGB8), &size);
    cr_expect_lt(size, sizeof pixels / 100);
}
