/* The tables of kernels/simd/avx2.h. */
#include "kernels/simd/vector.h"

#if LANES == 8
#define BELOW(m, k) __builtin_popcount((m) & ((1 << (k)) - 1))
#define COMPRESS(m, k) (((m) >> (k)&1U) * (k) << 4 * BELOW(m, k))
#define EXPAND(m, k) ((uint32_t)BELOW(m, k) << 4 * (k))
#define ORDER(f, m) (f(m, 1) | f(m, 2) | f(m, 3) | f(m, 4) | f(m, 5) | f(m, 6) | f(m, 7))
#define ORDER4(f, m) ORDER(f, m), ORDER(f, (m) + 1), ORDER(f, (m) + 2), ORDER(f, (m) + 3)
#define ORDER16(f, m) ORDER4(f, m), ORDER4(f, (m) + 4), ORDER4(f, (m) + 8), ORDER4(f, (m) + 12)
#define ORDER64(f, m) ORDER16(f, m), ORDER16(f, (m) + 16), ORDER16(f, (m) + 32), ORDER16(f, (m) + 48)
#define ORDER256(f) ORDER64(f, 0), ORDER64(f, 64), ORDER64(f, 128), ORDER64(f, 192)

const uint32_t compress_orders[256] = {ORDER256(COMPRESS)};
const uint32_t expand_orders[256] = {ORDER256(EXPAND)};
#endif
