/* Which rays of a tile are traced past the lamps. kernels/air/halo_plane.h fills in the rest. */
#include "air/state.h"
#include "core/numeric.h"

/* Light is interpolated where it bends by less than this share of itself from one block to the next. The
 * error is at most half of that, and an eighth where the light is smooth. */
static const float MOST_BEND = 0.025F;

bool air_tile_list_lamps(air_tile *tile, int32_t x, int32_t y) {
    const air_stage *stage = tile->stage;
    tile->has_halos = false;
    tile->outlines = (block_set){0};
    tile->lamps.count = 0;
    for (size_t i = 0; i < stage->lamps.count; i++)
        if (view_bounds_touch_tile(&stage->lamps.items[i].bounds, x, y) &&
            !LIST_PUSH(&tile->lamps, &stage->lamps.items[i]))
            return false;
    return true;
}

static float ray_depth(const air_tile *tile, int pixel) {
    return CLAMP(tile->pixels.depth[pixel], 0, 1e18F);
}

/* A pixel that does not count gets a ray of no length. */
static float depth_of(const air_tile *tile, int pixel) {
    const bool counts =
        block_set_has(&tile->pixels.blocks, pixel / BLOCK_PIXELS) && tile->pixels.cell[pixel] >= 0;
    return counts ? ray_depth(tile, pixel) : 0;
}

static void set_ray(air_tile *tile, int number, float x, float y, float depth) {
    tile->rays.x[number] = (float)tile->table.left + x + 0.5F;
    tile->rays.y[number] = (float)tile->table.top + y + 0.5F;
    tile->rays.depth[number] = depth;
}

static bool trace_rays(air_tile *tile, int count) {
    const halo_kernels *kernels = tile->stage->kernels->halo;
    halo_rays *rays = &tile->rays;
    float deepest = 0;
    for (int i = 0; i < count; i++)
        deepest = MAX(deepest, rays->depth[i]);
    for (int i = count; i % 16; i++)
        set_ray(tile, i, 0, 0, 0);
    rays->count = count;
    kernels->aim(&tile->stage->air, rays);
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

/* Corners past the picture's edge, or the tile's, are moved onto it. */
static int corner_place(int number, int size) {
    return MIN(number * BLOCK_SIZE, size - 1);
}
static int corner_x(const air_tile *tile, int corner) {
    return corner_place(corner % HALO_SIDE, tile->table.width);
}
static int corner_y(const air_tile *tile, int corner) {
    return corner_place(corner / HALO_SIDE, tile->table.height);
}

static bool trace_corners(air_tile *tile, const int32_t *corners, int count) {
    for (int i = 0; i < count; i++)
        set_ray(tile, i, (float)corner_x(tile, corners[i]), (float)corner_y(tile, corners[i]),
                tile->corners.depth[corners[i]]);
    if (!trace_rays(tile, count))
        return false;
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < count; i++)
            tile->corners.light[c][corners[i]] = tile->rays.light[c][i];
    return true;
}

static float brightness_of(const halo_corners *corners, int corner) {
    return corners->light[0][corner] + corners->light[1][corner] + corners->light[2][corner];
}

/* A row or a column of corners, of which each `gap`th has its light. */
typedef struct corner_line {
    int first, stride, gap;
} corner_line;

static int pixels_along(const air_tile *tile, corner_line line) {
    return line.stride == 1 ? tile->table.width : tile->table.height;
}

/* Bit i is set if the light may bend between the line's corner i and the next. A break in it shows at both of
 * them, and one just beyond them at one alone. */
static uint32_t find_bends(const air_tile *tile, corner_line line) {
    const int span = line.gap * BLOCK_SIZE, end = MAX(pixels_along(tile, line) - 2, 0),
              last = (end / span + 1) * line.gap, last_span = end % span + 1;
    float light[HALO_SIDE], before_last = 0;
    for (int i = 0; i < last; i += line.gap)
        before_last = light[i] = brightness_of(&tile->corners, line.first + i * line.stride);
    light[last] =
        before_last + (brightness_of(&tile->corners, line.first + last * line.stride) - before_last) *
                          (float)span / (float)last_span;
    uint32_t bent = 1 | 1U << last;
    for (int i = line.gap; i < last; i += line.gap)
        bent |= (uint32_t)(fabsf(light[i - line.gap] + light[i + line.gap] - 2 * light[i]) >
                           MOST_BEND * (light[i] + tile->stage->white / 160))
                << i;
    return bent & bent >> line.gap;
}

