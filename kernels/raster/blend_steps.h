/* Putting a vector of blended surfaces on the stack, or in a shadow's translucent layer. */
#pragma once

#include "kernels/raster/blend.h"
#include "kernels/raster/depth_steps.h"

INLINE void fill_plane(float *plane, float value) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES)
        vf_store(plane + pixel, vf_set(value));
}

INLINE vm has_sample(vi surface, int sample) {
    return vi_eq(surface & sample_bit(sample), vi_set(sample_bit(sample)));
}

/* Nearer, or as near and drawn earlier. */
INLINE vm is_before(vf depth, vi surface, vf other_depth, vi other_surface) {
    return vm_or(vf_lt(other_depth, depth),
                 vm_and(vf_eq(depth, other_depth), vi_lt(surface & ID_MASK, other_surface & ID_MASK)));
}

/* Whether a surface is neither done nor behind the opaque depth. */
INLINE vm blend_wants(const blend_stack *stack, int pixel, vf depth, vi surface) {
    const vm shows = vf_le(vf_load(stack->opaque_depth + pixel), depth);
    if (!stack->is_deeper)
        return shows;
    return vm_and(shows, is_before(vf_load(stack->done_depth + pixel), vi_load(stack->done_surface + pixel),
                                   depth, surface));
}

/* The opaque depth only saves work. The composite multiplies in another order, and half its limit leaves room
 * for that. */
INLINE void attenuate(blend_stack *stack, const visibility *tile, int pixel, vm live, vf depth, vi surface,
                      vf alpha, int samples) {
    const vf so_far = vf_load(stack->farthest + pixel),
             farthest = vf_select(live, vf_min(depth, so_far), so_far);
    vf_store(stack->farthest + pixel, farthest);
    /* Held above zero, or it would turn denormal and slow while another sample stays open. */
    vf left[MOST_SAMPLES], most = vf_set(0);
    surface = vi_select(live, surface, vi_set(0));
    UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vf before = vf_load(stack->transmittance[sample] + pixel);
        left[sample] =
            vf_select(has_sample(surface, sample), vf_at_least(before * (1 - alpha), 1e-9F), before);
        vf_store(stack->transmittance[sample] + pixel, left[sample]);
        const vm open = vf_lt(vf_load(tile->depth + sample_index(pixel, sample, samples)), farthest);
        most = samples == 1 ? left[sample] : vf_select(open, vf_max(left[sample], most), most);
    }
    const vm closed = vm_and(live, vf_lt(most, vf_set(LEAST_PASSING / 2)));
    if (!vm_any(closed))
        return;
    const vf opaque = vf_load(stack->opaque_depth + pixel);
    vf_store(stack->opaque_depth + pixel, vf_select(closed, vf_max(farthest, opaque), opaque));
    vf_store(stack->farthest + pixel, vf_select(closed, vf_set(__builtin_inff()), farthest));
    UNROLL
    for (int sample = 0; sample < samples; sample++)
        vf_store(stack->transmittance[sample] + pixel, vf_select(closed, vf_set(1), left[sample]));
}

/* Gives the block another layer, for what falls off the end of this vector's. */
INLINE void add_layer(blend_stack *stack, int pixel, vf depth, vi surface) {
    uint8_t *layers = &stack->layers[pixel / BLOCK_PIXELS];
    const int layer = *layers;
    if (layer == BLEND_LAYERS) {
        stack->overflowed = true;
        return;
    }
    for (int at = pixel & -BLOCK_PIXELS, end = at + BLOCK_PIXELS; LANES < BLOCK_PIXELS && at < end;
         at += LANES) {
        vf_store(stack->depth[layer] + at, vf_set(-__builtin_inff()));
        vi_store(stack->surface[layer] + at, vi_set(0));
    }
    vf_store(stack->depth[layer] + pixel, depth);
    vi_store(stack->surface[layer] + pixel, surface);
    ++*layers;
}

