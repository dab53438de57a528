/* The formulas of docs/fog.md in plain float64, sharing no arithmetic with the library. */
#pragma once

#include "../sky/fixture.h"

#include <brume/brume.h>

typedef struct reference_ray {
    dvec3 origin, step; /* the point at planar depth z is origin + step * z */
} reference_ray;

reference_ray reference_ray_at(const brume_camera *camera, int width, int height, int x, int y);

typedef struct reference_pixel {
    dvec3 color;
    double transmittance;
} reference_pixel;

/* Fogs a colour at planar depth z, which is infinite on the sky. Leaves out volumes and dissolving. */
reference_pixel reference_fog(const brume_view *view, reference_ray ray, dvec3 color, double z);

/* Codes from 0 to 255, and past that for brighter light, not rounded. */
double reference_code(double linear);
double reference_linear(double code);

/* Exposed, tone-mapped and encoded, but not rounded. */
dvec3 reference_display(const brume_view *view, dvec3 color);
