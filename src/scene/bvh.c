/* From the top down, by cutting at the middle of the widest axis. Unlike a Z-order curve, that has no grid to
 * run out of when a moon shares the scene with a blade of grass. Size is a fourth axis, so that the ground
 * does not swell the boxes of what stands on it. */
#include "scene/bvh.h"

#include <stdlib.h>
#include <string.h>

enum {
    AXES = 4
};

typedef struct item {
    float at[AXES];
    uint32_t number;
} item;

/* Returns how many items go to the front. Both sides keep their order, and neither is empty. */
static uint32_t split(item *items, uint32_t count, item *spare) {
    float low[AXES], high[AXES];
    memcpy(low, items->at, sizeof low);
    memcpy(high, items->at, sizeof high);
    for (uint32_t i = 1; i < count; i++) {
        for (int axis = 0; axis < AXES; axis++) {
            low[axis] = MIN(low[axis], items[i].at[axis]);
            high[axis] = MAX(high[axis], items[i].at[axis]);
        }
    }
    int widest = 0;
    for (int axis = 1; axis < AXES; axis++)
        if (high[axis] - low[axis] > high[widest] - low[widest])
            widest = axis;
    const float middle = (low[widest] + high[widest]) / 2;
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const item moved = items[i];
        items[front] = spare[i - front] = moved;
        front += moved.at[widest] < middle;
    }
    memcpy(items + front, spare, (count - front) * sizeof *items);
    return front > 0 ? front : count / 2;
}

/* Turns a leaf with too many items into the parent of smaller ones. */
static bool subdivide(bvh *tree, size_t parent, item *items, item *spare) {
    if (!LIST_RESERVE(&tree->branches, BVH_WIDTH))
        return false;
    bvh_branch *children = tree->branches.items + tree->branches.count;
    children[0] = tree->branches.items[parent];
    uint32_t count = 1;
    for (; count < BVH_WIDTH; count++) {
        bvh_branch *fullest = children;
        for (bvh_branch *child = children + 1; child < children + count; child++)
            fullest = child->count > fullest->count ? child : fullest;
        if (fullest->count <= BVH_WIDTH)
            break;
        memmove(fullest + 1, fullest, (size_t)(children + count - fullest) * sizeof *children);
        fullest->count = split(items + fullest->first, fullest->count, spare);
        fullest[1].first += fullest->count;
        fullest[1].count -= fullest->count;
    }
    tree->branches.items[parent] = (bvh_branch){.first = (uint32_t)tree->branches.count, .count = count};
    tree->branches.count += count;
    return true;
}

static bool build_branches(bvh *tree, item *items, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        dvec3_store_floats(items[i].at, dvec3_sub(box_center(tree->boxes[i]), box_center(tree->boxes[0])));
        items[i].at[3] = (float)(box_longest_side(tree->boxes[i]) / 2);
        items[i].number = i;
    }
    if (!LIST_PUSH(&tree->branches, (bvh_branch){.count = count, .is_leaf = true}))
        return false;
    for (size_t i = 0; i < tree->branches.count; i++)
        if (tree->branches.items[i].count > BVH_WIDTH && !subdivide(tree, i, items, items + count))
            return false;
    for (uint32_t i = 0; i < count; i++)
        tree->order[i] = items[i].number;
    return true;
}

bool bvh_build(const box *boxes, size_t count, bvh *tree) {
    *tree = (bvh){.boxes = boxes, .order = allocate(count, sizeof *tree->order)};
    item *items = allocate(count * 2, sizeof *items);
    const bool built = tree->order && items && build_branches(tree, items, (uint32_t)count);
    free(items);
    for (size_t i = tree->branches.count; built && i-- > 0;) {
        bvh_branch *branch = &tree->branches.items[i];
        branch->bounds = BOX_EMPTY;
        for (uint32_t child = 0; child < branch->count; child++)
            branch->bounds = box_union(branch->bounds, bvh_child_bounds(tree, branch, child));
    }
    return built;
}

void bvh_release(bvh *tree) {
    free(tree->branches.items);
    free(tree->order);
}

box bvh_child_bounds(const bvh *tree, const bvh_branch *branch, uint32_t child) {
    return branch->is_leaf ? tree->boxes[tree->order[branch->first + child]]
                           : tree->branches.items[branch->first + child].bounds;
}

bvh_node bvh_pack(const bvh *tree, const bvh_branch *branch, dvec3 origin) {
    bvh_node node = {.first = branch->first, .count = (int32_t)branch->count, .is_leaf = branch->is_leaf};
    dvec3_store(node.origin, origin);
    for (uint32_t child = 0; child < branch->count; child++) {
        const box own = bvh_child_bounds(tree, branch, child),
                  bounds = box_with_slack((box){dvec3_sub(own.low, origin), dvec3_sub(own.high, origin)});
        float center[3], extent[3];
        dvec3_store_floats(center, box_center(bounds));
        dvec3_store_floats(extent, box_extent(bounds));
        for (int axis = 0; axis < 3; axis++) {
            node.center[axis][child] = center[axis];
            node.extent[axis][child] = extent[axis];
        }
    }
    return node;
}
