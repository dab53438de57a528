/* Random settings that any shard of a data set can work out alone. */
#include "core/arguments.h"
#include "core/numeric.h"
#include "core/platform.h"
#include "io/image/codecs.h"

#include <brume/photo.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_NUMBERS = 16
};

/* One step of SplitMix64 (Steele and others, 2014), from a state that takes in `word`. */
static uint64_t stir(uint64_t state, uint64_t word) {
    state = (state ^ word) + 0x9e3779b97f4a7c15;
    state = (state ^ state >> 30) * 0xbf58476d1ce4e5b9;
    state = (state ^ state >> 27) * 0x94d049bb133111eb;
    return state ^ state >> 31;
}

static uint64_t stir_text(uint64_t state, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        state = stir(state, (uint8_t)text[i]);
    return stir(state, 0);
}

/* From 0 up to 1. Each key has a draw of its own, so adding one leaves the others as they were. */
static double draw(uint64_t seed, const char *name, int32_t copy, const char *key, size_t key_length) {
    const uint64_t state = stir_text(stir(stir(0, seed), (uint64_t)copy), name, strlen(name));
    return (double)(stir_text(state, key, key_length) >> 11) * 0x1p-53;
}

/* The first `mark` outside brackets and quotes, or the end. */
static const char *find_outside(const char *text, char mark) {
    for (int depth = 0; *text && (depth > 0 || *text != mark); text++) {
        const char *closing = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
        text = closing ? closing : text;
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
    }
    return text;
}

static brume_status choose(const char *list, double share, char **value, brume_error *error) {
    size_t count = 0;
    for (const char *item = list, *end = list; count == 0 || *end; item = end + 1, count++)
        if ((end = find_outside(item, ',')) == item + strspn(item, " "))
            return FAIL_INVALID(error, "a value in the list is empty");
    for (size_t skipped = (size_t)(share * (double)count); skipped; skipped--)
        list = find_outside(list, ',') + 1;
    list += strspn(list, " ");
    size_t length = (size_t)(find_outside(list, ',') - list);
    while (list[length - 1] == ' ')
        length--;
    *value = strndup(list, length);
    return BRUME_OK;
}

typedef struct range_end {
    double numbers[MAX_NUMBERS];
    int count;
    bool is_list;
} range_end;

/* A number, or some in brackets, and then `last`. */
static bool read_end(const char *text, char last, range_end *end) {
    text += strspn(text, " ");
    *end = (range_end){.is_list = *text == '['};
    do {
        char *after;
        text += end->is_list;
        end->numbers[end->count++] = platform_strtod(text, &after);
        if (after == text)
            return false;
        text = after + strspn(after, " ");
    } while (end->is_list && *text == ',' && end->count < MAX_NUMBERS);
    if (end->is_list && *text++ != ']')
        return false;
    return text[strspn(text, " ")] == last && doubles_are_finite(end->numbers, (size_t)end->count);
}

static brume_status interpolate(const char *range, double share, bool whole, char **value,
                                brume_error *error) {
    range_end low, high;
    if (!read_end(range, ':', &low) || !read_end(find_outside(range, ':') + 1, '\0', &high) ||
        low.count != high.count || low.is_list != high.is_list)
        return FAIL_INVALID(error, "LOW and HIGH must be two numbers, or two lists of as many numbers");
    if (!low.is_list && low.numbers[0] > high.numbers[0])
        return FAIL_INVALID(error, "LOW must not be above HIGH");
    json_t *list = json_array();
    for (int i = 0; i < low.count; i++) {
        const double from = low.numbers[i], to = high.numbers[i];
        const double integer = floor(from + (to + 1 - from) * share);
        json_array_append_new(list, whole && fabs(integer) < 0x1p53
                                        ? json_integer((json_int_t)integer)
                                        : json_real(from * (1 - share) + to * share));
    }
    if (json_array_size(list) == (size_t)low.count)
        *value = json_dumps(low.is_list ? list : json_array_get(list, 0),
                            JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    json_decref(list);
    return BRUME_OK;
}

/* A value that stays NULL ran out of memory. */
static brume_status draw_value(const char *variation, const char *equals, double share, char **value,
                               brume_error *error) {
    const char *values = equals + 1, *last_step = equals;
    while (last_step > variation && last_step[-1] != '.')
        last_step--;
    if (*find_outside(values, ',') || !*find_outside(values, ':'))
        return choose(values, share, value, error);
    return interpolate(values, share, strncmp(last_step, "seed=", strlen("seed=")) == 0, value, error);
}

brume_status brume_vary(const char *variation, uint64_t seed, const char *name, int32_t copy, char **override,
                        brume_error *error) {
    if (override)
        *override = NULL;
    REQUIRE(variation, error);
    REQUIRE(name, error);
    REQUIRE(override, error);
    const char *equals = strchr(variation, '=');
    if (!equals || equals == variation)
        return FAIL_INVALID(error, "%s: a variation is KEY=LOW:HIGH or KEY=A,B,C", variation);
    const size_t key_length = (size_t)(equals - variation);
    char *value = NULL;
    brume_status status =
        draw_value(variation, equals, draw(seed, name, copy, variation, key_length), &value, error);
    byte_list text = {0};
    if (status != BRUME_OK)
        error_prefix(error, "%s", variation);
    else if (value && bytes_append(&text, variation, key_length + 1) &&
             bytes_append(&text, value, strlen(value) + 1))
        *override = (char *)text.items;
    else
        status = FAIL_MEMORY(error);
    if (!*override)
        free(text.items);
    free(value);
    return status;
}
