/* Hashes of numbers, for the tables that weld vertices and pair edges. */
#pragma once

#include "core/space.h"

#include <stdint.h>
#include <string.h>

/* Its high bits are the best mixed. */
static inline uint64_t hash_add(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

/* The two zeros hash alike. */
static inline uint64_t hash_number(uint64_t hash, double number) {
    uint64_t bits;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    return hash_add(hash, bits ^ bits >> 32);
}

static inline uint64_t hash_point(uint64_t hash, dvec3 point) {
    return hash_number(hash_number(hash_number(hash, point.x), point.y), point.z);
}

/* An index below `size`. */
static inline size_t hash_place(uint64_t hash, uint32_t size) {
    return (size_t)((hash >> 32) * size >> 32);
}
