/* A tile's table of kernels/air/froxels.h, and the shadows of directional lights in it. */
#include "air/state.h"
#include "core/numeric.h"

#include <stdlib.h>

typedef uint32_t lit_cells[2][LATTICE_RAYS];

/* Rays through some pixels. `aims` is theirs in the light's rows. */
typedef struct ray_list {
    const float *x, *y;
    int count;
    const epipolar_rays *aims;
} ray_list;

static froxel_plane *take_planes(froxel_plane **next, int count) {
    froxel_plane *taken = *next;
    for (int i = 0; i < count; i++)
        memset(taken[i][0], 0, sizeof taken[i][0]);
    *next += count;
    return taken;
}

bool air_tile_start_table(air_tile *tile, int32_t x, int32_t y) {
    const air_stage *stage = tile->stage;
    froxels *table = &tile->table;
    const int channels = stage->air.channels;
    const size_t wanted = 2 + 2 * (size_t)channels * (1 + (size_t)stage->column_count);
    if (tile->plane_capacity < wanted) {
        free(tile->planes);
        tile->planes = allocate(wanted, sizeof *tile->planes);
        tile->plane_capacity = tile->planes ? wanted : 0;
    }
    table->air = &stage->air;
    table->slices = &stage->slices;
    table->left = x;
    table->top = y;
    table->marched = 0;
    table->bodies = 0;
    for (body_set left = stage->air.all_bodies; left; left &= left - 1)
        if (view_bounds_touch_tile(&stage->body_bounds[__builtin_ctzll(left)], x, y))
            table->bodies |= left & -left;
    tile->open = true;
    return tile->planes;
}

static void aim_rays(const air_stage *stage, const air_sun *sun, const float *x, const float *y, int count,
                     epipolar_rays *aims) {
    if (sun->shadows && !stage->camera.orthographic)
        stage->kernels->epipolar->aim(&sun->rows.rows, &stage->air, x, y, count, aims);
}

/* Only as far as the image reaches. The padding repeats the last ray. */
static void place_rays(air_tile *tile) {
    const air_stage *stage = tile->stage;
    froxels *table = &tile->table;
    const int shift = stage->lattice_shift, side = ((tile->width - 1) >> shift) + 2,
              channels = stage->air.channels;
    const int count = side * (((tile->height - 1) >> shift) + 2);
    table->shift = shift;
    table->side = side;
    table->ray_count = (count + 15) & -16;
    for (int i = 0; i < table->ray_count; i++) {
        table->x[i] = (float)(table->left + (MIN(i, count - 1) % side << shift)) + 0.5F;
        table->y[i] = (float)(table->top + (MIN(i, count - 1) / side << shift)) + 0.5F;
    }
    froxel_plane *next = tile->planes;
    table->depth = take_planes(&next, 1);
    table->smooth_depth = take_planes(&next, 1);
    table->opacity = take_planes(&next, channels);
    table->colored = take_planes(&next, channels);
    table->lights = tile->columns;
    table->light_count = stage->column_count;
    for (const air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++) {
        if (sun->column < 0)
            continue;
        froxel_light *column = &tile->columns[sun->column];
        column->direction = sun->direction;
        column->dimmed = stage->air.shadowing > 0 && !sun->dims_haze;
        column->sums = take_planes(&next, channels);
        column->cells = take_planes(&next, channels);
        aim_rays(stage, sun, table->x, table->y, table->ray_count, &tile->aims[sun->column]);
    }
}

/* Parallel rays have no rows in common, so each asks the shadow map for itself. */
static bool probe_cells(air_tile *tile, const air_sun *sun, const ray_list *rays, int chunk, bool strict,
                        lit_cells lit) {
    const air_stage *stage = tile->stage;
    const pixel_rays *view = &stage->air.rays;
    const float texel = (float)(3 / stage->camera.focal_y), margin = strict ? 4 * texel : 0;
    alignas(CACHE_LINE) float position[3][CHUNK_CELLS], texels[CHUNK_CELLS], found[CHUNK_CELLS],
        depth[CHUNK_CELLS];
    const shadow_probes probes = {{position[0], position[1], position[2]}, texels, CHUNK_CELLS};
    for (int i = 0; i < CHUNK_CELLS; i++) {
        const float *slice =
            stage->slices.depth + MIN(chunk * CHUNK_SLICES + i / SLICE_CELLS, stage->slices.count - 2);
        depth[i] = slice[0] + (slice[1] - slice[0]) * (((float)(i % SLICE_CELLS) + 0.5F) / SLICE_CELLS);
        texels[i] = MAX(texel, (slice[1] - slice[0]) / (4 * SLICE_CELLS));
    }
    for (int ray = 0; ray < rays->count; ray++) {
        for (int k = 0; k < 3; k++) {
            const float origin = view->per_x[k] * (rays->x[ray] - view->center_x) +
                                 view->per_y[k] * (rays->y[ray] - view->center_y);
            for (int i = 0; i < CHUNK_CELLS; i++)
                position[k][i] = origin + view->forward[k] * depth[i];
        }
        if (!shadow_find_occluders(&tile->reader, sun->shadow_light, &probes, found))
            return false;
        for (int i = 0; i < CHUNK_CELLS; i++)
            found[i] -= position[0][i] * sun->direction[0] + position[1][i] * sun->direction[1] +
                        position[2][i] * sun->direction[2] - margin;
        stage->kernels->epipolar->negatives(found, &lit[0][ray], &lit[1][ray]);
    }
    return true;
}

