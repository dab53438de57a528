/* How much of the sky's light a surface gets. One pass estimates it from a smaller picture of the frame's
 * depths. Many passes each ask the shadows about one line to the sky. */
#pragma once

#include "kernels/indirect/occlusion.h"
#include "shadow/shadows.h"

/* All zeros is ready for use. Each call that returns false has run out of memory. */
typedef struct occlusion {
    const kernel_set *kernels;
    bool from_shadows; /* and not from the map; it then needs face normals */
    sky_lines lines;
    occlusion_map map;
    camera_frame camera; /* of the map, with its margin */
    scratch_memory room;
    float *spare_rows;                          /* one for each thread */
    _Atomic uint64_t surface_count, depth_bits; /* summed over the map */
} occlusion;

void occlusion_release(occlusion *o);

/* How much smaller than a frame its map may be. */
int32_t occlusion_pixels_per_texel(const camera_frame *camera);

/* Lays out the map for a frame's camera. Each tile of `o->camera` must then be given the planar depths of
 * what it shows and, if that is anything, those at which it ends. A back that is nearer than its front means
 * a sheet. */
bool occlusion_start_map(occlusion *o, const brume_context *context, const camera_frame *camera,
                         int32_t pixels_per_texel);
void occlusion_put_fronts(occlusion *o, int32_t x, int32_t y, const float *depth);
void occlusion_put_backs(occlusion *o, int32_t x, int32_t y, const float *depth);
void occlusion_survey(occlusion *o, brume_context *context);

/* After that: a radius in metres that suits what is in view. */
float occlusion_default_radius(const occlusion *o);

/* One of these two comes last. The radius is not 0, and `lines` must outlive the frame. */
void occlusion_estimate(occlusion *o, brume_context *context, brume_occlusion settings);
void occlusion_use_shadows(occlusion *o, const kernel_set *kernels, float strength, sky_lines lines);

/* The factor on ambient and reflected sky light, in whole vectors. From shadows it may pass 1, and only its
 * mean over the passes is the occlusion. `facing` is not read. */
bool occlusion_on_surfaces(const occlusion *o, shadow_reader *reader, const shadow_receivers *surfaces,
                           float *factor);
