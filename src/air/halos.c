/* Which rays of a tile are traced past the lamps. kernels/air/halo_plane.h fills in the rest. */
#include "air/state.h"
#include "core/numeric.h"

enum {
    CORNERS = HALO_SIDE * HALO_SIDE
};

/* Light is interpolated where it bends by less than this share of itself from one block to the next. The
 * error is at most half of that, and an eighth where the light is smooth. */
static const float MOST_BEND = 0.025F;

bool air_tile_list_lamps(air_tile *tile, int32_t x, int32_t y) {
    const air_stage *stage = tile->stage;
    tile->has_halos = false;
    tile->lamps.count = 0;
    for (size_t i = 0; i < stage->lamps.count; i++)
        if (view_bounds_touch_tile(&stage->lamps.items[i].bounds, x, y) &&
            !LIST_PUSH(&tile->lamps, &stage->lamps.items[i]))
            return false;
    return true;
}

/* A pixel that does not count gets a ray of no length. */
static void set_ray(air_tile *tile, int number, int pixel) {
    const bool counts =
        block_set_has(&tile->pixels.blocks, pixel / BLOCK_PIXELS) && tile->pixels.cell[pixel] >= 0;
    tile->rays.x[number] = (float)(tile->table.left + MIN(tile_x(pixel), tile->width - 1)) + 0.5F;
    tile->rays.y[number] = (float)(tile->table.top + MIN(tile_y(pixel), tile->height - 1)) + 0.5F;
    tile->rays.depth[number] = counts ? CLAMP(tile->pixels.depth[pixel], 0, 1e18F) : 0;
}

static bool trace_rays(air_tile *tile, int count) {
    const halo_kernels *kernels = tile->stage->kernels->halo;
    halo_rays *rays = &tile->rays;
    float deepest = 0;
    for (int i = 0; i < count; i++)
        deepest = MAX(deepest, rays->depth[i]);
    for (int i = count; i % 16; i++)
        set_ray(tile, i, 0);
    rays->count = count;
    memset(rays->light, 0, sizeof rays->light);
    for (size_t i = 0; i < tile->lamps.count; i++) {
        const air_lamp *light = tile->lamps.items[i];
        if (light->bounds.front >= deepest || !kernels->clip(&tile->stage->air, &light->source, rays))
            continue;
        if (light->rows && !shadow_rows_need(light->rows, &tile->reader, &rays->shadows.range))
            return false;
        kernels->add(&tile->table, &light->source, rays);
    }
    return true;
}

/* Along a row of corners when `step` is 1, or down a column. The last corner is a pixel nearer than the rest.
 */
static bool bends(const float *light, int place, ptrdiff_t step, float darkest) {
    const int middle = CLAMP(place, 1, HALO_SIDE - 2);
    light += (middle - place) * step;
    const float after = (light[step] - light[0]) * (middle == HALO_SIDE - 2 ? 4 / 3.0F : 1);
    return fabsf(after - (light[0] - light[-step])) > MOST_BEND * (light[0] + darkest);
}

static block_set find_smooth_blocks(const air_tile *tile) {
    const halo_rays *corners = &tile->rays;
    uint32_t rough[HALO_SIDE] = {0};
    float brightness[CORNERS];
    for (int i = 0; i < CORNERS; i++)
        brightness[i] = (corners->light[0][i] + corners->light[1][i] + corners->light[2][i]) / 3;
    for (int y = 0, i = 0; y < HALO_SIDE; y++)
        for (int x = 0; x < HALO_SIDE; x++, i++)
            rough[y] |=
                (uint32_t)(corners->depth[i] == 0 || bends(brightness + i, x, 1, tile->stage->darkest) ||
                           bends(brightness + i, y, HALO_SIDE, tile->stage->darkest))
                << x;
    for (size_t i = 0; i < tile->lamps.count; i++) {
        const air_lamp *light = tile->lamps.items[i];
        const double x = (light->x - tile->table.left) / BLOCK_SIZE,
                     y = (light->y - tile->table.top) / BLOCK_SIZE, radius = light->fine_radius / BLOCK_SIZE;
        if (!(x + radius >= 0 && x - radius < HALO_SIDE && y + radius >= 0 && y - radius < HALO_SIDE))
            continue;
        const uint32_t columns = (2U << (int)MIN(x + radius, HALO_SIDE)) - (1U << (int)MAX(x - radius, 0));
        for (int row = (int)MAX(y - radius, 0); row < HALO_SIDE && row <= y + radius; row++)
            rough[row] |= columns;
    }
    block_set smooth;
    for (int y = 0; y < TILE_BLOCKS_ACROSS; y++) {
        const uint32_t either = rough[y] | rough[y + 1];
        smooth.rows[y] = (uint16_t)(tile->pixels.blocks.rows[y] & ~(either | either >> 1));
    }
    return smooth;
}

static bool interpolate_smooth_blocks(air_tile *tile) {
    for (int i = 0; i < CORNERS; i++)
        set_ray(tile, i,
                tile_index(MIN(i % HALO_SIDE * BLOCK_SIZE, TILE_SIZE - 1),
                           MIN(i / HALO_SIDE * BLOCK_SIZE, TILE_SIZE - 1)));
    if (!trace_rays(tile, CORNERS))
        return false;
    const block_set smooth = find_smooth_blocks(tile);
    tile->stage->kernels->halo_plane->interpolate(&tile->rays, &tile->pixels, &smooth, &tile->halos);
    return true;
}

static bool trace_pixels(air_tile *tile, const int32_t *pixels, int count) {
    for (int i = 0; i < count; i++)
        set_ray(tile, i, pixels[i]);
    if (!trace_rays(tile, count))
        return false;
    for (int i = 0; i < count; i++) {
        tile->halos.depth[pixels[i]] = tile->rays.depth[i];
        for (int c = 0; c < 3; c++)
            tile->halos.light[c][pixels[i]] = tile->rays.light[c][i];
    }
    return true;
}

bool air_tile_add_halos(air_tile *tile, float color[3][TILE_PLANE]) {
    const halo_plane_kernels *kernels = tile->stage->kernels->halo_plane;
    for (int i = 0; i < TILE_PIXELS && !tile->has_halos; i++)
        tile->halos.depth[i] = -1;
    tile->has_halos = true;
    int missing = kernels->list_missing(&tile->pixels, &tile->halos, tile->listed);
    if (missing > 3 * CORNERS) {
        if (!interpolate_smooth_blocks(tile))
            return false;
        missing = kernels->list_missing(&tile->pixels, &tile->halos, tile->listed);
    }
    for (int first = 0; first < missing; first += LATTICE_RAYS)
        if (!trace_pixels(tile, tile->listed + first, MIN(missing - first, LATTICE_RAYS)))
            return false;
    kernels->scatter(&tile->stage->air, &tile->pixels, &tile->halos, color);
    return true;
}
