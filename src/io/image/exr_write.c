/* 32-bit floats in ZIP-compressed scan lines. The library lays out the file, but the bands are compressed
 * here with libdeflate: that way they can go to the context's threads. */
#ifdef HAVE_EXR

#include "core/image.h"
#include "core/numeric.h"
#include "io/image/exr.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAND_ROWS = 16 /* fixed by the format */
};

typedef struct exr_writer {
    exr_messages messages;
    const brume_image *image;
    byte_list *output;
    bool out_of_memory;
    byte_list *bands; /* one that stays empty ran out of memory */
} exr_writer;

static int64_t write_bytes(exr_const_context_t file, void *user, const void *bytes, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t fail) {
    (void)file, (void)fail;
    exr_writer *writer = user;
    writer->out_of_memory |= !exr_store_bytes(writer->output, bytes, size, offset);
    return writer->out_of_memory ? -1 : (int64_t)size;
}

/* Each row holds its channels in the order of their names, A B G R, with the colour premultiplied. */
static void separate_channels(const brume_image *image, int32_t top, int32_t rows, float *planes) {
    const int channels = format_channels(image->format);
    for (int32_t y = top; y < top + rows; y++)
        for (int c = channels - 1; c >= 0; c--) {
            const float *pixel = image_row(image, y);
            for (int32_t x = 0; x < image->width; x++, pixel += channels)
                *planes++ = channels == 4 && c < 3 ? pixel[c] * MIN(pixel[3], 1) : pixel[c];
        }
}

/* The even bytes and then the odd ones, each as its difference from the one before, plus 128. */
static void predict(const uint8_t *bytes, size_t size, uint8_t *residuals) {
    const size_t half = size / 2;
    residuals[0] = bytes[0];
    residuals[half] = (uint8_t)(bytes[1] - bytes[size - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        residuals[i] = (uint8_t)(bytes[2 * i] - bytes[2 * i - 2] + 128);
        residuals[half + i] = (uint8_t)(bytes[2 * i + 1] - bytes[2 * i - 1] + 128);
    }
}

static void compress_band(void *user, size_t index, int32_t worker) {
    (void)worker;
    const exr_writer *writer = user;
    const int32_t top = (int32_t)index * BAND_ROWS, rows = MIN(BAND_ROWS, writer->image->height - top);
    const size_t size = (size_t)(rows * writer->image->stride);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    uint8_t *plain = allocate(3, size);
    if (compressor && plain) {
        uint8_t *residuals = plain + size, *compressed = residuals + size;
        separate_channels(writer->image, top, rows, (float *)plain);
        predict(plain, size, residuals);
        /* What does not shrink is stored plain, which readers tell by its size. */
        const size_t shrunk = libdeflate_zlib_compress(compressor, residuals, size, compressed, size - 1);
        bytes_append(&writer->bands[index], shrunk ? compressed : plain, shrunk ? shrunk : size);
    }
    libdeflate_free_compressor(compressor);
    free(plain);
}

static exr_result_t write_parts(exr_context_t file, const exr_writer *writer) {
    const brume_image *image = writer->image;
    const int channels = format_channels(image->format);
    int part = 0;
    exr_result_t result = exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &part);
    if (result == EXR_ERR_SUCCESS)
        result =
            exr_initialize_required_attr_simple(file, part, image->width, image->height, EXR_COMPRESSION_ZIP);
    for (int c = 0; c < channels && result == EXR_ERR_SUCCESS; c++) {
        const char name[2] = {(channels == 1 ? "Z" : "RGBA")[c]};
        result = exr_add_channel(file, part, name, EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    }
    if (result == EXR_ERR_SUCCESS)
        result = exr_write_header(file);
    for (int32_t y = 0; y < image->height && result == EXR_ERR_SUCCESS; y += BAND_ROWS) {
        const byte_list *band = &writer->bands[y / BAND_ROWS];
        result = band->count ? exr_write_scanline_chunk(file, part, y, band->items, band->count)
                             : EXR_ERR_OUT_OF_MEMORY;
    }
    return result;
}

static brume_status write_file(exr_writer *writer, brume_error *error) {
    exr_context_initializer_t settings = exr_quiet_settings(&writer->messages);
    settings.write_fn = write_bytes;
    exr_context_t file = NULL;
    exr_result_t result = exr_start_write(&file, "image", EXR_WRITE_FILE_DIRECTLY, &settings);
    if (result == EXR_ERR_SUCCESS)
        result = write_parts(file, writer);
    exr_finish(&file);
    return exr_check(writer->out_of_memory ? EXR_ERR_OUT_OF_MEMORY : result, &writer->messages, error);
}

brume_status exr_encode(const encoder_input *input, byte_list *file, brume_error *error) {
    const brume_image *image = input->image;
    const size_t band_count = (size_t)(image->height + BAND_ROWS - 1) / BAND_ROWS;
    exr_writer writer = {
        .image = image, .output = file, .bands = allocate_zeroed(band_count, sizeof(byte_list))};
    if (!writer.bands)
        return FAIL_MEMORY(error);
    if (input->context)
        brume_parallel_for(input->context, band_count, compress_band, &writer);
    for (size_t i = 0; i < band_count && !input->context; i++)
        compress_band(&writer, i, 0);
    const brume_status status = write_file(&writer, error);
    for (size_t i = 0; i < band_count; i++)
        free(writer.bands[i].items);
    free(writer.bands);
    return status;
}

#endif
