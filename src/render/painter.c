/* A tile is a stack of layers, each with at most one surface in a pixel: the blended ones front to back, then
 * one for each distinct triangle among a pixel's samples. Each layer is shaded and fogged on its own, so
 * every surface has the fog of its own depth. Most tiles are a single layer, or nearly. */
#include "render/painter.h"

#include "core/clock.h"
#include "kernels/blend.h"
#include "kernels/layer.h"

#include <stdlib.h>
#include <string.h>

enum {
    NO_RECORD = -1,
    MOST_RECORDS = TILE_PLANE
};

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
    triangle_record records[MOST_RECORDS];
} spare_room;

struct painter {
    rasterizer rasterizer;
    shadow_reader shadow_reader;
    fragment_list fragments;
    surface_batch batch;
    tile_layer layer;
    composite composite;
    alignas(64) uint32_t surfaces[TILE_PLANE];
    uint32_t pending[TILE_PLANE];

    const frame *frame;
    fog_tile *fog;
    spare_room *room;
    LIST(uint32_t) record_offsets; /* by triangle id */
    int record_count;

    double stage_ms[STAGE_COUNT], lap_start;
    uint64_t triangles_shaded;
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
    shadow_reader_release(&p->shadow_reader);
    fog_tile_destroy(p->fog);
    free(p->room);
    free(p->record_offsets.items);
    free(p);
}

bool painter_start(painter *p, const frame *f) {
    p->frame = f;
    p->composite.samples = f->grid.view.samples;
    p->composite.transparent = f->transparent;
    memset(p->stage_ms, 0, sizeof p->stage_ms);
    p->rasterizer.triangles = p->triangles_shaded = 0;
    p->lap_start = clock_ms();
    return !f->light.shadows || shadow_reader_start(&p->shadow_reader, f->shadows);
}

void painter_add_stats(const painter *p, double share, brume_stats *stats) {
    const double shadow_ms = p->frame->light.shadows ? p->shadow_reader.drawing_ms : 0;
    stats->raster_ms += p->stage_ms[STAGE_RASTER] * share;
    stats->shadow_ms += shadow_ms * share;
    stats->shade_ms += (p->stage_ms[STAGE_SHADE] - shadow_ms) * share;
    stats->fog_ms += p->stage_ms[STAGE_FOG] * share;
    stats->output_ms += p->stage_ms[STAGE_OUTPUT] * share;
    stats->triangles_rasterized += p->rasterizer.triangles;
    stats->triangles_shaded += p->triangles_shaded;
}

/* Charges the time since the last lap to a stage. */
static void lap(painter *p, stage finished) {
    if (!p->frame->target->stats)
        return;
    const double now = clock_ms();
    p->stage_ms[finished] += now - p->lap_start;
    p->lap_start = now;
}

static void forget_records(painter *p) {
    p->record_offsets.count = 0;
    p->record_count = 0;
}

/* Gives each listed triangle a record, unless an earlier layer has, and points the fragments at them. */
static bool make_records(painter *p) {
    const visibility *tile = &p->rasterizer.tile;
    fragment_list *f = &p->fragments;
    if (p->record_count + f->distinct_count > MOST_RECORDS)
        forget_records(p);
    const size_t unknown = p->rasterizer.id_count - p->record_offsets.count;
    if (!LIST_RESERVE(&p->record_offsets, unknown))
        return false;
    uint32_t *offsets = p->record_offsets.items;
    memset(offsets + p->record_offsets.count, NO_RECORD, unknown * sizeof *offsets);
    p->record_offsets.count = p->rasterizer.id_count;

    int fresh = 0;
    const uint32_t first = (uint32_t)p->record_count;
    for (int i = 0, count = f->distinct_count; i < count; i++) {
        const uint32_t id = f->distinct[i], known = offsets[id];
        const uint32_t next = (first + (uint32_t)fresh) * sizeof(triangle_record);
        offsets[id] = MIN(known, next);
        f->distinct[fresh] = id;
        fresh += known == (uint32_t)NO_RECORD;
    }
    const lighting *light = &p->frame->light;
    p->frame->kernels->record->build(tile, f->distinct, fresh, light->model, light->shadows,
                                     p->room->records + p->record_count);
    p->frame->kernels->layer->translate(f, offsets);
    p->record_count += fresh;
    p->triangles_shaded += (uint64_t)fresh;
    return true;
}

/* Leaves the fragments' colours packed at the front of the layer. */
static bool shade_fragments(painter *p, bool blended, tile_layer *layer) {
    const frame *f = p->frame;
    const surface_job job = {&p->rasterizer.tile, p->room->records, f->light.model, f->light.shadows,
                             blended};
    surface_batch *batch = &p->batch;
    for (int first = 0; first < p->fragments.count; first += BATCH) {
        batch->color = layer->color[0] + first;
        batch->alpha = layer->alpha + first;
        batch->depth = layer->depth + first;
        batch->records = p->fragments.ids + first;
        batch->places = p->fragments.places + first;
        batch->count = MIN(p->fragments.count - first, BATCH);
        f->kernels->surface->evaluate(&job, batch);
        if (f->light.shadows && !shadow_map_read(f->shadows, &p->shadow_reader, batch))
            return false;
        f->kernels->light->shade(&f->light, batch);
    }
    return true;
}

static bool paint_layer(painter *p, const surface_plane *plane, bool blended, tile_layer *layer) {
    const layer_kernels *kernels = p->frame->kernels->layer;
    kernels->list(plane, &p->fragments);
    if (p->fragments.count > 0 && !(make_records(p) && shade_fragments(p, blended, layer)))
        return false;
    kernels->spread(plane, p->fragments.count, blended, layer);
    lap(p, STAGE_SHADE);
    fog_tile_apply(p->fog, layer, &plane->blocks);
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
        fog_tile_apply(p->fog, sum, &blocks);
    }
    lap(p, STAGE_FOG);
}

static bool paint_surfaces(painter *p) {
    rasterizer *r = &p->rasterizer;
    if (!rasterizer_draw_solid(r))
        return false;
    lap(p, STAGE_RASTER);
    forget_records(p);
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
    fog_tile_store(p->fog, &p->composite.sum, &f->target->color);
    if (f->target->depth.pixels)
        fog_tile_store_plane(p->fog, p->composite.sum.depth, &f->target->depth);
    lap(p, STAGE_OUTPUT);
    return true;
}
