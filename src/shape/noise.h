/* Seeded noise from integer hashes and plain arithmetic, so the same on every machine. */
#pragma once

#include "core/numeric.h"

#include <stdint.h>

/* A hash of three numbers, in two steps that suit scalars and vectors alike. The finish is MurmurHash3's. */
#define NOISE_MIX(seed, x, y) (0x9e3779b1u * (seed) + 0x8da6b343u * (x) + 0xd8163841u * (y))
#define NOISE_FINISH(bits)                                                                                   \
    ((bits) = ((bits) ^ (bits) >> 16) * 0x85ebca6bu, (bits) = ((bits) ^ (bits) >> 13) * 0xc2b2ae35u,         \
     (bits) ^= (bits) >> 16)

/* From 0 up to 1. */
static inline float noise_unit(uint32_t seed, uint32_t x, uint32_t y) {
    uint32_t bits = NOISE_MIX(seed, x, y);
    NOISE_FINISH(bits);
    return (float)(bits >> 8) * 0x1p-24f;
}

/* From -1 up to 1. */
static inline double noise_signed(uint32_t seed, uint32_t draw) {
    return 2 * noise_unit(seed, draw, 0) - 1;
}

static inline float blend(float a, float b, float t) {
    return a + (b - a) * t;
}

static inline float smooth_step(float low, float high, float x) {
    const float t = CLAMP((x - low) / (high - low), 0.0f, 1.0f);
    return t * t * (3 - 2 * t);
}

/* Perlin's gradient noise: about -1 to 1, with a swell every unit or two. */
float noise_smooth(uint32_t seed, float x, float y);

/* Parallel waves from -1 to 1, about one a unit, that rise and fall along the unit vector `across` and
 * fork now and then (Tricard et al., "Procedural Phasor Noise", 2019). Crests and troughs are sharp. */
float noise_waves(uint32_t seed, float x, float y, const float across[2]);
