/* The sky's own light is dimmed to a limit, and the sun is what that takes away. So the two add up to the
 * photograph, however its lens has spread the sun. */
#include "sky/sun.h"

#include "core/numeric.h"
#include "sky/cubemap.h"

enum {
    CELLS = 16,         /* along each axis of a grid around the unit sphere */
    CORE_DEGREES = 4,   /* a sun's light is on average this near its centre, and a softbox's is not */
    GLARE_DEGREES = 12, /* all that is this near counts as the sun's */
};

/* Of the limit. A spot that casts less is a glint or a far lamp: about a fiftieth of a bright sky's light. */
static const double LEAST_LIGHT = 1.0 / 800;

/* Light past the limit, times solid angle over pi. */
typedef struct glare {
    dvec3 color;
    dvec3 moment; /* the sum of its directions, weighted by their brightness */
} glare;

typedef void glare_visitor(void *user, dvec3 direction, dvec3 color);

static double brightness_of(dvec3 color) {
    return color.x + color.y + color.z;
}

static void add_glare(glare *sum, dvec3 direction, dvec3 color) {
    sum->color = dvec3_add(sum->color, color);
    sum->moment = dvec3_add(sum->moment, dvec3_scale(direction, brightness_of(color)));
}

/* Returns the texel's solid angle. The rows of a cube run through all its faces. */
static double texel_direction(const sky_source *source, int32_t x, int32_t row, dvec3 *direction) {
    if (source->form == SKY_CUBE) {
        const int32_t size = source->cube.size;
        const dvec3 ray = cube_direction(row / size, size, x, row % size);
        const double length = dvec3_length(ray);
        *direction = dvec3_scale(ray, 1 / length);
        return 4 * size / (length * length * length);
    }
    const double step = 180.0 / source->panorama.height;
    const double longitude = (x + 0.5) * step - 180, latitude = 90 - (row + 0.5) * step;
    const double level = cos_degrees(latitude);
    *direction =
        (dvec3){level * sin_degrees(longitude), sin_degrees(latitude), -level * cos_degrees(longitude)};
    return level * 2 * sin_degrees(step / 2) * step * PI / 180;
}

static void visit_glare(const sky_source *source, float limit, glare_visitor *visit, void *user) {
    const bool is_cube = source->form == SKY_CUBE;
    const int32_t width = is_cube ? source->cube.size : source->panorama.width;
    const int32_t rows = is_cube ? CUBE_FACES * width : source->panorama.height;
    for (int32_t row = 0; row < rows; row++) {
        const float *rgb = is_cube ? cubemap_texel(&source->cube, row / width, 0, row % width)
                                   : source->panorama.rgb + ((ptrdiff_t)(row + 1) * (width + 2) + 1) * 3;
        for (int32_t x = 0; x < width; x++, rgb += 3) {
            const float peak = MAX(rgb[0], MAX(rgb[1], rgb[2]));
            if (peak <= limit)
                continue;
            dvec3 direction;
            const double solid_angle = texel_direction(source, x, row, &direction);
            visit(user, direction,
                  dvec3_scale(dvec3_from_floats(rgb), (1 - (double)limit / peak) * solid_angle / PI));
        }
    }
}

static int cell_along(double component) {
    return MIN((int)((component + 1) * CELLS / 2), CELLS - 1);
}

typedef struct glare_grid {
    float brightness[CELLS * CELLS * CELLS];
    float most;
    dvec3 peak; /* a direction in the brightest cell */
} glare_grid;

static void add_to_grid(void *user, dvec3 direction, dvec3 color) {
    glare_grid *grid = user;
    const int cell =
        (cell_along(direction.x) * CELLS + cell_along(direction.y)) * CELLS + cell_along(direction.z);
    grid->brightness[cell] += (float)brightness_of(color);
    if (grid->brightness[cell] > grid->most) {
        grid->most = grid->brightness[cell];
        grid->peak = direction;
    }
}

typedef struct glare_cone {
    dvec3 axis;
    double least_cosine;
    glare sum;
} glare_cone;

static void add_to_cone(void *user, dvec3 direction, dvec3 color) {
    glare_cone *cone = user;
    if (dvec3_dot(direction, cone->axis) >= cone->least_cosine)
        add_glare(&cone->sum, direction, color);
}

static glare glare_around(const sky_source *source, float limit, dvec3 axis, double degrees) {
    glare_cone cone = {.axis = axis, .least_cosine = cos_degrees(degrees)};
    visit_glare(source, limit, add_to_cone, &cone);
    return cone.sum;
}

sky_sun source_find_sun(const sky_source *source, float limit) {
    const sky_sun none = {0};
    if (source->form != SKY_PANORAMA && source->form != SKY_CUBE)
        return none;
    glare_grid grid = {0};
    visit_glare(source, limit, add_to_grid, &grid);
    if (grid.most == 0)
        return none;
    const glare whole = glare_around(source, limit, grid.peak, GLARE_DEGREES);
    const double brightness = brightness_of(whole.color);
    /* The mean direction falls short of unit length by half the mean squared angle. */
    const bool compact = dvec3_length(whole.moment) >= brightness * cos_degrees(CORE_DEGREES);
    if (!compact || brightness / 3 < limit * LEAST_LIGHT)
        return none;
    return (sky_sun){dvec3_normalize(whole.moment), whole.color};
}
