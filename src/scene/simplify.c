/* Surfaces lose the triangles that have two corners in one cluster. Leaves, needles and ropes would vanish
 * that way, so they are thinned out and the rest widened to make up for it, as in Cook and others (2007). */
#include "scene/simplify.h"

#include "scene/clusters.h"
#include "scene/meshlet.h"

#include <stdlib.h>
#include <string.h>

#define UNSET UINT32_MAX

typedef struct new_vertex {
    float position[3];
    vertex_attributes attributes; /* the sum of its sources', until the end */
    float sources;
} new_vertex;

typedef struct simplifier {
    indexed_mesh from;
    size_t attribute_floats;
    double error;

    /* By vertex. */
    uint32_t *seeds;
    uint32_t *sets;    /* of those that edges within a cluster join; a seam stays between two sets */
    uint32_t *numbers; /* of each set among the new vertices */
    bool *on_surface;  /* whether a triangle that is kept has this seed */

    double owed_area; /* of the fine triangles so far, less that of those which stand for them */
    LIST(new_vertex) vertices;
    LIST(uint32_t) indices;
} simplifier;

static bool is_kept(const simplifier *s, const uint32_t corners[3]) {
    const uint32_t a = s->seeds[corners[0]], b = s->seeds[corners[1]], c = s->seeds[corners[2]];
    return a != b && b != c && c != a;
}

static void collapse_edges(simplifier *s) {
    for (uint32_t vertex = 0; vertex < s->from.vertex_count; vertex++) {
        s->sets[vertex] = vertex;
        s->numbers[vertex] = UNSET;
    }
    for (uint32_t i = 0; i < s->from.triangle_count; i++) {
        const uint32_t *corners = s->from.triangles[i];
        for (int k = 0; k < 3; k++) {
            if (is_kept(s, corners))
                s->on_surface[s->seeds[corners[k]]] = true;
            else if (s->seeds[corners[k]] == s->seeds[corners[(k + 1) % 3]])
                join_sets(s->sets, corners[k], corners[(k + 1) % 3]);
        }
    }
}

static void add_attributes(const simplifier *s, uint32_t vertex, new_vertex *to) {
    float sum[VERTEX_QUADS * 4];
    memcpy(sum, &to->attributes, sizeof sum);
    for (size_t i = 0; i < s->attribute_floats; i++)
        sum[i] += s->from.attributes[vertex][i];
    memcpy(&to->attributes, sum, sizeof sum);
    to->sources++;
}

static uint32_t add_vertex(simplifier *s, dvec3 position) {
    new_vertex *added = &s->vertices.items[s->vertices.count];
    *added = (new_vertex){0};
    dvec3_store_floats(added->position, position);
    return (uint32_t)s->vertices.count++;
}

static void add_kept(simplifier *s, const uint32_t corners[3]) {
    for (int k = 0; k < 3; k++) {
        uint32_t *number = &s->numbers[set_of(s->sets, corners[k])];
        if (*number == UNSET)
            *number = add_vertex(s, vertex_position(&s->from, s->seeds[corners[k]]));
        s->indices.items[s->indices.count++] = *number;
    }
}

/* Whether it is part of something that the kept triangles leave out. */
static bool is_fine(const simplifier *s, const uint32_t corners[3]) {
    bool fine = false;
    for (int k = 0; k < 3; k++)
        fine |= s->seeds[corners[k]] == IN_FINE_PIECE || !s->on_surface[s->seeds[corners[k]]];
    return fine;
}

/* Stretches it in its own plane until it is the error long and wide, and adds it if that much area is owed.
 */
static void add_fine(simplifier *s, const uint32_t corners[3]) {
    const double area = triangle_area(&s->from, corners);
    if (!(area > 0))
        return;
    dvec3 p[3], longest = {0};
    for (int k = 0; k < 3; k++)
        p[k] = vertex_position(&s->from, corners[k]);
    for (int k = 0; k < 3; k++) {
        const dvec3 edge = dvec3_sub(p[(k + 1) % 3], p[k]);
        longest = dvec3_dot(edge, edge) > dvec3_dot(longest, longest) ? edge : longest;
    }
    const double length = dvec3_length(longest), lengthen = MAX(s->error / length, 1),
                 widen = MAX(s->error * length / (2 * area), 1), stretched = area * lengthen * widen;
    s->owed_area += area;
    if (s->owed_area < stretched / 2)
        return;
    s->owed_area -= stretched;
    const dvec3 center = dvec3_scale(dvec3_add(p[0], dvec3_add(p[1], p[2])), 1.0 / 3);
    for (int k = 0; k < 3; k++) {
        const dvec3 offset = dvec3_sub(p[k], center),
                    along = dvec3_scale(longest, dvec3_dot(offset, longest) / (length * length));
        const dvec3 moved =
            dvec3_add(dvec3_scale(along, lengthen), dvec3_scale(dvec3_sub(offset, along), widen));
        const uint32_t number = add_vertex(s, dvec3_add(center, moved));
        add_attributes(s, corners[k], &s->vertices.items[number]);
        s->indices.items[s->indices.count++] = number;
    }
}

