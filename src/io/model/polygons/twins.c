/* An edge is folded where another face runs back along it with the opposite normal, and a face with two
 * folded edges has a twin. That holds however each side is cut into triangles, and whether or not they share
 * vertices, while a sheet whose windings are merely mixed has no folded edge.
 *
 * The edges go into a Bloom filter. Its false hits differ from round to round, so they are soon all gone. */
#include "core/numeric.h"
#include "io/model/hash.h"
#include "io/model/polygons/faces.h"

#include <stdlib.h>

enum {
    BITS_PER_EDGE = 16,
    NORMAL_STEPS = 64, /* to which normals are rounded */
    ROUNDS = 6,
};

typedef struct edge_filter {
    uint64_t *words;
    uint32_t word_count;
    uint64_t seed;
} edge_filter;

/* Four bits of one word. */
static uint64_t edge_bits(uint64_t hash) {
    const uint64_t one = 1;
    return one << (hash & 63) | one << (hash >> 6 & 63) | one << (hash >> 12 & 63) | one << (hash >> 18 & 63);
}

/* Enters the face's edges; or with `reversed`, counts those that a twin would have entered. */
static int visit_edges(const edge_filter *filter, const polygon_mesh *mesh, const polygon *face,
                       bool reversed) {
    const dvec3 normal = face_normal(mesh, face);
    const double length = dvec3_length(normal);
    if (length == 0)
        return 0;
    const dvec3 scaled = dvec3_scale(normal, (reversed ? -NORMAL_STEPS : NORMAL_STEPS) / length);
    const uint32_t space = mesh->objects.items[mesh->batches.items[face->batch].object].space;
    uint64_t side = hash_add(filter->seed, space);
    for (int axis = 0; axis < 3; axis++) {
        const double part = axis == 0 ? scaled.x : axis == 1 ? scaled.y : scaled.z;
        side = hash_add(side, (uint64_t)(int64_t)(part + copysign(0.5, part)));
    }
    int folded = 0;
    uint64_t from = hash_point(filter->seed, face_point(mesh, face, face->count - 1));
    for (size_t i = 0; i < face->count; i++) {
        const uint64_t to = hash_point(filter->seed, face_point(mesh, face, i));
        const uint64_t hash = hash_add(hash_add(side, reversed ? to : from), reversed ? from : to);
        uint64_t *word = &filter->words[hash_place(hash, filter->word_count)];
        if (reversed)
            folded += (*word & edge_bits(hash)) == edge_bits(hash);
        else
            *word |= edge_bits(hash);
        from = to;
    }
    return folded;
}

void faces_find_twins(const polygon_mesh *mesh, bool *twins) {
    const polygon *faces = mesh->polygons.items;
    const size_t count = mesh->polygons.count;
    edge_filter filter = {.word_count = (uint32_t)(mesh->corners.count * BITS_PER_EDGE / 64 + 64)};
    filter.words = allocate(filter.word_count, sizeof *filter.words);
    if (!draft_allocated(mesh->work, filter.words))
        return;
    for (size_t i = 0; i < count; i++)
        twins[i] = faces[i].count >= 3;
    size_t dropped = 1;
    for (int round = 0; round < ROUNDS && (dropped > 0 || round < 2); round++) {
        filter.seed = hash_add(1, (uint64_t)round + 2);
        memset(filter.words, 0, filter.word_count * sizeof *filter.words);
        for (size_t i = 0; i < count; i++)
            if (twins[i])
                visit_edges(&filter, mesh, &faces[i], false);
        dropped = 0;
        for (size_t i = 0; i < count; i++)
            if (twins[i] && visit_edges(&filter, mesh, &faces[i], true) < 2) {
                twins[i] = false;
                dropped++;
            }
    }
    free(filter.words);
}
