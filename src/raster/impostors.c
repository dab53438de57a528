#include "raster/impostors.h"

#include "raster/draws.h"
#include "raster/portrait.h"

int impostors_draw(rasterizer *r, const bvh_node *leaf, const float (*matrix)[4], unsigned lanes) {
    /* A leaf is drawn too quickly to wait for its members, so the next one is fetched meanwhile. */
    if (r->queue.count > 0 && visit_owner(r->queue.items[0]) == SCENE_NODE) {
        const crowd_leaf *next = &r->scene->crowd_leaves[r->queue.items[0].node];
        prefetch(next, next + 1);
    }
    const crowd_leaf *members = &r->scene->crowd_leaves[leaf - r->scene->nodes];
    impostor_batch *batch = &r->impostors;
    const unsigned aimed = r->kernels->impostor->aim(&r->tile, matrix, leaf, &members->subjects,
                                                     lanes & members->lanes, batch),
                   two_sided = r->tile.view->for_shadows ? aimed : members->double_sided;
    for (unsigned left = aimed; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        crowd *c = members->crowds[lane];
        const impostor *found =
            portrait_find(r, c, &c->levels[batch->levels[lane]], batch->numbers[lane], two_sided >> lane & 1);
        if (!found)
            return -1;
        __builtin_prefetch(found->ceiling);
        batch->impostors[lane] = found;
        batch->frames[lane] = found->frame;
    }
    r->kernels->impostor->place(&r->tile, batch, aimed);
    if (batch->in_tile && !draws_add_impostors(r, r->scene->instances.items + leaf->first, members->masked))
        return -1;
    return (int)(lanes & ~aimed);
}
