/* The nodes that a tile has yet to visit, as a binary heap. */
#pragma once

#include "core/memory.h"
#include "kernels/raster/visibility.h"

#include <string.h>

enum {
    SCENE_NODE = 0 /* in place of 1 + an instance's place in the scene */
};

/* Solid before blended, then front to back, and then in the scene's order. */
typedef struct visit {
    uint64_t key; /* the bits of those three; the least goes first */
    uint32_t node;
    tile_rect rect;
} visit;

typedef LIST(visit) visit_queue;

static inline uint32_t falling_bits(uint32_t bits) {
    return bits >> 31 ? bits : ~bits & INT32_MAX;
}

/* Falls as the depth key rises. */
static inline uint32_t depth_order(float nearest) {
    uint32_t bits = 0;
    memcpy(&bits, &nearest, sizeof bits);
    return falling_bits(bits);
}

static inline visit visit_make(bool blended, float nearest, uint32_t owner, uint32_t node, tile_rect rect) {
    return (visit){(uint64_t)blended << 63 | (uint64_t)depth_order(nearest) << 31 | owner, node, rect};
}

static inline bool visit_is_blended(visit v) {
    return v.key >> 63;
}

static inline float visit_nearest(visit v) {
    const uint32_t bits = falling_bits((uint32_t)(v.key >> 31));
    float nearest = 0;
    memcpy(&nearest, &bits, sizeof nearest);
    return nearest;
}

static inline uint32_t visit_owner(visit v) {
    return v.key & INT32_MAX;
}

static inline void queue_sift_up(visit *items, size_t at, visit v) {
    for (; at > 0 && v.key < items[(at - 1) / 2].key; at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = v;
}

/* There must be room. */
static inline void queue_push(visit_queue *queue, visit v) {
    queue_sift_up(queue->items, queue->count++, v);
}

/* The gap sinks to the bottom with no branch to mispredict, and the last item then seldom has far to rise. */
static inline visit queue_pop(visit_queue *queue) {
    visit *items = queue->items;
    const size_t count = --queue->count;
    const visit first = items[0], last = items[count];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += (child + 1 < count) & (items[child + 1].key < items[child].key);
        items[at] = items[child];
    }
    queue_sift_up(items, at, last);
    return first;
}
