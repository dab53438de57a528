/* Numbers, colours, words and paths, with their range checks. */
#include "io/document/schema.h"

#include "core/error.h"
#include "core/numeric.h"
#include "core/platform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Words are ASCII, and tolower() would follow the locale. */
static bool is_same_letter(char written, char lower_case) {
    return written == lower_case || (written >= 'A' && written <= 'Z' && written - 'A' == lower_case - 'a');
}

/* The index of `text`, in any case, among words that spaces separate; or -1. */
static int find_word(const char *words, const char *text) {
    for (int index = 0; *words; index++) {
        const size_t length = strcspn(words, " ");
        size_t same = 0;
        while (same < length && is_same_letter(text[same], words[same]))
            same++;
        if (same == length && !text[length])
            return index;
        words += length + (words[length] == ' ');
    }
    return -1;
}

static brume_status refuse(const node *value, const char *expected, brume_error *error) {
    if (value->kind == NODE_LIST)
        return FAIL_INVALID(error, "must be %s, not a list of %zu", expected, value->count);
    if (value->kind == NODE_MAPPING)
        return FAIL_INVALID(error, "must be %s, not a mapping", expected);
    if (!*value->text)
        return FAIL_INVALID(error, "must be %s, but is empty", expected);
    return FAIL_INVALID(error, "must be %s, not '%.60s'", expected, value->text);
}

static brume_status parse_number(const node *value, double *number, brume_error *error) {
    const int infinity = find_word(".inf +.inf -.inf", value->text);
    if (infinity >= 0) {
        *number = infinity == 2 ? -INFINITY : INFINITY;
        return BRUME_OK;
    }
    char *end;
    *number = platform_strtod(value->text, &end);
    if (end == value->text || *end || isnan(*number))
        return refuse(value, *end == ',' ? "a number with a decimal point and no comma" : "a number", error);
    return BRUME_OK;
}

static brume_status read_number(const scene_key *key, const node *value, double *number, brume_error *error) {
    TRY(parse_number(value, number, error));
    if (key->type == KEY_INTEGER && *number != floor(*number))
        return refuse(value, "a whole number", error);
    if (key->flags & KEY_ABOVE_MIN && (float)MIN(*number, 1e30) <= key->min)
        return FAIL_INVALID(error, "must be above %.10g, not %.60s", key->min, value->text);
    if (*number < key->min)
        return FAIL_INVALID(error, "must be at least %.10g, not %.60s", key->min, value->text);
    if (*number > key->max)
        return FAIL_INVALID(error, "must be at most %.10g, not %.60s", key->max, value->text);
    return BRUME_OK;
}

static brume_status read_numbers(const scene_key *key, const node *value, void *field, brume_error *error) {
    static const char *const shapes[2][5] = {
        {NULL, "a number", "a list of 2 numbers, as [a, b]", "a list of 3 numbers, as [a, b, c]",
         "a list of 4 numbers, as [a, b, c, d]"},
        {NULL, NULL, "a number or [a, b]", "a number or [a, b, c]"},
    };
    const bool is_single = value->kind == NODE_TEXT && (key->length == 1 || key->flags & KEY_OR_ONE);
    if (!is_single && (value->kind != NODE_LIST || value->count != key->length || key->length == 1))
        return refuse(value,
                      key->flags & KEY_OR_SKY ? "sky or [a, b, c]"
                                              : shapes[(key->flags & KEY_OR_ONE) != 0][key->length],
                      error);
    bool is_zero = true;
    for (size_t i = 0; i < key->length; i++) {
        double number;
        TRY(read_number(key, is_single ? value : value->items[i], &number, error));
        is_zero &= (float)number == 0;
        if (key->type == KEY_INTEGER)
            ((int32_t *)field)[i] = (int32_t)(int64_t)number;
        else if (key->type == KEY_FLOAT)
            ((float *)field)[i] = (float)number;
        else
            ((double *)field)[i] = number;
    }
    return key->flags & KEY_NOT_ZERO && is_zero ? FAIL_INVALID(error, "must not be all zeros") : BRUME_OK;
}

static brume_status read_matrix(const scene_key *key, const node *value, double *field, brume_error *error) {
    if (value->kind != NODE_LIST || (value->count != 3 && value->count != 4))
        return refuse(value, "four rows, as [[a, b, c, d], ...]", error);
    const scene_key row = {.type = KEY_DOUBLE, .length = 4, .min = key->min, .max = key->max};
    double *last = memcpy(field + 12, (double[]){0, 0, 0, 1}, 4 * sizeof *field);
    for (size_t i = 0; i < value->count; i++) {
        brume_error cause;
        const brume_status status = read_numbers(&row, value->items[i], field + 4 * i, &cause);
        if (status != BRUME_OK)
            return FAIL(error, status, "row %zu %s", i + 1, cause.message);
    }
    if (fabs(last[0]) + fabs(last[1]) + fabs(last[2]) + fabs(last[3] - 1) > 1e-4)
        return FAIL_INVALID(error,
                            "must end in the row [0, 0, 0, 1]; if these are its columns, transpose it");
    return BRUME_OK;
}

