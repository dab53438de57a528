/* Reading the header of a binary file, which has no zero byte at its end and obeys no locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

static inline size_t cursor_left(const cursor *text) {
    return (size_t)(text->end - text->at);
}

static inline bool cursor_is_at(const cursor *text, const char *any_of) {
    return text->at < text->end && *text->at && strchr(any_of, *text->at);
}

#define WHITE_SPACE " \t\r\n"

static inline void cursor_skip(cursor *text, const char *any_of) {
    while (cursor_is_at(text, any_of))
        text->at++;
}

/* Moves past white space, and then past `word` if that is next. */
static inline bool cursor_accept(cursor *text, const char *word) {
    cursor_skip(text, WHITE_SPACE);
    const size_t length = strlen(word);
    if (cursor_left(text) < length || memcmp(text->at, word, length) != 0)
        return false;
    text->at += length;
    return true;
}

/* The same for a whole number, which stops growing at INT64_MAX. */
static inline bool cursor_accept_count(cursor *text, int64_t *count) {
    cursor_skip(text, WHITE_SPACE);
    const uint8_t *start = text->at;
    for (*count = 0; cursor_is_at(text, "0123456789"); text->at++)
        *count = *count < INT64_MAX / 10 ? *count * 10 + (*text->at - '0') : INT64_MAX;
    return text->at > start;
}

/* Takes what comes before the next `mark`, and moves past that. False when there is none. */
static inline bool cursor_take_until(cursor *text, char mark, cursor *taken) {
    const uint8_t *found = memchr(text->at, mark, cursor_left(text));
    if (!found)
        return false;
    *taken = (cursor){text->at, found};
    text->at = found + 1;
    return true;
}

/* An unsigned integer of up to 8 bytes, at any alignment. */
static inline uint64_t load_integer(const uint8_t *bytes, size_t size, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}
