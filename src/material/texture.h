#pragma once

#include "kernels/shade/material.h"

#include <brume/scene.h>

/* The start of something that is made from a texture on demand, and is freed with it. */
typedef struct texture_attachment {
    struct texture_attachment *next;
} texture_attachment;

/* What is worked out only when a material needs it, by any thread. */
typedef struct texture_cache {
    _Atomic float mean_red; /* negative until then */
    _Atomic(texture_data *) unweighted;
} texture_cache;

struct brume_texture {
    texture_data data;
    float least_alpha;
    _Atomic(texture_attachment *) attachments;
    bool by_alpha;                    /* its mipmaps' colours are weighted so */
    texture_cache *cache, cache_room; /* reached by pointer, since it fills while the texture is const */
};

float texture_mean_red(const brume_texture *texture);

/* For a map whose alpha is not its opacity. NULL when memory runs out. */
const texture_data *texture_unweighted(const brume_texture *texture);

/* A row of the first level, from 0 to 255. */
void texture_read_alpha(const brume_texture *texture, int32_t row, uint8_t *alphas);
