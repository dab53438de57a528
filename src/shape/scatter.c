/* Candidates follow a jittered low-discrepancy sequence, which covers any area evenly without rows showing.
 * Each is a function of its number alone, so they are tried in parallel and the first `count` that fit win.
 */
#include "shape/scatter.h"

#include "core/memory.h"
#include "shape/noise.h"
#include "shape/range.h"

#include <stdlib.h>

enum {
    CANDIDATES_PER_TASK = 512,
    TASKS_PER_ROUND = 32,
    CANDIDATES_PER_ROUND = CANDIDATES_PER_TASK * TASKS_PER_ROUND,
    MAX_CANDIDATES = 1 << 28, /* bounds the time that a hopeless request takes */
};

/* Each candidate's random numbers. */
enum {
    DRAW_X,
    DRAW_Z,
    DRAW_KEEP,
    DRAW_SCALE,
    DRAW_TURN,
    DRAW_ORIGIN,
};

typedef struct scatter_round {
    const terrain *ground;
    const scatter_options *options;
    double start[2], extent[2]; /* of the area */
    double jitter;              /* metres */
    uint32_t first;
    bool fits[CANDIDATES_PER_ROUND];
    affine placements[CANDIDATES_PER_ROUND];
} scatter_round;

scatter_options scatter_defaults(void) {
    return (scatter_options){.count = 1000,
                             .seed = 1,
                             .x = {-INFINITY, INFINITY},
                             .z = {-INFINITY, INFINITY},
                             .height = {-INFINITY, INFINITY},
                             .slope = {0, 35},
                             .scale = {0.8f, 1.2f},
                             .clump_size = 80};
}

static brume_status check_options(const scatter_options *options, brume_error *error) {
    const option_range ranges[] = {
        {"count", options->count, 0, BRUME_MAX_INSTANCES},
        {"the lowest scale", options->scale[0], 0, 1e9},
        {"the highest scale", options->scale[1], options->scale[0], 1e9},
        {"the highest x", options->x[1], options->x[0], INFINITY},
        {"the highest z", options->z[1], options->z[0], INFINITY},
        {"the highest height", options->height[1], options->height[0], INFINITY},
        {"the highest slope", options->slope[1], options->slope[0], INFINITY},
        {"clumping", options->clumping, 0, 1},
        {"clump_size", options->clump_size, 1e-3, 1e7},
        {"align", options->align, 0, 1},
    };
    return check_ranges(ranges, COUNT_OF(ranges), error);
}

static double candidate_coordinate(const scatter_round *round, uint32_t candidate, uint32_t axis) {
    /* The inverse powers of the plastic number: Roberts's R2 sequence. */
    static const double steps[2] = {0.7548776662466927, 0.5698402909980532};
    const uint32_t seed = round->options->seed;
    const double extent = round->extent[axis];
    const double jitter =
        extent > 0 ? round->jitter / extent * noise_unit(seed, candidate, DRAW_X + axis) : 0;
    const double turns = noise_unit(seed, axis, DRAW_ORIGIN) + steps[axis] * candidate + jitter;
    return round->start[axis] + extent * (turns - floor(turns));
}

static bool falls_in_clearing(const scatter_options *options, uint32_t candidate, double x, double z) {
    if (options->clumping == 0)
        return false;
    const float u = (float)(x / (1.5 * options->clump_size)), v = (float)(z / (1.5 * options->clump_size));
    const float grove =
        noise_smooth(options->seed, u, v) + 0.4f * noise_smooth(~options->seed, 2.7f * u, 2.7f * v);
    const float density =
        blend(1, smooth_step(-0.1f, 0.15f, grove), options->clumping * (2 - options->clumping));
    return noise_unit(options->seed, candidate, DRAW_KEEP) >= density;
}

