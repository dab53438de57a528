/* Lines, words and numbers, for the formats that are text. No locale has a say. */
#pragma once

#include "io/file.h"

#include <string.h>

typedef struct text {
    const char *at, *end;
} text;

/* For "%.*s": at most so much of it as suits a message. */
#define TEXT_SHOWN(span) (int)(text_length(span) < 60 ? text_length(span) : 60), (span).at

static inline text text_of(const char *string) {
    return (text){string, string + strlen(string)};
}

static inline size_t text_length(text span) {
    return (size_t)(span.end - span.at);
}

/* Control characters count as white space, like the zeros and Ctrl-Z that end some files. */
static inline bool text_is_space(char letter) {
    return (unsigned char)letter <= ' ';
}

static inline void text_skip_space(text *rest) {
    const char *at = rest->at;
    while (at < rest->end && text_is_space(*at))
        at++;
    rest->at = at;
}

/* Empty at the end. */
static inline text text_take_word(text *rest) {
    text_skip_space(rest);
    text word = {rest->at, rest->at};
    while (word.end < rest->end && !text_is_space(*word.end))
        word.end++;
    rest->at = word.end;
    return word;
}

/* In any case. `lower` is in lower case. */
static inline bool text_is(text word, const char *lower) {
    if (text_length(word) != strlen(lower))
        return false;
    for (; *lower; word.at++, lower++)
        if ((*word.at >= 'A' && *word.at <= 'Z' ? *word.at - 'A' + 'a' : *word.at) != *lower)
            return false;
    return true;
}

/* Whether it is one of `choices`, such as "red r diffuse_red". */
bool text_is_any(text word, const char *choices);

/* Puts ASCII letters in lower case. */
void text_lower(char *string);

/* Without a byte order mark. */
text text_of_file(file_bytes file);

text text_trim(text span);

/* Moves to just after the next `mark`. False if there is none. */
bool text_skip_past(text *rest, text mark);

/* Takes the next line that is not blank, however lines end. False when there is none. */
bool text_take_line(text *rest, text *line);

/* The number, from 1, of the line that holds `place`. It counts from the start, so it is for messages. */
size_t text_line_number(text whole, const char *place);

/* NaN where a float cannot hold it. */
static inline float narrow(double value) {
    return value > -1e30 && value < 1e30 ? (float)value : __builtin_nanf("");
}

/* Takes the next word if it is a number, which may be NaN or infinite in the spelling of any C library, and
 * may have a decimal comma, or a comma or comment after it. It is exact up to 15 digits, and within two units
 * of the last place after. */
bool text_take_number(text *rest, double *value);
