/* BMP and TGA through stb_image, with the checks that it leaves out. */
#include "core/numeric.h"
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

brume_status bitmap_decode(const encoded_image *input, raster *image, brume_error *error) {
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
