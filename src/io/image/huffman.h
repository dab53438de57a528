/* The prefix codes of deflate (RFC 1951, section 3.2.2). */
#pragma once

#include <stdint.h>

enum {
    HUFFMAN_SYMBOLS = 286,   /* the bytes, the end of a block, and the match lengths */
    HUFFMAN_MAX_LENGTH = 14, /* one short of the format's limit, so that four codes fit a 64-bit store */
};

typedef struct huffman_code {
    uint8_t lengths[HUFFMAN_SYMBOLS];
    uint16_t bits[HUFFMAN_SYMBOLS]; /* the first to be sent is the lowest */
} huffman_code;

/* No count is 0, and their sum is below 2^22. */
void huffman_build(const uint32_t counts[HUFFMAN_SYMBOLS], huffman_code *code);

/* Deflate packs bits from the lowest up, but sends each code from its highest bit. */
static inline uint16_t reverse_bits(unsigned bits, unsigned length) {
    unsigned reversed = 0;
    for (unsigned i = 0; i < length; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return (uint16_t)reversed;
}