/* To compare with it is to let a tie pass. */
INLINE vf next_float(vf v) {
    const vi bits = (vi)(v + 0);
    return (vf)(bits + (bits >> 31 | 1));
}

/* The stack is larger than the cache, and a block's last layers are far apart. */
INLINE void prefetch_stack(const blend_stack *stack, size_t pixel) {
    const size_t layers = stack->layers[pixel / BLOCK_PIXELS],
                 first = layers < 2 ? 0 : layers - 2 - (layers == BLEND_LAYERS);
    UNROLL
    for (size_t layer = 0; layer < 3; layer++) {
        __builtin_prefetch(stack->depth[first + layer] + pixel);
        __builtin_prefetch(stack->surface[first + layer] + pixel);
    }
}

/* An insertion sort from the back, where a surface mostly belongs, since draws come front to back. Each layer
 * keeps the nearer of itself and what moves down: the layer above or the new surface, whichever is farther.
 */
INLINE void insert_in_order(blend_stack *stack, int pixel, vm live, vf depth, vi surface) {
    depth = vf_select(live, depth, vf_set(-__builtin_inff()));
    surface = vi_select(live, surface, vi_set(0));
    const int last = stack->layers[pixel / BLOCK_PIXELS];
    vf own_depth = vf_set(-__builtin_inff());
    vi own_surface = vi_set(0);
    const vf nearer = next_float(depth);
    for (int layer = last; vm_any(live); layer--) {
        const vf above_depth = layer ? vf_load(stack->depth[layer - 1] + pixel) : vf_set(__builtin_inff());
        const vi above_surface = layer ? vi_load(stack->surface[layer - 1] + pixel) : vi_set(0);
        const vm is_earlier = vi_lt(surface & ID_MASK, above_surface & ID_MASK);
        const vm passes = vm_and(live, vf_lt(above_depth, vf_select(is_earlier, nearer, depth)));
        own_depth = vf_select(live, vf_select(passes, above_depth, depth), own_depth);
        own_surface = vi_select(live, vi_select(passes, above_surface, surface), own_surface);
        if (layer < last) {
            vf_store(stack->depth[layer] + pixel, own_depth);
            vi_store(stack->surface[layer] + pixel, own_surface);
        } else if (vm_any(vf_le(vf_load(stack->opaque_depth + pixel), own_depth))) {
            add_layer(stack, pixel, own_depth, own_surface);
        }
        own_depth = above_depth;
        own_surface = above_surface;
        live = passes;
    }
}

/* The opaque depth may have moved since blend_wants. Asking again keeps its course the same however work is
 * batched. */
INLINE void blend_add(const visibility *tile, int pixel, vm live, vf depth, vi surface, vf alpha,
                      int samples) {
    blend_stack *stack = tile->stack;
    live = vm_and(live, vf_le(vf_load(stack->opaque_depth + pixel), depth));
    attenuate(stack, tile, pixel, live, depth, surface, alpha, samples);
    insert_in_order(stack, pixel, live, depth, surface);
}

INLINE void translucent_add(translucent_layer *layer, int pixel, vm live, vf depth, vf alpha) {
    if (!layer->any) {
        layer->any = true;
        fill_plane(layer->nearest, -__builtin_inff());
        fill_plane(layer->second, -__builtin_inff());
        fill_plane(layer->nearest_transmittance, 1);
        fill_plane(layer->transmittance, 1);
    }
    depth = vf_select(live, depth, vf_set(-__builtin_inff()));
    const vf left = vf_select(live, 1 - alpha, vf_set(1)), nearest = vf_load(layer->nearest + pixel);
    vf_store(layer->nearest + pixel, vf_max(depth, nearest));
    vf_store(layer->second + pixel, vf_max(vf_min(depth, nearest), vf_load(layer->second + pixel)));
    vf_store(layer->nearest_transmittance + pixel,
             vf_select(vf_lt(nearest, depth), left, vf_load(layer->nearest_transmittance + pixel)));
    vf_store(layer->transmittance + pixel, vf_at_least(vf_load(layer->transmittance + pixel) * left, 1e-9F));
}
