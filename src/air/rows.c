#include "air/rows.h"

#include "core/numeric.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATCH_ROWS = 16,
    PATCH_CELLS = CHUNK_CELLS,
    MOST_ROWS = 4096,
    ROW_PIXELS = 4, /* between rows, where they are farthest apart in the picture */
};

/* Rows and texels are never coarser than this angle, whatever the picture's size: 10 cm at 40 m. Coarser ones
 * would reach through walls. */
#define COARSEST (1.0 / 400)

typedef enum patch_state {
    PATCH_MISSING,
    PATCH_BEING_FILLED,
    PATCH_READY,
    PATCH_FAILED
} patch_state;

typedef struct row_patch {
    atomic_int state;
    float least_key, greatest_key;
} row_patch;

void shadow_rows_release(shadow_rows *s) {
    free(s->keys.items);
    free(s->cells.items);
    free(s->patches.items);
}

static double diamond_angle(double x, double y) {
    return copysign(1 - x / MAX(fabs(x) + fabs(y), 1e-300), y);
}

/* The unit vector at such an angle. */
static dvec3 from_diamond_angle(double angle) {
    const double x = 1 - fabs(angle);
    return dvec3_normalize((dvec3){x, copysign(1 - fabs(x), angle), 0});
}

/* Spreads rows over the planes that cross the picture. Returns the most that a ray moves from the axis in a
 * metre. `apex` is on the axis, for an orthographic camera. */
static double fit_rows(epipolar_rows *rows, const camera_frame *camera, dvec3 axis, dvec3 apex,
                       double spacing) {
    dvec3 corners[4], middle = {0};
    for (int i = 0; i < 4; i++) {
        const double x = ((i & 1 ? camera->width + ROW_PIXELS * 4 : 0) - camera->center_x) / camera->focal_x;
        const double y = ((i & 2 ? camera->height + ROW_PIXELS * 4 : 0) - camera->center_y) / camera->focal_y;
        const dvec3 side = dvec3_add(dvec3_scale(camera->right, x), dvec3_scale(camera->down, y));
        corners[i] =
            camera->orthographic ? dvec3_sub(side, apex) : dvec3_normalize(dvec3_add(side, camera->forward));
        middle = dvec3_add(middle, corners[i]);
    }
    dvec3 second = dvec3_cross(axis, middle);
    if (dvec3_length(second) <= 1e-6 * dvec3_length(middle))
        second = dvec3_cross(axis, fabs(axis.x) < 0.5 ? (dvec3){1, 0, 0} : (dvec3){0, 1, 0});
    second = dvec3_normalize(second);
    const dvec3 first = dvec3_cross(second, axis);

    double low = 0, high = 0, widest = 0;
    int toward = 0;
    for (int i = 0; i < 4; i++) {
        const double x = dvec3_dot(corners[i], first), y = dvec3_dot(corners[i], second);
        low = MIN(low, diamond_angle(x, y));
        high = MAX(high, diamond_angle(x, y));
        widest = MAX(widest, sqrt(x * x + y * y));
        toward += dvec3_dot(corners[i], axis) > 0;
    }
    if (high - low >= 2) { /* the axis is in the picture */
        low = -2;
        high = 2;
    }
    if (toward % 4 && !camera->orthographic)
        widest = 1;
    const double wanted = (high - low) * (PI / 2) * widest / spacing;
    rows->row_count = ((int32_t)MIN(wanted, MOST_ROWS - 1) / PATCH_ROWS + 1) * PATCH_ROWS;
    rows->first_angle = (float)low;
    rows->rows_per_angle = (float)((rows->row_count - 1) / MAX(high - low, 1e-9));
    dvec3_store_floats(rows->axes[0], first);
    dvec3_store_floats(rows->axes[1], second);
    dvec3_store_floats(rows->axes[2], axis);
    return widest;
}

