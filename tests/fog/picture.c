#include "picture.h"

#include "core/image.h"
#include "core/numeric.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum {
    GAP = 4
};

static brume_image create_image(int width, int height, brume_format format) {
    brume_image image = brume_image_packed(NULL, width, height, format);
    image.stride += GAP;
    image.pixels = calloc((size_t)height, (size_t)image.stride);
    cr_assert_not_null(image.pixels);
    for (int y = 0; y < height; y++)
        memcpy(pixel_address(&image, width, y), "gap", GAP);
    return image;
}

static void destroy_image(const brume_image *image) {
    for (int y = 0; y < image->height; y++)
        if (memcmp(pixel_address(image, image->width, y), "gap", GAP) != 0)
            cr_assert_fail("row %d ran over", y);
    free(image->pixels);
}

brume_fog_pass picture_create(int width, int height, brume_format from, brume_format to) {
    brume_fog_pass pass = brume_fog_pass_defaults();
    pass.color = create_image(width, height, from);
    pass.depth = create_image(width, height, BRUME_FORMAT_FLOAT);
    pass.output = create_image(width, height, to);
    pass.transmittance = create_image(width, height, BRUME_FORMAT_FLOAT);
    return pass;
}

void picture_destroy(const brume_fog_pass *pass) {
    destroy_image(&pass->color);
    destroy_image(&pass->depth);
    destroy_image(&pass->output);
    destroy_image(&pass->transmittance);
}

void *pixel_address(const brume_image *image, int x, int y) {
    return (char *)image_row(image, y) + (size_t)x * brume_format_size(image->format);
}

static int byte_of(const brume_image *image, int channel) {
    return image->format == BRUME_FORMAT_BGRA8 && channel < 3 ? 2 - channel : channel;
}

double channel_at(const brume_image *image, int x, int y, int channel) {
    const void *pixel = pixel_address(image, x, y);
    if (format_is_float(image->format))
        return ((const float *)pixel)[channel];
    return ((const uint8_t *)pixel)[byte_of(image, channel)];
}

dvec3 color_at(const brume_image *image, int x, int y) {
    return (dvec3){channel_at(image, x, y, 0), channel_at(image, x, y, 1), channel_at(image, x, y, 2)};
}

void set_channel(const brume_image *image, int x, int y, int channel, double value) {
    void *pixel = pixel_address(image, x, y);
    if (format_is_float(image->format))
        ((float *)pixel)[channel] = (float)value;
    else
        ((uint8_t *)pixel)[byte_of(image, channel)] = (uint8_t)value;
}

void fill_image(const brume_image *image, double value) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            for (int k = 0; k < format_channels(image->format); k++)
                set_channel(image, x, y, k, value);
}

void expect_same_pixels(const brume_image *actual, const brume_image *expected) {
    for (int y = 0; y < actual->height; y++)
        if (memcmp(image_row(actual, y), image_row(expected, y),
                   (size_t)actual->width * brume_format_size(actual->format)) != 0)
            cr_assert_fail("row %d differs", y);
}

double next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

void picture_randomize(const brume_fog_pass *pass, uint64_t seed) {
    const bool floats = format_is_float(pass->color.format);
    for (int y = 0; y < pass->color.height; y++) {
        for (int x = 0; x < pass->color.width; x++) {
            for (int k = 0; k < format_channels(pass->color.format); k++) {
                const double value = next_random(&seed);
                set_channel(&pass->color, x, y, k, floats ? value * value * (k < 3 ? 2 : 1) : value * 256);
            }
            const int patch = (x / 7 + y / 5) % 4;
            const double depth = pow(patch == 1 ? 5 : 3000, next_random(&seed)) * 0.5;
            set_channel(&pass->depth, x, y, 0, patch == 3 ? INFINITY : depth);
        }
    }
}

brume_view plain_view(void) {
    brume_view view = brume_view_defaults();
    view.dither = false;
    view.fog.distance.sky_share = view.fog.atmosphere.sky_share = 0;
    return view;
}

void fog_picture(const brume_view *view, const brume_fog_pass *pass) {
    brume_context *context = make_context(BRUME_ISA_BEST, 1);
    brume_error error = {0};
    const brume_status status = brume_fog_image(context, view, pass, &error);
    brume_context_destroy(context);
    cr_assert_eq(status, BRUME_OK, "%s", error.message);
}

static void expect_close(double actual, double expected, double tolerance, const char *what, int x, int y) {
    if (!(fabs(actual - expected) <= tolerance))
        cr_assert_fail("%s at (%d, %d) is %.7g, not %.7g", what, x, y, actual, expected);
}

static double alpha_at(const brume_image *image, int x, int y) {
    if (format_channels(image->format) == 3)
        return 1;
    return channel_at(image, x, y, 3) / (format_is_float(image->format) ? 1 : 255);
}

static void expect_pixel(const brume_view *view, const brume_fog_pass *pass, int x, int y) {
    const brume_image *output = &pass->output;
    dvec3 color = color_at(&pass->color, x, y);
    if (!format_is_float(pass->color.format))
        color = (dvec3){reference_linear(color.x), reference_linear(color.y), reference_linear(color.z)};
    const reference_ray ray = reference_ray_at(&view->camera, output->width, output->height, x, y);
    const reference_pixel expected = reference_fog(view, ray, color, channel_at(&pass->depth, x, y, 0));
    expect_close(channel_at(&pass->transmittance, x, y, 0), expected.transmittance, 1e-4, "transmittance", x,
                 y);

    const bool floats = format_is_float(output->format);
    double wanted[3];
    dvec3_store(wanted, floats ? expected.color : reference_display(view, expected.color));
    for (int k = 0; k < 3; k++) {
        const double actual = channel_at(output, x, y, k);
        if (!floats)
            expect_close(actual, wanted[k], view->dither ? 1.46 : 1, "a code", x, y);
        else if (wanted[k] > 1)
            expect_close(actual, wanted[k], wanted[k] * 0.01, "a bright value", x, y);
        else /* half a code is left for the rounding that may follow */
            expect_close(reference_code(actual), reference_code(wanted[k]), 0.5, "a value, as a code,", x, y);
    }
    if (format_channels(output->format) == 4)
        expect_close(alpha_at(output, x, y), alpha_at(&pass->color, x, y), floats ? 1e-7 : 0.501 / 255,
                     "alpha", x, y);
}

void expect_reference(const brume_view *view, const brume_fog_pass *pass) {
    for (int y = 0; y < pass->output.height; y++)
        for (int x = 0; x < pass->output.width; x++)
            expect_pixel(view, pass, x, y);
}

void fog_picture_everywhere(const brume_view *view, const brume_fog_pass *pass) {
    float airlight[3], airlight_again[3];
    brume_fog_pass again = *pass;
    again.airlight = airlight;
    fog_picture(view, &again);
    const brume_fog_pass other =
        picture_create(pass->color.width, pass->color.height, pass->color.format, pass->output.format);
    again.output = other.output;
    again.transmittance = other.transmittance;
    again.airlight = airlight_again;
    for (brume_isa isa = BRUME_ISA_PORTABLE; brume_isa_name(isa); isa++) {
        if (!brume_isa_available(isa))
            continue;
        brume_context *context = make_context(isa, 3);
        cr_assert_eq(brume_fog_image(context, view, &again, NULL), BRUME_OK);
        brume_context_destroy(context);
        expect_same_pixels(&again.output, &pass->output);
        expect_same_pixels(&again.transmittance, &pass->transmittance);
        cr_assert_arr_eq(airlight_again, airlight, sizeof airlight);
    }
    picture_destroy(&other);
}
