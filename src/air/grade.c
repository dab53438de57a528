/* A shadow's edge is placed to the nearest cell, and that shows as streaks where one cell holds much of a
 * pixel's light: in a dense body, among needles, or under a long lens. A tile that would show them is marched
 * again, with a finer grade at the depths that they come from. Each grade's rows are made when a tile first
 * needs them. */
#include "air/state.h"
#include "core/numeric.h"

/* In 8-bit codes, as the RMS over a tile. */
static const double MOST_ERROR = 0.6;

enum {
    SAMPLE_GAP = 16, /* pixels */
    SAMPLES = TILE_PIXELS / SAMPLE_GAP / SAMPLE_GAP
};

static bool make_grade(air_stage *stage, int grade) {
    for (air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++)
        if (sun->shadows && !stage->camera.orthographic &&
            !shadow_rows_start_sun(&sun->rows[grade], sun->shadow_light, dvec3_from_floats(sun->direction),
                                   sun->lit_depth * longest_ray(&stage->camera), stage->shadows,
                                   &stage->camera, stage->slices.knee, grade))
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

/* In codes squared, to each coarse chunk, from the edges that the nearest ray crosses there. Each may be half
 * a cell out either way. */
static void add_variance(const air_tile *tile, const air_sun *sun, int pixel, float seen,
                         float variances[COARSE_CHUNKS]) {
    const froxels *table = &tile->table;
    const froxel_light *light = &tile->columns[sun->column];
    const lit_froxel *ray = light->sheets[0] + first_ray_of(table, pixel / BLOCK_PIXELS);
    const ptrdiff_t last = MIN((int)tile->pixels.cell[pixel] / SLICE_CELLS, table->marched - 1);
    if (last < light->clear)
        return;
    const float gain = tile->brightness[sun->column] / tile->stage->white,
                level = ray[last * table->ray_count].lit * gain + CLAMP(seen, 0, 1e9F) / tile->stage->white +
                        1.0F / 256;
    /* Codes go about as the root of light, and past white a tone map leaves few. */
    const float slope = 116 * gain / MAX(level, 1), weight = slope * slope / level / 12;
    for (ptrdiff_t i = light->clear; i <= last; i++) {
        const lit_froxel *slice = &ray[i * table->ray_count];
        const int edges = __builtin_popcount((slice->bits ^ slice->bits >> 1) & CELL_BITS >> 1);
        variances[table->slices->chunks[i / CHUNK_SLICES].coarse] +=
            slice->each * slice->each * weight * (float)edges;
    }
}

static void sample_variance(const air_tile *tile, const air_sun *sun, const float *seen,
                            float variances[COARSE_CHUNKS]) {
    for (int y = SAMPLE_GAP / 2; y < TILE_SIZE; y += SAMPLE_GAP) {
        for (int x = SAMPLE_GAP / 2; x < TILE_SIZE; x += SAMPLE_GAP) {
            const int pixel = tile_index(MIN(x, tile->table.width - 1), MIN(y, tile->table.height - 1));
            if (block_set_has(&tile->pixels.blocks, pixel / BLOCK_PIXELS) && tile->pixels.cell[pixel] >= 0)
                add_variance(tile, sun, pixel, seen[pixel], variances);
        }
    }
}

/* Under a long lens, a cell is far deeper than rays are apart, and whole shadows pass unseen between two. */
static double allowed_error(const air_stage *stage) {
    const double cell = stage->camera.orthographic ? 0 : stage->camera.focal_y * LN_2 / CHUNK_CELLS;
    return MOST_ERROR / MAX(fabs(cell) / (2.5 * (1 << stage->lattice_shift)), 1);
}

/* The chunk that gains most for what its next grade costs, or -1 if none would gain enough. */
static int worst_chunk(const int grades[COARSE_CHUNKS], const float variances[COARSE_CHUNKS],
                       double allowed) {
    double total = 0, most = 0;
    int worst = -1;
    for (int chunk = 0; chunk < COARSE_CHUNKS - 1; chunk++) {
        const double gain = grades[chunk] < GRADES - 1 && variances[chunk] > allowed / 16
                                ? variances[chunk] / (double)(1 << grades[chunk])
                                : 0;
        total += variances[chunk];
        worst = gain > most ? chunk : worst;
        most = MAX(gain, most);
    }
    return total > allowed ? worst : -1;
}

bool air_tile_raise_grades(air_tile *tile, float color[3][TILE_PLANE]) {
    const air_stage *stage = tile->stage;
    float variances[COARSE_CHUNKS] = {0};
    for (const air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++)
        if (sun->shadows && !sun->dims_haze && !air_tile_has_all_of(tile, sun))
            sample_variance(tile, sun, color[sun->strongest], variances);
    const double error = allowed_error(stage);
    bool raised = false;
    for (int chunk; (chunk = worst_chunk(tile->grades, variances, error * error * SAMPLES)) >= 0;
         raised = true) {
        tile->grades[chunk]++;
        variances[chunk] /= 4;
    }
    return raised;
}
