/* The JSON that --stats writes. */
#pragma once

#include <brume/brume.h>

typedef struct run_stats {
    brume_isa isa;
    int32_t threads, width, height;
    double load_ms;
    double encode_ms;    /* the mean for one image */
    brume_stats *frames; /* one for each frame and repeat; a fog pass fills in only frame_ms */
    size_t frame_count;
    bool has_stages; /* the rest of brume_stats is filled in too */
} run_stats;

/* Milliseconds since some fixed moment. */
double now_ms(void);

/* Reports the median frame, which reorders `frames`. "-" is standard output. Returns the exit status. */
int write_stats(const char *path, const run_stats *stats);
