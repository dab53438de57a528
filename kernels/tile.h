/* The piece of a frame that one thread keeps in cache.
 *
 * A tile is 16x16 blocks in row order, and a block is 4x4 pixels in row order, on every instruction set.
 * So a vector always covers whole rows of one block. Tiles at the image's edge are as large as the rest. */
#pragma once

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    BLOCK_SIZE = 4,
    BLOCK_PIXELS = BLOCK_SIZE * BLOCK_SIZE,
    SPAN = 16, /* pixels in the widest vector, and in a cache line */
    TILE_SIZE = 64,
    TILE_PIXELS = TILE_SIZE * TILE_SIZE,
    TILE_BLOCKS_ACROSS = TILE_SIZE / BLOCK_SIZE,
    TILE_BLOCKS = TILE_BLOCKS_ACROSS * TILE_BLOCKS_ACROSS,
    /* Planes 4 KiB apart would share cache sets and stall loads behind stores, so each has a spare line. */
    TILE_PLANE = TILE_PIXELS + 16,
};

/* Unsigned, so that dividing is a plain shift. */
static inline int tile_index(int x, int y) {
    const unsigned column = (unsigned)x, row = (unsigned)y,
                   block = row / BLOCK_SIZE * TILE_BLOCKS_ACROSS + column / BLOCK_SIZE;
    return (int)(block * BLOCK_PIXELS + row % BLOCK_SIZE * BLOCK_SIZE + column % BLOCK_SIZE);
}

/* The other way. */
static inline int tile_x(int index) {
    return index / BLOCK_PIXELS % TILE_BLOCKS_ACROSS * BLOCK_SIZE + index % BLOCK_SIZE;
}
static inline int tile_y(int index) {
    return index / BLOCK_PIXELS / TILE_BLOCKS_ACROSS * BLOCK_SIZE + index % BLOCK_PIXELS / BLOCK_SIZE;
}

/* One surface for each pixel. */
typedef struct tile_layer {
    alignas(64) float color[3][TILE_PLANE]; /* linear */
    float alpha[TILE_PLANE];
    float depth[TILE_PLANE]; /* planar metres; +infinity is the sky */
} tile_layer;

/* Some of a tile's pixels, inclusive. */
typedef struct tile_rect {
    uint8_t left, top, right, bottom;
} tile_rect;

/* Some of a tile's blocks: bit x of rows[y]. */
typedef struct block_set {
    uint16_t rows[TILE_BLOCKS_ACROSS];
} block_set;

/* The blocks that hold a tile's first `width` by `height` pixels. */
static inline block_set block_set_covering(int32_t width, int32_t height) {
    block_set blocks = {0};
    for (int32_t row = 0; row * BLOCK_SIZE < height; row++)
        blocks.rows[row] = (uint16_t)((1U << (width + BLOCK_SIZE - 1) / BLOCK_SIZE) - 1);
    return blocks;
}

static inline bool block_set_has(const block_set *blocks, int block) {
    return blocks->rows[block / TILE_BLOCKS_ACROSS] >> block % TILE_BLOCKS_ACROSS & 1;
}

static inline void block_set_add(block_set *blocks, int block, bool wanted) {
    blocks->rows[block / TILE_BLOCKS_ACROSS] |= (uint16_t)(wanted << block % TILE_BLOCKS_ACROSS);
}

/* The first blocks, enough to hold `count` pixels that are packed at the front of a plane. */
static inline block_set block_set_holding(int count) {
    block_set blocks = {0};
    for (int row = 0, left = (count + BLOCK_PIXELS - 1) / BLOCK_PIXELS; left > 0;
         row++, left -= TILE_BLOCKS_ACROSS)
        blocks.rows[row] = (uint16_t)(left < TILE_BLOCKS_ACROSS ? (1U << left) - 1 : UINT16_MAX);
    return blocks;
}

/* Four rows as one word. Both architectures are little-endian. */
static inline uint64_t block_set_quarter(const block_set *blocks, int quarter) {
    uint64_t bits;
    memcpy(&bits, blocks->rows + (ptrdiff_t)quarter * 4, sizeof bits);
    return bits;
}

static inline void block_set_put_quarter(block_set *blocks, int quarter, uint64_t bits) {
    memcpy(blocks->rows + (ptrdiff_t)quarter * 4, &bits, sizeof bits);
}

static inline int block_set_count(const block_set *blocks) {
    int count = 0;
    for (int quarter = 0; quarter < 4; quarter++)
        count += __builtin_popcountll(block_set_quarter(blocks, quarter));
    return count;
}

static inline bool block_set_is_empty(const block_set *blocks) {
    return memcmp(blocks, &(block_set){0}, sizeof *blocks) == 0;
}
