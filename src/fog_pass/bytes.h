/* The pass over 8-bit pixels that never become a tile of floats. It works on runs of tiles side by side. */
#pragma once

#include "core/memory.h"
#include "fog_pass/tile.h"

/* Memory that is kept between calls. All zeros is empty. */
typedef struct byte_pass {
    LIST(uint16_t) strips_left; /* these two for each tile */
    LIST(color_mean) skies;
    scratch_memory tiles; /* for each thread's run */
    int32_t tiles_across, tiles_in_run, runs_across;
    size_t run_count;
} byte_pass;

/* Leaves every strip to be done. False when memory runs out. */
bool byte_pass_start(byte_pass *bytes, const brume_context *context, const brume_image *color);
void byte_pass_release(byte_pass *bytes);

/* Needs no stage. */
color_mean byte_pass_sum_sky(const byte_pass *bytes, brume_context *context, const pass_job *job);

/* Writes the strips of the output that are left. Returns whether any still are, because they have holes. */
bool byte_pass_fog(const byte_pass *bytes, brume_context *context, const pass_job *job, bool stop_at_holes);
