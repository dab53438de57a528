#include "io/model/ply/ply.h"

#include "core/numeric.h"
#include "io/model/phong.h"
#include "io/model/ply/rows.h"
#include "io/model/polygons/polygons.h"
#include "io/model/search.h"

#include <stdio.h>

#define SPLAT_BASIS 0.28209479177387814 /* the spherical harmonic of degree 0 */

enum {
    NO_TEXTURE = 0, /* the first batch and material; those of the textures follow */
};

/* Where the rows of one element went in one of the mesh's lists. */
typedef struct row_range {
    uint32_t first, count;
} row_range;

typedef struct ply_reader {
    polygon_mesh mesh;
    ply_header header;
    ply_rows rows;
    const ply_element *element;
    size_t row;
    const ply_element *vertices;
    row_range vertex_uvs, vertex_colors, listed_uvs, material_colors;
    size_t short_faces;
} ply_reader;

static bool has(const ply_element *element, ply_role role) {
    return element->types[role] != PLY_NO_TYPE;
}

static bool is_named(const ply_element *element, const char *names) {
    return text_is_any(element->name, names);
}

static bool has_color(const ply_element *element) {
    return (has(element, ROLE_RED) && has(element, ROLE_GREEN) && has(element, ROLE_BLUE)) ||
           has(element, ROLE_PACKED_COLOR) || has(element, ROLE_SPLAT_RED);
}

/* A signed byte is a slip for an unsigned one. */
static float color_number(const ply_reader *reader, ply_role role) {
    const double value = reader->rows.values[role];
    return narrow(reader->element->types[role] == PLY_INT8 && value < 0 ? value + 256 : value);
}

/* Appends the row's colour, and gives its index. */
static uint32_t add_color(ply_reader *reader) {
    const double *values = reader->rows.values, packed = values[ROLE_PACKED_COLOR];
    color_value color = {
        {0, 0, 0, has(reader->element, ROLE_ALPHA) ? color_number(reader, ROLE_ALPHA) : NAN}};
    for (ply_role i = 0; i < 3; i++)
        if (has(reader->element, ROLE_RED))
            color.of[i] = color_number(reader, ROLE_RED + i);
        else if (has(reader->element, ROLE_PACKED_COLOR))
            color.of[i] = (float)((uint64_t)(int64_t)(isnan(packed) ? 0 : packed) >> (16 - 8 * i) & 255);
        else
            color.of[i] = (float)CLAMP(0.5 + SPLAT_BASIS * values[ROLE_SPLAT_RED + i], 0, 1);
    return (uint32_t)DRAFT_PUSH(reader->mesh.work, &reader->mesh.colors, color);
}

static uint32_t add_uv(ply_reader *reader, const double uv[2]) {
    return (uint32_t)DRAFT_PUSH(reader->mesh.work, &reader->mesh.uvs,
                                (uv_value){{narrow(uv[0]), narrow(uv[1])}});
}

static void read_vertex(ply_reader *reader) {
    const double *values = reader->rows.values, *normal = values + ROLE_NORMAL_X;
    POLYGONS_PUSH(&reader->mesh, positions, dvec3_from(values + ROLE_X));
    if (has(reader->element, ROLE_NORMAL_X))
        POLYGONS_PUSH(&reader->mesh, normals,
                      (normal_value){{narrow(normal[0]), narrow(normal[1]), narrow(normal[2])}});
    if (reader->vertex_colors.count > 0)
        add_color(reader);
    if (reader->vertex_uvs.count > 0)
        add_uv(reader, values + ROLE_U);
}

static uint32_t check_index(const ply_reader *reader, double index, size_t count, const char *what) {
    if (index >= 0 && index < (double)count && index == (uint32_t)index)
        return (uint32_t)index;
    DRAFT_FAIL(reader->mesh.work, BRUME_ERROR_INVALID,
               "%.*s %zu: index %.15g is out of range, as there are %zu %s",
               TEXT_SHOWN(reader->element->name), reader->row, index, count, what);
    return 0;
}

/* What a face says of its corners wins over what their vertices say. Those are filled in last, since the
 * vertices may come after the faces. */
static void add_corner(ply_reader *reader, double vertex, uint32_t uv, uint32_t color) {
    const uint32_t position = check_index(reader, vertex, reader->vertices->count, "vertices");
    POLYGONS_PUSH(&reader->mesh, corners, (corner){position, uv, ABSENT, color});
}

static uint32_t add_row_color(ply_reader *reader) {
    const double material = reader->rows.values[ROLE_MATERIAL];
    if (has_color(reader->element))
        return add_color(reader);
    return has(reader->element, ROLE_MATERIAL) && material >= 0 && material < reader->material_colors.count
               ? reader->material_colors.first + (uint32_t)material
               : ABSENT;
}

/* MeshLab gives a face with no texture the number -1. */
static int32_t row_batch(const ply_reader *reader) {
    const double texture = reader->rows.values[ROLE_TEXTURE];
    if (texture > 0 && texture >= (double)reader->header.textures.count)
        draft_warn(reader->mesh.work, "texture %g is left out: no TextureFile comment names it", texture);
    return texture >= 0 && texture < (double)reader->header.textures.count ? (int32_t)texture + 1
                                                                           : NO_TEXTURE;
}

