/* Pictures to run the fog pass on. */
#pragma once

#include "reference.h"

/* Colour and depth start as zeros. Every image has a gap after each row, which must stay untouched. */
brume_fog_pass picture_create(int width, int height, brume_format from, brume_format to);
void picture_destroy(const brume_fog_pass *pass);

/* In the image's own units: codes, or linear light. */
void *pixel_address(const brume_image *image, int x, int y);
double channel_at(const brume_image *image, int x, int y, int channel);
dvec3 color_at(const brume_image *image, int x, int y);
void set_channel(const brume_image *image, int x, int y, int channel, double value);
void fill_image(const brume_image *image, double value);
void expect_same_pixels(const brume_image *actual, const brume_image *expected);

/* From 0 up to 1. */
double next_random(uint64_t *state);

/* Random colours, and depths from near to far with patches of sky. */
void picture_randomize(const brume_fog_pass *pass, uint64_t seed);

/* The defaults, with no dither and white fog. */
brume_view plain_view(void);

/* With one thread and the best instruction set. */
void fog_picture(const brume_view *view, const brume_fog_pass *pass);

/* Holds the output and the transmittance to the accuracy rule. The depth is planar and has no holes. */
void expect_reference(const brume_view *view, const brume_fog_pass *pass);

/* Runs the pass on each instruction set and on several threads, and expects the same bits. */
void fog_picture_everywhere(const brume_view *view, const brume_fog_pass *pass);
