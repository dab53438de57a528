/* Rendering a document's frames into files or a pipe. */
#pragma once

#include "cli/stats.h"

#include <brume/io.h>
#include <limits.h>

typedef struct sequence {
    brume_document *document; /* a run may destroy it early, and leave NULL */
    int32_t *frames;          /* their numbers, rising */
    size_t frame_count;
    int32_t repeat;

    const char *color_path; /* or NULL for raw frames on standard output */
    const char *depth_path; /* or NULL */
    bool numbered;          /* the paths are patterns */
    brume_format color_format;
} sequence;

/* One frame's file for either path, made in `name` if need be. NULL gives NULL. */
const char *sequence_file(const sequence *work, const char *path, int32_t frame, char name[PATH_MAX]);

/* Takes over the context, whose thread count bounds the threads at work. Fills in the stats' frames, for
 * which the caller gives room, and encode_ms. Returns the exit status. */
int sequence_run(sequence *work, brume_context *context, run_stats *stats);
