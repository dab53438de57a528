/* 4 lanes: NEON, or portable C under SIMDE_NO_NATIVE. See kernels/simd/vector.h. */
#pragma once

#include <simde/x86/sse4.1.h>

typedef vi vm;

#define F(v) ((simde__m128)(v))
#define I(v) ((simde__m128i)(v))

#include "kernels/simd/lane_masks.h"

#ifdef SIMDE_ARM_NEON_A64V8_NATIVE
/* SIMDe's forms of these are unfused, or take several instructions to copy x86's corner cases. */
INLINE vf vf_fma(vf a, vf b, vf c) {
    return vfmaq_f32(c, a, b);
}
INLINE vi vi_round(vf v) {
    return vcvtnq_s32_f32(v);
}
INLINE vi vi_select(vm m, vi a, vi b) {
    return vbslq_s32((vu)m, a, b);
}
INLINE vi vi_mulhrs16(vi a, vi b) {
    return (vi)vqrdmulhq_s16((vi16)a, (vi16)b);
}
INLINE vi vi_count_bits16(vi v) {
    return (vi)vpaddlq_u8(vcntq_u8((uint8x16_t)v));
}
INLINE unsigned vm_bits(vm m) {
    return vaddvq_u32((vu)m & (vu){1, 2, 4, 8});
}
INLINE bool vm_any(vm m) {
    return vmaxvq_u32((vu)m) != 0;
}
INLINE uint32_t bits_below16(const int16_t *from, int16_t limit) {
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t halves[2];
    UNROLL
    for (int i = 0; i < 2; i++, from += 16)
        halves[i] = weights & vuzp1q_u8((uint8x16_t)((vi16)vi_load(from) < limit),
                                        (uint8x16_t)((vi16)vi_load(from + 8) < limit));
    const uint8x16_t pairs = vpaddq_u8(halves[0], halves[1]), fours = vpaddq_u8(pairs, pairs);
    return ((vu)vpaddq_u8(fours, fours))[0];
}

INLINE vi shuffle_bytes(vi v, vi order) {
    return (vi)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)order);
}
INLINE vi vi_move_byte(vi v, int from, int to) {
    return shuffle_bytes(v, (vi)byte_mover(from, to));
}

INLINE vi vi_lookup8(const void *table, vi index) {
    return (vi)vqtbl2q_u8(vld1q_u8_x2(table), (uint8x16_t)((index & 7) * 0x04040404 + 0x03020100));
}
INLINE vi vi_lookup16(const void *table, vi index) {
    return (vi)vqtbl4q_u8(vld1q_u8_x4(table), (uint8x16_t)((index & 15) * 0x04040404 + 0x03020100));
}
#else
/* Each of these is four calls into libm. Inlined, they would make the kernels three times as slow to compile.
 */
#define CALLED static __attribute__((noinline, const, unused))

CALLED vf vf_fma(vf a, vf b, vf c) {
    return (vf){__builtin_fmaf(a[0], b[0], c[0]), __builtin_fmaf(a[1], b[1], c[1]),
                __builtin_fmaf(a[2], b[2], c[2]), __builtin_fmaf(a[3], b[3], c[3])};
}

CALLED vi vi_round(vf v) {
    return (vi){(int32_t)__builtin_lrintf(v[0]), (int32_t)__builtin_lrintf(v[1]),
                (int32_t)__builtin_lrintf(v[2]), (int32_t)__builtin_lrintf(v[3])};
}

INLINE vi vi_select(vm m, vi a, vi b) {
    return (m & a) | (~m & b);
}
INLINE vi vi_mulhrs16(vi a, vi b) {
    return (vi)simde_mm_mulhrs_epi16(I(a), I(b));
}
INLINE vi vi_count_bits16(vi v) {
    vu16 halves = (vu16)v;
    halves -= halves >> 1 & 0x5555;
    halves = (halves & 0x3333) + (halves >> 2 & 0x3333);
    return (vi)(((halves + (halves >> 4)) & 0x0f0f) * 0x0101 >> 8);
}
INLINE unsigned vm_bits(vm m) {
    return (unsigned)simde_mm_movemask_ps(F(m));
}
INLINE bool vm_any(vm m) {
    return vm_bits(m) != 0;
}
INLINE uint32_t bits_below16(const int16_t *from, int16_t limit) {
    uint32_t bits = 0;
    UNROLL
    for (int at = 0; at < 32; at += 16)
        bits |= (uint32_t)simde_mm_movemask_epi8(simde_mm_packs_epi16(
                    I((vi16)vi_load(from + at) < limit), I((vi16)vi_load(from + at + 8) < limit)))
                << at;
    return bits;
}
INLINE vi shuffle_bytes(vi v, vi order) {
    return (vi)simde_mm_shuffle_epi8(I(v), I(order));
}
INLINE vi vi_move_byte(vi v, int from, int to) {
    return (v >> 8 * from & 255) << 8 * to;
}

