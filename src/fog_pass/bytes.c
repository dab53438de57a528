#include "fog_pass/bytes.h"

#include "core/numeric.h"
#include "fog/model.h"
#include "kernels/fog/fog_bytes.h"

#include <stdlib.h>

enum {
    RUNS_PER_THREAD = 4
};

typedef struct byte_task {
    const byte_pass *bytes;
    const pass_job *job;
    bool stop_at_holes;
} byte_task;

static int32_t divide_up(int32_t number, int32_t divisor) {
    return (number + divisor - 1) / divisor;
}

static brume_image part_of(const brume_image *image, int32_t x, int32_t y, int32_t width) {
    brume_image part = window_at(image, x, y);
    part.width = MIN(image->width - x, width);
    return part;
}

/* Runs are as long as they can be while every thread still has several. */
bool byte_pass_start(byte_pass *bytes, const brume_context *context, const brume_image *color) {
    const int32_t across = divide_up(color->width, TILE_SIZE), down = divide_up(color->height, TILE_SIZE);
    const int32_t fewest =
        MAX(divide_up(across, MOST_TILES_IN_RUN), divide_up(RUNS_PER_THREAD * (context->threads - 1), down));
    bytes->tiles_across = across;
    bytes->tiles_in_run = divide_up(across, fewest);
    bytes->runs_across = divide_up(across, bytes->tiles_in_run);
    bytes->run_count = (size_t)bytes->runs_across * (size_t)down;
    bytes->strips_left.count = bytes->skies.count = 0;
    const size_t count = (size_t)across * (size_t)down;
    if (!LIST_RESERVE(&bytes->strips_left, count) || !LIST_RESERVE(&bytes->skies, count) ||
        !scratch_reserve(&bytes->tiles, (size_t)context->threads * (size_t)bytes->tiles_in_run,
                         sizeof(byte_tile)))
        return false;
    bytes->strips_left.count = bytes->skies.count = count;
    for (int32_t i = 0; i < across * down; i++) {
        const int32_t height = MIN(color->height - i / across * TILE_SIZE, TILE_SIZE);
        bytes->strips_left.items[i] = (uint16_t)((1U << divide_up(height, BLOCK_SIZE)) - 1);
    }
    return true;
}

void byte_pass_release(byte_pass *bytes) {
    free(bytes->strips_left.items);
    free(bytes->skies.items);
    free(bytes->tiles.bytes);
}

static byte_run run_at(const byte_task *task, size_t index) {
    const brume_fog_pass *pass = &task->job->pass;
    const int32_t across = task->bytes->runs_across, width = task->bytes->tiles_in_run * TILE_SIZE;
    const int32_t x = (int32_t)index % across * width, y = (int32_t)index / across * TILE_SIZE;
    return (byte_run){part_of(&pass->color, x, y, width),
                      part_of(&pass->depth, x, y, width),
                      part_of(&pass->output, x, y, width),
                      x,
                      y,
                      task->job->reader};
}

static ptrdiff_t first_tile(const byte_pass *bytes, const byte_run *run) {
    return (ptrdiff_t)(run->y / TILE_SIZE) * bytes->tiles_across + run->x / TILE_SIZE;
}

static void sum_run(void *user, size_t index, int32_t worker) {
    (void)worker;
    const byte_task *task = user;
    const byte_run run = run_at(task, index);
    color_sums sums[MOST_TILES_IN_RUN] = {0};
    task->job->kernels->fog_bytes->sum_sky(&run, sums);
    for (int32_t tile = 0; tile * TILE_SIZE < run.from.width; tile++)
        task->bytes->skies.items[first_tile(task->bytes, &run) + tile] = color_mean_of(&sums[tile]);
}

color_mean byte_pass_sum_sky(const byte_pass *bytes, brume_context *context, const pass_job *job) {
    brume_parallel_for(context, bytes->run_count, sum_run, &(byte_task){bytes, .job = job});
    color_mean all = {0};
    for (size_t i = 0; i < bytes->skies.count; i++)
        color_mean_add(&all, &bytes->skies.items[i]);
    return all;
}

static void fog_run(void *user, size_t index, int32_t worker) {
    const byte_task *task = user;
    const fog_stage *stage = &task->job->stage;
    const byte_run run = run_at(task, index);
    const byte_fog fog = {.model = &stage->model,
                          .changes_sky = fog_model_changes_sky(&stage->model),
                          .dither = task->job->display.dither,
                          .stops_at_holes = task->stop_at_holes,
                          .tiles = (byte_tile *)task->bytes->tiles.bytes +
                                   (ptrdiff_t)worker * task->bytes->tiles_in_run,
                          .strips_left = task->bytes->strips_left.items + first_tile(task->bytes, &run)};
    for (int32_t tile = 0; tile * TILE_SIZE < run.from.width; tile++)
        fog.tiles[tile].place = fog_place_make(&stage->camera, run.x + tile * TILE_SIZE, run.y);
    task->job->kernels->fog_bytes->apply(&run, &fog);
}

bool byte_pass_fog(const byte_pass *bytes, brume_context *context, const pass_job *job, bool stop_at_holes) {
    brume_parallel_for(context, bytes->run_count, fog_run, &(byte_task){bytes, job, stop_at_holes});
    bool any_left = false;
    for (size_t i = 0; i < bytes->strips_left.count; i++)
        any_left |= bytes->strips_left.items[i] != 0;
    return any_left;
}
