#include "io/model/obj/obj.h"

#include "core/numeric.h"
#include "io/model/obj/mtl.h"
#include "io/model/obj/statement.h"
#include "io/model/polygons/polygons.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_OBJECTS = 250000, /* past which groups are merged: some programs start one for every face */
    MAX_UNKNOWN = 4,      /* statements that get a warning each */
};

/* The highest index of one kind. The format lets a face come before its vertices. */
typedef struct reach {
    uint32_t count;
    const char *place;
} reach;

typedef struct obj_reader {
    polygon_mesh mesh;
    text whole;
    mtl_library library;
    LIST(text) material_names; /* in the order of the mesh's materials, which are read last */
    text object_name, group_name, material_name;
    int32_t batch; /* NONE when one of those has changed */
    uint32_t smoothing;
    reach positions, uvs, normals;
    size_t painted; /* the vertices that #MRGB and vc lines have coloured */
    size_t unknown_count, short_faces;
    bool has_free_form;
} obj_reader;

static const color_value no_color = {{NAN, NAN, NAN, NAN}};

static void fail_at(obj_reader *reader, const statement *line, const char *fault) {
    const text shown = text_trim((text){line->keyword.at, line->rest.end});
    const bool last = text_length(text_trim((text){line->place, reader->whole.end})) <= text_length(shown) &&
                      !text_is_space(reader->whole.end[-1]);
    const bool pasted = text_skip_past(&(text){shown.at, shown.end}, text_of("\xc2\xa0"));
    DRAFT_FAIL(reader->mesh.work, BRUME_ERROR_INVALID, "line %zu: \"%.*s\" %s%s",
               text_line_number(reader->whole, line->place), TEXT_SHOWN(shown), fault,
               pasted ? "; it holds a no-break space"
               : last ? "; the file may be truncated"
                      : "");
}

/* The colours keep step with the positions, from the first on that has one. */
static void paint(obj_reader *reader, size_t vertex, const double *values, size_t count) {
    polygon_mesh *mesh = &reader->mesh;
    while (mesh->colors.count <= vertex)
        if (!POLYGONS_PUSH(mesh, colors, no_color))
            return;
    for (size_t i = 0; i < count; i++)
        mesh->colors.items[vertex].of[i] = narrow(values[i]);
}

/* A fourth number alone is a weight, for curves. */
static void read_position(obj_reader *reader, const statement *line) {
    text rest = line->rest;
    double values[9];
    const size_t count = statement_numbers(&rest, values, COUNT_OF(values));
    if (count < 3 || !statement_ends(&rest)) {
        fail_at(reader, line,
                "needs three numbers with spaces between them, and then only a weight or a colour");
        return;
    }
    if (count >= 6)
        paint(reader, reader->mesh.positions.count, values + 3, count == 7 ? 4 : 3);
    POLYGONS_PUSH(&reader->mesh, positions, dvec3_from(values));
}

static void read_vector(obj_reader *reader, const statement *line, bool is_normal) {
    text rest = line->rest;
    double values[4] = {0};
    if (statement_numbers(&rest, values, 4) < (is_normal ? 3 : 1) || !statement_ends(&rest))
        fail_at(reader, line, is_normal ? "needs three numbers" : "needs one to three numbers");
    else if (is_normal)
        POLYGONS_PUSH(&reader->mesh, normals,
                      (normal_value){{narrow(values[0]), narrow(values[1]), narrow(values[2])}});
    else
        POLYGONS_PUSH(&reader->mesh, uvs, (uv_value){{narrow(values[0]), narrow(values[1])}});
}

/* ZBrush's paint: a mask and a colour for each vertex, in hexadecimal. */
static void read_polypaint(obj_reader *reader, text digits) {
    for (; text_length(digits) >= 8; digits.at += 8) {
        char word[9] = {0};
        const unsigned long bits = strtoul(memcpy(word, digits.at, 8), NULL, 16);
        const double color[3] = {(double)(bits >> 16 & 255) / 255, (double)(bits >> 8 & 255) / 255,
                                 (double)(bits & 255) / 255};
        paint(reader, reader->painted++, color, 3);
    }
}

static int32_t find_object(obj_reader *reader) {
    polygon_mesh *mesh = &reader->mesh;
    if (mesh->objects.count >= MAX_OBJECTS)
        return MAX_OBJECTS - 1;
    char key[DRAFT_KEY_SIZE];
    const text object = reader->object_name, group = reader->group_name,
               name = text_length(object) ? object : group;
    snprintf(key, sizeof key, "object %.*s\n%.*s", (int)MIN(text_length(object), 1000), object.at,
             (int)MIN(text_length(group), 1000), group.at);
    const draft_link earlier = draft_recall(mesh->work, key);
    return earlier.known ? earlier.index
                         : draft_remember(mesh->work, key,
                                          polygons_add_object(mesh, name.at, MIN(text_length(name), 1000)));
}

