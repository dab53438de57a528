/* 8-bit pixels, one a lane.
 *
 *   vi_load_rgb(from)                  reads exactly 3 * LANES bytes; the fourth of each lane is 0
 *   vi_store_rgb(to, v)                writes as many
 *   vi_insert_byte(into, v, from, to)  `into`, with byte `to` of each lane replaced by byte `from` of `v`
 */
#pragma once

#include "kernels/simd/vector.h"

/* Byte shuffles within 16 bytes. 0x80 picks a zero. */
INLINE vi rgb_spreader(vi first_byte) {
    return (vi_lane_index() % 4 * 3 + first_byte) * 0x010101 + (int32_t)0x80020100;
}
INLINE vi rgb_packer(void) {
    return vi_lookup8((const int32_t[8]){0x04020100, 0x09080605, 0x0e0d0c0a}, vi_lane_index() % 4);
}

#if LANES == 16
INLINE vi vi_load_rgb(const void *from) {
    const vi words = vi_lane_index() - vi_lane_index() / 4;
    return (vi)_mm512_shuffle_epi8(
        _mm512_permutexvar_epi32((__m512i)words, _mm512_maskz_loadu_epi32(0xfff, from)),
        (__m512i)rgb_spreader(vi_set(0)));
}
INLINE void vi_store_rgb(void *to, vi v) {
    const vi words = vi_lane_index() + vi_lane_index() / 3;
    _mm512_mask_storeu_epi32(
        to, 0xfff,
        _mm512_permutexvar_epi32((__m512i)words, _mm512_shuffle_epi8((__m512i)v, (__m512i)rgb_packer())));
}
INLINE vi vi_insert_byte(vi into, vi v, int from, int to) {
    const __mmask64 bytes = 0x1111111111111111U << to;
    return (vi)(from == to ? _mm512_mask_blend_epi8(bytes, (__m512i)into, (__m512i)v)
                           : _mm512_mask_shuffle_epi8((__m512i)into, bytes, (__m512i)v,
                                                      (__m512i)byte_mover(from, to)));
}
#elif LANES == 8
INLINE vi vi_load_rgb(const void *from) {
    return (vi)simde_mm256_shuffle_epi8((simde__m256i)vi_load_rows(from, 8),
                                        (simde__m256i)rgb_spreader(vi_lane_index() & 4));
}
INLINE void vi_store_rgb(void *to, vi v) {
    const vi packed = (vi)simde_mm256_shuffle_epi8((simde__m256i)v, (simde__m256i)rgb_packer());
    vi_store_rows(to, 8, vi_permute(packed, (vi){0, 1, 2, 4, 2, 4, 5, 6}));
}
#else
INLINE vi vi_load_rgb(const void *from) {
    int32_t words[3];
    memcpy(words, from, sizeof words);
    return shuffle_bytes((vi){words[0], words[1], words[2]}, rgb_spreader(vi_set(0)));
}
INLINE void vi_store_rgb(void *to, vi v) {
    const vi packed = shuffle_bytes(v, rgb_packer());
    memcpy(to, &packed, 3 * LANES);
}
#endif

#if LANES < 16
/* Not by AVX2's byte blend, which gcc 12 gets wrong under -funsigned-char. */
INLINE vi vi_insert_byte(vi into, vi v, int from, int to) {
    return (into & ~(255 << 8 * to)) | vi_move_byte(v, from, to);
}
#endif

/* Takes byte 1 of `codes` as channel k, for k from 0 up. Pixels of three bytes have no fourth to keep, so
 * they start from zeros, which spares an insertion its mask. */
INLINE vi vi_put_channel(vi pixels, size_t size, int k, vi codes) {
    if (size == 3 && k == 0)
        return vi_move_byte(codes, 1, 0);
    return size == 3 && LANES < 16 ? pixels | vi_move_byte(codes, 1, k) : vi_insert_byte(pixels, codes, 1, k);
}

/* Of three bytes each, or four. */
INLINE void vi_store_pixels(void *to, size_t size, vi v) {
    if (size == 3)
        vi_store_rgb(to, v);
    else
        vi_store(to, v);
}
