#include "core/numeric.h"

#include <math.h>

static const double LN2 = 0.693147180559945309417;

/* The Taylor series of sin(x) / x when `first` is 2, and of cos(x) when it is 1. For |x| <= pi / 4. */
static double trig_series(double x, int first) {
    double sum = 1;
    for (int n = first + 14; n >= first; n -= 2)
        sum = 1 - sum * (x * x * (1.0 / (n * (n + 1))));
    return sum;
}

static double sin_past_quarters(double angle, int quarters) {
    if (!isfinite(angle))
        return NAN;
    angle = fmod(angle, 360);
    const double nearest = round(angle / 90);
    const double x = (angle - nearest * 90) * (PI / 180);
    const int quarter = ((int)nearest + quarters) & 3;
    const double value = quarter & 1 ? trig_series(x, 1) : x * trig_series(x, 2);
    return quarter & 2 ? 0 - value : value;
}

double sin_degrees(double angle) {
    return sin_past_quarters(angle, 0);
}

double cos_degrees(double angle) {
    return sin_past_quarters(angle, 1);
}

double tan_degrees(double angle) {
    return sin_degrees(angle) / cos_degrees(angle);
}

/* x + x^3 s / 3 + x^5 s^2 / 5 + ...: atanh when the sign s is 1, atan when it is -1. For |x| < 0.2. */
static double odd_series(double x, double sign) {
    double sum = 0;
    for (int n = 21; n >= 1; n -= 2)
        sum = sum * (sign * x * x) + 1.0 / n;
    return x * sum;
}

double atan2_degrees(double y, double x) {
    const double across = fabs(x), up = fabs(y);
    if (across == 0 && up == 0)
        return 0;
    double slope = MIN(across, up) / MAX(across, up);
    for (int halving = 0; halving < 2; halving++)
        slope /= 1 + sqrt(1 + slope * slope);
    double angle = odd_series(slope, -1) * (4 * 180 / PI);
    if (up > across)
        angle = 90 - angle;
    if (x < 0)
        angle = 180 - angle;
    return y < 0 ? -angle : angle;
}

double natural_exp(double x) {
    if (isnan(x))
        return x;
    x = CLAMP(x, -800, 800);
    const double twos = round(x / LN2);
    const double rest = fma(-twos, LN2, x);
    double sum = 1;
    for (int n = 13; n >= 1; n--)
        sum = 1 + sum * (rest * (1.0 / n));
    return ldexp(sum, (int)twos);
}

double natural_log(double x) {
    if (!(x > 0) || isinf(x))
        return x == 0 ? -HUGE_VAL : x > 0 ? x : (double)NAN;
    int twos = 0;
    double mantissa = frexp(x, &twos);
    if (mantissa < sqrt(0.5)) {
        mantissa *= 2;
        twos--;
    }
    return twos * LN2 + 2 * odd_series((mantissa - 1) / (mantissa + 1), 1);
}

double power(double base, double exponent) {
    return exponent == 0 ? 1 : natural_exp(exponent * natural_log(base));
}

double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : power((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1 + 1.055 * (power(linear, 1 / 2.4) - 1);
}

bool floats_are_finite(const float *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(values[i]) != 0;
    return finite;
}

bool doubles_are_finite(const double *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(values[i]) != 0;
    return finite;
}
