/* The fog over a frame's tiles, for the renderer and for the pass over a caller's image alike. */
#pragma once

#include "air/air.h"
#include "kernels/fog/fog_packed.h"
#include "kernels/sky/sky.h"
#include "scene/camera.h"

#include <brume/scene.h>
#include <brume/view.h>

/* What a frame's fog is made from. All of it must outlive the frame. */
typedef struct fog_inputs {
    const brume_view *view;
    const brume_fog *fog; /* from fog_stage_check */
    const camera_frame *camera;
    const brume_sky *sky;    /* gives the haze its colour; may be NULL */
    const float *plain_haze; /* the colour to take then */
    sky_painter backdrop;    /* what `dissolve` fades into */
    air_lights lights;
    const double
        *mirror; /* NULL, or the plane n . p + d = 0 that `camera` is mirrored in: fog begins there */
} fog_inputs;

/* All zeros is ready to be prepared. */
typedef struct fog_stage {
    const kernel_set *kernels;
    camera_frame camera;
    fog_model model;
    sky_painter backdrop;
    air_stage *air; /* NULL unless this frame's atmosphere is shaped or lit */
    air_stage *kept_air;
} fog_stage;

/* What one thread has worked out for the tile that it is on. */
typedef struct fog_tile {
    const fog_stage *stage;
    fog_place place; /* its grids are NULL until they are needed */
    haze_grid haze, air;
    air_tile *lit;      /* made when a stage first has `air` */
    bool lit_is_placed; /* on this tile */
    packed_haze packed;
    tile_layer empty; /* the tile with no surface in it, for dissolving */
} fog_tile;

/* Checks what the fog reads of the view, and gives its settings with the volumes applied. */
brume_status fog_stage_check(const brume_view *view, brume_fog *fog, brume_error *error);
brume_status fog_stage_check_lamps(const brume_fog *fog, const brume_light *lamps, size_t count,
                                   brume_error *error);

/* False when memory runs out. */
bool fog_stage_prepare(fog_stage *stage, const brume_context *context, const fog_inputs *inputs);
void fog_stage_release(fog_stage *stage);

/* NULL when memory runs out. */
fog_tile *fog_tile_create(void);
void fog_tile_destroy(fog_tile *tile);

/* Moves on to the tile whose top left pixel is (x, y). */
void fog_tile_begin(fog_tile *tile, const fog_stage *stage, int32_t x, int32_t y);

/* Fogs every pixel of `blocks` at its depth. Neither reads nor writes alpha. A tile may have many layers.
 * This and the next three return false when memory runs out. */
bool fog_tile_apply(fog_tile *tile, tile_layer *layer, block_set blocks);

/* The same, but pixels that are zero in `covered` may be left with any finite colour. */
bool fog_tile_apply_covered(fog_tile *tile, tile_layer *layer, block_set blocks, const uint32_t *covered);

/* The same for pixels that are packed at the front of the layer, if the stage takes those. */
bool fog_stage_takes_packed(const fog_stage *stage);
bool fog_tile_apply_packed(fog_tile *tile, const packed_pixels *pixels, tile_layer *layer);

/* The share of each pixel that survives: one plane with the mean of the channels, or three, TILE_PLANE apart.
 */
bool fog_tile_transmit(fog_tile *tile, const float *depth, block_set blocks, int planes, float *out);

/* The milliseconds that the fog has spent on drawing shadows since the last call. */
double fog_tile_take_shadow_ms(fog_tile *tile);
