/* The one list of fog keys, for range checks, volume blending and scene files. It holds no state. */
#pragma once

#include <brume/fog.h>

/* The largest magnitude of any setting, which keeps their products within a float. */
#define FOG_LARGEST 1e9

typedef enum fog_key_type {
    FOG_TYPE_NUMBER,     /* float */
    FOG_TYPE_LEVEL,      /* double: a world height, as precise as the camera's */
    FOG_TYPE_TRIPLE,     /* float[3], linear as written */
    FOG_TYPE_COLOR,      /* float[3], linear, but written and interpolated sRGB-encoded */
    FOG_TYPE_HAZE_COLOR, /* the same, then a float sky_share: written `sky` for 1, or as a colour for 0 */
    FOG_TYPE_CHOICE,     /* an enum, whose values from 0 are written as the words in `choices` */
} fog_key_type;

/* X(key, name under `fog`, field of brume_fog, type, lowest, highest, choices) */
/* clang-format off */
#define FOG_KEYS(X) \
    X(ORDER, "order", order, CHOICE, 0, 1, "height_first distance_first") \
    X(BLEND, "blend", blend, CHOICE, 0, 1, "linear encoded") \
    X(SKY_DISTANCE, "sky_distance", sky_distance, NUMBER, 0, FOG_LARGEST, "") \
    X(DISTANCE_START, "distance.start", distance.start, NUMBER, -FOG_LARGEST, FOG_LARGEST, "") \
    X(DISTANCE_END, "distance.end", distance.end, NUMBER, -FOG_LARGEST, FOG_LARGEST, "") \
    X(DISTANCE_COLOR, "distance.color", distance.color, HAZE_COLOR, 0, FOG_LARGEST, "") \
    X(DISTANCE_METRIC, "distance.metric", distance.metric, CHOICE, 0, 1, "planar radial") \
    X(DISTANCE_CURVE, "distance.curve", distance.curve, CHOICE, 0, 3, "linear smooth exp exp2") \
    X(DISTANCE_DENSITY, "distance.density", distance.density, NUMBER, 0, FOG_LARGEST, "") \
    X(DISTANCE_OPACITY, "distance.opacity", distance.opacity, NUMBER, 0, 1, "") \
    X(DISTANCE_DISSOLVE, "distance.dissolve", distance.dissolve, NUMBER, 0, 1, "") \
    X(HEIGHT_MIN, "height.min", height.min, LEVEL, -FOG_LARGEST, FOG_LARGEST, "") \
    X(HEIGHT_MAX, "height.max", height.max, LEVEL, -FOG_LARGEST, FOG_LARGEST, "") \
    X(HEIGHT_COLOR, "height.color", height.color, COLOR, 0, FOG_LARGEST, "") \
    X(HEIGHT_OPACITY, "height.opacity", height.opacity, NUMBER, 0, 1, "") \
    X(HEIGHT_SKY, "height.sky", height.sky, NUMBER, 0, 1, "") \
    X(ATMOSPHERE_DENSITY, "atmosphere.density", atmosphere.first.density, NUMBER, 0, FOG_LARGEST, "") \
    X(ATMOSPHERE_BASE, "atmosphere.base", atmosphere.first.base, LEVEL, -FOG_LARGEST, FOG_LARGEST, "") \
    X(ATMOSPHERE_FALLOFF, "atmosphere.falloff", atmosphere.first.falloff, NUMBER, -FOG_LARGEST, FOG_LARGEST, "") \
    X(ATMOSPHERE_SECOND_DENSITY, "atmosphere.second.density", atmosphere.second.density, NUMBER, 0, FOG_LARGEST, "") \
    X(ATMOSPHERE_SECOND_BASE, "atmosphere.second.base", atmosphere.second.base, LEVEL, -FOG_LARGEST, FOG_LARGEST, "") \
    X(ATMOSPHERE_SECOND_FALLOFF, "atmosphere.second.falloff", atmosphere.second.falloff, NUMBER, -FOG_LARGEST, FOG_LARGEST, "") \
    X(ATMOSPHERE_START, "atmosphere.start", atmosphere.start, NUMBER, 0, FOG_LARGEST, "") \
    X(ATMOSPHERE_EXTINCTION, "atmosphere.extinction", atmosphere.extinction, TRIPLE, 0, FOG_LARGEST, "") \
    X(ATMOSPHERE_COLOR, "atmosphere.color", atmosphere.color, HAZE_COLOR, 0, FOG_LARGEST, "") \
    X(ATMOSPHERE_GLOW_INTENSITY, "atmosphere.sun_glow.intensity", atmosphere.glow_intensity, NUMBER, 0, FOG_LARGEST, "") \
    X(ATMOSPHERE_GLOW_EXPONENT, "atmosphere.sun_glow.exponent", atmosphere.glow_exponent, NUMBER, 0, 10000, "") \
    X(ATMOSPHERE_OPACITY, "atmosphere.opacity", atmosphere.opacity, NUMBER, 0, 1, "") \
    X(ATMOSPHERE_SKY, "atmosphere.sky", atmosphere.sky, NUMBER, 0, 1, "")

#define LIT_FOG_KEYS(X) \
    X(SCATTERING_SUN, "atmosphere.scattering.sun", scattering.sun, NUMBER, 0, FOG_LARGEST, "") \
    X(SCATTERING_LAMPS, "atmosphere.scattering.lamps", scattering.lamps, NUMBER, 0, FOG_LARGEST, "") \
    X(SCATTERING_ANISOTROPY, "atmosphere.scattering.anisotropy", scattering.anisotropy, NUMBER, -0.95, 0.95, "") \
    X(SCATTERING_SHADOWING, "atmosphere.scattering.shadowing", scattering.shadowing, NUMBER, 0, 1, "") \
    X(SCATTERING_REACH, "atmosphere.scattering.reach", scattering.reach, NUMBER, 0, FOG_LARGEST, "") \
    X(NOISE_AMOUNT, "atmosphere.noise.amount", noise.amount, NUMBER, 0, 1, "")
/* clang-format on */

typedef struct fog_key {
    const char *name;
    size_t offset; /* in brume_fog */
    fog_key_type type;
    double lowest, highest;
    const char *choices; /* separated by spaces */
} fog_key;

/* `static const fog_key keys[] = {FOG_KEYS(FOG_KEY_ROW)};` is a table indexed by brume_fog_key. */
#define FOG_KEY_ROW(key, name, field, type, lowest, highest, choices)                                        \
    [BRUME_FOG_KEY_##key] = {name, offsetof(brume_fog, field), FOG_TYPE_##type, lowest, highest, choices},
