/* A shadow's edge is placed to the nearest cell, and that shows as streaks where one cell holds much of a
 * pixel's light: in a dense body, or under a long lens. A tile that would show them is marched again, at a
 * finer grade. Each grade's slices and rows are made when a tile first needs them. */
#include "air/state.h"
#include "core/numeric.h"

/* In 8-bit codes, as the RMS over a tile. */
static const double MOST_ERROR = 0.6;

static void make_coarse_slices(air_stage *stage) {
    float lit_depth = INFINITY;
    for (const air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++)
        lit_depth = MIN(sun->lit_depth, lit_depth);
    slices_make(&stage->slices[0], &stage->air, &stage->camera,
                stage->shadows ? shadow_caster_bounds(stage->shadows, &AFFINE_IDENTITY) : BOX_EMPTY,
                lit_depth, stage->lattice_shift);
}

static bool make_grade(air_stage *stage, int grade) {
    if (grade == 0)
        make_coarse_slices(stage);
    else
        slices_refine(&stage->slices[grade], &stage->slices[0], grade);
    for (air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++)
        if (sun->shadows && !stage->camera.orthographic &&
            !shadow_rows_start_sun(&sun->rows[grade], sun->shadow_light, dvec3_from_floats(sun->direction),
                                   sun->lit_depth * longest_ray(&stage->camera), stage->shadows,
                                   &stage->camera, &stage->slices[grade]))
            return false;
    return true;
}

bool air_stage_need_grade(air_stage *stage, int grade) {
    pthread_mutex_lock(&stage->lock);
    while (stage->grades_made <= grade && make_grade(stage, stage->grades_made))
        stage->grades_made++;
    const bool made = stage->grades_made > grade;
    pthread_mutex_unlock(&stage->lock);
    return made;
}

/* In codes squared, from the edges that the nearest ray crosses. Each may be half a cell out either way. */
static float variance_at(const air_tile *tile, const air_sun *sun, int pixel, float seen) {
    const froxels *table = &tile->table;
    const froxel_light *light = &tile->columns[sun->column];
    const lit_froxel *ray = light->sheets[0] + first_ray_of(table, pixel / BLOCK_PIXELS);
    const ptrdiff_t last = MIN((int)tile->pixels.cell[pixel] / SLICE_CELLS, table->marched - 1);
    if (last < light->clear)
        return 0;
    float squares = 0;
    for (ptrdiff_t i = light->clear; i <= last; i++) {
        const lit_froxel *slice = &ray[i * table->ray_count];
        squares += slice->each * slice->each *
                   (float)__builtin_popcount((slice->bits ^ slice->bits >> 1) & CELL_BITS >> 1);
    }
    const float gain = tile->brightness[sun->column] / tile->stage->white,
                level = ray[last * table->ray_count].lit * gain + CLAMP(seen, 0, 1e9F) / tile->stage->white +
                        1.0F / 256;
    /* Codes go about as the root of light, and past white a tone map leaves few. */
    const float slope = 116 * gain / MAX(level, 1);
    return squares / 12 * slope * slope / level;
}

/* Under a long lens, a cell is far deeper than rays are apart, and whole shadows pass unseen between two. */
static double allowed_error(const air_stage *stage) {
    const double cell = stage->camera.orthographic ? 0 : stage->camera.focal_y * LN_2 / CHUNK_CELLS;
    return MOST_ERROR / MAX(fabs(cell) / (2.5 * (1 << stage->lattice_shift)), 1);
}

int air_tile_choose_grade(const air_tile *tile, const air_sun *sun, const float *seen) {
    const int apart = 16;
    float sum = 0;
    for (int y = apart / 2; y < TILE_SIZE; y += apart) {
        for (int x = apart / 2; x < TILE_SIZE; x += apart) {
            const int pixel = tile_index(MIN(x, tile->table.width - 1), MIN(y, tile->table.height - 1));
            if (block_set_has(&tile->pixels.blocks, pixel / BLOCK_PIXELS) && tile->pixels.cell[pixel] >= 0)
                sum += variance_at(tile, sun, pixel, seen[pixel]);
        }
    }
    double error = sqrt((double)sum * apart * apart / TILE_PIXELS) / allowed_error(tile->stage);
    int grade = tile->table.slices->grade;
    for (; grade < GRADES - 1 && error > 1; grade++)
        error /= 2;
    return grade;
}
