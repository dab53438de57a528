/* An EXR's ZIP compression through libdeflate, which is two to three times as fast as the library's zlib. */
#ifdef HAVE_EXR

#include "io/image/exr.h"

#include <libdeflate.h>
#include <stdlib.h>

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

static void unpredict(const uint8_t *residuals, size_t size, uint8_t *bytes) {
    uint8_t byte = 128;
    for (size_t first = 0; first < 2; first++)
        for (size_t i = first; i < size; i += 2)
            bytes[i] = byte = (uint8_t)(byte + *residuals++ - 128);
}

void exr_zip(const uint8_t *bytes, size_t size, byte_list *chunk) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    uint8_t *residuals = allocate(2, size);
    if (compressor && residuals) {
        uint8_t *compressed = residuals + size;
        predict(bytes, size, residuals);
        /* What does not shrink is stored plain, which readers tell by its size. */
        const size_t shrunk = libdeflate_zlib_compress(compressor, residuals, size, compressed, size - 1);
        bytes_append(chunk, shrunk ? compressed : bytes, shrunk ? shrunk : size);
    }
    libdeflate_free_compressor(compressor);
    free(residuals);
}

exr_result_t exr_inflate(cursor packed, void *bytes, size_t size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return EXR_ERR_OUT_OF_MEMORY;
    const enum libdeflate_result result =
        libdeflate_zlib_decompress(inflater, packed.at, cursor_left(&packed), bytes, size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS ? EXR_ERR_SUCCESS : EXR_ERR_CORRUPT_CHUNK;
}

exr_result_t exr_unzip(cursor packed, void *bytes, size_t size) {
    uint8_t *residuals = allocate(1, size);
    const exr_result_t result = residuals ? exr_inflate(packed, residuals, size) : EXR_ERR_OUT_OF_MEMORY;
    if (result == EXR_ERR_SUCCESS)
        unpredict(residuals, size, bytes);
    free(residuals);
    return result;
}

#endif
