#include "core/error.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "fog/keys.h"
#include "fog/model.h"
#include "fog/settings.h"
#include "fog/stage_state.h"
#include "kernels/depth.h"
#include "sky/sky.h"

#include <stdlib.h>

#define MAX_EXPOSURE 64

fog_stage *fog_stage_create(void) {
    return allocate_zeroed(1, sizeof(fog_stage));
}

void fog_stage_destroy(fog_stage *stage) {
    if (stage)
        brume_sky_destroy(stage->default_sky);
    free(stage);
}

fog_tile *fog_tile_create(void) {
    fog_tile *tile = allocate_zeroed(1, sizeof *tile);
    if (!tile)
        return NULL;
    tile->spare = allocate(1, sizeof *tile->spare);
    if (!tile->spare) {
        free(tile);
        return NULL;
    }
    for (int i = 0; i < TILE_PIXELS; i++)
        tile->empty.depth[i] = INFINITY;
    return tile;
}

void fog_tile_destroy(fog_tile *tile) {
    if (tile)
        free(tile->spare);
    free(tile);
}

brume_status fog_stage_check(const brume_view *view, brume_fog *fog, brume_error *error) {
    if (!isfinite(view->sky_rotation))
        return FAIL_INVALID(error, "sky.rotation must be finite");
    if (!(view->sky_intensity >= 0 && view->sky_intensity <= FOG_LARGEST))
        return FAIL_INVALID(error, "sky.intensity is %g, but must be from 0 to %g", view->sky_intensity,
                            FOG_LARGEST);
    if (!(fabsf(view->exposure) <= MAX_EXPOSURE))
        return FAIL_INVALID(error, "image.exposure is %g, but must be within %d stops of 0", view->exposure,
                            MAX_EXPOSURE);
    if ((unsigned)view->tonemap > BRUME_TONEMAP_ACES)
        return FAIL_INVALID(error, "image.tonemap %d is not a tone map", (int)view->tonemap);
    if (!floats_are_finite(view->sun.direction, 3) || !floats_are_finite(view->sun.color, 3))
        return FAIL_INVALID(error, "lights.sun.direction and color must be finite");
    if (view->sun.color[0] < 0 || view->sun.color[1] < 0 || view->sun.color[2] < 0)
        return FAIL_INVALID(error, "lights.sun.color must not be negative");
    return fog_settings_resolve(view, fog, error);
}

void fog_stage_set(fog_stage *stage, const brume_context *context, const brume_view *view,
                   const brume_fog *fog, const camera_frame *camera, const brume_sky *sky,
                   const float plain_haze[3]) {
    stage->kernels = context->kernels;
    stage->camera = *camera;
    stage->model = fog_model_make(fog, view, camera, sky, plain_haze);
    const pixel_rays rays = camera_rays(camera);
    if (sky)
        stage->painter = sky_get_painter(sky, &rays, view->sky_rotation, view->sky_intensity);
    stage->display = (display_settings){(float)power(2, view->exposure), view->tonemap, view->dither};
    stage->transparent = view->transparent;
}

const brume_sky *fog_stage_sky(const fog_stage *stage, const brume_view *view) {
    return view->sky ? view->sky : stage->default_sky;
}

brume_status fog_stage_prepare(fog_stage *stage, brume_context *context, const brume_view *view,
                               const camera_frame *camera, brume_error *error) {
    brume_fog fog;
    TRY(fog_stage_check(view, &fog, error));
    if (!view->sky && !stage->default_sky)
        TRY(brume_sky_create(context, NULL, &stage->default_sky, error));
    fog_stage_set(stage, context, view, &fog, camera, fog_stage_sky(stage, view), NULL);
    return BRUME_OK;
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
    kernels->sky->paint(&stage->painter, tile->place.x, tile->place.y, &blocks, NULL, tile->empty.color);
    if (fog_model_changes_sky(&stage->model))
        kernels->fog->apply(&stage->model, &tile->place, &blocks, tile->empty.depth, tile->empty.color);
    kernels->fog->dissolve(&stage->model, &tile->place, &blocks, &tile->empty, layer);
}

void fog_tile_fog(fog_tile *tile, tile_layer *layer, block_set blocks) {
    const fog_stage *stage = tile->stage;
    fog_tile_select(tile, layer->depth, &blocks);
    stage->kernels->fog->apply(&stage->model, &tile->place, &blocks, layer->depth, layer->color);
    if (stage->model.distance.dissolve_scale > 0)
        dissolve(tile, layer, blocks);
}

void fog_tile_apply(fog_tile *tile, tile_layer *layer, const block_set *blocks) {
    const fog_stage *stage = tile->stage;
    stage->kernels->sky->paint(&stage->painter, tile->place.x, tile->place.y, blocks, layer->depth,
                               layer->color);
    fog_tile_fog(tile, layer, *blocks);
}

void fog_tile_write(const fog_tile *tile, const tile_layer *layer, bool with_alpha,
                    const brume_image *image) {
    const fog_stage *stage = tile->stage;
    const brume_image window = window_at(image, tile->place.x, tile->place.y);
    const brume_image draft = window_draft(&window, BLOCK_SIZE, tile->spare);
    stage->kernels->pixels->store(&stage->display, layer->color, with_alpha ? layer->alpha : NULL, &draft);
    window_commit(stage->kernels, &draft, &window);
}

void fog_tile_store(const fog_tile *tile, const tile_layer *layer, const brume_image *image) {
    fog_tile_write(tile, layer, tile->stage->transparent, image);
}

void fog_tile_store_plane(const fog_tile *tile, const float *plane, const brume_image *image) {
    const kernel_set *kernels = tile->stage->kernels;
    const brume_image window = window_at(image, tile->place.x, tile->place.y);
    const brume_image draft = window_draft(&window, BLOCK_SIZE, tile->spare);
    kernels->pixels->store_plane(plane, &draft);
    window_commit(kernels, &draft, &window);
}
