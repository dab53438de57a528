/* Ear clipping. Only a reflex corner can lie inside an ear, so those are sorted along X and searched. */
#include "core/numeric.h"
#include "io/model/polygons/faces.h"

#include <stdlib.h>

#define BASE_STEPS UINT64_C(200000000) /* about a second's worth */
#define STEPS_PER_CORNER 100

typedef struct ring_point {
    double x, y;
    uint32_t before, after;
    bool clipped;
} ring_point;

typedef struct reflex_point {
    double x;
    uint32_t index;
} reflex_point;

/* A face in its plane, counter-clockwise. */
typedef struct ring {
    ring_point *points;
    reflex_point *reflex;
    size_t reflex_count;
    uint64_t steps;
} ring;

/* Positive where the path turns left. */
static double turn(const ring_point *a, const ring_point *b, const ring_point *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const ring_point *points, uint32_t index) {
    return turn(&points[points[index].before], &points[index], &points[points[index].after]);
}

static int by_x(const void *left, const void *right) {
    const reflex_point *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->index > b->index) - (a->index < b->index);
}

/* False if it is convex. */
static bool flatten(const polygon_mesh *mesh, const polygon *face, ring *outline) {
    double normal[3], point[3];
    dvec3_store(normal, face_normal(mesh, face));
    int axis = fabs(normal[1]) > fabs(normal[0]);
    axis = fabs(normal[2]) > fabs(normal[axis]) ? 2 : axis;
    for (uint32_t i = 0; i < face->count; i++) {
        dvec3_store(point, face_point(mesh, face, i));
        outline->points[i] = (ring_point){normal[axis] < 0 ? -point[(axis + 1) % 3] : point[(axis + 1) % 3],
                                          point[(axis + 2) % 3], i ? i - 1 : face->count - 1,
                                          i + 1 < face->count ? i + 1 : 0, false};
    }
    bool concave = false;
    for (uint32_t i = 0; i < face->count; i++) {
        const double bend = turn_at(outline->points, i);
        concave = concave || bend < 0;
        if (bend <= 0)
            outline->reflex[outline->reflex_count++] = (reflex_point){outline->points[i].x, i};
    }
    if (concave)
        qsort(outline->reflex, outline->reflex_count, sizeof *outline->reflex, by_x);
    return concave;
}

static bool coincide(const ring_point *a, const ring_point *b) {
    return a->x == b->x && a->y == b->y;
}

/* A face with a hole visits the two ends of its bridge twice, and those copies block nothing. */
static bool is_ear(ring *outline, uint32_t index) {
    const ring_point *b = &outline->points[index], *a = &outline->points[b->before],
                     *c = &outline->points[b->after];
    const double bend = turn(a, b, c);
    if (bend <= 0)
        return bend == 0;
    const double left = MIN(MIN(a->x, b->x), c->x), right = MAX(MAX(a->x, b->x), c->x);
    size_t first = 0;
    for (size_t end = outline->reflex_count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (outline->reflex[middle].x < left)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < outline->reflex_count && outline->reflex[i].x <= right;
         i++, outline->steps++) {
        const ring_point *other = &outline->points[outline->reflex[i].index];
        if (!other->clipped && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0 &&
            !coincide(other, a) && !coincide(other, b) && !coincide(other, c))
            return false;
    }
    return true;
}

/* An outline that crosses itself may have no ear, and then loses a corner all the same. Skipping one after
 * each ear keeps the triangles small. */
static void clip_ears(ring *outline, uint32_t count, uint64_t step_limit, uint32_t *triangles) {
    ring_point *points = outline->points;
    for (uint32_t at = 0, misses = 0; count >= 3;) {
        const uint32_t before = points[at].before, after = points[at].after;
        if (count > 3 && misses < count && outline->steps < step_limit && !is_ear(outline, at)) {
            outline->steps += 8;
            misses++;
            at = after;
            continue;
        }
        *triangles++ = before;
        *triangles++ = at;
        *triangles++ = after;
        points[at].clipped = true;
        points[before].after = after;
        points[after].before = before;
        at = points[after].after;
        misses = 0;
        count--;
    }
}

void face_triangulate(triangulator *cutter, const polygon_mesh *mesh, const polygon *face,
                      uint32_t *triangles) {
    if (face->count > 3) {
        ring outline = {scratch_reserve(&cutter->points, face->count, sizeof(ring_point)),
                        scratch_reserve(&cutter->reflex, face->count, sizeof(reflex_point)), 0,
                        cutter->steps};
        if (draft_allocated(mesh->work, outline.points && outline.reflex) && flatten(mesh, face, &outline)) {
            const uint64_t step_limit = BASE_STEPS + STEPS_PER_CORNER * (uint64_t)mesh->corners.count;
            clip_ears(&outline, face->count, step_limit, triangles);
            cutter->steps = outline.steps;
            cutter->gave_up = outline.steps >= step_limit;
            return;
        }
    }
    for (uint32_t i = 2; i < face->count; i++) {
        *triangles++ = 0;
        *triangles++ = i - 1;
        *triangles++ = i;
    }
}
