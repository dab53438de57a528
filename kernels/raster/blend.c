#include "kernels/raster/blend.h"

#include "kernels/raster/blend_steps.h"
#include "kernels/raster/coverage.h"

#include <float.h>

static void empty(blend_stack *stack, int samples) {
    fill_plane(stack->farthest, __builtin_inff());
    for (int sample = 0; sample < samples; sample++)
        fill_plane(stack->transmittance[sample], 1);
    memset(stack->layers, 0, sizeof stack->layers);
    stack->overflowed = false;
}

void FOR_ISA(start_stack)(visibility *tile) {
    blend_stack *stack = tile->stack = tile->idle_stack;
    tile->idle_stack = NULL;
    const int samples = tile->view->samples;
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) /* an empty place must be behind it */
        vf_store(stack->opaque_depth + pixel,
                 vf_max(farthest_sample(tile->depth, pixel, samples), vf_set(-FLT_MAX)));
    stack->is_deeper = false;
    empty(stack, samples);
}

/* Returns whether any pixel has room to show what did not fit. */
static bool mark_done(blend_stack *stack) {
    bool open = false;
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES) {
        const bool full = stack->layers[pixel / BLOCK_PIXELS] == BLEND_LAYERS;
        const vf depth = full ? vf_load(stack->depth[BLEND_LAYERS - 1] + pixel) : vf_set(-__builtin_inff());
        vf_store(stack->done_depth + pixel, depth);
        vi_store(stack->done_surface + pixel,
                 full ? vi_load(stack->surface[BLEND_LAYERS - 1] + pixel) : vi_set(0));
        open |= vm_any(vf_le(vf_load(stack->opaque_depth + pixel), depth));
    }
    return open;
}

/* Returns how many layers still have something. */
INLINE int trim(blend_stack *stack, const visibility *tile, int pixel, int samples) {
    const vf opaque = vf_load(stack->opaque_depth + pixel);
    vf solid[MOST_SAMPLES];
    UNROLL
    for (int sample = 0; sample < samples; sample++)
        solid[sample] = vf_load(tile->depth + sample_index(pixel, sample, samples));
    int used = 0;
    for (int layer = 0; layer < stack->layers[pixel / BLOCK_PIXELS]; layer++) {
        const vf depth = vf_load(stack->depth[layer] + pixel);
        vi surface = vi_load(stack->surface[layer] + pixel);
        UNROLL
        for (int sample = 0; sample < samples; sample++)
            surface = vi_select(vf_lt(depth, solid[sample]), surface & ~sample_bit(sample), surface);
        const vm shows = vm_and(vf_le(opaque, depth), vi_nonzero(surface & ~ID_MASK));
        vi_store(stack->surface[layer] + pixel, vi_select(shows, surface, vi_set(0)));
        used = vm_any(shows) ? layer + 1 : used;
    }
    return used;
}

static void finish(blend_stack *stack, visibility *tile) {
    stack->overflowed = stack->overflowed && mark_done(stack);
    for (int block = 0; block < TILE_BLOCKS; block++) {
        if (stack->layers[block] < BLEND_LAYERS)
            tile->block_depth[block] = __builtin_inff();
        int most = 0;
        for (int pixel = block * BLOCK_PIXELS; stack->layers[block] && pixel < (block + 1) * BLOCK_PIXELS;
             pixel += LANES) {
            const int used = tile->view->samples == 1 ? trim(stack, tile, pixel, 1)
                                                      : trim(stack, tile, pixel, MOST_SAMPLES);
            most = used > most ? used : most;
        }
        stack->layers[block] = (uint8_t)most;
    }
}

static bool go_deeper(blend_stack *stack) {
    if (!stack->overflowed)
        return false;
    empty(stack, MOST_SAMPLES); /* what is done would otherwise count twice */
    stack->is_deeper = true;
    return true;
}

const blend_kernels FOR_ISA(blend_kernels) = {finish, go_deeper};
