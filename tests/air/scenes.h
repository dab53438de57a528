/* Foggy scenes of unlit boxes, and how far a picture of one is from the march. */
#pragma once

#include "tests/air/march.h"

typedef enum feature {
    SUN_AHEAD = 1 << 0,
    SUN_BESIDE = 1 << 1,
    SUN_BEHIND = 1 << 2,
    LAMPS = 1 << 3,
    LAMP_SHADOWS = 1 << 4,
    MOON = 1 << 5, /* a directional lamp */
    BODIES = 1 << 6,
    NOISE = 1 << 7,
    SHADOWING = 1 << 8,
    TINTS = 1 << 9, /* with `start`, `opacity` and `sky` */
    ORTHOGRAPHIC = 1 << 10,
    FOUR_SAMPLES = 1 << 11,

} feature;

/* Even, black fog that scatters, under a sun of intensity 0. */
studio foggy_studio(int32_t width, int32_t height, float density);

/* It turns `turn` radians about Y. */
void add_grey_box(studio *s, dvec3 center, dvec3 size, double turn, float grey);
void add_lamp(studio *s, brume_light lamp, dvec3 position);

/* `bodies` must last as long as the scene. */
studio random_scene(int32_t width, int32_t height, unsigned features, uint64_t seed, brume_body bodies[4]);

/* Of a linear value, from 0 to 255 and not rounded. */
double code_of(double linear);

/* False where a sample's ray grazes an edge, so that rounding decides which surface it sees. */
bool march_pixel(const marcher *m, int x, int y, double color[3]);

/* In 8-bit codes, at random pixels of the last picture. */
typedef struct march_error {
    double rms, worst, mean_code;
    double share_over_3;
} march_error;

march_error measure_error(studio *s, int pixels);