static uint32_t corner_uv(ply_reader *reader, size_t index, size_t count) {
    const ply_list *uvs = &reader->rows.lists[ROLE_CORNER_UVS],
                   *indices = &reader->rows.lists[ROLE_UV_INDICES];
    if (uvs->count == 2 * count)
        return add_uv(reader, uvs->items + 2 * index);
    if (indices->count == count)
        return reader->listed_uvs.first +
               check_index(reader, indices->items[index], reader->listed_uvs.count, "UVs");
    return ABSENT;
}

static void read_face(ply_reader *reader) {
    const ply_list *indices = &reader->rows.lists[ROLE_INDICES],
                   *colors = &reader->rows.lists[ROLE_CORNER_COLORS];
    if (indices->count < 2) {
        reader->short_faces++;
        return;
    }
    uint32_t color = add_row_color(reader);
    for (size_t i = 0; i < indices->count; i++) {
        if (colors->count == 3 * indices->count) {
            const double *own = colors->items + 3 * i;
            color =
                (uint32_t)DRAFT_PUSH(reader->mesh.work, &reader->mesh.colors,
                                     (color_value){{narrow(own[0]), narrow(own[1]), narrow(own[2]), NAN}});
        }
        add_corner(reader, indices->items[i], corner_uv(reader, i, indices->count), color);
    }
    polygons_close(&reader->mesh, indices->count, row_batch(reader), 0);
}

/* An index of -1 starts a new strip. */
static void read_strips(ply_reader *reader) {
    const ply_list *indices = &reader->rows.lists[ROLE_INDICES];
    const uint32_t color = add_row_color(reader);
    for (size_t i = 0, length = 0; i < indices->count && draft_ok(reader->mesh.work); i++) {
        length = indices->items[i] == -1 ? 0 : length + 1;
        if (length < 3)
            continue;
        add_corner(reader, indices->items[i - 1 - length % 2], ABSENT, color);
        add_corner(reader, indices->items[i - 2 + length % 2], ABSENT, color);
        add_corner(reader, indices->items[i], ABSENT, color);
        polygons_close(&reader->mesh, 3, row_batch(reader), 0);
    }
}

static void read_edge(ply_reader *reader) {
    const uint32_t color = add_row_color(reader);
    add_corner(reader, reader->rows.values[ROLE_START], ABSENT, color);
    add_corner(reader, reader->rows.values[ROLE_END], ABSENT, color);
    polygons_close(&reader->mesh, 2, NO_TEXTURE, 0);
}

static void read_listed_uv(ply_reader *reader) {
    add_uv(reader, reader->rows.values + ROLE_U);
}

/* Artec lists the UVs of faces apart from them. */
static void read_face_uvs(ply_reader *reader) {
    const double index = reader->rows.values[ROLE_FACE];
    const uint32_t checked =
        check_index(reader, has(reader->element, ROLE_FACE) ? index : (double)reader->row,
                    reader->mesh.polygons.count, "faces");
    if (!draft_ok(reader->mesh.work))
        return;
    polygon *face = &reader->mesh.polygons.items[checked];
    if (reader->rows.lists[ROLE_UV_INDICES].count != face->count)
        return;
    face->batch = row_batch(reader);
    for (size_t i = 0; i < face->count; i++)
        reader->mesh.corners.items[face->first + i].uv = corner_uv(reader, i, face->count);
}

static void read_material(ply_reader *reader) {
    add_color(reader);
}

static void skip_row(ply_reader *reader) {
    (void)reader;
}

static const ply_element *find_element(const ply_header *header, const char *names) {
    for (size_t i = 0; i < header->elements.count; i++)
        if (is_named(&header->elements.items[i], names) && header->elements.items[i].count > 0)
            return &header->elements.items[i];
    return NULL;
}

typedef void row_reader(ply_reader *reader);

static row_reader *choose_reader(ply_reader *reader, const ply_element *element) {
    const row_range uvs = {(uint32_t)reader->mesh.uvs.count, (uint32_t)element->count},
                    colors = {(uint32_t)reader->mesh.colors.count, (uint32_t)element->count};
    if (element == reader->vertices) {
        reader->vertex_uvs = has(element, ROLE_U) && has(element, ROLE_V) ? uvs : (row_range){0};
        reader->vertex_colors = has_color(element) ? colors : (row_range){0};
        return read_vertex;
    }
    if (is_named(element, "material") && has_color(element)) {
        reader->material_colors = colors;
        return read_material;
    }
    if (is_named(element, "multi_texture_vertex")) {
        reader->listed_uvs = uvs;
        return read_listed_uv;
    }
    if (is_named(element, "multi_texture_face"))
        return read_face_uvs;
    if (has(element, ROLE_INDICES) && is_named(element, "face faces polygon edge tristrips"))
        return is_named(element, "tristrips") ? read_strips : read_face;
    if (is_named(element, "edge") && has(element, ROLE_START) && has(element, ROLE_END))
        return read_edge;
    if (element->count > 0 && !is_named(element, "camera range_grid material"))
        draft_warn(reader->mesh.work,
                   "the element \"%.*s\" is left out: its name or its properties are not known",
                   TEXT_SHOWN(element->name));
    return skip_row;
}

