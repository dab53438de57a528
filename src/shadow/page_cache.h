/* The pages that a frame has drawn so far, shared by its threads. */
#pragma once

#include "kernels/shadow/page.h"

/* Empties a table, which may be all zeros. Like the next, false when memory runs out. */
bool page_table_clear(page_table *table);
bool page_table_add(page_table *table, page_key key, int32_t start);

typedef struct page_cache page_cache;

page_cache *page_cache_create(void);
void page_cache_destroy(page_cache *cache);

/* Leaves only the empty page, and returns its array, or NULL. No other thread may be using the cache. The
 * first call makes room for the expected pages, which costs no memory until they are drawn. */
const float *page_cache_clear(page_cache *cache, int32_t expected_pages);

typedef enum page_state {
    PAGE_READY,
    PAGE_CLAIMED, /* the caller must draw it, and then finish it whatever happens */
    PAGE_BUSY,    /* another thread is drawing it */
    PAGE_FAILED,  /* memory has run out */
} page_state;

/* A finished page, and an array that holds it and all that were finished before it. The cache grows by moving
 * to a larger array, but each stays readable until the cache is cleared. */
typedef struct cached_page {
    const float *pages;
    int32_t start;
} cached_page;

/* Fills in `page` when it is ready. With `wait`, it is never busy. */
page_state page_cache_claim(page_cache *cache, page_key key, bool wait, cached_page *page);

/* Room for a claimed page, whose start it gives. NULL when memory runs out. */
float *page_cache_reserve(page_cache *cache, int32_t floats, int32_t *start);

/* Publishes a claimed page: one that was given room, EMPTY_PAGE, or MISSING_PAGE if it could not be drawn. */
cached_page page_cache_finish(page_cache *cache, page_key key, int32_t start);
