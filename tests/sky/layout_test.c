#include "fixture.h"

#include "core/memory.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const int layouts[][2] = {{2, 1}, {6, 1}, {1, 6}, {4, 3}, {3, 4}};
static brume_context *context;
static brume_cubemap *cubemap;

static void set_up(void) {
    context = make_context(BRUME_ISA_BEST, 1);
}

static void tear_down(void) {
    brume_cubemap_destroy(cubemap);
    brume_context_destroy(context);
}

TestSuite(sky_layout, .init = set_up, .fini = tear_down);

static void load(const brume_image *images, size_t count) {
    brume_cubemap_destroy(cubemap);
    cr_assert_eq(brume_cubemap_create(context, images, count, &cubemap, NULL), BRUME_OK);
}

static void load_field(color_field *field, int columns, int rows, int cell) {
    const brume_image image = draw_layout(field, columns, rows, cell);
    load(&image, 1);
    free(image.pixels);
}

Test(sky_layout, every_layout_is_read_the_right_way_round) {
    for (size_t layout = 0; layout < COUNT_OF(layouts); layout++) {
        load_field(compass, layouts[layout][0], layouts[layout][1], 32);
        for (int index = 0; index < 500; index++) {
            const dvec3 direction = spiral_direction(index, 500);
            expect_color(cubemap_color(context, cubemap, direction), compass(direction), 0.005);
        }
    }
}

Test(sky_layout, faces_are_written_exactly_in_every_layout) {
    load_field(speckle, 6, 1, 5);
    for (size_t layout = 1; layout < COUNT_OF(layouts); layout++) {
        const brume_image expected = draw_layout(speckle, layouts[layout][0], layouts[layout][1], 5);
        const brume_image written = draw_layout(compass, layouts[layout][0], layouts[layout][1], 5);
        cr_assert_eq(brume_cubemap_write(context, cubemap, &written, NULL), BRUME_OK);
        cr_assert_arr_eq(written.pixels, expected.pixels, (size_t)(written.stride * written.height));
        free(expected.pixels);
        free(written.pixels);
    }
}

Test(sky_layout, a_panorama_is_written_the_right_way_round) {
    load_field(compass, 6, 1, 32);
    const brume_image written = draw_layout(speckle, 2, 1, 9);
    cr_assert_eq(brume_cubemap_write(context, cubemap, &written, NULL), BRUME_OK);
    for (int y = 0; y < 9; y++)
        for (int x = 0; x < 18; x++)
            expect_color(pixel_of(&written, x, y), compass(panorama_direction((x + 0.5) / 18, (y + 0.5) / 9)),
                         0.005);
    free(written.pixels);
}

static const dvec3 flat_colors[] = {{1, 0, 0}, {0, 1, 1}, {0, 1, 0}, {1, 0, 1}, {0, 0, 1}, {1, 1, 0}};

/* The mean of the faces that meet at a point of the cube. */
static dvec3 mean_of_faces_at(dvec3 point) {
    dvec3 sum = {0};
    int count = 0;
    for (int face = 0; face < 6; face++) {
        if (dvec3_dot(point, face_direction(face, 0, 0)) == 1) {
            sum = dvec3_add(sum, flat_colors[face]);
            count++;
        }
    }
    return dvec3_scale(sum, 1.0 / count);
}

Test(sky_layout, edges_are_the_mean_of_two_faces_and_corners_of_three_from_every_side) {
    float pixels[6][16][3];
    brume_image faces[6];
    for (int face = 0; face < 6; face++) {
        for (int at = 0; at < 16; at++)
            dvec3_store_floats(pixels[face][at], flat_colors[face]);
        faces[face] = brume_image_packed(pixels[face], 4, 4, BRUME_FORMAT_RGB_FLOAT);
    }
    load(faces, 6);
    for (int index = 0; index < 27; index++) {
        const int x = index % 3 - 1, y = index / 3 % 3 - 1, z = index / 9 - 1;
        const dvec3 point = {x, y, z};
        for (int side = 0; side < 6 && (x || y || z); side++) {
            const dvec3 nudged = dvec3_add(point, dvec3_scale(face_direction(side, 0, 0), 1e-6));
            expect_color(cubemap_color(context, cubemap, nudged), mean_of_faces_at(point), 1e-5);
        }
    }
}

