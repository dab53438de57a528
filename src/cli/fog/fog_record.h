/* The JSON Lines that --record writes. Shards may share one file, and a resumed run carries it on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct fog_record {
    const char *path;       /* NULL for none, and "-" for standard output */
    struct json_t *earlier; /* the lines that it started with, by their `output` */
    bool is_open;
} fog_record;

typedef struct record_entry {
    const char *color, *depth, *output;
    const char *transmittance; /* or NULL */
    char *const *draws;        /* KEY=VALUE */
    size_t draw_count;
    const float *airlight; /* linear */
} record_entry;

/* These report their own faults, and return the exit status. With no path they do nothing. */
int record_open(fog_record *record, bool keep_lines);
int record_add(const fog_record *record, const record_entry *entry); /* one thread at a time */

/* Leaves the last line of each output, sorted, so that the file does not tell how the work was split. */
int record_close(fog_record *record);

/* Whether there is a record, and it began with no line for that output. */
bool record_lacks(const fog_record *record, const char *output);
