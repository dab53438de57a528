/* PNG through stb_image_write, with libdeflate's compressor and checksum in place of its slow ones. */
#include "core/image.h"
#include "core/numeric.h"
#include "io/image/codecs.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>

static unsigned char *compress_rows(const unsigned char *rows, int size, int *compressed_size, int level) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor)
        return NULL;
    const size_t room = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    unsigned char *compressed = malloc(room);
    if (compressed)
        *compressed_size = (int)libdeflate_zlib_compress(compressor, rows, (size_t)size, compressed, room);
    libdeflate_free_compressor(compressor);
    return compressed;
}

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

/* stb_image_write keeps its settings in variables. These are this file's own copies, and never change again.
 * Trying every filter on every row would take longer than compressing. */
static void configure(void) {
    stbi_write_force_png_filter = FILTER_UP;
    stbi_write_png_compression_level = 1;
}

static brume_status write_bytes(const uint8_t *pixels, int32_t width, int32_t height, int channels,
                                byte_list *file, brume_error *error) {
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure);
    int size = 0;
    file->items = stbi_write_png_to_mem(pixels, 0, width, height, channels, &size);
    file->count = file->capacity = (size_t)size;
    return file->items ? BRUME_OK : FAIL_MEMORY(error);
}

/* stb_image_write knows only 8 bits. But 16-bit grey has the very bytes of 8-bit grey with alpha, so only the
 * header has to change. */
static brume_status write_fractions(const brume_image *image, byte_list *file, brume_error *error) {
    const size_t count = (size_t)image->width * (size_t)image->height;
    const float *values = image->pixels;
    uint16_t *codes = allocate(count, sizeof *codes);
    if (!codes)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        codes[i] = __builtin_bswap16((uint16_t)(CLAMP(values[i], 0, 1) * UINT16_MAX + 0.5F));
    const brume_status status = write_bytes((uint8_t *)codes, image->width, image->height, 2, file, error);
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
    (void)context;
    if (image->format == BRUME_FORMAT_FLOAT)
        return write_fractions(image, file, error);
    return write_bytes(image->pixels, image->width, image->height, format_channels(image->format), file,
                       error);
}
