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
                                   sun->clearance, stage->shadows, &stage->camera, stage->slices.knee, grade))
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

/* In codes squared, by the coarse chunk that they come from. */
typedef struct variances {
    float of_cells[COARSE_CHUNKS];
    float of_rows[COARSE_CHUNKS]; /* which only the first two grades make closer */
} variances;

/* The ray at one corner of a pixel's block, as far as the pixel lies. */
typedef struct sampled_ray {
    const froxels *table;
    const lit_froxel *slices;
    ptrdiff_t first, last;
    float weight; /* turns a squared opacity into codes squared */
} sampled_ray;

/* Each edge that it crosses may be half a cell out either way. */
static void add_crossings(const sampled_ray *ray, variances *sums) {
    for (ptrdiff_t i = ray->first; i <= ray->last; i++) {
        const lit_froxel *slice = &ray->slices[i * ray->table->ray_count];
        const int edges = __builtin_popcount((slice->bits ^ slice->bits >> 1) & CELL_BITS >> 1);
        sums->of_cells[ray->table->slices->chunks[i / CHUNK_SLICES].coarse] +=
            slice->each * slice->each * ray->weight * (float)edges / 12;
    }
}

/* How far the light so far is from the mean of the rays on either side, which are `apart` in the sheet. */
static float bend_at(const sampled_ray *ray, ptrdiff_t slice, ptrdiff_t apart) {
    const lit_froxel *middle = &ray->slices[slice * ray->table->ray_count];
    return (middle[-apart].lit + middle[apart].lit) / 2 - middle->lit;
}

/* An edge that it runs along is placed to the nearest row. */
static void add_bend(const sampled_ray *ray, ptrdiff_t apart, variances *sums) {
    const float whole = bend_at(ray, ray->last, apart), share_that_shows = 0.1F;
    float before = 0;
    for (ptrdiff_t i = ray->first; i < ray->last; i += CHUNK_SLICES) {
        const air_chunk chunk = ray->table->slices->chunks[i / CHUNK_SLICES];
        const float after = bend_at(ray, MIN(i + CHUNK_SLICES, ray->last), apart);
        if (chunk.grade == 0)
            sums->of_rows[chunk.coarse] += MAX((after - before) * whole, 0) * ray->weight * share_that_shows;
        before = after;
    }
}

static void add_variance(const air_tile *tile, const air_sun *sun, int pixel, float seen, variances *sums) {
    const froxels *table = &tile->table;
    const froxel_light *light = &tile->columns[sun->column];
    const int number = first_ray_of(table, pixel / BLOCK_PIXELS);
    sampled_ray ray = {table, light->sheets[0] + number, light->clear,
                       .last = MIN((int)tile->pixels.cell[pixel] / SLICE_CELLS, table->marched - 1)};
    if (ray.last < ray.first)
        return;
    const float gain = tile->brightness[sun->column] / tile->stage->white,
                level = ray.slices[ray.last * table->ray_count].lit * gain +
                        CLAMP(seen, 0, 1e9F) / tile->stage->white + 1.0F / 256;
    /* Codes go about as the root of light, and past white a tone map leaves few. */
    const float slope = 116 * gain / MAX(level, 1);
    ray.weight = slope * slope / level;
    add_crossings(&ray, sums);
    if (number % table->side > 0)
        add_bend(&ray, 1, sums);
    if (number >= table->side)
        add_bend(&ray, table->side, sums);
}

static void sample_variance(const air_tile *tile, const air_sun *sun, const float *seen, variances *sums) {
    for (int y = SAMPLE_GAP / 2; y < TILE_SIZE; y += SAMPLE_GAP) {
        for (int x = SAMPLE_GAP / 2; x < TILE_SIZE; x += SAMPLE_GAP) {
            const int pixel = tile_index(MIN(x, tile->table.width - 1), MIN(y, tile->table.height - 1));
            if (block_set_has(&tile->pixels.blocks, pixel / BLOCK_PIXELS) && tile->pixels.cell[pixel] >= 0)
                add_variance(tile, sun, pixel, seen[pixel], sums);
        }
    }
}

/* Under a long lens, a cell is far deeper than rays are apart, and whole shadows pass unseen between two.
 * This is above 1 then. */
static double lens_length(const air_stage *stage) {
    const double cell = stage->camera.orthographic ? 0 : stage->camera.focal_y * LN_2 / CHUNK_CELLS;
    return MAX(fabs(cell) / (2.5 * (1 << stage->lattice_shift)), 1);
}

/* The chunk that gains most for what its next grade costs, or -1 if none would gain enough. */
static int worst_chunk(const int grades[COARSE_CHUNKS], int finest, const variances *sums, double allowed) {
    double total = 0, most = 0;
    int worst = -1;
    for (int chunk = 0; chunk < COARSE_CHUNKS - 1; chunk++) {
        const double variance = sums->of_cells[chunk] + sums->of_rows[chunk],
                     gain = grades[chunk] < finest && variance > allowed / 16
                                ? variance / (1 << grades[chunk])
                                : 0;
        total += variance;
        worst = gain > most ? chunk : worst;
        most = MAX(gain, most);
    }
    return total > allowed ? worst : -1;
}

bool air_tile_raise_grades(air_tile *tile, float color[3][TILE_PLANE]) {
    const air_stage *stage = tile->stage;
    variances sums = {0};
    for (const air_sun *sun = stage->suns; sun < stage->suns + stage->sun_count; sun++)
        if (sun->shadows && !sun->dims_haze && !air_tile_has_all_of(tile, sun))
            sample_variance(tile, sun, color[sun->strongest], &sums);
    const double lens = lens_length(stage), error = MOST_ERROR / lens;
    const int finest =
        lens > 1 ? GRADES - 1 : GRADES - 2; /* other lenses gain little for the last one's memory */
    bool raised = false;
    for (int chunk; (chunk = worst_chunk(tile->grades, finest, &sums, error * error * SAMPLES)) >= 0;
         raised = true) {
        tile->grades[chunk]++;
        sums.of_cells[chunk] /= 4;
        sums.of_rows[chunk] = tile->grades[chunk] < 2 ? sums.of_rows[chunk] / 4 : 0;
    }
    return raised;
}
