/* The vectors that every kernel is written in: 16 lanes on AVX-512, 8 on AVX2, 4 on NEON and in portable C.
 *
 * C's operators work on them, with scalars too, and a cast between them keeps the bits. Every operation
 * gives the same bits in a lane on every instruction set, so a kernel does too, as long as no lane's
 * result depends on its neighbours. Only this header and kernels/simd/ may know the instruction set.
 *
 * Each file in kernels/simd/ provides the mask type `vm` and these, for vf and vi where both make sense:
 *
 *   min(a, b), max(a, b)          b when a is NaN
 *   vf_fma(a, b, c)               a * b + c, rounded once
 *   vf_sqrt, vf_floor
 *   vi_round(v)                   to nearest, ties to even; clamp first, as overflow differs between CPUs
 *   vf_lt, vf_le, vf_eq, vi_lt, vi_eq, vi_nonzero, vi_negative
 *   vi_select(m, a, b)            a where m is set, else b
 *   vm_and, vm_or, vm_not, vm_bits, vm_from_bits, vm_any
 *   vi_load_bytes(from)           one byte a lane
 *   vi_store_where(to, m, v)      leaves the other lanes as they were, though it may write them again
 *   vi_gather(table, index)       for any table
 *   vi_lookup(table, size, index) the same, for a size that is a constant power of two, from 32 to 256
 *   vi_lookup16(table, index)     the same for 16 entries; it reads only the low four bits of an index
 *   vi_lookup8(table, index)      the same for eight entries, and the low three bits
 *   vi_move_byte(v, from, to)     one byte of each lane in another place, among zeros
 *   vi_fill_pairs(v, half)        one 16-bit half of each lane in both
 *   vi_mulhrs16(a, b)             (a * b + 0x4000) >> 15 on both 16-bit halves; not for -32768 * -32768
 *   vi_min16, vi_max16            on both signed 16-bit halves
 *   vi_subs16(a, b)               a - b on those, saturated
 *   vi_count_bits16(v)            how many bits are set in each of those
 *   bits_below16(from, limit)     a bit for each of 32 signed 16-bit numbers that is less than the limit
 *   vi_dot16(a, b)                the sum of the products of the signed 16-bit halves
 *   vf_interleave_low, _high      as SSE's unpack, in each group of four lanes; _pairs moves two at a time
 *   vf_from_quads(base, at, size) lanes 4k to 4k + 3 from the 16 bytes at base + at[4k] * size
 *   vi_load_rows, vi_store_rows   each four lanes as 16 bytes of a row, with rows `stride` bytes apart
 *   vi_compress_bits(bits, v)     those lanes, moved to the front; the rest is unspecified
 *   vi_expand(m, v)               the front lanes, moved to those of m; the rest is unspecified
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef KERNEL_QUICK_BUILD /* under the sanitizers, it compiles ten times as fast */
#define INLINE static inline
#define UNROLL
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
#endif

#define LANES KERNEL_LANES
#define ALL_LANES ((1U << LANES) - 1)

typedef float vf __attribute__((vector_size(LANES * 4)));
typedef int32_t vi __attribute__((vector_size(LANES * 4)));
typedef uint32_t vu __attribute__((vector_size(LANES * 4)));
typedef int16_t vi16 __attribute__((vector_size(LANES * 4)));
typedef uint16_t vu16 __attribute__((vector_size(LANES * 4)));

/* Four floats on any instruction set: one vertex, or one texel. */
typedef float quad __attribute__((vector_size(16)));

INLINE quad quad_load(const void *from) {
    quad v;
    memcpy(&v, from, sizeof v);
    return v;
}
INLINE void quad_store(void *to, quad v) {
    memcpy(to, &v, sizeof v);
}

/* Loads and stores need no alignment. Through memcpy, GCC would work out each address in a register. */
typedef float loose_vf __attribute__((vector_size(LANES * 4), aligned(1), may_alias));
typedef int32_t loose_vi __attribute__((vector_size(LANES * 4), aligned(1), may_alias));

INLINE vf vf_load(const float *from) {
    return *(const loose_vf *)from;
}
INLINE vi vi_load(const void *from) {
    return *(const loose_vi *)from;
}
INLINE void vf_store(float *to, vf v) {
    *(loose_vf *)to = v;
}
INLINE void vi_store(void *to, vi v) {
    *(loose_vi *)to = v;
}
INLINE vi vi_set(int32_t x) {
    return x + (vi){0};
}
INLINE vf vf_set(float x) {
    return x - (vf){0};
}

