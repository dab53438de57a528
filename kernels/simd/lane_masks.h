/* Masks for instruction sets that keep them in vectors, with all of a lane's bits set or clear. */
#pragma once

INLINE vm vf_lt(vf a, vf b) {
    return a < b;
}
INLINE vm vf_le(vf a, vf b) {
    return a <= b;
}
INLINE vm vf_eq(vf a, vf b) {
    return a == b;
}
INLINE vm vi_lt(vi a, vi b) {
    return a < b;
}
INLINE vm vi_eq(vi a, vi b) {
    return a == b;
}
INLINE vm vi_nonzero(vi v) {
    return v != 0;
}
INLINE vm vi_negative(vi v) {
    return v >> 31;
}
INLINE vm vm_and(vm a, vm b) {
    return a & b;
}
INLINE vm vm_or(vm a, vm b) {
    return a | b;
}
INLINE vm vm_not(vm m) {
    return ~m;
}
INLINE vm vm_from_bits(unsigned bits) {
    return (vi_set((int32_t)bits) & (1 << vi_lane_index())) != 0;
}
