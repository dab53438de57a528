#include "io/image/primaries.h"

#include "core/numeric.h"

#include <math.h>

static color_matrix multiply(color_matrix a, color_matrix b) {
    color_matrix product = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++)
                product.rows[i][j] += a.rows[i][k] * b.rows[k][j];
    return product;
}

static double cofactor(const color_matrix *m, int i, int j) {
    const double *a = m->rows[(i + 1) % 3], *b = m->rows[(i + 2) % 3];
    return a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
}

static color_matrix invert(color_matrix m) {
    double determinant = 0;
    for (int j = 0; j < 3; j++)
        determinant += m.rows[0][j] * cofactor(&m, 0, j);
    color_matrix inverse;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inverse.rows[j][i] = cofactor(&m, i, j) / determinant;
    return inverse;
}

/* The diagonal matrix of `m` times the white's XYZ. */
static color_matrix white_through(color_matrix m, const float xy[8]) {
    const double x = xy[6], y = xy[7];
    color_matrix diagonal = {0};
    for (int i = 0; i < 3; i++)
        diagonal.rows[i][i] = (m.rows[i][0] * x + m.rows[i][1] * y + m.rows[i][2] * (1 - x - y)) / y;
    return diagonal;
}

/* From RGB to cone responses that are 1 for white. */
static color_matrix to_cones(const float xy[8]) {
    static const color_matrix bradford = {
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    const color_matrix primaries = {{{xy[0], xy[2], xy[4]},
                                     {xy[1], xy[3], xy[5]},
                                     {1.0 - xy[0] - xy[1], 1.0 - xy[2] - xy[3], 1.0 - xy[4] - xy[5]}}};
    const color_matrix to_xyz = multiply(primaries, white_through(invert(primaries), xy));
    return multiply(invert(white_through(bradford, xy)), multiply(bradford, to_xyz));
}

bool primaries_to_srgb(const float xy[8], color_matrix *to_srgb, color_matrix *from_srgb) {
    static const float srgb[8] = {0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
    bool differs = false;
    for (int i = 0; i < 8; i++)
        differs |= fabsf(xy[i] - srgb[i]) > 1e-4F;
    *to_srgb = multiply(invert(to_cones(srgb)), to_cones(xy));
    *from_srgb = invert(*to_srgb);
    for (int i = 0; i < 3; i++)
        differs &= doubles_are_finite(to_srgb->rows[i], 3) && doubles_are_finite(from_srgb->rows[i], 3);
    return differs;
}

void transform_colors(const color_matrix *matrix, float *pixels, size_t count, int channels) {
    for (size_t i = 0; i < count; i++, pixels += channels) {
        const double red = pixels[0], green = pixels[1], blue = pixels[2];
        for (int c = 0; c < 3; c++)
            pixels[c] =
                (float)(matrix->rows[c][0] * red + matrix->rows[c][1] * green + matrix->rows[c][2] * blue);
    }
}
