/* JPEG through libjpeg-turbo. Its integer transform and its resampling give the same bits on every CPU. */
#include "core/image.h"
#include "io/image/codecs.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    MAX_SCANS = 500, /* a real progressive file has about ten, and each is a pass over the whole image */
    QUALITY = 92,
    FIRST_ROOM = 1 << 16,
};

/* libjpeg's errors must not return, so they jump back here. Each state's client_data points to one. */
typedef struct error_trap {
    struct jpeg_error_mgr handlers;
    jmp_buf escape;
    brume_status status;
    brume_error *error;
} error_trap;

static void on_error(j_common_ptr state) {
    error_trap *trap = state->client_data;
    char message[JMSG_LENGTH_MAX];
    state->err->format_message(state, message);
    if (state->err->msg_code == JERR_OUT_OF_MEMORY)
        trap->status = FAIL_MEMORY(trap->error);
    else if (state->err->msg_code == JWRN_JPEG_EOF)
        trap->status = FAIL_TRUNCATED(trap->error);
    else
        trap->status = FAIL_INVALID(trap->error, "bad JPEG: %s", message);
    longjmp(trap->escape, 1);
}

/* libjpeg only warns when it makes up pixels. Its other warnings are about oddities that cameras write. */
static void on_message(j_common_ptr state, int level) {
    const int code = state->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
                      code == JWRN_MUST_RESYNC))
        on_error(state);
}

/* Apart from its callers, whose variables a jump would otherwise leave indeterminate. */
static brume_status run_trapped(error_trap *trap, j_common_ptr state, brume_status (*work)(j_common_ptr)) {
    state->client_data = trap;
    state->err = jpeg_std_error(&trap->handlers);
    trap->handlers.error_exit = on_error;
    trap->handlers.emit_message = on_message;
    if (setjmp(trap->escape) == 0)
        trap->status = work(state);
    jpeg_destroy(state);
    return trap->status;
}

typedef struct jpeg_reader {
    struct jpeg_decompress_struct state;
    struct jpeg_progress_mgr progress;
    error_trap trap;
    const encoded_image *input;
    raster *image;
} jpeg_reader;

static void limit_scans(j_common_ptr state) {
    jpeg_reader *reader = (jpeg_reader *)state;
    if (reader->state.input_scan_number > MAX_SCANS) {
        reader->trap.status =
            FAIL(reader->trap.error, BRUME_ERROR_LIMIT, "the JPEG has more than %d scans", MAX_SCANS);
        longjmp(reader->trap.escape, 1);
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

static brume_status read_pixels(j_common_ptr common) {
    jpeg_reader *reader = (jpeg_reader *)common;
    struct jpeg_decompress_struct *state = &reader->state;
    raster *image = reader->image;
    brume_error *error = reader->trap.error;
    jpeg_create_decompress(state);
    state->progress = &reader->progress;
    jpeg_mem_src(state, reader->input->bytes, reader->input->size);
    jpeg_read_header(state, TRUE);
    TRY(raster_set_size(image, state->image_width, state->image_height, error));
    if (state->out_color_space == JCS_UNKNOWN)
        return FAIL_INVALID(error, "the JPEG is neither grey, RGB nor CMYK");
    state->dct_method = JDCT_ISLOW;
    jpeg_start_decompress(state);
    image->channels = state->output_components;
    TRY(raster_allocate(image, error));
    while (state->output_scanline < state->output_height)
        jpeg_read_scanlines(state, &(JSAMPROW){raster_row(image, (int32_t)state->output_scanline)}, 1);
    if (state->out_color_space == JCS_CMYK)
        inks_to_rgb(image);
    return BRUME_OK;
}

brume_status jpeg_decode(const encoded_image *input, raster *image, brume_error *error) {
    *image = (raster){.type = SAMPLE_UINT8, .integer_bits = 8};
    jpeg_reader reader = {
        .progress.progress_monitor = limit_scans, .trap.error = error, .input = input, .image = image};
    return run_trapped(&reader.trap, (j_common_ptr)&reader, read_pixels);
}

typedef struct jpeg_writer {
    struct jpeg_compress_struct state;
    struct jpeg_destination_mgr room;
    error_trap trap;
    const brume_image *image;
    byte_list *file;
} jpeg_writer;

/* The list counts all of its room as used until the end. jpeg_mem_dest would leak it after an error. */
static boolean add_room(j_compress_ptr state) {
    byte_list *file = ((jpeg_writer *)state)->file;
    if (!LIST_RESERVE(file, FIRST_ROOM))
        ERREXIT(state, JERR_OUT_OF_MEMORY);
    state->dest->next_output_byte = file->items + file->count;
    state->dest->free_in_buffer = file->capacity - file->count;
    file->count = file->capacity;
    return TRUE;
}

static void start_room(j_compress_ptr state) {
    add_room(state);
}

static void end_room(j_compress_ptr state) {
    ((jpeg_writer *)state)->file->count -= state->dest->free_in_buffer;
}

static brume_status write_pixels(j_common_ptr common) {
    jpeg_writer *writer = (jpeg_writer *)common;
    struct jpeg_compress_struct *state = &writer->state;
    jpeg_create_compress(state);
    state->dest = &writer->room;
    state->image_width = (JDIMENSION)writer->image->width;
    state->image_height = (JDIMENSION)writer->image->height;
    state->input_components = 3;
    state->in_color_space = JCS_RGB;
    jpeg_set_defaults(state);
    jpeg_set_quality(state, QUALITY, TRUE);
    state->dct_method = JDCT_ISLOW;
    state->comp_info[0].h_samp_factor = state->comp_info[0].v_samp_factor = 1; /* full chroma */
    jpeg_start_compress(state, TRUE);
    while (state->next_scanline < state->image_height)
        jpeg_write_scanlines(state, &(JSAMPROW){image_row(writer->image, (int32_t)state->next_scanline)}, 1);
    jpeg_finish_compress(state);
    return BRUME_OK;
}

brume_status jpeg_encode(const encoder_input *input, byte_list *file, brume_error *error) {
    const brume_image *image = input->image;
    jpeg_writer writer = {.room = {.init_destination = start_room,
                                   .empty_output_buffer = add_room,
                                   .term_destination = end_room},
                          .trap.error = error,
                          .image = image,
                          .file = file};
    return run_trapped(&writer.trap, (j_common_ptr)&writer, write_pixels);
}
