#include "io/model/ply/rows.h"

#include "core/numeric.h"

#include <stdlib.h>

static double decode(const char *bytes, ply_type type, bool big_endian) {
    union {
        char bytes[8];
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        uint64_t u64;
        float f32;
        double f64;
    } value = {0};
    const size_t size = ply_type_size(type);
    if (big_endian)
        for (size_t i = 0; i < size; i++)
            value.bytes[i] = bytes[size - 1 - i];
    else if (size == 4)
        memcpy(value.bytes, bytes, 4);
    else
        memcpy(value.bytes, bytes, size);
    switch (type) {
    case PLY_INT8: return value.i8;
    case PLY_UINT8: return value.u8;
    case PLY_INT16: return value.i16;
    case PLY_UINT16: return value.u16;
    case PLY_INT32: return value.i32;
    case PLY_UINT32: return value.u32;
    case PLY_INT64: return (double)value.i64;
    case PLY_UINT64: return (double)value.u64;
    case PLY_FLOAT: return value.f32;
    default: return value.f64;
    }
}

static bool skip_comment(text *rest) {
    text after = *rest;
    const text word = text_take_word(&after);
    return text_length(word) > 0 && (*word.at == '#' || text_is(word, "comment")) &&
           text_take_line(rest, &after);
}

static bool take_value(ply_rows *rows, ply_type type, double *value) {
    if (!rows->header->binary) {
        while (!text_take_number(&rows->rest, value))
            if (!skip_comment(&rows->rest))
                return false;
        return true;
    }
    if (text_length(rows->rest) < ply_type_size(type))
        return false;
    *value = decode(rows->rest.at, type, rows->header->big_endian);
    rows->rest.at += ply_type_size(type);
    return true;
}

static bool take_list(ply_rows *rows, ply_property property, size_t index) {
    ply_list *list = &rows->lists[property.role];
    double count = 0;
    if (!take_value(rows, property.count_type, &count))
        return false;
    if (!(count >= 0) || count != floor(count))
        DRAFT_FAIL(rows->work, BRUME_ERROR_INVALID,
                   "row %zu of an element has a list of %g items, so the data does not match the header",
                   index, count);
    list->count = 0;
    if (!draft_ok(rows->work) || count > (double)text_length(rows->rest) ||
        !draft_allocated(rows->work, LIST_RESERVE(list, (size_t)count)))
        return false;
    while (list->count < (size_t)count)
        if (!take_value(rows, property.type, &list->items[list->count++]))
            return false;
    return true;
}

/* The Point Cloud Library keeps four bytes of colour in what it calls a float. */
static bool take_packed_color(ply_rows *rows, ply_type type) {
    double *value = &rows->values[ROLE_PACKED_COLOR];
    if (!take_value(rows, type == PLY_FLOAT ? PLY_UINT32 : type, value))
        return false;
    if (fabs(*value) < 1 || fabs(*value) > UINT32_MAX) {
        const float number = fabs(*value) < 3.4e38 ? (float)*value : 0;
        uint32_t bits;
        memcpy(&bits, &number, sizeof bits);
        *value = bits;
    }
    return true;
}

static void fail_truncated(const ply_rows *rows, const ply_element *element) {
    DRAFT_FAIL(rows->work, BRUME_ERROR_INVALID,
               "the file is truncated: it holds less than the %zu of \"%.*s\" that its header declares",
               element->count, TEXT_SHOWN(element->name));
}

static void fail_ragged(const ply_rows *rows) {
    DRAFT_FAIL(rows->work, BRUME_ERROR_INVALID, "line %zu: the count of numbers does not match the header",
               text_line_number(rows->whole, rows->ragged));
}

static void explain_failure(ply_rows *rows, const ply_element *element) {
    text rest = rows->rest;
    const text word = text_take_word(&rest);
    if (!rows->header->binary && text_length(word) > 0 && !text_take_number(&rows->rest, &(double){0}))
        DRAFT_FAIL(rows->work, BRUME_ERROR_INVALID, "line %zu: \"%.*s\" is not a number",
                   text_line_number(rows->whole, word.at), TEXT_SHOWN(word));
    if (rows->ragged)
        fail_ragged(rows);
    fail_truncated(rows, element);
}

bool ply_rows_start(ply_rows *rows, const ply_element *element) {
    for (ply_role role = 0; role < ROLE_COUNT; role++) {
        rows->values[role] = 0;
        rows->lists[role].count = 0;
    }
    if (element->property_count > 0 && element->count > text_length(rows->rest) / element->property_count)
        fail_truncated(rows, element);
    return draft_ok(rows->work) && element->property_count > 0;
}

static bool at_line_end(text rest) {
    while (rest.at < rest.end && text_is_space(*rest.at) && *rest.at != '\n' && *rest.at != '\r')
        rest.at++;
    return rest.at == rest.end || text_is_space(*rest.at) || *rest.at == '#';
}

bool ply_rows_take(ply_rows *rows, const ply_element *element, size_t index) {
    const ply_property *property = rows->header->properties.items + element->first_property;
    const char *start = rows->rest.at;
    for (const ply_property *end = property + element->property_count; property < end; property++) {
        const bool taken = property->count_type ? take_list(rows, *property, index)
                           : property->role == ROLE_PACKED_COLOR
                               ? take_packed_color(rows, property->type)
                               : take_value(rows, property->type, &rows->values[property->role]);
        if (!taken) {
            explain_failure(rows, element);
            return false;
        }
    }
    if (!rows->header->binary && !rows->ragged && !at_line_end(rows->rest))
        rows->ragged = text_trim((text){start, rows->rest.at}).at;
    return draft_ok(rows->work);
}

void ply_rows_finish(ply_rows *rows) {
    while (!rows->header->binary && skip_comment(&rows->rest))
        ;
    const size_t extra = text_length(text_trim(rows->rest));
    if (extra > 0 && rows->ragged)
        fail_ragged(rows);
    if (extra > 0)
        draft_warn(rows->work, "%zu bytes after the last element that its header declares are left out",
                   extra);
    for (ply_role role = 0; role < ROLE_COUNT; role++)
        free(rows->lists[role].items);
}
