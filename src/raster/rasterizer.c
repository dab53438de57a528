#include "raster/rasterizer.h"

#include "kernels/raster/blend.h"
#include "kernels/raster/cull.h"
#include "kernels/raster/hiz.h"
#include "raster/clip.h"
#include "raster/draws.h"
#include "raster/impostors.h"
#include "scene/crowd.h"
#include "scene/detail.h"

#include <stdlib.h>

void rasterizer_release(rasterizer *r) {
    if (r->studio)
        rasterizer_release(r->studio);
    free(r->studio);
    free(r->queue.items);
    free(r->draws.items);
    free(r->sources.items);
    free(r->spots.items);
}

/* A meshlet refreshes the depth that it is tested against. An impostor leaves that to its node. */
static bool is_hidden(rasterizer *r, visit v) {
    const hiz_kernels *hiz = r->kernels->hiz;
    return r->tile.is_cleared &&
           (r->has_impostors ? hiz->hidden_or_refresh(&r->tile, &v.rect, visit_nearest(v))
                             : hiz->hidden(&r->tile, v.rect, visit_nearest(v)));
}

/* Those of a leaf's instances that the view does not leave out. */
static unsigned wanted_instances(const raster_view *view, const instance_data *instances, unsigned lanes) {
    for (unsigned left = view->inside_out || view->bulb_radius > 0 ? lanes : 0; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        if ((view->inside_out && instances[lane].alpha != ALPHA_OPAQUE) ||
            (view->bulb_radius > 0 &&
             instance_is_in_ball(&instances[lane], dvec3_from(view->bulb), view->bulb_radius)))
            lanes &= ~(1U << lane);
    }
    return lanes;
}

static bool is_exact(const raster_view *view) {
    return view->detail.per_metre == 0 && view->detail.constant == 0;
}

/* NULL when memory runs out. */
static const brume_mesh *mesh_of(const raster_view *view, const instance_data *instance) {
    return is_exact(view) ? instance->mesh : detail_choose(instance, &view->detail);
}

static void place_mesh(const rasterizer *r, const instance_data *instance, const brume_mesh *mesh,
                       placed_mesh *placed) {
    r->kernels->cull->project(r->tile.view, instance->transform, placed->matrix);
    placed->instance = instance;
    placed->mesh = mesh;
}

static bool draw_meshlet(rasterizer *r, const placed_mesh *placed, uint32_t number, tile_rect opening,
                         bool begins_here) {
    r->triangles_in_view += begins_here ? placed->mesh->meshlets[number].triangle_count : 0;
    return draws_add(r, placed, number, opening);
}

/* An instance of one meshlet, as a distant tree is, costs less to draw than to queue and cull again. Returns
 * the lanes that are left, or -1 when memory runs out. */
static int draw_small_instances(rasterizer *r, const bvh_node *leaf, unsigned lanes,
                                const screen_bounds *bounds) {
    const instance_data *instances = r->scene->instances.items + leaf->first;
    unsigned small = lanes & leaf->small;
    for (unsigned left = is_exact(r->tile.view) ? 0 : lanes & ~small; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        const brume_mesh *mesh = mesh_of(r->tile.view, &instances[lane]);
        if (!mesh)
            return -1;
        small |= (unsigned)(mesh->meshlet_count == 1) << lane;
    }
    uint8_t order[BVH_WIDTH];
    for (int i = 0, count = r->kernels->cull->sort(bounds, small, order); i < count; i++) {
        const uint32_t lane = order[i];
        tile_rect opening = bounds->rect[lane];
        if (r->tile.is_cleared &&
            r->kernels->hiz->hidden_or_refresh(&r->tile, &opening, bounds->nearest[lane]))
            continue;
        placed_mesh placed;
        place_mesh(r, &instances[lane], mesh_of(r->tile.view, &instances[lane]), &placed);
        if (!placed.mesh || !draw_meshlet(r, &placed, 0, opening, bounds->begin_here >> lane & 1))
            return -1;
    }
    return (int)(lanes & ~small);
}

/* Those whose box may be at least `least_size` pixels long. */
static unsigned large_children(const raster_view *view, const bvh_node *node, unsigned lanes,
                               const screen_bounds *bounds) {
    const float least = view->least_size / 2 / (float)dvec3_length(dvec3_from(view->axes[1]));
    for (unsigned left = lanes; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        const float extent = MAX(MAX(node->extent[0][lane], node->extent[1][lane]), node->extent[2][lane]);
        if (extent * (view->orthographic ? 1 : bounds->nearest[lane]) < least)
            lanes &= ~(1U << lane);
    }
    return lanes;
}

