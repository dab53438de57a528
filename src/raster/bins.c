#include "raster/bins.h"

#include "kernels/raster/cull.h"

#include <stdlib.h>
#include <string.h>

enum {
    TASKS_PER_THREAD = 16,
    NO_ENTRY = -1
};

typedef struct bin_entry {
    uint64_t key;
    int32_t draw, next;
} bin_entry;

typedef struct bin_share {
    alignas(CACHE_LINE) LIST(draw) draws;
    LIST(bin_entry) entries;
    LIST(int32_t) heads; /* each bin's latest entry; no count until the worker has something to list */
    bin_summary summary;
    bool failed;
} bin_share;

typedef struct cull_job {
    bin_share *shares;
    const cull_kernels *kernels;
    const brume_scene *scene;
    const bin_grid *grids;
    size_t grid_count, clusters_per_task;
} cull_job;

static const bin_summary NOTHING = {INFINITY, -INFINITY, 0};

bin_grid bin_grid_make(const raster_view *view, int32_t step, int32_t first_bin) {
    const int32_t overlap = TILE_SIZE - step;
    return (bin_grid){*view, step, (view->width - overlap + step - 1) / step,
                      (view->height - overlap + step - 1) / step, first_bin};
}

/* Whether a box, relative to the camera, lies wholly where normal . p + offset < 0. */
static bool is_behind(dvec3 center, dvec3 extent, dvec3 normal, double offset) {
    return dvec3_dot(normal, center) + dvec3_dot(dvec3_abs(normal), extent) + offset < 0;
}

bool cluster_is_out_of_view(const raster_view *view, const cluster *c) {
    const dvec3 center = dvec3_sub(c->center, dvec3_from(view->position)),
                forward = dvec3_from(view->axes[2]);
    const double reach[2][2] = {{view->center_x + 1, (float)view->width + 1 - view->center_x},
                                {view->center_y + 1, (float)view->height + 1 - view->center_y}};
    for (int axis = 0; axis < 2; axis++) {
        for (int side = 0; side < 2; side++) {
            const dvec3 inward = dvec3_scale(dvec3_from(view->axes[axis]), side ? -1 : 1);
            if (view->orthographic ? is_behind(center, c->extent, inward, reach[axis][side])
                                   : is_behind(center, c->extent,
                                               dvec3_add(inward, dvec3_scale(forward, reach[axis][side])), 0))
                return true;
        }
    }
    return is_behind(center, c->extent, forward, -view->near_plane) ||
           is_behind(center, c->extent, dvec3_scale(forward, -1), view->far_plane);
}

/* The top 16 bits of the depth are order enough for the depth test to reject early, and sort quickly. */
uint64_t draw_key(const draw *d, const raster_view *view, uint32_t order) {
    uint32_t bits = 0;
    memcpy(&bits, &d->nearest, sizeof bits);
    const uint32_t rising = bits >> 31 ? ~bits : bits | 1U << 31;
    return (is_blended(d, view) ? BIN_KEY_BLENDED : 0) | (uint64_t)(rising >> 16) << 32 | order;
}

/* The first tile that reaches a pixel, and the last of `count`. */
static int32_t first_tile(int32_t pixel, int32_t step) {
    return pixel < TILE_SIZE ? 0 : (pixel - TILE_SIZE) / step + 1;
}
static int32_t last_tile(int32_t pixel, int32_t step, int32_t count) {
    return MIN(pixel / step, count - 1);
}

/* Lists the draw that lies just past the count. */
static bool list_draw(bin_share *share, const bin_grid *grid, uint32_t order) {
    const draw *d = &share->draws.items[share->draws.count];
    const int32_t left = first_tile(d->rect.left, grid->step),
                  right = last_tile(d->rect.right, grid->step, grid->across);
    const int32_t top = first_tile(d->rect.top, grid->step),
                  bottom = last_tile(d->rect.bottom, grid->step, grid->down);
    const size_t tiles = (size_t)(right - left + 1) * (size_t)(bottom - top + 1);
    if (share->entries.count + tiles > INT32_MAX || !LIST_RESERVE(&share->entries, tiles))
        return false;
    const uint64_t key = draw_key(d, &grid->view, order);
    for (int32_t y = top; y <= bottom; y++) {
        for (int32_t x = left; x <= right; x++) {
            int32_t *head = &share->heads.items[grid->first_bin + y * grid->across + x];
            share->entries.items[share->entries.count] = (bin_entry){key, (int32_t)share->draws.count, *head};
            *head = (int32_t)share->entries.count++;
        }
    }
    share->draws.count++;
    share->summary.nearest = MIN(d->nearest, share->summary.nearest);
    share->summary.farthest = MAX(d->farthest, share->summary.farthest);
    share->summary.triangles += d->meshlet->triangle_count;
    return true;
}

