#include "kernels/raster/cull.h"

#include "kernels/kernels.h"
#include "kernels/raster/coordinate.h"

/* The camera is subtracted in double, so that large world coordinates cost no precision. */
static void project(const raster_view *view, const double transform[3][4], float matrix[4][4]) {
    typedef double row __attribute__((vector_size(32)));
    row rows[3];
    UNROLL
    for (int i = 0; i < 3; i++) {
        memcpy(&rows[i], transform[i], sizeof(row));
        rows[i] -= (row){0, 0, 0, view->position[i]};
    }
    quad out[3];
    UNROLL
    for (int i = 0; i < 3; i++)
        out[i] = __builtin_convertvector(
            rows[0] * view->axes[i][0] + rows[1] * view->axes[i][1] + rows[2] * view->axes[i][2], quad);
    const quad low = __builtin_shufflevector(out[0], out[1], 0, 4, 1, 5),
               high = __builtin_shufflevector(out[0], out[1], 2, 6, 3, 7),
               low_z = __builtin_shufflevector(out[2], (quad){0}, 0, 4, 1, 5),
               high_z = __builtin_shufflevector(out[2], (quad){0}, 2, 6, 3, 7);
    quad_store(matrix[0], __builtin_shufflevector(low, low_z, 0, 1, 4, 5));
    quad_store(matrix[1], __builtin_shufflevector(low, low_z, 2, 3, 6, 7));
    quad_store(matrix[2], __builtin_shufflevector(high, high_z, 0, 1, 4, 5));
    quad_store(matrix[3], __builtin_shufflevector(high, high_z, 2, 3, 6, 7));
}

/* The eye in the mesh's own space: at position / weight, or infinitely far along `position` when the weight
 * is 0. Facing is the same question there as in the world, whatever the instance's scale. */
typedef struct eye {
    float position[3], weight;
} eye;

static eye locate_eye(const raster_view *view, const float (*m)[4]) {
    double cofactors[3][3], determinant = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float *a = m[(axis + 1) % 3], *b = m[(axis + 2) % 3];
        for (int i = 0; i < 3; i++)
            cofactors[axis][i] = (double)a[(i + 1) % 3] * (double)b[(i + 2) % 3] -
                                 (double)a[(i + 2) % 3] * (double)b[(i + 1) % 3];
        determinant += (double)m[axis][0] * cofactors[axis][0];
    }
    eye found = {.weight = !view->orthographic};
    const double scale = -1 / determinant; /* a flattened instance gets NaN, which culls nothing */
    for (int axis = 0; axis < 3; axis++) {
        const double *c = cofactors[axis];
        const double along = view->orthographic
                                 ? c[2]
                                 : c[0] * (double)m[3][0] + c[1] * (double)m[3][1] + c[2] * (double)m[3][2];
        found.position[axis] = (float)(along * scale);
    }
    return found;
}

typedef struct boxes {
    vf3 center, extent;
} boxes;

/* The cone test of meshoptimizer's meshopt_computeMeshletBounds, on the sphere around each box. */
INLINE vm faces_away(const eye *from, const normal_cones *cones, int first, boxes b, float side) {
    const vf3 ray = vf3_sub(vf3_scale(b.center, vf_set(from->weight)), vf3_set(from->position));
    const vf sine = vf_load(cones->sine + first), radius = vf3_length(b.extent) * from->weight;
    const vf needed = vf_fma(sine, vf3_length(ray) + radius, radius);
    return vf_lt(needed, vf3_dot(ray, vf3_load(cones->axis[0] + first, BVH_WIDTH)) * side);
}

INLINE coordinate coordinate_of(const float (*m)[4], int axis, boxes b) {
    const vf3 gradient = {vf_set(m[0][axis]), vf_set(m[1][axis]), vf_set(m[2][axis])};
    return (coordinate){vf3_dot(gradient, b.center) + m[3][axis], gradient};
}

INLINE vf reach(vf3 gradient, boxes b) {
    return vf3_dot((vf3){vf_abs(gradient.x), vf_abs(gradient.y), vf_abs(gradient.z)}, b.extent);
}

typedef struct interval {
    vf low, high;
} interval;

/* The range of c - slope * z over each box. It is positive where c / z > slope. */
INLINE interval past_slope(coordinate c, coordinate z, vf slope, boxes b) {
    const vf center = vf_fma(z.center, -slope, c.center),
             spread = reach(vf3_fma(z.gradient, -slope, c.gradient), b);
    return (interval){center - spread, center + spread};
}

/* For boxes that are large beside their distance, or that reach behind the camera: moves both ends of the
 * tile inward for as long as the box stays clear of the plane through them. */
INLINE interval search_range(coordinate c, coordinate z, boxes b, float center) {
    interval range = {vf_set(-center), vf_set(TILE_SIZE - center)};
    UNROLL
    for (int step = TILE_SIZE; step >= TILE_SIZE / 4; step /= 2) {
        const vf low = range.low + (float)step, high = range.high - (float)step;
        range.low = vf_select(vf_lt(vf_set(0), past_slope(c, z, low, b).low), low, range.low);
        range.high = vf_select(vf_lt(past_slope(c, z, high, b).high, vf_set(0)), high, range.high);
    }
    return range;
}

