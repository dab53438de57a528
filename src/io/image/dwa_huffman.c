#ifdef HAVE_EXR

#include "core/numeric.h"
#include "io/image/dwa.h"

#include <stdlib.h>

enum {
    HEADER_SIZE = 20,
    SYMBOLS = 65537, /* every 16-bit value, and one more for a repeat */
    MAX_LENGTH = 56, /* what one load can show; a real code that long would need 10^11 values */
    FIRST_GAP_CODE = 59,
    LONG_GAP_CODE = 63,
};

typedef struct bit_reader {
    cursor bytes;
    size_t used;
} bit_reader;

/* Of each length, the codes count up from `first` in the order of their symbols. Longer ones sort lower. */
typedef struct code_book {
    uint64_t first[MAX_LENGTH + 1];
    uint32_t count[MAX_LENGTH + 1], start[MAX_LENGTH + 1]; /* in `symbols` */
    uint8_t lengths[SYMBOLS];
    uint32_t symbols[SYMBOLS];
} code_book;

/* The next bits, from the top down, with zeros past the end. */
static uint64_t peek_bits(const bit_reader *in) {
    const size_t size = cursor_left(&in->bytes), at = MIN(in->used / 8, size);
    uint64_t bits = 0;
    if (size - at >= sizeof bits)
        memcpy(&bits, in->bytes.at + at, sizeof bits);
    else
        memcpy(&bits, in->bytes.at + at, size - at);
    return __builtin_bswap64(bits) << in->used % 8;
}

static uint32_t take_bits(bit_reader *in, unsigned count) {
    const uint64_t bits = peek_bits(in) >> (64 - count);
    in->used += count;
    return (uint32_t)bits;
}

static bool read_code_book(bit_reader *in, uint32_t lowest, uint32_t highest, code_book *book) {
    for (uint32_t symbol = lowest; symbol <= highest;) {
        const uint32_t length = take_bits(in, 6);
        if (length >= FIRST_GAP_CODE) {
            symbol += length == LONG_GAP_CODE ? take_bits(in, 8) + 6 : length - FIRST_GAP_CODE + 2;
        } else if (length <= MAX_LENGTH) {
            book->lengths[symbol++] = (uint8_t)length;
            book->count[length]++;
        } else {
            return false;
        }
    }
    in->used = (in->used + 7) / 8 * 8;
    for (int length = MAX_LENGTH - 1; length > 0; length--) {
        book->first[length] = (book->first[length + 1] + book->count[length + 1]) / 2;
        book->start[length] = book->start[length + 1] + book->count[length + 1];
    }
    uint32_t placed[MAX_LENGTH + 1] = {0};
    for (uint32_t symbol = lowest; symbol <= highest; symbol++) {
        const uint8_t length = book->lengths[symbol];
        if (length)
            book->symbols[book->start[length] + placed[length]++] = symbol;
    }
    return true;
}

static bool take_symbol(bit_reader *in, const code_book *book, uint32_t *symbol) {
    const uint64_t bits = peek_bits(in);
    for (unsigned length = 1; length <= MAX_LENGTH; length++) {
        const uint64_t rank = (bits >> (64 - length)) - book->first[length];
        if (rank < book->count[length]) {
            *symbol = book->symbols[book->start[length] + rank];
            in->used += length;
            return true;
        }
    }
    return false;
}

static bool unpack(cursor packed, code_book *book, uint16_t *values, size_t count) {
    if (cursor_left(&packed) < HEADER_SIZE)
        return false;
    const uint32_t lowest = (uint32_t)load_integer(packed.at, 4, false);
    const uint32_t repeat = (uint32_t)load_integer(packed.at + 4, 4, false); /* the highest symbol */
    bit_reader in = {.bytes = {packed.at + HEADER_SIZE, packed.end}};
    if (repeat >= SYMBOLS || !read_code_book(&in, lowest, repeat, book))
        return false;
    for (size_t i = 0; i < count;) {
        uint32_t symbol;
        if (!take_symbol(&in, book, &symbol) || in.used > 8 * cursor_left(&in.bytes))
            return false;
        if (symbol != repeat) {
            values[i++] = (uint16_t)symbol;
            continue;
        }
        const size_t end = i + take_bits(&in, 8);
        if (i == 0 || end > count)
            return false;
        for (; i < end; i++)
            values[i] = values[i - 1];
    }
    return true;
}

exr_result_t dwa_unpack_huffman(cursor packed, uint16_t *values, size_t count) {
    code_book *book = allocate_zeroed(1, sizeof *book);
    if (!book)
        return EXR_ERR_OUT_OF_MEMORY;
    const bool valid = unpack(packed, book, values, count);
    free(book);
    return valid ? EXR_ERR_SUCCESS : EXR_ERR_CORRUPT_CHUNK;
}

#endif
