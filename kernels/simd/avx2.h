/* 8 lanes. See kernels/simd/vector.h. */
#pragma once

#include <simde/x86/avx2.h>
#include <simde/x86/fma.h>

typedef vi vm;

#define I(v) ((simde__m256i)(v))
#define D(v) ((simde__m256d)(v))

INLINE vf vf_min(vf a, vf b) {
    return simde_mm256_min_ps(a, b);
}
INLINE vf vf_max(vf a, vf b) {
    return simde_mm256_max_ps(a, b);
}
INLINE vi vi_min(vi a, vi b) {
    return (vi)simde_mm256_min_epi32(I(a), I(b));
}
INLINE vi vi_max(vi a, vi b) {
    return (vi)simde_mm256_max_epi32(I(a), I(b));
}
INLINE vf vf_fma(vf a, vf b, vf c) {
    return simde_mm256_fmadd_ps(a, b, c);
}
INLINE vf vf_sqrt(vf v) {
    return simde_mm256_sqrt_ps(v);
}
INLINE vf vf_floor(vf v) {
    return simde_mm256_floor_ps(v);
}
INLINE vi vi_round(vf v) {
    return (vi)simde_mm256_cvtps_epi32(v);
}
INLINE vi vi_min16(vi a, vi b) {
    return (vi)simde_mm256_min_epi16(I(a), I(b));
}
INLINE vi vi_max16(vi a, vi b) {
    return (vi)simde_mm256_max_epi16(I(a), I(b));
}
INLINE vi vi_subs16(vi a, vi b) {
    return (vi)simde_mm256_subs_epi16(I(a), I(b));
}
INLINE vi vi_dot16(vi a, vi b) {
    return (vi)simde_mm256_madd_epi16(I(a), I(b));
}
INLINE vi vi_count_bits16(vi v) {
    const vi low = (vi)simde_mm256_shuffle_epi8(I(nibble_counts()), I(v & 0x0f0f0f0f)),
             high = (vi)simde_mm256_shuffle_epi8(I(nibble_counts()), I(v >> 4 & 0x0f0f0f0f));
    return (vi)simde_mm256_maddubs_epi16(I(low + high), I(vi_set(0x01010101)));
}
INLINE vi vi_mulhrs16(vi a, vi b) {
    return (vi)simde_mm256_mulhrs_epi16(I(a), I(b));
}

#include "kernels/simd/lane_masks.h"

INLINE vi vi_select(vm m, vi a, vi b) {
    return (vi)simde_mm256_blendv_ps((vf)b, (vf)a, (vf)m);
}
INLINE unsigned vm_bits(vm m) {
    return (unsigned)simde_mm256_movemask_ps((vf)m);
}
INLINE bool vm_any(vm m) {
    return vm_bits(m) != 0;
}

INLINE uint32_t bits_below16(const int16_t *from, int16_t limit) {
    const simde__m256i bytes =
        simde_mm256_packs_epi16(I((vi16)vi_load(from) < limit), I((vi16)vi_load(from + 16) < limit));
    return (uint32_t)simde_mm256_movemask_epi8(simde_mm256_permute4x64_epi64(bytes, 0xd8));
}

INLINE vf vf_interleave_low(vf a, vf b) {
    return simde_mm256_unpacklo_ps(a, b);
}
INLINE vf vf_interleave_high(vf a, vf b) {
    return simde_mm256_unpackhi_ps(a, b);
}
INLINE vf vf_interleave_low_pairs(vf a, vf b) {
    return (vf)simde_mm256_unpacklo_pd(D(a), D(b));
}
INLINE vf vf_interleave_high_pairs(vf a, vf b) {
    return (vf)simde_mm256_unpackhi_pd(D(a), D(b));
}

INLINE vi vi_load_bytes(const uint8_t *from) {
    return (vi)simde_mm256_cvtepu8_epi32(simde_mm_loadu_si64(from));
}
INLINE vi vi_gather(const void *table, vi index) {
    return (vi)simde_mm256_i32gather_epi32((const int32_t *)table, I(index), 4);
}
INLINE vi vi_permute(vi v, vi index) {
    return (vi)simde_mm256_permutevar8x32_epi32(I(v), I(index));
}

INLINE vi vi_move_byte(vi v, int from, int to) {
    return from == to ? v & 255 << 8 * to : (vi)simde_mm256_shuffle_epi8(I(v), I(byte_mover(from, to)));
}

INLINE vi vi_fill_pairs(vi v, int half) {
    return (vi)simde_mm256_shuffle_epi8(I(v), I(pair_filler(half)));
}

INLINE vi vi_lookup8(const void *table, vi index) {
    return vi_permute(vi_load(table), index);
}
INLINE vi vi_lookup16(const void *table, vi index) {
    const int32_t *entries = table;
    return vi_select((vi)((vu)index << 28), vi_permute(vi_load(entries + 8), index),
                     vi_permute(vi_load(entries), index));
}

INLINE vi vi_permute_by_nibbles(vi v, uint32_t order) {
    return vi_permute(v, vi_set((int32_t)order) >> (vi_lane_index() * 4));
}

/* Each mask's permutation, four bits a lane. BMI2 could work it out, but takes 100 cycles on Zen 1 and 2. */
extern __attribute__((visibility("hidden"))) const uint32_t compress_orders[256], expand_orders[256];

INLINE vi vi_compress_bits(unsigned bits, vi v) {
    return vi_permute_by_nibbles(v, compress_orders[bits]);
}
INLINE vi vi_expand(vm m, vi v) {
    return vi_permute_by_nibbles(v, expand_orders[vm_bits(m)]);
}

INLINE vf vf_from_quads(const char *base, const uint32_t *at, size_t scale) {
    return simde_mm256_insertf128_ps(simde_mm256_castps128_ps256(quad_load(base + at[0] * scale)),
                                     quad_load(base + at[4] * scale), 1);
}

INLINE vi vi_load_rows(const char *from, ptrdiff_t stride) {
    return (vi)simde_mm256_insertf128_ps(simde_mm256_castps128_ps256(quad_load(from)),
                                         quad_load(from + stride), 1);
}
INLINE void vi_store_rows(char *to, ptrdiff_t stride, vi v) {
    quad_store(to, simde_mm256_castps256_ps128((vf)v));
    quad_store(to + stride, simde_mm256_extractf128_ps((vf)v, 1));
}

#undef I
#undef D
