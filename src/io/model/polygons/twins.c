/* An edge is folded where another face runs back along it with the opposite normal, and a face with two
 * folded edges has a twin. That holds however each side is cut into triangles, and whether or not they share
 * vertices, while a sheet whose windings are merely mixed has no folded edge.
 *
 * A hash of the normal sorts the faces into two sides, so that twins are on opposite ones. In each round, the
 * edges of one side go into a Bloom filter that sifts the other. False hits differ from round to round, so
 * they are soon all gone. */
#include "core/numeric.h"
#include "core/parallel.h"
#include "io/model/hash.h"
#include "io/model/polygons/faces.h"

#include <stdlib.h>

enum {
    BITS_PER_EDGE = 16,
    NORMAL_STEPS = 64, /* to which normals are rounded */
    ROUNDS = 10,
    FACES_PER_TASK = 1 << 14,
};

typedef struct twin_search {
    const polygon_mesh *mesh;
    uint64_t *edges; /* a key for the one that ends at each corner, which it shares with its folded twin */
    int8_t *sides;   /* of each face: 1 or -1, or 0 once it is ruled out */
    uint64_t *filter;
} twin_search;

static uint64_t hash_side(const polygon_mesh *mesh, const polygon *face, const int64_t normal[3], int sign) {
    uint64_t hash = mesh->objects.items[mesh->batches.items[face->batch].object].space;
    for (int axis = 0; axis < 3; axis++)
        hash = hash_add(hash + 1, (uint64_t)(sign * normal[axis]));
    return hash;
}

/* Gives the side, which is 0 if the face has no area. */
static int8_t key_edges(const polygon_mesh *mesh, const polygon *face, uint64_t *keys) {
    const dvec3 normal = face_normal(mesh, face);
    const double length = dvec3_length(normal);
    if (length == 0)
        return 0;
    double scaled[3];
    int64_t rounded[3];
    dvec3_store(scaled, dvec3_scale(normal, NORMAL_STEPS / length));
    for (int axis = 0; axis < 3; axis++)
        rounded[axis] = (int64_t)(scaled[axis] + copysign(0.5, scaled[axis]));
    const uint64_t front = hash_side(mesh, face, rounded, 1), back = hash_side(mesh, face, rounded, -1);
    uint64_t from = hash_point(0, face_point(mesh, face, face->count - 1));
    for (size_t i = 0; i < face->count; i++) {
        const uint64_t to = hash_point(0, face_point(mesh, face, i));
        keys[i] = front < back ? hash_add(hash_add(front, from), to) : hash_add(hash_add(back, to), from);
        from = to;
    }
    return front < back ? 1 : -1;
}

static brume_status key_faces(void *user, size_t task, brume_error *error) {
    (void)error;
    const twin_search *search = user;
    const polygon_mesh *mesh = search->mesh;
    for (size_t i = task * FACES_PER_TASK; i < MIN((task + 1) * FACES_PER_TASK, mesh->polygons.count); i++) {
        const polygon *face = &mesh->polygons.items[i];
        search->sides[i] = 0;
        if (face->count >= 3)
            search->sides[i] = key_edges(mesh, face, search->edges + face->first);
    }
    return BRUME_OK;
}

/* Four bits of one word. */
static uint64_t edge_bits(uint64_t hash) {
    const uint64_t one = 1;
    return one << (hash & 63) | one << (hash >> 6 & 63) | one << (hash >> 12 & 63) | one << (hash >> 18 & 63);
}

static uint32_t count_words(size_t edge_count) {
    return (uint32_t)(edge_count * BITS_PER_EDGE / 64 + 1024);
}

/* Gives the number of faces of the other side that it rules out. */
static size_t sift(const twin_search *search, int side, uint64_t seed) {
    const polygon *faces = search->mesh->polygons.items;
    const size_t count = search->mesh->polygons.count;
    const uint64_t *edges = search->edges;
    size_t edge_count = 0, dropped = 0;
    for (size_t i = 0; i < count; i++)
        if (search->sides[i] == side)
            edge_count += faces[i].count;
    const uint32_t words = count_words(edge_count);
    uint64_t *filter = memset(search->filter, 0, words * sizeof *filter);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; search->sides[i] == side && k < faces[i].count; k++) {
            const uint64_t hash = hash_add(seed, edges[faces[i].first + k]);
            filter[hash_place(hash, words)] |= edge_bits(hash);
        }
    for (size_t i = 0; i < count; i++) {
        if (search->sides[i] != -side)
            continue;
        int folded = 0;
        for (size_t k = 0; k < faces[i].count; k++) {
            const uint64_t hash = hash_add(seed, edges[faces[i].first + k]);
            folded += (~filter[hash_place(hash, words)] & edge_bits(hash)) == 0;
        }
        if (folded < 2) {
            search->sides[i] = 0;
            dropped++;
        }
    }
    return dropped;
}

void faces_find_twins(const polygon_mesh *mesh, bool *twins) {
    draft *work = mesh->work;
    const size_t count = mesh->polygons.count;
    twin_search search = {mesh, allocate(mesh->corners.count, sizeof *search.edges), allocate(count, 1),
                          allocate(count_words(mesh->corners.count), sizeof *search.filter)};
    if (draft_allocated(work, search.edges && search.sides && search.filter) &&
        parallel_try(work->context, count / FACES_PER_TASK + 1, key_faces, &search, &work->failure) ==
            BRUME_OK) {
        for (uint64_t round = 0; round < ROUNDS; round++)
            if (sift(&search, round % 2 ? -1 : 1, hash_add(1, round + 2)) == 0 && round >= 2)
                break;
        for (size_t i = 0; i < count; i++)
            twins[i] = search.sides[i] != 0;
    }
    free(search.edges);
    free(search.sides);
    free(search.filter);
}
