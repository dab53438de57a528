#include "io/image/huffman.h"

#include "core/numeric.h"

#include <stdlib.h>

enum {
    SYMBOL_BITS = 9, /* a leaf is its count above its symbol, so no two are equal */
    MAX_NODES = 2 * HUFFMAN_SYMBOLS,
};

static int compare_leaves(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* With the leaves in order, branches are made in order too, so the lightest node heads one of two queues.
 * No leaf counts for less than `least`. Returns the greatest depth. */
static int find_depths(const uint32_t leaves[HUFFMAN_SYMBOLS], uint32_t least, uint8_t depths[MAX_NODES]) {
    const int count = HUFFMAN_SYMBOLS;
    uint32_t weights[MAX_NODES] = {0};
    int parents[MAX_NODES] = {0};
    for (int i = 0; i < count; i++)
        weights[i] = MAX(leaves[i] >> SYMBOL_BITS, least);
    const int root = 2 * count - 2;
    for (int leaf = 0, branch = count, node = count; node <= root; node++)
        for (int side = 0; side < 2; side++) {
            const bool takes_leaf = leaf < count && (branch == node || weights[leaf] <= weights[branch]);
            const int child = takes_leaf ? leaf++ : branch++;
            weights[node] += weights[child];
            parents[child] = node;
        }
    for (int node = root; node >= 0; node--)
        depths[node] = node == root ? 0 : (uint8_t)(depths[parents[node]] + 1);
    return depths[0];
}

void huffman_build(const uint32_t counts[HUFFMAN_SYMBOLS], huffman_code *code) {
    uint32_t leaves[HUFFMAN_SYMBOLS];
    for (uint32_t symbol = 0; symbol < HUFFMAN_SYMBOLS; symbol++)
        leaves[symbol] = counts[symbol] << SYMBOL_BITS | symbol;
    qsort(leaves, HUFFMAN_SYMBOLS, sizeof *leaves, compare_leaves);

    /* Overrating the rarest symbols flattens the tree, at next to no cost in size. */
    uint8_t depths[MAX_NODES] = {0};
    for (uint32_t least = 1; find_depths(leaves, least, depths) > HUFFMAN_MAX_LENGTH;)
        least *= 2;

    unsigned of_length[HUFFMAN_MAX_LENGTH + 1] = {0}, next[HUFFMAN_MAX_LENGTH + 1] = {0};
    for (int i = 0; i < HUFFMAN_SYMBOLS; i++) {
        code->lengths[leaves[i] % (1U << SYMBOL_BITS)] = depths[i];
        of_length[depths[i]]++;
    }
    for (int length = 1; length <= HUFFMAN_MAX_LENGTH; length++)
        next[length] = (next[length - 1] + of_length[length - 1]) * 2;
    for (int symbol = 0; symbol < HUFFMAN_SYMBOLS; symbol++)
        code->bits[symbol] = reverse_bits(next[code->lengths[symbol]]++, code->lengths[symbol]);
}
