/* One thread's means of turning what the pixels of a tile see into lit colour. */
#pragma once

#include "kernels/shade/tint.h"
#include "raster/rasterizer.h"
#include "shade/illumination.h"

typedef struct shader {
    shadow_reader shadow_reader;
    illuminator illuminator;
    fragment_list fragments;
    surface_batch batch;

    shading frame;
    triangle_record *records;
    LIST(uint32_t) record_offsets; /* by triangle id */
    int record_count;
    unsigned records_have;
    glass_tints *tints; /* NULL until there is glass */
    bool tile_has_glass, layer_has_glass;
    uint64_t triangles; /* given a record since the start */
} shader;

/* All zeros is ready to begin. `frame` is copied. Each call that returns false has run out of memory. */
bool shader_begin_frame(shader *s, const shading *frame);
void shader_release(shader *s);

/* Forgets the triangles and the glass of the last tile. */
void shader_begin_tile(shader *s);

/* Lists the plane's `fragments`, and packs their colour and depth at the front of `layer`; and their alpha
 * when `blended`. */
bool shader_paint(shader *s, const rasterizer *r, const surface_plane *plane, bool blended,
                  tile_layer *layer);

/* Moves them to their pixels, which fills the plane's blocks. */
void shader_spread(shader *s, const surface_plane *plane, bool blended, tile_layer *layer);

/* Tints that layer, once it is spread and fogged, by the glass in it and before it. */
void shader_tint(shader *s, const composite *sum, const surface_plane *plane, tile_layer *layer);

/* As shader_paint() and shader_spread(), with the unit shading normal for a colour, or zeros where there is
 * no surface. It shares no triangles with shader_paint(), and needs no shader_begin_tile(). */
bool shader_normals(shader *s, const rasterizer *r, const surface_plane *plane, tile_layer *layer);

/* The same for depth alone, which has the bits that shader_paint() gives it. The colours mean nothing. */
bool shader_depth(shader *s, const rasterizer *r, const surface_plane *plane, tile_layer *layer);
