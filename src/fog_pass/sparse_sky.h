/* Finding the sky above a lidar's returns. */
#pragma once

#include "fog_pass/guide.h"

/* `depth` is packed, planar and as large as the picture, with 0 where there is no return. Makes it infinite
 * where the sky is sure, and marks the picture's pixels that have its colours. False when memory runs out. */
bool sparse_find_sky(const guide *picture, float *depth);
