#include "render/crew.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    BAND_ROWS = 3
};

/* Each thread works through a run of tiles of its own. Neighbours share geometry and shadow pages, so it
 * finds those in its cache, and seldom waits for a page that another is drawing. */
typedef struct tile_run {
    uint32_t next, end;
} tile_run;

typedef struct crew_member {
    alignas(CACHE_LINE) _Atomic tile_run run;
    painter *painter; /* made by the thread that uses it, so its memory is near */
    bool started;
} crew_member;

typedef struct shift {
    crew *crew;
    const request *request;
    tile_loop loop;
    size_t tiles_across, tiles_down, band_rows;
    atomic_bool failed;
} shift;

void crew_release(crew *c) {
    for (int32_t i = 0; i < c->count; i++)
        painter_destroy(c->members[i].painter);
    free(c->members);
}

static bool start_member(crew_member *member, const shift *s) {
    if (!member->painter)
        member->painter = painter_create();
    member->started = member->painter && painter_start(member->painter, s->request, s->loop.frame);
    return member->started;
}

static bool take_tile(crew_member *member, uint32_t *tile) {
    for (tile_run run = member->run; run.next < run.end;) {
        *tile = run.next;
        if (atomic_compare_exchange_weak(&member->run, &run, ((tile_run){run.next + 1, run.end})))
            return true;
    }
    return false;
}

/* Takes over the back half of the longest run. False when there is none. */
static bool steal_tiles(const crew *c, crew_member *thief) {
    for (;;) {
        crew_member *victim = NULL;
        tile_run longest = {0};
        for (crew_member *member = c->members; member < c->members + c->count; member++) {
            const tile_run run = member->run;
            if (run.end - run.next > longest.end - longest.next) {
                victim = member;
                longest = run;
            }
        }
        if (!victim)
            return false;
        const uint32_t middle = longest.next + (longest.end - longest.next) / 2;
        if (atomic_compare_exchange_strong(&victim->run, &longest, ((tile_run){longest.next, middle}))) {
            thief->run = (tile_run){middle, longest.end};
            return true;
        }
    }
}

/* Tiles are numbered in a zigzag along bands of a few rows, so that most of a tile's neighbours come while
 * the cache still has what they share. */
static void place_tile(const shift *s, size_t tile, painter *p) {
    const size_t top = tile / (s->tiles_across * s->band_rows) * s->band_rows,
                 in_band = tile - top * s->tiles_across, rows = MIN(s->tiles_down - top, s->band_rows),
                 column = in_band / rows, step = in_band % rows;
    p->x = (int32_t)(column * TILE_SIZE);
    p->y = (int32_t)((top + (column % 2 ? rows - 1 - step : step)) * TILE_SIZE);
}

static bool paint_tile(const shift *s, crew_member *member, uint32_t tile) {
    if (!member->started && !start_member(member, s))
        return false;
    painter *p = member->painter;
    place_tile(s, tile, p);
    const bool painted = s->loop.job(s->loop.user, p);
    painter_lap(p, STAGE_OUTPUT);
    return painted;
}

static void member_task(void *user, size_t index, int32_t worker) {
    (void)index;
    shift *s = user;
    crew_member *member = &s->crew->members[worker];
    do {
        for (uint32_t tile = 0; !s->failed && take_tile(member, &tile);)
            if (!paint_tile(s, member, tile))
                s->failed = true;
    } while (!s->failed && steal_tiles(s->crew, member));
}

static size_t tiles_over(int32_t pixels) {
    return ((size_t)pixels + TILE_SIZE - 1) / TILE_SIZE;
}

bool crew_run(crew *c, const request *r, tile_loop loop) {
    if (!c->members)
        c->members = allocate_zeroed((size_t)r->context->threads, sizeof *c->members);
    if (!c->members)
        return false;
    c->count = r->context->threads;
    shift s = {.crew = c,
               .request = r,
               .loop = loop,
               .tiles_across = tiles_over(loop.width),
               .tiles_down = tiles_over(loop.height),
               /* Tiles share impostors too, and most of all with those at their own height. */
               .band_rows = r->view.detail > 0 ? 1 : BAND_ROWS};
    const size_t tiles = s.tiles_across * s.tiles_down, count = (size_t)c->count;
    for (size_t i = 0; i < count; i++)
        c->members[i].run = (tile_run){(uint32_t)(tiles * i / count), (uint32_t)(tiles * (i + 1) / count)};
    /* With a task to spare, the loop counts as parallel on one thread too. */
    pool_run(r->context->pool, MIN(count + 1, tiles), member_task, &s);
    for (crew_member *member = c->members; member < c->members + c->count; member++) {
        if (member->started)
            painter_take_stats(member->painter, 1.0 / c->count, &c->stats);
        member->started = false;
    }
    return !s.failed;
}
