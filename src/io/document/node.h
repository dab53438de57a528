/* A scene file as a tree of text, lists and mappings that remember where they were written. */
#pragma once

#include "core/memory.h"

#include <brume/base.h>

typedef enum node_kind {
    NODE_TEXT,
    NODE_LIST,
    NODE_MAPPING,
} node_kind;

/* A scene file, or one override. */
typedef struct node_origin {
    const char *name;
    const char *folder; /* from which its paths start */
    size_t rank;        /* 0 for the file, then rising with each override */
} node_origin;

/* An alias is the very node of its anchor, so a finished node never changes. */
typedef struct node {
    node_kind kind;
    bool is_plain;             /* text without quotes */
    const char *text;          /* empty for lists and mappings */
    const struct node **items; /* a mapping has a key, its value, the next key, and so on */
    size_t count;              /* of items */
    const node_origin *origin;
    size_t line, column;  /* from 1 */
    size_t weight, depth; /* the nodes and levels from here down, with every alias written out */
} node;

/* Memory that is released all at once. All zeros is an empty arena. */
typedef LIST(void *) arena;

/* Zeroed room, or NULL. */
void *arena_allocate(arena *memory, size_t count, size_t size);

/* Takes over a block from malloc. Returns it, or frees it and returns NULL. */
void *arena_adopt(arena *memory, void *block);
void arena_release(arena *memory);

/* Releases a tsearch tree whose keys an arena owns. */
void tree_release(void *tree);

/* A copy of `like`, with room for `count` items, of which the first are those of `like`. NULL on failure. */
node *node_copy(arena *memory, const node *like, size_t count);

/* Nothing was written, as after "key:". */
bool node_is_empty(const node *value);

/* `null` or `~` was written, which counts as leaving the key out. */
bool node_is_null(const node *value);

/* The index in a mapping's items of the key that is the first `length` bytes of `name`, or its count. */
size_t node_key_index(const node *mapping, const char *name, size_t length);

/* The value at a dotted path such as "camera.fov". NULL when it is absent or null. */
const node *node_find(const node *mapping, const char *path);

/* Puts the node's file, line and column before the error's message, and keeps that to one line. */
void node_locate(const node *at, brume_error *error);

/* Passes a status on, and locates it if it is a failure. `at` may be NULL. */
static inline brume_status node_blame(const node *at, brume_status status, brume_error *error) {
    if (status != BRUME_OK)
        node_locate(at, error);
    return status;
}

/* For `return FAIL_AT(value, error, "...")`. */
#define FAIL_AT(at, error, ...) node_blame(at, FAIL_INVALID(error, __VA_ARGS__), error)

/* Reads one YAML document. An empty one gives an empty node. */
brume_status node_parse(arena *memory, const char *text, size_t size, const node_origin *origin,
                        const node **root, brume_error *error);

/* Applies "KEY=VALUE". The old tree stays as it is, and shares its other branches with the new one. */
brume_status node_override(arena *memory, const char *assignment, size_t rank, const node **root,
                           brume_error *error);
