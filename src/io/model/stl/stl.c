#include "io/model/stl/stl.h"

#include "core/numeric.h"
#include "io/model/hash.h"
#include "io/model/phong.h"
#include "io/model/polygons/polygons.h"
#include "io/model/text.h"

#include <stdlib.h>

enum {
    COLOR_FLAG = 0x8000,
    RECENT_POSITIONS = 1 << 15, /* few enough to stay in the cache */
};

typedef struct stl_reader {
    polygon_mesh mesh;
    /* An STL repeats each position for every facet. This finds most of them again, which is all that speed
     * asks: one more than an index, or 0. */
    uint32_t *recent, recent_size;
    int32_t batch;
    uint32_t color;
} stl_reader;

static void add_corner(stl_reader *reader, dvec3 point) {
    polygon_mesh *mesh = &reader->mesh;
    uint32_t *link = &reader->recent[hash_place(hash_point(0, point), reader->recent_size)];
    const dvec3 *known = *link ? &mesh->positions.items[*link - 1] : NULL;
    if (!known || known->x != point.x || known->y != point.y || known->z != point.z) {
        if (!POLYGONS_PUSH(mesh, positions, point))
            return;
        *link = (uint32_t)mesh->positions.count;
    }
    POLYGONS_PUSH(mesh, corners, (corner){*link - 1, ABSENT, ABSENT, reader->color});
}

static void start_solid(stl_reader *reader, text name) {
    polygon_mesh *mesh = &reader->mesh;
    const polygon_batch batch = {polygons_add_object(mesh, name.at, text_length(name)), 0};
    reader->batch = DRAFT_PUSH(mesh->work, &mesh->batches, batch);
    reader->color = ABSENT;
}

static void set_color(stl_reader *reader, float red, float green, float blue) {
    const color_value color = {
        {CLAMP(red, 0.0f, 1.0f), CLAMP(green, 0.0f, 1.0f), CLAMP(blue, 0.0f, 1.0f), 1}};
    reader->color = (uint32_t)DRAFT_PUSH(reader->mesh.work, &reader->mesh.colors, color);
}

/* VisCAM and MeshLab flag a facet that has a colour, and put blue in the low bits. Magics names a colour in
 * the header, flags a facet that takes that one, and puts red in the low bits. */
static void choose_color(stl_reader *reader, uint32_t bits, const uint8_t *magics) {
    const float low = (float)(bits & 31) / 31, middle = (float)(bits >> 5 & 31) / 31,
                high = (float)(bits >> 10 & 31) / 31;
    if (magics && bits & COLOR_FLAG)
        set_color(reader, magics[0] / 255.0f, magics[1] / 255.0f, magics[2] / 255.0f);
    else if (magics)
        set_color(reader, low, middle, high);
    else if (bits & COLOR_FLAG && bits != UINT16_MAX)
        set_color(reader, high, middle, low);
    else
        reader->color = ABSENT;
}

static uint32_t facet_bits(const uint8_t *facets, size_t index) {
    return stream_integer(facets + (index + 1) * STL_FACET_SIZE - 2, STREAM_UINT16, 0);
}

static size_t count_facets(draft *work, file_bytes file) {
    const uint64_t declared = stl_binary_size(file);
    if (declared > file.size) {
        DRAFT_FAIL(work, BRUME_ERROR_INVALID,
                   "the file is truncated: it has %zu bytes of the %llu that a binary STL "
                   "with its header takes",
                   file.size, (unsigned long long)declared);
        return 0;
    }
    const size_t count = (size_t)(declared - STL_HEADER_SIZE) / STL_FACET_SIZE;
    const text extra =
        text_trim((text){(const char *)file.data + declared, (const char *)file.data + file.size});
    if (count == 0) /* a program that writes to a pipe cannot go back to fill it in */
        return (file.size - STL_HEADER_SIZE) / STL_FACET_SIZE;
    if (text_length(extra) >= STL_FACET_SIZE / 2 && file.size - declared >= STL_FACET_SIZE)
        draft_warn(work, "%zu bytes after the %zu facets that it declares are left out",
                   file.size - (size_t)declared, count);
    return count;
}

static void read_binary(stl_reader *reader, file_bytes file) {
    polygon_mesh *mesh = &reader->mesh;
    const size_t count = count_facets(mesh->work, file);
    if (count == 0)
        return;
    const uint8_t *facets = file.data + STL_HEADER_SIZE, *mark = memmem(file.data, 70 + 6, "COLOR=", 6),
                  *magics = mark ? mark + 6 : NULL;
    bool all_zero = true; /* which is no colour, and not black */
    for (size_t i = 0; i < count && all_zero; i++)
        all_zero = facet_bits(facets, i) == 0;
    start_solid(reader, text_of(""));
    for (size_t i = 0; i < count && draft_ok(mesh->work); i++) {
        if (i == 0 || facet_bits(facets, i) != facet_bits(facets, i - 1))
            choose_color(reader, all_zero && magics ? COLOR_FLAG : facet_bits(facets, i), magics);
        float points[3][3];
        memcpy(points, facets + i * STL_FACET_SIZE + sizeof points[0], sizeof points);
        for (int k = 0; k < 3; k++)
            add_corner(reader, dvec3_from_floats(points[k]));
        polygons_close(mesh, 3, reader->batch, 0);
    }
}

