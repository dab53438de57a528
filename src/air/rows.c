#include "air/rows.h"

#include "air/slicing.h"
#include "core/numeric.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATCH_ROWS = SQUARE_SIDE,
    PATCH_CELLS = CHUNK_CELLS,
    MOST_ROWS = 4096,
    ROW_PIXELS = 6, /* between rows, where they are farthest apart in the picture */
};

_Static_assert((int)SQUARE_CELLS <= (int)SHADOW_BATCH, "a square is one query");

/* Rows and texels are never coarser than this angle, whatever the picture's size: 10 cm at 28 m. Coarser ones
 * would reach through walls. */
#define COARSEST (1.0 / 280)

typedef enum patch_state {
    PATCH_MISSING,
    PATCH_BEING_FILLED,
    PATCH_READY,
    PATCH_FAILED
} patch_state;

typedef struct row_patch {
    atomic_int state;
    int32_t least_code, greatest_code;
} row_patch;

void shadow_rows_release(shadow_rows *s) {
    free(s->codes.items);
    free(s->cell_planes.items);
    free(s->patches.items);
}

static double diamond_angle(double x, double y) {
    return copysign(1 - x / MAX(fabs(x) + fabs(y), 1e-300), y);
}

/* The unit vector at such an angle. */
static dvec3 from_diamond_angle(double angle) {
    angle -= angle > 2 ? 4 : 0;
    const double x = 1 - fabs(angle);
    return dvec3_normalize((dvec3){x, copysign(1 - fabs(x), angle), 0});
}

/* Of the two axes across `axis` that are fixed in the world, and their opposites, the nearest to a direction.
 */
static dvec3 fixed_axis_toward(dvec3 axis, dvec3 direction) {
    const dvec3 one =
        dvec3_normalize(dvec3_cross(axis, fabs(axis.y) < 0.99 ? (dvec3){0, 1, 0} : (dvec3){1, 0, 0}));
    const dvec3 other = dvec3_cross(axis, one);
    const dvec3 nearer = fabs(dvec3_dot(one, direction)) > fabs(dvec3_dot(other, direction)) ? one : other;
    return dvec3_scale(nearer, copysign(1, dvec3_dot(nearer, direction)));
}

/* Whether every ray rises toward the light. */
static bool faces_light(const camera_frame *camera, dvec3 to_light) {
    bool all = true;
    for (int i = 0; i < 4; i++)
        all &= dvec3_dot(dvec3_add(corner_side(camera, i), camera->forward), to_light) > 0;
    return all;
}

/* Spreads rows over the planes that cross the picture. Returns a bound on how far a ray moves from the axis
 * in a metre. `apex` is on the axis, for an orthographic camera. The rows stay where they are in the world as
 * the camera turns, or the shadows of leaves would crawl. */
static double fit_rows(epipolar_rows *rows, const camera_frame *camera, dvec3 axis, dvec3 apex,
                       double spacing) {
    dvec3 corners[4], middle = {0};
    for (int i = 0; i < 4; i++) {
        const dvec3 side = corner_side(camera, i);
        corners[i] =
            camera->orthographic ? dvec3_sub(side, apex) : dvec3_normalize(dvec3_add(side, camera->forward));
        middle = dvec3_add(middle, corners[i]);
    }
    const dvec3 first = fixed_axis_toward(axis, middle), second = dvec3_cross(axis, first);
    double low = 2, high = -2, widest = 1e-30;
    int toward = 0;
    for (int i = 0; i < 4; i++) {
        const double x = dvec3_dot(corners[i], first), y = dvec3_dot(corners[i], second);
        low = MIN(low, diamond_angle(x, y));
        high = MAX(high, diamond_angle(x, y));
        widest = MAX(widest, sqrt(x * x + y * y));
        toward += dvec3_dot(corners[i], axis) > 0;
    }
    if (high - low >= 2) { /* the axis is in the picture, or near it */
        low = -2;
        high = 2;
    }
    widest = toward % 4 && !camera->orthographic ? 1 : power(2, ceil(4 * natural_log(widest) / LN_2) / 4);
    double per_angle = ceil(PI / 2 * widest / spacing);
    while ((high - low) * per_angle > MOST_ROWS - 3)
        per_angle = ceil(per_angle / 2);
    low = floor(low * per_angle) / per_angle;
    rows->row_count = (((int32_t)((high - low) * per_angle) + 1) / PATCH_ROWS + 1) * PATCH_ROWS;
    rows->first_angle = (float)low;
    rows->rows_per_angle = (float)per_angle;
    dvec3_store_floats(rows->axes[0], first);
    dvec3_store_floats(rows->axes[1], second);
    dvec3_store_floats(rows->axes[2], axis);
    return widest;
}

