/* Vertex clustering with floating cells (Low and Tan, 1997): a vertex with no seed within the error becomes
 * one. That bounds the error strictly, as quadrics do not, with far fewer clusters than a grid would need. */
#include "scene/clusters.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

typedef struct piece {
    box bounds;
    double area;
} piece;

typedef struct search {
    const indexed_mesh *mesh;
    double error;
    uint32_t *pieces;       /* by vertex */
    uint32_t *heads, *next; /* a hash table of vertices, in chains */
    int shift;              /* from a hash to its chain */
} search;

static uint32_t *chain_of(const search *s, const uint32_t place[3], uint32_t salt) {
    uint64_t hash = salt;
    for (int axis = 0; axis < 3; axis++)
        hash = (hash ^ hash >> 32 ^ place[axis]) * 0x9e3779b97f4a7c15U + 1;
    return &s->heads[hash >> s->shift];
}

static void empty_table(const search *s) {
    memset(s->heads, 0xff, sizeof *s->heads << (64 - s->shift));
}

static void add_to_chain(const search *s, uint32_t *chain, uint32_t vertex) {
    s->next[vertex] = *chain;
    *chain = vertex;
}

static double squared_distance(const indexed_mesh *mesh, uint32_t a, uint32_t b) {
    const dvec3 between = dvec3_sub(vertex_position(mesh, a), vertex_position(mesh, b));
    return dvec3_dot(between, between);
}

/* Vertices in one place are joined too, or each seam would end a piece. */
static void join_pieces(const search *s) {
    const indexed_mesh *mesh = s->mesh;
    empty_table(s);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const float *p = mesh->positions[vertex], no_negative_zero[3] = {p[0] + 0, p[1] + 0, p[2] + 0};
        uint32_t bits[3];
        memcpy(bits, no_negative_zero, sizeof bits);
        uint32_t *chain = chain_of(s, bits, 0), twin = *chain;
        while (twin != NONE && squared_distance(mesh, vertex, twin) > 0)
            twin = s->next[twin];
        s->pieces[vertex] = MIN(twin, vertex);
        if (twin == NONE)
            add_to_chain(s, chain, vertex);
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        for (int corner = 1; corner < 3; corner++)
            join_sets(s->pieces, mesh->triangles[i][0], mesh->triangles[i][corner]);
}

/* Numbers the pieces from 0. A vertex's parent comes before it, and so has its number already. */
static uint32_t number_pieces(const search *s) {
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < s->mesh->vertex_count; vertex++)
        s->pieces[vertex] = s->pieces[vertex] == vertex ? count++ : s->pieces[s->pieces[vertex]];
    return count;
}

static bool mark_fine_pieces(const search *s, uint32_t count) {
    const indexed_mesh *mesh = s->mesh;
    piece *pieces = allocate(count, sizeof *pieces);
    if (!pieces)
        return false;
    for (uint32_t i = 0; i < count; i++)
        pieces[i] = (piece){BOX_EMPTY, 0};
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        pieces[s->pieces[mesh->triangles[i][0]]].area += triangle_area(mesh, mesh->triangles[i]);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        piece *own = &pieces[s->pieces[vertex]];
        own->bounds = box_include(own->bounds, vertex_position(mesh, vertex));
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const piece *own = &pieces[s->pieces[vertex]];
        if (own->area < 2 * s->error * MAX(box_longest_side(own->bounds), 2 * s->error))
            s->pieces[vertex] = IN_FINE_PIECE;
    }
    free(pieces);
    return true;
}

/* The cells are twice the error wide, so eight of them hold all that is in reach. `shift` is in errors. */
static uint32_t *cell_chain(const search *s, uint32_t vertex, dvec3 shift) {
    const dvec3 at = dvec3_add(
        dvec3_scale(dvec3_sub(vertex_position(s->mesh, vertex), s->mesh->bounds.low), 1 / s->error), shift);
    const uint32_t cell[3] = {(uint32_t)(at.x / 2 + 1), (uint32_t)(at.y / 2 + 1), (uint32_t)(at.z / 2 + 1)};
    return chain_of(s, cell, s->pieces[vertex]);
}

static uint32_t nearest_seed(const search *s, uint32_t vertex) {
    uint32_t nearest = NONE;
    double least = s->error * s->error;
    for (int corner = 0; corner < 8; corner++) {
        const dvec3 shift = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        for (uint32_t seed = *cell_chain(s, vertex, shift); seed != NONE; seed = s->next[seed]) {
            const double distance = squared_distance(s->mesh, vertex, seed);
            if (distance < least && s->pieces[seed] == s->pieces[vertex]) {
                least = distance;
                nearest = seed;
            }
        }
    }
    return nearest;
}

/* Those on the sides of the mesh's box stay, so that tiles of a ground still meet when their errors differ.
 */
static bool is_pinned(const indexed_mesh *mesh, uint32_t vertex) {
    double low[3], high[3];
    dvec3_store(low, mesh->bounds.low);
    dvec3_store(high, mesh->bounds.high);
    bool pinned = false;
    for (int axis = 0; axis < 3; axis++) {
        const double at = mesh->positions[vertex][axis];
        pinned |= (at == low[axis]) != (at == high[axis]);
    }
    return pinned;
}

/* All seeds are placed before any is chosen, so that the two sides of a seam choose alike. */
static void choose_seeds(const search *s, uint32_t *seeds) {
    const uint32_t count = s->mesh->vertex_count;
    empty_table(s);
    for (uint32_t vertex = 0; vertex < count; vertex++)
        if (s->pieces[vertex] != IN_FINE_PIECE && nearest_seed(s, vertex) == NONE)
            add_to_chain(s, cell_chain(s, vertex, (dvec3){0}), vertex);
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (s->pieces[vertex] == IN_FINE_PIECE) {
            seeds[vertex] = IN_FINE_PIECE;
            continue;
        }
        const uint32_t seed = is_pinned(s->mesh, vertex) ? NONE : nearest_seed(s, vertex);
        seeds[vertex] = seed == NONE ? vertex : seed;
    }
}

bool clusters_find(const indexed_mesh *mesh, double error, uint32_t *seeds) {
    const int bits = 32 - __builtin_clz(mesh->vertex_count | 1);
    const search s = {mesh,
                      error,
                      allocate(mesh->vertex_count, sizeof *s.pieces),
                      allocate((size_t)1 << bits, sizeof *s.heads),
                      allocate(mesh->vertex_count, sizeof *s.next),
                      64 - bits};
    bool fits = s.pieces && s.heads && s.next;
    if (fits) {
        join_pieces(&s);
        fits = mark_fine_pieces(&s, number_pieces(&s));
    }
    if (fits)
        choose_seeds(&s, seeds);
    free(s.pieces);
    free(s.heads);
    free(s.next);
    return fits;
}
