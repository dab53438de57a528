/* Points and affine transforms in double precision, which maps with large coordinates need. */
#pragma once

#include <math.h>

typedef struct dvec3 {
    double x, y, z;
} dvec3;

/* Three rows applied to (x, y, z, 1), laid out like brume_instance.transform. */
typedef struct affine {
    double rows[3][4];
} affine;

#define AFFINE_IDENTITY ((affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

static inline dvec3 dvec3_from(const double v[3]) {
    return (dvec3){v[0], v[1], v[2]};
}
static inline dvec3 dvec3_from_floats(const float v[3]) {
    return (dvec3){v[0], v[1], v[2]};
}
static inline void dvec3_store(double to[3], dvec3 v) {
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
}
static inline void dvec3_store_floats(float to[3], dvec3 v) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}
static inline dvec3 dvec3_add(dvec3 a, dvec3 b) {
    return (dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline dvec3 dvec3_sub(dvec3 a, dvec3 b) {
    return (dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline dvec3 dvec3_scale(dvec3 v, double s) {
    return (dvec3){v.x * s, v.y * s, v.z * s};
}
static inline dvec3 dvec3_abs(dvec3 v) {
    return (dvec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}
static inline double dvec3_dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline double dvec3_length(dvec3 v) {
    return sqrt(dvec3_dot(v, v));
}
static inline dvec3 dvec3_cross(dvec3 a, dvec3 b) {
    return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The zero vector stays as it is. */
static inline dvec3 dvec3_normalize(dvec3 v) {
    const double length = dvec3_length(v);
    return length > 0 ? (dvec3){v.x / length, v.y / length, v.z / length} : v;
}

static inline dvec3 affine_column(const affine *m, int column) {
    return (dvec3){m->rows[0][column], m->rows[1][column], m->rows[2][column]};
}

static inline dvec3 affine_direction(const affine *m, dvec3 v) {
    return (dvec3){dvec3_dot(dvec3_from(m->rows[0]), v), dvec3_dot(dvec3_from(m->rows[1]), v),
                   dvec3_dot(dvec3_from(m->rows[2]), v)};
}

static inline dvec3 affine_point(const affine *m, dvec3 p) {
    return dvec3_add(affine_direction(m, p), affine_column(m, 3));
}

/* Negative when the transform mirrors. */
static inline double affine_determinant(const affine *m) {
    return dvec3_dot(affine_column(m, 0), dvec3_cross(affine_column(m, 1), affine_column(m, 2)));
}

/* The transform that applies `inner`, then `outer`. */
static inline affine affine_multiply(const affine *outer, const affine *inner) {
    affine product;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            product.rows[row][column] = dvec3_dot(dvec3_from(outer->rows[row]), affine_column(inner, column));
        product.rows[row][3] += outer->rows[row][3];
    }
    return product;
}