static brume_status read_intrinsics(const scene_key *key, const node *value, double *field,
                                    brume_error *error) {
    if (value->kind == NODE_LIST && value->count == 4)
        return read_numbers(key, value, field, error);
    const scene_key row = {.type = KEY_DOUBLE, .length = 3, .min = key->min, .max = key->max};
    double k[3][3] = {0};
    bool is_pinhole = value->kind == NODE_LIST && value->count == 3;
    for (size_t i = 0; i < 3 && is_pinhole; i++)
        is_pinhole = read_numbers(&row, value->items[i], k[i], NULL) == BRUME_OK;
    if (!is_pinhole || k[0][1] != 0 || k[1][0] != 0 || k[2][0] != 0 || k[2][1] != 0 || k[2][2] != 1)
        return FAIL_INVALID(error,
                            "must be [fx, fy, cx, cy], or the matrix [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]");
    memcpy(field, (double[]){k[0][0], k[1][1], k[0][2], k[1][2]}, 4 * sizeof *field);
    return BRUME_OK;
}

/* "#rgb", "#rrggbb" or "#rrggbbaa". */
static bool parse_hex_color(const char *text, double channels[4]) {
    const size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6 && digits != 8) || text[1 + digits])
        return false;
    const size_t width = digits == 3 ? 1 : 2;
    for (size_t i = 0; i < digits / width; i++) {
        const char code[] = {text[1 + i * width], text[(i + 1) * width], '\0'};
        channels[i] = (double)strtol(code, NULL, 16) / 255;
    }
    return true;
}

static brume_status read_color(const scene_key *key, const node *value, float *field, brume_error *error) {
    double channels[4] = {0, 0, 0, 1};
    if (node_is_empty(value))
        return FAIL_INVALID(error, "is empty: an unquoted #rrggbb is a YAML comment, so write \"#rrggbb\"");
    if (value->kind == NODE_LIST && (value->count == 3 || value->count == 4)) {
        for (size_t i = 0; i < value->count; i++) {
            TRY(parse_number(value->items[i], &channels[i], error));
            if (channels[i] < 0 || channels[i] > (i < 3 ? key->max : 1))
                return FAIL_INVALID(error, "has a channel of %.60s, but colours run from 0 to 1",
                                    value->items[i]->text);
        }
    } else if (!parse_hex_color(value->text, channels)) {
        return refuse(value,
                      key->flags & KEY_OR_SKY ? "sky, [r, g, b] or \"#rrggbb\"" : "[r, g, b] or \"#rrggbb\"",
                      error);
    }
    for (size_t i = 0; i < key->length; i++)
        field[i] = (float)(i < 3 ? srgb_to_linear(channels[i]) : channels[i]);
    return BRUME_OK;
}

static brume_status read_choice(const scene_key *key, const node *value, int *field, brume_error *error) {
    char expected[128] = "one of: ";
    *field = find_word(key->choices, value->text);
    return *field >= 0 ? BRUME_OK : refuse(value, strncat(expected, key->choices, 100), error);
}

static brume_status read_bool(const node *value, bool *field, brume_error *error) {
    const int word = find_word("false true no yes off on 0 1", value->text);
    *field = word % 2 == 1;
    return word >= 0 ? BRUME_OK : refuse(value, "true or false", error);
}

static brume_status read_files(const scene_key *key, const node *value, const node **field,
                               brume_error *error) {
    *field = value;
    if (key->type == KEY_FACES && value->kind == NODE_LIST && value->count == 6) {
        for (size_t i = 0; i < value->count; i++)
            if (!*value->items[i]->text)
                return refuse(value->items[i], "six paths", error);
        return BRUME_OK;
    }
    return *value->text ? BRUME_OK
                        : refuse(value, key->type == KEY_FACES ? "a path or a list of six" : "a path", error);
}

brume_status read_plain_value(const scene_key *key, const node *value, void *field, brume_error *error) {
    if (key->flags & KEY_OR_SKY) {
        const bool is_sky = find_word("sky", value->text) == 0;
        ((float *)field)[key->length] = is_sky;
        if (is_sky)
            return BRUME_OK;
    }
    switch (key->type) {
    case KEY_BOOL: return read_bool(value, field, error);
    case KEY_COLOR: return read_color(key, value, field, error);
    case KEY_CHOICE: return read_choice(key, value, field, error);
    case KEY_FILE:
    case KEY_FACES: return read_files(key, value, field, error);
    case KEY_MATRIX: return read_matrix(key, value, field, error);
    case KEY_INTRINSICS: return read_intrinsics(key, value, field, error);
    case KEY_UNBLENDED:
        return FAIL_INVALID(error, "cannot be blended, so only the scene's own fog can set it");
    case KEY_NAME:
        *(const char **)field = value->text;
        return *value->text ? BRUME_OK : refuse(value, "a name or an index", error);
    default: return read_numbers(key, value, field, error);
    }
}