/* Bounds c / z about the ray through the box's centre, which is tight unless the box is `close`. */
INLINE interval perspective_range(coordinate c, coordinate z, boxes b, vf per_center, vf per_nearest,
                                  vm close, float center) {
    const vf slope = c.center * per_center,
             spread = reach(vf3_fma(z.gradient, -slope, c.gradient), b) * per_nearest;
    if (!vm_any(close))
        return (interval){slope - spread, slope + spread};
    const interval found = search_range(c, z, b, center);
    return (interval){vf_select(close, found.low, slope - spread),
                      vf_select(close, found.high, slope + spread)};
}

/* The pixels that have a sample in the range. Along either axis, samples are evenly spaced. */
INLINE vm to_pixels(interval range, float center, int size, int per_pixel, vi *first, vi *last) {
    const float margin = 0.02F; /* for the snapping of vertices */
    const vf density = vf_set((float)per_pixel), end = density * (float)size;
    const vf low = vf_max(vf_fma(range.low + (center - margin), density, vf_set(-0.5F)), vf_set(0));
    const vf high = vf_min(vf_fma(range.high + (center + margin), density, vf_set(-0.5F)), end - 1);
    const vi first_sample = -vi_truncate(vf_floor(-vf_min(low, end))),
             last_sample = vi_truncate(vf_floor(vf_max(high, vf_set(-1))));
    *first = first_sample >> per_pixel / 2;
    *last = last_sample >> per_pixel / 2;
    return vm_not(vi_lt(last_sample, first_sample));
}

INLINE vm passes_clip_plane(const float plane[4], coordinate x, coordinate y, coordinate z, boxes b) {
    const coordinate past = past_plane(plane, x, y, z);
    return vf_le(vf_set(0), past.center + reach(past.gradient, b));
}

static unsigned cull_children(const visibility *tile, const float (*m)[4], const bvh_node *node,
                              const normal_cones *cones, screen_bounds *restrict bounds) {
    const raster_view *view = tile->view;
    const eye from = cones ? locate_eye(view, m) : (eye){0};
    const float center_x = view->center_x - (float)tile->x, center_y = view->center_y - (float)tile->y;
    const int per_pixel = view->samples > 1 && view->ordered_grid ? 2 : view->samples;
    const vf start_x = vf_set(tile->x ? -center_x : -__builtin_inff()),
             start_y = vf_set(tile->y ? -center_y : -__builtin_inff());
    unsigned kept = 0;
    bounds->begin_here = 0;
    for (int first = 0; first < BVH_WIDTH && first < node->count; first += LANES) {
        const boxes b = {vf3_load(node->center[0] + first, BVH_WIDTH),
                         vf3_load(node->extent[0] + first, BVH_WIDTH)};
        const coordinate x = coordinate_of(m, 0, b), y = coordinate_of(m, 1, b), z = coordinate_of(m, 2, b);
        const vf depth = reach(z.gradient, b), front = vf_max(z.center - depth, vf_set(view->near_plane));
        vm keep = vm_and(vm_first(node->count - first),
                         vf_le(front, vf_min(z.center + depth, vf_set(view->far_plane))));
        if (cones)
            keep = vm_and(keep, vm_not(faces_away(&from, cones, first, b, view->inside_out ? -1 : 1)));
        if (view->clipped)
            keep = vm_and(keep, passes_clip_plane(tile->clip_plane, x, y, z, b));

        interval across, down;
        const vf nearest = view->orthographic ? -front : 1 / front;
        if (view->orthographic) {
            across = past_slope(x, z, vf_set(0), b);
            down = past_slope(y, z, vf_set(0), b);
        } else {
            const vm close = vm_and(keep, vf_lt(z.center, vf_max(depth * 6, front)));
            across = perspective_range(x, z, b, 1 / z.center, nearest, close, center_x);
            down = perspective_range(y, z, b, 1 / z.center, nearest, close, center_y);
        }
        vi left, right, top, bottom;
        keep = vm_and(keep, to_pixels(across, center_x, tile->width, per_pixel, &left, &right));
        keep = vm_and(keep, to_pixels(down, center_y, tile->height, per_pixel, &top, &bottom));
        vf_store(bounds->nearest + first, nearest);
        vi_store(bounds->rect + first, (vi)((vu)left | (vu)top << 8 | (vu)right << 16 | (vu)bottom << 24));
        bounds->begin_here |= vm_bits(vm_and(vf_lt(start_x, across.low), vf_lt(start_y, down.low))) << first;
        kept |= vm_bits(keep) << first;
    }
    return kept;
}

/* Each child's place is the number of those before it, which takes no branch that could be mispredicted. */
static int sort_children(const screen_bounds *restrict bounds, unsigned children,
                         uint8_t order[restrict BVH_WIDTH]) {
    alignas(64) int32_t keys[BVH_WIDTH];
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        const vi bits = vi_load(bounds->nearest + first), falling = ~(bits ^ (vi)((vu)(bits >> 31) >> 1));
        vi_store(keys + first, (falling & -BVH_WIDTH) | (vi_lane_index() + first));
    }
    for (unsigned left = children; left; left &= left - 1) {
        const int child = __builtin_ctz(left);
        unsigned before = 0;
        UNROLL
        for (int first = 0; first < BVH_WIDTH; first += LANES)
            before |= vm_bits(vi_lt(vi_load(keys + first), vi_set(keys[child]))) << first;
        order[__builtin_popcount(before & children)] = (uint8_t)child;
    }
    return __builtin_popcount(children);
}

const cull_kernels FOR_ISA(cull_kernels) = {project, cull_children, sort_children};
