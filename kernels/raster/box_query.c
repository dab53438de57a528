/* Hierarchical depth compares one key for a box with one for a block, which hides little on a slope or among
 * ragged trees. The front faces of the box, sample by sample, hide far more, for a small part of what it
 * costs to draw its meshlet. */
#include "kernels/raster/box_query.h"

#include "kernels/raster/blend.h"
#include "kernels/raster/depth_steps.h"
#include "kernels/strip.h"

INLINE quad quad_cross(quad a, quad b) {
    const quad turned =
        a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - __builtin_shufflevector(a, a, 1, 2, 0, 3) * b;
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

/* The view, in a mesh's space. */
typedef struct mesh_view {
    quad inverse[3]; /* by column: the change of a position with X, Y and Z */
    quad eye, slack; /* the second is for rounding */
} mesh_view;

INLINE mesh_view view_in_mesh(const float (*m)[4]) {
    typedef int32_t quad_bits __attribute__((vector_size(16)));
    quad rows[3];
    UNROLL
    for (int k = 0; k < 3; k++)
        rows[k] = (quad){m[0][k], m[1][k], m[2][k], 0};
    const quad volume = quad_cross(rows[0], rows[1]) * rows[2];
    const float scale = 1 / (volume[0] + volume[1] + volume[2]);
    mesh_view found = {0};
    UNROLL
    for (int k = 0; k < 3; k++) {
        found.inverse[k] = quad_cross(rows[(k + 1) % 3], rows[(k + 2) % 3]) * scale;
        const quad shift = found.inverse[k] * m[3][k];
        found.eye -= shift;
        found.slack += (quad)((quad_bits)shift & INT32_MAX) * 2e-6F;
    }
    return found;
}

void FOR_ISA(find_front_faces)(const visibility *restrict tile, const float matrix[restrict 4][4],
                               const bvh_node *restrict node, const float *restrict nearest,
                               front_faces *restrict faces) {
    const raster_view *view = tile->view;
    const mesh_view from = view_in_mesh(matrix);
    const float reach = view->samples == 1 ? 0.02F : 0.4F; /* to a sample, and for the snapping of vertices */
    const float x = (float)tile->x + 0.5F - view->center_x, y = (float)tile->y + 0.5F - view->center_y;
    const quad per_x = from.inverse[0], per_y = from.inverse[1], per_z = from.inverse[2];
    for (int first = 0; first < BVH_WIDTH && first < node->count; first += LANES) {
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const vf to_center = vf_load(node->center[axis] + first) - from.eye[axis],
                     extent = vf_load(node->extent[axis] + first) + from.slack[axis],
                     gap = vf_abs(to_center) - extent;
            const vf base = view->orthographic ? vf_flip_sign(extent, vf_set(per_z[axis])) - to_center
                                               : vf_set(per_z[axis]);
            const vf per_unit =
                1 / (view->orthographic ? vf_set(per_z[axis])
                                        : vf_nan_unless(vf_lt(vf_set(0), gap), vf_flip_sign(gap, to_center)));
            const vf across = per_unit * per_x[axis], down = per_unit * per_y[axis];
            vf_store(faces->per_x[axis] + first, across);
            vf_store(faces->per_y[axis] + first, down);
            vf_store(faces->base[axis] + first,
                     base * per_unit + (across * x + down * y + (vf_abs(across) + vf_abs(down)) * reach +
                                        vf_abs(vf_load(nearest + first)) * 1e-5F));
        }
    }
}

/* The box along one row of blocks, for each vector of a block. */
typedef struct box_row {
    vf start[3];
    vf nearest; /* or NaN, above and below its rectangle */
} box_row;

INLINE box_row box_row_at(const box_query *box, vi y) {
    const front_faces *faces = box->faces;
    const vm outside = vi_negative((y - box->rect.top) | (box->rect.bottom - y));
    box_row row = {.nearest = vf_nan_unless(vm_not(outside), vf_set(box->nearest))};
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        row.start[axis] = vf_fma(vf_from_int(y), vf_set(faces->per_y[axis][box->child]),
                                 vf_set(faces->base[axis][box->child]));
    return row;
}

INLINE bool shows_in_block(const box_query *box, const box_row *parts, const float *depth, int row,
                           size_t block, int samples) {
    const vf x = block_columns(block);
    vm shows = vm_from_bits(0);
    FOR_EACH_PART(block, down, at) {
        const box_row *part = &parts[down / VECTOR_ROWS];
        vf key = part->nearest;
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            key = vf_min(vf_fma(x, vf_set(box->faces->per_x[axis][box->child]), part->start[axis]), key);
        const ptrdiff_t pixel = (ptrdiff_t)row * STRIP_PIXELS + (ptrdiff_t)at;
        shows = vm_or(shows, vf_le(farthest_sample(depth, pixel, samples), key));
    }
    return vm_any(vm_and(shows, vm_and(vf_le(vf_set(box->rect.left), x), vf_le(x, vf_set(box->rect.right)))));
}

INLINE bool shows_anywhere(const visibility *restrict tile, const box_query *restrict box,
                           const float *restrict depth, int samples) {
    const unsigned columns = columns_of(box->rect);
    for (int row = box->rect.top / BLOCK_SIZE; row <= box->rect.bottom / BLOCK_SIZE; row++) {
        box_row parts[BLOCK_PIXELS / LANES];
        UNROLL
        for (int part = 0; part < BLOCK_PIXELS / LANES; part++)
            parts[part] = box_row_at(box, vi_tile_y(part * LANES) + row * BLOCK_SIZE);
        FOR_EACH_BLOCK(block, open_blocks(tile, row, columns, box->nearest))
            if (shows_in_block(box, parts, depth, row, block, samples))
                return true;
    }
    return false;
}

bool FOR_ISA(box_shows)(const visibility *tile, const box_query *box) {
    if (tile->stack)
        return shows_anywhere(tile, box, tile->stack->opaque_depth, 1);
    return tile->view->samples == 1 ? shows_anywhere(tile, box, tile->depth, 1)
                                    : shows_anywhere(tile, box, tile->depth, MOST_SAMPLES);
}
