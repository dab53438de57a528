#pragma once

#include "kernels/shade/material.h"

#include <brume/scene.h>

/* The start of something that is made from a texture on demand, and is freed with it. */
typedef struct texture_attachment {
    struct texture_attachment *next;
} texture_attachment;

struct brume_texture {
    texture_data data;
    float least_alpha;
    _Atomic(texture_attachment *) attachments;
};

/* A row of the first level, from 0 to 255. */
void texture_read_alpha(const brume_texture *texture, int32_t row, uint8_t *alphas);
