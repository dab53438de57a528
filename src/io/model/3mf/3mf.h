/* The 3D Manufacturing Format, with its materials and production extensions. */
#pragma once

#include "io/model/draft.h"

void threemf_read(draft *work, file_bytes file);
