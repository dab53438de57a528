/* Axis-aligned bounding boxes. */
#pragma once

#include "core/numeric.h"
#include "core/space.h"

typedef struct box {
    dvec3 low, high;
} box;

#define BOX_EMPTY ((box){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}})

static inline bool box_is_empty(box b) {
    return b.low.x > b.high.x || b.low.y > b.high.y || b.low.z > b.high.z;
}
static inline dvec3 box_center(box b) {
    return dvec3_scale(dvec3_add(b.low, b.high), 0.5);
}
static inline dvec3 box_extent(box b) {
    return dvec3_scale(dvec3_sub(b.high, b.low), 0.5);
}
static inline box box_around(dvec3 center, dvec3 extent) {
    return (box){dvec3_sub(center, extent), dvec3_add(center, extent)};
}

static inline double box_longest_side(box b) {
    const dvec3 size = dvec3_sub(b.high, b.low);
    return MAX(size.x, MAX(size.y, size.z));
}

static inline box box_union(box a, box b) {
    return (box){{MIN(a.low.x, b.low.x), MIN(a.low.y, b.low.y), MIN(a.low.z, b.low.z)},
                 {MAX(a.high.x, b.high.x), MAX(a.high.y, b.high.y), MAX(a.high.z, b.high.z)}};
}

static inline box box_intersection(box a, box b) {
    return (box){{MAX(a.low.x, b.low.x), MAX(a.low.y, b.low.y), MAX(a.low.z, b.low.z)},
                 {MIN(a.high.x, b.high.x), MIN(a.high.y, b.high.y), MIN(a.high.z, b.high.z)}};
}

static inline box box_include(box b, dvec3 point) {
    return box_union(b, (box){point, point});
}

/* The box around a transformed box. */
static inline box box_transform(box b, const affine *m) {
    const dvec3 extent = box_extent(b);
    return box_around(affine_point(m, box_center(b)),
                      (dvec3){dvec3_dot(dvec3_abs(dvec3_from(m->rows[0])), extent),
                              dvec3_dot(dvec3_abs(dvec3_from(m->rows[1])), extent),
                              dvec3_dot(dvec3_abs(dvec3_from(m->rows[2])), extent)});
}
