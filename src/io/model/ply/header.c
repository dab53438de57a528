#include "io/model/ply/header.h"

#include "core/numeric.h"

#include <stdlib.h>

static ply_type find_type(text word) {
    static const char *const names[] = {
        [PLY_INT8] = "char int8",       [PLY_UINT8] = "uchar uint8", [PLY_INT16] = "short int16",
        [PLY_UINT16] = "ushort uint16", [PLY_INT32] = "int int32",   [PLY_UINT32] = "uint uint32",
        [PLY_INT64] = "int64",          [PLY_UINT64] = "uint64",     [PLY_FLOAT] = "float float32",
        [PLY_DOUBLE] = "double float64"};
    for (ply_type type = PLY_INT8; type < COUNT_OF(names); type++)
        if (text_is_any(word, names[type]))
            return type;
    return PLY_NO_TYPE;
}

static ply_role find_role(text name, bool is_list) {
    static const char *const names[ROLE_UNUSED] = {
        [ROLE_X] = "x",
        [ROLE_Y] = "y",
        [ROLE_Z] = "z",
        [ROLE_NORMAL_X] = "nx normal_x",
        [ROLE_NORMAL_Y] = "ny normal_y",
        [ROLE_NORMAL_Z] = "nz normal_z",
        [ROLE_RED] = "red r diffuse_red",
        [ROLE_GREEN] = "green g diffuse_green",
        [ROLE_BLUE] = "blue b diffuse_blue",
        [ROLE_ALPHA] = "alpha a diffuse_alpha",
        [ROLE_PACKED_COLOR] = "rgb rgba",
        [ROLE_SPLAT_RED] = "f_dc_0",
        [ROLE_SPLAT_GREEN] = "f_dc_1",
        [ROLE_SPLAT_BLUE] = "f_dc_2",
        [ROLE_U] = "s u texture_u texture_s",
        [ROLE_V] = "t v texture_v texture_t",
        [ROLE_TEXTURE] = "texnumber tx",
        [ROLE_MATERIAL] = "material_index",
        [ROLE_FACE] = "tn",
        [ROLE_START] = "vertex1",
        [ROLE_END] = "vertex2",
        [ROLE_INDICES] = "vertex_indices vertex_index",
        [ROLE_UV_INDICES] = "texture_vertex_indices",
        [ROLE_CORNER_UVS] = "texcoord texcoords",
        [ROLE_CORNER_COLORS] = "color",
    };
    for (ply_role role = is_list ? ROLE_INDICES : 0; role < (is_list ? ROLE_UNUSED : ROLE_INDICES); role++)
        if (text_is_any(name, names[role]))
            return role;
    return ROLE_UNUSED;
}

/* These give what is wrong, or NULL. */

static const char *read_property(draft *work, ply_header *header, text rest) {
    if (header->elements.count == 0)
        return "comes before any element";
    ply_element *element = &header->elements.items[header->elements.count - 1];
    const text first = text_take_word(&rest);
    const bool is_list = text_is(first, "list");
    ply_property property = {.count_type = is_list ? find_type(text_take_word(&rest)) : PLY_NO_TYPE};
    property.type = find_type(is_list ? text_take_word(&rest) : first);
    if (!property.type || (is_list && !property.count_type))
        return "has a type that PLY does not define";
    property.role = find_role(text_take_word(&rest), is_list);
    if (element->types[property.role])
        property.role = ROLE_UNUSED;
    element->types[property.role] = property.type;
    element->property_count++;
    DRAFT_PUSH(work, &header->properties, property);
    return NULL;
}

static const char *read_element(draft *work, ply_header *header, text rest) {
    ply_element element = {.name = text_take_word(&rest), .first_property = header->properties.count};
    double count = 0;
    if (!text_take_number(&rest, &count) || !(count >= 0 && count <= 1e15) || count != floor(count))
        return "needs a name and a count";
    element.count = (size_t)count;
    DRAFT_PUSH(work, &header->elements, element);
    return NULL;
}

/* MeshLab and others name textures in comments. */
static void read_comment(draft *work, ply_header *header, text rest) {
    if (!text_is_any(text_take_word(&rest), "texturefile texturefile: texture_file"))
        return;
    rest = text_trim(rest);
    const bool quoted = text_length(rest) >= 2 && *rest.at == '"' && rest.end[-1] == '"';
    DRAFT_PUSH(work, &header->textures, (text){rest.at + quoted, rest.end - quoted});
}

static const char *read_line(draft *work, ply_header *header, text line, bool *has_format) {
    const text keyword = text_take_word(&line);
    if (text_is(keyword, "property"))
        return read_property(work, header, line);
    if (text_is(keyword, "element"))
        return read_element(work, header, line);
    if (text_is(keyword, "format")) {
        const text format = text_take_word(&line);
        header->big_endian = text_is(format, "binary_big_endian");
        header->binary = header->big_endian || text_is(format, "binary_little_endian");
        *has_format = true;
        return header->binary || text_is(format, "ascii") ? NULL : "is not a format that PLY defines";
    }
    if (text_take_number(&(text){keyword.at, keyword.end}, &(double){0}))
        return "comes before end_header";
    read_comment(work, header, line); /* some programs leave out the word "comment" */
    return NULL;
}

/* Binary data may well start with a line feed, so exactly one line end is skipped. */
static text skip_line_end(text rest, bool lone_returns) {
    if (rest.at < rest.end && *rest.at++ == '\r' && !lone_returns && rest.at < rest.end && *rest.at == '\n')
        rest.at++;
    return rest;
}

ply_header ply_header_read(draft *work, text whole) {
    ply_header header = {0};
    text rest = whole, line;
    if (!text_take_line(&rest, &line) || !text_is(text_take_word(&line), "ply"))
        DRAFT_FAIL(work, BRUME_ERROR_INVALID,
                   "it does not start with \"ply\", so it is truncated or not a PLY file");
    const bool lone_returns = text_length(rest) >= 2 && rest.at[0] == '\r' && rest.at[1] != '\n';
    bool has_format = false;
    while (draft_ok(work) && text_take_line(&rest, &line)) {
        if (text_is(text_take_word(&(text){line.at, line.end}), "end_header")) {
            if (!has_format)
                DRAFT_FAIL(work, BRUME_ERROR_INVALID, "its header has no format line");
            header.body = skip_line_end(rest, lone_returns);
            return header;
        }
        const char *fault = read_line(work, &header, line, &has_format);
        if (fault && rest.at < rest.end)
            DRAFT_FAIL(work, BRUME_ERROR_INVALID, "line %zu: \"%.*s\" %s", text_line_number(whole, line.at),
                       TEXT_SHOWN(line), fault);
    }
    DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the file is truncated: it has no end_header line");
    return header;
}

void ply_header_release(ply_header *header) {
    free(header->elements.items);
    free(header->properties.items);
    free(header->textures.items);
}
