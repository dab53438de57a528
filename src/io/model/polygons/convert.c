/* From groups of polygons to indexed triangles, lines and points. */
#include "core/numeric.h"
#include "io/model/polygons/faces.h"
#include "io/model/polygons/groups.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SEARCH = 8, /* among the vertices at one position; a miss only costs a second copy */
    COLOR_STEPS = 255 * 8,
    FAR = 1024, /* times its own size from the origin, a part's floats begin to show their steps */
};

typedef struct welded_vertex {
    corner source;
    uint32_t earlier; /* one more than the index of the last at that position, or 0 */
} welded_vertex;

/* A group's share of the vertices and indices. */
typedef struct group_range {
    size_t first_vertex, vertex_count, first_index, index_count;
} group_range;

typedef struct converter {
    polygon_mesh *mesh;
    polygon_groups groups;
    group_range *ranges;
    triangulator cutter;
    uint32_t *latest; /* by position, like `earlier` */
    LIST(welded_vertex) vertices;
    uint32_t *indices;
    float *arrays[ATTRIBUTE_COUNT]; /* for all the groups */
    attribute_streams streams;
    float linear[COLOR_STEPS + 1];
} converter;

/* The caller has made room. */
static uint32_t weld(converter *job, corner source, unsigned traits, size_t first_vertex) {
    source.uv = traits & TRAIT_UVS ? source.uv : ABSENT;
    source.normal = traits & TRAIT_NORMALS ? source.normal : ABSENT;
    source.color = traits & TRAIT_COLORS ? source.color : ABSENT;
    uint32_t *latest = &job->latest[source.position], link = *latest;
    for (int tries = 0; link > first_vertex && tries < LONGEST_SEARCH; tries++) {
        if (memcmp(&job->vertices.items[link - 1].source, &source, sizeof source) == 0)
            return link - 1;
        link = job->vertices.items[link - 1].earlier;
    }
    job->vertices.items[job->vertices.count++] = (welded_vertex){source, *latest};
    return (*latest = (uint32_t)job->vertices.count) - 1;
}

static size_t count_indices(const polygon *face) {
    return face->count < 3 ? face->count : 3 * ((size_t)face->count - 2);
}

static void index_group(converter *job, const polygon_group *group, group_range *range) {
    const polygon_mesh *mesh = job->mesh;
    range->first_vertex = job->vertices.count;
    for (size_t i = group->first; i < group->first + group->count; i++) {
        const polygon *face = &mesh->polygons.items[job->groups.order[i]];
        const size_t count = count_indices(face);
        if (!draft_allocated(mesh->work, LIST_RESERVE(&job->vertices, count)))
            return;
        uint32_t *indices = job->indices + range->first_index + range->index_count;
        if (face->count > 3)
            face_triangulate(&job->cutter, mesh, face, indices);
        for (size_t k = 0; k < count; k++)
            indices[k] = weld(job, mesh->corners.items[face->first + (face->count > 3 ? indices[k] : k)],
                              group->traits, range->first_vertex);
        range->index_count += count;
    }
    range->vertex_count = job->vertices.count - range->first_vertex;
}

static void index_groups(converter *job) {
    draft *work = job->mesh->work;
    size_t total = 0;
    for (size_t i = 0; i < job->mesh->polygons.count; i++)
        total += count_indices(&job->mesh->polygons.items[i]);
    job->indices = draft_scratch(work, total, sizeof *job->indices);
    job->ranges = draft_scratch(work, job->groups.list.count, sizeof *job->ranges);
    job->latest = allocate_zeroed(job->mesh->positions.count, sizeof *job->latest);
    draft_allocated(work, job->latest);
    for (size_t i = 0, used = 0; i < job->groups.list.count && draft_ok(work); i++) {
        job->ranges[i].first_index = used;
        index_group(job, &job->groups.list.items[i], &job->ranges[i]);
        used += job->ranges[i].index_count;
    }
    if (job->cutter.gave_up)
        draft_warn(work,
                   "its concave faces have too many corners to be cut exactly; triangulate it on export");
}

static dvec3 vertex_position(const converter *job, size_t vertex) {
    return job->mesh->positions.items[job->vertices.items[vertex].source.position];
}

/* Floats keep the digits of survey coordinates only near an origin. Parts that share an edge stay watertight
 * by sharing their origin, so `usual` is left only where it is `far` times their spread away. The mean pays
 * little heed to a stray vertex. */
static dvec3 choose_origin(const converter *job, size_t first, size_t count, dvec3 usual, double far) {
    dvec3 sum = {0};
    for (size_t i = first; i < first + count; i++)
        sum = dvec3_add(sum, vertex_position(job, i));
    const dvec3 mean = dvec3_scale(sum, 1 / (double)count);
    double spread = 0;
    for (size_t i = first; i < first + count; i++) {
        const dvec3 offset = dvec3_abs(dvec3_sub(vertex_position(job, i), mean));
        spread += offset.x + offset.y + offset.z;
    }
    return dvec3_length(dvec3_sub(mean, usual)) > far * spread / (double)count ? mean : usual;
}

static void store_uv(float *to, uv_value uv) {
    to[0] = uv.of[0];
    to[1] = 1 - uv.of[1];
}