static int32_t current_batch(obj_reader *reader) {
    draft *work = reader->mesh.work;
    if (reader->batch != NONE)
        return reader->batch;
    char key[DRAFT_KEY_SIZE];
    const text name = reader->material_name;
    snprintf(key, sizeof key, "usemtl %.*s", (int)MIN(text_length(name), 1000), name.at);
    draft_link material = draft_recall(work, key);
    if (!material.known)
        material.index = draft_remember(work, key, DRAFT_PUSH(work, &reader->material_names, name));
    return reader->batch = polygons_find_batch(&reader->mesh, find_object(reader), material.index);
}

/* An index counts from 1, or back from the last so far. ABSENT for none, 0, or one before the first. */
static uint32_t take_index(text *rest, size_t so_far, reach *highest, const char *place) {
    const bool negative = rest->at < rest->end && *rest->at == '-';
    rest->at += negative || (rest->at < rest->end && *rest->at == '+');
    uint64_t number = 0;
    const char *at = rest->at; /* a copy, which the compiler may keep in a register */
    for (; at < rest->end && (unsigned)(*at - '0') < 10; at++)
        number = MIN(number * 10 + (uint64_t)(*at - '0'), ABSENT - 1);
    if (at < rest->end && *at == '.') /* as from an array of floats */
        for (at++; at < rest->end && *at == '0';)
            at++;
    rest->at = at;
    if (number == 0 || (negative && number > so_far))
        return ABSENT;
    if (!negative && number > highest->count)
        *highest = (reach){(uint32_t)number, place};
    return (uint32_t)(negative ? so_far - number : number - 1);
}

static bool take_slash(text *rest) {
    return rest->at < rest->end && *rest->at == '/' && rest->at++;
}

static bool take_corner(obj_reader *reader, const statement *line, text *rest, corner *next) {
    const polygon_mesh *mesh = &reader->mesh;
    const char *start = rest->at;
    *next = (corner){take_index(rest, mesh->positions.count, &reader->positions, line->place), ABSENT, ABSENT,
                     ABSENT};
    if (take_slash(rest))
        next->uv = take_index(rest, mesh->uvs.count, &reader->uvs, line->place);
    if (take_slash(rest))
        next->normal = take_index(rest, mesh->normals.count, &reader->normals, line->place);
    if (take_slash(rest)) /* a few programs add a fourth */
        take_index(rest, 0, &(reach){0}, NULL);
    rest->at += rest->at > start && rest->at < rest->end && *rest->at == ',';
    if (rest->at == start || (rest->at < rest->end && !text_is_space(*rest->at) && *rest->at != '#'))
        fail_at(reader, line, "needs whole numbers with spaces between them, such as 1, 1/2, 1//3 or 1/2/3");
    else if (next->position == ABSENT)
        fail_at(reader, line, "has an index that is out of range: they count from 1, or back from -1");
    return draft_ok(mesh->work);
}

/* `span` is 1 for points, 2 for a line through the corners, and 0 for a face. */
static void read_element(obj_reader *reader, const statement *line, size_t span) {
    polygon_mesh *mesh = &reader->mesh;
    const int32_t batch = current_batch(reader);
    text rest = line->rest;
    size_t count = 0;
    for (corner next; !statement_ends(&rest) && take_corner(reader, line, &rest, &next);) {
        POLYGONS_PUSH(mesh, corners, next);
        if (++count >= span && span > 0)
            polygons_close(mesh, span, batch, 0);
    }
    if (span == 0 && count >= 3)
        polygons_close(mesh, count, batch, reader->smoothing);
    else if (span == 0 && reader->short_faces++ == 0)
        draft_warn(mesh->work, "faces of fewer than three corners are left out, first on line %zu",
                   text_line_number(reader->whole, line->place));
}

static void read_smoothing(obj_reader *reader, text rest) {
    double group = 0;
    if (!text_take_number(&rest, &group))
        group = text_is(text_take_word(&rest), "on");
    reader->smoothing = (uint32_t)CLAMP(group, 0, UINT32_MAX);
}

static void read_rare(obj_reader *reader, const statement *line) {
    draft *work = reader->mesh.work;
    const text word = line->keyword;
    double color[4];
    if (text_is(word, "mtllib")) {
        mtl_open(work, &reader->library, line->rest);
    } else if (text_is(word, "vc")) {
        const size_t count = statement_numbers(&(text){line->rest.at, line->rest.end}, color, 4);
        paint(reader, reader->painted++, color, count);
    } else if (text_is_any(word, "curv curv2 surf bsp bzp cdc cdp")) {
        reader->has_free_form = true;
    } else if (!text_is_any(word, "vp cstype deg bmat step parm trim hole scrv sp end con mg ctech stech res "
                                  "bevel c_interp d_interp lod shadow_obj trace_obj vw") &&
               reader->unknown_count < MAX_UNKNOWN) {
        char key[80];
        snprintf(key, sizeof key, "unknown %.*s", TEXT_SHOWN(word));
        if (draft_recall(work, key).known)
            return;
        draft_remember(work, key, (int32_t)reader->unknown_count++);
        draft_warn(work, "line %zu is left out, and any like it: \"%.*s\" is not a statement that is read",
                   text_line_number(reader->whole, line->place), TEXT_SHOWN(word));
    }
}

