/* What the tests of the fog pass and of `brume fog` share. */
#pragma once

#include "tests/fog/picture.h"
#include "tests/support/command.h"
#include "tests/support/image_checks.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

/* Black pixels then come out as a hundredth of their depth. */
brume_view ruler_view(void);

/* What the transmittance says of the depth under ruler_view. The sky gives 100. */
double depth_used(const brume_fog_pass *pass, int x, int y);

/* Black floats at one depth. */
brume_fog_pass float_picture(int width, int height, double depth);

void set_color(const brume_image *image, int x, int y, dvec3 color);

/* White air that lets half of the light through in a metre. */
#define AIR "--set", "fog.atmosphere={density: 0.693147, color: [1, 1, 1]}"

void enter_scratch_folder(void);
void expect_run(command_result run, int status, const char *message);

/* Files of one pixel. */
void write_black(const char *name);
void write_plane(const char *name, float value);
void expect_value(const char *name, float value);
