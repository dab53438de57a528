/* What the parts of `brume fog` share. */
#pragma once

#include "cli/fog/fog_record.h"
#include "cli/job.h"
#include "cli/stats.h"

#include <brume/photo.h>
#include <pthread.h>

enum {
    MAX_VARIATIONS = 64
};

/* The files of one pair, or the folders of many. */
typedef struct fog_paths {
    const char *color, *depth, *output;
    const char *transmittance; /* or NULL */
} fog_paths;

typedef struct fog_run {
    job_options job;
    const brume_document *document;
    brume_photo_options photo; /* with no paths */
    brume_fog_pass pass;       /* with no images */
    double depth_scale;        /* 0 when it was not given */
    bool transmittance_rgb, recursive;
    const char *output_format, *transmittance_format; /* extensions without a dot, for folders; or NULL */

    const char *variations[MAX_VARIATIONS];
    size_t variation_count;
    int32_t copies;
    uint64_t seed;
    fog_record record;

    pthread_mutex_t lock; /* guards the rest, and adding to the record */
    run_stats stats;      /* with sums in load_ms and encode_ms */
    size_t written;
} fog_run;

/* Returns as parse_command_line does. */
int fog_parse(int argc, char **argv, fog_run *run, fog_paths *paths, const char **scene);

/* These report their own faults, and return the exit status. */

/* `name` seeds the pair's draws, and `frame` places a camera that moves. */
int fog_pair(brume_context *context, fog_run *run, const fog_paths *files, const char *name, int32_t frame);
int fog_folders(brume_context *context, fog_run *run, const fog_paths *folders);

/* Readies the --stats and --record files, if there are any, for that many pairs. */
int fog_start(fog_run *run, size_t pairs);

/* One override for each variation. Release them with fog_release_draws, after a failure too. */
int fog_draw(const fog_run *run, const char *name, int32_t copy, char *draws[MAX_VARIATIONS]);
void fog_release_draws(char *draws[MAX_VARIATIONS]);
