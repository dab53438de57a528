/* 16 lanes. See kernels/simd/vector.h. Native intrinsics stand where SIMDe 0.7 has no 512-bit form. */
#pragma once

#include <simde/x86/avx512/blend.h>
#include <simde/x86/avx512/fmadd.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mulhrs.h>
#include <simde/x86/avx512/sqrt.h>
#include <simde/x86/avx512/unpackhi.h>
#include <simde/x86/avx512/unpacklo.h>

typedef simde__mmask16 vm;

#define I(v) ((simde__m512i)(v))
#define D(v) ((simde__m512d)(v))

INLINE vf vf_min(vf a, vf b) {
    return simde_mm512_min_ps(a, b);
}
INLINE vf vf_max(vf a, vf b) {
    return simde_mm512_max_ps(a, b);
}
INLINE vi vi_min(vi a, vi b) {
    return (vi)simde_mm512_min_epi32(I(a), I(b));
}
INLINE vi vi_max(vi a, vi b) {
    return (vi)simde_mm512_max_epi32(I(a), I(b));
}
INLINE vf vf_fma(vf a, vf b, vf c) {
    return simde_mm512_fmadd_ps(a, b, c);
}
INLINE vf vf_sqrt(vf v) {
    return simde_mm512_sqrt_ps(v);
}
INLINE vf vf_floor(vf v) {
    return _mm512_floor_ps(v);
}
INLINE vi vi_round(vf v) {
    return (vi)_mm512_cvtps_epi32(v);
}
INLINE vi vi_min16(vi a, vi b) {
    return (vi)simde_mm512_min_epi16(I(a), I(b));
}
INLINE vi vi_max16(vi a, vi b) {
    return (vi)simde_mm512_max_epi16(I(a), I(b));
}
INLINE vi vi_subs16(vi a, vi b) {
    return (vi)_mm512_subs_epi16(I(a), I(b));
}
INLINE vi vi_dot16(vi a, vi b) {
    return (vi)_mm512_madd_epi16(I(a), I(b));
}
INLINE vi vi_count_bits16(vi v) {
    const vi low = (vi)_mm512_shuffle_epi8(I(nibble_counts()), I(v & 0x0f0f0f0f)),
             high = (vi)_mm512_shuffle_epi8(I(nibble_counts()), I(v >> 4 & 0x0f0f0f0f));
    return (vi)_mm512_maddubs_epi16(I(low + high), I(vi_set(0x01010101)));
}
INLINE vi vi_mulhrs16(vi a, vi b) {
    return (vi)simde_mm512_mulhrs_epi16(I(a), I(b));
}

INLINE vm vf_lt(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}
INLINE vm vf_le(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}
INLINE vm vf_eq(vf a, vf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}
INLINE vm vi_lt(vi a, vi b) {
    return _mm512_cmplt_epi32_mask(I(a), I(b));
}
INLINE vm vi_eq(vi a, vi b) {
    return _mm512_cmpeq_epi32_mask(I(a), I(b));
}
INLINE uint32_t bits_below16(const int16_t *from, int16_t limit) {
    return _mm512_cmpgt_epi16_mask(_mm512_set1_epi16(limit), I(vi_load(from)));
}
INLINE vm vi_nonzero(vi v) {
    return _mm512_test_epi32_mask(I(v), I(v));
}
INLINE vm vi_negative(vi v) {
    return _mm512_movepi32_mask(I(v));
}
INLINE vi vi_select(vm m, vi a, vi b) {
    return (vi)simde_mm512_mask_blend_epi32(m, I(b), I(a));
}
INLINE void vi_store_where(void *to, vm m, vi v) {
    _mm512_mask_storeu_epi32(to, m, I(v));
}
INLINE vm vm_and(vm a, vm b) {
    return a & b;
}
INLINE vm vm_or(vm a, vm b) {
    return a | b;
}
INLINE vm vm_not(vm m) {
    return (vm)~m;
}
INLINE unsigned vm_bits(vm m) {
    return m;
}
INLINE vm vm_from_bits(unsigned bits) {
    return (vm)bits;
}
INLINE bool vm_any(vm m) {
    return m != 0;
}

