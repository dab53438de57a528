/* A tile is a stack of layers, each with at most one surface in a pixel: the blended ones front to back, then
 * one for each distinct triangle among a pixel's samples. Each layer is shaded and fogged on its own, so
 * every surface has the fog of its own depth. Most tiles are a single layer, or nearly. */
#include "render/painter.h"

#include "core/clock.h"
#include "fog/model.h"
#include "kernels/raster/blend.h"

#include <stdlib.h>
#include <string.h>

painter *painter_create(void) {
    painter *p = allocate_zeroed(1, sizeof *p);
    if (!p)
        return NULL;
    p->fog = fog_tile_create();
    p->window = allocate(1, sizeof *p->window);
    if (p->fog && p->window)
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
    free(p->stack);
    free(p->window);
    free(p);
}

bool painter_start(painter *p, const request *r, frame *f) {
    p->request = r;
    p->kernels = r->context->kernels;
    p->frame = f;
    memset(p->stage_ms, 0, sizeof p->stage_ms);
    p->rasterizer.triangles = p->rasterizer.triangles_in_view = 0;
    p->lap_start = clock_ms();
    if (!f)
        return true;
    p->composite.samples = f->raster.samples;
    p->composite.keeps_hue = f->view.tonemap != BRUME_TONEMAP_NONE;
    p->composite.transparent = f->view.transparent;
    return shader_begin_frame(&p->shader, &f->shading);
}

void painter_take_stats(painter *p, double share, brume_stats *stats) {
    const double shadow_ms =
        p->frame && shading_reads_shadows(&p->frame->shading) ? p->shader.shadow_reader.drawing_ms : 0;
    const double air_shadow_ms = fog_tile_take_shadow_ms(p->fog);
    stats->raster_ms += p->stage_ms[STAGE_RASTER] * share;
    stats->shadow_ms += (shadow_ms + air_shadow_ms) * share;
    stats->shade_ms += (p->stage_ms[STAGE_SHADE] - shadow_ms) * share;
    stats->fog_ms += (p->stage_ms[STAGE_FOG] - air_shadow_ms) * share;
    stats->output_ms += p->stage_ms[STAGE_OUTPUT] * share;
    stats->triangles_in_view += p->rasterizer.triangles_in_view;
    stats->triangles_rasterized += p->rasterizer.triangles;
    stats->triangles_shaded += p->frame ? p->shader.triangles : 0;
}

void painter_lap(painter *p, stage finished) {
    if (!p->request->target->stats)
        return;
    const double now = clock_ms();
    p->stage_ms[finished] += now - p->lap_start;
    p->lap_start = now;
}

tile_output painter_output(const painter *p) {
    return (tile_output){p->kernels, p->window, p->x, p->y};
}

/* With no `depth`, all is sky. */
static void add_sky(painter *p, tile_layer *layer, const block_set *blocks, const float *depth) {
    const frame *f = p->frame;
    if (f->view.transparent)
        return;
    p->kernels->sky->paint(&f->backdrop, p->x, p->y, blocks, depth, layer->color);
    if (f->inputs.floor)
        p->kernels->floor->darken(&f->floor, p->x, p->y, blocks, layer);
}

/* Edges and leaves fill about a third of the blocks that they touch, so they are fogged as they were shaded.
 */
static bool stays_packed(const painter *p, const surface_plane *plane, layer_kind kind) {
    const shader *s = &p->shader;
    return kind != LAYER_FIRST && !s->tile_has_glass && !s->layer_has_glass &&
           fog_stage_takes_packed(&p->frame->fog) &&
           s->fragments.count < block_set_count(&plane->blocks) * (BLOCK_PIXELS * 3 / 4);
}

static bool fog_in_blocks(painter *p, const surface_plane *plane, layer_kind kind, tile_layer *layer) {
    shader_spread(&p->shader, plane, kind == LAYER_BLENDED, layer);
    painter_lap(p, STAGE_SHADE);
    if (kind == LAYER_FIRST && p->shader.fragments.count < TILE_PIXELS)
        add_sky(p, layer, &plane->blocks, layer->depth);
    if (!fog_tile_apply_covered(p->fog, layer, plane->blocks, plane->surfaces))
        return false;
    shader_tint(&p->shader, &p->composite, plane, layer);
    return true;
}

/* With nothing blended, the first layer is painted straight into the sum, and only the blocks that have
 * `more` are weighed. */
static bool add_layer(painter *p, surface_plane plane, layer_kind kind, const block_set *more) {
    composite *out = &p->composite;
    if (out->hides_some &&
        (kind == LAYER_BLENDED || out->samples > 1)) /* a lone sample is shaded for its depth */
        p->kernels->composite->drop_unseen(out, &plane, p->surfaces);
    if (block_set_is_empty(&plane.blocks))
        return true;
    const bool in_place = kind == LAYER_FIRST && !out->has_blended;
    tile_layer *layer = in_place ? &out->sum : &p->layer;
    if (!shader_paint(&p->shader, &p->rasterizer, &plane, kind == LAYER_BLENDED, layer))
        return false;
    const bool packed = stays_packed(p, &plane, kind);
    if (packed) {
        const fragment_list *f = &p->shader.fragments;
        painter_lap(p, STAGE_SHADE);
        if (!fog_tile_apply_packed(
                p->fog, &(packed_pixels){plane.surfaces, &plane.blocks, f->places, f->count}, layer))
            return false;
    } else if (!fog_in_blocks(p, &plane, kind, layer)) {
        return false;
    }
    painter_lap(p, STAGE_FOG);
    if (in_place && !out->transparent)
        plane.blocks = *more;
    p->kernels->composite->add(out, &plane, layer, kind, packed);
    return true;
}

