/* What all the tiles of one shot share. */
#pragma once

#include "fog/stage.h"
#include "indirect/floor.h"
#include "indirect/mirror.h"
#include "indirect/occlusion.h"
#include "render/shot.h"
#include "shade/illumination.h"
#include "shadow/shadows.h"
#include "sky/sky.h"

/* What earlier passes have prepared for a frame. Each may be NULL. */
typedef struct frame_inputs {
    const occlusion *occlusion;
    const floor_shadow *floor;
    const mirror *mirrors;
    int mirror_count;
} frame_inputs;

/* All zeros is ready to start. */
typedef struct frame {
    const kernel_set *kernels;
    const brume_scene *scene;
    brume_view view; /* the request's, with the shot's sun */
    camera_frame camera;
    raster_view raster;
    frame_inputs inputs;
    lighting light;
    LIST(lamp) lamps;
    shadow_map shadows;
    sky_painter backdrop;
    blurred_sky blurred;
    floor_view floor; /* when inputs.floor */
    fog_stage fog;
    shading shading; /* refers to the rest */
} frame;

/* The request's view has a sky by now. False when memory runs out. */
bool frame_start(frame *f, const request *r, const shot *s, frame_inputs inputs);

/* Only as much as tells where surfaces are and how they face. */
bool frame_start_bare(frame *f, const request *r, const shot *s, int32_t samples);

void frame_release(frame *f);
