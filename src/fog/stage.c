#include "fog/stage.h"

#include "air/settings.h"
#include "core/arguments.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "fog/keys.h"
#include "fog/model.h"
#include "fog/settings.h"
#include "kernels/fog/depth.h"
#include "shade/lighting.h"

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
    if (tile)
        air_tile_destroy(tile->lit);
    free(tile);
}

brume_status fog_stage_check(const brume_view *view, brume_fog *fog, brume_error *error) {
    TRY(CHECK_RESERVED(view, "view", error));
    if ((unsigned)view->up > BRUME_UP_Z)
        return FAIL_INVALID(error, "up %d is not an axis", (int)view->up);
    if (!(fabs(view->time) <= FOG_LARGEST))
        return FAIL_INVALID(error, "time is %g, but must be within %g of 0", view->time, FOG_LARGEST);
    if (!isfinite(view->sky_rotation))
        return FAIL_INVALID(error, "sky.rotation must be finite");
    if (!(view->sky_intensity >= 0 && view->sky_intensity <= FOG_LARGEST))
        return FAIL_INVALID(error, "sky.intensity is %g, but must be from 0 to %g", view->sky_intensity,
                            FOG_LARGEST);
    TRY(sun_check(&view->sun, error));
    TRY(fog_settings_resolve(view, fog, error));
    return fog->atmosphere.enabled ? medium_check(fog, error) : BRUME_OK;
}

brume_status fog_stage_check_lamps(const brume_fog *fog, const brume_light *lamps, size_t count,
                                   brume_error *error) {
    if (!fog->atmosphere.enabled || !fog->scattering.enabled || fog->scattering.lamps == 0)
        return BRUME_OK;
    size_t directional = 0;
    for (size_t i = 0; i < count; i++)
        directional += lamps[i].type == BRUME_LIGHT_DIRECTIONAL;
    if (directional > BRUME_MAX_SCATTERING_SUNS)
        return FAIL(
            error, BRUME_ERROR_LIMIT,
            "lights.lamps has %zu directional lamps, but the limit under fog.atmosphere.scattering is %d",
            directional, BRUME_MAX_SCATTERING_SUNS);
    return BRUME_OK;
}

bool fog_stage_prepare(fog_stage *stage, const brume_context *context, const fog_inputs *inputs) {
    stage->kernels = context->kernels;
    stage->camera = camera_upright(inputs->camera, inputs->view->up);
    stage->model = fog_model_make(inputs, &stage->camera);
    stage->backdrop = inputs->backdrop;
    stage->air = NULL;
    if (!air_is_wanted(inputs->fog, &inputs->lights, inputs->mirror))
        return true;
    if (!stage->kept_air)
        stage->kept_air = air_stage_create();
    stage->air = stage->kept_air;
    return stage->air && air_stage_set(stage->air, context->kernels, inputs->view, inputs->fog,
                                       inputs->camera, &inputs->lights, inputs->mirror);
}

void fog_stage_release(fog_stage *stage) {
    air_stage_destroy(stage->kept_air);
}

void fog_tile_begin(fog_tile *tile, const fog_stage *stage, int32_t x, int32_t y) {
    tile->stage = stage;
    tile->lit_is_placed = false;
    tile->place = fog_place_make(&stage->camera, x, y);
}

static void need_haze(fog_tile *tile, const haze_source *source, haze_grid *room, const haze_grid **grid) {
    if (*grid)
        return;
    tile->stage->kernels->haze->fit(source, tile->place.x, tile->place.y, room);
    *grid = room;
}

static bool has_fog(const fog_model *model) {
    return model->distance.on || model->height.on || model->atmosphere.on;
}

static void need_hazes(fog_tile *tile) {
    const fog_model *model = &tile->stage->model;
    if (model->distance.on || model->height.on)
        need_haze(tile, &model->haze, &tile->haze, &tile->place.haze);
    if (model->atmosphere.on)
        need_haze(tile, &model->air, &tile->air, &tile->place.air);
}

