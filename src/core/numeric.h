/* Elementary functions that give the same bits everywhere, good to about 1e-15.
 *
 * libm's differ between versions and CPUs, so nothing on a pixel's way may call them. Its exact
 * operations are fine: sqrt, fma, floor, round, fabs, fmod, ldexp, frexp. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define PI 3.14159265358979323846
#define LN_2 0.6931471805599453

double sin_degrees(double angle); /* exact at multiples of 90, like the next */
double cos_degrees(double angle);
double tan_degrees(double angle);
double atan2_degrees(double y, double x);
double natural_exp(double x);
double natural_log(double x);
double power(double base, double exponent); /* for base >= 0 */

double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

bool floats_are_finite(const float *values, size_t count);
bool doubles_are_finite(const double *values, size_t count);

/* Each argument is evaluated twice. A NaN in `a`, or in `x`, gives the bound. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(x, low, high) MIN(MAX(x, low), high)
