#ifdef HAVE_EXR

#include "io/image/plate.h"

#include "core/image.h"
#include "io/image/exr.h"

#include <stdlib.h>

static plate_notes notes_of(const exr_reader *reader) {
    plate_notes notes = {0};
    exr_attr_chromaticities_t xy;
    if (exr_attr_get_chromaticities(reader->file, reader->pixels.part, "chromaticities", &xy) ==
        EXR_ERR_SUCCESS)
        notes.has_primaries = primaries_to_srgb((float[]){xy.red_x, xy.red_y, xy.green_x, xy.green_y,
                                                          xy.blue_x, xy.blue_y, xy.white_x, xy.white_y},
                                                &notes.to_srgb, &notes.from_srgb);
    const exr_attr_box2i_t *data = &reader->data, *display = &reader->display;
    notes.has_overscan = data->min.x < display->min.x || data->min.y < display->min.y ||
                         data->max.x > display->max.x || data->max.y > display->max.y;
    return notes;
}

brume_status plate_inspect(const encoded_image *plate, plate_notes *notes, brume_error *error) {
    exr_reader reader;
    const brume_status status = exr_reader_open(&reader, plate, error);
    if (status == BRUME_OK)
        *notes = notes_of(&reader);
    exr_finish(&reader.file);
    return status;
}

static void premultiply(const brume_image *color, float *rgb) {
    const int channels = format_channels(color->format);
    for (int32_t y = 0; y < color->height; y++) {
        const float *pixel = image_row(color, y);
        for (int32_t x = 0; x < color->width; x++, pixel += channels)
            for (int c = 0; c < 3; c++)
                *rgb++ = channels == 4 && exr_is_partly_covered(pixel[3]) ? pixel[c] * pixel[3] : pixel[c];
    }
}

static brume_status replace_colors(const exr_reader *reader, const brume_image *color, byte_list *file,
                                   brume_error *error) {
    exr_pixels pixels = reader->pixels;
    if (pixels.count < 3) /* a grey plate gains colour channels */
        memcpy((void *)pixels.names, (const char *[]){"R", "G", "B"}, 3 * sizeof *pixels.names);
    pixels.count = 3;
    const size_t count = (size_t)color->width * (size_t)color->height;
    pixels.values = allocate(count, 3 * sizeof(float));
    if (!pixels.values)
        return FAIL_MEMORY(error);
    premultiply(color, pixels.values);
    const plate_notes notes = notes_of(reader);
    if (notes.has_primaries)
        transform_colors(&notes.from_srgb, pixels.values, count, 3);
    const brume_status status = exr_library_replace(&pixels, exr_store_bytes, file, error);
    free(pixels.values);
    return status;
}

brume_status plate_encode(const encoded_image *plate, const brume_image *color, byte_list *file,
                          brume_error *error) {
    exr_reader reader;
    brume_status status = exr_reader_open(&reader, plate, error);
    if (status == BRUME_OK)
        status = replace_colors(&reader, color, file, error);
    exr_finish(&reader.file);
    return status;
}

#endif
