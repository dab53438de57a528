/* Sorting by integer keys. */
#pragma once

#include "core/space.h"

#include <stddef.h>
#include <stdint.h>

typedef struct sort_item {
    uint64_t key;
    union {
        size_t index;
        const void *pointer;
    };
} sort_item;

/* Stable, by rising key. `items` has room for twice the count; returns the half that holds the result. */
sort_item *sort_by_key(sort_item *items, size_t count);

/* A key that keeps nearby points together: the place of `point` along a Z-order curve through the cube
 * that starts at `low` and has sides of `size`. */
uint64_t morton_key(dvec3 point, dvec3 low, double size);
