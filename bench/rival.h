/* llvmpipe in a process of its own, since one process cannot hold two builds of Mesa. That process is this
 * program again: it makes the same workload, and draws a frame whenever it is asked. */
#pragma once

#include "bench/workload.h"

#include <sys/types.h>

typedef struct rival {
    pid_t process;
    int socket;
    char name[32]; /* "Mesa 22.3.6" */
} rival;

/* `mesa` is the prefix that one is installed in, or NULL for the system's. */
rival rival_start(const bench_options *options, contest which, const char *mesa);
void rival_frame(void *state);
void rival_stop(const rival *other);

/* Fills a packed RGBA8 image of the workload's size with the last frame. */
void rival_picture(const rival *other, const brume_image *picture);

/* The other process, which is spoken to through its standard input. */
void rival_serve(const bench_options *options, contest which);
