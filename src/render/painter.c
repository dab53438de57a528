/* A tile is a stack of layers, each with at most one surface in a pixel: the blended ones front to back, then
 * one for each distinct triangle among a pixel's samples. Each layer is shaded and fogged on its own, so
 * every surface has the fog of its own depth. Most tiles are a single layer, or nearly. */
#include "render/painter.h"

#include "core/clock.h"
#include "kernels/composite/layer.h"
#include "kernels/raster/blend.h"
#include "shade/shader.h"

#include <stdlib.h>
#include <string.h>

typedef enum stage {
    STAGE_RASTER,
    STAGE_SHADE,
    STAGE_FOG,
    STAGE_OUTPUT,
    STAGE_COUNT
} stage;

/* Too large to clear, and mostly never touched. */
typedef struct spare_room {
    blend_stack stack;
    window_buffer window;
} spare_room;

struct painter {
    rasterizer rasterizer;
    shader shader;
    tile_layer layer;
    composite composite;
    alignas(64) uint32_t surfaces[TILE_PLANE];
    uint32_t pending[TILE_PLANE];

    const frame *frame;
    fog_tile *fog;
    spare_room *room;

    double stage_ms[STAGE_COUNT], lap_start;
};

painter *painter_create(void) {
    painter *p = allocate_zeroed(1, sizeof *p);
    if (!p)
        return NULL;
    p->fog = fog_tile_create();
    p->room = allocate(1, sizeof *p->room);
    if (p->fog && p->room)
        return p;
    painter_destroy(p);
    return NULL;
}

void painter_destroy(painter *p) {
    if (!p)
        return;
    rasterizer_release(&p->rasterizer);
    shader_release(&p->shader);
    fog_tile_destroy(p->fog);
    free(p->room);
    free(p);
}

bool painter_start(painter *p, const frame *f) {
    p->frame = f;
    p->composite.samples = f->grid.view.samples;
    p->composite.transparent = f->transparent;
    memset(p->stage_ms, 0, sizeof p->stage_ms);
    p->rasterizer.triangles = 0;
    p->lap_start = clock_ms();
    return shader_start(&p->shader, f->kernels, &f->light, f->shadows);
}

void painter_add_stats(const painter *p, double share, brume_stats *stats) {
    const double shadow_ms = p->frame->light.shadows ? p->shader.shadow_reader.drawing_ms : 0;
    stats->raster_ms += p->stage_ms[STAGE_RASTER] * share;
    stats->shadow_ms += shadow_ms * share;
    stats->shade_ms += (p->stage_ms[STAGE_SHADE] - shadow_ms) * share;
    stats->fog_ms += p->stage_ms[STAGE_FOG] * share;
    stats->output_ms += p->stage_ms[STAGE_OUTPUT] * share;
    stats->triangles_rasterized += p->rasterizer.triangles;
    stats->triangles_shaded += p->shader.triangles;
}

/* Charges the time since the last lap to a stage. */
static void lap(painter *p, stage finished) {
    if (!p->frame->target->stats)
        return;
    const double now = clock_ms();
    p->stage_ms[finished] += now - p->lap_start;
    p->lap_start = now;
}

static void add_sky_and_fog(painter *p, tile_layer *layer, const block_set *blocks) {
    const frame *f = p->frame;
    const visibility *tile = &p->rasterizer.tile;
    f->kernels->sky->paint(&f->backdrop, tile->x, tile->y, blocks, layer->depth, layer->color);
    fog_tile_apply(p->fog, layer, *blocks);
}

static bool paint_layer(painter *p, const surface_plane *plane, bool blended, tile_layer *layer) {
    if (!shader_paint(&p->shader, &p->rasterizer, plane, blended, layer))
        return false;
    lap(p, STAGE_SHADE);
    add_sky_and_fog(p, layer, &plane->blocks);
    lap(p, STAGE_FOG);
    return true;
}

static block_set blocks_with_layer(const blend_stack *stack, int layer) {
    block_set blocks = {0};
    for (int block = 0; block < TILE_BLOCKS; block++)
        blocks.rows[block / TILE_BLOCKS_ACROSS] |=
            (uint16_t)((stack->layers[block] > layer) << block % TILE_BLOCKS_ACROSS);
    return blocks;
}

