#include "core/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *allocate(size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - CACHE_LINE)
        return NULL;
    return aligned_alloc(CACHE_LINE, (bytes / CACHE_LINE + 1) * CACHE_LINE);
}

void *allocate_zeroed(size_t count, size_t size) {
    void *memory = allocate(count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

bool list_grow(void *items_address, size_t *capacity, size_t needed, size_t size) {
    const size_t doubled = *capacity * 2 + 16;
    const size_t room = needed > doubled ? needed : doubled;
    size_t bytes = 0;
    if (__builtin_mul_overflow(room, size, &bytes) || bytes > PTRDIFF_MAX)
        return false;
    void *items = NULL;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, bytes);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = room;
    return true;
}
