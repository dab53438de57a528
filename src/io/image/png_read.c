/* PNG through libspng. It is handed only the chunks that make pixels, so that no fault in a profile or a
 * comment can refuse a picture, and no compressed text can fill the memory. */
#include "core/numeric.h"
#include "io/image/codecs.h"
#include "io/image/cursor.h"

#include <libdeflate.h>
#include <spng.h>
#include <stdlib.h>

enum {
    SIGNATURE_SIZE = 8,
    FIELD_SIZE = 4, /* of a chunk's length, its type and its checksum */
    CHUNK_OVERHEAD = 3 * FIELD_SIZE,
    HEADER_SIZE = 13,
    BIT_DEPTH_OFFSET = 8,
    COLOR_TYPE_OFFSET = 9,
    MAX_DEFLATE_RATIO = 1032,
};

typedef struct png_chunk {
    const uint8_t *type, *data;
    size_t size;
} png_chunk;

static bool next_chunk(cursor *file, png_chunk *chunk) {
    if (cursor_left(file) < CHUNK_OVERHEAD)
        return false;
    *chunk = (png_chunk){file->at + FIELD_SIZE, file->at + FIELD_SIZE + FIELD_SIZE,
                         load_integer(file->at, FIELD_SIZE, true)};
    if (chunk->size > cursor_left(file) - CHUNK_OVERHEAD)
        return false;
    file->at += CHUNK_OVERHEAD + chunk->size;
    return true;
}

static bool is_named(const png_chunk *chunk, const char *type) {
    return memcmp(chunk->type, type, FIELD_SIZE) == 0;
}

static cursor chunks_of(const encoded_image *input) {
    return (cursor){input->bytes + MIN(input->size, SIGNATURE_SIZE), input->bytes + input->size};
}

cursor png_find_exif(const encoded_image *input) {
    cursor file = chunks_of(input);
    for (png_chunk chunk; next_chunk(&file, &chunk);)
        if (is_named(&chunk, "eXIf"))
            return (cursor){chunk.data, chunk.data + chunk.size};
    return (cursor){0};
}

/* Some writers store all 256 colours of a palette whatever the bit depth, which libspng refuses. */
static size_t size_in_use(const png_chunk *chunk, const uint8_t *header) {
    const size_t colors = (size_t)1 << MIN(header[BIT_DEPTH_OFFSET], 8);
    if (header[COLOR_TYPE_OFFSET] != SPNG_COLOR_TYPE_INDEXED)
        return is_named(chunk, "PLTE") ? 0 : chunk->size;
    return MIN(chunk->size, is_named(chunk, "PLTE")   ? 3 * colors
                            : is_named(chunk, "tRNS") ? colors
                                                      : SIZE_MAX);
}

/* `kept` has room for the whole file. The checksums are verified here, and mean nothing afterwards. */
static brume_status keep_pixel_chunks(const encoded_image *input, byte_list *kept, brume_error *error) {
    cursor file = chunks_of(input);
    const uint8_t *header = NULL;
    bytes_append(kept, input->bytes, (size_t)(file.at - input->bytes));
    for (png_chunk chunk; next_chunk(&file, &chunk);) {
        if (!header && (!is_named(&chunk, "IHDR") || chunk.size != HEADER_SIZE))
            return FAIL_INVALID(error, "the PNG does not begin with its header");
        header = header ? header : chunk.data;
        const bool is_critical = !(chunk.type[0] & 0x20);
        if (is_critical && libdeflate_crc32(0, chunk.type, FIELD_SIZE + chunk.size) !=
                               load_integer(chunk.data + chunk.size, FIELD_SIZE, true))
            return FAIL_INVALID(error, "the PNG is corrupt: a checksum is wrong");
        if (is_named(&chunk, "IEND"))
            return BRUME_OK;
        const size_t size = size_in_use(&chunk, header);
        if (size && (is_critical || is_named(&chunk, "tRNS"))) {
            bytes_append(kept, &(uint32_t){__builtin_bswap32((uint32_t)size)}, FIELD_SIZE);
            bytes_append(kept, chunk.type, FIELD_SIZE + size + FIELD_SIZE);
        }
    }
    return FAIL_TRUNCATED(error);
}

static brume_status check(int result, brume_error *error) {
    if (result == SPNG_OK)
        return BRUME_OK;
    if (result == SPNG_EMEM)
        return FAIL_MEMORY(error);
    const bool ran_out = result == SPNG_EIDAT_TOO_SHORT || result == SPNG_IO_EOF;
    return FAIL_INVALID(error, "the PNG is corrupt: %s",
                        ran_out ? "not enough pixels" : spng_strerror(result));
}

/* The stored samples where they are whole bytes and say it all, and otherwise RGB or RGBA. */
static int choose_format(const struct spng_ihdr *header, bool has_transparency, raster *image) {
    static const int stored_channels[] = {1, 0, 3, 0, 2, 0, 4};
    image->type = header->bit_depth == 16 ? SAMPLE_UINT16 : SAMPLE_UINT8;
    image->integer_bits = 8 * (int)image->type;
    image->channels = header->bit_depth >= 8 && !has_transparency ? stored_channels[header->color_type] : 0;
    if (image->channels)
        return SPNG_FMT_PNG;
    image->channels = has_transparency ? 4 : 3;
    return image->type == SAMPLE_UINT16 ? SPNG_FMT_RGBA16 : has_transparency ? SPNG_FMT_RGBA8 : SPNG_FMT_RGB8;
}

static brume_status read_pixels(spng_ctx *decoder, const byte_list *file, raster *image, brume_error *error) {
    struct spng_ihdr header;
    struct spng_trns transparency;
    TRY(check(spng_set_crc_action(decoder, SPNG_CRC_USE, SPNG_CRC_USE), error));
    TRY(check(spng_set_png_buffer(decoder, file->items, file->count), error));
    TRY(check(spng_get_ihdr(decoder, &header), error));
    TRY(raster_set_size(image, header.width, header.height, error));
    if (raster_pixel_count(image) * header.bit_depth / 8 / MAX_DEFLATE_RATIO > file->count)
        return check(SPNG_EIDAT_TOO_SHORT, error);
    const int found = spng_get_trns(decoder, &transparency);
    TRY(check(found == SPNG_ECHUNKAVAIL ? SPNG_OK : found, error));
    const int format = choose_format(&header, found == SPNG_OK, image);
    TRY(raster_allocate(image, error));
    return check(spng_decode_image(decoder, image->samples, raster_row_size(image) * (size_t)image->height,
                                   format, SPNG_DECODE_TRNS),
                 error);
}

brume_status png_decode(const encoded_image *input, raster *image, brume_error *error) {
    byte_list kept = {0};
    spng_ctx *decoder = spng_ctx_new(0);
    brume_status status = decoder && LIST_RESERVE(&kept, input->size) ? keep_pixel_chunks(input, &kept, error)
                                                                      : FAIL_MEMORY(error);
    if (status == BRUME_OK)
        status = read_pixels(decoder, &kept, image, error);
    spng_ctx_free(decoder);
    free(kept.items);
    return status;
}
