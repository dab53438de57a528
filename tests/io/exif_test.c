#include "tests/fog_pass/fixture.h"

#include <arpa/inet.h>
#include <brume/photo.h>
#include <libdeflate.h>

TestSuite(exif, .init = enter_scratch_folder);

enum {
    TIFF_SIZE = 26
};

static void put_tiff(uint8_t *to, int orientation, bool little_endian) {
    memcpy(to,
           little_endian ? "II*\0\10\0\0\0\1\0\22\1\3\0\1\0\0\0\0\0\0\0\0\0\0"
                         : "MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\0\0\0\0\0\0",
           TIFF_SIZE);
    to[little_endian ? 18 : 19] = (uint8_t)orientation;
}

static void insert(const char *name, size_t offset, const uint8_t *bytes, size_t count) {
    static uint8_t file[4096];
    size_t size;
    const char *old = scratch_read(name, &size);
    cr_assert_leq(size + count, sizeof file);
    memcpy(file, old, offset);
    memcpy(file + offset, bytes, count);
    memcpy(file + offset + count, old + offset, size - offset);
    scratch_write(name, file, size + count);
}

/* Rows of "abc" and "def", in grey. */
static void write_turned_png(int orientation) {
    uint8_t chunk[12 + TIFF_SIZE] = {0, 0, 0, TIFF_SIZE, 'e', 'X', 'I', 'f'};
    put_tiff(chunk + 8, orientation, orientation % 2);
    memcpy(chunk + 8 + TIFF_SIZE, &(uint32_t){htonl(libdeflate_crc32(0, chunk + 4, 4 + TIFF_SIZE))}, 4);
    insert(write_image("a.png", "aaabbbcccdddeeefff", 3, 2, BRUME_FORMAT_RGB8), 33, chunk, sizeof chunk);
}

static void count_warning(void *user, const char *message) {
    cr_expect(strstr(message, "--exif ignore"));
    ++*(int *)user;
}

/* The photo's pixels and its depths both spell `letters`. Returns the number of warnings. */
static int expect_photo(bool ignore_exif, const char *letters, int32_t width) {
    int warnings = 0;
    const brume_photo_options options = {"a.png", "d.npy", .ignore_exif = ignore_exif, .warn = count_warning,
                                         .user = &warnings};
    brume_photo photo;
    brume_error error;
    cr_assert_eq(brume_photo_read(&options, &photo, &error), BRUME_OK, "%s", error.message);
    cr_assert(photo.color.width == width && photo.depth.width == width);
    for (int i = 0; i < 6; i++)
        cr_assert(channel_at(&photo.color, i % width, i / width, 0) == letters[i] &&
                      channel_at(&photo.depth, i % width, i / width, 0) == letters[i],
                  "%s at %d", letters, i);
    brume_photo_release(&photo);
    return warnings;
}

static void write_depth(const char *letters, int32_t width) {
    float values[6];
    for (int i = 0; i < 6; i++)
        values[i] = letters[i];
    write_image("d.npy", values, width, 6 / width, BRUME_FORMAT_FLOAT);
}

Test(exif, every_orientation_is_turned_upright_with_its_depth) {
    static const char *const upright[] = {"abcdef", "abcdef", "cbafed", "fedcba", "defabc",
                                          "adbecf", "daebfc", "fcebda", "cfbead", "abcdef"};
    for (int orientation = 0; orientation <= 9; orientation++) {
        const int32_t width = orientation >= 5 && orientation <= 8 ? 2 : 3;
        write_turned_png(orientation);
        write_depth(upright[orientation], width);
        cr_expect_eq(expect_photo(false, upright[orientation], width), orientation >= 2 && orientation <= 4);
        write_depth("abcdef", 3);
        cr_expect_eq(expect_photo(true, "abcdef", 3), 0);
        if (width == 2) /* only the stored shape fits */
            cr_expect_eq(expect_photo(false, upright[orientation], width), 0);
        expect_image(read_color("a.png"), 3, 2, BRUME_FORMAT_RGB8, "aaabbbcccdddeeefff");
    }
}

Test(exif, a_portrait_jpeg_gets_its_sky_fogged) {
    static uint8_t stored[16][32][3];
    static float depth[32][16];
    for (int i = 0; i < 32 * 16; i++) { /* the stored left half becomes the top */
        stored[i / 32][i % 32][i % 32 < 16 ? 2 : 1] = 200;
        depth[i / 16][i % 16] = i / 16 < 16 ? 1e9F : 1e-4F;
    }
    uint8_t segment[10 + TIFF_SIZE] = {0xff, 0xe1, 0, 8 + TIFF_SIZE, 'E', 'x', 'i', 'f'};
    put_tiff(segment + 10, 6, false);
    insert(write_image("a.jpg", stored, 32, 16, BRUME_FORMAT_RGB8), 2, segment, sizeof segment);
    write_image("d.npy", depth, 16, 32, BRUME_FORMAT_FLOAT);
    expect_run(RUN_BRUME("fog", "a.jpg", "d.npy", "-o", "b.png", AIR), 0, "");
    brume_image out = read_color("b.png");
    expect_color(color_at(&out, 8, 4), (dvec3){255, 255, 255}, 0);
    expect_color(color_at(&out, 8, 28), (dvec3){0, 200, 0}, 4);
    brume_image_free(&out);
    expect_run(RUN_BRUME("fog", "a.jpg", "d.npy", "-o", "b.png", AIR, "--exif", "ignore"), 1,
               "transposed or rotated");
}