INLINE vi vi_gather(const void *table, vi index);
INLINE vi vi_lookup8(const void *table, vi index) {
    return vi_gather(table, index & 7);
}
INLINE vi vi_lookup16(const void *table, vi index) {
    return vi_gather(table, index & 15);
}
#endif

/* Not NEON's own minimum and maximum, which treat NaN and the two zeros unlike x86's. */
INLINE vf vf_min(vf a, vf b) {
    return (vf)vi_select(a < b, (vi)a, (vi)b);
}
INLINE vf vf_max(vf a, vf b) {
    return (vf)vi_select(a > b, (vi)a, (vi)b);
}
INLINE vi vi_min(vi a, vi b) {
    return (vi)simde_mm_min_epi32(I(a), I(b));
}
INLINE vi vi_max(vi a, vi b) {
    return (vi)simde_mm_max_epi32(I(a), I(b));
}
INLINE vi vi_min16(vi a, vi b) {
    return (vi)simde_mm_min_epi16(I(a), I(b));
}
INLINE vi vi_max16(vi a, vi b) {
    return (vi)simde_mm_max_epi16(I(a), I(b));
}
INLINE vi vi_subs16(vi a, vi b) {
    return (vi)simde_mm_subs_epi16(I(a), I(b));
}
INLINE vi vi_fill_pairs(vi v, int half) {
    return shuffle_bytes(v, pair_filler(half));
}
INLINE vi vi_dot16(vi a, vi b) {
    return (vi)simde_mm_madd_epi16(I(a), I(b));
}
INLINE vf vf_sqrt(vf v) {
    return (vf)simde_mm_sqrt_ps(F(v));
}
INLINE vf vf_floor(vf v) {
    return (vf)simde_mm_floor_ps(F(v));
}

INLINE vf vf_interleave_low(vf a, vf b) {
    return __builtin_shufflevector(a, b, 0, 4, 1, 5);
}
INLINE vf vf_interleave_high(vf a, vf b) {
    return __builtin_shufflevector(a, b, 2, 6, 3, 7);
}
INLINE vf vf_interleave_low_pairs(vf a, vf b) {
    return __builtin_shufflevector(a, b, 0, 1, 4, 5);
}
INLINE vf vf_interleave_high_pairs(vf a, vf b) {
    return __builtin_shufflevector(a, b, 2, 3, 6, 7);
}

INLINE vi vi_load_bytes(const uint8_t *from) {
    int32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return (vi)simde_mm_cvtepu8_epi32(I(vi_set(bytes)));
}

INLINE vi vi_gather(const void *table, vi index) {
    int32_t entries[4];
    UNROLL
    for (int lane = 0; lane < 4; lane++)
        memcpy(&entries[lane], (const char *)table + (ptrdiff_t)index[lane] * 4, 4);
    return (vi){entries[0], entries[1], entries[2], entries[3]};
}

/* An order has a hexadecimal digit for each lane, which says where it comes from. This is its byte shuffle.
 */
#define BYTES_OF(lane) ((lane) % 16 * 0x04040404 + 0x03020100)
#define SHUFFLE(order)                                                                                       \
    { BYTES_OF(order), BYTES_OF((order) >> 4), BYTES_OF((order) >> 8), BYTES_OF((order) >> 12) }
#define SHUFFLES(a, b, c, d) SHUFFLE(a), SHUFFLE(b), SHUFFLE(c), SHUFFLE(d)

INLINE vi vi_compress_bits(unsigned bits, vi v) {
    static const vi shuffles[16] = {SHUFFLES(0, 0, 0x1, 0x10), SHUFFLES(0x2, 0x20, 0x21, 0x210),
                                    SHUFFLES(0x3, 0x30, 0x31, 0x310), SHUFFLES(0x32, 0x320, 0x321, 0x3210)};
    return shuffle_bytes(v, shuffles[bits]);
}

INLINE vi vi_expand(vm m, vi v) {
    static const vi shuffles[16] = {SHUFFLES(0, 0, 0, 0x10), SHUFFLES(0, 0x100, 0x100, 0x210),
                                    SHUFFLES(0, 0x1000, 0x1000, 0x2010),
                                    SHUFFLES(0x1000, 0x2100, 0x2100, 0x3210)};
    return shuffle_bytes(v, shuffles[vm_bits(m)]);
}

#undef BYTES_OF
#undef SHUFFLE
#undef SHUFFLES

INLINE vf vf_from_quads(const char *base, const uint32_t *at, size_t scale) {
    return quad_load(base + at[0] * scale);
}

INLINE vi vi_load_rows(const char *from, ptrdiff_t stride) {
    (void)stride;
    return vi_load(from);
}
INLINE void vi_store_rows(char *to, ptrdiff_t stride, vi v) {
    (void)stride;
    vi_store(to, v);
}

#undef F
#undef I
