#include "io/document/schema.h"

#include "core/error.h"
#include "core/numeric.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_NAME = 64,   /* a key's dotted name within its record */
    MAX_TITLE = 256, /* and from the top of the file */
};

typedef struct record_reader {
    arena *memory;
    const record_type *type;
    const node *source;
    const char *name;
    char *record;
    brume_error *error;
} record_reader;

/* The edits that turn one word into the other, where swapping two neighbours is one. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[MAX_NAME + 1][MAX_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best =
                    MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

/* Suggests the likeliest misspelling in this mapping, or a key of just that name in another. */
static brume_status refuse_key(const record_reader *in, const char *prefix, const node *key) {
    const size_t prefix_length = strlen(prefix), length = strnlen(key->text, MAX_NAME);
    const char *nearest = "", *elsewhere = NULL;
    size_t nearest_distance = SIZE_MAX;
    for (size_t i = 0; i < in->type->key_count; i++) {
        const char *name = in->type->keys[i].name, *last_dot = strrchr(name, '.');
        if (!elsewhere && strcmp(last_dot ? last_dot + 1 : name, key->text) == 0)
            elsewhere = name;
        if (strncmp(name, prefix, prefix_length) != 0)
            continue;
        name += prefix_length;
        const size_t distance = edit_distance(key->text, length, name, strcspn(name, "."));
        if (distance < nearest_distance) {
            nearest = name;
            nearest_distance = distance;
        }
    }
    return FAIL_AT(key, in->error, "unknown key '%s%s%s%.64s'; the nearest valid name is '%.*s'%s%s",
                   in->name, *in->name ? "." : "", prefix, key->text, (int)strcspn(nearest, "."), nearest,
                   elsewhere ? ", and there is also " : "", elsewhere ? elsewhere : "");
}

/* The key of that name, or the first key inside a mapping of that name, or NULL. Where there are both, the
 * value's form decides. */
static const scene_key *find_key(const record_type *type, const char *name, bool is_mapping) {
    const size_t length = strlen(name);
    const scene_key *found = NULL;
    for (const scene_key *key = type->keys; key < type->keys + type->key_count; key++) {
        if (key->name[0] != name[0] || strncmp(key->name, name, length) != 0)
            continue;
        if (key->name[length] == (is_mapping ? '.' : '\0'))
            return key;
        if (key->name[length] == '.' || key->name[length] == '\0')
            found = key;
    }
    return found;
}

static brume_status read_records(const record_reader *in, const scene_key *key, const node *value,
                                 const char *title) {
    const bool is_list = key->type == KEY_RECORDS;
    if (is_list && value->kind != NODE_LIST && !node_is_empty(value))
        return FAIL_AT(value, in->error, "%s must be a list, with '- ' before each item", title);
    RECORDS(char) list = {.count = is_list ? value->count : 1};
    if (!(list.items = arena_allocate(in->memory, list.count, key->record->size)))
        return FAIL_MEMORY(in->error);
    memcpy(in->record + key->offset, &list, is_list ? sizeof list : sizeof list.items);
    if (!is_list)
        return read_record(in->memory, key->record, value, title, list.items, in->error);
    for (size_t i = 0; i < list.count; i++) {
        char item_title[MAX_TITLE];
        snprintf(item_title, sizeof item_title, "%.200s.%zu", title, i);
        TRY(read_record(in->memory, key->record, value->items[i], item_title,
                        list.items + i * key->record->size, in->error));
    }
    return BRUME_OK;
}

static brume_status read_key(const record_reader *in, const scene_key *key, const node *value,
                             const char *title) {
    if (key->needs && !node_find(in->source, key->needs))
        return FAIL_AT(value, in->error, "%s applies only with '%s'", title, key->needs);
    if (key->record)
        return read_records(in, key, value, title);
    brume_error cause;
    const brume_status status = read_plain_value(key, value, in->record + key->offset, &cause);
    if (status != BRUME_OK)
        error_set(in->error, status, "%s %s", title, cause.message);
    return node_blame(value, status, in->error);
}

/* For a value that stands where a mapping should, as in `bloom: 0.1`. */
static brume_status refuse_form(const record_reader *in, const char *prefix, const node *value,
                                const char *title) {
    bool is_on;
    if (*prefix && read_plain_value(&(scene_key){.type = KEY_BOOL}, value, &is_on, NULL) == BRUME_OK)
        return FAIL_AT(value, in->error,
                       "%s must be a mapping: {} gives its defaults, and null leaves it out", title);
    const bool lacks_space = value->kind == NODE_TEXT && strchr(value->text, ':');
    for (size_t i = 0; *prefix && !lacks_space && i < in->type->key_count; i++) {
        const char *name = in->type->keys[i].name;
        if (strncmp(name, prefix, strlen(prefix)) == 0)
            return FAIL_AT(value, in->error, "%s must be a mapping, such as {%.*s: ...}", title,
                           (int)strcspn(name + strlen(prefix), "."), name + strlen(prefix));
    }
    return FAIL_AT(value, in->error, "%s must be a mapping of 'key: value', with a space after the colon",
                   *title ? title : "a scene file");
}

/* `prefix` leads to the mapping within the record, and is empty or ends in a dot. */
static brume_status read_mapping(const record_reader *in, const char *prefix, const node *mapping,
                                 const char *title) {
    if (mapping->kind != NODE_MAPPING && !node_is_empty(mapping))
        return refuse_form(in, prefix, mapping, title);
    for (size_t i = 0; i < mapping->count; i += 2) {
        const node *word = mapping->items[i], *value = mapping->items[i + 1];
        char name[MAX_NAME], inner_title[MAX_TITLE];
        const size_t length = (size_t)snprintf(name, sizeof name, "%s%s", prefix, word->text);
        const scene_key *key = length + 1 < sizeof name && !strchr(word->text, '.')
                                   ? find_key(in->type, name, value->kind == NODE_MAPPING)
                                   : NULL;
        if (!key)
            return refuse_key(in, prefix, word);
        if (node_is_null(value))
            continue;
        snprintf(inner_title, sizeof inner_title, "%.180s%s%s", in->name, *in->name ? "." : "", name);
        if (key->name[length] == '\0') {
            TRY(read_key(in, key, value, inner_title));
        } else {
            memcpy(name + length, ".", 2);
            TRY(read_mapping(in, name, value, inner_title));
        }
    }
    return BRUME_OK;
}

brume_status read_record(arena *memory, const record_type *type, const node *source, const char *name,
                         void *record, brume_error *error) {
    const record_reader in = {memory, type, source, name, record, error};
    if (type->start)
        type->start(record);
    *(const node **)record = source;
    TRY(read_mapping(&in, "", source, name));
    return type->finish ? type->finish(record, error) : BRUME_OK;
}

brume_status pick_one(const node *source, const char *const *names, int *picked, brume_error *error) {
    const node *latest = NULL;
    int rival = -1;
    *picked = -1;
    for (int i = 0; names[i]; i++) {
        const node *value = node_find(source, names[i]);
        if (!value || (latest && value->origin->rank < latest->origin->rank))
            continue;
        rival = latest && value->origin->rank == latest->origin->rank ? *picked : -1;
        latest = value;
        *picked = i;
    }
    if (rival >= 0)
        return FAIL_AT(latest, error, "give only one of '%s' and '%s'", names[rival], names[*picked]);
    return BRUME_OK;
}