static bool make_room(shadow_rows *s, int32_t cell_count) {
    const size_t keys = (size_t)s->rows.row_count * (size_t)cell_count,
                 patches = keys / PATCH_ROWS / PATCH_CELLS;
    if (!LIST_RESERVE(&s->codes, keys) || !LIST_RESERVE(&s->cell_planes, 5 * (size_t)cell_count) ||
        !LIST_RESERVE(&s->patches, patches))
        return false;
    s->rows.cell_count = cell_count;
    s->rows.codes = s->codes.items;
    float *planes = s->cell_planes.items;
    const ptrdiff_t n = cell_count;
    s->cells = (row_cells){planes, planes + n, planes + 2 * n, planes + 3 * n, planes + 4 * n, false};
    for (size_t i = 0; i < patches; i++)
        atomic_init(&s->patches.items[i].state, PATCH_MISSING);
    return true;
}

static double row_spacing(const camera_frame *camera) {
    const double pixels = ROW_PIXELS / MAX(camera->focal_x, camera->focal_y);
    return camera->orthographic ? pixels / 3 : MIN(pixels, COARSEST);
}

bool shadow_rows_start_sun(shadow_rows *s, size_t light, dvec3 to_light, double clearance,
                           const shadow_map *map, const camera_frame *camera, double knee, int grade) {
    const int32_t per_octave = CHUNK_CELLS << grade;
    /* Finer cells get rows up to four times as close, which is all that the pixels can use. */
    const double spacing = row_spacing(camera) / (1 << MIN(grade, 2)),
                 widest = fit_rows(&s->rows, camera, to_light, (dvec3){0}, spacing);
    affine axes = {0};
    for (int k = 0; k < 3; k++)
        dvec3_store(axes.rows[k], dvec3_from_floats(s->rows.axes[k]));
    const box casters = shadow_caster_bounds(map, &axes);
    const dvec3 reach =
        box_is_empty(casters) ? (dvec3){0} : dvec3_add(dvec3_abs(box_center(casters)), box_extent(casters));

    /* Finer texels than this would draw pages for air that holds no light to speak of, unless it has asked
     * for a finer grade. */
    const double finest = MIN(knee / 4, 1.0 / 32), nearest = finest * widest / 4;
    const double octaves = natural_log(MAX(sqrt(reach.x * reach.x + reach.y * reach.y) / nearest, 1)) / LN_2;
    if (!make_room(s, ((int32_t)MIN(octaves, COARSE_CHUNKS + 8) + 1) * per_octave + 2 * PATCH_CELLS))
        return false;
    s->light = light;
    s->directional = true;
    s->rows.margin = (float)(4 * row_spacing(camera) / widest);
    s->rows.key_scale = 1;
    s->open_radius = faces_light(camera, to_light) ? (float)(clearance - 4 * finest) : 0;
    s->rows.cells_per_octave = (float)per_octave;
    s->rows.cell_offset =
        (float)(PATCH_CELLS + per_octave * natural_log(knee / nearest) / LN_2 - (SLICE_CELLS << grade) + 0.5);
    s->origin[0] = s->origin[1] = s->origin[2] = 0;
    s->reach = 1;
    const row_cells *cells = &s->cells;
    for (int i = 0; i < s->rows.cell_count; i++) {
        cells->away[i] = i < PATCH_CELLS ? 1e-15F
                         : i < PATCH_CELLS + per_octave
                             ? (float)(nearest * power(2, (double)(i - PATCH_CELLS) / per_octave))
                             : cells->away[i - per_octave] * 2;
        cells->along[i] = cells->bias[i] = 0;
        /* Far away, where no wall would hold the light back anyway, fewer pages will do. */
        const double texel = cells->away[i] / widest * row_spacing(camera);
        const bool far = texel > 0.25, halved = grade >= (far ? 2 : 1);
        cells->texel[i] =
            (float)MAX(texel * (far ? 1.5 : 1) / (halved ? 2 : 1), finest / (grade > 0 ? 2 : 1));
        cells->scale[i] = 1 / cells->away[i];
    }
    return true;
}

bool shadow_rows_start_lamp(shadow_rows *s, size_t light, dvec3 position, const camera_frame *camera) {
    const double distance = dvec3_length(position);
    const dvec3 axis =
        camera->orthographic || distance == 0 ? camera->forward : dvec3_scale(position, 1 / distance);
    fit_rows(&s->rows, camera, axis, position, row_spacing(camera));
    if (!make_room(s, LAMP_CELLS))
        return false;
    s->rows.key_scale = camera->orthographic ? (float)(camera->focal_y / TILE_SIZE) : 1;
    s->light = light;
    s->directional = false;
    s->reach = (float)MAX(distance, 1); /* far enough out to keep a direction's digits */
    dvec3_store_floats(s->origin, position);
    dvec3_store_floats(s->rows.position, position);

    /* Occluders are moved a little toward the lamp, so that no light shows just behind a thin one. */
    const double texel = 0x1p-8, shrink = 1 - texel;
    row_cells *cells = &s->cells;
    cells->inverse = !camera->orthographic;
    for (int i = 0; i < LAMP_CELLS; i++) {
        const dvec3 direction = from_diamond_angle(i * 2.0 / (LAMP_CELLS - 1));
        const double along = -direction.x, away = MAX(direction.y, 1e-12);
        cells->along[i] = (float)along;
        cells->away[i] = (float)away;
        cells->texel[i] = (float)texel;
        cells->scale[i] = (float)(camera->orthographic ? -shrink * away : distance / shrink / away);
        cells->bias[i] = (float)(camera->orthographic ? 0 : along / away);
    }
    return true;
}