static affine stand(const scatter_options *options, uint32_t candidate, dvec3 foot, dvec3 normal) {
    const double scale =
        blend(options->scale[0], options->scale[1], noise_unit(options->seed, candidate, DRAW_SCALE));
    const double turn = 360.0 * noise_unit(options->seed, candidate, DRAW_TURN);
    const dvec3 up =
        dvec3_normalize(dvec3_add(dvec3_scale(normal, options->align), (dvec3){0, 1 - options->align, 0}));
    const dvec3 right = dvec3_normalize(dvec3_cross(up, (dvec3){sin_degrees(turn), 0, cos_degrees(turn)}));
    const dvec3 x = dvec3_scale(right, scale), y = dvec3_scale(up, scale), z = dvec3_cross(right, y);
    return (affine){{{x.x, y.x, z.x, foot.x}, {x.y, y.y, z.y, foot.y}, {x.z, y.z, z.z, foot.z}}};
}

static bool try_candidate(const scatter_round *round, uint32_t candidate, affine *placement) {
    const scatter_options *options = round->options;
    const double x = candidate_coordinate(round, candidate, 0), z = candidate_coordinate(round, candidate, 1);
    if (falls_in_clearing(options, candidate, x, z))
        return false;
    const terrain_point point = terrain_sample(round->ground, x, z);
    if (point.height < options->height[0] || point.height > options->height[1] ||
        point.slope < options->slope[0] || point.slope > options->slope[1])
        return false;
    *placement = stand(options, candidate, (dvec3){x, point.height, z}, dvec3_from(point.normal));
    return true;
}

static void try_candidates(void *user, size_t index, int32_t worker) {
    (void)worker;
    scatter_round *round = user;
    for (size_t i = index * CANDIDATES_PER_TASK; i < (index + 1) * CANDIDATES_PER_TASK; i++)
        round->fits[i] = try_candidate(round, round->first + (uint32_t)i, &round->placements[i]);
}

static brume_status choose_area(scatter_round *round, brume_error *error) {
    for (int axis = 0; axis < 2; axis++) {
        const float *wanted = axis ? round->options->z : round->options->x;
        const double half = terrain_size(round->ground, axis) / 2;
        round->start[axis] = MAX(wanted[0], -half);
        round->extent[axis] = MIN(wanted[1], half) - round->start[axis];
        if (round->extent[axis] < 0)
            return FAIL_INVALID(error, "%s lies off the terrain, which runs from %g to %g", axis ? "z" : "x",
                                -half, half);
    }
    round->jitter = 0.5 * sqrt(round->extent[0] * round->extent[1] / MAX(round->options->count, 1));
    return BRUME_OK;
}

static brume_status fill(brume_context *context, scatter_round *round, affine *placements,
                         brume_error *error) {
    TRY(choose_area(round, error));
    const uint64_t count = (uint64_t)round->options->count;
    uint64_t placed = 0;
    for (round->first = 0; placed < count; round->first += CANDIDATES_PER_ROUND) {
        /* Give up as soon as the rate so far shows that the candidates will run out. */
        if (round->first >= 16 * CANDIDATES_PER_ROUND && placed * MAX_CANDIDATES <= count * round->first)
            return FAIL_INVALID(error, "the height and slope limits leave almost no ground to stand on");
        brume_parallel_for(context, TASKS_PER_ROUND, try_candidates, round);
        for (size_t i = 0; i < CANDIDATES_PER_ROUND && placed < count; i++)
            if (round->fits[i])
                placements[placed++] = round->placements[i];
    }
    return BRUME_OK;
}

brume_status scatter_place(brume_context *context, const terrain *ground, const scatter_options *options,
                           affine **placements, brume_error *error) {
    TRY(check_options(options, error));
    scatter_round *round = allocate(1, sizeof *round);
    affine *placed = allocate((size_t)options->count, sizeof *placed);
    brume_status status = round && placed ? BRUME_OK : FAIL_MEMORY(error);
    if (status == BRUME_OK) {
        round->ground = ground;
        round->options = options;
        status = fill(context, round, placed, error);
    }
    if (status == BRUME_OK)
        *placements = placed;
    else
        free(placed);
    free(round);
    return status;
}
