/* Given a PLY file that is cut short, Assimp invents the rest, and it allocates whatever the header claims.
 * Of an STL in text, it quietly keeps the start. */
#include "io/model/assimp/import.h"

#include "io/image/cursor.h"

enum {
    MAX_PROPERTIES = 256,
    STL_HEADER_SIZE = 84, /* the last four bytes count the triangles */
    STL_TRIANGLE_SIZE = 50,
};

typedef struct ply_property {
    size_t count_size; /* 0 unless it is a list */
    size_t size;
} ply_property;

typedef struct ply_walk {
    cursor body;
    bool binary, big_endian;
    int64_t count; /* of the element whose properties these are */
    ply_property properties[MAX_PROPERTIES];
    size_t property_count;
} ply_walk;

/* The bytes in the type that comes next, or 0. */
static size_t accept_type(cursor *line) {
    static const struct {
        const char *name;
        size_t size;
    } types[] = {{"char ", 1},  {"uchar ", 1},   {"int8 ", 1},   {"uint8 ", 1},
                 {"short ", 2}, {"ushort ", 2},  {"int16 ", 2},  {"uint16 ", 2},
                 {"int ", 4},   {"uint ", 4},    {"int32 ", 4},  {"uint32 ", 4},
                 {"float ", 4}, {"float32 ", 4}, {"double ", 8}, {"float64 ", 8}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (cursor_accept(line, types[i].name))
            return types[i].size;
    return 0;
}

static bool skip_values(ply_walk *walk, uint64_t count, size_t size) {
    if (count > cursor_left(&walk->body) / (walk->binary ? size : 1))
        return false;
    if (walk->binary) {
        walk->body.at += count * size;
        return true;
    }
    for (; count > 0; count--) {
        cursor_skip(&walk->body, WHITE_SPACE);
        if (cursor_left(&walk->body) == 0)
            return false;
        while (cursor_left(&walk->body) > 0 && *walk->body.at > ' ')
            walk->body.at++;
    }
    return true;
}

static bool skip_property(ply_walk *walk, ply_property property) {
    int64_t count = 1;
    const uint8_t *start = walk->body.at;
    if (property.count_size && !(walk->binary ? skip_values(walk, 1, property.count_size)
                                              : cursor_accept_count(&walk->body, &count)))
        return false;
    return skip_values(walk,
                       property.count_size && walk->binary
                           ? load_integer(start, property.count_size, walk->big_endian)
                           : (uint64_t)count,
                       property.size);
}

/* Moves past all of the current element in the body. False when the body ends first. */
static bool skip_element(ply_walk *walk) {
    if ((uint64_t)walk->count > cursor_left(&walk->body))
        return false;
    for (; walk->count > 0; walk->count--)
        for (size_t i = 0; i < walk->property_count; i++)
            if (!skip_property(walk, walk->properties[i]))
                return false;
    walk->property_count = 0;
    return true;
}

/* Gives what is wrong, or NULL. */
static const char *follow_header_line(ply_walk *walk, cursor line) {
    if (cursor_accept(&line, "format ")) {
        walk->binary = cursor_accept(&line, "binary_");
        walk->big_endian = cursor_accept(&line, "big");
    } else if (cursor_accept(&line, "property ")) {
        const size_t count_size = cursor_accept(&line, "list ") ? accept_type(&line) : 0,
                     size = accept_type(&line);
        if (size == 0 || walk->property_count == MAX_PROPERTIES)
            return "its header has a property of an unknown type, or more than 256 in one element";
        walk->properties[walk->property_count++] = (ply_property){count_size, size};
    } else if (cursor_accept(&line, "element ") || cursor_accept(&line, "end_header")) {
        if (!skip_element(walk))
            return "the file is truncated: it holds less than its header declares";
        cursor name;
        cursor_skip(&line, WHITE_SPACE);
        if (cursor_take_until(&line, ' ', &name) && !cursor_accept_count(&line, &walk->count))
            return "its header has an element with no count";
    }
    return NULL;
}

void ply_check(draft *work, file_bytes file) {
    ply_walk walk = {.body = {file.data, file.data + file.size}};
    cursor header = walk.body, line;
    bool ended = false;
    while (!ended && cursor_take_until(&walk.body, '\n', &line))
        ended = cursor_accept(&line, "end_header");
    header.end = walk.body.at;
    const char *fault = ended ? NULL : "it is truncated or not a PLY file: there is no end_header line";
    while (!fault && cursor_take_until(&header, '\n', &line))
        fault = follow_header_line(&walk, line);
    if (fault)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "%s", fault);
}

void stl_check(draft *work, file_bytes file) {
    const bool whole_binary = file.size >= STL_HEADER_SIZE &&
                              file.size - STL_HEADER_SIZE >=
                                  STL_TRIANGLE_SIZE * load_integer(file.data + STL_HEADER_SIZE - 4, 4, false);
    if (!whole_binary && !memmem(file.data, file.size, "endsolid", strlen("endsolid")))
        DRAFT_FAIL(
            work, BRUME_ERROR_INVALID,
            "the file is truncated: it has neither the triangles that it declares nor an endsolid line");
}