static void average_attributes(simplifier *s) {
    for (uint32_t vertex = 0; vertex < s->from.vertex_count; vertex++) {
        const uint32_t number = s->numbers[set_of(s->sets, vertex)];
        if (number != UNSET)
            add_attributes(s, vertex, &s->vertices.items[number]);
    }
    for (new_vertex *v = s->vertices.items; v < s->vertices.items + s->vertices.count; v++) {
        float mean[VERTEX_QUADS * 4];
        memcpy(mean, &v->attributes, sizeof mean);
        for (size_t i = 0; i < s->attribute_floats; i++)
            mean[i] /= v->sources;
        memcpy(&v->attributes, mean, sizeof mean);
        if (s->attribute_floats <= offsetof(vertex_attributes, alpha) / sizeof(float))
            v->attributes.alpha = 1;
    }
}

static bool choose_triangles(simplifier *s) {
    const uint32_t count = s->from.vertex_count;
    s->seeds = allocate(count, sizeof *s->seeds);
    s->sets = allocate(count, sizeof *s->sets);
    s->numbers = allocate(count, sizeof *s->numbers);
    s->on_surface = allocate_zeroed(count, sizeof *s->on_surface);
    if (!s->seeds || !s->sets || !s->numbers || !s->on_surface ||
        !clusters_find(&s->from, s->error, s->seeds))
        return false;
    collapse_edges(s);
    for (uint32_t i = 0; i < s->from.triangle_count; i++) {
        if (!LIST_RESERVE(&s->vertices, 3) || !LIST_RESERVE(&s->indices, 3))
            return false;
        if (is_kept(s, s->from.triangles[i]))
            add_kept(s, s->from.triangles[i]);
        else if (is_fine(s, s->from.triangles[i]))
            add_fine(s, s->from.triangles[i]);
    }
    average_attributes(s);
    return true;
}

/* vertex_attributes holds u, v, the colour and alpha in a row, as the options want them. */
static brume_mesh *build(const simplifier *s, const brume_mesh *mesh) {
    const new_vertex *first = s->vertices.items; /* there is room for one, even if there is none */
    const meshlet *like = mesh->meshlets;
    const brume_mesh_options options = {
        .vertex_count = s->vertices.count,
        .positions = {first->position, sizeof *first},
        .normals = {like->has_normals ? first->attributes.normal : NULL, sizeof *first},
        .tangents = {like->vertex_quads > QUAD_TANGENT ? first->attributes.tangent : NULL, sizeof *first},
        .colors = {first->attributes.color, sizeof *first},
        .uvs = {{&first->attributes.u, sizeof *first},
                {like->vertex_quads > QUAD_ALPHA_SECOND_UV ? first->attributes.second_uv : NULL,
                 sizeof *first}},
        .triangle_count = s->indices.count / 3,
        .indices = s->indices.items};
    return mesh_build(&options, &(mesh_survey){mesh->bounds, mesh->least_alpha, 0}, (dvec3){0});
}

size_t mesh_count_narrow(const brume_mesh *mesh, double width) {
    size_t count = 0;
    for (const meshlet *m = mesh->meshlets; m < mesh->meshlets + mesh->meshlet_count; m++) {
        for (int i = 0; i < m->triangle_count; i++) {
            dvec3 edges[3];
            double longest = 0;
            for (int k = 0; k < 3; k++) {
                edges[k] = dvec3_sub(meshlet_position(m, meshlet_corner(m, i, (k + 1) % 3)),
                                     meshlet_position(m, meshlet_corner(m, i, k)));
                longest = MAX(longest, dvec3_dot(edges[k], edges[k]));
            }
            const dvec3 normal = dvec3_cross(edges[0], edges[1]);
            count += dvec3_dot(normal, normal) <= width * width * longest;
        }
    }
    return count;
}

brume_mesh *mesh_simplify(const brume_mesh *mesh, double error) {
    simplifier s = {.attribute_floats = (size_t)mesh->meshlets->vertex_quads * 4, .error = error};
    brume_mesh *made = indexed_mesh_read(mesh, &s.from) && choose_triangles(&s) ? build(&s, mesh) : NULL;
    indexed_mesh_release(&s.from);
    void *arrays[] = {s.seeds, s.sets, s.numbers, s.on_surface, s.vertices.items, s.indices.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return made;
}
