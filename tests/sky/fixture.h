/* Skies made from functions of direction, with the layouts worked out afresh from their description. */
#pragma once

#include "sky/sky.h"

typedef dvec3 color_field(dvec3 unit_direction);

/* Smooth, and different under every turn and mirror: (direction + 1) / 2. */
color_field compass;

/* Rough at every scale, in 0..1. */
color_field speckle;

/* Toward (s, t), each in -1..1, on a face. */
dvec3 face_direction(int face, double s, double t);
dvec3 panorama_direction(double u, double v);

/* Float images of a field, in the layout that is `columns` by `rows` cells. Free their pixels. */
brume_image draw_layout(color_field *field, int columns, int rows, int cell);
dvec3 pixel_of(const brume_image *image, int x, int y);

brume_context *make_context(brume_isa isa, int threads);
brume_sky *make_sky(brume_context *context, color_field *field, int columns, int rows, int cell);

/* Directions spread evenly over the sphere. */
dvec3 spiral_direction(int index, int count);

dvec3 cubemap_color(const brume_context *context, const brume_cubemap *cubemap, dvec3 direction);
void expect_color(dvec3 actual, dvec3 expected, double tolerance);
