/* Three vectors as a direction or a colour in each lane. */
#pragma once

#include "kernels/rays.h"
#include "kernels/simd/vector.h"

typedef struct vf3 {
    vf x, y, z;
} vf3;

INLINE vf3 vf3_set(const float v[3]) {
    return (vf3){vf_set(v[0]), vf_set(v[1]), vf_set(v[2])};
}
INLINE vf3 vf3_add(vf3 a, vf3 b) {
    return (vf3){a.x + b.x, a.y + b.y, a.z + b.z};
}
INLINE vf3 vf3_sub(vf3 a, vf3 b) {
    return (vf3){a.x - b.x, a.y - b.y, a.z - b.z};
}
INLINE vf3 vf3_mul(vf3 a, vf3 b) {
    return (vf3){a.x * b.x, a.y * b.y, a.z * b.z};
}
INLINE vf3 vf3_scale(vf3 v, vf s) {
    return (vf3){v.x * s, v.y * s, v.z * s};
}

/* v * s + base */
INLINE vf3 vf3_fma(vf3 v, vf s, vf3 base) {
    return (vf3){vf_fma(v.x, s, base.x), vf_fma(v.y, s, base.y), vf_fma(v.z, s, base.z)};
}
/* a * b + base */
INLINE vf3 vf3_multiply_add(vf3 a, vf3 b, vf3 base) {
    return (vf3){vf_fma(a.x, b.x, base.x), vf_fma(a.y, b.y, base.y), vf_fma(a.z, b.z, base.z)};
}
INLINE vf3 vf3_mix(vf3 a, vf3 b, vf t) {
    return vf3_fma(vf3_sub(b, a), t, a);
}
INLINE vf3 vf3_select(vm m, vf3 a, vf3 b) {
    return (vf3){vf_select(m, a.x, b.x), vf_select(m, a.y, b.y), vf_select(m, a.z, b.z)};
}
INLINE vf vf3_dot(vf3 a, vf3 b) {
    return vf_fma(a.x, b.x, vf_fma(a.y, b.y, a.z * b.z));
}
INLINE vf vf3_length(vf3 v) {
    return vf_sqrt(vf3_dot(v, v));
}
INLINE vf3 vf3_cross(vf3 a, vf3 b) {
    return (vf3){vf_fma(a.y, b.z, -(a.z * b.y)), vf_fma(a.z, b.x, -(a.x * b.z)),
                 vf_fma(a.x, b.y, -(a.y * b.x))};
}

/* 1 / sqrt(x) to 5e-6, and finite at 0: a guess from the exponent's bits, then two Newton steps. The CPUs'
 * own estimates differ, and a square root and a division take several times as long. */
INLINE vf vf_inverse_sqrt(vf x) {
    const vf minus_half = x * -0.5F;
    vf y = (vf)(0x5f375a86U - ((vu)x >> 1));
    y *= vf_fma(minus_half * y, y, vf_set(1.5F));
    return y * vf_fma(minus_half * y, y, vf_set(1.5F));
}

INLINE vf3 vf3_normalize(vf3 v) {
    return vf3_scale(v, vf_inverse_sqrt(vf3_dot(v, v)));
}

/* Three planes that are `stride` floats apart. */
INLINE vf3 vf3_load(const float *from, ptrdiff_t stride) {
    return (vf3){vf_load(from), vf_load(from + stride), vf_load(from + 2 * stride)};
}
INLINE void vf3_store(float *to, ptrdiff_t stride, vf3 v) {
    vf_store(to, v.x);
    vf_store(to + stride, v.y);
    vf_store(to + 2 * stride, v.z);
}

/* The `side` of kernels/rays.h, added to `base`, at image coordinates (x, y). */
INLINE vf3 ray_side(const pixel_rays *rays, vf x, vf y, vf3 base) {
    return vf3_fma(vf3_set(rays->per_x), x - rays->center_x,
                   vf3_fma(vf3_set(rays->per_y), y - rays->center_y, base));
}

/* The point at planar depth z, relative to the camera. */
INLINE vf3 ray_point(const pixel_rays *rays, vf x, vf y, vf z) {
    const vf3 forward = vf3_set(rays->forward);
    return rays->orthographic ? ray_side(rays, x, y, vf3_scale(forward, z))
                              : vf3_scale(ray_side(rays, x, y, forward), z);
}
