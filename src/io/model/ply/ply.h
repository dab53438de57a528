/* The PLY reader. */
#pragma once

#include "io/model/draft.h"

void ply_read(draft *work, file_bytes file);
