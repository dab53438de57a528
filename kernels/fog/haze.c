#include "kernels/fog/haze_lookup.h"
#include "kernels/kernels.h"

/* An error of this times sqrt(light) is 0.22 of a code at white, and 0.36 at worst. */
#define TOLERANCE 0.002F

typedef struct cell_centers {
    vf columns, rows; /* in pixels */
} cell_centers;

INLINE cell_centers centers_from(const haze_grid *grid, unsigned first) {
    const float side = (float)grid->side, width = (float)(1 << grid->shift);
    const vf index = vf_from_int(vi_lane_index() + (int32_t)first);
    const vf row = vf_floor((index + 0.5F) * (1 / side)), column = vf_fma(row, vf_set(-side), index);
    const vf border = vf_set(-0.5F * (width + 1));
    return (cell_centers){vf_fma(column, vf_set(width), border), vf_fma(row, vf_set(width), border)};
}

/* Fits one channel's planes by central differences, and says where they will do.
 *
 * Bilinear filtering is smooth but for creases through the texels' centres. While those are further apart
 * than the cells, each shows in the second differences, and the error is at most a quarter of them. */
INLINE vm fit_channel(const haze_source *source, const float *at, cell_centers centers, float *plane,
                      const haze_grid *grid) {
    const ptrdiff_t side = grid->side;
    const vf center = vf_load(at), left = vf_load(at - 1), right = vf_load(at + 1);
    const vf above = vf_load(at - side), below = vf_load(at + side);
    const vf across = right - left, down = below - above;
    const vf twist =
        (vf_load(at + side + 1) - vf_load(at + side - 1)) - (vf_load(at - side + 1) - vf_load(at - side - 1));
    const vf bend = vf_abs((right - center) - (center - left)) + vf_abs((below - center) - (center - above));
    const vf error = vf_fma(vf_abs(twist), vf_set(0.25F), bend) * (0.25F / TOLERANCE);
    const vf dimmest = vf_fma(vf_abs(across) + vf_abs(down), vf_set(-0.25F), center);

    const float to_slope = 0.5F / (float)(1 << grid->shift);
    const vf per_column = across * to_slope, per_row = down * to_slope;
    vf_store(plane, vf_fma(-per_column, centers.columns, vf_fma(-per_row, centers.rows, center)));
    vf_store(plane + (ptrdiff_t)3 * HAZE_CELLS, per_column);
    vf_store(plane + (ptrdiff_t)6 * HAZE_CELLS, per_row);
    return vf_le(error * error, dimmest * vf_max(dimmest, vf_set(source->white)));
}

/* Returns how many of the tile's pixels are in rough cells. */
static unsigned fit_cells(const haze_source *source, unsigned shift, haze_grid *grid, int32_t *rough) {
    const unsigned side = ((unsigned)TILE_SIZE >> shift) + 2, count = side * side;
    grid->shift = shift;
    grid->side = side;

    float samples[3][HAZE_CELLS];
    unsigned first = 0;
    for (; first < count; first += LANES) {
        const cell_centers centers = centers_from(grid, first);
        vf3_store(&samples[0][first], HAZE_CELLS, haze_exact(source, grid, centers.columns, centers.rows));
    }
    vf3_store(&samples[0][first], HAZE_CELLS, (vf3){0});

    unsigned rough_cells = 0;
    for (first = side + 1; first < count - side - 1; first += LANES) {
        const cell_centers centers = centers_from(grid, first);
        vm smooth = vm_from_bits(ALL_LANES);
        UNROLL
        for (int k = 0; k < 3; k++)
            smooth = vm_and(
                smooth, fit_channel(source, &samples[k][first], centers, &grid->plane[0][k][first], grid));
        const vm inside = vm_and(vf_lt(vf_set(0), centers.columns),
                                 vf_lt(vf_max(centers.columns, centers.rows), vf_set(TILE_SIZE)));
        vi_store(&rough[first], vi_select(smooth, vi_set(0), vi_set(1)));
        rough_cells += (unsigned)vm_count(vm_and(inside, vm_not(smooth)));
    }
    return rough_cells << 2 * shift;
}

static void number_cells(haze_grid *grid) {
    for (unsigned i = 0; i < TILE_BLOCKS_ACROSS; i++) {
        const unsigned cell = (i * BLOCK_SIZE >> grid->shift) + 1;
        grid->block_cells[i] = (uint16_t)cell;
        grid->row_starts[i] = (uint16_t)(cell * grid->side);
    }
}

/* One cell, which is flat, or else rough. */
static void fit_nothing(const haze_source *source, haze_grid *grid) {
    grid->shift = HAZE_COARSEST;
    memset(grid->row_starts, 0, sizeof grid->row_starts);
    memset(grid->block_cells, 0, sizeof grid->block_cells);
    memset(&grid->rough, source->cube.rgb ? 0xff : 0, sizeof grid->rough);
    for (int k = 0; k < 3; k++) {
        grid->plane[0][k][0] = source->flat[k];
        grid->plane[1][k][0] = grid->plane[2][k][0] = 0;
    }
}

/* The widest cells that no texel can hide in: one must span two. A texel is at least 2 m^2 / size radians
 * wide, where m is the cosine to the nearest axis, and 0.94 / size even in a corner. */
static unsigned coarsest_cells(const haze_source *source, const haze_grid *grid) {
    const float half = TILE_SIZE * 0.5F, reach = half * 1.5F * source->pixel_angle;
    const vf3 ray = ray_side(&source->rays, vf_set(grid->x + half), vf_set(grid->y + half),
                             vf3_set(source->rays.forward));
    const vf major = vf_max(vf_abs(ray.x), vf_max(vf_abs(ray.y), vf_abs(ray.z)));
    const vf cosine = vf_max(major / vf3_length(ray) - reach, vf_set(0));
    const float texel = vf_max(2 * cosine * cosine, vf_set(0.94F))[0] / (float)source->cube.size;
    unsigned shift = HAZE_COARSEST;
    while (shift >= HAZE_FINEST && texel < (float)(2 << shift) * source->pixel_angle)
        shift--;
    return shift;
}

static void fit(const haze_source *source, int32_t x, int32_t y, haze_grid *grid) {
    grid->x = (float)x + 0.5F;
    grid->y = (float)y + 0.5F;
    unsigned shift = source->cube.rgb ? coarsest_cells(source, grid) : 0;
    if (shift < HAZE_FINEST) {
        fit_nothing(source, grid);
        return;
    }
    /* Halving the cells is worth it when that takes fewer lookups than the rough pixels would. */
    int32_t rough[HAZE_CELLS];
    unsigned rough_pixels;
    while ((rough_pixels = fit_cells(source, shift, grid, rough)) > 16U * TILE_PIXELS >> 2 * shift &&
           shift > HAZE_FINEST)
        shift--;
    number_cells(grid);
    grid->rough = (block_set){0};
    for (size_t row = 0; row < TILE_BLOCKS_ACROSS && rough_pixels; row++)
        for (size_t block = 0; block < TILE_BLOCKS_ACROSS; block++)
            grid->rough.rows[row] |=
                (uint16_t)(rough[grid->row_starts[row] + grid->block_cells[block]] << block);
}

const haze_kernels FOR_ISA(haze_kernels) = {fit};