static bool paint_blended(painter *p) {
    const layer_kernels *kernels = p->frame->kernels->layer;
    blend_stack *stack = &p->room->stack;
    p->frame->kernels->blend->start(stack, &p->rasterizer.tile);
    do {
        if (!rasterizer_draw_blended(&p->rasterizer, stack))
            return false;
        lap(p, STAGE_RASTER);
        for (int layer = 0; layer < BLEND_LAYERS; layer++) {
            surface_plane plane = {stack->surface[layer], blocks_with_layer(stack, layer)};
            if (block_set_is_empty(&plane.blocks))
                break;
            if (p->composite.has_blended) {
                kernels->drop_unseen(&p->composite, &plane, p->surfaces);
                plane.surfaces = p->surfaces;
            } else {
                kernels->start_blending(&p->composite);
            }
            if (!paint_layer(p, &plane, true, &p->layer))
                return false;
            kernels->add(&p->composite, &plane, &p->layer, true, false);
        }
    } while (p->frame->kernels->blend->go_deeper(stack));
    return true;
}

/* With nothing blended, the first layer is painted straight into the sum, and only blocks that have more are
 * weighed. */
static bool paint_solid(painter *p) {
    const layer_kernels *kernels = p->frame->kernels->layer;
    const visibility *tile = &p->rasterizer.tile;
    composite *out = &p->composite;
    block_set unfinished = block_set_covering(tile->width, tile->height);
    for (bool first = true; !block_set_is_empty(&unfinished); first = false) {
        surface_plane plane = {out->samples == 1 ? tile->surface : p->surfaces, unfinished};
        if (out->samples == 1)
            unfinished = (block_set){0};
        else
            kernels->split(tile, first, p->pending, p->surfaces, &unfinished);
        const bool in_place = first && !out->has_blended;
        tile_layer *layer = in_place ? &out->sum : &p->layer;
        if (!paint_layer(p, &plane, false, layer))
            return false;
        if (in_place && !out->transparent)
            plane.blocks = unfinished;
        kernels->add(out, &plane, layer, false, in_place);
    }
    return true;
}

static void paint_sky(painter *p) {
    tile_layer *sum = &p->composite.sum;
    const block_set blocks = block_set_covering(p->rasterizer.tile.width, p->rasterizer.tile.height);
    for (int pixel = 0; pixel < TILE_PIXELS; pixel++)
        sum->depth[pixel] = INFINITY;
    if (p->frame->transparent) {
        memset(sum->color, 0, sizeof sum->color);
        memset(sum->alpha, 0, sizeof sum->alpha);
    } else {
        add_sky_and_fog(p, sum, &blocks);
    }
    lap(p, STAGE_FOG);
}

static bool paint_surfaces(painter *p) {
    rasterizer *r = &p->rasterizer;
    if (!rasterizer_draw_solid(r))
        return false;
    lap(p, STAGE_RASTER);
    shader_begin_tile(&p->shader);
    p->composite.has_blended = false;
    if ((r->draws.count > r->solid_count && !paint_blended(p)) || !paint_solid(p))
        return false;

    const layer_kernels *kernels = p->frame->kernels->layer;
    tile_layer *sum = &p->composite.sum;
    if (p->frame->transparent)
        kernels->unpremultiply(sum);
    if (p->frame->target->depth.pixels && p->composite.samples > 1)
        kernels->nearest_depth(&r->tile, sum->depth);
    else if (p->frame->target->depth.pixels && p->composite.has_blended)
        memcpy(sum->depth, p->layer.depth, sizeof sum->depth);
    lap(p, STAGE_SHADE);
    return true;
}

bool painter_paint(painter *p, int32_t tile) {
    const frame *f = p->frame;
    rasterizer *r = &p->rasterizer;
    if (!rasterizer_begin(r, f->kernels, f->scene, f->bins, &f->grid, tile))
        return false;
    fog_tile_begin(p->fog, f->fog, r->tile.x, r->tile.y);
    if (r->draws.count == 0)
        paint_sky(p);
    else if (!paint_surfaces(p))
        return false;
    const tile_output to = {f->kernels, &p->room->window, r->tile.x, r->tile.y};
    output_color(&to, &f->display, &p->composite.sum, f->transparent, &f->target->color);
    if (f->target->depth.pixels)
        output_plane(&to, p->composite.sum.depth, &f->target->depth);
    lap(p, STAGE_OUTPUT);
    return true;
}
