/* From a draft's image to the textures that are made of it. */
#pragma once

#include "io/model/draft.h"

/* Makes the textures in the image's chain, and notes each one's alpha. It decodes the image once, and frees
 * the pixels before returning. Safe on many threads, with an image each. `texels` counts them all, against
 * MODEL_MAX_TEXELS. */
brume_status textures_create(draft *work, int32_t image, _Atomic uint64_t *texels, brume_error *error);
