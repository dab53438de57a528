/* Rendering a document's frames into files or a pipe. */
#pragma once

#include "cli/outputs.h"
#include "cli/stats.h"

typedef struct sequence {
    brume_document *document;
    bool keeps_document; /* or else a run may destroy it early, and leave NULL */
    int32_t *frames;     /* their numbers, rising */
    size_t frame_count;
    int32_t repeat;
    outputs files; /* with poses, each frame is seen from the one of its number */
} sequence;

/* The scene's image.size; or, unless that is given, the pose's own. */
void sequence_frame_size(const sequence *work, int32_t frame, int32_t size[2]);

/* Takes over the context, whose thread count bounds the threads at work. Fills in the stats' frames, for
 * which the caller gives room, and encode_ms. Returns the exit status. */
int sequence_run(sequence *work, brume_context *context, run_stats *stats);
