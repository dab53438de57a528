#include "scene/crowd.h"

#include "core/sort.h"
#include "scene/mesh.h"

#include <stdlib.h>

enum {
    FEWEST_TRIANGLES = 2 * WIDEST_VECTOR,
    TEXELS_TO_TRIANGLE = 8,
    /* What a scene's impostors would take if all were made for the camera. Shadows may have their own. */
    MOST_BYTES = 1 << 30
};

static bool may_join(const instance_data *instance) {
    return instance->alpha != ALPHA_BLEND && instance->mesh->triangle_count > FEWEST_TRIANGLES &&
           instance->mesh->meshlet_count <= IMPOSTOR_MESHLETS;
}

/* Equal for those whose masks cut the same holes. */
static uint64_t mask_key(const instance_data *instance) {
    uint32_t alpha = 0;
    memcpy(&alpha, &instance->color[3], sizeof alpha);
    return instance->alpha == ALPHA_OPAQUE ? 0 : ((uint64_t)instance->material + 1) << 32 | alpha;
}

/* A side of the box, in the world. */
static dvec3 side_of(const crowd *c, const instance_data *instance, int axis) {
    const double(*m)[4] = instance->transform;
    return dvec3_scale((dvec3){m[0][axis], m[1][axis], m[2][axis]}, 2 * (double)c->extent[axis]);
}

/* Returns about how many bytes it would take. An oblique ray crosses the middle up to twice as far out. */
static double cut_level(crowd_level *level, const float shares[3], float fineness) {
    for (int axis = 0; axis < 3; axis++)
        level->cells[axis] = ceilf(shares[axis] * fineness);
    double bytes = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double texels =
            (1.5 * level->cells[(axis + 1) % 3] + 6) * (1.5 * level->cells[(axis + 2) % 3] + 6);
        level->count += impostors_along(level->cells, axis);
        bytes +=
            impostors_along(level->cells, axis) * (sizeof(impostor) + (1 + sizeof(impostor_texel)) * texels);
    }
    return bytes;
}

/* Making an impostor costs more than drawing the whole mesh. A level is worth it if its members would else
 * draw more triangles than that takes, and if those are not quicker to draw than its texels. */
static bool is_worth_making(const crowd_level *level, double fineness, double triangles, double members) {
    const double simplified = MIN(triangles, 4 * fineness * fineness);
    return level->count * triangles <= members * simplified &&
           level->count <= 6 * TEXELS_TO_TRIANGLE * triangles;
}

static void cut_levels(crowd *c, size_t members, double bytes) {
    for (; c->level_count < IMPOSTOR_LEVELS; c->level_count++) {
        crowd_level *level = &c->levels[c->level_count];
        const float fineness = IMPOSTOR_FINENESS[c->level_count];
        bytes -= cut_level(level, c->shares, fineness);
        if (bytes < 0 ||
            !is_worth_making(level, fineness, (double)c->first->mesh->triangle_count, (double)members))
            break;
    }
}

/* Cells are about cubes in the first member. Each axis gets its share of those along the longest side. */
static void measure_box(crowd *c) {
    const box bounds = c->first->mesh->bounds;
    dvec3_store_floats(c->center, box_center(bounds));
    dvec3_store_floats(c->extent, box_extent(bounds));
    double sides[3], longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        c->extent[axis] = MAX(c->extent[axis], (float)box_longest_side(bounds) / 256);
        sides[axis] = dvec3_length(side_of(c, c->first, axis));
        longest = MAX(sides[axis], longest);
    }
    for (int axis = 0; axis < 3; axis++)
        c->shares[axis] = (float)MAX(sides[axis] / longest, 1.0 / 8);
}

static double longer_diagonal_squared(dvec3 a, dvec3 b) {
    return dvec3_dot(a, a) + dvec3_dot(b, b) + 2 * fabs(dvec3_dot(a, b));
}

static void enrol(crowd *c, const instance_data *instance, dvec3 origin, int lane, crowd_leaf *leaf) {
    impostor_subjects *s = &leaf->subjects;
    double center[3], cell = 0, diagonal = 0;
    dvec3_store(center, dvec3_sub(instance_center(instance), origin));
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3;
        const dvec3 a = side_of(c, instance, axis), b = side_of(c, instance, next);
        cell = MAX(
            longer_diagonal_squared(dvec3_scale(a, 1 / c->shares[axis]), dvec3_scale(b, 1 / c->shares[next])),
            cell);
        diagonal += longer_diagonal_squared(a, b) - dvec3_dot(b, b);
        s->center[axis][lane] = (float)center[axis];
        s->shares[axis][lane] = c->shares[axis];
        for (int i = 0; i < 3; i++)
            s->axes[axis][i][lane] = (float)(instance->transform[i][axis] * c->extent[axis]);
    }
    s->coarseness[lane] = (float)sqrt(cell);
    s->radius[lane] = (float)sqrt(diagonal) / 2;
    s->level_count[lane] = c->level_count;
    leaf->crowds[lane] = c;
    leaf->lanes |= 1U << lane;
    leaf->double_sided |= (unsigned)instance->double_sided << lane;
    leaf->masked |= (unsigned)(instance->alpha != ALPHA_OPAQUE) << lane;
}

