/* An EXR that goes into `brume fog` and comes out as one. */
#include "tests/fog_pass/fixture.h"

#ifdef HAVE_EXR

#include <openexr.h>

TestSuite(plate, .init = enter_scratch_folder);

/* One pixel. Channels are in the file's order, which is the alphabet's. */
typedef struct plate_pixel {
    float alpha, blue, green, red, depth;
    uint32_t id;
} plate_pixel;

static const exr_attr_chromaticities_t acescg = {0.713F, 0.293F, 0.165F,   0.83F,
                                                 0.128F, 0.044F, 0.32168F, 0.33767F};

/* The second part holds a mask of 0.25. */
static void write_plate(plate_pixel pixel, const exr_attr_chromaticities_t *primaries) {
    static const char *const names[] = {"A", "B", "G", "R", "Z", "id"};
    exr_context_t file;
    int part;
    cr_assert_eq(exr_start_write(&file, "in.exr", EXR_WRITE_FILE_DIRECTLY, NULL), 0);
    for (int i = 0; i < 2; i++) {
        cr_assert_eq(exr_add_part(file, i ? "matte" : "beauty", EXR_STORAGE_SCANLINE, &part), 0);
        cr_assert_eq(exr_initialize_required_attr_simple(file, part, 1, 1, EXR_COMPRESSION_NONE), 0);
        cr_assert(!primaries || exr_attr_set_chromaticities(file, part, "chromaticities", primaries) == 0);
    }
    for (int i = 0; i < 6; i++)
        cr_assert_eq(exr_add_channel(file, 0, names[i], i < 5 ? EXR_PIXEL_FLOAT : EXR_PIXEL_UINT, 0, 1, 1),
                     0);
    cr_assert(exr_add_channel(file, 1, "mask", EXR_PIXEL_FLOAT, 0, 1, 1) == 0 &&
              exr_attr_set_string(file, 0, "owner", "Zoë") == 0 && exr_write_header(file) == 0 &&
              exr_write_scanline_chunk(file, 0, 0, &pixel, sizeof pixel) == 0 &&
              exr_write_scanline_chunk(file, 1, 0, &(float){0.25F}, sizeof(float)) == 0 &&
              exr_finish(&file) == 0);
}

static void read_part(exr_context_t file, int part, void *to, size_t size) {
    exr_chunk_info_t chunk;
    cr_assert(exr_read_scanline_chunk_info(file, part, 0, &chunk) == 0 && chunk.packed_size == size &&
              exr_read_chunk(file, part, &chunk, to) == 0);
}

/* Through air of that colour, which halves the light in a metre. All but the colour must stay. */
static dvec3 fog_plate(plate_pixel pixel, const exr_attr_chromaticities_t *primaries, const char *color) {
    write_plate(pixel, primaries);
    expect_run(RUN_BRUME("fog", "in.exr", "in.exr", "-o", "out.exr", AIR, "--set", color), 0, "");
    exr_context_t file;
    plate_pixel out;
    float mask;
    const char *owner;
    exr_attr_chromaticities_t xy;
    cr_assert_eq(exr_start_read(&file, "out.exr", NULL), 0);
    read_part(file, 0, &out, sizeof out);
    read_part(file, 1, &mask, sizeof mask);
    cr_expect(out.alpha == pixel.alpha && out.depth == pixel.depth && out.id == pixel.id && mask == 0.25F);
    cr_expect(exr_attr_get_string(file, 0, "owner", NULL, &owner) == 0 && strcmp(owner, "Zoë") == 0);
    if (primaries)
        cr_expect(exr_attr_get_chromaticities(file, 0, "chromaticities", &xy) == 0 &&
                  xy.green_y == primaries->green_y);
    exr_finish(&file);
    return (dvec3){out.red, out.green, out.blue};
}

#define RED_AIR "fog.atmosphere.color=#f00"

Test(plate, other_channels_parts_and_attributes_are_kept) {
    expect_color(fog_plate((plate_pixel){0.5F, 0.4F, 0.2F, 0.1F, 1, 0xfedcba98}, NULL, RED_AIR),
                 (dvec3){0.3, 0.1, 0.2}, 1e-5);
}

Test(plate, light_with_no_alpha_is_dimmed_and_gains_no_fog) {
    expect_color(fog_plate((plate_pixel){0, 1, 2, 8, 1, 0}, NULL, RED_AIR), (dvec3){4, 1, 0.5}, 1e-5);
    expect_color(fog_plate((plate_pixel){0, 1, 2, 8, 1e10F, 0}, NULL, RED_AIR), (dvec3){8, 2, 1}, 0);
    expect_color(fog_plate((plate_pixel){0, 0, 0, 0, 1, 0}, NULL, RED_AIR), (dvec3){0, 0, 0}, 0);
}

/* The red of sRGB is (0.6131, 0.0702, 0.0206) in ACEScg. Pure ACEScg green is outside sRGB. */
Test(plate, the_fog_takes_the_plates_primaries) {
    expect_color(fog_plate((plate_pixel){1, 0, 1, 0, 1, 0}, &acescg, RED_AIR),
                 (dvec3){0.30655, 0.5351, 0.0103}, 2e-4);
    write_plate((plate_pixel){1, 0.0206F, 0.0702F, 0.6131F, 1e-9F, 0}, &acescg);
    expect_run(RUN_BRUME("fog", "in.exr", "in.exr", "-o", "out.npy", AIR), 0, "");
    brume_image out = read_color("out.npy");
    expect_color(color_at(&out, 0, 0), (dvec3){1, 0, 0}, 2e-4);
    brume_image_free(&out);
}

#endif