static bool take_point(text *rest, dvec3 *point) {
    return text_take_number(rest, &point->x) && text_take_number(rest, &point->y) &&
           text_take_number(rest, &point->z);
}

/* The rest of the line. Some files are all one line, so the first facet ends it too. */
static text take_name(text *rest) {
    text line = {rest->at, rest->at};
    while (line.end < rest->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    const char *facet = memmem(line.at, text_length(line), " facet normal ", strlen(" facet normal "));
    rest->at = line.end = facet ? facet : line.end;
    return text_trim(line);
}

/* Follows one keyword. Gives what is wrong, or NULL. */
static const char *follow_word(stl_reader *reader, text word, text *rest, size_t *corners) {
    dvec3 point;
    if (text_is(word, "vertex")) {
        if (!take_point(rest, &point))
            return "needs three numbers";
        add_corner(reader, point);
        ++*corners;
    } else if (text_is(word, "endloop") || text_is(word, "endfacet")) {
        if (*corners > 0 && *corners < 3)
            return "ends a facet of fewer than three vertices";
        if (*corners > 0)
            polygons_close(&reader->mesh, *corners, reader->batch, 0);
        *corners = 0;
    } else if (text_is(word, "normal")) { /* which only repeats the winding, and is often wrong */
        for (int i = 0; i < 3; i++)
            text_take_number(rest, &point.x);
    } else if (text_is(word, "color") && take_point(rest, &point)) {
        set_color(reader, (float)CLAMP(point.x, 0, 1), (float)CLAMP(point.y, 0, 1),
                  (float)CLAMP(point.z, 0, 1));
    } else if (!text_is(word, "facet") && !text_is(word, "outer") && !text_is(word, "loop")) {
        return "is not a word of STL";
    }
    return NULL;
}

static void read_text(stl_reader *reader, text whole) {
    draft *work = reader->mesh.work;
    text rest = whole;
    size_t corners = 0;
    bool open = false;
    for (text word; draft_ok(work) && text_length(word = text_take_word(&rest)) > 0;) {
        const char *fault = NULL;
        if (text_is(word, "end")) /* as in "end solid" and "end loop" */
            word = text_is(text_take_word(&rest), "solid") ? text_of("endsolid") : text_of("endloop");
        if (text_is(word, "solid") || text_is(word, "endsolid")) {
            open = text_is(word, "solid");
            const text name = take_name(&rest);
            if (open)
                start_solid(reader, name);
        } else if (!open) {
            draft_warn(work, "what follows endsolid, from line %zu, is left out",
                       text_line_number(whole, rest.at));
            break;
        } else {
            fault = follow_word(reader, word, &rest, &corners);
        }
        if (fault && text_length(text_trim(rest)) > 0)
            DRAFT_FAIL(work, BRUME_ERROR_INVALID, "line %zu: \"%.*s\" %s", text_line_number(whole, rest.at),
                       TEXT_SHOWN(word), fault);
    }
    if (open)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the file is truncated: it has no endsolid line");
}

/* Many binary files start with "solid" too, but their count of facets has a zero byte. */
static bool is_text(file_bytes file) {
    text rest = text_of_file(file);
    return text_is(text_take_word(&rest), "solid") && stl_binary_size(file) != file.size &&
           (file.size < STL_HEADER_SIZE || file.data[STL_HEADER_SIZE - 1] > 8);
}

void stl_read(draft *work, file_bytes file) {
    stl_reader reader = {.mesh.work = work,
                         .recent_size = (uint32_t)MIN(file.size / 16 + 1, RECENT_POSITIONS)};
    reader.recent = draft_scratch(work, reader.recent_size, sizeof *reader.recent);
    const phong_material plain = phong_defaults();
    const draft_material material = phong_convert(work, &plain);
    polygons_add_material(&reader.mesh, &material);
    if (is_text(file))
        read_text(&reader, text_of_file(file));
    else if (!memchr(file.data, 0, file.size))
        DRAFT_FAIL(work, BRUME_ERROR_INVALID,
                   "it is text that does not start with \"solid\", so it is not an STL file");
    else
        read_binary(&reader, file);
    polygons_finish(&reader.mesh);
}
