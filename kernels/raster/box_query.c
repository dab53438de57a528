/* Hierarchical depth compares one key for a box with one for a block, which hides little on a slope or among
 * ragged trees. The front faces of the box, sample by sample, hide far more, for a small part of what it
 * costs to draw its meshlet. */
#include "kernels/raster/box_query.h"

#include "kernels/raster/blend.h"

/* A lane for each axis of the box. Its front face's key at the pixel (x, y) of the tile is at most
 * per_x * x + per_y * y + base. That is NaN where the axis has no front face. */
typedef struct front_faces {
    quad per_x, per_y, base;
} front_faces;

typedef int32_t quad_bits __attribute__((vector_size(16)));

INLINE quad quad_abs(quad v) {
    return (quad)((quad_bits)v & INT32_MAX);
}
INLINE quad quad_flip_sign(quad v, quad sign) {
    return (quad)((quad_bits)v ^ ((quad_bits)sign & INT32_MIN));
}

INLINE quad quad_cross(quad a, quad b) {
    const quad turned =
        a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - __builtin_shufflevector(a, a, 1, 2, 0, 3) * b;
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

INLINE quad child_of(const float planes[3][BVH_WIDTH], int child) {
    return (quad){planes[0][child], planes[1][child], planes[2][child], 0};
}

INLINE front_faces find_front_faces(const visibility *tile, const box_query *box) {
    const raster_view *view = tile->view;
    const float(*m)[4] = box->matrix;
    quad rows[3], inverse[3]; /* the second by column: the change of a position with X, Y and Z */
    UNROLL
    for (int k = 0; k < 3; k++)
        rows[k] = (quad){m[0][k], m[1][k], m[2][k], 0};
    const quad volume = quad_cross(rows[0], rows[1]) * rows[2];
    const float scale = 1 / (volume[0] + volume[1] + volume[2]);
    quad to_center = child_of(box->node->center, box->child),
         extent = child_of(box->node->extent, box->child);
    UNROLL
    for (int k = 0; k < 3; k++) {
        inverse[k] = quad_cross(rows[(k + 1) % 3], rows[(k + 2) % 3]) * scale;
        to_center += inverse[k] * m[3][k];
        extent += quad_abs(inverse[k] * m[3][k]) * 2e-6F; /* for rounding */
    }
    quad per_unit, base;
    if (view->orthographic) {
        per_unit = 1 / inverse[2];
        base = quad_flip_sign(extent, inverse[2]) - to_center;
    } else {
        const quad gap = quad_abs(to_center) - extent;
        per_unit = (quad)((quad_bits)(1 / quad_flip_sign(gap, to_center)) | (gap <= 0));
        base = inverse[2];
    }
    front_faces faces = {inverse[0] * per_unit, inverse[1] * per_unit, base * per_unit};
    const float reach = view->samples == 1 ? 0.02F : 0.4F; /* to a sample, and for the snapping of vertices */
    faces.base += faces.per_x * ((float)tile->x + 0.5F - view->center_x) +
                  faces.per_y * ((float)tile->y + 0.5F - view->center_y) +
                  (quad_abs(faces.per_x) + quad_abs(faces.per_y)) * reach +
                  __builtin_fabsf(box->nearest) * 1e-5F;
    return faces;
}

INLINE bool shows_in_block(const box_query *box, const front_faces *faces, const float *depth, int block,
                           int samples) {
    vm shows = vm_from_bits(0);
    UNROLL
    for (int first = 0; first < BLOCK_PIXELS; first += LANES) {
        const int pixel = block * BLOCK_PIXELS + first;
        const vi x = vi_tile_x(pixel), y = vi_tile_y(pixel);
        const vi outside =
            (x - box->rect.left) | (box->rect.right - x) | (y - box->rect.top) | (box->rect.bottom - y);
        vf key = vf_set(box->nearest), farthest = vf_load(depth + sample_index(pixel, 0, samples));
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            key =
                vf_min(vf_fma(vf_from_int(x), vf_set(faces->per_x[axis]),
                              vf_fma(vf_from_int(y), vf_set(faces->per_y[axis]), vf_set(faces->base[axis]))),
                       key);
        UNROLL
        for (int sample = 1; sample < samples; sample++)
            farthest = vf_min(vf_load(depth + sample_index(pixel, sample, samples)), farthest);
        shows = vm_or(shows, vm_and(vi_lt(vi_set(-1), outside), vf_le(farthest, key)));
    }
    return vm_any(shows);
}

INLINE bool shows_anywhere(const visibility *tile, const box_query *box, const float *depth, int samples) {
    const front_faces faces = find_front_faces(tile, box);
    const unsigned columns = columns_of(box->rect);
    for (int row = box->rect.top / BLOCK_SIZE; row <= box->rect.bottom / BLOCK_SIZE; row++)
        for (unsigned open = open_blocks(tile, row, columns, box->nearest); open; open &= open - 1)
            if (shows_in_block(box, &faces, depth, row * TILE_BLOCKS_ACROSS + __builtin_ctz(open), samples))
                return true;
    return false;
}

bool FOR_ISA(box_shows)(const visibility *tile, const box_query *box) {
    if (tile->stack)
        return shows_anywhere(tile, box, tile->stack->opaque_depth, 1);
    return tile->view->samples == 1 ? shows_anywhere(tile, box, tile->depth, 1)
                                    : shows_anywhere(tile, box, tile->depth, MOST_SAMPLES);
}
