#include "io/model/draft.h"

#include "core/numeric.h"

#include <iconv.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WARNINGS = 100,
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

/* Gives UTF-8 that ends in a zero byte, for the caller to free; or NULL if it is not in that encoding. */
static char *recode(draft *work, const char *encoding, const void *bytes, size_t *size) {
    size_t left = *size, room = 3 * left;
    char *result = allocate_zeroed(room + 1, 1), *from = (char *)bytes, *to = result;
    iconv_t converter = iconv_open("UTF-8", encoding);
    const bool opened = (intptr_t)converter != -1, done = draft_allocated(work, result) && opened &&
                                                          iconv(converter, &from, &left, &to, &room) == 0;
    if (opened)
        iconv_close(converter);
    if (!done) {
        free(result);
        return NULL;
    }
    *size = (size_t)(to - result);
    return result;
}

const char *draft_keep_name(draft *work, const char *name, size_t length) {
    char *copy = length ? draft_keep(work, length + 1, 1) : NULL;
    if (!copy)
        return "";
    json_t *valid = json_string(memcpy(copy, name, length));
    char *recoded = valid ? NULL : recode(work, "WINDOWS-1252", copy, &length);
    const char *kept = valid ? copy : draft_keep_text(work, recoded ? recoded : "?");
    json_decref(valid);
    free(recoded);
    return kept;
}

file_bytes draft_decode_text(draft *work, file_bytes file) {
    const bool little = bytes_start_with(file.data, file.size, "\xff\xfe");
    if (!little && !bytes_start_with(file.data, file.size, "\xfe\xff"))
        return file;
    size_t size = file.size;
    char *recoded = recode(work, little ? "UTF-16LE" : "UTF-16BE", file.data, &size);
    return recoded && draft_adopt(work, recoded) ? (file_bytes){(uint8_t *)recoded, size} : file;
}

const stream *draft_stream(draft *work, const void *values, stream_type type, size_t count,
                           size_t components) {
    stream *made = draft_scratch(work, 1, sizeof *made);
    if (made)
        *made =
            (stream){"vertices",         values, components * stream_type_size(type), count, components, type,
                     .normalized = false};
    return made;
}

draft_link draft_recall(const draft *work, const char *key) {
    const json_t *index = json_object_get(work->memory, key);
    return (draft_link){(int32_t)json_integer_value(index), index != NULL};
}

int32_t draft_remember(draft *work, const char *key, int32_t index) {
    if (!work->memory)
        work->memory = json_object();
    draft_allocated(work, json_object_set_new_nocheck(work->memory, key, json_integer(index)) == 0);
    return index;
}

void draft_warn(draft *work, const char *format, ...) {
    if (!work->options->warn || !draft_ok(work) || work->warning_count > MAX_WARNINGS)
        return;
    brume_error warning = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    char key[sizeof warning.message + sizeof "warning"];
    snprintf(key, sizeof key, "warning %s", warning.message);
    if (draft_recall(work, key).known)
        return;
    draft_remember(work, key, NONE);
    if (work->warning_count++ == MAX_WARNINGS)
        error_set(&warning, BRUME_OK, "more is left out, past these %d warnings", MAX_WARNINGS);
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

int32_t draft_add_geometry(draft *work, const geometry_source *source) {
    if (!draft_ok(work) || !source->attributes.of[ATTRIBUTE_POSITION] || geometry_count_elements(source) == 0)
        return NONE;
    return DRAFT_PUSH(work, &work->geometries, *source);
}

void draft_release(draft *work) {
    for (size_t i = 0; i < work->blocks.count; i++)
        free(work->blocks.items[i]);
    free((void *)work->blocks.items);
    free(work->geometries.items);
    free((void *)work->folder_entries.items);
    free(work->images.items);
    free(work->textures.items);
    free(work->materials.items);
    json_decref(work->memory);
}
