#include "core/memory.h"

#include "core/platform.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    HUGE_PAGE = 2 << 20
};

void *allocate(size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - HUGE_PAGE)
        return NULL;
    const size_t alignment = bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;
    void *memory = aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
    /* A fault for each small page costs more than filling it. The tail stays small, to take no extra memory.
     */
    if (memory && alignment == HUGE_PAGE)
        platform_prefer_huge_pages(memory, bytes / HUGE_PAGE * HUGE_PAGE);
    return memory;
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

void *scratch_reserve(scratch_memory *memory, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    if (!memory->bytes || bytes > memory->size) {
        free(memory->bytes);
        memory->bytes = allocate(count, size);
        memory->size = memory->bytes ? bytes : 0;
    }
    return memory->bytes;
}
