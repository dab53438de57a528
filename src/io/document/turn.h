/* Rotations by angles in degrees, counter-clockwise seen from the positive axis. */
#pragma once

#include "core/numeric.h"
#include "core/space.h"

#include <brume/view.h>

/* `axis` is 0, 1 or 2 for X, Y or Z. */
static inline affine turn_about(int axis, double angle) {
    const int from = (axis + 1) % 3, to = (axis + 2) % 3;
    affine m = AFFINE_IDENTITY;
    m.rows[from][from] = m.rows[to][to] = cos_degrees(angle);
    m.rows[to][from] = sin_degrees(angle);
    m.rows[from][to] = -m.rows[to][from];
    return m;
}

/* A `rotation` key: about Z, then X, then Y. */
static inline affine turn_by(const double angles[3]) {
    const affine x = turn_about(0, angles[0]), y = turn_about(1, angles[1]), z = turn_about(2, angles[2]),
                 xz = affine_multiply(&x, &z);
    return affine_multiply(&y, &xz);
}

static inline dvec3 turn_about_y(dvec3 v, double angle) {
    const affine m = turn_about(1, angle);
    return affine_direction(&m, v);
}

/* Shapes, models and framing have +Y up. This stands them in a world that may have +Z up. */
static inline affine upright_to_world(brume_up up) {
    return up == BRUME_UP_Z ? (affine){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}} : AFFINE_IDENTITY;
}

static inline affine world_to_upright(brume_up up) {
    return up == BRUME_UP_Z ? (affine){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}} : AFFINE_IDENTITY;
}

static inline dvec3 to_world(brume_up up, dvec3 v) {
    return up == BRUME_UP_Z ? (dvec3){v.x, -v.z, v.y} : v;
}

static inline dvec3 to_upright(brume_up up, dvec3 v) {
    return up == BRUME_UP_Z ? (dvec3){v.x, v.z, -v.y} : v;
}
