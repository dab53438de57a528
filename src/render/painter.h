/* One thread's work on a tile: from its bin to its pixels in the image. */
#pragma once

#include "fog/stage.h"
#include "kernels/shade/light.h"
#include "output/output.h"
#include "shadow/shadows.h"

#include <brume/render.h>

/* What all the tiles of a frame share. */
typedef struct frame {
    const kernel_set *kernels;
    const brume_scene *scene;
    const brume_target *target;
    const bin_set *bins;
    const fog_stage *fog;
    shadow_map *shadows; /* when light.shadows */
    bin_grid grid;
    lighting light;
    sky_painter backdrop;
    display_settings display;
    bool transparent;
} frame;

typedef struct painter painter;

/* Each call that returns NULL or false has run out of memory. */
painter *painter_create(void);
void painter_destroy(painter *p);

bool painter_start(painter *p, const frame *f);
bool painter_paint(painter *p, int32_t tile);

/* Adds the stage times and triangle counts since the start, with the times multiplied by `share`. */
void painter_add_stats(const painter *p, double share, brume_stats *stats);
