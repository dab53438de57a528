/* The formats that Assimp reads for us. In a build without it, this fails and says what is missing. */
#pragma once

#include "io/model/draft.h"
#include "io/model/features.h"

/* FBX, 3MF or COLLADA, as the model's format says. `file` lives as long as the draft. */
void assimp_read(draft *work, file_bytes file);