static void set_name(obj_reader *reader, text *name, const statement *line) {
    *name = statement_name(line->rest);
    reader->batch = NONE;
}

static void read_statement(obj_reader *reader, const statement *line) {
    const text word = line->keyword;
    if (text_is(word, "v"))
        read_position(reader, line);
    else if (text_is(word, "f") || text_is(word, "fo"))
        read_element(reader, line, 0);
    else if (text_is(word, "vt") || text_is(word, "vn"))
        read_vector(reader, line, text_is(word, "vn"));
    else if (text_is(word, "l") || text_is(word, "p"))
        read_element(reader, line, text_is(word, "l") ? 2 : 1);
    else if (text_is(word, "o") || text_is(word, "g"))
        set_name(reader, text_is(word, "o") ? &reader->object_name : &reader->group_name, line);
    else if (text_is(word, "usemtl"))
        set_name(reader, &reader->material_name, line);
    else if (text_is(word, "s"))
        read_smoothing(reader, line->rest);
    else if (text_is(word, "#mrgb"))
        read_polypaint(reader, text_trim(line->rest));
    else if (*word.at != '#')
        read_rare(reader, line);
}

/* Exporters write 1/1/1 even with no UVs or normals at all, and then nothing is lost. */
static void check_reach(const obj_reader *reader, reach highest, size_t count, const char *what) {
    if (highest.count > count && count > 0)
        draft_warn(reader->mesh.work,
                   "line %zu: index %u is out of range, as there are %zu %s; such faces go without",
                   text_line_number(reader->whole, highest.place), highest.count, count, what);
}

static void resolve_corners(obj_reader *reader) {
    polygon_mesh *mesh = &reader->mesh;
    if (reader->positions.count > mesh->positions.count)
        DRAFT_FAIL(mesh->work, BRUME_ERROR_INVALID,
                   "line %zu: index %u is out of range, as there are %zu vertices",
                   text_line_number(reader->whole, reader->positions.place), reader->positions.count,
                   mesh->positions.count);
    check_reach(reader, reader->uvs, mesh->uvs.count, "UVs");
    check_reach(reader, reader->normals, mesh->normals.count, "normals");
    for (size_t i = 0; i < mesh->corners.count; i++) {
        corner *at = &mesh->corners.items[i];
        at->uv = at->uv < mesh->uvs.count ? at->uv : ABSENT;
        at->normal = at->normal < mesh->normals.count ? at->normal : ABSENT;
        if (at->position < mesh->colors.count && !isnan(mesh->colors.items[at->position].of[0]))
            at->color = at->position;
    }
    polygons_scale_colors(mesh, 0, false);
}

static void read_materials(obj_reader *reader) {
    draft *work = reader->mesh.work;
    const text *names = reader->material_names.items;
    const size_t count = reader->material_names.count;
    if (count > 1 || (count == 1 && text_length(names[0]) > 0))
        mtl_open_namesake(work, &reader->library);
    for (size_t i = 0; i < count && draft_ok(work); i++) {
        /* Scanners may leave out usemtl where the library has the one material. */
        const bool implied = count == 1 && text_length(names[0]) == 0 && reader->library.entries.count == 1;
        const draft_material material = implied ? mtl_read_entry(work, reader->library.entries.items, "")
                                                : mtl_material(work, &reader->library, names[i]);
        polygons_add_material(&reader->mesh, &material);
    }
}

void obj_read(draft *work, file_bytes file) {
    const text none = text_of("");
    obj_reader reader = {.mesh.work = work,
                         .whole = text_of_file(file),
                         .object_name = none,
                         .group_name = none,
                         .material_name = none,
                         .batch = NONE};
    if (bytes_start_with(file.data, file.size,
                         "\x7f"
                         "ELF") ||
        memchr(file.data, 0, MIN(file.size, 16)))
        DRAFT_FAIL(
            work, BRUME_ERROR_INVALID,
            "it is not text, so it is not a Wavefront OBJ file; a compiler's output has the same extension");
    text rest = reader.whole;
    for (statement line; statement_take(work, &rest, &line);)
        read_statement(&reader, &line);
    if (reader.has_free_form && reader.mesh.polygons.count == 0)
        DRAFT_FAIL(
            work, BRUME_ERROR_UNSUPPORTED,
            "it holds only free-form curves or surfaces, which are not supported; export it as polygons");
    if (reader.has_free_form)
        draft_warn(work, "its free-form curves and surfaces are left out; export them as polygons");
    if (reader.mesh.polygons.count == 0)
        polygons_add_cloud(&reader.mesh, current_batch(&reader));
    resolve_corners(&reader);
    read_materials(&reader);
    polygons_finish(&reader.mesh);
    free(reader.library.entries.items);
    free(reader.material_names.items);
}