static void store_vertex(const converter *job, size_t index, dvec3 origin, bool translucent) {
    const polygon_mesh *mesh = job->mesh;
    const corner source = job->vertices.items[index].source;
    float *const *arrays = job->arrays;
    dvec3_store_floats(arrays[ATTRIBUTE_POSITION] + 3 * index,
                       dvec3_sub(vertex_position(job, index), origin));
    if (source.normal != ABSENT)
        memcpy(arrays[ATTRIBUTE_NORMAL] + 3 * index, &mesh->normals.items[source.normal],
               sizeof(normal_value));
    if (source.uv != ABSENT)
        store_uv(arrays[ATTRIBUTE_UV0] + 2 * index, mesh->uvs.items[source.uv]);
    if (source.uv != ABSENT && mesh->second_uvs.count > 0)
        store_uv(arrays[ATTRIBUTE_UV1] + 2 * index, mesh->second_uvs.items[source.uv]);
    if (source.color == ABSENT)
        return;
    const float *color = mesh->colors.items[source.color].of;
    for (size_t channel = 0; channel < 3; channel++)
        arrays[ATTRIBUTE_COLOR][4 * index + channel] =
            job->linear[(int)(color[channel] * COLOR_STEPS + 0.5f)];
    arrays[ATTRIBUTE_COLOR][4 * index + 3] = translucent ? color[3] : 1;
}

static void allocate_arrays(converter *job) {
    const polygon_mesh *mesh = job->mesh;
    const size_t count = job->vertices.count,
                 given[ATTRIBUTE_COUNT] = {[ATTRIBUTE_POSITION] = mesh->positions.count,
                                           [ATTRIBUTE_NORMAL] = mesh->normals.count,
                                           [ATTRIBUTE_COLOR] = mesh->colors.count,
                                           [ATTRIBUTE_UV0] = mesh->uvs.count,
                                           [ATTRIBUTE_UV1] = mesh->second_uvs.count};
    for (vertex_attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        const size_t width = attribute_width(attribute);
        if (given[attribute] == 0)
            continue;
        job->arrays[attribute] = draft_scratch(mesh->work, count, width * sizeof(float));
        job->streams.of[attribute] =
            draft_stream(mesh->work, job->arrays[attribute], STREAM_FLOAT, count, width);
    }
    for (int step = 0; mesh->colors.count > 0 && step <= COLOR_STEPS; step++)
        job->linear[step] = brume_srgb_to_linear((float)step / COLOR_STEPS);
}

static bool uses_second_uvs(draft_material *material) {
    for (map_slot slot = 0; slot < MAP_COUNT; slot++)
        if (material->textures[slot] != NONE && material_map(material, slot)->uv_set == 1)
            return true;
    return false;
}

static model_part convert_group(converter *job, size_t index, dvec3 model_origin) {
    draft *work = job->mesh->work;
    const group_range *range = &job->ranges[index];
    const unsigned traits = job->groups.list.items[index].traits;
    const int32_t material = group_material(job->mesh, &job->groups.list.items[index]);
    if (material == NONE)
        return (model_part){NONE, NONE};
    draft_material *paint = &work->materials.items[material];
    geometry_source source = {
        .mode = traits & TRAIT_POINT  ? MODE_POINTS
                : traits & TRAIT_LINE ? MODE_LINES
                                      : MODE_TRIANGLES,
        .indices =
            draft_stream(work, job->indices + range->first_index, STREAM_UINT32, range->index_count, 1),
        .attributes = job->streams,
        .tangent_set = material_tangent_set(paint),
        .origin = choose_origin(job, range->first_vertex, range->vertex_count, model_origin, FAR)};
    const bool kept[ATTRIBUTE_COUNT] = {[ATTRIBUTE_POSITION] = true,
                                        [ATTRIBUTE_NORMAL] = traits & TRAIT_NORMALS,
                                        [ATTRIBUTE_COLOR] = traits & TRAIT_COLORS,
                                        [ATTRIBUTE_UV0] = traits & TRAIT_UVS,
                                        [ATTRIBUTE_UV1] = uses_second_uvs(paint)};
    for (vertex_attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        if (!kept[attribute])
            source.attributes.of[attribute] = NULL;
    for (size_t i = range->first_vertex; i < range->first_vertex + range->vertex_count; i++)
        store_vertex(job, i, source.origin, traits & TRAIT_TRANSLUCENT);
    const int32_t shape = draft_add_geometry(work, &source);
    return (model_part){shape, draft_material_for(work, shape, material)};
}

static polygon_object *group_object(const converter *job, size_t index) {
    return &job->mesh->objects.items[job->mesh->batches.items[job->groups.list.items[index].batch].object];
}

static void convert_groups(converter *job) {
    polygon_mesh *mesh = job->mesh;
    model_part *parts = draft_keep(mesh->work, job->groups.list.count, sizeof *parts);
    if (!parts)
        return;
    for (size_t i = 0; i < job->groups.list.count; i++)
        group_object(job, i)->part_count++;
    for (size_t i = 0; i < mesh->objects.count; i++) {
        polygon_object *object = &mesh->objects.items[i];
        object->parts = parts;
        parts += object->part_count;
        object->part_count = 0;
    }
    const dvec3 origin = choose_origin(job, 0, job->vertices.count, (dvec3){0}, 4);
    for (size_t i = 0; i < job->groups.list.count && draft_ok(mesh->work); i++) {
        polygon_object *object = group_object(job, i);
        object->parts[object->part_count++] = convert_group(job, i, origin);
    }
}

void polygons_convert(polygon_mesh *mesh) {
    if (mesh->polygons.count == 0)
        DRAFT_FAIL(mesh->work, BRUME_ERROR_INVALID, "the file holds no geometry");
    if (!draft_ok(mesh->work))
        return;
    converter job = {.mesh = mesh, .groups = groups_sort(mesh)};
    index_groups(&job);
    allocate_arrays(&job);
    convert_groups(&job);
    free(job.groups.list.items);
    free(job.groups.order);
    free(job.cutter.points.bytes);
    free(job.cutter.reflex.bytes);
    free(job.latest);
    free(job.vertices.items);
}
