/* From a draft's image to the textures that are made of it. */
#pragma once

#include "io/model/draft.h"

/* Decodes the image once, and frees its pixels before returning. Safe on many threads, with an image each.
 * `texels` counts them all, against MODEL_MAX_TEXELS. */
brume_status textures_create(const draft *work, const draft_image *image, _Atomic uint64_t *texels,
                             brume_error *error);
