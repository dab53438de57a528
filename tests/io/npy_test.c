#include "io/image/raster.h"
#include "tests/support/image_checks.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *npy_with(int version, const char *dictionary, const void *items, size_t size) {
    char file[512] = "\x93NUMPY";
    const size_t start = version == 1 ? 10 : 12;
    const int length = sprintf(file + start, "%s\n", dictionary);
    file[6] = (char)version;
    file[8] = (char)length;
    memcpy(file + start + length, items, size);
    return scratch_write("a.npy", file, start + (size_t)length + size);
}

static const char *npy(const char *dtype, const char *fortran, const char *shape, const void *items,
                       size_t size) {
    char dictionary[120];
    snprintf(dictionary, sizeof dictionary, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", dtype,
             fortran, shape);
    return npy_with(1, dictionary, items, size);
}

Test(npy, every_number_type_is_read_in_both_byte_orders) {
    static const struct {
        const char *type, *big_endian;
        float value;
    } cases[] = {
        {"u1", "\xfe", 254},
        {"i1", "\xfe", -2},
        {"u2", "\xff\x01", 65281},
        {"i2", "\xff\x01", -255},
        {"u4", "\x80\0\1\0", 2147483904.0F},
        {"i4", "\xff\xff\xfe\0", -512},
        {"u8", "\x80\0\0\0\0\0\0\0", 0x1p63F},
        {"i8", "\xff\xff\xff\xff\xff\xff\xff\xfd", -3},
        {"f2", "\xc1\0", -2.5F},
        {"f4", "\x3f\xc0\0\0", 1.5F},
        {"f8", "\x40\x59\0\0\0\0\0\0", 100},
        {"f8", "\x7f\xe0\0\0\0\0\0\0", INFINITY},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (int big = 0; big < 2; big++) {
            const size_t size = (size_t)(cases[i].type[1] - '0');
            char item[8], dtype[4] = {big ? '>' : '<', cases[i].type[0], cases[i].type[1]};
            for (size_t b = 0; b < size; b++)
                item[b] = cases[i].big_endian[big ? b : size - 1 - b];
            int32_t bits;
            expect_image(read_depth(npy(dtype, "False", "1, 1", item, size), &bits), 1, 1, BRUME_FORMAT_FLOAT,
                         &cases[i].value);
            cr_expect_eq(bits, dtype[1] == 'f' ? 0 : 8 * (int)size);
        }
}

Test(npy, every_half_has_its_value) {
    for (int half = 0; half < 0x7c00; half++) {
        const float value =
            half < 1024 ? ldexpf((float)half, -24) : ldexpf((float)(1024 + half % 1024), half / 1024 - 25);
        if (half_to_float((uint16_t)half) != value || half_to_float((uint16_t)(half | 0x8000)) != -value)
            cr_assert_fail("half %#x", half);
    }
    cr_expect(half_to_float(0x7c00) == INFINITY && isnan(half_to_float(0x7e00)));
}

Test(npy, depth_may_have_any_order_of_axes) {
    static const float rows[] = {1, 2, 3, 4, 5, 6}, columns[] = {1, 4, 2, 5, 3, 6};
    static const char *const shapes[] = {"2, 3", "2, 3, 1", "1, 2, 3", "1, 1, 2, 3", "1, 2, 3, 1"};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        expect_image(read_depth(npy("<f4", "False", shapes[i], rows, sizeof rows), NULL), 3, 2,
                     BRUME_FORMAT_FLOAT, rows);
        expect_image(read_depth(npy("<f4", "True", shapes[i], columns, sizeof columns), NULL), 3, 2,
                     BRUME_FORMAT_FLOAT, rows);
    }
}

Test(npy, colour_may_have_its_channels_first_or_last) {
    expect_image(read_color(npy("|u1", "False", "1, 2, 3", "RGBrgb", 6)), 2, 1, BRUME_FORMAT_RGB8, "RGBrgb");
    expect_image(read_color(npy("|u1", "False", "3, 1, 2", "RrGgBb", 6)), 2, 1, BRUME_FORMAT_RGB8, "RGBrgb");
    expect_image(read_color(npy("|u1", "True", "1, 2, 3", "RrGgBb", 6)), 2, 1, BRUME_FORMAT_RGB8, "RGBrgb");
}

Test(npy, all_versions_and_spellings_of_the_header_are_read) {
    static const float value = 7;
    for (int version = 1; version <= 3; version++) {
        const char *path =
            npy_with(version, "{\"shape\":(1L,1L),\"fortran_order\":False,\"descr\":\"=f4\"}", &value, 4);
        expect_image(read_depth(path, NULL), 1, 1, BRUME_FORMAT_FLOAT, &value);
        expect_truncations_refused(path, 0);
    }
}

Test(npy, bad_arrays_are_refused_with_the_cause) {
    expect_depth_refused(npy("|O", "False", "1, 1", "", 0), "dtype");
    expect_depth_refused(npy("<c8", "False", "1, 1", "12345678", 8), "dtype");
    expect_depth_refused(npy("<f4", "False", "6,", "", 0), "shape (6)");
    expect_depth_refused(npy("<f4", "False", "5, 6, 7", "", 0), "shape (5, 6, 7)");
    expect_depth_refused(npy("<f4", "False", "0, 4", "", 0), "empty");
    expect_depth_refused(npy("<f4", "False", "99999999999999999999999, 4", "", 0), "limit");
    expect_depth_refused(npy("<f8", "False", "16384, 16384", "", 0), "truncated");
    expect_depth_refused(npy("<f4", "Maybe", "1, 1", "1234", 4), "header");
    expect_depth_refused(npy_with(4, "{}", "1234", 4), "version 4");
    expect_color_refused(npy("<i2", "False", "1, 1", "12", 2), "signed");
    expect_depth_refused(scratch_text("a.npz", "PK\3\4...."), "numpy.save");
}

Test(npy, output_has_the_bytes_that_numpy_writes) {
    static const float pixels[] = {1, 2, 3, 4, 5, 6};
    size_t size;
    const char *file = scratch_read(write_image("a.npy", pixels, 2, 1, BRUME_FORMAT_RGB_FLOAT), &size);
    static const char start[] =
        "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2, 3), }  ";
    cr_assert_eq(size, 128 + sizeof pixels);
    cr_expect_arr_eq(file, start, sizeof start - 1);
    cr_expect_eq(file[127], '\n');
    cr_expect_arr_eq(file + 128, pixels, sizeof pixels);
}
