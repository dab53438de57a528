/* Telling model files from others, and from each other. */
#pragma once

#include "io/file.h"

#include <brume/model.h>

typedef enum model_format {
    FORMAT_GLTF,
    FORMAT_GLB,
    FORMAT_DRACO_GLTF, /* only listed: it is read as one of the two above */
    FORMAT_OBJ,
    FORMAT_PLY,
    FORMAT_STL,
    FORMAT_3MF,
    FORMAT_FBX,
    FORMAT_COLLADA,
    FORMAT_COUNT
} model_format;

/* Whether the extension is that of any 3D format, even one that Brume cannot read. */
bool model_is_model_path(const char *path);

/* The formats that this build reads, as a list for people. */
const char *model_formats(void);

/* Goes by the content. Where that tells nothing, the extension of `path` chooses the reader that is to say
 * what is wrong. */
brume_status model_format_find(file_bytes file, const char *path, model_format *format, brume_error *error);
