/* The image is an EXR's display window. What its data window leaves uncovered is 0. */
#ifdef HAVE_EXR

#include "core/numeric.h"
#include "io/image/dwa.h"

#include <stdlib.h>

typedef struct exr_reader {
    exr_messages messages;
    const encoded_image *input;
    exr_context_t file;
    exr_selection selection;
    exr_attr_box2i_t data, display;
    raster *image;
    int64_t chunk_x, chunk_y; /* in the image, of the chunk being read */
    uint16_t *dwa_table;
} exr_reader;

static int64_t read_bytes(exr_const_context_t file, void *user, void *buffer, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t fail) {
    (void)file, (void)fail;
    const encoded_image *input = ((exr_reader *)user)->input;
    offset = MIN(offset, input->size);
    size = MIN(size, input->size - offset);
    memcpy(buffer, input->bytes + offset, size);
    return (int64_t)size;
}

static int64_t count_bytes(exr_const_context_t file, void *user) {
    (void)file;
    return (int64_t)((exr_reader *)user)->input->size;
}

static int64_t box_width(const exr_attr_box2i_t *box) {
    return (int64_t)box->max.x - box->min.x + 1;
}

static int64_t box_height(const exr_attr_box2i_t *box) {
    return (int64_t)box->max.y - box->min.y + 1;
}

