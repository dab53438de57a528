/* What the parts of `brume fog` share. */
#pragma once

#include "cli/job.h"
#include "cli/stats.h"

#include <pthread.h>

/* The files of one pair, or the folders of many. */
typedef struct fog_paths {
    const char *color, *depth, *output;
    const char *transmittance; /* or NULL */
} fog_paths;

typedef struct fog_run {
    job_options job;
    const brume_document *document;
    brume_depth_kind depth_kind;
    double depth_scale; /* 0 when it was not given */
    brume_zero_depth zero;
    const char *output_format, *transmittance_format; /* extensions without a dot, for folders; or NULL */

    pthread_mutex_t lock; /* guards the rest */
    run_stats stats;      /* with sums in load_ms and encode_ms */
    size_t written;
} fog_run;

/* Both report their own faults, and return the exit status. `frame` places a camera that moves. */
int fog_pair(brume_context *context, fog_run *run, const fog_paths *files, int32_t frame);
int fog_folders(brume_context *context, fog_run *run, const fog_paths *folders);

/* Checks the --stats file, if there is one, and makes room for the times of that many pairs. */
int fog_prepare_stats(fog_run *run, size_t pairs);