static void read_element(ply_reader *reader, const ply_element *element) {
    if (!ply_rows_start(&reader->rows, element))
        return;
    reader->element = element;
    row_reader *read_row = choose_reader(reader, element);
    const size_t first_color = reader->mesh.colors.count;
    for (reader->row = 0; reader->row < element->count && ply_rows_take(&reader->rows, element, reader->row);
         reader->row++)
        read_row(reader);
    const ply_type type = element->types[has(element, ROLE_CORNER_COLORS) ? ROLE_CORNER_COLORS : ROLE_RED];
    polygons_scale_colors(&reader->mesh, first_color,
                          type ? type < PLY_FLOAT : has(element, ROLE_PACKED_COLOR));
}

static bool is_uniform(const polygon_mesh *mesh, size_t first, size_t end) {
    for (size_t i = first + 1; i < end; i++)
        for (int channel = 0; channel < 3; channel++)
            if (mesh->colors.items[i].of[channel] != mesh->colors.items[first].of[channel])
                return false;
    return true;
}

/* MeshLab writes colours on both vertices and faces if asked, with one kind left all white or grey. */
static void complete_corners(ply_reader *reader) {
    polygon_mesh *mesh = &reader->mesh;
    const row_range colors = reader->vertex_colors, uvs = reader->vertex_uvs;
    const bool vertices_win = colors.count > 0 && colors.count < mesh->colors.count &&
                              !is_uniform(mesh, colors.first, colors.first + colors.count);
    for (size_t i = 0; i < mesh->corners.count; i++) {
        corner *at = &mesh->corners.items[i];
        if (at->uv == ABSENT && uvs.count > 0)
            at->uv = uvs.first + at->position;
        if ((at->color == ABSENT || vertices_win) && colors.count > 0)
            at->color = colors.first + at->position;
        if (mesh->normals.count > 0)
            at->normal = at->position;
    }
    if (vertices_win && !is_uniform(mesh, colors.first + colors.count, mesh->colors.count))
        draft_warn(mesh->work, "the colours of its faces are left out, for those of its vertices");
}

static void add_materials(ply_reader *reader) {
    polygon_mesh *mesh = &reader->mesh;
    const int32_t object = polygons_add_object(mesh, "", 0);
    for (size_t i = 0; i <= reader->header.textures.count && draft_ok(mesh->work); i++) {
        phong_material source = phong_defaults();
        if (i != NO_TEXTURE) {
            const text name = reader->header.textures.items[i - 1];
            char written[1024];
            snprintf(written, sizeof written, "%.*s", (int)MIN(text_length(name), sizeof written), name.at);
            source.name = draft_keep_name(mesh->work, written, strlen(written));
            source.maps[PHONG_DIFFUSE].layer.image = search_image(mesh->work, "", written);
            source.maps[PHONG_OPACITY].named = true; /* by the texture's alpha, as in MeshLab */
        }
        const draft_material material = phong_convert(mesh->work, &source);
        DRAFT_PUSH(mesh->work, &mesh->batches,
                   (polygon_batch){object, polygons_add_material(mesh, &material)});
    }
}

static void find_vertices(ply_reader *reader) {
    draft *work = reader->mesh.work;
    const ply_element *vertices = reader->vertices = find_element(&reader->header, "vertex vertices point");
    if (!vertices)
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "the file holds no geometry, as it declares no vertices");
    else if (find_element(&reader->header, "chunk"))
        DRAFT_FAIL(work, BRUME_ERROR_UNSUPPORTED, "compressed Gaussian splats are not supported");
    else if (!ply_rows_start(&reader->rows, vertices) || !has(vertices, ROLE_X) || !has(vertices, ROLE_Y))
        DRAFT_FAIL(work, BRUME_ERROR_INVALID, "its vertices lack the properties x and y");
    else if (has(vertices, ROLE_SPLAT_RED))
        draft_warn(work, "its Gaussian splats are drawn as points: their shapes and opacity are left out");
}

void ply_read(draft *work, file_bytes file) {
    const text whole = text_of_file(file);
    ply_reader reader = {.mesh.work = work, .header = ply_header_read(work, whole)};
    reader.rows =
        (ply_rows){.work = work, .header = &reader.header, .whole = whole, .rest = reader.header.body};
    if (draft_ok(work)) {
        find_vertices(&reader);
        add_materials(&reader);
        for (size_t i = 0; i < reader.header.elements.count && draft_ok(work); i++)
            read_element(&reader, &reader.header.elements.items[i]);
        ply_rows_finish(&reader.rows);
    }
    if (reader.short_faces > 0)
        draft_warn(work, "%zu faces of fewer than two corners are left out", reader.short_faces);
    if (reader.mesh.polygons.count == 0)
        polygons_add_cloud(&reader.mesh, NO_TEXTURE);
    if (draft_ok(work))
        complete_corners(&reader);
    polygons_finish(&reader.mesh);
    ply_header_release(&reader.header);
}
