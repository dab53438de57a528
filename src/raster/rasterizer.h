/* One thread's means of finding what each sample of a tile sees. It walks the scene's hierarchy from front to
 * back, and drops the nodes that the depth so far hides. So no tile depends on another, nothing is listed
 * beforehand, and hidden geometry is never read. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/raster/impostor.h"
#include "kernels/raster/raster.h"
#include "raster/queue.h"
#include "scene/scene.h"

/* All zeros is ready for use. Each call that returns false has run out of memory. */
typedef struct rasterizer {
    visibility tile;
    meshlet_vertices vertices;
    impostor_batch impostors;
    const kernel_set *kernels;
    const brume_scene *scene;
    struct rasterizer *studio; /* makes impostors; or NULL */
    visit_queue queue;
    LIST(draw) draws;              /* the solid ones, then the blended */
    LIST(uint32_t) sources, spots; /* room alone: id_count counts them */
    size_t solid_count;
    uint32_t id_count;
    bool has_blended, has_impostors;
    bool has_masks; /* whether a draw that is not opaque has left anything */
    uint64_t triangles,
        triangles_in_view; /* running totals: set up, and in drawn meshlets that begin in the tile */
} rasterizer;

void rasterizer_release(rasterizer *r);

/* Draws all that is not blended in the tile whose first pixel is (x, y). The view must outlive the tile. */
bool rasterizer_draw(rasterizer *r, const kernel_set *kernels, const brume_scene *scene,
                     const raster_view *view, int32_t x, int32_t y);

/* Draws all that has depth, for a view that is not to be shaded: of what is blended, the texels of alpha 1,
 * and cutouts as if they were masked. */
bool rasterizer_draw_depth(rasterizer *r, const kernel_set *kernels, const brume_scene *scene,
                           const raster_view *view, int32_t x, int32_t y);

/* Whether the tile has nothing in it so far. Its planes are then undefined. */
static inline bool rasterizer_is_empty(const rasterizer *r) {
    return r->draws.count == 0;
}

/* Whether any blended mesh may show, and is yet to be drawn. */
static inline bool rasterizer_has_blended(const rasterizer *r) {
    return r->has_blended;
}

/* What each pixel of a tile with one sample shows, or NULL. */
void rasterizer_name_instances(const rasterizer *r, const instance_data *instances[TILE_PIXELS]);

/* Then draws what is blended. Texels of alpha 1 join the tile's solid samples, and the others go on the
 * stack. */
bool rasterizer_draw_blended(rasterizer *r, struct blend_stack *stack);

/* Whether any of that showed. The stack is undefined without. */
static inline bool rasterizer_has_stacked(const rasterizer *r) {
    return r->draws.count > r->solid_count;
}

/* Fills the stack with what lies behind the surfaces that filled it, with the same ids. False when none of
 * that can show. */
bool rasterizer_go_deeper(rasterizer *r);

/* In place of a stack, for a shadow's view. */
bool rasterizer_draw_translucent(rasterizer *r, translucent_layer *layer);
