#include "tests/support/command.h"
#include "tests/support/image_checks.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#ifndef HAVE_EXR

Test(exr, the_missing_library_is_named) {
    expect_color_refused(scratch_text("a.exr", "v/1\1"), "OpenEXR library");
}

#else

#include <ImfCRgbaFile.h>
#include <openexr.h>

/* One pixel, in which the channels are 1, 2, 3 and so on. `names` are sorted, and NULL ends a part. */
static const char *exr_with_channels(int parts, const char *const *names) {
    const char *path = scratch_path("a.exr");
    exr_context_t file;
    int counts[2] = {0};
    cr_assert_eq(exr_start_write(&file, path, EXR_WRITE_FILE_DIRECTLY, NULL), 0);
    for (int i = 0, part; i < parts; i++, names++) {
        cr_assert_eq(exr_add_part(file, *names, EXR_STORAGE_SCANLINE, &part), 0);
        cr_assert_eq(exr_initialize_required_attr_simple(file, part, 1, 1, EXR_COMPRESSION_B44), 0);
        for (; *names; names++, counts[i]++)
            cr_assert_eq(exr_add_channel(file, part, *names, EXR_PIXEL_FLOAT, 0, 1, 1), 0);
    }
    static const float values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    cr_assert_eq(exr_write_header(file), 0);
    for (int i = 0; i < parts; i++)
        cr_assert_eq(exr_write_scanline_chunk(file, i, 0, values + i * counts[0], 4 * (size_t)counts[i]), 0);
    cr_assert_eq(exr_finish(&file), 0);
    return path;
}

#define EXR(parts, ...) exr_with_channels(parts, (const char *const[]){__VA_ARGS__, NULL})

static void expect_depth(const char *path, float value) {
    expect_image(read_depth(path, NULL), 1, 1, BRUME_FORMAT_FLOAT, &value);
}

Test(exr, blender_layers_give_colour_and_depth) {
    const char *path =
        EXR(1, "L.AO.B", "L.AO.G", "L.AO.R", "L.Combined.A", "L.Combined.B", "L.Combined.G", "L.Combined.R",
            "L.Denoising Depth.Z", "L.Depth.Z", "L.Mist.Z", "L.Normal.X", "L.Normal.Z");
    expect_image(read_color(path), 1, 1, BRUME_FORMAT_RGBA_FLOAT, (float[]){7, 6, 5, 4});
    expect_depth(path, 9);
}

Test(exr, depth_is_found_under_its_usual_names) {
    expect_depth(EXR(1, "B", "G", "R", "Z"), 4);
    expect_depth(EXR(1, "V"), 1);
    expect_depth(EXR(1, "A", "Y"), 2);
    expect_depth(EXR(1, "Depth.V", "Image.B", "Image.G", "Image.R"), 1);
    expect_depth(EXR(2, "B", "G", "R", NULL, "depth.Z"), 4);
    expect_depth(write_image("b.exr", (float[]){5, 5, 5}, 1, 1, BRUME_FORMAT_RGB_FLOAT), 5);
    expect_depth(write_image("b.exr", (float[]){6, 0, 0}, 1, 1, BRUME_FORMAT_RGB_FLOAT), 6);
}

Test(exr, other_channels_are_not_taken_for_depth) {
    expect_depth_refused(EXR(1, "B", "G", "R"), "colour picture");
    expect_depth_refused(EXR(1, "L.Mist.Z", "L.Normal.X", "L.Normal.Y", "L.Normal.Z"),
                         "L.Mist.Z, L.Normal.X");
    expect_color_refused(EXR(1, "Z"), "no R, G and B");
}

enum {
    WIDTH = 40,
    HEIGHT = 35
};

static float ramp(int x, int y) {
    return 1 + (float)x / 64 + (float)y / 32;
}

/* Through the library's other interface, with data from (-2, 3) on, which overhangs the display window. */
static const char *exr_ramp(int compression, bool tiled) {
    static ImfRgba pixels[HEIGHT + 3][WIDTH];
    for (int y = 3; y < HEIGHT + 3; y++)
        for (int x = 0; x < WIDTH; x++) {
            ImfFloatToHalf(ramp(x - 2, y), &pixels[y][x].r);
            pixels[y][x].g = pixels[y][x].b = pixels[y][x].r;
        }
    const char *path = scratch_path("a.exr");
    ImfHeader *header = ImfNewHeader();
    ImfHeaderSetDisplayWindow(header, 0, 0, WIDTH - 1, HEIGHT - 1);
    ImfHeaderSetDataWindow(header, -2, 3, WIDTH - 3, HEIGHT + 2);
    ImfHeaderSetCompression(header, compression);
    if (tiled) {
        ImfTiledOutputFile *file =
            ImfOpenTiledOutputFile(path, header, IMF_WRITE_RGB, 32, 32, IMF_ONE_LEVEL, 0);
        cr_assert(file && ImfTiledOutputSetFrameBuffer(file, &pixels[0][2], 1, WIDTH) &&
                  ImfTiledOutputWriteTiles(file, 0, 1, 0, 1, 0, 0) && ImfCloseTiledOutputFile(file));
    } else {
        ImfOutputFile *file = ImfOpenOutputFile(path, header, IMF_WRITE_RGB);
        cr_assert(file && ImfOutputSetFrameBuffer(file, &pixels[0][2], 1, WIDTH) &&
                  ImfOutputWritePixels(file, HEIGHT) && ImfCloseOutputFile(file));
    }
    ImfDeleteHeader(header);
    return path;
}

