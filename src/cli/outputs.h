/* The files that `brume render` writes for each frame: their names, their formats, and their checks. */
#pragma once

#include <brume/io.h>
#include <brume/poses.h>
#include <limits.h>

typedef enum output_kind {
    OUTPUT_DEPTH,
    OUTPUT_IDS,
    OUTPUT_NORMALS,
    OUTPUT_COLOR, /* the last, so that its file means that the frame is whole */
    OUTPUT_COUNT
} output_kind;

typedef struct outputs {
    const char *paths[OUTPUT_COUNT]; /* NULL for what is not asked for, and for colour that is streamed */
    bool numbered;                   /* the paths are patterns */
    const brume_camera_poses *poses; /* that give "{name}" its meaning, or NULL */

    bool streams;       /* colour goes to standard output, */
    char stream_as[16]; /* in the format of this extension, or raw if it is empty */

    double depth_scale; /* metres in a step of a depth PNG */
    bool has_alpha;
} outputs;

bool outputs_include(const outputs *files, output_kind kind);
bool outputs_quantize_depth(const outputs *files);

/* One frame's file, made in `name` if need be; or NULL. */
const char *output_path(const outputs *files, output_kind kind, int32_t frame, char name[PATH_MAX]);

/* The format to render into; or why the file cannot hold its content. */
brume_status output_format(const outputs *files, output_kind kind, brume_format *format, brume_error *error);

/* Whether each file of these frames can be made, and is no other's, nor `other_path` (which may be NULL).
 * Returns KEEP_GOING or the exit status. */
int outputs_check(const outputs *files, int32_t first, int32_t last, const char *other_path);

/* Writes a frame's files, and may spoil the images. Adds to *too_far the pixels that a depth PNG cannot hold.
 */
brume_status outputs_write(const outputs *files, brume_context *context,
                           const brume_image images[OUTPUT_COUNT], int32_t frame, size_t *too_far,
                           brume_error *error);

/* The bytes to stream, to free(); or NULL where they are the raw pixels. */
brume_status outputs_encode(const outputs *files, brume_context *context, const brume_image *color,
                            void **bytes, size_t *size, brume_error *error);