/* Fills in the corners halfway between those of a line, or adds them to a list. */
static int halve_line(air_tile *tile, corner_line line, int32_t *listed, int count) {
    halo_corners *corners = &tile->corners;
    const uint32_t bends = find_bends(tile, line);
    for (int i = 1; i < HALO_SIDE; i += 2) {
        const int corner = line.first + i * line.stride, before = corner - line.stride,
                  after = corner + line.stride;
        const int size = pixels_along(tile, line), start = corner_place(i - 1, size);
        const float along =
            (float)(corner_place(i, size) - start) / (float)MAX(corner_place(i + 1, size) - start, 1);
        const float *z = corners->depth;
        const bool flat = z[before] > 0 && z[after] > 0 &&
                          fabsf(z[corner] * ((1 - along) / z[before] + along / z[after]) - 1) < SAME_DEPTH;
        if (!flat || bends >> (i - 1) & 1)
            listed[count++] = corner;
        for (int c = 0; c < 3; c++)
            corners->light[c][corner] =
                corners->light[c][before] * (1 - along) + corners->light[c][after] * along;
    }
    return count;
}

/* Where the table's rays are two blocks apart, so are the first of these. */
static bool light_corners(air_tile *tile) {
    const int gap = tile->stage->lattice_shift > FINEST_LATTICE ? 2 : 1;
    int count = 0;
    int columns[HALO_SIDE];
    for (int x = 0; x < HALO_SIDE; x++)
        columns[x] = tile_index(corner_x(tile, x), 0);
    for (int y = 0; y < HALO_SIDE; y++) {
        const int row = tile_index(0, corner_y(tile, y * HALO_SIDE));
        for (int x = 0; x < HALO_SIDE; x++)
            tile->corners.depth[y * HALO_SIDE + x] = depth_of(tile, row + columns[x]);
        for (int x = 0; x < HALO_SIDE && y % gap == 0; x += gap)
            tile->listed[count++] = y * HALO_SIDE + x;
    }
    if (!trace_corners(tile, tile->listed, count))
        return false;
    for (int down = 0; down < 2 && gap > 1; down++) {
        count = 0;
        for (int i = 0; i < HALO_SIDE; i += down ? 1 : 2)
            count =
                halve_line(tile, down ? (corner_line){i, HALO_SIDE, 2} : (corner_line){i * HALO_SIDE, 1, 2},
                           tile->listed, count);
        if (!trace_corners(tile, tile->listed, count))
            return false;
    }
    return true;
}

/* Marks the blocks so near a lamp that its light has finer detail than the corners can show. */
static void mark_near_lamps(const air_tile *tile, uint32_t rough[TILE_BLOCKS_ACROSS]) {
    const int last = TILE_BLOCKS_ACROSS - 1;
    for (size_t i = 0; i < tile->lamps.count; i++) {
        const air_lamp *light = tile->lamps.items[i];
        const double x = (light->x - tile->table.left) / BLOCK_SIZE,
                     y = (light->y - tile->table.top) / BLOCK_SIZE, radius = light->fine_radius / BLOCK_SIZE;
        if (!(x + radius >= 0 && x - radius < last + 1 && y + radius >= 0 && y - radius < last + 1))
            continue;
        const uint32_t columns = (2U << (int)MIN(x + radius, last)) - (1U << (int)MAX(x - radius, 0));
        for (int row = (int)MAX(y - radius, 0); row <= last && row <= y + radius; row++)
            rough[row] |= columns;
    }
}

/* Whether the depths at a block's corners are far apart. */
static bool is_outline(const halo_corners *corners, int x, int y) {
    const float *z = corners->depth + (y * HALO_SIDE + x);
    return MAX(MAX(z[0], z[1]), MAX(z[HALO_SIDE], z[HALO_SIDE + 1])) * (1 - SAME_DEPTH) >
           MIN(MIN(z[0], z[1]), MIN(z[HALO_SIDE], z[HALO_SIDE + 1]));
}

/* Fills in `outlines` too. */
static block_set find_smooth_blocks(air_tile *tile) {
    uint32_t edges[HALO_SIDE], rough[TILE_BLOCKS_ACROSS] = {0}, near[TILE_BLOCKS_ACROSS] = {0};
    for (int y = 0; y < HALO_SIDE; y++) {
        edges[y] = find_bends(tile, (corner_line){y * HALO_SIDE, 1, 1});
        for (int x = 0; x < HALO_SIDE; x++)
            edges[y] |= tile->corners.depth[y * HALO_SIDE + x] == 0 ? 3U << x >> 1 : 0;
    }
    for (int x = 0; x < HALO_SIDE; x++)
        for (uint32_t bends = find_bends(tile, (corner_line){x, HALO_SIDE, 1}); bends; bends &= bends - 1)
            rough[__builtin_ctz(bends)] |= 3U << x >> 1;
    mark_near_lamps(tile, near);
    block_set smooth;
    for (int y = 0; y < TILE_BLOCKS_ACROSS; y++) {
        uint32_t fine = (rough[y] | edges[y] | edges[y + 1]) & UINT16_MAX;
        smooth.rows[y] = (uint16_t)(tile->pixels.blocks.rows[y] & ~(fine | near[y]));
        for (uint32_t left = fine; left; left &= left - 1)
            fine ^= is_outline(&tile->corners, __builtin_ctz(left), y) ? left & -left : 0;
        tile->outlines.rows[y] =
            (uint16_t)(tile->stage->lattice_shift > FINEST_LATTICE ? ~(fine | near[y]) : 0);
    }
    return smooth;
}

