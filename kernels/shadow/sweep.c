#include "kernels/shadow/sweep.h"

#include "kernels/kernels.h"
#include "kernels/simd/vector3.h"

/* In pixels: how far a point may be off its patch. The filter's bias hides a caster that is twice as high. */
static const float THICKNESS = 0.125F;

INLINE float pixel_at(const shadow_lens *lens, float depth) {
    return lens->pixel + lens->pixel_per_depth * __builtin_fabsf(depth);
}

INLINE vf3 load_points(const shadow_lens *lens, const shadow_receivers *r, int at) {
    return ray_point(&lens->rays, vf_load(r->x + at), vf_load(r->y + at), vf_load(r->depth + at));
}

static bool fit_patch(const shadow_lens *restrict lens, const shadow_receivers *restrict r,
                      flat_patch *restrict patch) {
    const vf3 first = ray_point(&lens->rays, vf_set(r->x[0]), vf_set(r->y[0]), vf_set(r->depth[0]));
    for (ptrdiff_t axis = 0; axis < 3; axis++)
        patch->normal[axis] = r->face_normal[axis * r->stride];
    const vf3 normal = vf3_set(patch->normal);
    const float thickness = THICKNESS * pixel_at(lens, r->depth[0]);
    vf3 low = {0}, high = {0};
    for (int at = 0; at < r->count; at += LANES) {
        vf3 offset = vf3_sub(load_points(lens, r, at), first);
        if (at + LANES > r->count)
            offset = vf3_select(vm_first(r->count - at), offset, (vf3){0});
        if (!vm_all(vf_le(vf_abs(vf3_dot(offset, normal)), vf_set(thickness))))
            return false;
        low = (vf3){vf_min(offset.x, low.x), vf_min(offset.y, low.y), vf_min(offset.z, low.z)};
        high = (vf3){vf_max(offset.x, high.x), vf_max(offset.y, high.y), vf_max(offset.z, high.z)};
    }
    const float least[3] = {vf_least(low.x), vf_least(low.y), vf_least(low.z)},
                most[3] = {-vf_least(-high.x), -vf_least(-high.y), -vf_least(-high.z)},
                start[3] = {first.x[0], first.y[0], first.z[0]};
    float deeper = 0;
    patch->top = 2 * thickness;
    for (int axis = 0; axis < 3; axis++) {
        const float middle = (least[axis] + most[axis]) / 2;
        patch->center[axis] = start[axis] + middle;
        patch->extent[axis] = most[axis] - middle;
        patch->top -= middle * patch->normal[axis];
        deeper += 2 * patch->extent[axis];
    }
    patch->pixel = pixel_at(lens, __builtin_fabsf(r->depth[0]) + deeper);
    return true;
}

typedef struct interval {
    vf from, to;
} interval;

/* Keeps the times at which rate * t >= gap. */
INLINE interval once_past(interval times, float rate, vf gap) {
    const vf when = gap * (1 / (__builtin_fabsf(rate) > 1e-12F ? rate : 1e-12F));
    return rate < -1e-12F ? (interval){times.from, vf_min(when, times.to)}
                          : (interval){vf_max(when, times.from), times.to};
}

INLINE vf3 magnitudes(vf3 v) {
    return (vf3){vf_abs(v.x), vf_abs(v.y), vf_abs(v.z)};
}

static unsigned touch(const sweep *restrict s, const float transform[restrict 3][4],
                      const bvh_node *restrict node) {
    unsigned touched = 0;
    for (int first = 0; first < node->count; first += LANES) {
        const vf3 center = vf3_load(node->center[0] + first, BVH_WIDTH),
                  extent = vf3_load(node->extent[0] + first, BVH_WIDTH);
        interval times = {vf_set(0), vf_set(s->duration)};
        vf height = vf_set(0);
        vf3 upward = {0};
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const vf3 row = vf3_set(transform[axis]);
            const vf middle = vf3_dot(row, center) + transform[axis][3],
                     half = vf3_dot(magnitudes(row), extent);
            const vf reach = vf_fma(half + vf_abs(middle), vf_set(1e-6F), half); /* for rounding */
            for (const growing_box *b = s->boxes; b < s->boxes + s->box_count; b++) {
                times =
                    once_past(times, b->growth[axis] + s->velocity[axis], middle - reach - b->extent[axis]);
                times =
                    once_past(times, b->growth[axis] - s->velocity[axis], -middle - reach - b->extent[axis]);
            }
            height = vf_fma(middle, vf_set(s->floor_normal[axis]), height);
            upward = vf3_fma(row, vf_set(s->floor_normal[axis]), upward);
        }
        const vm missed = vm_or(vf_lt(times.to, times.from),
                                vf_lt(height + vf3_dot(magnitudes(upward), extent), vf_set(s->floor_height)));
        touched |= vm_bits(vm_not(missed)) << first;
    }
    return touched & ((1U << node->count) - 1);
}

static void light_fronts(const shadow_receivers *receivers, float *share) {
    for (int at = 0; at < receivers->count; at += LANES)
        vf_store(share + at,
                 vf_select(vf_lt(vf_set(0), vf_load(receivers->facing + at)), vf_set(1), vf_set(0)));
}

const sweep_kernels FOR_ISA(sweep_kernels) = {fit_patch, touch, light_fronts};
