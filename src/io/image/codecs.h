/* The decoder and the encoder of each image format, and the table that lists them. */
#pragma once

#include "core/error.h"
#include "core/memory.h"
#include "io/image/cursor.h"
#include "io/image/raster.h"

#include <brume/image_file.h>

typedef struct encoded_image {
    const uint8_t *bytes;
    size_t size;
    bool wants_depth;  /* chooses among layers, or among the readings of a shape */
    bool takes_either; /* an EXR with no colour gives its depth */
} encoded_image;

/* `image` starts zeroed. The caller frees its samples, after a failure too. */
typedef brume_status image_decoder(const encoded_image *input, raster *image, brume_error *error);

typedef LIST(uint8_t) byte_list;

typedef struct encoder_input {
    brume_context *context;   /* may be NULL */
    const brume_image *image; /* packed, and in the format that brume_image_output_format gives */
    brume_image_content content;
} encoder_input;

/* `file` starts empty, and the caller frees it, after a failure too. */
typedef brume_status image_encoder(const encoder_input *input, byte_list *file, brume_error *error);

image_decoder png_decode, jpeg_decode, webp_decode, bitmap_decode, hdr_decode, exr_decode, npy_decode,
    pfm_decode;
image_encoder png_encode, jpeg_encode, hdr_encode, exr_encode, npy_encode, pfm_encode;

typedef struct image_codec {
    brume_file_format format;
    const char *missing; /* what a build lacks when the format is not available */
    image_decoder *decode;
    image_encoder *encode;
    bool stores_floats;
    unsigned contents; /* a bit for each brume_image_content that it can write */
} image_codec;

/* By the first bytes of a file, or by an extension. NULL when no format matches. */
const image_codec *codec_for_bytes(const uint8_t *bytes, size_t size);
const image_codec *codec_for_path(const char *path);

brume_status codec_check_available(const image_codec *codec, brume_error *error);

/* Lists the first extension of each format that can write `content`. */
void codec_list_extensions(brume_image_content content, char *list, size_t size);

/* Decodes whichever format the bytes have, and makes the image with `finish`. The message names no file. */
brume_status image_decode_as(const encoded_image *input, raster_finisher *finish, brume_image *image,
                             int32_t *integer_bits, brume_error *error);

/* The content of the eXIf chunk, or zeros. */
cursor png_find_exif(const encoded_image *input);

/* False when memory runs out. */
bool bytes_append(byte_list *list, const void *bytes, size_t size);

#define FAIL_TRUNCATED(error) FAIL_INVALID(error, "the file is truncated")
