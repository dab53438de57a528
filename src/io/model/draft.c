#include "io/model/draft.h"

#include "core/numeric.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_IMAGES = 16384,
    MAX_TEXTURES_PER_IMAGE = 1024,
    BLOCK_OVERHEAD = 32, /* roughly what malloc and our list add to each allocation */
};

bool draft_spend(draft *work, uint64_t count, uint64_t size) {
    return draft_ok(work) && budget_spend(&work->allowance, count, size, &work->failure) == BRUME_OK;
}

static void *allocate_block(draft *work, size_t count, size_t size) {
    if (!draft_spend(work, count, size) || !draft_spend(work, 1, BLOCK_OVERHEAD))
        return NULL;
    return calloc(MAX(count, 1), size);
}

void *draft_adopt(draft *work, void *memory) {
    if (draft_allocated(work, memory && LIST_PUSH(&work->blocks, memory)))
        return memory;
    free(memory);
    return NULL;
}

void *draft_scratch(draft *work, size_t count, size_t size) {
    return draft_adopt(work, allocate_block(work, count, size));
}

void *draft_keep(draft *work, size_t count, size_t size) {
    void *memory = allocate_block(work, count, size);
    if (draft_allocated(work, memory && LIST_PUSH(&work->result->blocks, memory)))
        return memory;
    free(memory);
    return NULL;
}

const char *draft_keep_text(draft *work, const char *words) {
    const size_t size = strlen(words) + 1;
    char *copy = size > 1 ? draft_keep(work, size, 1) : NULL;
    return copy ? memcpy(copy, words, size) : "";
}

void draft_warn(const draft *work, const char *format, ...) {
    if (!work->options->warn || !draft_ok(work))
        return;
    brume_error warning = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    error_prefix(&warning, "%s", work->path);
    work->options->warn(work->options->user, warning.message);
}

bool draft_make_nodes(draft *work, size_t count) {
    brume_model *result = work->result;
    if (count > MODEL_MAX_NODES)
        DRAFT_FAIL(work, BRUME_ERROR_LIMIT, "the model has %zu nodes, and the limit is %d", count,
                   MODEL_MAX_NODES);
    result->nodes = draft_keep(work, count, sizeof *result->nodes);
    result->node_order = draft_keep(work, count, sizeof *result->node_order);
    if (!result->nodes || !result->node_order)
        return false;
    result->node_count = count;
    for (size_t i = 0; i < count; i++) {
        result->nodes[i] = (model_node){.parent = NONE, .rest = PLACEMENT_IDENTITY, .copy_count = 1};
        result->node_order[i] = (int32_t)i;
    }
    return true;
}

draft_material draft_plain_material(void) {
    return (draft_material){"", brume_material_defaults(), {NONE, NONE, NONE, NONE, NONE}, {0, 1}};
}

brume_map *material_map(brume_material *material, map_slot slot) {
    brume_map *const maps[MAP_COUNT] = {&material->color_map, &material->metal_rough_map,
                                        &material->normal_map, &material->occlusion_map,
                                        &material->emissive_map};
    return maps[slot];
}

bool draft_wants_map(const draft *work, map_slot slot) {
    return slot == MAP_COLOR || !work->options->albedo_only;
}

int32_t draft_add_image(draft *work, draft_image image) {
    for (size_t i = 0; i < work->images.count; i++) {
        const draft_image *known = &work->images.items[i];
        if (known->size == image.size &&
            (known->path && image.path ? strcmp(known->path, image.path) == 0 : known->bytes == image.bytes))
            return (int32_t)i;
    }
    if (work->images.count == MAX_IMAGES)
        DRAFT_FAIL(work, BRUME_ERROR_LIMIT, "the model has more images than the limit of %d", MAX_IMAGES);
    image.first_texture = NONE;
    return DRAFT_PUSH(work, &work->images, image);
}

static bool same_texture(const draft_texture *a, const draft_texture *b) {
    const brume_texture_options *x = &a->options, *y = &b->options;
    return x->wrap_u == y->wrap_u && x->wrap_v == y->wrap_v && x->mag_filter == y->mag_filter &&
           x->min_filter == y->min_filter && x->mip_filter == y->mip_filter && x->is_data == y->is_data &&
           a->from_gloss == b->from_gloss && a->gloss == b->gloss;
}

int32_t draft_add_texture(draft *work, draft_texture texture) {
    if (texture.image == NONE)
        return NONE;
    draft_image *image = &work->images.items[texture.image];
    int32_t uses = 0;
    for (int32_t i = image->first_texture; i != NONE; i = work->textures.items[i].next, uses++)
        if (same_texture(&work->textures.items[i], &texture))
            return i;
    if (uses == MAX_TEXTURES_PER_IMAGE)
        DRAFT_FAIL(work, BRUME_ERROR_LIMIT, "%s is sampled in more ways than the limit of %d", image->name,
                   uses);
    texture.next = image->first_texture;
    const int32_t index = DRAFT_PUSH(work, &work->textures, texture);
    if (index != NONE)
        image->first_texture = index;
    return index;
}

int32_t draft_add_geometry(draft *work, const geometry_source *source) {
    if (!draft_ok(work) || !source->attributes.of[ATTRIBUTE_POSITION] || geometry_count_elements(source) == 0)
        return NONE;
    return DRAFT_PUSH(work, &work->geometries, *source);
}

int32_t draft_material_for(draft *work, int32_t geometry_index, int32_t material) {
    if (geometry_index == NONE || material == NONE)
        return NONE;
    const geometry_source *source = &work->geometries.items[geometry_index];
    draft_material unlit = work->materials.items[material];
    const float *color = unlit.material.color;
    /* A bare white cloud would be a blank patch, so there the little solids are lit after all. */
    const bool colored = source->attributes.of[ATTRIBUTE_COLOR] || unlit.textures[MAP_COLOR] != NONE ||
                         color[0] + color[1] + color[2] < 3;
    if (source->mode >= MODE_TRIANGLES || source->attributes.of[ATTRIBUTE_NORMAL] || !colored)
        return material;
    unlit.material.unlit = true;
    for (int channel = 0; channel < 3; channel++)
        unlit.material.color[channel] = MIN(color[channel] + unlit.material.emissive[channel], 1.0f);
    return draft_spend(work, 2, sizeof unlit) ? DRAFT_PUSH(work, &work->materials, unlit) : NONE;
}

void draft_release(draft *work) {
    for (size_t i = 0; i < work->blocks.count; i++)
        free(work->blocks.items[i]);
    free((void *)work->blocks.items);
    free(work->geometries.items);
    free(work->images.items);
    free(work->textures.items);
    free(work->materials.items);
}