Test(exr, every_compression_is_read_into_the_display_window) {
    for (int i = 0; i < 2 * EXR_COMPRESSION_LAST_TYPE; i++) {
        const int compression = i / 2;
        brume_image image = read_color(exr_ramp(compression, i % 2));
        cr_assert(image.width == WIDTH && image.height == HEIGHT && image.format == BRUME_FORMAT_RGB_FLOAT);
        const float(*pixels)[WIDTH][3] = image.pixels;
        float worst = 0;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                worst = fmaxf(worst, fabsf(pixels[y][x][1] - (y >= 3 && x < WIDTH - 2 ? ramp(x, y) : 0)));
        cr_expect_leq(worst, compression < EXR_COMPRESSION_B44 ? 0 : 0.03F, "compression %d", compression);
        brume_image_free(&image);
        size_t size;
        const char *file = scratch_read("a.exr", &size);
        expect_color_refused(scratch_write("part.exr", file, size - 9), "truncated");
    }
}

Test(exr, a_tiled_plate_of_halves_keeps_its_overscan_and_says_so) {
    const char *out = scratch_path("out.exr"),
               *depth = write_image("d.npy", &(float){1}, 1, 1, BRUME_FORMAT_FLOAT);
    const command_result run = RUN_BRUME("fog", exr_ramp(EXR_COMPRESSION_PIZ, true), depth, "-o", out,
                                         "--set", "fog.distance={end: 2, color: '#000', metric: planar}");
    cr_assert(run.status == 0 && strstr(run.err, "outside the display window gets no fog"), "%s", run.err);
    ImfRgba row[WIDTH + 2];
    ImfInputFile *file = ImfOpenInputFile(out);
    cr_assert(file && ImfInputSetFrameBuffer(file, row + 2, 1, 0) && ImfInputReadPixels(file, 8, 8));
    cr_expect(ImfHalfToFloat(row[0].r) == ramp(-2, 8) && ImfHalfToFloat(row[2].r) == ramp(0, 8) / 2);
    ImfCloseInputFile(file);
}

/* Written by OpenEXR's C++ library. Combined R, G, B and then Depth are 1, 2, 3 and 4, plus x / 64 + y / 8.
 */
Test(exr, dwa_layers_give_close_colour_and_exact_depth) {
    const char *path = BRUME_SOURCE_ROOT "/tests/fuzz/seeds/exr/dwa_layers.exr";
    brume_image color = read_color(path), depth = read_depth(path, NULL);
    cr_assert(color.width == 70 && color.height == 45 && color.format == BRUME_FORMAT_RGBA_FLOAT);
    const float *pixel = color.pixels, *distance = depth.pixels;
    for (int y = 0; y < 45; y++)
        for (int x = 0; x < 70; x++, pixel += 4, distance++) {
            const float red = 1 + (float)x / 64 + (float)y / 8;
            if (fabsf(pixel[0] / red - 1) > 0.02F || fabsf(pixel[2] / (red + 2) - 1) > 0.02F ||
                pixel[3] != 1 || *distance != red + 3)
                cr_assert_fail("at %d, %d", x, y);
        }
    brume_image_free(&color);
    brume_image_free(&depth);
}

Test(exr, output_is_premultiplied_and_reads_back_straight) {
    static float pixels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(pixels[y][x], (float[]){ramp(x, y), 2, 0, 0.25F}, sizeof pixels[y][x]);
    const char *path = write_image("a.exr", pixels, WIDTH, HEIGHT, BRUME_FORMAT_RGBA_FLOAT);
    expect_image(read_color(path), WIDTH, HEIGHT, BRUME_FORMAT_RGBA_FLOAT, pixels);

    ImfRgba row[WIDTH];
    ImfInputFile *file = ImfOpenInputFile(path);
    cr_assert(file && ImfInputSetFrameBuffer(file, row, 1, 0) && ImfInputReadPixels(file, 32, 32));
    cr_expect(ImfHalfToFloat(row[32].r) == 2.5F / 4 && ImfHalfToFloat(row[32].g) == 0.5F);
    ImfCloseInputFile(file);
}

Test(exr, depth_keeps_all_its_bits) {
    static const float depth[] = {1234.5678F, INFINITY, 1e-20F};
    expect_image(read_depth(write_image("a.exr", depth, 3, 1, BRUME_FORMAT_FLOAT), NULL), 3, 1,
                 BRUME_FORMAT_FLOAT, depth);
    expect_truncations_refused(write_image("a.exr", depth, 1, 1, BRUME_FORMAT_RGB_FLOAT), 0);
}

#endif
