/* Allocation that cannot overflow, and arrays that grow. Release all of it with free(). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    CACHE_LINE = 64
};

static inline void prefetch(const void *from, const void *end) {
    for (const char *line = from; line < (const char *)end; line += CACHE_LINE)
        __builtin_prefetch(line);
}

/* Uninitialized room for `count` items, on a cache line. NULL only on failure, even when count is 0. */
void *allocate(size_t count, size_t size);
void *allocate_zeroed(size_t count, size_t size);

/* A list whose room doubles as needed. All zeros is the empty list. */
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* Makes room for `more` items past the count. False when memory runs out, which leaves the list whole. */
#define LIST_RESERVE(list, more)                                                                             \
    ((list)->capacity - (list)->count >= (size_t)(more) ||                                                   \
     list_grow(&(list)->items, &(list)->capacity, (list)->count + (size_t)(more), sizeof *(list)->items))

/* Appends an item. False when memory runs out. */
#define LIST_PUSH(list, ...) (LIST_RESERVE(list, 1) && ((list)->items[(list)->count++] = (__VA_ARGS__), true))

bool list_grow(void *items_address, size_t *capacity, size_t needed, size_t size);

/* Memory that is kept from frame to frame, without its contents. All zeros is empty. Release `bytes`. */
typedef struct scratch_memory {
    void *bytes;
    size_t size;
} scratch_memory;

/* Room for `count` items, as from allocate. NULL when memory runs out. */
void *scratch_reserve(scratch_memory *memory, size_t count, size_t size);
