/* What happens to a tile after shading: the sky behind it, the fog over it, and its way into the image. */
#pragma once

#include "core/context.h"
#include "kernels/tile.h"
#include "scene/camera.h"

#include <brume/view.h>

/* A frame's settings, with the volumes applied. It keeps its memory from frame to frame. */
typedef struct fog_stage fog_stage;

/* What one thread has worked out for the tile that it is on. */
typedef struct fog_tile fog_tile;

/* NULL when memory runs out. */
fog_stage *fog_stage_create(void);
void fog_stage_destroy(fog_stage *stage);
fog_tile *fog_tile_create(void);
void fog_tile_destroy(fog_tile *tile);

/* Checks the view's sky, fog, volume and output settings, and readies the stage for a frame. */
brume_status fog_stage_prepare(fog_stage *stage, brume_context *context, const brume_view *view,
                               const camera_frame *camera, brume_error *error);

/* The sky that the stage was prepared with: the view's, or the default one. */
const brume_sky *fog_stage_sky(const fog_stage *stage, const brume_view *view);

/* Moves on to the tile whose top left pixel is (x, y). */
void fog_tile_begin(fog_tile *tile, const fog_stage *stage, int32_t x, int32_t y);

/* In `blocks`, paints the sky where the depth is infinite, and fogs every pixel at its depth. The colour
 * of sky pixels may be anything beforehand. Neither reads nor writes alpha. A tile may have many layers. */
void fog_tile_apply(fog_tile *tile, tile_layer *layer, const block_set *blocks);

/* Writes the part of the tile that lies in the image: as it is to floats, or exposed, tone-mapped, dithered
 * and encoded to bytes. Alpha is the layer's, straight, when the view is transparent, and otherwise 1. */
void fog_tile_store(const fog_tile *tile, const tile_layer *layer, const brume_image *image);

/* The same for one plane of a tile, such as its depth, and an image of BRUME_FORMAT_FLOAT. */
void fog_tile_store_plane(const fog_tile *tile, const float *plane, const brume_image *image);
