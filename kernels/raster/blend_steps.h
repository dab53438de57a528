/* Putting a vector of surfaces on the blend stack. */
#pragma once

#include "kernels/raster/blend.h"
#include "kernels/simd/vector.h"

/* Nearer, or as near and drawn earlier. */
INLINE vm is_before(vf depth, vi surface, vf other_depth, vi other_surface) {
    return vm_or(vf_lt(other_depth, depth),
                 vm_and(vf_eq(depth, other_depth), vi_lt(surface & ID_MASK, other_surface & ID_MASK)));
}

/* Whether a surface is neither done nor behind the wall. */
INLINE vm blend_wants(const blend_stack *stack, int pixel, vf depth, vi surface) {
    return vm_and(
        vf_le(vf_load(stack->wall + pixel), depth),
        is_before(vf_load(stack->done_depth + pixel), vi_load(stack->done_surface + pixel), depth, surface));
}

/* The wall only saves work. The composite multiplies in another order, and half its limit leaves room for
 * that. */
INLINE void build_wall(blend_stack *stack, int pixel, vm live, vf depth, vi surface, vf alpha, int samples) {
    vf passing[MOST_SAMPLES], most = vf_set(0);
    UNROLL
    for (int sample = 0; sample < samples; sample++) {
        const vm covered = vm_and(live, vi_negative((vi)((vu)surface << (MOST_SAMPLES - 1 - sample))));
        const vf before = vf_load(stack->passing[sample] + pixel);
        /* Held above zero, or it would turn denormal and slow while another sample stays open. */
        passing[sample] = vf_select(covered, vf_max(before - before * alpha, vf_set(1e-9F)), before);
        most = vf_max(passing[sample], most);
    }
    const vm closed = vf_lt(most, vf_set(LEAST_PASSING / 2));
    const vf before = vf_load(stack->farthest + pixel),
             farthest = vf_select(live, vf_min(depth, before), before);
    const vf wall = vf_load(stack->wall + pixel);
    vf_store(stack->wall + pixel, vf_select(closed, vf_max(farthest, wall), wall));
    vf_store(stack->farthest + pixel, vf_select(closed, vf_set(__builtin_inff()), farthest));
    UNROLL
    for (int sample = 0; sample < samples; sample++)
        vf_store(stack->passing[sample] + pixel, vf_select(closed, vf_set(1), passing[sample]));
}

INLINE void insert_in_order(blend_stack *stack, int pixel, vm live, vf depth, vi surface) {
    const vf nowhere = vf_set(-__builtin_inff()), wall = vf_load(stack->wall + pixel);
    uint8_t *layers = &stack->layers[pixel / BLOCK_PIXELS];
    depth = vf_select(live, depth, nowhere);
    surface = vi_select(live, surface, vi_set(0));
    for (int layer = 0; vm_any(vf_le(wall, depth)); layer++) {
        if (layer == BLEND_LAYERS) {
            stack->overflowed = true;
            return;
        }
        if (layer == *layers) {
            for (int at = pixel & -BLOCK_PIXELS, end = at + BLOCK_PIXELS; at < end; at += LANES) {
                vf_store(stack->depth[layer] + at, nowhere);
                vi_store(stack->surface[layer] + at, vi_set(0));
            }
            ++*layers;
        }
        const vf old_depth = vf_load(stack->depth[layer] + pixel);
        const vi old_surface = vi_load(stack->surface[layer] + pixel);
        const vm swap = is_before(depth, surface, old_depth, old_surface);
        vf_store(stack->depth[layer] + pixel, vf_select(swap, depth, old_depth));
        vi_store(stack->surface[layer] + pixel, vi_select(swap, surface, old_surface));
        depth = vf_select(swap, old_depth, depth);
        surface = vi_select(swap, old_surface, surface);
    }
}

/* The wall may have moved since blend_wants. Asking again keeps its course the same however work is batched.
 */
INLINE void blend_add(blend_stack *stack, int pixel, vm live, vf depth, vi surface, vf alpha, int samples) {
    live = vm_and(live, vf_le(vf_load(stack->wall + pixel), depth));
    build_wall(stack, pixel, live, depth, surface, alpha, samples);
    insert_in_order(stack, pixel, live, depth, surface);
}