static float load_sample(const uint8_t *bytes, exr_pixel_type_t type) {
    if (type == EXR_PIXEL_HALF)
        return half_to_float((uint16_t)load_integer(bytes, 2, false));
    if (type == EXR_PIXEL_UINT)
        return (float)load_integer(bytes, 4, false);
    float value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* Stores the part of a row that is inside the image. */
static void store_row(const raster *image, int channel, int64_t left, int64_t y, int64_t count,
                      const uint8_t *samples, int64_t step, exr_pixel_type_t type) {
    if (y < 0 || y >= image->height)
        return;
    float *row = raster_row(image, (int32_t)y);
    const int64_t end = MIN(left + count, image->width);
    for (int64_t x = MAX(left, 0); x < end; x++)
        row[x * image->channels + channel] = load_sample(samples + (x - left) * step, type);
}

/* A chunk holds, for each row, each channel in turn. */
static exr_result_t store_chunk(exr_decode_pipeline_t *chunk) {
    const exr_reader *reader = chunk->decoding_user_data;
    const uint8_t *samples = chunk->unpacked_buffer;
    uint64_t left = chunk->chunk.unpacked_size;
    for (int32_t y = 0; y < chunk->chunk.height; y++)
        for (int i = 0; i < chunk->channel_count; i++) {
            const exr_coding_channel_info_t *channel = &chunk->channels[i];
            const uint64_t size = (uint64_t)channel->width * (uint64_t)channel->bytes_per_element;
            if (size > left)
                return EXR_ERR_CORRUPT_CHUNK;
            for (int c = 0; c < reader->selection.count; c++)
                if (reader->selection.channels[c] == i)
                    store_row(reader->image, c, reader->chunk_x, reader->chunk_y + y, channel->width, samples,
                              channel->bytes_per_element, channel->data_type);
            samples += size;
            left -= size;
        }
    return EXR_ERR_SUCCESS;
}

/* A chunk that would not shrink is stored plain. OpenEXRCore 3.1 overlooks that under B44. */
static exr_result_t copy_chunk(exr_decode_pipeline_t *chunk) {
    memmove(chunk->unpacked_buffer, chunk->packed_buffer, chunk->chunk.unpacked_size);
    return EXR_ERR_SUCCESS;
}

static exr_result_t inflate_chunk(exr_decode_pipeline_t *chunk) {
    const uint8_t *packed = chunk->packed_buffer;
    return exr_unzip((cursor){packed, packed + chunk->chunk.packed_size}, chunk->unpacked_buffer,
                     chunk->chunk.unpacked_size);
}

static exr_result_t decompress_dwa_chunk(exr_decode_pipeline_t *chunk) {
    exr_reader *reader = chunk->decoding_user_data;
    if (!reader->dwa_table && !(reader->dwa_table = allocate_zeroed(DWA_TABLE_SIZE, sizeof(uint16_t))))
        return EXR_ERR_OUT_OF_MEMORY;
    return dwa_decompress(chunk, &reader->selection, reader->dwa_table);
}

static exr_result_t read_chunk(exr_reader *reader, const exr_chunk_info_t *info,
                               exr_decode_pipeline_t *chunk) {
    const int part = reader->selection.part;
    exr_result_t result =
        (chunk->channels ? exr_decoding_update : exr_decoding_initialize)(reader->file, part, info, chunk);
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_choose_default_routines(reader->file, part, chunk);
    if (info->packed_size == info->unpacked_size)
        chunk->decompress_fn = copy_chunk;
    else if (info->compression == EXR_COMPRESSION_ZIP || info->compression == EXR_COMPRESSION_ZIPS)
        chunk->decompress_fn = inflate_chunk;
    else if (info->compression == EXR_COMPRESSION_DWAA || info->compression == EXR_COMPRESSION_DWAB)
        chunk->decompress_fn = decompress_dwa_chunk;
    chunk->unpack_and_convert_fn = store_chunk;
    chunk->decoding_user_data = reader;
    return result == EXR_ERR_SUCCESS ? exr_decoding_run(reader->file, part, chunk) : result;
}

/* Tiles, of the finest level, or bands of scan lines. */
static exr_result_t read_chunks(exr_reader *reader, bool tiled) {
    const int part = reader->selection.part;
    const int64_t width = box_width(&reader->data), height = box_height(&reader->data);
    int32_t step_x = (int32_t)width, step_y = 0;
    exr_result_t result = tiled ? exr_get_tile_sizes(reader->file, part, 0, 0, &step_x, &step_y)
                                : exr_get_scanlines_per_chunk(reader->file, part, &step_y);
    exr_decode_pipeline_t chunk = EXR_DECODE_PIPELINE_INITIALIZER;
    for (int32_t y = 0; y < height && result == EXR_ERR_SUCCESS; y += step_y)
        for (int32_t x = 0; x < width && result == EXR_ERR_SUCCESS; x += step_x) {
            exr_chunk_info_t info;
            result = tiled ? exr_read_tile_chunk_info(reader->file, part, x / step_x, y / step_y, 0, 0, &info)
                           : exr_read_scanline_chunk_info(reader->file, part, reader->data.min.y + y, &info);
            reader->chunk_x = (int64_t)reader->data.min.x + x - reader->display.min.x;
            reader->chunk_y = (int64_t)reader->data.min.y + y - reader->display.min.y;
            if (result == EXR_ERR_SUCCESS)
                result = read_chunk(reader, &info, &chunk);
        }
    exr_decoding_destroy(reader->file, &chunk);
    return result;
}

/* An EXR's colour is premultiplied. Light that has no coverage is kept as it is. */
static void divide_by_alpha(const raster *image) {
    const int alpha = image->channels - 1;
    float *pixel = image->samples;
    for (size_t i = 0; i < raster_pixel_count(image); i++, pixel += image->channels)
        if (pixel[alpha] > 0 && pixel[alpha] < 1)
            for (int c = 0; c < alpha; c++)
                pixel[c] /= pixel[alpha];
}

static bool is_subsampled(const exr_attr_chlist_t *list) {
    for (int i = 0; i < list->num_channels; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return true;
    return false;
}

static brume_status read_image(exr_reader *reader, brume_error *error) {
    TRY(exr_select_channels(reader->file, reader->input->wants_depth, &reader->selection, error));
    const int part = reader->selection.part;
    exr_storage_t storage;
    const exr_attr_chlist_t *list;
    if (exr_get_storage(reader->file, part, &storage) ||

        exr_get_data_window(reader->file, part, &reader->data) ||
        exr_get_channels(reader->file, part, &list) ||
        exr_get_display_window(reader->file, part, &reader->display))
        return exr_check(EXR_ERR_MISSING_REQ_ATTR, &reader->messages, error);
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return FAIL(error, BRUME_ERROR_UNSUPPORTED, "a deep EXR must be flattened first");
    if (is_subsampled(list))
        return FAIL(error, BRUME_ERROR_UNSUPPORTED, "the EXR has subsampled chroma; save it as RGB");

    raster *image = reader->image;
    *image = (raster){.channels = reader->selection.count, .type = SAMPLE_FLOAT};
    if (list->entries[reader->selection.channels[0]].pixel_type == EXR_PIXEL_UINT)
        image->integer_bits = 32;
    TRY(raster_set_size(image, box_width(&reader->data), box_height(&reader->data), error));
    TRY(raster_set_size(image, box_width(&reader->display), box_height(&reader->display), error));
    image->samples = calloc((size_t)image->height, raster_row_size(image));
    if (!image->samples)
        return FAIL_MEMORY(error);
    TRY(exr_check(read_chunks(reader, storage == EXR_STORAGE_TILED), &reader->messages, error));
    if (image->channels % 2 == 0)
        divide_by_alpha(image);
    return BRUME_OK;
}

brume_status exr_decode(const encoded_image *input, raster *image, brume_error *error) {
    exr_reader reader = {.input = input, .image = image};
    exr_context_initializer_t settings = exr_quiet_settings(&reader.messages);
    settings.read_fn = read_bytes;
    settings.size_fn = count_bytes;
    settings.max_tile_width = settings.max_tile_height = BRUME_MAX_IMAGE_SIZE;
    brume_status status =
        exr_check(exr_start_read(&reader.file, "image", &settings), &reader.messages, error);
    if (status == BRUME_OK)
        status = read_image(&reader, error);
    exr_finish(&reader.file);
    free(reader.dwa_table);
    return status;
}

#endif
