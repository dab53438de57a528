#include "shadow/page_cache.h"

#include "core/memory.h"
#include "core/numeric.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    FIRST_ENTRIES = 256,
    BEING_DRAWN = -2,
};

static bool page_table_resize(page_table *table, uint32_t capacity) {
    const page_table larger = {allocate_zeroed(capacity, sizeof(page_entry)), capacity, table->count};
    if (!larger.entries)
        return false;
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key.layer)
            *page_table_find(&larger, table->entries[i].key) = table->entries[i];
    free(table->entries);
    *table = larger;
    return true;
}

bool page_table_clear(page_table *table) {
    if (table->count > 0)
        memset(table->entries, 0, table->capacity * sizeof(page_entry));
    table->count = 0;
    return table->entries || page_table_resize(table, FIRST_ENTRIES);
}

/* Kept sparse, since each further probe is a mispredicted branch. */
bool page_table_add(page_table *table, page_key key, int32_t start) {
    if (table->count >= table->capacity / 4 &&
        (table->capacity >> 31 || !page_table_resize(table, table->capacity * 2)))
        return false;
    *page_table_find(table, key) = (page_entry){key, start};
    table->count++;
    return true;
}

struct page_cache {
    atomic_bool locked;
    page_table table;
    float *pages;
    int32_t used, capacity; /* in floats */
    int32_t writers;        /* who have been given room, and have not finished */
    LIST(float *) outgrown;
};

/* No thread sleeps here. A page takes less time to draw than a sleeper does to wake; and a host that sees one
 * virtual CPU wake another this often puts them both on one core. */
static void lock(page_cache *cache) {
    while (atomic_exchange_explicit(&cache->locked, true, memory_order_acquire))
        sched_yield();
}

static void unlock(page_cache *cache) {
    atomic_store_explicit(&cache->locked, false, memory_order_release);
}

static void let_others_work(page_cache *cache) {
    unlock(cache);
    sched_yield();
    lock(cache);
}

page_cache *page_cache_create(void) {
    return allocate_zeroed(1, sizeof(page_cache));
}

static void free_outgrown(page_cache *cache) {
    while (cache->outgrown.count > 0)
        free(cache->outgrown.items[--cache->outgrown.count]);
}

void page_cache_destroy(page_cache *cache) {
    if (!cache)
        return;
    free_outgrown(cache);
    free(cache->outgrown.items);
    free(cache->pages);
    free(cache->table.entries);
    free(cache);
}

static bool grow(page_cache *cache, int32_t least) {
    const int32_t capacity = (int32_t)CLAMP(2 * (int64_t)cache->capacity, least, INT32_MAX);
    float *pages = capacity > cache->capacity && LIST_RESERVE(&cache->outgrown, 1)
                       ? allocate((size_t)capacity, sizeof *pages)
                       : NULL;
    if (!pages)
        return false;
    if (cache->pages) {
        memcpy(pages, cache->pages, (size_t)cache->used * sizeof *pages);
        cache->outgrown.items[cache->outgrown.count++] = cache->pages;
    }
    cache->pages = pages;
    cache->capacity = capacity;
    return true;
}

const float *page_cache_clear(page_cache *cache, int32_t expected_pages) {
    free_outgrown(cache);
    if (!cache->pages) {
        if (!grow(cache, LARGEST_PAGE + expected_pages * TILE_PIXELS))
            return NULL;
        for (int i = 0; i < LARGEST_PAGE; i++)
            cache->pages[EMPTY_PAGE + i] = -INFINITY;
    }
    cache->used = LARGEST_PAGE;
    return page_table_clear(&cache->table) ? cache->pages : NULL;
}

static page_state claim_locked(page_cache *cache, page_key key, cached_page *page) {
    const page_entry *entry = page_table_find(&cache->table, key);
    if (!entry->key.layer)
        return page_table_add(&cache->table, key, BEING_DRAWN) ? PAGE_CLAIMED : PAGE_FAILED;
    *page = (cached_page){cache->pages, entry->start};
    return entry->start == BEING_DRAWN ? PAGE_BUSY : entry->start == MISSING_PAGE ? PAGE_FAILED : PAGE_READY;
}

page_state page_cache_claim(page_cache *cache, page_key key, bool wait, cached_page *page) {
    lock(cache);
    page_state state;
    while ((state = claim_locked(cache, key, page)) == PAGE_BUSY && wait)
        let_others_work(cache);
    unlock(cache);
    return state;
}

float *page_cache_reserve(page_cache *cache, int32_t floats, int32_t *start) {
    lock(cache);
    while (cache->capacity - cache->used < floats && cache->writers > 0)
        let_others_work(cache);
    float *room = NULL;
    if (cache->capacity - cache->used >= floats ||
        (grow(cache, 0) && cache->capacity - cache->used >= floats)) {
        *start = cache->used;
        room = cache->pages + cache->used;
        cache->used += floats;
        cache->writers++;
    }
    unlock(cache);
    return room;
}

cached_page page_cache_finish(page_cache *cache, page_key key, int32_t start) {
    lock(cache);
    page_table_find(&cache->table, key)->start = start;
    cache->writers -= start > EMPTY_PAGE;
    const cached_page page = {cache->pages, start};
    unlock(cache);
    return page;
}
