/* The command line of `brume render`, read and checked. */
#pragma once

#include "cli/job.h"
#include "cli/outputs.h"

enum {
    LAST_FRAME = 999999,
    ALL_FRAMES = -1, /* as the last frame, until the scene or the poses say how many there are */
};

typedef struct render_request {
    const char *input, *poses_path;
    outputs files;
    int32_t size[2];   /* zeros when not given */
    int32_t frames[2]; /* the first and the last */
    input_options reading;
    bool z_up, watches;
    double azimuth, elevation, zoom; /* NaN when not given */
    job_options job;
} render_request;

static inline bool is_stream(const char *path) {
    return path && path[0] == '-' && path[1] == '\0';
}

/* These two return KEEP_GOING or the exit status. */
int request_parse(int argc, char **argv, render_request *request);

/* For a run of several frames: each output's name must tell them apart. */
int request_check_patterns(const render_request *request);
