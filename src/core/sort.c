#include "core/sort.h"

#include "core/numeric.h"

static void insertion_sort(sort_item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const sort_item item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_byte(const sort_item *from, sort_item *to, size_t count, int shift) {
    size_t starts[256] = {0};
    for (size_t i = 0; i < count; i++)
        starts[from[i].key >> shift & 255]++;
    for (size_t byte = 0, total = 0; byte < 256; byte++) {
        const size_t here = starts[byte];
        starts[byte] = total;
        total += here;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].key >> shift & 255]++] = from[i];
}

sort_item *sort_by_key(sort_item *items, size_t count) {
    if (count <= 48) { /* fewer moves than a radix pass has buckets */
        insertion_sort(items, count);
        return items;
    }
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    sort_item *spare = items + count;
    while (differing) {
        const int lowest = __builtin_ctzll(differing), shift = MIN(lowest, 56);
        differing &= ~((uint64_t)255 << shift);
        sort_by_byte(items, spare, count, shift);
        sort_item *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

/* 16 bits of a fraction, with two zeros after each. */
static uint64_t spread_bits(double fraction) {
    uint64_t bits = (uint32_t)(CLAMP(fraction, 0, 1) * 65535);
    bits = (bits | bits << 16) & 0xff0000ff;
    bits = (bits | bits << 8) & 0xf00f00f00f;
    bits = (bits | bits << 4) & 0xc30c30c30c3;
    return (bits | bits << 2) & 0x249249249249;
}

uint64_t morton_key(dvec3 point, dvec3 low, double size) {
    const dvec3 at = dvec3_scale(dvec3_sub(point, low), size > 0 ? 1 / size : 0);
    return spread_bits(at.y) | spread_bits(at.x) << 1 | spread_bits(at.z) << 2;
}