/* Narrows `blocks` to those that the fog can change, and readies the haze for them. */
static void fog_tile_select(fog_tile *tile, const float *depth, block_set *blocks) {
    const fog_model *model = &tile->stage->model;
    if (!has_fog(model))
        *blocks = (block_set){0};
    else if (!fog_model_changes_sky(model))
        tile->stage->kernels->depth->find_surfaces(blocks, depth);
    if (!block_set_is_empty(blocks))
        need_hazes(tile);
}

static bool measure_air(fog_tile *tile, const float *depth, const block_set *blocks,
                        const pixel_choice *choice) {
    if (!tile->stage->air)
        return true;
    if (!tile->lit)
        tile->lit = air_tile_create();
    if (!tile->lit ||
        !(tile->lit_is_placed || air_tile_begin(tile->lit, tile->stage->air, tile->place.x, tile->place.y)))
        return false;
    tile->lit_is_placed = true;
    air_planes planes;
    if (!air_tile_measure(tile->lit, depth, blocks, choice, &planes))
        return false;
    tile->place.tau = planes.tau;
    tile->place.tint = planes.tint;
    return true;
}

static bool apply_fogs(fog_tile *tile, tile_layer *layer, const block_set *blocks, const uint32_t *covered) {
    const fog_stage *stage = tile->stage;
    if (block_set_is_empty(blocks))
        return true;
    if (!measure_air(tile, layer->depth, blocks, &(pixel_choice){.covered = covered}))
        return false;
    stage->kernels->fog->apply(&stage->model, &tile->place, blocks, layer->depth, layer->color);
    return !stage->air || air_tile_scatter(tile->lit, layer->color);
}

static bool dissolve(fog_tile *tile, tile_layer *layer, block_set blocks) {
    const fog_stage *stage = tile->stage;
    const kernel_set *kernels = stage->kernels;
    kernels->fog->find_dissolving(&stage->model, &tile->place, &blocks, layer->depth);
    if (block_set_is_empty(&blocks))
        return true;
    kernels->sky->paint(&stage->backdrop, tile->place.x, tile->place.y, &blocks, NULL, tile->empty.color);
    if (fog_model_changes_sky(&stage->model) && !apply_fogs(tile, &tile->empty, &blocks, NULL))
        return false;
    kernels->fog->dissolve(&stage->model, &tile->place, &blocks, &tile->empty, layer);
    return true;
}

bool fog_tile_apply_covered(fog_tile *tile, tile_layer *layer, block_set blocks, const uint32_t *covered) {
    fog_tile_select(tile, layer->depth, &blocks);
    return apply_fogs(tile, layer, &blocks, covered) &&
           (tile->stage->model.distance.dissolve_scale == 0 || dissolve(tile, layer, blocks));
}

bool fog_tile_apply(fog_tile *tile, tile_layer *layer, block_set blocks) {
    return fog_tile_apply_covered(tile, layer, blocks, NULL);
}

bool fog_stage_takes_packed(const fog_stage *stage) {
    return !stage->model.encoded && stage->model.distance.dissolve_scale == 0;
}

bool fog_tile_apply_packed(fog_tile *tile, const packed_pixels *pixels, tile_layer *layer) {
    const fog_stage *stage = tile->stage;
    if (!has_fog(&stage->model))
        return true;
    need_hazes(tile);
    const block_set front = block_set_holding(pixels->count);
    if (!measure_air(tile, layer->depth, &front,
                     &(pixel_choice){.places = pixels->places, .count = pixels->count}))
        return false;
    stage->kernels->fog_packed->apply(&stage->model, &tile->place, pixels, &tile->packed, layer);
    return !stage->air || air_tile_scatter(tile->lit, layer->color);
}

bool fog_tile_transmit(fog_tile *tile, const float *depth, block_set blocks, int planes, float *out) {
    const fog_stage *stage = tile->stage;
    if (!measure_air(tile, depth, &blocks, &(pixel_choice){0}))
        return false;
    for (int c = 0; c < planes; c++)
        stage->kernels->fog->transmittance(&stage->model, &tile->place, &blocks, depth,
                                           planes == 1 ? MEAN_OF_CHANNELS : c,
                                           out + (ptrdiff_t)c * TILE_PLANE);
    return true;
}

double fog_tile_take_shadow_ms(fog_tile *tile) {
    return tile->lit ? air_tile_take_shadow_ms(tile->lit) : 0;
}