INLINE vf vf_interleave_low(vf a, vf b) {
    return simde_mm512_unpacklo_ps(a, b);
}
INLINE vf vf_interleave_high(vf a, vf b) {
    return simde_mm512_unpackhi_ps(a, b);
}
INLINE vf vf_interleave_low_pairs(vf a, vf b) {
    return (vf)simde_mm512_unpacklo_pd(D(a), D(b));
}
INLINE vf vf_interleave_high_pairs(vf a, vf b) {
    return (vf)simde_mm512_unpackhi_pd(D(a), D(b));
}
INLINE vi vi_compress_bits(unsigned bits, vi v) {
    return (vi)_mm512_mask_compress_epi32(I(v), (vm)bits, I(v));
}
INLINE vi vi_expand(vm m, vi v) {
    return (vi)_mm512_mask_expand_epi32(I(v), m, I(v));
}

INLINE vi vi_load_bytes(const uint8_t *from) {
    return (vi)_mm512_cvtepu8_epi32((simde__m128i)quad_load(from));
}
INLINE vi vi_gather(const void *table, vi index) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored                                                                               \
    "-Wsign-conversion" /* at -O0 it is a macro, in which GCC warns of its own mask */
    return (vi)_mm512_i32gather_epi32(I(index), table, 4);
#pragma GCC diagnostic pop
}
INLINE vi vi_move_byte(vi v, int from, int to) {
    return from == to ? v & 255 << 8 * to : (vi)_mm512_shuffle_epi8(I(v), I(byte_mover(from, to)));
}

INLINE vi vi_fill_pairs(vi v, int half) {
    return (vi)_mm512_shuffle_epi8(I(v), I(pair_filler(half)));
}

INLINE vi vi_lookup8(const void *table, vi index) {
    return (vi)_mm512_permutexvar_ps(I(index), _mm512_broadcast_f32x8(_mm256_loadu_ps(table)));
}
INLINE vi vi_lookup16(const void *table, vi index) {
    return (vi)_mm512_permutexvar_epi32(I(index), I(vi_load(table)));
}

INLINE vi vi_lookup(const void *table, int size, vi index) {
    vi found[8];
    UNROLL
    for (ptrdiff_t i = 0; i < size / 32; i++)
        found[i] = (vi)_mm512_permutex2var_epi32(I(vi_load((const int32_t *)table + i * 32)), I(index),
                                                 I(vi_load((const int32_t *)table + i * 32 + 16)));
    UNROLL
    for (int level = 0; level < 3; level++) {
        const vm upper = _mm512_test_epi32_mask(I(index), I(vi_set(32 << level)));
        UNROLL
        for (ptrdiff_t i = 0; i < size >> (6 + level); i++)
            found[i] = vi_select(upper, found[2 * i + 1], found[2 * i]);
    }
    return found[0];
}

INLINE vf vf_from_quads(const char *base, const uint32_t *at, size_t scale) {
    vf v = _mm512_castps128_ps512(quad_load(base + at[0] * scale));
    v = _mm512_insertf32x4(v, quad_load(base + at[4] * scale), 1);
    v = _mm512_insertf32x4(v, quad_load(base + at[8] * scale), 2);
    return _mm512_insertf32x4(v, quad_load(base + at[12] * scale), 3);
}

/* Lanes 0 to 7 from base + at[0], and the rest from base + at[4]. */
INLINE vf vf_from_octets(const char *base, const uint32_t *at) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps((const void *)(base + at[0]))),
                              _mm256_loadu_ps((const void *)(base + at[4])), 1);
}

/* The even or the odd groups of four lanes, of `a` and then of `b`. */
INLINE vi vi_every_other_quad(vi a, vi b, bool odd) {
    return (vi)(odd ? _mm512_shuffle_i32x4(I(a), I(b), 0xdd) : _mm512_shuffle_i32x4(I(a), I(b), 0x88));
}

INLINE vi vi_load_rows(const char *from, ptrdiff_t stride) {
    vf v = _mm512_castps128_ps512(quad_load(from));
    v = _mm512_insertf32x4(v, quad_load(from + stride), 1);
    v = _mm512_insertf32x4(v, quad_load(from + 2 * stride), 2);
    return (vi)_mm512_insertf32x4(v, quad_load(from + 3 * stride), 3);
}
INLINE void vi_store_rows(char *to, ptrdiff_t stride, vi v) {
    quad_store(to, _mm512_castps512_ps128((vf)v));
    quad_store(to + stride, _mm512_extractf32x4_ps((vf)v, 1));
    quad_store(to + 2 * stride, _mm512_extractf32x4_ps((vf)v, 2));
    quad_store(to + 3 * stride, _mm512_extractf32x4_ps((vf)v, 3));
}

#undef I
#undef D
