/* The inside of fog/stage.h, which the fog pass shares. */
#pragma once

#include "fog/stage.h"
#include "fog/window.h"
#include "kernels/fog.h"
#include "kernels/sky.h"

struct fog_stage {
    const kernel_set *kernels;
    camera_frame camera;
    fog_model model;
    sky_painter painter;
    display_settings display;
    bool transparent;
    brume_sky *default_sky; /* made when a view first needs it */
};

struct fog_tile {
    const fog_stage *stage;
    fog_place place; /* its grids are NULL until they are needed */
    window_buffer *spare;
    haze_grid haze, air;
    tile_layer empty; /* the tile with no surface in it, for dissolving */
};

/* fog_stage_prepare is these two. `sky` may be NULL; see fog_model_make. */
brume_status fog_stage_check(const brume_view *view, brume_fog *fog, brume_error *error);
void fog_stage_set(fog_stage *stage, const brume_context *context, const brume_view *view,
                   const brume_fog *fog, const camera_frame *camera, const brume_sky *sky,
                   const float plain_haze[3]);

/* Narrows `blocks` to those that the fog can change, and readies the haze for them. */
void fog_tile_select(fog_tile *tile, const float *depth, block_set *blocks);

/* fog_tile_apply, without painting the sky. */
void fog_tile_fog(fog_tile *tile, tile_layer *layer, block_set blocks);

/* fog_tile_store, with the layer's alpha or without. */
void fog_tile_write(const fog_tile *tile, const tile_layer *layer, bool with_alpha, const brume_image *image);