static bool cull_cluster(const cull_job *job, bin_share *share, const bin_grid *grid, size_t number) {
    const cluster *c = &job->scene->clusters.items[number];
    if (cluster_is_out_of_view(&grid->view, c))
        return true;
    if (!LIST_RESERVE(&share->draws, CLUSTER_GROUPS * GROUP_MESHLETS))
        return false;
    uint32_t order = (uint32_t)number * CLUSTER_GROUPS * GROUP_MESHLETS, group = c->first_group;
    const instance_data *instance = &job->scene->instances.items[c->first_instance];
    for (uint32_t i = 0; i < c->group_count; i++, group++) {
        if (group == instance->group_count) {
            instance++;
            group = 0;
        }
        for (int found = job->kernels->group(&grid->view, instance, &instance->groups[group],
                                             share->draws.items + share->draws.count);
             found > 0; found--)
            if (!list_draw(share, grid, order++))
                return false;
    }
    return true;
}

static bool start_share(bin_share *share, size_t bin_count) {
    if (!LIST_RESERVE(&share->heads, bin_count))
        return false;
    memset(share->heads.items, NO_ENTRY, bin_count * sizeof *share->heads.items);
    share->heads.count = bin_count;
    return true;
}

static void cull_task(void *user, size_t index, int32_t worker) {
    const cull_job *job = user;
    bin_share *share = &job->shares[worker];
    const size_t first = index * job->clusters_per_task,
                 end = MIN(first + job->clusters_per_task, job->scene->clusters.count);
    if (share->heads.count == 0 &&
        !start_share(share, (size_t)bin_grid_end(&job->grids[job->grid_count - 1])))
        share->failed = true;
    for (size_t number = first; number < end; number++)
        for (size_t grid = 0; grid < job->grid_count && !share->failed; grid++)
            share->failed = !cull_cluster(job, share, &job->grids[grid], number);
}

bool bins_fill(bin_set *bins, brume_context *context, const brume_scene *scene, const bin_grid *grids,
               size_t grid_count) {
    if (!bins->shares) {
        bins->shares = allocate_zeroed((size_t)context->threads, sizeof *bins->shares);
        if (!bins->shares)
            return false;
        bins->share_count = context->threads;
    }
    for (bin_share *share = bins->shares; share < bins->shares + bins->share_count; share++) {
        share->draws.count = share->entries.count = share->heads.count = 0;
        share->summary = NOTHING;
        share->failed = false;
    }
    const size_t per_task = scene->clusters.count / ((size_t)context->threads * TASKS_PER_THREAD) + 1;
    cull_job job = {bins->shares, context->kernels->cull, scene, grids, grid_count, per_task};
    pool_run(context->pool, (scene->clusters.count + per_task - 1) / per_task, cull_task, &job);

    bins->summary = NOTHING;
    for (const bin_share *share = bins->shares; share < bins->shares + bins->share_count; share++) {
        if (share->failed)
            return false;
        bins->summary.nearest = MIN(share->summary.nearest, bins->summary.nearest);
        bins->summary.farthest = MAX(share->summary.farthest, bins->summary.farthest);
        bins->summary.triangles += share->summary.triangles;
    }
    return true;
}

void bins_release(bin_set *bins) {
    for (int32_t i = 0; i < bins->share_count; i++) {
        free(bins->shares[i].draws.items);
        free(bins->shares[i].entries.items);
        free(bins->shares[i].heads.items);
    }
    free(bins->shares);
}

bool bins_collect(const bin_set *bins, int32_t bin, sort_list *items) {
    items->count = 0;
    for (const bin_share *share = bins->shares; share < bins->shares + bins->share_count; share++) {
        for (int32_t at = share->heads.count ? share->heads.items[bin] : NO_ENTRY; at != NO_ENTRY;
             at = share->entries.items[at].next) {
            const bin_entry *entry = &share->entries.items[at];
            if (!LIST_PUSH(items, (sort_item){entry->key, .pointer = &share->draws.items[entry->draw]}))
                return false;
        }
    }
    return true;
}