static bool interpolate_smooth_blocks(air_tile *tile) {
    if (!light_corners(tile))
        return false;
    const block_set smooth = find_smooth_blocks(tile);
    for (int i = 0; i < TILE_BLOCKS_ACROSS; i++)
        for (int axis = 0; axis < 2; axis++) {
            const int size = axis ? tile->table.height : tile->table.width;
            tile->corners.per_pixel[axis][i] =
                1 / (float)MAX(corner_place(i + 1, size) - corner_place(i, size), 1);
        }
    tile->stage->kernels->halo_plane->interpolate(&tile->corners, &smooth, &tile->halos);
    return true;
}

/* The pixels that share a ray. */
typedef struct ray_group {
    int x, y, count; /* the first two are sums */
} ray_group;

/* Along an outline, the light is as smooth on each side as it is anywhere. So the pixels of a 2x2 square that
 * are equally deep take one ray, through their middle. Returns the number of rays. */
static int group_pixels(air_tile *tile, const int32_t *pixels, int count, int16_t *numbers) {
    ray_group groups[LATTICE_RAYS];
    float *depths = tile->rays.depth;
    int rays = 0, last_block = -1, in_square[4] = {0};
    for (int i = 0; i < count; i++) {
        const int32_t place = tile->pixels.place[pixels[i]], x = place & 255, y = place >> 16;
        const int block = pixel_of_place(place) / BLOCK_PIXELS, square = (x >> 1 & 1) + (y & 2);
        if (block != last_block || !block_set_has(&tile->outlines, block))
            memset(in_square, -1, sizeof in_square);
        last_block = block;
        const float depth = ray_depth(tile, pixels[i]);
        int ray = in_square[square];
        if (ray < 0 || !(fabsf(depth - depths[ray]) < depth * SAME_DEPTH)) {
            ray = in_square[square] = rays++;
            groups[ray] = (ray_group){0};
            depths[ray] = depth;
        }
        groups[ray] = (ray_group){groups[ray].x + x, groups[ray].y + y, groups[ray].count + 1};
        numbers[i] = (int16_t)ray;
    }
    for (int i = 0; i < rays; i++)
        set_ray(tile, i, (float)groups[i].x / (float)groups[i].count,
                (float)groups[i].y / (float)groups[i].count, depths[i]);
    return rays;
}

static bool trace_pixels(air_tile *tile, const int32_t *pixels, int count) {
    int16_t numbers[LATTICE_RAYS];
    if (!trace_rays(tile, group_pixels(tile, pixels, count, numbers)))
        return false;
    for (int i = 0; i < count; i++) {
        const int pixel = pixel_of_place(tile->pixels.place[pixels[i]]);
        tile->halos.front[pixel] = ray_depth(tile, pixels[i]) * (1 - SAME_DEPTH);
        tile->halos.back[pixel] = ray_depth(tile, pixels[i]) * (1 + SAME_DEPTH);
        for (int c = 0; c < 3; c++)
            tile->halos.light[c][pixel] = tile->rays.light[c][numbers[i]];
    }
    return true;
}

bool air_tile_add_halos(air_tile *tile, float color[3][TILE_PLANE]) {
    const halo_plane_kernels *kernels = tile->stage->kernels->halo_plane;
    const air_pixels *pixels = &tile->pixels;
    const bool first_layer = !tile->has_halos;
    tile->has_halos = true;
    int missing = first_layer ? block_set_count(&pixels->blocks) * BLOCK_PIXELS
                              : kernels->list_missing(pixels, &tile->halos, tile->listed);
    const bool many = missing > 2 * CORNERS && !pixels->packed;
    if (many && !interpolate_smooth_blocks(tile))
        return false;
    if (first_layer && !many)
        kernels->interpolate(&tile->corners, &(block_set){0}, &tile->halos);
    if (first_layer || many)
        missing = kernels->list_missing(pixels, &tile->halos, tile->listed);
    for (int first = 0; first < missing; first += LATTICE_RAYS)
        if (!trace_pixels(tile, tile->listed + first, MIN(missing - first, LATTICE_RAYS)))
            return false;
    kernels->scatter(&tile->stage->air, pixels, &tile->halos, color);
    return true;
}
