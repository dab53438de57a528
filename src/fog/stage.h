/* The fog over a frame's tiles, for the renderer and for the pass over a caller's image alike. */
#pragma once

#include "core/context.h"
#include "kernels/fog/fog.h"
#include "kernels/sky/sky.h"
#include "scene/camera.h"

#include <brume/view.h>

/* What a frame's fog is made from. All of it must outlive the frame. */
typedef struct fog_inputs {
    const brume_view *view;
    const brume_fog *fog; /* from fog_stage_check */
    const camera_frame *camera;
    const brume_sky *sky;    /* gives the haze its colour; may be NULL */
    const float *plain_haze; /* the colour to take then */
    sky_painter backdrop;    /* what `dissolve` fades into */
} fog_inputs;

typedef struct fog_stage {
    const kernel_set *kernels;
    camera_frame camera;
    fog_model model;
    sky_painter backdrop;
} fog_stage;

/* What one thread has worked out for the tile that it is on. */
typedef struct fog_tile {
    const fog_stage *stage;
    fog_place place; /* its grids are NULL until they are needed */
    haze_grid haze, air;
    tile_layer empty; /* the tile with no surface in it, for dissolving */
} fog_tile;

/* Checks what the fog reads of the view, and gives its settings with the volumes applied. */
brume_status fog_stage_check(const brume_view *view, brume_fog *fog, brume_error *error);
void fog_stage_set(fog_stage *stage, const brume_context *context, const fog_inputs *inputs);

/* NULL when memory runs out. */
fog_tile *fog_tile_create(void);
void fog_tile_destroy(fog_tile *tile);

/* Moves on to the tile whose top left pixel is (x, y). */
void fog_tile_begin(fog_tile *tile, const fog_stage *stage, int32_t x, int32_t y);

/* Narrows `blocks` to those that the fog can change, and readies the haze for them. */
void fog_tile_select(fog_tile *tile, const float *depth, block_set *blocks);

/* Fogs every pixel of `blocks` at its depth. Neither reads nor writes alpha. A tile may have many layers. */
void fog_tile_apply(fog_tile *tile, tile_layer *layer, block_set blocks);
