#include "io/model/text.h"

#include "core/numeric.h"

#include <math.h>

enum {
    LINE_WINDOW = 256,
    EXACT_POWERS = 22,      /* of ten, that a double holds */
    LARGEST_EXPONENT = 400, /* past which every double is 0 or infinite */
};

bool text_is_any(text word, const char *choices) {
    char choice[40];
    for (size_t length; *choices; choices += length + (choices[length] == ' ')) {
        length = strcspn(choices, " ");
        if (length != text_length(word) || length >= sizeof choice)
            continue;
        memcpy(choice, choices, length);
        choice[length] = '\0';
        if (text_is(word, choice))
            return true;
    }
    return false;
}

void text_lower(char *string) {
    for (; *string; string++)
        *string = *string >= 'A' && *string <= 'Z' ? (char)(*string - 'A' + 'a') : *string;
}

text text_of_file(file_bytes file) {
    const char *start = (const char *)file.data;
    return (text){start + (bytes_start_with(file.data, file.size, UTF8_MARK) ? strlen(UTF8_MARK) : 0),
                  start + file.size};
}

text text_trim(text span) {
    text_skip_space(&span);
    while (span.end > span.at && text_is_space(span.end[-1]))
        span.end--;
    return span;
}

bool text_skip_past(text *rest, text mark) {
    const char *found = memmem(rest->at, text_length(*rest), mark.at, text_length(mark));
    if (found)
        rest->at = found + text_length(mark);
    return found;
}

/* In windows, so that a file whose lines end in returns is not searched whole for each. */
static const char *find_line_end(text rest) {
    for (size_t size; (size = MIN(text_length(rest), (size_t)LINE_WINDOW)) > 0; rest.at += size) {
        const char *feed = memchr(rest.at, '\n', size),
                   *carriage = memchr(rest.at, '\r', feed ? (size_t)(feed - rest.at) : size);
        if (carriage || feed)
            return carriage ? carriage : feed;
    }
    return rest.end;
}

bool text_take_line(text *rest, text *line) {
    text_skip_space(rest);
    *line = (text){rest->at, find_line_end(*rest)};
    rest->at = line->end;
    return line->at < line->end;
}

size_t text_line_number(text whole, const char *place) {
    size_t number = 1;
    for (const char *at = whole.at; at < place; at++)
        number += *at == '\n' || (*at == '\r' && (at + 1 == whole.end || at[1] != '\n'));
    return number;
}

static bool is_digit(const char *at, const char *end) {
    return at < end && (unsigned)(*at - '0') < 10;
}

static double scale_by_ten(double value, int64_t exponent) {
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    exponent = CLAMP(exponent, -LARGEST_EXPONENT, LARGEST_EXPONENT);
    for (; exponent > EXACT_POWERS; exponent -= EXACT_POWERS)
        value *= powers[EXACT_POWERS];
    for (; exponent < -EXACT_POWERS; exponent += EXACT_POWERS)
        value /= powers[EXACT_POWERS];
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

/* Gives the end of the exponent that starts at `at`, which is `at` when there is none. Fortran writes D. */
static const char *add_exponent(const char *at, const char *end, int64_t *exponent) {
    if (at + 1 >= end || ((*at | 32) != 'e' && (*at | 32) != 'd'))
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!is_digit(digit, end))
        return at;
    int64_t written = 0;
    for (; is_digit(digit, end); digit++)
        written = MIN(written * 10 + (*digit - '0'), INT32_MAX);
    *exponent += at[1] == '-' ? -written : written;
    return digit;
}

/* strtod would obey the locale, and take most of the time that a large file needs. Gives the number's end,
 * or NULL when it has no digit. */
static const char *read_decimal(const char *at, const char *end, double *value) {
    const uint64_t full = UINT64_C(100000000000000000); /* further digits are past a double's precision */
    uint64_t digits = 0;
    int64_t exponent = 0;
    bool any = is_digit(at, end);
    for (; is_digit(at, end); at++)
        if (digits < full)
            digits = digits * 10 + (uint64_t)(*at - '0');
        else
            exponent++;
    if (at < end && (*at == '.' || (*at == ',' && is_digit(at + 1, end))))
        for (at++, any = any || is_digit(at, end); is_digit(at, end); at++)
            if (digits < full) {
                digits = digits * 10 + (uint64_t)(*at - '0');
                exponent--;
            }
    if (!any)
        return NULL;
    at = add_exponent(at, end, &exponent);
    *value = scale_by_ten((double)(int64_t)digits, exponent);
    return at;
}

/* Microsoft's C library writes 1.#INF00, 1.#QNAN0, -1.#IND00 and -nan(ind). */
static bool read_non_finite(text word, double *value) {
    const text start = {word.at, word.at + MIN(text_length(word), (size_t)4)};
    *value = text_is_any(word, "inf infinity") ? INFINITY : NAN;
    return isinf(*value) || text_is_any(start, "nan nan( 1.#i 1.#q 1.#s");
}

bool text_take_number(text *rest, double *value) {
    text_skip_space(rest);
    if (rest->at == rest->end)
        return false;
    const bool negative = *rest->at == '-';
    text after = {rest->at + (negative || *rest->at == '+'), rest->end};
    double size = 0;
    const char *end = read_decimal(after.at, after.end, &size);
    if (end && end + 1 < after.end && *end == ',' && text_is_space(end[1]))
        end++;
    if (end && (end == after.end || text_is_space(*end) || (*end == '#' && end[-1] != '.')))
        after.at = end;
    else if (after.at == after.end || text_is_space(*after.at) ||
             !read_non_finite(text_take_word(&after), &size))
        return false;
    *value = negative ? -size : size;
    *rest = after;
    return true;
}
