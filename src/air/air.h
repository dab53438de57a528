/* Lit fog: an atmosphere that has a shape, and that light passes through. docs/fog.md has the formulas. */
#pragma once

#include "core/context.h"
#include "kernels/air/path.h"
#include "kernels/shade/lamp.h"
#include "kernels/tile.h"
#include "scene/camera.h"

/* What lights a frame's air. */
typedef struct air_lights {
    const lamp *lamps;
    size_t lamp_count;
    struct shadow_map *shadows; /* started; or NULL, and nothing casts one */
    const float *to_sky;        /* NULL, or the direction of SHADOW_SKY, whose shadows then dim the haze */
} air_lights;

/* A frame's air. It keeps its memory from frame to frame. */
typedef struct air_stage air_stage;

/* What one thread has worked out for the tile that it is on. */
typedef struct air_tile air_tile;

/* Whether the frame needs any of this. `mirror` may be NULL. */
bool air_is_wanted(const brume_fog *fog, const air_lights *lights, const double *mirror);

/* Each call that returns NULL or false has run out of memory. */
air_stage *air_stage_create(void);
void air_stage_destroy(air_stage *stage);
bool air_stage_set(air_stage *stage, const kernel_set *kernels, const brume_view *view, const brume_fog *fog,
                   const camera_frame *camera, const air_lights *lights, const double *mirror);

/* How the air dims light on its way to surfaces. In channel c, a lamp r metres away keeps
 * exp(-density * r * extinction[c]), and the sun exp(-sun_depth * extinction[c]). */
typedef struct air_dimming {
    bool lamps, sun; /* whether each is dimmed at all */
    float extinction[3];
} air_dimming;

air_dimming air_stage_dimming(const air_stage *stage);

/* Finds both at the surfaces of some pixels, in whole vectors. Either result may be NULL. */
void air_on_surfaces(const air_stage *stage, const float *x, const float *y, const float *depth, int count,
                     float *density, float *sun_depth);

air_tile *air_tile_create(void);
void air_tile_destroy(air_tile *tile);

/* Moves on to the tile whose top left pixel is (x, y). */
bool air_tile_begin(air_tile *tile, air_stage *stage, int32_t x, int32_t y);

/* Each pixel's optical depth, and three planes that multiply the haze's colour there, or NULL for white. */
typedef struct air_planes {
    const float *tau, *tint;
} air_planes;

/* Measures the air before a layer's depths. */
bool air_tile_measure(air_tile *tile, const float *depth, const block_set *blocks, const pixel_choice *choice,
                      air_planes *planes);

/* Then adds the light that it scatters toward the eye. */
bool air_tile_scatter(air_tile *tile, float color[3][TILE_PLANE]);

/* The milliseconds that drawing shadows has taken since the last call. */
double air_tile_take_shadow_ms(air_tile *tile);
