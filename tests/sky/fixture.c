#include "fixture.h"

#include "core/context.h"
#include "core/image.h"
#include "core/numeric.h"
#include "sky/batch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

dvec3 compass(dvec3 unit_direction) {
    return dvec3_scale(dvec3_add(unit_direction, (dvec3){1, 1, 1}), 0.5);
}

dvec3 speckle(dvec3 unit_direction) {
    const double seed = fabs(dvec3_dot(unit_direction, (dvec3){913.7, 571.3, 1237.1}));
    return (dvec3){fmod(seed, 1), fmod(seed * 3.1, 1), fmod(seed * 7.7, 1)};
}

dvec3 face_direction(int face, double s, double t) {
    const dvec3 opengl[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    return dvec3_normalize((dvec3){opengl[face].x, opengl[face].y, -opengl[face].z});
}

dvec3 panorama_direction(double u, double v) {
    return (dvec3){-sin(2 * PI * u) * sin(PI * v), cos(PI * v), cos(2 * PI * u) * sin(PI * v)};
}

/* (x, y) is in cells. A digit is a face, and 6 is the last one upside down. */
static dvec3 layout_color(color_field *field, int columns, double x, double y) {
    if (columns == 2)
        return field(panorama_direction(x / 2, y));
    const char *cells = columns == 4 ? ".2..1405.3.." : columns == 3 ? ".2.140.3..6." : "012345";
    const char cell = cells[(int)y * columns + (int)x];
    const double s = 2 * fmod(x, 1) - 1, t = 2 * fmod(y, 1) - 1;
    if (cell == '.')
        return (dvec3){0};
    return field(cell == '6' ? face_direction(5, -s, -t) : face_direction(cell - '0', s, t));
}

brume_image draw_layout(color_field *field, int columns, int rows, int cell) {
    const int width = columns * cell, height = rows * cell;
    float(*pixels)[3] = calloc((size_t)width * (size_t)height, sizeof *pixels);
    cr_assert_not_null(pixels);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            dvec3_store_floats(pixels[y * width + x],
                               layout_color(field, columns, (x + 0.5) / cell, (y + 0.5) / cell));
    return brume_image_packed(pixels, width, height, BRUME_FORMAT_RGB_FLOAT);
}

dvec3 pixel_of(const brume_image *image, int x, int y) {
    return dvec3_from_floats((const float *)image_row(image, y) + (ptrdiff_t)x * 3);
}

brume_context *make_context(brume_isa isa, int threads) {
    brume_context_options options = brume_context_defaults();
    options.isa = isa;
    options.threads = threads;
    brume_context *context;
    cr_assert_eq(brume_context_create(&options, &context, NULL), BRUME_OK);
    return context;
}

brume_sky *make_sky(brume_context *context, color_field *field, int columns, int rows, int cell) {
    const brume_image image = draw_layout(field, columns, rows, cell);
    brume_sky_options options = brume_sky_defaults();
    options.kind = BRUME_SKY_IMAGE;
    options.images = &image;
    options.image_count = 1;
    brume_sky *sky;
    cr_assert_eq(brume_sky_create(context, &options, &sky, NULL), BRUME_OK);
    free(image.pixels);
    return sky;
}

dvec3 spiral_direction(int index, int count) {
    const double y = 1 - (2 * index + 1.0) / count, radius = sqrt(1 - y * y),
                 angle = index * PI * (3 - sqrt(5));
    return (dvec3){radius * cos(angle), y, radius * sin(angle)};
}

dvec3 cubemap_color(const brume_context *context, const brume_cubemap *cubemap, dvec3 direction) {
    vector_batch directions = {0}, colors;
    batch_set(&directions, 0, direction);
    context->kernels->sphere->lookup(&cubemap->texels, &directions, &colors);
    return (dvec3){colors.planes[0][0], colors.planes[1][0], colors.planes[2][0]};
}

void expect_color(dvec3 actual, dvec3 expected, double tolerance) {
    const dvec3 miss = dvec3_abs(dvec3_sub(actual, expected));
    if (!(miss.x <= tolerance && miss.y <= tolerance && miss.z <= tolerance))
        cr_assert_fail("(%g, %g, %g) is not within %g of (%g, %g, %g)", actual.x, actual.y, actual.z,
                       tolerance, expected.x, expected.y, expected.z);
}
