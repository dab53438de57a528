/* The options that `render` and `fog` share. */
#pragma once

#include "cli/options.h"

#include <brume/document.h>

enum {
    MAX_OVERRIDES = 256,
    JOB_OPTION_SET = 0, /* the place of --set in the list */
    JOB_OPTION_COUNT = 7,
};

typedef struct job_options {
    const char *overrides[MAX_OVERRIDES]; /* --set */
    size_t override_count;
    brume_context_options context; /* --threads and --isa */
    int32_t repeat;
    const char *stats_path; /* or NULL */
    int32_t shard[2];       /* I of N, counted from 1 */
    bool skip_existing;
    cli_option list[JOB_OPTION_COUNT + 1]; /* for command_syntax.more_options; points into this struct */
} job_options;

void job_options_init(job_options *job);

/* For the commands that load models. */
typedef struct input_options {
    brume_input kind;
    bool allow_outside;
} input_options;

cli_option input_kind_option(input_options *reading);
cli_option outside_paths_option(input_options *reading);

/* Whether --shard gives this run the item at `index`, counted from 0, of all the frames or pairs. */
bool job_owns(const job_options *job, size_t index);

/* Whether --skip-existing is on and the file is there. NULL, an output not asked for, counts as there. */
bool job_can_skip(const job_options *job, const char *path);

/* Options that open `path` with the --set overrides, and print warnings. */
brume_document_options job_document_options(const job_options *job, const char *path);
