/* What the rows of the benchmark share. */
#pragma once

#include <brume/io.h>

typedef struct bench_options {
    brume_context_options context;
    const char *model;       /* for the close-up, or NULL */
    const char *mesa;        /* the prefix of a second Mesa, or NULL */
    const char *save_folder; /* receives the pictures, or NULL */
    int32_t rounds;
    bool alone; /* without llvmpipe */
} bench_options;

/* A row prints its lines, and returns false when the two pictures disagree. */
typedef bool bench_row(const bench_options *options);

bench_row row_fog, row_valley, row_model, row_look, row_forest, row_shafts, row_features, row_threads,
    row_growth;
