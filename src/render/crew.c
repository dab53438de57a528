#include "render/crew.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct crew_member {
    painter *painter; /* made by the thread that uses it, so its memory is near */
    bool started;
} crew_member;

typedef struct shift {
    crew *crew;
    const request *request;
    tile_loop loop;
    size_t tiles_across;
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

static void tile_task(void *user, size_t index, int32_t worker) {
    shift *s = user;
    crew_member *member = &s->crew->members[worker];
    if (s->failed || !(member->started || start_member(member, s))) {
        s->failed = true;
        return;
    }
    painter *p = member->painter;
    p->x = (int32_t)(index % s->tiles_across * TILE_SIZE);
    p->y = (int32_t)(index / s->tiles_across * TILE_SIZE);
    if (!s->loop.job(s->loop.user, p))
        s->failed = true;
    painter_lap(p, STAGE_OUTPUT);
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
    shift s = {.crew = c, .request = r, .loop = loop, .tiles_across = tiles_over(loop.width)};
    pool_run(r->context->pool, s.tiles_across * tiles_over(loop.height), tile_task, &s);
    for (crew_member *member = c->members; member < c->members + c->count; member++) {
        if (member->started)
            painter_take_stats(member->painter, 1.0 / c->count, &c->stats);
        member->started = false;
    }
    return !s.failed;
}
