/* PNG through stb_image_write, with a faster compressor and checksum hooked in. */
#include "core/image.h"
#include "core/numeric.h"
#include "io/image/png_deflate.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>

/* The hook has no argument for these, so they are set just before each call that leads to it. */
static _Thread_local struct {
    brume_context *context;
    size_t pixel_size;
    void *stream; /* which stb_image_write leaks if its next allocation fails */
} hook;

static unsigned char *compress_rows(const unsigned char *rows, int size, int *compressed_size, int level) {
    (void)level;
    byte_list stream = {0};
    if (!png_deflate(hook.context, rows, (size_t)size, hook.pixel_size, &stream)) {
        free(stream.items);
        return NULL;
    }
    *compressed_size = (int)stream.count;
    return hook.stream = stream.items;
}

#define STBIW_MALLOC(size) allocate(1, (size_t)(size))
#define STBIW_REALLOC realloc
#define STBIW_FREE free
#define STBIW_ZLIB_COMPRESS compress_rows
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

enum {
    FILTER_UP = 2,
    HEADER_TYPE_OFFSET = 12,
    BIT_DEPTH_OFFSET = 24,
    COLOR_TYPE_OFFSET = 25,
    HEADER_CHECKSUM_OFFSET = 29,
};

/* Trying every filter on every row would take longer than compressing. The variable is this file's own copy.
 */
static void configure(void) {
    stbi_write_force_png_filter = FILTER_UP;
}

static brume_status write_bytes(brume_context *context, const uint8_t *pixels, int32_t width, int32_t height,
                                int channels, byte_list *file, brume_error *error) {
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure);
    hook.context = context;
    hook.pixel_size = (size_t)channels;
    hook.stream = NULL;
    int size = 0;
    file->items = stbi_write_png_to_mem(pixels, 0, width, height, channels, &size);
    file->count = file->capacity = (size_t)size;
    if (!file->items)
        free(hook.stream);
    return file->items ? BRUME_OK : FAIL_MEMORY(error);
}

/* stb_image_write knows only 8 bits. But 16-bit grey has the very bytes of 8-bit grey with alpha, so only the
 * header has to change. */
static brume_status write_fractions(brume_context *context, const brume_image *image, byte_list *file,
                                    brume_error *error) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    const float *values = image->pixels;
    uint16_t *codes = allocate(count, sizeof *codes);
    if (!codes)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        codes[i] = __builtin_bswap16((uint16_t)(CLAMP(values[i], 0, 1) * UINT16_MAX + 0.5F));
    const brume_status status =
        write_bytes(context, (uint8_t *)codes, image->width, image->height, 2, file, error);
    free(codes);
    TRY(status);
    file->items[BIT_DEPTH_OFFSET] = 16;
    file->items[COLOR_TYPE_OFFSET] = 0;
    const uint32_t checksum = __builtin_bswap32(
        libdeflate_crc32(0, file->items + HEADER_TYPE_OFFSET, HEADER_CHECKSUM_OFFSET - HEADER_TYPE_OFFSET));
    memcpy(file->items + HEADER_CHECKSUM_OFFSET, &checksum, sizeof checksum);
    return BRUME_OK;
}

brume_status png_encode(brume_context *context, const brume_image *image, byte_list *file,
                        brume_error *error) {
    if (image->format == BRUME_FORMAT_FLOAT)
        return write_fractions(context, image, file, error);
    return write_bytes(context, image->pixels, image->width, image->height, format_channels(image->format),
                       file, error);
}
