/* Blue noise that repeats every 16 pixels. A lattice would be as even, but its few pure tones are strong
 * enough to outlast JPEG's quantizer, as stripes. */
#pragma once

#include "kernels/srgb.h"
#include "kernels/tile.h"

enum {
    DITHER_BLOCKS = 4, /* across and down */
    DITHER_STRIP_PIXELS = DITHER_BLOCKS * BLOCK_PIXELS,
    DITHER_PIXELS = DITHER_BLOCKS * DITHER_STRIP_PIXELS,
};

typedef struct dither_noise {
    alignas(64) float codes[DITHER_PIXELS];
} dither_noise;

/* It stops short of half a code by more than kernels/srgb.h can be wrong, so it never moves an exact code. */
INLINE void dither_start(dither_noise *noise) {
    /* By Ulichney's void-and-cluster method (1993), with a sigma of 1.5. Each line is a block. */
    static const uint8_t ranks[DITHER_PIXELS] = {
        203, 238, 12,  55,  49,  73,  103, 148, 190, 164, 224, 184, 25,  124, 4,   42,  //
        230, 165, 79,  11,  119, 19,  140, 220, 71,  250, 176, 58,  202, 31,  92,  195, //
        241, 167, 193, 108, 98,  33,  66,  245, 123, 212, 138, 14,  20,  162, 86,  228, //
        130, 207, 2,   114, 51,  78,  236, 151, 159, 181, 37,  97,  116, 215, 132, 251, //
        201, 87,  242, 136, 160, 54,  173, 214, 213, 30,  95,  16,  234, 121, 194, 152, //
        109, 158, 235, 131, 60,  80,  7,   206, 229, 188, 113, 145, 128, 36,  248, 53,  //
        44,  254, 185, 61,  72,  106, 1,   144, 178, 218, 125, 233, 26,  88,  41,  163, //
        34,  90,  9,   65,  198, 170, 226, 142, 75,  112, 43,  101, 22,  249, 179, 13,  //
        149, 67,  252, 50,  40,  174, 0,   107, 239, 117, 204, 157, 141, 91,  59,  243, //
        77,  166, 96,  211, 222, 183, 10,  69,  29,  137, 237, 196, 85,  48,  118, 21,  //
        155, 244, 192, 99,  129, 15,  64,  143, 104, 225, 177, 115, 168, 52,  35,  216, //
        205, 62,  127, 82,  5,   153, 221, 197, 240, 47,  105, 24,  84,  187, 169, 74,  //
        210, 186, 17,  126, 156, 46,  227, 150, 255, 81,  110, 32,  23,  135, 180, 208, //
        191, 219, 161, 76,  68,  3,   102, 209, 171, 246, 134, 56,  94,  39,  200, 111, //
        253, 139, 199, 70,  28,  93,  120, 154, 182, 231, 6,   175, 147, 45,  83,  223, //
        18,  133, 232, 8,   247, 100, 38,  122, 57,  189, 217, 63,  27,  146, 89,  172, //
    };
    const float reach = 0.46F;
    for (int at = 0; at < DITHER_PIXELS; at += LANES)
        vf_store(noise->codes + at, vf_fma(vf_from_int(vi_load_bytes(ranks + at)), vf_set(2 * reach / 255),
                                           vf_set(-reach - CODE_EXCESS)));
}

INLINE const float *dither_strip(const dither_noise *noise, size_t row) {
    return noise->codes + row % DITHER_BLOCKS * DITHER_STRIP_PIXELS;
}
