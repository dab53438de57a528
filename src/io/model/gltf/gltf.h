/* The glTF 2.0 reader. */
#pragma once

#include "io/model/draft.h"

/* `bytes` is JSON or GLB, and lives as long as the draft. */
void gltf_read(draft *work, file_bytes bytes);