static bool open_scene_node(rasterizer *r, const bvh_node *node) {
    const double *origin = node->origin,
                 shift[3][4] = {{1, 0, 0, origin[0]}, {0, 1, 0, origin[1]}, {0, 0, 1, origin[2]}};
    float matrix[4][4];
    screen_bounds bounds;
    r->kernels->cull->project(r->tile.view, shift, matrix);
    const unsigned blended = node->all_blended[r->tile.masks_cutouts];
    unsigned lanes = r->kernels->cull->children(&r->tile, (const void *)matrix, node, NULL, &bounds);
    if (r->tile.view->least_size > 0)
        lanes = large_children(r->tile.view, node, lanes, &bounds);
    if (node->is_leaf)
        lanes = wanted_instances(r->tile.view, r->scene->instances.items + node->first, lanes);
    if (node->is_leaf && r->has_impostors && lanes) {
        r->kernels->raster->flush(&r->tile);
        if (!r->tile.is_cleared)
            r->kernels->hiz->clear(&r->tile);
        const int left = impostors_draw(r, node, (const void *)matrix, lanes);
        if (left < 0)
            return false;
        lanes = (unsigned)left;
    }
    for (unsigned left = lanes; left; left &= left - 1) {
        const uint32_t child = node->first + (uint32_t)__builtin_ctz(left);
        if (node->is_leaf)
            prefetch(&r->scene->instances.items[child], r->scene->instances.items[child].normal_matrix);
        else
            prefetch(&r->scene->nodes[child], &r->scene->nodes[child + 1]);
    }
    if (node->is_leaf && node != r->scene->nodes) {
        const int left = draw_small_instances(r, node, lanes & ~blended, &bounds);
        if (left < 0)
            return false;
        lanes = (lanes & blended) | (unsigned)left;
    }
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes), child = node->first + lane;
        queue_push(&r->queue, visit_make(blended >> lane & 1, bounds.nearest[lane],
                                         node->is_leaf ? child + 1 : SCENE_NODE, node->is_leaf ? 0 : child,
                                         bounds.rect[lane]));
    }
    return true;
}

/* A leaf's meshlets are neighbours, so they are drawn at once, in an order of their own. */
static bool draw_leaf(rasterizer *r, const placed_mesh *placed, const bvh_node *leaf, unsigned lanes,
                      const screen_bounds *bounds) {
    const meshlet *meshlets = placed->mesh->meshlets + leaf->first;
    for (unsigned left = lanes; left; left &= left - 1)
        __builtin_prefetch(&meshlets[__builtin_ctz(left)]);
    front_faces faces;
    r->kernels->hiz->find_faces(&r->tile, placed->matrix, leaf, bounds->nearest, &faces);
    uint8_t order[BVH_WIDTH];
    for (int i = 0, count = r->kernels->cull->sort(bounds, lanes, order); i < count; i++) {
        const uint32_t lane = order[i];
        box_query query = {&faces, (int)lane, bounds->rect[lane], bounds->nearest[lane]};
        if (r->tile.is_cleared && r->kernels->hiz->hides_meshlet(&r->tile, &query))
            continue;
        if (i + 1 < count)
            prefetch(meshlets[order[i + 1]].positions, meshlets[order[i + 1]].attributes);
        if (!draw_meshlet(r, placed, leaf->first + lane, query.rect, bounds->begin_here >> lane & 1))
            return false;
    }
    return true;
}

static bool open_mesh_node(rasterizer *r, visit v) {
    const raster_view *view = r->tile.view;
    const instance_data *instance = &r->scene->instances.items[visit_owner(v) - 1];
    const brume_mesh *mesh = mesh_of(view, instance);
    if (!mesh)
        return false;
    const mesh_node *at = &mesh->nodes[v.node];
    const bool one_sided = at->node.has_cones && !shows_both_sides(view, instance);
    placed_mesh placed;
    place_mesh(r, instance, mesh, &placed);
    screen_bounds bounds;
    unsigned left = r->kernels->cull->children(&r->tile, (const void *)placed.matrix, &at->node,
                                               one_sided ? &at->cones : NULL, &bounds);
    if (at->node.is_leaf)
        return !left || draw_leaf(r, &placed, &at->node, left, &bounds);
    for (; left; left &= left - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(left), child = at->node.first + lane;
        prefetch(&mesh->nodes[child], &mesh->nodes[child + 1]);
        queue_push(&r->queue, visit_make(visit_is_blended(v), bounds.nearest[lane], visit_owner(v), child,
                                         bounds.rect[lane]));
    }
    return true;
}

