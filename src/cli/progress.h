/* A progress line on standard error, shown only on a terminal and for more than one item. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct progress {
    const char *unit; /* plural, such as "frames" */
    size_t total, done;
    double start_ms, drawn_ms;
    bool shown;
} progress;

progress progress_start(const char *unit, size_t total);
void progress_step(progress *line); /* one more is done; safe on any thread */
void progress_finish(const progress *line);
