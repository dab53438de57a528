/* A general compressor spends its time searching for repeats, and filtered photographs and dithered renders
 * have next to none but runs of one pixel. So this one looks only for those, 8 bytes at a time, and leaves
 * the rest to Huffman codes. Bands of a fixed size are coded apart, which lets any number of threads write
 * the same bytes; a stream from libdeflate cannot be joined to another. Beside libdeflate's fastest level, a
 * whole PNG takes a third to a sixth of the time on one thread, and is 3% smaller to 20% larger. */
#include "io/image/png_deflate.h"

#include "core/numeric.h"
#include "io/image/huffman.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAND_SIZE = 1 << 17,
    WORD = 8,
    SAMPLE_STEP = 7, /* words; odd, so as not to keep step with a dither pattern */
    LONGEST_RUN = 256,
    END_OF_BLOCK = 256,
    DISTANCE_CODES = 5,
    BAND_OVERHEAD = 256, /* bytes for its header, its end, and a store past that */
};

typedef struct deflate_job {
    const uint8_t *rows;
    size_t size, pixel_size;
    byte_list *bands; /* one that stays empty ran out of memory */
} deflate_job;

typedef struct bit_writer {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
} bit_writer;

/* Up to 56 bits at once. */
static inline void put_bits(bit_writer *out, uint64_t bits, unsigned count) {
    out->bits |= bits << out->count;
    out->count += count;
    memcpy(out->at, &out->bits, sizeof out->bits);
    out->at += out->count / 8;
    out->bits >>= out->count & ~7U;
    out->count %= 8;
}

static inline void put_symbol(bit_writer *out, const huffman_code *code, unsigned symbol) {
    put_bits(out, code->bits[symbol], code->lengths[symbol]);
}

static inline void put_four_bytes(bit_writer *out, const huffman_code *code, const uint8_t *bytes) {
    uint64_t bits = 0;
    unsigned count = 0;
    for (int i = 3; i >= 0; i--) {
        bits = bits << code->lengths[bytes[i]] | code->bits[bytes[i]];
        count += code->lengths[bytes[i]];
    }
    put_bits(out, bits, count);
}

/* How many bytes from `at` repeat the pixel before them, in whole words. */
static inline unsigned run_length(const deflate_job *job, size_t at, size_t end) {
    const uint8_t *bytes = job->rows + at;
    unsigned length = 0;
    while (at > 0 && length < LONGEST_RUN && at + length + WORD <= end &&
           memcmp(bytes + length, bytes + length - job->pixel_size, WORD) == 0)
        length += WORD;
    return length;
}

/* The table of match lengths is a small float: 3 leading bits in the symbol, and the rest sent after it. */
static inline unsigned extra_bits(unsigned length) {
    return 29U - (unsigned)__builtin_clz(length - 3);
}

static inline unsigned length_symbol(unsigned length) {
    return END_OF_BLOCK + 1 + 4 * extra_bits(length) + ((length - 3) >> extra_bits(length));
}

/* A sample of the words gives as good a code as all of them. So every symbol needs one, seen or not. */
static void choose_code(const deflate_job *job, size_t at, size_t end, huffman_code *code) {
    uint32_t counts[HUFFMAN_SYMBOLS];
    for (int symbol = 0; symbol < HUFFMAN_SYMBOLS; symbol++)
        counts[symbol] = 1;
    while (at + WORD <= end) {
        const unsigned run = run_length(job, at, end);
        if (run)
            counts[length_symbol(run)]++;
        else
            for (size_t i = 0; i < WORD; i++)
                counts[job->rows[at + i]] += SAMPLE_STEP;
        at += run ? run : SAMPLE_STEP * WORD;
    }
    huffman_build(counts, code);
}

/* Every code length is sent as 4 plain bits. The one distance in use gets the code 0. */
static void put_block_header(bit_writer *out, const huffman_code *code, size_t distance) {
    put_bits(out, 2 << 1, 3); /* not the last block; with its own codes */
    put_bits(out, HUFFMAN_SYMBOLS - 257, 5);
    put_bits(out, DISTANCE_CODES - 1, 5);
    put_bits(out, 19 - 4, 4);
    for (int i = 0; i < 19; i++)
        put_bits(out, i < 3 ? 0 : 4, 3); /* the first three are the repeat codes */
    for (int symbol = 0; symbol < HUFFMAN_SYMBOLS; symbol++)
        put_bits(out, reverse_bits(code->lengths[symbol], 4), 4);
    for (size_t i = 1; i <= DISTANCE_CODES; i++)
        put_bits(out, reverse_bits(i == distance || i == DISTANCE_CODES, 4), 4);
}

static void compress_band(void *user, size_t index, int32_t worker) {
    (void)worker;
    const deflate_job job = *(const deflate_job *)user;
    size_t at = index * BAND_SIZE;
    const size_t end = MIN(at + BAND_SIZE, job.size);
    uint8_t *buffer = allocate((end - at) * HUFFMAN_MAX_LENGTH / 8 + BAND_OVERHEAD, 1);
    if (!buffer)
        return;
    huffman_code code;
    choose_code(&job, at, end, &code);
    bit_writer header = {.at = buffer};
    put_block_header(&header, &code, job.pixel_size);

    bit_writer out = header; /* a copy whose address stays here, and so can live in registers */
    while (at + WORD <= end) {
        const unsigned run = run_length(&job, at, end);
        if (run) {
            put_symbol(&out, &code, length_symbol(run));
            put_bits(&out, (run - 3) % (1U << extra_bits(run)), extra_bits(run) + 1);
        } else {
            put_four_bytes(&out, &code, job.rows + at);
            put_four_bytes(&out, &code, job.rows + at + 4);
        }
        at += run ? run : WORD;
    }
    for (; at < end; at++)
        put_symbol(&out, &code, job.rows[at]);
    put_symbol(&out, &code, END_OF_BLOCK);

    /* An empty stored block brings the band to a whole byte. */
    put_bits(&out, end == job.size, 3);
    put_bits(&out, 0, (8 - out.count) % 8);
    put_bits(&out, 0xffff0000, 32);
    bytes_append(&job.bands[index], buffer, (size_t)(out.at - buffer));
    free(buffer);
}

bool png_deflate(brume_context *context, const uint8_t *rows, size_t size, size_t pixel_size,
                 byte_list *stream) {
    const size_t band_count = (size + BAND_SIZE - 1) / BAND_SIZE;
    deflate_job job = {rows, size, pixel_size, allocate_zeroed(band_count, sizeof *job.bands)};
    if (!job.bands)
        return false;
    run_tasks(context, band_count, compress_band, &job);

    const uint8_t header[] = {0x78, 0x01};
    const uint32_t checksum = __builtin_bswap32(libdeflate_adler32(1, rows, size));
    size_t total = sizeof header + sizeof checksum;
    for (size_t i = 0; i < band_count; i++)
        total += job.bands[i].count;
    bool whole = LIST_RESERVE(stream, total) && bytes_append(stream, header, sizeof header);
    for (size_t i = 0; i < band_count; i++) {
        whole = whole && job.bands[i].count && bytes_append(stream, job.bands[i].items, job.bands[i].count);
        free(job.bands[i].items);
    }
    free(job.bands);
    return whole && bytes_append(stream, &checksum, sizeof checksum);
}