/* 0, 1, 2, ... */
INLINE vi vi_lane_index(void) {
    static const int32_t index[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(index);
}

/* The pattern of a byte shuffle for vi_move_byte. 0x80 picks a zero. */
INLINE vu byte_mover(int from, int to) {
    return ((vu)(vi_lane_index() % 4 * 4 + from) ^ 0x80) << 8 * to ^ 0x80808080;
}

INLINE vi pair_filler(int half) {
    return (vi_lane_index() % 4 * 4 + half * 2) * 0x01010101 + 0x01000100;
}

/* For a byte shuffle: how many bits are set in each number under 16. */
INLINE vi nibble_counts(void) {
    const vi high = vi_lane_index() % 4;
    return (high - high / 2) * 0x01010101 + 0x02010100;
}

/* Hides where a value came from. GCC would otherwise trade cheap x86 instructions for dearer ones. */
INLINE vi opaque(vi v) {
#if LANES >= 8
    __asm__("" : "+v"(v));
#endif
    return v;
}

#if LANES == 16
#include "kernels/simd/avx512.h"
#elif LANES == 8
#include "kernels/simd/avx2.h"
#else
#include "kernels/simd/four_lanes.h"
#endif

INLINE vf vf_from_int(vi v) {
    return __builtin_convertvector(v, vf);
}
INLINE vi vi_truncate(vf v) {
    return __builtin_convertvector(v, vi);
} /* clamp first */
INLINE vf vf_select(vm m, vf a, vf b) {
    return (vf)vi_select(m, (vi)a, (vi)b);
}
INLINE vf vf_nan_unless(vm m, vf v) {
    return vf_select(m, v, vf_set(__builtin_nanf("")));
}
INLINE vf vf_max_where(vm m, vf a, vf b) {
    return vf_select(m, vf_max(a, b), b);
}
/* All ones where any a[k] < b[k], for differences that fit. AVX-512 compares only into masks, which Zen 5
 * does at a quarter of the rate at which it subtracts. */
INLINE vi vi_any_below(const vi a[3], const vi b[3]) {
    return LANES == 16 ? ((a[0] - b[0]) | (a[1] - b[1]) | (a[2] - b[2])) >> 31
                       : opaque((a[0] < b[0]) | (a[1] < b[1]) | (a[2] < b[2]));
}
/* One word in every lane. */
INLINE vi vi_broadcast(const int32_t *from) {
    return opaque(vi_set(*from));
}
#if LANES < 16
INLINE void vi_store_where(void *to, vm m, vi v) {
    vi_store(to, vi_select(m, v, vi_load(to)));
}
INLINE vi vi_lookup(const void *table, int size, vi index) {
    (void)size;
    return vi_gather(table, index);
}
#endif
/* Of vm_bits. ARMv8 counts bits only in a vector register, so four of them look it up in a constant. */
INLINE int count_lanes(unsigned bits) {
    return LANES == 4 ? (int)(0x4332322132212110U >> 4 * bits & 7) : __builtin_popcount(bits);
}
INLINE int vm_count(vm m) {
    return count_lanes(vm_bits(m));
}
INLINE vi vi_compress(vm m, vi v) {
    return vi_compress_bits(vm_bits(m), v);
}
/* The first `count` lanes: none or all, if it is out of range. */
INLINE vm vm_first(int count) {
    return vi_lt(vi_lane_index(), vi_set(count));
}
INLINE bool vm_all(vm m) {
    return !vm_any(vm_not(m));
}
INLINE vf vf_gather(const float *table, vi index) {
    return (vf)vi_gather(table, index);
}
INLINE vf vf_abs(vf v) {
    return (vf)((vi)v & INT32_MAX);
}
INLINE vf vf_clamp(vf v, float low, float high) {
    return vf_min(vf_max(v, vf_set(low)), vf_set(high));
}

/* These compare the bits as integers, which more of a CPU's units can do, and NEON in one instruction. The
 * bound must not be negative, nor `v` NaN. */
INLINE vf vf_at_least(vf v, float low) {
    return (vf)vi_max((vi)v, (vi)vf_set(low));
}
INLINE vf vf_at_most(vf v, float high) {
    return (vf)vi_min((vi)v, (vi)vf_set(high));
}

/* Adds the lanes of `m` to a list that has room for a whole vector more, and returns its length. */
INLINE int vi_append(int32_t *list, int count, vm m, vi values) {
    vi_store(list + count, vi_compress(m, values));
    return count + vm_count(m);
}

INLINE vf vf_saturate(vf v) {
    return vf_clamp(v, 0, 1);
}
INLINE vf vf_mix(vf a, vf b, vf t) {
    return vf_fma(b - a, t, a);
}

/* v with its sign flipped where `sign` is negative. */
INLINE vf vf_flip_sign(vf v, vf sign) {
    return (vf)((vi)v ^ ((vi)sign & INT32_MIN));
}

/* Two 16-bit halves in each lane. */
INLINE vi vi_pack16(vi low, vi high) {
    return (vi)(((vu)low & 0xffff) | (vu)high << 16);
}
INLINE vi vi_pair(int16_t low, int16_t high) {
    return vi_set((int32_t)((uint16_t)low | (uint32_t)(uint16_t)high << 16));
}
INLINE vi vi_set16(int value) {
    return vi_pair((int16_t)value, (int16_t)value);
}
INLINE vi vi_low16(vi v) {
    return (vi)((vu)v << 16) >> 16;
}

/* These wrap around. */
INLINE vi vi_add16(vi a, vi b) {
    return (vi)((vu16)a + (vu16)b);
}
INLINE vi vi_sub16(vi a, vi b) {
    return (vi)((vu16)a - (vu16)b);
}

/* a + (b - a) * t / 32768 on both 16-bit halves, all in 0..32767. */
INLINE vi vi_mix16(vi a, vi b, vi t) {
    return (vi)((vi16)a + (vi16)vi_mulhrs16((vi)((vi16)b - (vi16)a), t));
}

/* The low 15 bits of a fixed-point number, in both halves, as vi_mix16 takes its weight. */
INLINE vi fraction_pair(vi fixed) {
    const vi fraction = fixed & 0x7fff;
    return fraction | fraction << 16;
}

/* Byte offsets for the loads below, which take them from memory: that is cheaper than from a vector. */
typedef struct lane_offsets {
    uint32_t at[LANES];
} lane_offsets;

INLINE void lane_offsets_set(lane_offsets *offsets, vu bytes) {
    vi_store(offsets->at, (vi)bytes);
    __asm__("" : "+m"(*offsets)); /* or the compiler would extract each lane after all */
}

/* The same pointer, but what has been read through it must be read again. The compiler would otherwise keep
 * every lane's offset, in registers that there are not. */
INLINE const void *afresh(const void *pointer) {
    __asm__("" : "+r"(pointer));
    return pointer;
}

/* Transposes each 4x4 square of lanes. */
INLINE void vf_transpose_quads(vf v[4]) {
    const vf low01 = vf_interleave_low(v[0], v[1]), high01 = vf_interleave_high(v[0], v[1]);
    const vf low23 = vf_interleave_low(v[2], v[3]), high23 = vf_interleave_high(v[2], v[3]);
    v[0] = vf_interleave_low_pairs(low01, low23);
    v[1] = vf_interleave_high_pairs(low01, low23);
    v[2] = vf_interleave_low_pairs(high01, high23);
    v[3] = vf_interleave_high_pairs(high01, high23);
}

/* Transposes the groups of four lanes in LANES / 4 vectors: so blocks that lie side by side become rows. */
INLINE void vi_transpose_rows(vi v[LANES / 4]) {
#if LANES == 16
    UNROLL
    for (int turn = 0; turn < 2; turn++) {
        const vi was[4] = {v[0], v[1], v[2], v[3]};
        UNROLL
        for (ptrdiff_t i = 0; i < 2; i++) {
            v[i] = vi_every_other_quad(was[2 * i], was[2 * i + 1], 0);
            v[i + 2] = vi_every_other_quad(was[2 * i], was[2 * i + 1], 1);
        }
    }
#elif LANES == 8
    const vi first = v[0];
    v[0] = __builtin_shufflevector(first, v[1], 0, 1, 2, 3, 8, 9, 10, 11);
    v[1] = __builtin_shufflevector(first, v[1], 4, 5, 6, 7, 12, 13, 14, 15);
#else
    (void)v;
#endif
}

/* Each group of four lanes filled with its lane k. */
INLINE vi vi_fill_quads(vi v, int k) {
#define FOUR(k) k, k, k, k
#if LANES == 16
#define FILLED(k) __builtin_shufflevector(v, v, FOUR(k), FOUR((k) + 4), FOUR((k) + 8), FOUR((k) + 12))
#elif LANES == 8
#define FILLED(k) __builtin_shufflevector(v, v, FOUR(k), FOUR((k) + 4))
#else
#define FILLED(k) __builtin_shufflevector(v, v, FOUR(k))
#endif
    return k == 0 ? FILLED(0) : k == 1 ? FILLED(1) : k == 2 ? FILLED(2) : FILLED(3);
#undef FILLED
#undef FOUR
}

/* The least of the lanes, none of which may be NaN. */
INLINE float vf_least(vf v) {
    v = vf_min(vf_interleave_low(v, v), vf_interleave_high(v, v));
    v = vf_min(vf_interleave_high(v, v), v);
    float least = v[0];
    UNROLL
    for (int lane = 4; lane < LANES; lane += 4)
        least = v[lane] < least ? v[lane] : least;
    return least;
}
INLINE int32_t vi_least(vi v) {
    v = vi_min((vi)vf_interleave_low((vf)v, (vf)v), (vi)vf_interleave_high((vf)v, (vf)v));
    v = vi_min((vi)vf_interleave_high((vf)v, (vf)v), v);
    int32_t least = v[0];
    UNROLL
    for (int lane = 4; lane < LANES; lane += 4)
        least = v[lane] < least ? v[lane] : least;
    return least;
}

/* out[k] is float k of the 16 bytes at each lane's offset. About as fast as one gather, not four. */
INLINE void vf_load_scaled_quads(const void *base, const uint32_t *at, size_t scale, vf out[4]) {
    UNROLL
    for (int k = 0; k < 4; k++)
        out[k] = vf_from_quads(base, at + k, scale);
    vf_transpose_quads(out);
}
INLINE void vf_load_quads(const void *base, const uint32_t *at, vf out[4]) {
    vf_load_scaled_quads(base, at, 1, out);
}

/* The same for some rows of a plane, from each lane's `first` float. It takes a few lanes at a time with all
 * of their rows, as the offsets of every lane would not stay in registers. */
INLINE void vf_load_windows(const void *plane, const uint32_t *first, ptrdiff_t stride, ptrdiff_t rows,
                            vf out[][4]) {
    UNROLL
    for (int k = 0; k < 4; k++) {
        UNROLL
        for (ptrdiff_t row = 0; row < rows; row++)
            out[row][k] =
                vf_from_quads((const char *)((const float *)plane + row * stride), first + k, sizeof(float));
    }
    UNROLL
    for (ptrdiff_t row = 0; row < rows; row++)
        vf_transpose_quads(out[row]);
}

/* The same for up to six groups of four floats in a row. The widest vectors take two in each load, and a few
 * lanes at a time, as the offsets of all would not stay in registers. */
INLINE void vf_load_groups(const void *base, const uint32_t *at, ptrdiff_t count, vf out[][4]) {
    const quad *groups = base;
    const ptrdiff_t paired = LANES == 16 ? count & -2 : 0;
#if LANES == 16
    vf halves[6][4];
    UNROLL
    for (ptrdiff_t half = 0; half < 2; half++) {
        UNROLL
        for (int k = 0; k < 4; k++) {
            UNROLL
            for (ptrdiff_t group = 0; group < paired; group += 2)
                halves[group + half][k] = vf_from_octets((const char *)(groups + group), at + half * 8 + k);
        }
        UNROLL
        for (ptrdiff_t group = 0; group < paired; group += 2)
            vf_transpose_quads(halves[group + half]);
    }
    UNROLL
    for (ptrdiff_t group = 0; group < paired; group++) {
        UNROLL
        for (int k = 0; k < 4; k++)
            out[group][k] =
                (vf)vi_every_other_quad((vi)halves[group & -2][k], (vi)halves[group | 1][k], group & 1);
    }
#endif
    UNROLL
    for (ptrdiff_t group = paired; group < count; group++)
        vf_load_quads(groups + group, at, out[group]);
}

/* As vf_load_quads, where the lanes' bytes are evenly spaced. */
INLINE void vf_load_spaced_quads(const void *first, ptrdiff_t stride, vf out[4]) {
    UNROLL
    for (ptrdiff_t k = 0; k < 4; k++)
        out[k] = (vf)vi_load_rows((const char *)first + k * stride, 4 * stride);
    vf_transpose_quads(out);
}

/* Where the lanes of the vector that starts at pixel `first` of a tile lie in that tile. */
INLINE vi vi_tile_x(int first) {
    return (vi_lane_index() & 3) + (first >> 2 & 60);
}
INLINE vi vi_tile_y(int first) {
    return (vi_lane_index() >> 2) + ((first >> 2 & 3) + (first >> 6 & 60));
}

/* tile_x and tile_y of any index in each lane. Bits above an index are ignored. */
INLINE vi vi_index_x(vi index) {
    return (index & 3) | (index >> 2 & 60);
}
INLINE vi vi_index_y(vi index) {
    return (index >> 2 & 3) | (index >> 6 & 60);
}
