/* Which vertices of a mesh may stand for which, within an error. */
#pragma once

#include "scene/indexed.h"

#define IN_FINE_PIECE UINT32_MAX

/* Finds for each vertex the one whose place it takes, which is on its own connected piece and within `error`.
 * A piece that is too small or too thin to keep its area that way, as a leaf or a twig is, gets
 * IN_FINE_PIECE. False when memory runs out. */
bool clusters_find(const indexed_mesh *mesh, double error, uint32_t *seeds);

/* Disjoint sets, each known by its least member. */
static inline uint32_t set_of(uint32_t *parents, uint32_t member) {
    for (; parents[member] != member; member = parents[member])
        parents[member] = parents[parents[member]];
    return member;
}

static inline void join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = set_of(parents, a);
    b = set_of(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
}
