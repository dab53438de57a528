/* The image is an EXR's display window. What its data window leaves uncovered is 0. */
#ifdef HAVE_EXR

#include "core/numeric.h"
#include "io/image/exr.h"

#include <stdlib.h>

static int64_t read_bytes(exr_const_context_t file, void *user, void *buffer, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t fail) {
    (void)file, (void)fail;
    const exr_pixels *input = &((exr_reader *)user)->pixels;
    offset = MIN(offset, input->file_size);
    size = MIN(size, input->file_size - offset);
    memcpy(buffer, input->file + offset, size);
    return (int64_t)size;
}

static int64_t count_bytes(exr_const_context_t file, void *user) {
    (void)file;
    return (int64_t)((exr_reader *)user)->pixels.file_size;
}

static int64_t box_width(const exr_attr_box2i_t *box) {
    return (int64_t)box->max.x - box->min.x + 1;
}

static int64_t box_height(const exr_attr_box2i_t *box) {
    return (int64_t)box->max.y - box->min.y + 1;
}

/* Light that has no coverage is kept as it is. */
static void divide_by_alpha(const raster *image) {
    const int alpha = image->channels - 1;
    float *pixel = image->samples;
    for (size_t i = 0; i < raster_pixel_count(image); i++, pixel += image->channels)
        if (exr_is_partly_covered(pixel[alpha]))
            for (int c = 0; c < alpha; c++)
                pixel[c] /= pixel[alpha];
}

static bool is_subsampled(const exr_attr_chlist_t *list) {
    for (int i = 0; i < list->num_channels; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return true;
    return false;
}

static brume_status check_storage(const exr_reader *reader, brume_error *error) {
    exr_storage_t storage;
    TRY(exr_check(exr_get_storage(reader->file, reader->pixels.part, &storage), &reader->messages, error));
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return FAIL(error, BRUME_ERROR_UNSUPPORTED, "a deep EXR must be flattened first");
    return BRUME_OK;
}

brume_status exr_reader_open(exr_reader *reader, const encoded_image *input, brume_error *error) {
    *reader = (exr_reader){.pixels = {.file = input->bytes, .file_size = input->size}};
    exr_context_initializer_t settings = exr_quiet_settings(&reader->messages);
    settings.read_fn = read_bytes;
    settings.size_fn = count_bytes;
    settings.max_tile_width = settings.max_tile_height = BRUME_MAX_IMAGE_SIZE;
    TRY(exr_check(exr_start_read(&reader->file, "image", &settings), &reader->messages, error));
    exr_selection selection;
    if (!input->takes_either || exr_select_channels(reader->file, false, &selection, NULL) != BRUME_OK)
        TRY(exr_select_channels(reader->file, input->wants_depth || input->takes_either, &selection, error));
    const int part = reader->pixels.part = selection.part;
    const exr_attr_chlist_t *list;
    if (exr_get_channels(reader->file, part, &list) ||
        exr_get_data_window(reader->file, part, &reader->data) ||
        exr_get_display_window(reader->file, part, &reader->display))
        return exr_check(EXR_ERR_MISSING_REQ_ATTR, &reader->messages, error);
    TRY(check_storage(reader, error));
    if (is_subsampled(list))
        return FAIL(error, BRUME_ERROR_UNSUPPORTED, "the EXR has subsampled chroma; save it as RGB");

    reader->pixels.count = selection.count;
    for (int c = 0; c < selection.count; c++)
        reader->pixels.names[c] = list->entries[selection.channels[c]].name.str;
    reader->shape = (raster){.channels = selection.count, .type = SAMPLE_FLOAT};
    if (list->entries[selection.channels[0]].pixel_type == EXR_PIXEL_UINT)
        reader->shape.integer_bits = 32;
    TRY(raster_set_size(&reader->shape, box_width(&reader->data), box_height(&reader->data), error));
    return raster_set_size(&reader->shape, box_width(&reader->display), box_height(&reader->display), error);
}

brume_status exr_decode(const encoded_image *input, raster *image, brume_error *error) {
    exr_reader reader;
    brume_status status = exr_reader_open(&reader, input, error);
    if (status == BRUME_OK) {
        *image = reader.shape;
        image->samples = reader.pixels.values = calloc((size_t)image->height, raster_row_size(image));
        status = image->samples ? exr_library_read(&reader.pixels, error) : FAIL_MEMORY(error);
    }
    if (status == BRUME_OK && image->channels % 2 == 0)
        divide_by_alpha(image);
    exr_finish(&reader.file);
    return status;
}

#endif
