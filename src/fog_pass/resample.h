/* Bringing depth to the size of its picture. Both images are packed and planar. */
#pragma once

#include "fog_pass/guide.h"

/* For depth with no holes. `cells` is working memory. False when memory runs out. */
bool resample_dense(brume_context *context, const brume_image *from, const guide *picture, guide *cells,
                    const brume_image *to);

/* Moves each known depth to the pixel under its centre, and leaves holes between them. */
void resample_sparse(const brume_image *from, const brume_image *to);
