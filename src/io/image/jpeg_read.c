/* JPEG through libjpeg-turbo. Its integer transform and its upsampling give the same bits on every CPU. */
#include "io/image/codecs.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    MAX_SCANS = 500 /* a real progressive file has about ten, and each is a pass over the whole image */
};

typedef struct jpeg_reader {
    struct jpeg_decompress_struct state;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    brume_status status;
    brume_error *error;
} jpeg_reader;

static void on_error(j_common_ptr state) {
    jpeg_reader *reader = state->client_data;
    char message[JMSG_LENGTH_MAX];
    state->err->format_message(state, message);
    if (state->err->msg_code == JERR_OUT_OF_MEMORY)
        reader->status = FAIL_MEMORY(reader->error);
    else if (state->err->msg_code == JWRN_JPEG_EOF)
        reader->status = FAIL_TRUNCATED(reader->error);
    else
        reader->status = FAIL_INVALID(reader->error, "cannot decode the JPEG: %s", message);
    longjmp(reader->escape, 1);
}

/* libjpeg only warns when it makes up pixels. Its other warnings are about oddities that cameras write. */
static void on_message(j_common_ptr state, int level) {
    const int code = state->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
                      code == JWRN_MUST_RESYNC))
        on_error(state);
}

static void on_progress(j_common_ptr state) {
    jpeg_reader *reader = state->client_data;
    if (reader->state.input_scan_number > MAX_SCANS) {
        reader->status = FAIL(reader->error, BRUME_ERROR_LIMIT, "the JPEG has more than %d scans", MAX_SCANS);
        longjmp(reader->escape, 1);
    }
}

/* Adobe's files, which are all that there are, store each ink inverted. */
static void inks_to_rgb(raster *image) {
    uint8_t *samples = image->samples;
    for (size_t i = 0; i < raster_pixel_count(image); i++)
        for (size_t c = 0; c < 3; c++)
            samples[3 * i + c] = (uint8_t)((samples[4 * i + c] * samples[4 * i + 3] + 127) / 255);
    image->channels = 3;
}

static brume_status read_pixels(jpeg_reader *reader, const encoded_image *input, raster *image) {
    struct jpeg_decompress_struct *state = &reader->state;
    jpeg_create_decompress(state);
    state->progress = &reader->progress;
    jpeg_mem_src(state, input->bytes, input->size);
    jpeg_read_header(state, TRUE);
    TRY(raster_set_size(image, state->image_width, state->image_height, reader->error));
    if (state->out_color_space == JCS_UNKNOWN)
        return FAIL_INVALID(reader->error, "the JPEG is neither grey, RGB nor CMYK");
    state->dct_method = JDCT_ISLOW;
    jpeg_start_decompress(state);
    image->channels = state->output_components;
    TRY(raster_allocate(image, reader->error));
    while (state->output_scanline < state->output_height)
        jpeg_read_scanlines(state, &(JSAMPROW){raster_row(image, (int32_t)state->output_scanline)}, 1);
    if (state->out_color_space == JCS_CMYK)
        inks_to_rgb(image);
    return BRUME_OK;
}

/* Apart from its caller, whose variables a jump would otherwise leave indeterminate. */
static brume_status try_reading(jpeg_reader *reader, const encoded_image *input, raster *image) {
    if (setjmp(reader->escape))
        return reader->status;
    return read_pixels(reader, input, image);
}

brume_status jpeg_decode(const encoded_image *input, raster *image, brume_error *error) {
    jpeg_reader reader = {.progress.progress_monitor = on_progress, .error = error};
    reader.state.err = jpeg_std_error(&reader.errors);
    reader.state.client_data = &reader;
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    *image = (raster){.type = SAMPLE_UINT8, .integer_bits = 8};
    const brume_status status = try_reading(&reader, input, image);
    jpeg_destroy_decompress(&reader.state);
    return status;
}
