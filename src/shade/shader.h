/* One thread's means of turning what the pixels of a tile see into lit colour. */
#pragma once

#include "kernels/composite/layer.h"
#include "kernels/shade/light.h"
#include "shadow/shadows.h"

typedef struct shader {
    shadow_reader shadow_reader;
    fragment_list fragments;
    surface_batch batch;

    const kernel_set *kernels;
    const lighting *light;
    shadow_map *shadows; /* when light->shadows */
    triangle_record *records;
    LIST(uint32_t) record_offsets; /* by triangle id */
    int record_count;
    uint64_t triangles; /* given a record since the start */
} shader;

/* All zeros is ready to start. Each call that returns false has run out of memory. */
bool shader_start(shader *s, const kernel_set *kernels, const lighting *light, shadow_map *shadows);
void shader_release(shader *s);

/* Forgets the triangles of the last tile. */
void shader_begin_tile(shader *s);

/* Fills the plane's blocks of `layer` with colour and depth, and with alpha when `blended`. */
bool shader_paint(shader *s, const rasterizer *r, const surface_plane *plane, bool blended,
                  tile_layer *layer);
