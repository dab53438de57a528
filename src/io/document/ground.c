/* A depth picture from above is a height map of any scene, however its meshes are split. Each further one
 * closes in on what the last found. */
#include "io/document/ground.h"

#include "core/error.h"
#include "core/numeric.h"
#include "io/document/turn.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 96,
    CELLS = SIDE * SIDE,
    MAX_SURVEYS = 5,
};

static const double WIDE = 2.5; /* how many times a ground is wider than what it bears, and than its height */
static const double FLAT_SHARE = 0.8; /* of its cells, which are level with the middle one */
static const double RISE = 0.08;      /* of the subject's height, above which a cell is not ground */

typedef struct survey {
    dvec3 centre; /* of the square that is seen, at the camera's height */
    double side;
    float depths[CELLS], sorted[CELLS];
    dvec3 points[CELLS + 2 * SIDE + 1]; /* on the subject, and under it */
    size_t point_count;
} survey;

static brume_status look_down(survey *map, brume_up up, brume_context *context, const brume_scene *scene,
                              brume_error *error) {
    brume_view view = brume_view_defaults();
    view.samples = 1;
    view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    view.camera.ortho_height = map->side;
    dvec3_store(view.camera.position, to_world(up, map->centre));
    dvec3_store(view.camera.look_at, to_world(up, dvec3_sub(map->centre, (dvec3){0, map->side, 0})));
    dvec3_store(view.camera.up, to_world(up, (dvec3){0, 0, -1}));
    brume_target target = brume_target_defaults();
    target.depth = brume_image_packed(map->depths, SIDE, SIDE, BRUME_FORMAT_FLOAT);
    return brume_render(context, scene, &view, &target, error);
}

static int compare_depths(const void *left, const void *right) {
    const float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

/* The height of the ground, or NaN if there is none. */
static double find_level(survey *map, double top) {
    size_t count = 0;
    for (size_t i = 0; i < CELLS; i++)
        if (isfinite(map->depths[i]))
            map->sorted[count++] = map->depths[i];
    if (count < CELLS / 4)
        return NAN;
    qsort(map->sorted, count, sizeof *map->sorted, compare_depths);
    const size_t outliers = (size_t)((1 - FLAT_SHARE) * (double)count);
    const double level = map->centre.y - map->sorted[count / 2];
    /* What rises takes up most of the room for outliers. */
    const double spread = map->sorted[count - 1 - outliers / 8] - map->sorted[outliers];
    return spread < RISE * (top - level) ? level : NAN;
}

static void gather_points(survey *map, double level, dvec3 peak) {
    const double cell = map->side / SIDE, threshold = level + RISE * (peak.y - level);
    map->points[0] = peak; /* a mast may be too thin for any cell */
    map->point_count = 1;
    for (int row = 0; row < SIDE; row++) {
        const size_t first = map->point_count;
        for (int column = 0; column < SIDE; column++) {
            const dvec3 point = dvec3_add(map->centre, (dvec3){(column + 0.5 - SIDE / 2.0) * cell,
                                                               -map->depths[row * SIDE + column],
                                                               (row + 0.5 - SIDE / 2.0) * cell});
            if (point.y > threshold)
                map->points[map->point_count++] = point;
        }
        if (map->point_count == first)
            continue;
        const dvec3 ends[] = {map->points[first], map->points[map->point_count - 1]};
        for (size_t i = 0; i < 2; i++)
            map->points[map->point_count++] = (dvec3){ends[i].x, level, ends[i].z};
    }
}

/* Moves the square around the points, with a margin for what fell between cells. */
static void close_in(survey *map) {
    dvec3 low, high;
    bound_points(map->points, map->point_count, &low, &high);
    map->centre = (dvec3){(low.x + high.x) / 2, map->centre.y, (low.z + high.z) / 2};
    map->side = MAX(high.x - low.x, high.z - low.z) + 6 * map->side / SIDE;
}

static brume_status survey_scene(survey *map, subject *shown, brume_context *context,
                                 const brume_scene *scene, brume_error *error) {
    dvec3 peak = shown->outline.items[0];
    for (size_t i = 1; i < shown->outline.count; i++)
        peak = shown->outline.items[i].y > peak.y ? shown->outline.items[i] : peak;
    const dvec3 size = dvec3_sub(shown->high, shown->low);
    map->centre = dvec3_add(shown->low, (dvec3){size.x / 2, 2 * size.y, size.z / 2});
    map->side = MAX(size.x, size.z);
    TRY(look_down(map, shown->up, context, scene, error));
    const double level = find_level(map, peak.y);
    if (isnan(level))
        return BRUME_OK;
    for (int surveys = 1;; surveys++) {
        const double side = map->side;
        gather_points(map, level, peak);
        close_in(map);
        if (map->side > side / 2 || surveys == MAX_SURVEYS)
            break;
        TRY(look_down(map, shown->up, context, scene, error));
    }
    if (map->point_count == 1 ||
        WIDE * map->side > MIN(size.x, size.z) + 6 * WIDE * MAX(size.x, size.z) / SIDE)
        return BRUME_OK;
    return subject_replace(shown, map->points, map->point_count, error);
}

brume_status subject_leave_ground(subject *shown, brume_context *context, const brume_scene *scene,
                                  brume_error *error) {
    const dvec3 size = dvec3_sub(shown->high, shown->low);
    if (WIDE * size.y > MIN(size.x, size.z) || size.y < 1e-7 * MAX(size.x, size.z) || size.y < 1e-9)
        return BRUME_OK;
    survey *map = malloc(sizeof *map);
    const brume_status status = map ? survey_scene(map, shown, context, scene, error) : FAIL_MEMORY(error);
    free(map);
    return status;
}
