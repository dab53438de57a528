#include "fog/stage.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "fog/keys.h"
#include "fog/model.h"
#include "fog/settings.h"
#include "kernels/fog/depth.h"

#include <stdlib.h>

fog_tile *fog_tile_create(void) {
    fog_tile *tile = allocate_zeroed(1, sizeof *tile);
    if (!tile)
        return NULL;
    for (int i = 0; i < TILE_PIXELS; i++)
        tile->empty.depth[i] = INFINITY;
    return tile;
}

void fog_tile_destroy(fog_tile *tile) {
    free(tile);
}

brume_status fog_stage_check(const brume_view *view, brume_fog *fog, brume_error *error) {
    if (!isfinite(view->sky_rotation))
        return FAIL_INVALID(error, "sky.rotation must be finite");
    if (!(view->sky_intensity >= 0 && view->sky_intensity <= FOG_LARGEST))
        return FAIL_INVALID(error, "sky.intensity is %g, but must be from 0 to %g", view->sky_intensity,
                            FOG_LARGEST);
    if (!floats_are_finite(view->sun.direction, 3) || !floats_are_finite(view->sun.color, 3))
        return FAIL_INVALID(error, "lights.sun.direction and color must be finite");
    if (view->sun.color[0] < 0 || view->sun.color[1] < 0 || view->sun.color[2] < 0)
        return FAIL_INVALID(error, "lights.sun.color must not be negative");
    return fog_settings_resolve(view, fog, error);
}

void fog_stage_set(fog_stage *stage, const brume_context *context, const fog_inputs *inputs) {
    stage->kernels = context->kernels;
    stage->camera = *inputs->camera;
    stage->model = fog_model_make(inputs->fog, inputs->view, inputs->camera, inputs->sky, inputs->plain_haze);
    stage->backdrop = inputs->backdrop;
}

void fog_tile_begin(fog_tile *tile, const fog_stage *stage, int32_t x, int32_t y) {
    tile->stage = stage;
    tile->place = fog_place_make(&stage->camera, x, y);
}

static void need_haze(fog_tile *tile, const haze_source *source, haze_grid *room, const haze_grid **grid) {
    if (*grid)
        return;
    tile->stage->kernels->haze->fit(source, tile->place.x, tile->place.y, room);
    *grid = room;
}

void fog_tile_select(fog_tile *tile, const float *depth, block_set *blocks) {
    const fog_model *model = &tile->stage->model;
    const bool hazy = model->distance.on || model->height.on;
    if (!hazy && !model->atmosphere.on)
        *blocks = (block_set){0};
    else if (!fog_model_changes_sky(model))
        tile->stage->kernels->depth->find_surfaces(blocks, depth);
    if (block_set_is_empty(blocks))
        return;
    if (hazy)
        need_haze(tile, &model->haze, &tile->haze, &tile->place.haze);
    if (model->atmosphere.on)
        need_haze(tile, &model->air, &tile->air, &tile->place.air);
}

static void dissolve(fog_tile *tile, tile_layer *layer, block_set blocks) {
    const fog_stage *stage = tile->stage;
    const kernel_set *kernels = stage->kernels;
    kernels->fog->find_dissolving(&stage->model, &tile->place, &blocks, layer->depth);
    if (block_set_is_empty(&blocks))
        return;
    kernels->sky->paint(&stage->backdrop, tile->place.x, tile->place.y, &blocks, NULL, tile->empty.color);
    if (fog_model_changes_sky(&stage->model))
        kernels->fog->apply(&stage->model, &tile->place, &blocks, tile->empty.depth, tile->empty.color);
    kernels->fog->dissolve(&stage->model, &tile->place, &blocks, &tile->empty, layer);
}

void fog_tile_apply(fog_tile *tile, tile_layer *layer, block_set blocks) {
    const fog_stage *stage = tile->stage;
    fog_tile_select(tile, layer->depth, &blocks);
    stage->kernels->fog->apply(&stage->model, &tile->place, &blocks, layer->depth, layer->color);
    if (stage->model.distance.dissolve_scale > 0)
        dissolve(tile, layer, blocks);
}
