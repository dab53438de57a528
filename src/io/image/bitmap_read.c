/* BMP and TGA through stb_image, with the checks that it leaves out. */
#include "core/numeric.h"
#include "io/file.h"
#include "io/image/codecs.h"
#include "io/image/cursor.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_ASSERT(condition) ((void)0)
#pragma GCC diagnostic ignored "-Wunused-function" /* it declares the parts that are left out, too */
#include <stb_image.h>

enum {
    PIXELS_OFFSET_FIELD = 10 /* of a BMP */
};

static brume_status fail_decoding(brume_error *error) {
    const char *reason = stbi_failure_reason(); /* which is kept for each thread */
    if (!reason || strcmp(reason, "outofmem") == 0)
        return FAIL_MEMORY(error);
    if (strcmp(reason, "too large") == 0)
        return FAIL(error, BRUME_ERROR_LIMIT, "the image is too large to decode");
    return FAIL_INVALID(error, "the image is corrupt (%s)", reason);
}

/* Feeds stb_image, and notices when it wants bytes that are not there. */
typedef struct bitmap_source {
    cursor file;
    const char *lookahead; /* stb_image's own buffer, which it is content to have filled in part */
    bool ran_out;
} bitmap_source;

static int source_read(void *user, char *data, int size) {
    bitmap_source *source = user;
    if (!source->lookahead)
        source->lookahead = data;
    const size_t count = MIN((size_t)size, cursor_left(&source->file));
    source->ran_out |= data == source->lookahead ? count == 0 : count < (size_t)size;
    memcpy(data, source->file.at, count);
    source->file.at += count;
    return (int)count;
}

static void source_skip(void *user, int size) {
    bitmap_source *source = user;
    source->file.at += MIN((size_t)size, cursor_left(&source->file));
}

static int source_ended(void *user) {
    return !cursor_left(&((bitmap_source *)user)->file);
}

static brume_status decode(const encoded_image *input, raster *image, brume_error *error) {
    const stbi_io_callbacks callbacks = {source_read, source_skip, source_ended};
    const bitmap_source start = {.file = {input->bytes, input->bytes + input->size}};
    bitmap_source source = start;
    int width, height;
    *image = (raster){.type = SAMPLE_UINT8, .integer_bits = 8};
    if (!stbi_info_from_callbacks(&callbacks, &source, &width, &height, &image->channels))
        return FAIL_INVALID(error, "the header is corrupt, or of a kind of BMP or TGA that is not supported");
    TRY(raster_set_size(image, width, llabs(height), error));
    if (input->size < raster_pixel_count(image) / 64) /* the best that TGA's runs can do */
        return FAIL_TRUNCATED(error);
    source = start;
    image->samples = stbi_load_from_callbacks(&callbacks, &source, &width, &height, &image->channels, 0);
    if (source.ran_out)
        return FAIL_TRUNCATED(error);
    return image->samples ? BRUME_OK : fail_decoding(error);
}

/* stb_image leaves the colours past the end of a BMP's palette undefined, and takes an OS/2 one to end four
 * colours early. This many zeros before the pixels mend both. */
static size_t palette_padding(const encoded_image *input, size_t *pixels_offset) {
    if (input->size < 30 || !bytes_start_with(input->bytes, input->size, "BM"))
        return 0;
    const size_t header = load_integer(input->bytes + 14, 4, false), palette = 14 + header;
    const bool is_os2 = header == 12;
    const size_t full = palette + (is_os2 ? 260 * 3 : 256 * 4);
    *pixels_offset = load_integer(input->bytes + PIXELS_OFFSET_FIELD, 4, false);
    const bool has_palette = load_integer(input->bytes + (is_os2 ? 24 : 28), 2, false) <= 8;
    return has_palette && *pixels_offset > palette && *pixels_offset < MIN(full, input->size)
               ? full - *pixels_offset
               : 0;
}

brume_status bitmap_decode(const encoded_image *input, raster *image, brume_error *error) {
    size_t offset = 0;
    const size_t padding = palette_padding(input, &offset);
    if (!padding)
        return decode(input, image, error);
    uint8_t *padded = calloc(input->size + padding, 1);
    if (!padded)
        return FAIL_MEMORY(error);
    memcpy(padded, input->bytes, offset);
    memcpy(padded + offset + padding, input->bytes + offset, input->size - offset);
    for (int i = 0; i < 4; i++)
        padded[PIXELS_OFFSET_FIELD + i] = (uint8_t)((offset + padding) >> 8 * i);
    const brume_status status =
        decode(&(encoded_image){.bytes = padded, .size = input->size + padding}, image, error);
    free(padded);
    return status;
}
