/* A tile's table of kernels/air/froxels.h, and the shadows of directional lights in it. */
#include "air/state.h"
#include "core/numeric.h"

#include <stdlib.h>

void air_tile_start_table(air_tile *tile, int32_t x, int32_t y, const air_slices *slices) {
    const air_stage *stage = tile->stage;
    froxels *table = &tile->table;
    table->air = &stage->air;
    table->slices = slices;
    table->is_needed = medium_is_shaped(&stage->air) || stage->column_count > 0;
    table->left = x;
    table->top = y;
    table->width = MIN(stage->camera.width - x, TILE_SIZE);
    table->height = MIN(stage->camera.height - y, TILE_SIZE);
    table->marched = table->step_count = 0;
    table->bodies = 0;
    for (body_set left = stage->air.all_bodies; left; left &= left - 1)
        if (view_bounds_touch_tile(&stage->body_bounds[__builtin_ctzll(left)], x, y))
            table->bodies |= left & -left;
    tile->open = true;
}

static float brightness_of(const air_tile *tile, const air_sun *sun) {
    const medium *air = &tile->stage->air;
    if (sun->dims_haze)
        return 1;
    const pixel_rays *view = &air->rays;
    const float x = (float)(tile->table.left + tile->table.width / 2.0) - view->center_x,
                y = (float)(tile->table.top + tile->table.height / 2.0) - view->center_y;
    dvec3 ray = dvec3_from_floats(view->forward);
    if (!view->orthographic)
        ray = dvec3_add(ray, dvec3_add(dvec3_scale(dvec3_from_floats(view->per_x), x),
                                       dvec3_scale(dvec3_from_floats(view->per_y), y)));
    return (float)CLAMP(
        air_sun_brightness(sun, air, dvec3_dot(dvec3_normalize(ray), dvec3_from_floats(sun->direction))),
        1e-15, 1e15);
}

static void place_sparse_rays(froxels *table, int count) {
    sparse_rays *rays = &table->sparse;
    const int side = table->side / 2 + 1;
    for (int i = 0; i < SPARSE_RAYS; i++) {
        rays->x[i] = table->x[0] + (float)(i % side << (table->shift + 1));
        rays->y[i] =
            table->y[0] + (float)(MIN(i / side, TILE_SIZE >> (table->shift + 1)) << (table->shift + 1));
    }
    for (int i = 0; i < table->ray_count; i++) {
        const int column = MIN(i, count - 1) % table->side, row = MIN(i, count - 1) / table->side;
        if (i % 16 == 0)
            rays->first[i / 16] = row / 2 * side;
        for (int k = 0; k < 2; k++)
            rays->beside[k][i] = (row + k) / 2 * side + (column + k) / 2 - rays->first[i / 16];
    }
}

/* Only as far as the image reaches. The padding repeats the last ray. */
static void place_rays(air_tile *tile) {
    const air_stage *stage = tile->stage;
    froxels *table = &tile->table;
    const int shift = stage->lattice_shift, side = ((tile->table.width - 1) >> shift) + 2;
    const int count = side * (((tile->table.height - 1) >> shift) + 2);
    table->shift = shift;
    table->side = side;
    table->ray_count = padded_count(count);
    for (int i = 0; i < table->ray_count; i++) {
        table->x[i] = (float)(table->left + (MIN(i, count - 1) % side << shift)) + 0.5F;
        table->y[i] = (float)(table->top + (MIN(i, count - 1) / side << shift)) + 0.5F;
    }
    if (shift > FINEST_LATTICE && medium_is_shaped(&stage->air))
        place_sparse_rays(table, count);
}

static void clear_sums(float (*sums)[LATTICE_RAYS], int planes, int ray_count) {
    for (int i = 0; i < planes; i++)
        memset(sums[i], 0, (size_t)ray_count * sizeof **sums);
}

