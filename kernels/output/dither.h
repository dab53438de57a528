/* Blue noise that repeats every 16 pixels. A lattice would be as even, but its few pure tones would make
 * stronger stripes in a JPEG. */
#pragma once

#include "kernels/simd/srgb.h"

#include <stdalign.h>

enum {
    DITHER_SIZE = 16
};

typedef struct dither_noise {
    alignas(64) float codes[DITHER_SIZE][DITHER_SIZE];
} dither_noise;

/* It stops short of half a code by more than kernels/simd/srgb.h can be wrong, so it never moves an exact
 * code. */
INLINE void dither_start(dither_noise *noise) {
    /* By Ulichney's void-and-cluster method (1993), with a sigma of 1.5. */
    static const uint8_t ranks[DITHER_SIZE][DITHER_SIZE] = {
        {203, 238, 12, 55, 230, 165, 79, 11, 241, 167, 193, 108, 130, 207, 2, 114},
        {49, 73, 103, 148, 119, 19, 140, 220, 98, 33, 66, 245, 51, 78, 236, 151},
        {190, 164, 224, 184, 71, 250, 176, 58, 123, 212, 138, 14, 159, 181, 37, 97},
        {25, 124, 4, 42, 202, 31, 92, 195, 20, 162, 86, 228, 116, 215, 132, 251},
        {201, 87, 242, 136, 109, 158, 235, 131, 44, 254, 185, 61, 34, 90, 9, 65},
        {160, 54, 173, 214, 60, 80, 7, 206, 72, 106, 1, 144, 198, 170, 226, 142},
        {213, 30, 95, 16, 229, 188, 113, 145, 178, 218, 125, 233, 75, 112, 43, 101},
        {234, 121, 194, 152, 128, 36, 248, 53, 26, 88, 41, 163, 22, 249, 179, 13},
        {149, 67, 252, 50, 77, 166, 96, 211, 155, 244, 192, 99, 205, 62, 127, 82},
        {40, 174, 0, 107, 222, 183, 10, 69, 129, 15, 64, 143, 5, 153, 221, 197},
        {239, 117, 204, 157, 29, 137, 237, 196, 104, 225, 177, 115, 240, 47, 105, 24},
        {141, 91, 59, 243, 85, 48, 118, 21, 168, 52, 35, 216, 84, 187, 169, 74},
        {210, 186, 17, 126, 191, 219, 161, 76, 253, 139, 199, 70, 18, 133, 232, 8},
        {156, 46, 227, 150, 68, 3, 102, 209, 28, 93, 120, 154, 247, 100, 38, 122},
        {255, 81, 110, 32, 171, 246, 134, 56, 182, 231, 6, 175, 57, 189, 217, 63},
        {23, 135, 180, 208, 94, 39, 200, 111, 147, 45, 83, 223, 27, 146, 89, 172},
    };
    const float reach = 0.46F;
    for (int y = 0; y < DITHER_SIZE; y++)
        for (int x = 0; x < DITHER_SIZE; x += LANES)
            vf_store(&noise->codes[y][x], vf_fma(vf_from_int(vi_load_bytes(&ranks[y][x])),
                                                 vf_set(2 * reach / 255), vf_set(-reach - CODE_EXCESS)));
}

/* From a tile's pixel (x, y) on. */
INLINE const float *dither_at(const dither_noise *noise, size_t x, size_t y) {
    return &noise->codes[y % DITHER_SIZE][x % DITHER_SIZE];
}
