#include "io/image/exif.h"

#include "core/image.h"
#include "core/numeric.h"
#include "io/file.h"

#include <libexif/exif-data.h>
#include <limits.h>
#include <stdlib.h>

static cursor webp_find_exif(const encoded_image *input) {
    enum {
        FILE_HEADER = 12,
        CHUNK_HEADER = 8
    };
    for (size_t at = FILE_HEADER; at + CHUNK_HEADER <= input->size;) {
        const uint8_t *chunk = input->bytes + at;
        const size_t size = MIN(load_integer(chunk + 4, 4, false), input->size - at - CHUNK_HEADER);
        if (memcmp(chunk, "EXIF", 4) == 0)
            return (cursor){chunk + CHUNK_HEADER, chunk + CHUNK_HEADER + size};
        at += CHUNK_HEADER + size + size % 2;
    }
    return (cursor){0};
}

static brume_status read_tag(const uint8_t *bytes, size_t size, int *orientation, brume_error *error) {
    ExifData *data = exif_data_new_from_data(bytes, (unsigned)MIN(size, (size_t)INT_MAX));
    if (!data)
        return FAIL_MEMORY(error);
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const ExifByteOrder order = exif_data_get_byte_order(data);
    ExifLong value = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        value = exif_get_short(entry->data, order);
    else if (entry && entry->format == EXIF_FORMAT_LONG && entry->size >= sizeof(ExifLong))
        value = exif_get_long(entry->data, order);
    *orientation = value >= 1 && value <= 8 ? (int)value : EXIF_UPRIGHT;
    exif_data_unref(data);
    return BRUME_OK;
}

brume_status exif_read_orientation(const encoded_image *input, int *orientation, brume_error *error) {
    *orientation = EXIF_UPRIGHT;
    const image_codec *codec = codec_for_bytes(input->bytes, input->size);
    if (codec == codec_for_path(".jpg"))
        return read_tag(input->bytes, input->size, orientation, error);
    const cursor found = codec == codec_for_path(".png")    ? png_find_exif(input)
                         : codec == codec_for_path(".webp") ? webp_find_exif(input)
                                                            : (cursor){0};
    if (!found.at)
        return BRUME_OK;
    /* libexif wants the mark that the data has in a JPEG. Some writers keep it in these formats too. */
    static const char mark[] = "Exif\0";
    byte_list marked = {0};
    const brume_status status =
        (bytes_start_with(found.at, cursor_left(&found), mark) || bytes_append(&marked, mark, sizeof mark)) &&
                bytes_append(&marked, found.at, cursor_left(&found))
            ? read_tag(marked.items, marked.count, orientation, error)
            : FAIL_MEMORY(error);
    free(marked.items);
    return status;
}

brume_status exif_turn_upright(brume_image *image, int orientation, brume_error *error) {
    if (orientation == EXIF_UPRIGHT)
        return BRUME_OK;
    const bool swaps = exif_swaps_sides(orientation);
    const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_below = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    brume_image upright = brume_image_packed(NULL, swaps ? image->height : image->width,
                                             swaps ? image->width : image->height, image->format);
    if (!(upright.pixels = allocate((size_t)upright.height, (size_t)upright.stride)))
        return FAIL_MEMORY(error);
    const ptrdiff_t size = (ptrdiff_t)brume_format_size(image->format);
    const ptrdiff_t across = from_right ? -size : size, down = from_below ? -image->stride : image->stride;
    const char *first = (char *)image_row(image, from_below ? image->height - 1 : 0) +
                        (from_right ? image->width - 1 : 0) * size;
    char *to = upright.pixels;
    for (int32_t y = 0; y < upright.height; y++)
        for (int32_t x = 0; x < upright.width; x++, to += size)
            memcpy(to, first + (swaps ? y * across + x * down : x * across + y * down), (size_t)size);
    free(image->pixels);
    *image = upright;
    return BRUME_OK;
}
