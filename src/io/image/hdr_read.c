/* Radiance pictures: three 8-bit mantissas that share an exponent. stb_image is no use here, since it hangs
 * on a truncated file. */
#include "io/image/codecs.h"
#include "io/image/cursor.h"

#include <math.h>
#include <stdlib.h>

enum {
    RGBE = 4,
    LONGEST_RUN = 127,
};

static brume_status read_header(cursor *file, raster *image, bool *bottom_up, brume_error *error) {
    cursor line;
    do {
        if (!cursor_take_until(file, '\n', &line))
            return FAIL_TRUNCATED(error);
        if (cursor_accept(&line, "FORMAT=32-bit_rle_xyze"))
            return FAIL(error, BRUME_ERROR_UNSUPPORTED, "the picture holds XYZ colour; convert it to RGB");
    } while (!cursor_is_at(&line, "-+"));
    int64_t width, height;
    *bottom_up = *line.at++ == '+';
    if (!cursor_accept(&line, "Y") || !cursor_accept_count(&line, &height) || !cursor_accept(&line, "+X") ||
        !cursor_accept_count(&line, &width))
        return FAIL_INVALID(error, "the size line must read like \"-Y 512 +X 1024\"");
    *image = (raster){.channels = 3, .type = SAMPLE_FLOAT};
    return raster_set_size(image, width, height, error);
}

/* Each of the four planes of a row is a series of runs and of literal stretches. */
static brume_status read_plane(cursor *file, uint8_t *plane, size_t width, brume_error *error) {
    for (size_t x = 0; x < width;) {
        if (!cursor_left(file))
            return FAIL_TRUNCATED(error);
        const bool is_run = *file->at > 128;
        const size_t count = *file->at++ - (is_run ? 128U : 0U), stored = is_run ? 1 : count;
        if (count == 0 || count > width - x)
            return FAIL_INVALID(error, "the picture is corrupt: a run does not fit its row");
        if (cursor_left(file) < stored)
            return FAIL_TRUNCATED(error);
        if (is_run)
            memset(plane + x, *file->at, count);
        else
            memcpy(plane + x, file->at, count);
        file->at += stored;
        x += count;
    }
    return BRUME_OK;
}

static brume_status read_row(cursor *file, uint8_t *planes, size_t width, brume_error *error) {
    if (cursor_left(file) >= RGBE && width >= 8 &&
        load_integer(file->at, RGBE, true) == (0x02020000 | width)) {
        file->at += RGBE;
        for (size_t c = 0; c < RGBE; c++)
            TRY(read_plane(file, planes + c * width, width, error));
        return BRUME_OK;
    }
    if (cursor_left(file) < RGBE * width)
        return FAIL_TRUNCATED(error);
    for (size_t x = 0; x < width; x++)
        for (size_t c = 0; c < RGBE; c++)
            planes[c * width + x] = *file->at++;
    return BRUME_OK;
}

brume_status hdr_decode(const encoded_image *input, raster *image, brume_error *error) {
    cursor file = {input->bytes, input->bytes + input->size};
    bool bottom_up;
    TRY(read_header(&file, image, &bottom_up, error));
    if (cursor_left(&file) < raster_pixel_count(image) / LONGEST_RUN * 2 * RGBE)
        return FAIL_TRUNCATED(error);
    TRY(raster_allocate(image, error));
    const size_t width = (size_t)image->width;
    uint8_t *planes = allocate(width, RGBE);
    if (!planes)
        return FAIL_MEMORY(error);
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = ldexpf(1, exponent - 128 - 8);

    brume_status status = BRUME_OK;
    for (int32_t y = 0; y < image->height && status == BRUME_OK; y++) {
        status = read_row(&file, planes, width, error);
        float *row = raster_row(image, bottom_up ? image->height - 1 - y : y);
        for (size_t x = 0; x < width && status == BRUME_OK; x++)
            for (size_t c = 0; c < 3; c++)
                row[3 * x + c] = (float)planes[c * width + x] * scales[planes[3 * width + x]];
    }
    free(planes);
    return status;
}