/* Visits all that is solid, or all that is left. */
static bool walk(rasterizer *r, bool blended) {
    while (r->queue.count > 0 && (blended || !visit_is_blended(r->queue.items[0]))) {
        const visit v = queue_pop(&r->queue);
        if (is_hidden(r, v))
            continue;
        if (!LIST_RESERVE(&r->queue, BVH_WIDTH))
            return false;
        if (!(visit_owner(v) == SCENE_NODE ? open_scene_node(r, &r->scene->nodes[v.node])
                                           : open_mesh_node(r, v)))
            return false;
    }
    r->kernels->raster->flush(&r->tile);
    return true;
}

static void begin_tile(visibility *tile, const brume_scene *scene, const raster_view *view, int32_t x,
                       int32_t y) {
    tile->view = view;
    tile->materials = scene->materials;
    tile->x = x;
    tile->y = y;
    tile->width = MIN(view->width - x, TILE_SIZE);
    tile->height = MIN(view->height - y, TILE_SIZE);
    tile->queue.count = 0;
    tile->spots = NULL;
    tile->stack = tile->idle_stack = NULL;
    tile->is_cleared = false;
    tile->translucent = NULL;
    if (view->clipped)
        clip_plane_in_view(view, tile->clip_plane);
}

static bool draw_solid(rasterizer *r, const kernel_set *kernels, const brume_scene *scene,
                       const raster_view *view, int32_t x, int32_t y, bool masks_cutouts) {
    begin_tile(&r->tile, scene, view, x, y);
    r->tile.masks_cutouts = masks_cutouts;
    r->kernels = kernels;
    r->scene = scene;
    r->queue.count = r->draws.count = 0;
    r->id_count = 1;
    r->has_blended = r->has_masks = false;
    const bool wants_impostors = !is_exact(view) && !view->inside_out;
    if ((wants_impostors && !crowds_find(scene)) || !LIST_RESERVE(&r->queue, BVH_WIDTH))
        return false;
    r->has_impostors = wants_impostors && scene->crowd_leaves;
    if (!open_scene_node(r, scene->nodes) || !walk(r, false))
        return false;
    r->solid_count = r->draws.count;
    while (r->queue.count > 0 && is_hidden(r, r->queue.items[0]))
        queue_pop(&r->queue);
    r->has_blended = r->queue.count > 0;
    return true;
}

bool rasterizer_draw(rasterizer *r, const kernel_set *kernels, const brume_scene *scene,
                     const raster_view *view, int32_t x, int32_t y) {
    return draw_solid(r, kernels, scene, view, x, y, view->for_shadows);
}

bool rasterizer_draw_depth(rasterizer *r, const kernel_set *kernels, const brume_scene *scene,
                           const raster_view *view, int32_t x, int32_t y) {
    return draw_solid(r, kernels, scene, view, x, y, true) && walk(r, true);
}

void rasterizer_name_instances(const rasterizer *r, const instance_data *instances[TILE_PIXELS]) {
    const visibility *tile = &r->tile;
    const bool empty = rasterizer_is_empty(r);
    const instance_data *instance = NULL;
    for (uint32_t pixel = 0, last = 0; pixel < TILE_PIXELS; pixel++) {
        const uint32_t id = empty ? 0 : tile->surface[pixel] & ID_MASK;
        if (id != last)
            instance = id ? draw_of_source(tile, tile->sources[id])->instance : NULL;
        last = id;
        instances[pixel] = instance;
    }
}

bool rasterizer_draw_blended(rasterizer *r, blend_stack *stack) {
    r->tile.idle_stack = stack;
    if (!walk(r, true))
        return false;
    if (rasterizer_has_stacked(r))
        r->kernels->blend->finish(stack, &r->tile);
    return true;
}

bool rasterizer_go_deeper(rasterizer *r) {
    if (!r->kernels->blend->go_deeper(r->tile.stack))
        return false;
    draws_repeat_blended(r);
    r->kernels->blend->finish(r->tile.stack, &r->tile);
    return true;
}

bool rasterizer_draw_translucent(rasterizer *r, translucent_layer *layer) {
    layer->any = false;
    r->tile.translucent = layer;
    return walk(r, true);
}