static bool start_march(air_tile *tile) {
    const air_stage *stage = tile->stage;
    froxels *table = &tile->table;
    if (!tile->is_close_up)
        place_rays(tile);
    const int channels = stage->air.channels;
    const size_t sheet = (size_t)table->slices->count * (size_t)table->ray_count;
    froxel_sums *next = scratch_reserve(
        &tile->sheets, sheet * (size_t)(channels * (stage->column_count + stage->air.colored)), sizeof *next);
    table->room = scratch_reserve(&tile->room, MARCH_ROOM, 1);
    if (!next || !table->room)
        return false;
    for (int c = 0; c < channels && stage->air.colored; c++, next += sheet)
        table->colors[c] = next;
    clear_sums(&table->tau, 1, table->ray_count);
    clear_sums(&table->smooth, 1, table->ray_count);
    clear_sums(table->opacity, channels, table->ray_count);
    clear_sums(table->colored, channels, table->ray_count);
    table->lights = tile->columns;
    table->light_count = stage->column_count;
    float brightness = 1e-20F;
    for (const air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++) {
        if (sun->column < 0)
            continue;
        froxel_light *column = &tile->columns[sun->column];
        column->direction = sun->direction;
        column->next_row = tile->aims[sun->column].next_row;
        column->dimmed = stage->air.shadowing > 0 && !sun->dims_haze;
        column->clear = 0;
        clear_sums(column->sums, channels, table->ray_count);
        for (int c = 0; c < channels; c++, next += sheet)
            column->sheets[c] = (void *)next;
        brightness += tile->brightness[sun->column] = brightness_of(tile, sun);
        tile->lattices[sun->column] =
            (ray_list){table->x, table->y, table->ray_count, &tile->aims[sun->column], NOT_AIMED};
    }
    /* A shaped fog's own depth comes from the table too, and may hide something very bright. */
    table->negligible = medium_is_shaped(&stage->air) ? 1e-6F : MIN(stage->white / 8192 / brightness, 1e-2F);
    return true;
}

/* Parallel rays have no rows in common, so each asks the shadow map for itself. */
static bool probe_run(air_tile *tile, const air_sun *sun, const ray_list *rays, int run, bool strict,
                      uint32_t lit[2][LATTICE_RAYS]) {
    const air_stage *stage = tile->stage;
    const pixel_rays *view = &stage->air.rays;
    const air_slices *slices = tile->table.slices;
    const int at_once = SHADOW_BATCH / RUN_CELLS;
    const float coarse = (float)(1.5 / stage->camera.focal_y), margin = strict ? 4 * coarse : 0;
    const bool refined = slices->chunks[run / CHUNK_RUNS].grade > 0;
    const float texel = refined ? coarse / 2 : coarse;
    alignas(CACHE_LINE) float position[3][SHADOW_BATCH], texels[SHADOW_BATCH], found[SHADOW_BATCH],
        depth[RUN_CELLS];
    for (int i = 0; i < SHADOW_BATCH; i++) {
        const float *slice =
            slices->depth + MIN(run * RUN_SLICES + i % RUN_CELLS / SLICE_CELLS, slices->count - 2);
        depth[i % RUN_CELLS] =
            slice[0] + (slice[1] - slice[0]) * (((float)(i % SLICE_CELLS) + 0.5F) / SLICE_CELLS);
        texels[i] = MAX(texel, (slice[1] - slice[0]) / (4 * SLICE_CELLS));
    }
    for (int first = 0; first < rays->count; first += at_once) {
        const int count = MIN(rays->count - first, at_once);
        for (int k = 0; k < 3; k++) {
            for (int ray = 0; ray < count; ray++) {
                const float origin = view->per_x[k] * (rays->x[first + ray] - view->center_x) +
                                     view->per_y[k] * (rays->y[first + ray] - view->center_y);
                for (int i = 0; i < RUN_CELLS; i++)
                    position[k][ray * RUN_CELLS + i] = origin + view->forward[k] * depth[i];
            }
        }
        const shadow_probes probes = {{position[0], position[1], position[2]}, texels, count * RUN_CELLS};
        if (!shadow_find_occluders(&tile->reader, sun->shadow_light, &probes, found))
            return false;
        for (int i = 0; i < count * RUN_CELLS; i++)
            found[i] -= position[0][i] * sun->direction[0] + position[1][i] * sun->direction[1] +
                        position[2][i] * sun->direction[2] - margin;
        stage->kernels->epipolar->negatives(found, count, lit[0] + first);
    }
    memcpy(lit[1], lit[0], (size_t)rays->count * sizeof lit[0][0]);
    return true;
}

static void fill_cells(lit_cells lit, cell_runs runs, int count, bool value) {
    for (int run = 0; run < runs.count; run++)
        for (int row = 0; row < 2; row++)
            memset(lit[run][row], value ? 0xff : 0, (size_t)count * sizeof lit[run][row][0]);
}

