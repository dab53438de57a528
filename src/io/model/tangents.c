#include "io/model/tangents.h"

#include "core/memory.h"
#include "io/model/hash.h"

#include <stdlib.h>
#include <string.h>

enum {
    UPRIGHT,
    MIRRORED,
    FLAT, /* a triangle with no area in the map, which takes its neighbours' tangents */
};

enum {
    LONGEST_PROBE = 128 /* only a file that is made to collide gets so far */
};

typedef struct tangent_work {
    geometry *shape;
    const float *uvs;
    uint32_t *welded;    /* a number for each vertex, shared where position, normal and UV are the same */
    dvec3 (*sums)[2];    /* by that number, and by handedness */
    uint8_t *handedness; /* of each triangle */
    uint8_t *uses;       /* of each vertex: a bit for each handedness */
} tangent_work;

static dvec3 vector_of(const geometry *shape, vertex_attribute attribute, size_t vertex) {
    return dvec3_from_floats(shape->vertices.of[attribute] + 3 * vertex);
}

static bool same_vertex(const tangent_work *work, size_t a, size_t b) {
    float *const *of = work->shape->vertices.of;
    bool same = work->uvs[2 * a] == work->uvs[2 * b] && work->uvs[2 * a + 1] == work->uvs[2 * b + 1];
    for (size_t i = 0; i < 3; i++)
        same = same && of[ATTRIBUTE_POSITION][3 * a + i] == of[ATTRIBUTE_POSITION][3 * b + i] &&
               of[ATTRIBUTE_NORMAL][3 * a + i] == of[ATTRIBUTE_NORMAL][3 * b + i];
    return same;
}

static bool weld(const tangent_work *work) {
    const uint32_t count = (uint32_t)work->shape->vertex_count, size = 2 * count;
    uint32_t *table = allocate_zeroed(size, sizeof *table); /* one more than a vertex, or 0 */
    if (!table)
        return false;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        const dvec3 uv = {work->uvs[2 * (size_t)vertex], work->uvs[2 * (size_t)vertex + 1], 0};
        uint64_t hash = hash_point(0, vector_of(work->shape, ATTRIBUTE_POSITION, vertex));
        hash = hash_point(hash_point(hash, vector_of(work->shape, ATTRIBUTE_NORMAL, vertex)), uv);
        size_t place = hash_place(hash, size);
        for (int tries = 0;
             tries < LONGEST_PROBE && table[place] && !same_vertex(work, table[place] - 1, vertex); tries++)
            place = (place + 1) % size;
        if (!table[place] || !same_vertex(work, table[place] - 1, vertex))
            table[place] = vertex + 1;
        work->welded[vertex] = table[place] - 1;
    }
    free(table);
    return true;
}

static dvec3 along_surface(dvec3 vector, dvec3 normal) {
    return dvec3_normalize(dvec3_sub(vector, dvec3_scale(normal, dvec3_dot(vector, normal))));
}

static void add_triangle(const tangent_work *work, size_t triangle) {
    const uint32_t *corners = work->shape->indices + 3 * triangle;
    dvec3 points[3];
    double u[3], v[3];
    for (int i = 0; i < 3; i++) {
        points[i] = vector_of(work->shape, ATTRIBUTE_POSITION, corners[i]);
        u[i] = work->uvs[2 * (size_t)corners[i]];
        v[i] = -work->uvs[2 * (size_t)corners[i] + 1]; /* a normal map's green points up the image */
    }
    const double area = (u[1] - u[0]) * (v[2] - v[0]) - (u[2] - u[0]) * (v[1] - v[0]);
    const uint8_t hand = work->handedness[triangle] = area == 0 ? FLAT : area > 0 ? UPRIGHT : MIRRORED;
    if (hand == FLAT)
        return;
    const dvec3 rising_u = dvec3_sub(dvec3_scale(dvec3_sub(points[1], points[0]), v[2] - v[0]),
                                     dvec3_scale(dvec3_sub(points[2], points[0]), v[1] - v[0]));
    for (int i = 0; i < 3; i++) {
        const dvec3 normal = dvec3_normalize(vector_of(work->shape, ATTRIBUTE_NORMAL, corners[i]));
        const double angle = corner_angle(along_surface(dvec3_sub(points[(i + 1) % 3], points[i]), normal),
                                          along_surface(dvec3_sub(points[(i + 2) % 3], points[i]), normal));
        dvec3 *sum = &work->sums[work->welded[corners[i]]][hand];
        *sum = dvec3_add(*sum, dvec3_scale(along_surface(rising_u, normal), area > 0 ? angle : -angle));
        work->uses[corners[i]] |= (uint8_t)(1 << hand);
    }
}

