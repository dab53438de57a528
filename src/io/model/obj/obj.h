/* The reader of Wavefront OBJ, with its MTL files. */
#pragma once

#include "io/model/draft.h"

void obj_read(draft *work, file_bytes file);