static bool compare_with_rows(air_tile *tile, shadow_rows *rows, const ray_list *rays, cell_runs runs,
                              bool strict, lit_cells lit) {
    const epipolar_range *own = &rays->aims->range;
    const int32_t first = runs.first * RUN_CELLS, cells = runs.count * RUN_CELLS,
                  last = rows->rows.cell_count - cells;
    const int32_t near_cells = SLICE_CELLS << rays->grade; /* before the knee, with the eye's own shadow */
    epipolar_range range = *own, axis = {.first_row = own->first_row, .last_row = own->first_row};
    range.first_cell = CLAMP(own->first_cell + first, 0, last);
    range.last_cell = CLAMP(own->last_cell + first, 0, last) + cells - 1;
    if (!shadow_rows_need(rows, &tile->reader, &range) ||
        (first < near_cells && !shadow_rows_need(rows, &tile->reader, &axis)))
        return false;
    const bool all_lit = own->least_code > range.greatest_code;
    if (all_lit || own->greatest_code <= range.least_code)
        fill_cells(lit, runs, rays->count, all_lit);
    else
        tile->stage->kernels->epipolar->compare(&rows->rows, rays->aims, runs, strict, lit);
    for (int run = 0; first + run * RUN_CELLS < near_cells && run < runs.count; run++) {
        const uint32_t near = near_cells < RUN_CELLS ? (1U << near_cells) - 1 : UINT32_MAX;
        for (int row = 0; row < 2; row++)
            for (int i = 0; i < rays->count; i++)
                lit[run][row][i] =
                    axis.greatest_code < 0 ? lit[run][row][i] | near : lit[run][row][i] & ~near;
    }
    return true;
}

/* Rows are numbered as if all the chunks had their grade. */
static bool find_in_rows(air_tile *tile, air_sun *sun, ray_list *rays, cell_runs runs, bool strict,
                         lit_cells lit) {
    const air_chunk chunk = tile->table.slices->chunks[runs.first / CHUNK_RUNS];
    shadow_rows *rows = &sun->rows[chunk.grade];
    if (rays->grade != chunk.grade)
        tile->stage->kernels->epipolar->aim(&rows->rows, &tile->stage->air, rays->x, rays->y, rays->count,
                                            rays->aims);
    rays->grade = chunk.grade;
    runs.first = ((chunk.coarse << chunk.grade) + chunk.part) * CHUNK_RUNS + runs.first % CHUNK_RUNS;
    return compare_with_rows(tile, rows, rays, runs, strict, lit);
}

bool air_tile_find_lit(air_tile *tile, air_sun *sun, ray_list *rays, cell_runs runs, bool strict,
                       lit_cells lit) {
    if (tile->table.slices->depth[(runs.first + runs.count) * RUN_SLICES] <= sun->lit_depth) {
        fill_cells(lit, runs, rays->count, true);
        return true;
    }
    if (!tile->stage->camera.orthographic)
        return find_in_rows(tile, sun, rays, runs, strict, lit);
    for (int run = 0; run < runs.count; run++)
        if (!probe_run(tile, sun, rays, runs.first + run, strict, lit[run]))
            return false;
    return true;
}

bool air_tile_march(air_tile *tile, float cell) {
    air_stage *stage = tile->stage;
    froxels *table = &tile->table;
    if (table->marched == 0 && !start_march(tile))
        return false;
    while (table->marched == 0 || (tile->open && table->marched < table->slices->count &&
                                   (float)(table->marched * SLICE_CELLS) <= cell)) {
        for (air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++) {
            if (sun->column < 0)
                continue;
            if (!air_tile_find_lit(tile, sun, &tile->lattices[sun->column],
                                   runs_of_chunk(table->marched / CHUNK_SLICES), false,
                                   tile->columns[sun->column].lit))
                return false;
        }
        const camera_frame *camera = &stage->camera;
        const double angle = (2 << table->shift) / MIN(camera->focal_x, camera->focal_y);
        softness soft = table->shift > FINEST_LATTICE && !camera->orthographic ? ALL_SOFT : NONE_SOFT;
        slice_plan plans[CHUNK_SLICES];
        int steps = 0;
        for (int i = 0, slice = table->marched; i < CHUNK_SLICES; i++, slice++) {
            plans[i] = slices_plan(table->slices, slice, &stage->air, table->bodies, stage->body_bounds);
            steps += plans[i].steps;
            const softness own = slices_softness(table->slices, slice, &stage->air, plans[i].bodies, angle);
            soft = MIN(own, soft);
        }
        if (medium_is_shaped(&stage->air) &&
            !LIST_RESERVE(&tile->depths, (size_t)(table->step_count + steps) * (size_t)table->ray_count))
            return false;
        table->depths = tile->depths.items;
        tile->open = stage->kernels->march->chunk(table, plans, soft);
    }
    return true;
}
