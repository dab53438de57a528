#include "io/document/node.h"

#include "core/error.h"
#include "core/numeric.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

void *arena_adopt(arena *memory, void *block) {
    if (block && LIST_PUSH(memory, block))
        return block;
    free(block);
    return NULL;
}

void *arena_allocate(arena *memory, size_t count, size_t size) {
    return arena_adopt(memory, calloc(MAX(count, 1), size));
}

void arena_release(arena *memory) {
    for (size_t i = 0; i < memory->count; i++)
        free(memory->items[i]);
    free(memory->items);
    *memory = (arena){0};
}

static int match_any(const void *left, const void *right) {
    (void)left;
    (void)right;
    return 0;
}

void tree_release(void *tree) {
    while (tree)
        tdelete(NULL, &tree, match_any);
}

node *node_copy(arena *memory, const node *like, size_t count) {
    node *copy = arena_allocate(memory, 1, sizeof *copy + count * sizeof(node *));
    if (!copy)
        return NULL;
    *copy = *like;
    copy->items = (const node **)(copy + 1);
    copy->count = count;
    for (size_t i = 0; i < MIN(count, like->count); i++)
        copy->items[i] = like->items[i];
    return copy;
}

bool node_is_empty(const node *value) {
    return value->is_plain && value->text[0] == '\0';
}

bool node_is_null(const node *value) {
    const char *text = value->text;
    return value->is_plain && (strcmp(text, "null") == 0 || strcmp(text, "~") == 0 ||
                               strcmp(text, "Null") == 0 || strcmp(text, "NULL") == 0);
}

size_t node_key_index(const node *mapping, const char *name, size_t length) {
    for (size_t i = 0; i < mapping->count; i += 2) {
        const char *key = mapping->items[i]->text;
        if (strncmp(key, name, length) == 0 && key[length] == '\0')
            return i;
    }
    return mapping->count;
}

const node *node_find(const node *mapping, const char *path) {
    if (!mapping || mapping->kind != NODE_MAPPING)
        return NULL;
    const size_t length = strcspn(path, ".");
    const size_t index = node_key_index(mapping, path, length);
    if (index == mapping->count || node_is_null(mapping->items[index + 1]))
        return NULL;
    const node *value = mapping->items[index + 1];
    return path[length] ? node_find(value, path + length + 1) : value;
}

void node_locate(const node *at, brume_error *error) {
    if (!error || !at || !at->origin->name)
        return;
    if (at->origin->rank == 0)
        error_prefix(error, "%s:%zu:%zu", at->origin->name, at->line, at->column);
    else
        error_prefix(error, "%s", at->origin->name);
}