static bool make_room(shadow_rows *s, int32_t cell_count) {
    const size_t keys = (size_t)s->rows.row_count * (size_t)cell_count,
                 patches = keys / PATCH_ROWS / PATCH_CELLS;
    if (!LIST_RESERVE(&s->keys, keys) || !LIST_RESERVE(&s->cells, 3 * (size_t)cell_count) ||
        !LIST_RESERVE(&s->patches, patches))
        return false;
    s->rows.cell_count = cell_count;
    s->rows.keys = s->keys.items;
    for (size_t i = 0; i < patches; i++)
        atomic_init(&s->patches.items[i].state, PATCH_MISSING);
    return true;
}

static double row_spacing(const camera_frame *camera) {
    const double pixels = ROW_PIXELS / MAX(camera->focal_x, camera->focal_y);
    return camera->orthographic ? pixels / 2 : MIN(pixels, COARSEST);
}

bool shadow_rows_start_sun(shadow_rows *s, size_t light, dvec3 to_light, const shadow_map *map,
                           const camera_frame *camera, const air_slices *slices) {
    const double spacing = row_spacing(camera),
                 widest = fit_rows(&s->rows, camera, to_light, (dvec3){0}, spacing);
    affine axes = {0};
    for (int k = 0; k < 3; k++)
        dvec3_store(axes.rows[k], dvec3_from_floats(s->rows.axes[k]));
    const box casters = shadow_caster_bounds(map, &axes);
    const dvec3 reach =
        box_is_empty(casters) ? (dvec3){0} : dvec3_add(dvec3_abs(box_center(casters)), box_extent(casters));

    /* Finer texels than this would draw pages for air that holds no light to speak of. */
    const double finest = MIN(slices->knee / 4, 1.0 / 32), nearest = finest * widest / 4;
    const double octaves =
        natural_log(MAX(sqrt(reach.x * reach.x + reach.y * reach.y) / nearest, 1)) / natural_log(2);
    if (!make_room(s, ((int32_t)MIN(octaves, MOST_CHUNKS + 8) + 3) * PATCH_CELLS))
        return false;
    s->light = light;
    s->directional = true;
    s->margin = (float)(4 * spacing / widest);
    s->rows.cell_offset =
        (float)(PATCH_CELLS * (1 + natural_log(slices->knee / nearest) / natural_log(2)) - SLICE_CELLS + 0.5);
    const ptrdiff_t count = s->rows.cell_count;
    float *along = s->cells.items, *away = along + count, *texels = away + count;
    for (ptrdiff_t i = 0; i < count; i++) {
        away[i] = i < PATCH_CELLS                  ? 1e-15F
                  : i < 2 * (ptrdiff_t)PATCH_CELLS ? (float)(nearest * power(2, (double)i / PATCH_CELLS - 1))
                                                   : away[i - PATCH_CELLS] * 2;
        along[i] = 0;
        texels[i] = (float)MAX(away[i] / widest * spacing * 1.4, finest);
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
    s->light = light;
    s->directional = false;
    s->orthographic = camera->orthographic;
    s->distance = (float)distance;
    s->texel = 0x1p-8F;
    dvec3_store_floats(s->rows.position, position);
    for (int i = 0; i < LAMP_CELLS; i++) {
        const dvec3 direction = from_diamond_angle(i * 2.0 / (LAMP_CELLS - 1));
        s->cells.items[i] = (float)-direction.x;
        s->cells.items[LAMP_CELLS + i] = (float)MAX(direction.y, 1e-12);
        s->cells.items[2 * LAMP_CELLS + i] = s->texel;
    }
    return true;
}

typedef struct probe_batch {
    alignas(CACHE_LINE) float position[3][SHADOW_BATCH];
    float texel[SHADOW_BATCH], found[SHADOW_BATCH];
} probe_batch;

static void place_probes(const shadow_rows *s, int32_t row, int32_t cell, probe_batch *batch, ptrdiff_t at) {
    const epipolar_rows *rows = &s->rows;
    const float *restrict along = s->cells.items + cell, *restrict away = along + rows->cell_count;
    const dvec3 turn = from_diamond_angle(rows->first_angle + row / (double)rows->rows_per_angle);
    const float scale =
        s->directional ? 1 : MAX(s->distance, 1); /* far enough out to keep the direction's digits */
    for (int k = 0; k < 3; k++) {
        const float origin = s->directional ? 0 : rows->position[k], axis = rows->axes[2][k] * scale;
        const float outward = (float)(rows->axes[0][k] * turn.x + rows->axes[1][k] * turn.y) * scale;
        for (int i = 0; i < PATCH_CELLS; i++)
            batch->position[k][at + i] = origin + axis * along[i] + outward * away[i];
    }
    memcpy(batch->texel + at, away + rows->cell_count, PATCH_CELLS * sizeof(float));
}

static void make_keys(const shadow_rows *s, int32_t cell, const float *restrict found, float *restrict keys) {
    const float *restrict along = s->cells.items + cell, *restrict away = along + s->rows.cell_count;
    /* A lamp's occluders are moved a little toward it, so that no light shows just behind a thin one. */
    const float shrink = 1 - s->texel, distance = s->distance / shrink;
    if (s->directional)
        for (int i = 0; i < PATCH_CELLS; i++)
            keys[i] = found[i] / away[i];
    else if (s->orthographic)
        for (int i = 0; i < PATCH_CELLS; i++)
            keys[i] = -found[i] * shrink * away[i];
    else
        for (int i = 0; i < PATCH_CELLS; i++)
            keys[i] = (distance / found[i] + along[i]) / away[i];
}

static bool fill_patch(shadow_rows *s, shadow_reader *reader, int32_t first_row, int32_t cell,
                       row_patch *patch) {
    const bool past_casters = s->directional && cell + PATCH_CELLS == s->rows.cell_count;
    const int rows_at_once = SHADOW_BATCH / PATCH_CELLS;
    probe_batch batch;
    const shadow_probes probes = {
        {batch.position[0], batch.position[1], batch.position[2]}, batch.texel, SHADOW_BATCH};
    float least[PATCH_CELLS], greatest[PATCH_CELLS];
    for (int i = 0; i < PATCH_CELLS; i++)
        least[i] = -(greatest[i] = -INFINITY);
    for (int i = 0; i < SHADOW_BATCH && past_casters; i++)
        batch.found[i] = -INFINITY;
    for (int32_t row = first_row; row < first_row + PATCH_ROWS; row += rows_at_once) {
        for (int i = 0; i < rows_at_once && !past_casters; i++)
            place_probes(s, row + i, cell, &batch, (ptrdiff_t)i * PATCH_CELLS);
        if (!past_casters && !shadow_find_occluders(reader, s->light, &probes, batch.found))
            return false;
        for (ptrdiff_t i = 0; i < rows_at_once; i++) {
            float *keys = s->keys.items + (row + i) * s->rows.cell_count + cell;
            make_keys(s, cell, batch.found + i * PATCH_CELLS, keys);
            for (int k = 0; k < PATCH_CELLS; k++) {
                least[k] = MIN(keys[k], least[k]);
                greatest[k] = MAX(keys[k], greatest[k]);
            }
        }
    }
    patch->least_key = INFINITY;
    patch->greatest_key = -INFINITY;
    for (int i = 0; i < PATCH_CELLS; i++) {
        patch->least_key = MIN(least[i], patch->least_key);
        patch->greatest_key = MAX(greatest[i], patch->greatest_key);
    }
    return true;
}

/* Fills the patches that no one else has started, and only then waits for those that someone has. */
bool shadow_rows_need(shadow_rows *s, shadow_reader *reader, epipolar_range *range) {
    const int32_t across = s->rows.cell_count / PATCH_CELLS;
    range->least_key = INFINITY;
    range->greatest_key = -INFINITY;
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
                range->least_key = MIN(patch->least_key, range->least_key);
                range->greatest_key = MAX(patch->greatest_key, range->greatest_key);
            }
        }
        if (waiting)
            sched_yield();
    }
    return true;
}