static bool fill_leaves(brume_scene *scene, crowd *const *crowd_of) {
    scene->crowd_leaves = allocate_zeroed(scene->node_count, sizeof *scene->crowd_leaves);
    for (size_t i = 0; scene->crowd_leaves && i < scene->node_count; i++) {
        const bvh_node *node = &scene->nodes[i];
        for (int lane = 0; node->is_leaf && lane < node->count; lane++) {
            const uint32_t child = node->first + (uint32_t)lane;
            if (crowd_of[child])
                enrol(crowd_of[child], &scene->instances.items[child], dvec3_from(node->origin), lane,
                      &scene->crowd_leaves[i]);
        }
    }
    return scene->crowd_leaves;
}

/* Makes a crowd of like instances, if they are enough. */
static bool gather(brume_scene *scene, const sort_item *items, size_t count, crowd **crowd_of) {
    crowd found = {.first = items->pointer};
    measure_box(&found);
    cut_levels(&found, count, (double)MOST_BYTES * (double)count / (double)scene->instances.count);
    if (found.level_count == 0)
        return true;
    crowd *c = allocate(1, sizeof *c);
    if (!c || !LIST_PUSH(&scene->crowds, c)) {
        free(c);
        return false;
    }
    *c = found;
    for (const sort_item *item = items; item < items + count; item++)
        crowd_of[(const instance_data *)item->pointer - scene->instances.items] = c;
    return true;
}

/* By mesh, then by mask, and then in the scene's order. */
static size_t sort_instances(const brume_scene *scene, sort_item *room, const sort_item **sorted) {
    size_t count = 0;
    for (size_t i = 0; i < scene->instances.count; i++)
        if (may_join(&scene->instances.items[i]))
            room[count++] =
                (sort_item){mask_key(&scene->instances.items[i]), .pointer = &scene->instances.items[i]};
    const sort_item *by_mask = sort_by_key(room, count);
    for (size_t i = 0; i < count; i++) {
        const instance_data *instance = by_mask[i].pointer;
        room[i] = (sort_item){(uintptr_t)instance->mesh, .pointer = instance};
    }
    *sorted = sort_by_key(room, count);
    return count;
}

static bool find_all(brume_scene *scene) {
    crowd **crowd_of = allocate_zeroed(scene->instances.count, sizeof *crowd_of);
    sort_item *room = allocate(scene->instances.count, 2 * sizeof *room);
    bool fits = crowd_of && room;
    const sort_item *items = NULL;
    const size_t count = fits ? sort_instances(scene, room, &items) : 0;
    for (size_t first = 0, end = 0; fits && first < count; first = end) {
        while (end < count && items[end].key == items[first].key &&
               mask_key(items[end].pointer) == mask_key(items[first].pointer))
            end++;
        fits = gather(scene, items + first, end - first, crowd_of);
    }
    free(room);
    fits = fits && (scene->crowds.count == 0 || fill_leaves(scene, crowd_of));
    free(crowd_of);
    if (!fits)
        crowds_release(scene);
    return fits;
}

bool crowds_find(const brume_scene *scene) {
    brume_scene *own = (brume_scene *)scene;
    if (!own->crowds_found) {
        pthread_mutex_lock(&own->lock);
        if (!own->crowds_found)
            own->crowds_found = find_all(own);
        pthread_mutex_unlock(&own->lock);
    }
    return own->crowds_found;
}

static void release_slots(_Atomic(void *) *slots, int32_t count) {
    for (int32_t i = 0; slots && i < count; i++)
        free(slots[i]);
    free(slots);
}

void crowds_release(brume_scene *scene) {
    for (size_t i = 0; i < scene->crowds.count; i++) {
        crowd *c = scene->crowds.items[i];
        for (crowd_level *level = c->levels; level < c->levels + c->level_count; level++)
            for (int sides = 0; sides < 2; sides++)
                release_slots(level->slots[sides], level->count);
        free(c);
    }
    free(scene->crowds.items);
    free(scene->crowd_leaves);
    memset(&scene->crowds, 0, sizeof scene->crowds);
    scene->crowd_leaves = NULL;
}
