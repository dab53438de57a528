/* KEY=VALUE overrides. They edit the tree before it is checked, so they obey every rule that a file does. */
#include "io/document/node.h"

#include "core/error.h"

#include <brume/document.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Steps of a key are written "objects.0.color" or "objects[0].color". */
#define SEPARATORS ".[]"

typedef struct edit {
    arena *memory;
    node blank;        /* stands where the override was written */
    const node *value; /* NULL removes */
    brume_error *error;
} edit;

/* A number or, to append, "+". SIZE_MAX for anything else. */
static size_t list_index(const char *step, size_t length, size_t count) {
    if (length == 1 && *step == '+')
        return count;
    return strspn(step, "0123456789") == length ? strtoul(step, NULL, 10) : SIZE_MAX;
}

/* A copy of `parent` in which the entry at `index`, of one item or two, is `key` and `value` or is gone. */
static node *with_entry(const edit *change, const node *parent, size_t index, const node *key,
                        const node *value) {
    const size_t width = parent->kind == NODE_MAPPING ? 2 : 1;
    node *copy = node_copy(change->memory, parent, parent->count + (index == parent->count ? width : 0));
    if (copy && value) {
        copy->items[index] = key;
        copy->items[index + width - 1] = value;
    } else if (copy) {
        copy->count -= width;
        memmove(copy->items + index, copy->items + index + width, (copy->count - index) * sizeof(node *));
    }
    return copy;
}

/* Replaces *tree, which is NULL where nothing is yet, by its edited form. */
static brume_status apply(const edit *change, const char *path, const node **tree) {
    path += strspn(path, SEPARATORS);
    const size_t length = strcspn(path, SEPARATORS);
    if (length == 0) {
        *tree = change->value;
        return BRUME_OK;
    }
    node parent = *tree ? **tree : change->blank;
    if (parent.kind == NODE_TEXT) {
        if (!change->value || node_is_null(change->value))
            return BRUME_OK; /* to create a parent such as fog.distance would turn it on */
        parent = change->blank;
        parent.kind = list_index(path, length, 0) == SIZE_MAX ? NODE_MAPPING : NODE_LIST;
    }
    const bool is_list = parent.kind == NODE_LIST;
    const size_t index =
        is_list ? list_index(path, length, parent.count) : node_key_index(&parent, path, length);
    if (index > parent.count)
        return FAIL_AT(&change->blank, change->error,
                       "'%.*s' is no place in a list of %zu: count from 0, or append with +", (int)length,
                       path, parent.count);
    const node *child = index < parent.count ? parent.items[index + !is_list] : NULL;
    TRY(apply(change, path + length, &child));

    node *key = node_copy(change->memory, &change->blank, 0);
    if (!key || !(key->text = arena_adopt(change->memory, strndup(path, length))))
        return FAIL_MEMORY(change->error);
    *tree = with_entry(change, &parent, index, index < parent.count ? parent.items[index] : key, child);
    return *tree ? BRUME_OK : FAIL_MEMORY(change->error);
}

static brume_status read_value(edit *change, const char *text) {
    text += strspn(text, " ");
    if (*text != '#')
        return node_parse(change->memory, text, strlen(text), change->blank.origin, &change->value,
                          change->error);
    node *color = node_copy(change->memory, &change->blank, 0);
    if (!color)
        return FAIL_MEMORY(change->error);
    color->text = text;
    change->value = color;
    return BRUME_OK;
}

brume_status node_override(arena *memory, const char *assignment, size_t rank, const node **root,
                           brume_error *error) {
    static const char label[] = "--set ";
    node_origin *origin = arena_allocate(memory, 1, sizeof *origin);
    char *name = arena_allocate(memory, sizeof label + strlen(assignment), 1);
    char *key = arena_adopt(memory, strdup(assignment));
    if (!origin || !name || !key)
        return FAIL_MEMORY(error);
    snprintf(name, sizeof label + strlen(assignment), "%s%s", label, assignment);
    *origin = (node_origin){.name = name, .folder = ".", .rank = rank};
    edit change = {.memory = memory, .blank = {.text = "", .origin = origin}, .error = error};

    char *equals = strchr(key, '=');
    if (!equals || key + strspn(key, SEPARATORS) == equals)
        return FAIL_AT(&change.blank, error, "an override is KEY=VALUE");
    *equals = '\0';
    size_t steps = 1;
    for (const char *at = key; (at = strpbrk(at, ".[")); at++)
        steps++;
    TRY(read_value(&change, equals + 1));
    if (steps + change.value->depth > BRUME_MAX_SCENE_FILE_DEPTH)
        return FAIL_AT(&change.blank, error, "nesting is deeper than the limit of %d levels",
                       BRUME_MAX_SCENE_FILE_DEPTH);
    /* In a mapping null already means absent, and keeping it lets a misspelt key be caught. */
    const char *last_step = strrchr(key, '.') ? strrchr(key, '.') + 1 : key;
    if (node_is_null(change.value) && (strchr(last_step, '[') || strspn(last_step, "0123456789") > 0))
        change.value = NULL;
    return apply(&change, key, root);
}
