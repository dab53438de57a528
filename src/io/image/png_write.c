/* PNG through stb_image_write, with libdeflate in the two hooks that it offers. */
#include "core/image.h"
#include "core/numeric.h"
#include "io/image/codecs.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>

/* The compressed rows, which stb_image_write leaks if its next allocation fails. */
static _Thread_local void *last_stream;

static unsigned char *compress_rows(const unsigned char *rows, int size, int *compressed_size, int level) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    const size_t room = libdeflate_zlib_compress_bound(NULL, (size_t)size);
    unsigned char *stream = compressor ? allocate(1, room) : NULL;
    if (stream)
        *compressed_size = (int)libdeflate_zlib_compress(compressor, rows, (size_t)size, stream, room);
    libdeflate_free_compressor(compressor);
    return last_stream = stream;
}

#define STBIW_MALLOC(size) allocate(1, (size_t)(size))
#define STBIW_REALLOC realloc
#define STBIW_FREE free
#define STBIW_ZLIB_COMPRESS compress_rows
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, (size_t)(size))
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

enum {
    FILTER_UP = 2,
    HEADER_TYPE_OFFSET = 12,
    WIDTH_OFFSET = 16,
    BIT_DEPTH_OFFSET = 24,
    COLOR_TYPE_OFFSET = 25,
    HEADER_CHECKSUM_OFFSET = 29,
};

/* Trying every filter on every row would take longer than compressing. These are this file's own copies. */
static void configure(void) {
    stbi_write_force_png_filter = FILTER_UP;
    stbi_write_png_compression_level = 1;
}

static brume_status write_bytes(const uint8_t *pixels, int32_t width, int32_t height, int channels,
                                byte_list *file, brume_error *error) {
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure);
    last_stream = NULL;
    int size = 0;
    file->items = stbi_write_png_to_mem(pixels, 0, width, height, channels, &size);
    file->count = file->capacity = (size_t)size;
    if (!file->items)
        free(last_stream);
    return file->items ? BRUME_OK : FAIL_MEMORY(error);
}

static brume_status quantize(const brume_image *image, brume_image_content content, uint16_t *codes,
                             size_t count, brume_error *error) {
    const uint32_t *integers = image->pixels;
    const float *values = image->pixels;
    for (size_t i = 0; i < count; i++) {
        uint32_t code;
        if (content == BRUME_CONTENT_INTEGER) {
            code = integers[i];
        } else {
            const float fraction = content == BRUME_CONTENT_NORMAL ? (values[i] + 1) / 2 : values[i];
            code = (uint32_t)(CLAMP(fraction, 0, 1) * UINT16_MAX + 0.5F);
        }
        if (code > UINT16_MAX)
            return FAIL(error, BRUME_ERROR_LIMIT, "a PNG holds numbers up to 65535, but not %u; use .npy",
                        code);
        codes[i] = __builtin_bswap16((uint16_t)code);
    }
    return BRUME_OK;
}

static void store_field(uint8_t *at, uint32_t value) {
    memcpy(at, &(uint32_t){__builtin_bswap32(value)}, sizeof value);
}

/* stb_image_write knows only 8 bits. But under the Up filter a row is only bytes, so 16-bit samples can pass
 * for grey with alpha, and only the header has to change. */
static brume_status write_words(const brume_image *image, brume_image_content content, byte_list *file,
                                brume_error *error) {
    const int channels = format_channels(image->format);
    const size_t count = (size_t)(image->width * channels) * (size_t)image->height;
    uint16_t *codes = allocate(count, sizeof *codes);
    brume_status status = codes ? quantize(image, content, codes, count, error) : FAIL_MEMORY(error);
    if (status == BRUME_OK)
        status = write_bytes((uint8_t *)codes, image->width * channels, image->height, 2, file, error);
    free(codes);
    TRY(status);
    uint8_t *png = file->items;
    store_field(png + WIDTH_OFFSET, (uint32_t)image->width);
    png[BIT_DEPTH_OFFSET] = 16;
    png[COLOR_TYPE_OFFSET] = channels == 1 ? 0 : 2;
    store_field(png + HEADER_CHECKSUM_OFFSET,
                libdeflate_crc32(0, png + HEADER_TYPE_OFFSET, HEADER_CHECKSUM_OFFSET - HEADER_TYPE_OFFSET));
    return BRUME_OK;
}

brume_status png_encode(const encoder_input *input, byte_list *file, brume_error *error) {
    const brume_image *image = input->image;
    if (input->content > BRUME_CONTENT_COLOR_ALPHA)
        return write_words(image, input->content, file, error);
    return write_bytes(image->pixels, image->width, image->height, format_channels(image->format), file,
                       error);
}
