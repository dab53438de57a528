/* An EXR's DWA compression: colour goes through a cosine transform, alpha through run lengths, and all other
 * channels through zlib. OpenEXRCore 3.1 lacks it. ImfCRgbaFile.h has it, but reads only half-float RGBA, so
 * no depth and no layers, and its pixels differ between CPUs with and without AVX. */
#pragma once

#include "io/image/exr.h"

enum {
    DWA_TABLE_SIZE = 1 << 15
};

/* Fills in the selected channels of from->unpacked_buffer. `linear` has room for DWA_TABLE_SIZE halves, is
 * zeroed before a file's first chunk, and keeps a table from one chunk to the next. */
exr_result_t dwa_decompress(exr_decode_pipeline_t *from, const exr_selection *selection, uint16_t *linear);

/* Unpacks exactly `count` values from OpenEXR's own Huffman code. */
exr_result_t dwa_unpack_huffman(cursor packed, uint16_t *values, size_t count);

typedef struct dwa_coefficients {
    const uint16_t *dc, *dc_end; /* one half for each block, channel after channel */
    const uint16_t *ac, *ac_end; /* the other 63 with runs of zeros, block after block */
} dwa_coefficients;

/* Channels that were transformed together: one alone, or red, green and blue as luma and chroma. */
typedef struct dwa_group {
    int count;
    int32_t width, height;
    uint8_t *rows[3]; /* where each channel's first row goes; NULL in the first skips the group */
    size_t stride;
    bool is_float[3];
    bool is_perceptual; /* stored through a curve */
} dwa_group;

/* Uses up the group's coefficients. False when there are too few. */
bool dwa_decode_group(const dwa_group *group, dwa_coefficients *coefficients, uint16_t *linear);