/* `strict` leaves out the cells that are so near a shadow that they may be in it. */
static bool find_lit(air_tile *tile, air_sun *sun, const ray_list *rays, int chunk, bool strict,
                     lit_cells lit) {
    if (!sun->shadows) {
        memset(lit, 0xff, sizeof(lit_cells));
        return true;
    }
    if (tile->stage->camera.orthographic)
        return probe_cells(tile, sun, rays, chunk, strict, lit);
    shadow_rows *rows = &sun->rows;
    const epipolar_range *own = &rays->aims->range;
    const int32_t last = rows->rows.cell_count - CHUNK_CELLS;
    const float margin = strict ? rows->margin : 0;
    epipolar_range range = *own, axis = {.first_row = own->first_row, .last_row = own->first_row};
    range.first_cell = CLAMP(own->first_cell + chunk * CHUNK_CELLS, 0, last);
    range.last_cell = CLAMP(own->last_cell + chunk * CHUNK_CELLS, 0, last) + CHUNK_CELLS - 1;
    if (!shadow_rows_need(rows, &tile->reader, &range) ||
        (chunk == 0 && !shadow_rows_need(rows, &tile->reader, &axis)))
        return false;
    if (own->least_key - margin > range.greatest_key || own->greatest_key - margin <= range.least_key)
        memset(lit, own->least_key - margin > range.greatest_key ? 0xff : 0, sizeof(lit_cells));
    else
        tile->stage->kernels->epipolar->compare(&rows->rows, rays->aims, chunk, margin, lit);
    for (int i = 0; i < rays->count && chunk == 0; i++) /* the first slice has the eye's own shadow */
        lit[0][i] = axis.greatest_key < 0 ? lit[0][i] | 0xff : lit[0][i] & ~0xffU;
    return true;
}

bool air_tile_march(air_tile *tile, float cell) {
    air_stage *stage = tile->stage;
    froxels *table = &tile->table;
    if (table->marched == 0)
        place_rays(tile);
    while (table->marched == 0 || (tile->open && table->marched < stage->slices.count &&
                                   (float)(table->marched * SLICE_CELLS) <= cell)) {
        for (air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++) {
            if (sun->column < 0)
                continue;
            const ray_list rays = {table->x, table->y, table->ray_count, &tile->aims[sun->column]};
            if (!find_lit(tile, sun, &rays, table->marched / CHUNK_SLICES, false,
                          tile->columns[sun->column].lit))
                return false;
        }
        slice_plan plans[CHUNK_SLICES];
        for (int i = 0; i < CHUNK_SLICES; i++)
            plans[i] = slices_plan(&stage->slices, table->marched + i, &stage->air, table->bodies,
                                   stage->body_bounds);
        tile->open = stage->kernels->march->chunk(table, plans);
    }
    return true;
}

/* A ray of the lattice may pass outside a wall that a pixel's ray stays inside. So where light borders on
 * none, each pixel asks whether its own ray meets any. */
static bool stop_leaks(air_tile *tile, air_sun *sun, const int32_t *pixels, int count) {
    halo_rays *room = &tile->rays;
    float deepest = 0;
    for (int i = 0; i < ((count + 15) & -16); i++) {
        const int32_t pixel = pixels[MIN(i, count - 1)];
        room->x[i] = (float)(tile->table.left + tile_x(pixel)) + 0.5F;
        room->y[i] = (float)(tile->table.top + tile_y(pixel)) + 0.5F;
        deepest = MAX(deepest, tile->pixels.cell[pixel]);
    }
    aim_rays(tile->stage, sun, room->x, room->y, count, &room->shadows);
    const ray_list rays = {room->x, room->y, count, &room->shadows};
    bool reached[LATTICE_RAYS] = {0};
    int unreached = count;
    for (int chunk = MIN((int)deepest / CHUNK_CELLS, tile->table.marched / CHUNK_SLICES - 1);
         chunk >= 0 && unreached > 0; chunk--) {
        lit_cells lit;
        if (!find_lit(tile, sun, &rays, chunk, true, lit))
            return false;
        unreached = 0;
        for (int i = 0; i < count; i++) {
            const int before = MAX((int)tile->pixels.cell[pixels[i]], 1) - chunk * CHUNK_CELLS;
            reached[i] |= before > 0 && ((uint64_t)lit[1][i] << 32 | lit[0][i])
                                            << MAX(CHUNK_CELLS - before, 0);
            unreached += !reached[i];
        }
    }
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3 && !reached[i]; c++)
            tile->share[c][pixels[i]] = 0;
    return true;
}

bool air_tile_find_share(air_tile *tile, air_sun *sun) {
    const air_stage *stage = tile->stage;
    int doubtful = 0;
    for (int c = 0; c < stage->air.channels; c++)
        doubtful = stage->kernels->froxel->share(&tile->table, &tile->columns[sun->column], &tile->pixels, c,
                                                 tile->share[c], tile->listed);
    for (int first = 0; first < doubtful && sun->shadows; first += LATTICE_RAYS)
        if (!stop_leaks(tile, sun, tile->listed + first, MIN(doubtful - first, LATTICE_RAYS)))
            return false;
    return true;
}