Test(sky_layout, filtering_is_continuous_across_every_edge) {
    load_field(speckle, 6, 1, 3);
    for (int face = 0; face < 6; face++) {
        for (int step = -10; step <= 10; step++) {
            for (int sign = -1; sign <= 1; sign += 2) {
                const double along = step / 10.0, inside = sign * 0.99999, outside = sign * 1.00001;
                expect_color(cubemap_color(context, cubemap, face_direction(face, along, inside)),
                             cubemap_color(context, cubemap, face_direction(face, along, outside)), 1e-4);
                expect_color(cubemap_color(context, cubemap, face_direction(face, inside, along)),
                             cubemap_color(context, cubemap, face_direction(face, outside, along)), 1e-4);
            }
        }
    }
}

Test(sky_layout, bytes_are_srgb_in_any_channel_order_and_row_order) {
    uint8_t bottom_up[6][4] = {[5] = {0, 188, 255, 7}}, written[6][4];
    load(&(brume_image){bottom_up[5], -4, 1, 6, BRUME_FORMAT_BGRA8}, 1);
    expect_color(cubemap_color(context, cubemap, (dvec3){1, 0, 0}), (dvec3){1, 0.502886, 0}, 1e-6);
    cr_assert_eq(
        brume_cubemap_write(context, cubemap, &(brume_image){written, 4, 1, 6, BRUME_FORMAT_BGRA8}, NULL),
        BRUME_OK);
    cr_assert_arr_eq(written[0], ((uint8_t[]){0, 188, 255, 255}), 4);
}

Test(sky_layout, wild_pixels_and_directions_give_finite_colours) {
    float pixels[6][3] = {{NAN, -1, INFINITY}};
    load(&(brume_image){pixels, sizeof pixels, 6, 1, BRUME_FORMAT_RGB_FLOAT}, 1);
    expect_color(cubemap_color(context, cubemap, (dvec3){1, 0, 0}), (dvec3){0, 0, 1e12F}, 0);
    const double wild[] = {0, NAN, INFINITY, -INFINITY};
    for (int index = 0; index < 64; index++) {
        const dvec3 direction = {wild[index % 4], wild[index / 4 % 4], wild[index / 16]};
        expect_color(cubemap_color(context, cubemap, direction), (dvec3){0}, 1e12);
    }
}

static void expect_refusal(const brume_image *images, size_t count, const char *cause) {
    brume_error error;
    cr_assert_eq(brume_cubemap_create(context, images, count, &cubemap, &error), BRUME_ERROR_INVALID);
    cr_assert_null(cubemap);
    cr_assert_not_null(strstr(error.message, cause), "%s", error.message);
}

Test(sky_layout, images_that_fit_no_layout_are_refused_with_the_cause) {
    uint8_t pixels[5 * 4 * 3] = {0};
    brume_image faces[6];
    for (int face = 0; face < 6; face++)
        faces[face] = brume_image_packed(pixels, 4, 4, BRUME_FORMAT_RGB8);
    expect_refusal(faces, 1, "4x4 is no known layout");
    expect_refusal(faces, 5, "one image or six faces, not 5");
    faces[3] = brume_image_packed(pixels, 5, 4, BRUME_FORMAT_RGB8);
    expect_refusal(faces, 6, "face -Y is 5x4, but faces are square");
    faces[3] = brume_image_packed(pixels, 2, 2, BRUME_FORMAT_RGB8);
    expect_refusal(faces, 6, "face -Y is 2x2, but face +X is 4x4");
}
