#include "kernels/raster/cull.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

/* The camera is subtracted in double, so that large world coordinates cost no precision. */
INLINE void project_instance(const raster_view *view, const instance_data *instance, float matrix[4][4]) {
    typedef double row __attribute__((vector_size(32)));
    row rows[3];
    UNROLL
    for (int i = 0; i < 3; i++) {
        memcpy(&rows[i], instance->transform[i], sizeof(row));
        rows[i] -= (row){0, 0, 0, view->position[i]};
    }
    quad out[3];
    UNROLL
    for (int i = 0; i < 3; i++)
        out[i] = __builtin_convertvector(
            rows[0] * view->axes[i][0] + rows[1] * view->axes[i][1] + rows[2] * view->axes[i][2], quad);
    UNROLL
    for (int column = 0; column < 4; column++)
        quad_store(matrix[column], (quad){out[0][column], out[1][column], out[2][column], 0});
}

/* The eye in the mesh's own space: at position / weight, or infinitely far along `position` when the weight
 * is 0. Facing is the same question there as in the world, whatever the instance's scale. */
typedef struct eye {
    float position[3], weight;
} eye;

static eye locate_eye(const raster_view *view, float m[4][4]) {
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
INLINE vm faces_away(const eye *from, const meshlet_group *group, int first, boxes b) {
    const vf3 ray = vf3_sub(vf3_scale(b.center, vf_set(from->weight)), vf3_set(from->position));
    const vf sine = vf_load(group->cone_sine + first),
             radius = vf_sqrt(vf3_dot(b.extent, b.extent)) * from->weight;
    const vf needed = vf_fma(sine, vf_sqrt(vf3_dot(ray, ray)) + radius, radius);
    return vf_lt(needed, vf3_dot(ray, vf3_load(group->cone_axis[0] + first, GROUP_MESHLETS)));
}

/* One of X, Y and Z over each box: its value at the centre, and its gradient. */
typedef struct coordinate {
    vf center;
    vf3 gradient;
} coordinate;

INLINE coordinate coordinate_of(float m[4][4], int axis, boxes b) {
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
 * screen inward for as long as the box stays clear of the plane through them. */
static interval search_range(const coordinate *c, const coordinate *z, const boxes *b, float center,
                             int size) {
    interval range = {vf_set(-center), vf_set((float)size - center)};
    for (int step = 1 << (31 - __builtin_clz((unsigned)size)); step >= 8; step /= 2) {
        const vf low = range.low + (float)step, high = range.high - (float)step;
        range.low = vf_select(vf_lt(vf_set(0), past_slope(*c, *z, low, *b).low), low, range.low);
        range.high = vf_select(vf_lt(past_slope(*c, *z, high, *b).high, vf_set(0)), high, range.high);
    }
    return range;
}

/* Bounds c / z about the ray through the box's centre, which is tight unless the box is `close`. */
INLINE interval perspective_range(coordinate c, coordinate z, boxes b, vf nearest, vm close, float center,
                                  int size) {
    const vf slope = c.center / z.center,
             spread = reach(vf3_fma(z.gradient, -slope, c.gradient), b) / nearest;
    if (!vm_any(close))
        return (interval){slope - spread, slope + spread};
    const interval found = search_range(&c, &z, &b, center, size);
    return (interval){vf_select(close, found.low, slope - spread),
                      vf_select(close, found.high, slope + spread)};
}

/* The pixels that have a sample in the range. */
INLINE vm to_pixels(interval range, float center, int size, int samples, vi *first, vi *last) {
    const float margin = samples == 1 ? 0.02F : 0.395F; /* a sample's offset, and the snapping of vertices */
    const vf low = vf_max(range.low + (center - 0.5F - margin), vf_set(0));
    const vf high = vf_min(range.high + (center - 0.5F + margin), vf_set((float)size - 1));
    *first = -vi_truncate(vf_floor(-vf_min(low, vf_set((float)size))));
    *last = vi_truncate(vf_floor(vf_max(high, vf_set(-1))));
    return vm_not(vi_lt(*last, *first));
}

static int cull_group(const raster_view *view, const instance_data *instance, const meshlet_group *group,
                      draw draws[GROUP_MESHLETS]) {
    float m[4][4];
    project_instance(view, instance, m);
    const bool test_cones = group->has_cones && !instance->double_sided && !view->for_shadows;
    const eye from = test_cones ? locate_eye(view, m) : (eye){0};

    int count = 0;
    for (int first = 0; first < group->count; first += LANES) {
        const boxes b = {vf3_load(group->center[0] + first, GROUP_MESHLETS),
                         vf3_load(group->extent[0] + first, GROUP_MESHLETS)};
        const coordinate x = coordinate_of(m, 0, b), y = coordinate_of(m, 1, b), z = coordinate_of(m, 2, b);
        const vf depth = reach(z.gradient, b), back = z.center + depth;
        const vf front = vf_max(z.center - depth, vf_set(view->near_plane));
        vm keep = vm_and(vi_lt(vi_lane_index(), vi_set(group->count - first)),
                         vf_le(front, vf_min(back, vf_set(view->far_plane))));
        if (test_cones)
            keep = vm_and(keep, vm_not(faces_away(&from, group, first, b)));

        interval across, down;
        if (view->orthographic) {
            across = past_slope(x, z, vf_set(0), b);
            down = past_slope(y, z, vf_set(0), b);
        } else {
            const vm close = vm_and(keep, vf_lt(z.center, depth * 6));
            across = perspective_range(x, z, b, front, close, view->center_x, view->width);
            down = perspective_range(y, z, b, front, close, view->center_y, view->height);
        }
        vi left, right, top, bottom;
        keep = vm_and(keep, to_pixels(across, view->center_x, view->width, view->samples, &left, &right));
        keep = vm_and(keep, to_pixels(down, view->center_y, view->height, view->samples, &top, &bottom));

        for (unsigned bits = vm_bits(keep); bits; bits &= bits - 1) {
            const int lane = __builtin_ctz(bits);
            draw *out = &draws[count++];
            memcpy(out->matrix, m, sizeof m);
            out->meshlet = &group->meshlets[first + lane];
            out->instance = instance;
            out->rect = (pixel_rect){(int16_t)left[lane], (int16_t)top[lane], (int16_t)right[lane],
                                     (int16_t)bottom[lane]};
            out->nearest = front[lane];
            out->farthest = back[lane];
        }
    }
    return count;
}

const cull_kernels FOR_ISA(cull_kernels) = {cull_group};
