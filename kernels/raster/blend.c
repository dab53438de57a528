#include "kernels/raster/blend.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector.h"

#include <float.h>

INLINE void fill(float *plane, float value) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES)
        vf_store(plane + pixel, vf_set(value));
}

static void empty(blend_stack *stack, int samples) {
    fill(stack->farthest, __builtin_inff());
    for (int sample = 0; sample < samples; sample++)
        fill(stack->passing[sample], 1);
    memset(stack->layers, 0, sizeof stack->layers);
    stack->overflowed = false;
}

static void start(blend_stack *stack, const visibility *tile) {
    const int samples = tile->view->samples;
    fill(stack->done_depth, __builtin_inff());
    memset(stack->done_surface, 0, sizeof stack->done_surface);
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        vf solid = vf_set(__builtin_inff());
        for (int sample = 0; sample < samples; sample++)
            solid = vf_min(vf_load(tile->depth + sample_index(pixel, sample, samples)), solid);
        vf_store(stack->wall + pixel, vf_max(solid, vf_set(-FLT_MAX))); /* an empty place must be behind it */
    }
    empty(stack, samples);
}

static bool go_deeper(blend_stack *stack) {
    if (!stack->overflowed)
        return false;
    bool open = false;
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        vf depth = vf_set(-__builtin_inff());
        if (stack->layers[pixel / BLOCK_PIXELS] == BLEND_LAYERS) {
            depth = vf_load(stack->depth[BLEND_LAYERS - 1] + pixel);
            vi_store(stack->done_surface + pixel, vi_load(stack->surface[BLEND_LAYERS - 1] + pixel));
        }
        vf_store(stack->done_depth + pixel, depth);
        open |= vm_any(vf_le(vf_load(stack->wall + pixel), depth));
    }
    empty(stack, MOST_SAMPLES); /* what is done would otherwise count twice */
    return open;
}

const blend_kernels FOR_ISA(blend_kernels) = {start, go_deeper};
