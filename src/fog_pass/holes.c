/* A hole's pixel first takes the nearest known depth, which leaves wedges. It then takes, again and again,
 * the mean of a circle around it that stays within the hole and its rim. That is a harmonic function's mean
 * value property, so the result tends to a membrane, in a few rounds at any size, and only the rim shapes it.
 *
 * All of it is in 1 / z, where planes are flat and the sky is 0. A sensor's shadow beside an object thus
 * stays near the scene, and only a hole inside the sky becomes sky. */
#include "fog_pass/holes.h"

#include "core/numeric.h"

#include <float.h>
#include <math.h>

#define UNREACHED UINT32_MAX

enum {
    HOLES_PER_TASK = 4096,
    COLOR_NOISE = 6, /* a difference that costs nothing to cross */
};

typedef struct fill_job {
    hole_filler *filler;
    const guide *picture; /* or NULL */
    int32_t width, height;
    float radius; /* of this round's circles, as a share of the way to the rim */
} fill_job;

static ptrdiff_t index_at(const fill_job *job, int32_t x, int32_t y) {
    return (ptrdiff_t)CLAMP(y, 0, job->height - 1) * job->width + CLAMP(x, 0, job->width - 1);
}

static bool list_holes(const fill_job *job, const float *depth) {
    hole_filler *filler = job->filler;
    const size_t count = (size_t)job->width * (size_t)job->height;
    if (!LIST_RESERVE(&filler->nearness, count) || !LIST_RESERVE(&filler->arrivals, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        filler->nearness.items[i] = 1 / (depth[i] + 1e-30F);
        filler->arrivals.items[i] = (arrival){.cost = depth[i] == 0 ? UNREACHED : 0};
    }
    filler->holes.count = 0;
    for (int32_t y = 0; y < job->height; y++, depth += job->width)
        for (int32_t x = 0; x < job->width; x++)
            if (depth[x] == 0 && !LIST_PUSH(&filler->holes, (hole){.x = (uint16_t)x, .y = (uint16_t)y}))
                return false;
    return true;
}

/* One sweep of a chamfer distance transform: down the image for a `sign` of 1, and up it for -1. */
static void spread(const fill_job *job, int sign) {
    static const int behind[4][2] = {{-1, 0}, {0, -1}, {-1, -1}, {1, -1}};
    const hole_filler *filler = job->filler;
    const guide_pixel *colors = job->picture ? job->picture->pixels.items : NULL;
    float *nearness = filler->nearness.items;
    arrival *arrivals = filler->arrivals.items;
    for (size_t i = 0; i < filler->holes.count; i++) {
        const hole h = filler->holes.items[sign > 0 ? i : filler->holes.count - 1 - i];
        const ptrdiff_t at = index_at(job, h.x, h.y);
        for (int k = 0; k < 4; k++) {
            const ptrdiff_t from = index_at(job, h.x + sign * behind[k][0], h.y + sign * behind[k][1]);
            if (arrivals[from].cost >= arrivals[at].cost ||
                (colors && nearness[from] == 0 && !colors[at].may_be_sky))
                continue;
            const int edge = colors ? guide_difference(&colors[at], &colors[from]) - COLOR_NOISE : 0;
            const uint64_t cost = (uint64_t)arrivals[from].cost + 2 + (uint64_t)MAX(edge, 0);
            if (cost < arrivals[at].cost) {
                arrivals[at] = (arrival){(uint32_t)cost, arrivals[from].steps + 1};
                nearness[at] = nearness[from];
            }
        }
    }
}

/* Under a guide, the line between the sky and the rest is settled, and nothing crosses it. */
static float circle_mean(const fill_job *job, hole h) {
    static const int points[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
    const float *nearness = job->filler->nearness.items;
    const guide_pixel *colors = job->picture ? job->picture->pixels.items : NULL;
    const ptrdiff_t at = index_at(job, h.x, h.y);
    if (colors && nearness[at] == 0)
        return 0;
    const float radius = MAX((float)job->filler->arrivals.items[at].steps * job->radius, 1);
    const int32_t reach[2] = {(int32_t)(radius + 0.5F), (int32_t)(radius * 0.7071F + 0.5F)};
    float sum = nearness[at], total = 1;
    for (int k = 0; k < 8; k++) {
        const ptrdiff_t from =
            index_at(job, h.x + points[k][0] * reach[k / 4], h.y + points[k][1] * reach[k / 4]);
        const float weight = !colors ? 1 : nearness[from] == 0 ? 0 : guide_weight(&colors[at], &colors[from]);
        sum += weight * nearness[from];
        total += weight;
    }
    return sum / total;
}

static void smooth_some(void *user, size_t task, int32_t worker) {
    (void)worker;
    const fill_job *job = user;
    hole *holes = job->filler->holes.items;
    for (size_t i = task * HOLES_PER_TASK; i < MIN((task + 1) * HOLES_PER_TASK, job->filler->holes.count);
         i++)
        holes[i].next = circle_mean(job, holes[i]);
}

bool holes_fill(hole_filler *filler, brume_context *context, const brume_image *depth, const guide *picture) {
    static const float radii[] = {1, 0.8F, 0.9F, 0.5F, 0.25F, 0.1F};
    fill_job job = {filler, picture, depth->width, depth->height, 0};
    float *values = depth->pixels;
    if (!list_holes(&job, values))
        return false;
    const hole *holes = filler->holes.items;
    const size_t count = filler->holes.count;
    if (count == (size_t)depth->width * (size_t)depth->height)
        return true;
    for (size_t i = 0; i < count; i++) /* what nothing reaches is enclosed by sky */
        filler->nearness.items[index_at(&job, holes[i].x, holes[i].y)] = 0;
    for (int sweep = 0; sweep < (picture ? 4 : 2); sweep++)
        spread(&job, sweep % 2 ? -1 : 1);
    for (size_t round = 0; round < COUNT_OF(radii); round++) {
        job.radius = radii[round];
        brume_parallel_for(context, (count + HOLES_PER_TASK - 1) / HOLES_PER_TASK, smooth_some, &job);
        for (size_t i = 0; i < count; i++)
            filler->nearness.items[index_at(&job, holes[i].x, holes[i].y)] = holes[i].next;
    }
    for (size_t i = 0; i < count; i++)
        values[index_at(&job, holes[i].x, holes[i].y)] = MAX(1 / holes[i].next, FLT_MIN);
    return true;
}

void holes_release(hole_filler *filler) {
    free(filler->holes.items);
    free(filler->nearness.items);
    free(filler->arrivals.items);
}
