/* Triangles are sorted along a Z-order curve and cut into runs. Every tile that a meshlet touches transforms
 * all of it, so small bounds matter more here than sharing the most vertices. One counting pass deals the
 * triangles into long runs by the top of their keys, and each of those is sorted and cut on its own. */
#include "scene/partition.h"

#include "core/sort.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEY_BITS = 48,
    BUCKET_BITS = 15,
    SLOT_BITS = 9, /* of a hash table of one meshlet's vertices */
};

typedef struct triangle_run {
    size_t first, count; /* in `dealt` */
    LIST(meshlet_layout) layouts;
    bool done;
} triangle_run;

typedef struct partition_job {
    const brume_mesh_options *mesh;
    box bounds;
    uint64_t *keys;
    uint32_t *dealt; /* triangle numbers, run by run */
    triangle_run *runs;
} partition_job;

void mesh_for_each(const brume_mesh_options *mesh, size_t count, brume_task *task, void *user) {
    if (mesh->context && count > 1)
        brume_parallel_for(mesh->context, count, task, user);
    else
        for (size_t i = 0; i < count; i++)
            task(user, i, 0);
}

static void key_task(void *user, size_t piece, int32_t worker) {
    (void)worker;
    const partition_job *job = user;
    const brume_mesh_options *mesh = job->mesh;
    const double size = box_longest_side(job->bounds);
    const size_t end = MIN((piece + 1) * MESH_PIECE, mesh->triangle_count);
    for (size_t triangle = piece * MESH_PIECE; triangle < end; triangle++) {
        box around = BOX_EMPTY;
        for (size_t corner = 0; corner < 3; corner++)
            around = box_include(around, dvec3_from_floats(attribute_at(mesh->positions, 3,
                                                                        mesh_index(mesh, triangle, corner))));
        job->keys[triangle] = morton_key(box_center(around), job->bounds.low, size);
    }
}

static bool deal_into_runs(const partition_job *job, size_t *run_count) {
    const size_t count = job->mesh->triangle_count;
    const int bits = count > MESH_PIECE ? BUCKET_BITS : 0, shift = KEY_BITS - bits;
    uint32_t *starts = allocate_zeroed((size_t)1 << bits, sizeof *starts);
    if (!starts)
        return false;
    for (size_t triangle = 0; triangle < count; triangle++)
        starts[job->keys[triangle] >> shift]++;
    for (size_t bucket = 0, total = 0, first = 0; first < count; bucket++) {
        const size_t here = starts[bucket];
        starts[bucket] = (uint32_t)total;
        total += here;
        if (total - first >= MESH_PIECE || total == count) {
            job->runs[(*run_count)++] = (triangle_run){.first = first, .count = total - first};
            first = total;
        }
    }
    for (size_t triangle = 0; triangle < count; triangle++)
        job->dealt[starts[job->keys[triangle] >> shift]++] = (uint32_t)triangle;
    free(starts);
    return true;
}

/* The curve jumps furthest where its keys differ in the highest bit, so a run of `fitting` triangles ends
 * best at such a place, if that leaves it at least half full. */
static size_t choose_cut(const sort_item *run, size_t fitting) {
    size_t best = fitting;
    for (size_t cut = fitting - 1; cut > fitting / 2; cut--)
        if ((run[cut].key ^ run[cut - 1].key) / 2 > (run[best].key ^ run[best - 1].key))
            best = cut;
    return best;
}

/* The vertices of a meshlet so far, and of one triangle too many. */
typedef struct vertex_set {
    uint32_t vertices[MESHLET_VERTICES + 3];
    uint8_t slots[1 << SLOT_BITS]; /* 1 + a place in `vertices`, or 0 */
    uint8_t count;
} vertex_set;

static uint8_t find_or_add(vertex_set *set, uint32_t vertex) {
    uint32_t slot = vertex * 0x9e3779b1U >> (32 - SLOT_BITS);
    while (set->slots[slot] && set->vertices[set->slots[slot] - 1] != vertex)
        slot = (slot + 1) % COUNT_OF(set->slots);
    if (!set->slots[slot]) {
        set->vertices[set->count++] = vertex;
        set->slots[slot] = set->count;
    }
    return (uint8_t)(set->slots[slot] - 1);
}

/* Makes one meshlet from the front of `run`. */
static void take_meshlet(const brume_mesh_options *mesh, const sort_item *run, size_t left,
                         meshlet_layout *layout) {
    vertex_set set = {0};
    uint8_t vertices_used[MESHLET_TRIANGLES + 1] = {0};
    size_t taken = 0;
    for (; taken < MIN(left, MESHLET_TRIANGLES); taken++) {
        for (size_t corner = 0; corner < 3; corner++)
            layout->corners[corner][taken] = find_or_add(&set, mesh_index(mesh, run[taken].index, corner));
        if (set.count > MESHLET_VERTICES)
            break;
        vertices_used[taken + 1] = set.count;
    }
    layout->triangle_count = (uint8_t)(taken < left ? choose_cut(run, taken) : taken);
    layout->vertex_count = vertices_used[layout->triangle_count];
    memcpy(layout->vertices, set.vertices, sizeof layout->vertices);
}

static void cut_task(void *user, size_t index, int32_t worker) {
    (void)worker;
    const partition_job *job = user;
    triangle_run *run = &job->runs[index];
    sort_item *items = allocate(run->count * 2, sizeof *items);
    if (!items)
        return;
    for (size_t i = 0; i < run->count; i++) {
        const uint32_t triangle = job->dealt[run->first + i];
        items[i] = (sort_item){.key = job->keys[triangle], .index = triangle};
    }
    const sort_item *sorted = sort_by_key(items, run->count);
    size_t taken = 0;
    while (taken < run->count && LIST_RESERVE(&run->layouts, 1)) {
        meshlet_layout *layout = &run->layouts.items[run->layouts.count++];
        take_meshlet(job->mesh, sorted + taken, run->count - taken, layout);
        taken += layout->triangle_count;
    }
    run->done = taken == run->count;
    free(items);
}

static bool list_meshlets(partition *result) {
    for (const triangle_run *run = result->runs; run < result->runs + result->run_count; run++) {
        if (!run->done || !LIST_RESERVE(&result->meshlets, run->layouts.count))
            return false;
        for (size_t i = 0; i < run->layouts.count; i++)
            result->meshlets.items[result->meshlets.count++] = &run->layouts.items[i];
    }
    return true;
}

bool partition_mesh(const brume_mesh_options *mesh, box bounds, partition *result) {
    const size_t count = mesh->triangle_count, pieces = piece_count(count, MESH_PIECE);
    *result = (partition){.runs = allocate(pieces, sizeof *result->runs)};
    partition_job job = {mesh, bounds, allocate(count, sizeof *job.keys), allocate(count, sizeof *job.dealt),
                         result->runs};
    bool fits = job.keys && job.dealt && job.runs;
    if (fits) {
        mesh_for_each(mesh, pieces, key_task, &job);
        fits = deal_into_runs(&job, &result->run_count);
        mesh_for_each(mesh, result->run_count, cut_task, &job);
    }
    free(job.keys);
    free(job.dealt);
    return fits && list_meshlets(result);
}

void partition_release(partition *result) {
    for (size_t i = 0; i < result->run_count; i++)
        free(result->runs[i].layouts.items);
    free(result->runs);
    free(result->meshlets.items);
}