static void open_fan(const shadow_rows *s, int32_t first_row, row_fan *fan) {
    const epipolar_rows *rows = &s->rows;
    for (int k = 0; k < 3; k++) {
        fan->origin[k] = s->origin[k];
        fan->axis[k] = rows->axes[2][k] * s->reach;
    }
    for (int i = 0; i < PATCH_ROWS; i++) {
        const dvec3 turn =
            from_diamond_angle(rows->first_angle + (first_row + i) / (double)rows->rows_per_angle);
        for (int k = 0; k < 3; k++)
            fan->outward[k][i] = (float)(rows->axes[0][k] * turn.x + rows->axes[1][k] * turn.y) * s->reach;
        fan->least[i] = -(fan->greatest[i] = OPEN_CELL);
    }
}

static bool is_open(const shadow_rows *s, int32_t cell) {
    return s->directional && (cell + PATCH_CELLS == s->rows.cell_count ||
                              s->cells.away[cell + PATCH_CELLS - 1] < s->open_radius);
}

static void open_patch(shadow_rows *s, int32_t first_row, int32_t cell, row_patch *patch) {
    for (ptrdiff_t row = first_row; row < first_row + PATCH_ROWS; row++)
        for (int i = 0; i < PATCH_CELLS; i++)
            s->codes.items[row * s->rows.cell_count + cell + i] = OPEN_CELL;
    patch->least_code = patch->greatest_code = OPEN_CELL;
}

static bool fill_patch(shadow_rows *s, shadow_reader *reader, int32_t first_row, int32_t cell,
                       row_patch *patch) {
    if (is_open(s, cell)) {
        open_patch(s, first_row, cell, patch);
        return true;
    }
    const epipolar_kernels *kernels = reader->map->kernels->epipolar;
    row_fan fan;
    square_probes square;
    const shadow_probes probes = {
        {square.position[0], square.position[1], square.position[2]}, square.texel, SQUARE_CELLS};
    int16_t *codes = s->codes.items + (ptrdiff_t)first_row * s->rows.cell_count;
    open_fan(s, first_row, &fan);
    for (int32_t first = cell; first < cell + PATCH_CELLS; first += SQUARE_SIDE) {
        kernels->place(&s->cells, first, &fan, &square);
        if (!shadow_find_occluders(reader, s->light, &probes, square.occluders))
            return false;
        kernels->make_codes(&s->rows, &s->cells, first, &square, codes + first, &fan);
    }
    patch->least_code = -(patch->greatest_code = OPEN_CELL);
    for (int i = 0; i < PATCH_ROWS; i++) {
        patch->least_code = MIN(fan.least[i], patch->least_code);
        patch->greatest_code = MAX(fan.greatest[i], patch->greatest_code);
    }
    return true;
}

/* Fills the patches that no one else has started, and only then waits for those that someone has. */
bool shadow_rows_need(shadow_rows *s, shadow_reader *reader, epipolar_range *range) {
    const int32_t across = s->rows.cell_count / PATCH_CELLS;
    range->least_code = -(range->greatest_code = OPEN_CELL);
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (int32_t y = range->first_row / PATCH_ROWS; y <= range->last_row / PATCH_ROWS; y++) {
            for (int32_t x = range->first_cell / PATCH_CELLS; x <= range->last_cell / PATCH_CELLS; x++) {
                row_patch *patch = &s->patches.items[y * across + x];
                int state = atomic_load(&patch->state);
                if (state == PATCH_MISSING &&
                    atomic_compare_exchange_strong(&patch->state, &state, PATCH_BEING_FILLED)) {
                    state = fill_patch(s, reader, y * PATCH_ROWS, x * PATCH_CELLS, patch) ? PATCH_READY
                                                                                          : PATCH_FAILED;
                    atomic_store(&patch->state, state);
                }
                if (state == PATCH_FAILED)
                    return false;
                waiting |= state == PATCH_BEING_FILLED;
                if (state != PATCH_READY)
                    continue;
                range->least_code = MIN(patch->least_code, range->least_code);
                range->greatest_code = MAX(patch->greatest_code, range->greatest_code);
            }
        }
        if (waiting)
            sched_yield();
    }
    return true;
}