static bool is_split(const tangent_work *work, size_t vertex) {
    return work->uses[vertex] == (1 << UPRIGHT | 1 << MIRRORED);
}

/* Appends a second copy of each vertex that is split. */
static bool extend(const tangent_work *work, size_t total, size_t width, float **values) {
    if (!*values || total == work->shape->vertex_count)
        return true;
    float *longer = realloc(*values, total * width * sizeof *longer);
    if (!longer)
        return false;
    *values = longer;
    for (size_t vertex = 0, next = work->shape->vertex_count; next < total; vertex++)
        if (is_split(work, vertex))
            memcpy(longer + width * next++, longer + width * vertex, width * sizeof *longer);
    return true;
}

static bool extend_all(const tangent_work *work, size_t total) {
    geometry *shape = work->shape;
    bool done = extend(work, total, shape->influences, &shape->joints) &&
                extend(work, total, shape->influences, &shape->weights);
    for (size_t i = 0; i <= shape->target_count; i++) {
        vertex_arrays *vertices = i < shape->target_count ? &shape->targets[i] : &shape->vertices;
        for (vertex_attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
            done = done && extend(work, total, attribute_width(attribute), &vertices->of[attribute]);
    }
    return done;
}

static void store_tangent(float *tangent, dvec3 sum, int hand) {
    dvec3_store_floats(tangent, dvec3_length(sum) > 0 ? dvec3_normalize(sum) : (dvec3){1, 0, 0});
    tangent[3] = hand == MIRRORED ? -1 : 1;
}

static bool store_tangents(const tangent_work *work) {
    geometry *shape = work->shape;
    size_t total = shape->vertex_count;
    for (size_t vertex = 0; vertex < shape->vertex_count; vertex++)
        total += is_split(work, vertex);
    if (!extend_all(work, total))
        return false;
    float *tangents = shape->vertices.of[ATTRIBUTE_TANGENT] = allocate(total, 4 * sizeof *tangents);
    if (!tangents)
        return false;
    uint32_t *mirror_copies = work->welded; /* each entry is reused once it has been read */
    for (size_t vertex = 0, next = shape->vertex_count; vertex < shape->vertex_count; vertex++) {
        const dvec3 *sums = work->sums[work->welded[vertex]];
        const int hand = work->uses[vertex] ? work->uses[vertex] == 1 << MIRRORED
                                            : dvec3_length(sums[UPRIGHT]) < dvec3_length(sums[MIRRORED]);
        store_tangent(tangents + 4 * vertex, sums[hand], hand);
        mirror_copies[vertex] = (uint32_t)(is_split(work, vertex) ? next++ : vertex);
        if (is_split(work, vertex))
            store_tangent(tangents + 4 * (size_t)mirror_copies[vertex], sums[MIRRORED], MIRRORED);
    }
    for (size_t i = 0; i < 3 * shape->element_count; i++)
        if (work->handedness[i / 3] == MIRRORED)
            shape->indices[i] = mirror_copies[shape->indices[i]];
    shape->vertex_count = total;
    return true;
}

bool tangents_generate(geometry *shape, vertex_attribute uvs) {
    const size_t count = shape->vertex_count;
    const tangent_work work = {.shape = shape,
                               .uvs = shape->vertices.of[uvs],
                               .welded = allocate(count, sizeof *work.welded),
                               .sums = allocate_zeroed(count, sizeof *work.sums),
                               .handedness = allocate(shape->element_count, 1),
                               .uses = allocate_zeroed(count, 1)};
    bool done = work.welded && work.sums && work.handedness && work.uses && weld(&work);
    if (done) {
        for (size_t triangle = 0; triangle < shape->element_count; triangle++)
            add_triangle(&work, triangle);
        done = store_tangents(&work);
    }
    free(work.welded);
    free(work.sums);
    free(work.handedness);
    free(work.uses);
    return done;
}