static bool paint_blended(painter *p) {
    if (!p->stack)
        p->stack = allocate(1, sizeof *p->stack);
    blend_stack *stack = p->stack;
    if (!stack || !rasterizer_draw_blended(&p->rasterizer, stack))
        return false;
    for (bool more = rasterizer_has_stacked(&p->rasterizer); more;
         more = rasterizer_go_deeper(&p->rasterizer)) {
        painter_lap(p, STAGE_RASTER);
        for (int layer = 0; layer < BLEND_LAYERS; layer++) {
            const surface_plane plane = {stack->surface[layer],
                                         p->kernels->layer->blocks_with(stack->layers, layer)};
            if (block_set_is_empty(&plane.blocks))
                break;
            if (!p->composite.has_blended)
                p->kernels->composite->start_blending(&p->composite);
            if (!add_layer(p, plane, LAYER_BLENDED, NULL))
                return false;
        }
    }
    return true;
}

static bool paint_solid(painter *p) {
    const visibility *tile = &p->rasterizer.tile;
    block_set more = block_set_covering(tile->width, tile->height);
    if (p->composite.samples == 1)
        return add_layer(p, (surface_plane){tile->surface, more}, LAYER_FIRST, &(block_set){0});
    for (layer_kind kind = LAYER_FIRST; !block_set_is_empty(&more); kind = LAYER_FURTHER) {
        const surface_plane plane = {p->surfaces, more};
        p->kernels->layer->split(tile, kind == LAYER_FIRST, p->pending, p->surfaces, &more);
        if (!add_layer(p, plane, kind, &more))
            return false;
    }
    return true;
}

static void clear_depth(tile_layer *layer) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel++)
        layer->depth[pixel] = INFINITY;
}

static bool paint_sky(painter *p) {
    const frame *f = p->frame;
    tile_layer *sum = &p->composite.sum;
    if (f->view.transparent) {
        memset(sum->color, 0, sizeof sum->color);
        memset(sum->alpha, 0, sizeof sum->alpha);
        return true;
    }
    const bool is_foggy = fog_model_changes_sky(&f->fog.model);
    if (is_foggy || f->inputs.floor)
        clear_depth(sum);
    const block_set blocks =
        block_set_covering(MIN(f->camera.width - p->x, TILE_SIZE), MIN(f->camera.height - p->y, TILE_SIZE));
    add_sky(p, sum, &blocks, NULL);
    const bool fogged = !is_foggy || fog_tile_apply(p->fog, sum, blocks);
    painter_lap(p, STAGE_FOG);
    return fogged;
}

bool painter_paint(painter *p, float white) {
    const frame *f = p->frame;
    if (!rasterizer_draw(&p->rasterizer, p->kernels, f->scene, &f->raster, p->x, p->y))
        return false;
    painter_lap(p, STAGE_RASTER);
    composite_begin(&p->composite, white);
    fog_tile_begin(p->fog, &f->fog, p->x, p->y);
    shader_begin_tile(&p->shader);
    if (rasterizer_has_blended(&p->rasterizer) && !paint_blended(p))
        return false;
    if (rasterizer_is_empty(&p->rasterizer))
        return paint_sky(p);
    const bool painted = paint_solid(p);
    painter_lap(p, STAGE_SHADE);
    return painted;
}

bool painter_rasterize(painter *p, const raster_view *view) {
    rasterizer *r = &p->rasterizer;
    const bool drawn = rasterizer_draw_depth(r, p->kernels, p->request->scene, view, p->x, p->y);
    painter_lap(p, STAGE_RASTER);
    return drawn;
}

bool painter_measure(painter *p, bool normals) {
    const rasterizer *r = &p->rasterizer;
    tile_layer *sum = &p->composite.sum;
    p->composite.has_blended = false;
    if (rasterizer_is_empty(r)) {
        memset(sum->color, 0, sizeof sum->color);
        return true;
    }
    const surface_plane plane = {r->tile.surface, block_set_covering(r->tile.width, r->tile.height)};
    const bool measured = (normals ? shader_normals : shader_depth)(&p->shader, r, &plane, sum);
    painter_lap(p, STAGE_SHADE);
    return measured;
}

float *painter_nearest_depth(painter *p) {
    tile_layer *sum = &p->composite.sum;
    if (rasterizer_is_empty(&p->rasterizer))
        clear_depth(sum);
    else
        p->kernels->layer->nearest_depth(&p->rasterizer.tile, sum->depth);
    return sum->depth;
}

const float *painter_painted_depth(painter *p) {
    if (p->composite.samples > 1 || rasterizer_is_empty(&p->rasterizer))
        return painter_nearest_depth(p);
    return p->composite.has_blended ? p->layer.depth : p->composite.sum.depth;
}
