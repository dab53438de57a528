/* Portable float maps: "PF" for RGB or "Pf" for grey, the size, a number whose sign gives the byte order,
 * one white space character, and then floats with the bottom row first. */
#include "core/image.h"
#include "io/image/codecs.h"
#include "io/image/cursor.h"

#include <stdio.h>

/* The format has no comments, but some writers add them as in its PPM relatives. */
static void skip_comments(cursor *text) {
    cursor comment;
    while (cursor_accept(text, "#") && cursor_take_until(text, '\n', &comment))
        continue;
}

/* The scale's magnitude names a unit, if anything. As in most readers, it does not change the samples. */
static bool accept_scale(cursor *text, bool *big_endian) {
    *big_endian = !cursor_accept(text, "-");
    cursor_skip(text, "+0.,");
    if (!cursor_is_at(text, "123456789"))
        return false;
    cursor_skip(text, "0123456789.,eE+-");
    return cursor_is_at(text, WHITE_SPACE);
}

static brume_status read_header(cursor *text, raster *image, bool *big_endian, brume_error *error) {
    *image = (raster){.channels = text->at[1] == 'F' ? 3 : 1, .type = SAMPLE_FLOAT};
    text->at += 2;
    int64_t width, height;
    skip_comments(text);
    if (!cursor_accept_count(text, &width) || !cursor_accept_count(text, &height) ||
        !accept_scale(text, big_endian))
        return cursor_left(text) ? FAIL_INVALID(error, "the PFM header must give a width, a height and a "
                                                       "scale that is not 0")
                                 : FAIL_TRUNCATED(error);
    return raster_set_size(image, width, height, error);
}

brume_status pfm_decode(const encoded_image *input, raster *image, brume_error *error) {
    cursor text = {input->bytes, input->bytes + input->size};
    bool big_endian;
    TRY(read_header(&text, image, &big_endian, error));
    const size_t row_size = raster_row_size(image), size = row_size * (size_t)image->height;

    /* A sample may begin with a byte that looks like white space. So more of it, such as the rest of a CRLF,
     * belongs to the header only while the file has bytes to spare. */
    for (bool line_ended = *text.at++ == '\n';
         !line_ended && cursor_left(&text) > size && cursor_is_at(&text, WHITE_SPACE);)
        line_ended = *text.at++ == '\n';
    if (cursor_left(&text) < size)
        return FAIL_TRUNCATED(error);

    TRY(raster_allocate(image, error));
    for (int32_t y = image->height - 1; y >= 0; y--, text.at += row_size) {
        uint32_t *row = memcpy(raster_row(image, y), text.at, row_size);
        for (size_t i = 0; big_endian && i < row_size / sizeof *row; i++)
            row[i] = __builtin_bswap32(row[i]);
    }
    return BRUME_OK;
}

brume_status pfm_encode(const encoder_input *input, byte_list *file, brume_error *error) {
    const brume_image *image = input->image;
    char header[32];
    const size_t length =
        (size_t)snprintf(header, sizeof header, "P%c\n%d %d\n-1.0\n",
                         image->format == BRUME_FORMAT_FLOAT ? 'f' : 'F', image->width, image->height);
    if (!LIST_RESERVE(file, length + (size_t)(image->stride * image->height)))
        return FAIL_MEMORY(error);
    bytes_append(file, header, length);
    for (int32_t y = image->height - 1; y >= 0; y--)
        bytes_append(file, image_row(image, y), (size_t)image->stride);
    return BRUME_OK;
}
