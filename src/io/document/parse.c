/* YAML text into nodes. libyaml's own loader is not used, since it bounds neither depth nor aliases. */
#include "io/document/node.h"

#include "core/error.h"
#include "core/numeric.h"

#include <brume/document.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* Every mapping that a scene file can hold is far smaller, and this keeps the search for repeats quick. */
enum {
    MAX_MAPPING_KEYS = 128
};

#define NO_BREAK_SPACE "\xC2\xA0"
#define NO_BREAK_SPACE_HINT                                                                                  \
    "; replace the no-break spaces (U+00A0), as a web page leaves them, with plain ones"

typedef struct anchor {
    const char *name;
    const node *value;
} anchor;

typedef struct reader {
    yaml_parser_t parser;
    yaml_event_t event; /* the one being looked at */
    const char *text;
    const node_origin *origin;
    arena *memory;
    void *anchors;              /* a tsearch tree */
    LIST(const node *) pending; /* the items so far of every open list and mapping */
    size_t weight;              /* of all that has been read */
    brume_error *error;
} reader;

static node place_of(const reader *in, yaml_mark_t mark) {
    return (node){.text = "", .origin = in->origin, .line = mark.line + 1, .column = mark.column + 1};
}

/* Inside braces, the comment that a bare colour starts swallows the closing brace too. */
static bool has_bare_color(const char *text) {
    for (const char *at = text; (at = strstr(at, ": #")); at++)
        if (strspn(at + 3, "0123456789abcdefABCDEF") >= 6)
            return true;
    return false;
}

static bool has_slash_comment(const char *text) {
    for (const char *at = text; (at = strstr(at, "//")); at += 2)
        if (at == text || at[-1] != ':') /* as in a web address */
            return true;
    return false;
}

/* libyaml says what it met, which is seldom what the writer did wrong. */
static const char *likely_cause(const char *problem, const char *text) {
    return strstr(problem, "escape") || strstr(problem, "hexdecimal")
               ? "; between double quotes, write a path's \\ as /"
           : strstr(text, "```")          ? "; remove the ``` lines of Markdown"
           : strstr(text, NO_BREAK_SPACE) ? NO_BREAK_SPACE_HINT
           : has_bare_color(text)         ? "; an unquoted #rrggbb is a YAML comment, so quote colours"
           : has_slash_comment(text)      ? "; comments start with #, not //"
           : strstr(text, "\n\t")         ? "; YAML is indented with spaces, never tabs"
                                          : "";
}

static brume_status refuse_syntax(const reader *in) {
    const yaml_parser_t *parser = &in->parser;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return FAIL_MEMORY(in->error);
    node at = place_of(in, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR) { /* which knows only the byte */
        at.line = at.column = 1;
        for (size_t i = 0; i < parser->problem_offset; i++) {
            at.line += in->text[i] == '\n';
            at.column = in->text[i] == '\n' ? 1 : at.column + 1;
        }
        return FAIL_AT(&at, in->error,
                       "%s: this is neither a scene file in UTF-8 nor a kind of model that "
                       "'brume info' lists",
                       parser->problem);
    }
    const char *hint = likely_cause(parser->problem, in->text);
    if (!parser->context)
        return FAIL_AT(&at, in->error, "%s%s", parser->problem, hint);
    return FAIL_AT(&at, in->error, "%s, %s from line %zu%s", parser->problem, parser->context,
                   parser->context_mark.line + 1, hint);
}

static brume_status advance(reader *in) {
    yaml_event_delete(&in->event);
    return yaml_parser_parse(&in->parser, &in->event) ? BRUME_OK : refuse_syntax(in);
}

/* Accounts for a value `level` levels down, before anything is spent on it. */
static brume_status admit(reader *in, size_t level, size_t weight, size_t depth) {
    const node at = place_of(in, in->event.start_mark);
    in->weight += weight;
    if (level + depth > BRUME_MAX_SCENE_FILE_DEPTH)
        return node_blame(&at,
                          FAIL(in->error, BRUME_ERROR_LIMIT, "nesting is deeper than the limit of %d levels",
                               BRUME_MAX_SCENE_FILE_DEPTH),
                          in->error);
    if (in->weight > BRUME_MAX_SCENE_FILE_VALUES)
        return node_blame(&at,
                          FAIL(in->error, BRUME_ERROR_LIMIT,
                               "with its aliases written out, the file passes the limit of %d values",
                               BRUME_MAX_SCENE_FILE_VALUES),
                          in->error);
    return BRUME_OK;
}

static int compare_anchors(const void *left, const void *right) {
    return strcmp(((const anchor *)left)->name, ((const anchor *)right)->name);
}

/* Its value stays NULL until it is complete, so that nothing can contain itself. */
static brume_status declare_anchor(reader *in, const yaml_char_t *name, anchor **declared) {
    anchor *fresh = arena_allocate(in->memory, 1, sizeof *fresh);
    if (!fresh || !(fresh->name = arena_adopt(in->memory, strdup((const char *)name))))
        return FAIL_MEMORY(in->error);
    anchor **slot = tsearch(fresh, &in->anchors, compare_anchors);
    if (!slot)
        return FAIL_MEMORY(in->error);
    *declared = *slot = fresh; /* a later anchor of the same name wins */
    return BRUME_OK;
}

static brume_status read_alias(reader *in, size_t level, const node **value) {
    const anchor wanted = {.name = (const char *)in->event.data.alias.anchor};
    anchor *const *slot = tfind(&wanted, &in->anchors, compare_anchors);
    const node at = place_of(in, in->event.start_mark);
    if (!slot || !(*slot)->value)
        return FAIL_AT(&at, in->error, "the alias *%s %s", wanted.name,
                       slot ? "is inside its own anchor" : "has no anchor before it");
    *value = (*slot)->value;
    return admit(in, level, (*value)->weight, (*value)->depth);
}

static brume_status read_text(reader *in, const node **value) {
    const char *text = (const char *)in->event.data.scalar.value;
    const size_t length = in->event.data.scalar.length;
    node *made = arena_allocate(in->memory, 1, sizeof *made + length + 1);
    if (!made)
        return FAIL_MEMORY(in->error);
    *made = place_of(in, in->event.start_mark);
    made->text = memcpy(made + 1, text, length);
    made->is_plain = in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    made->weight = 1;
    *value = made;
    return strlen(made->text) == length ? BRUME_OK : FAIL_AT(made, in->error, "text holds a zero byte");
}

/* The items of the innermost open node, which began at `first`. They move when the list grows. */
static node open_mapping(const reader *in, size_t first) {
    const size_t count = in->pending.count - first;
    return (node){.items = count ? in->pending.items + first : NULL, .count = count};
}

static brume_status check_key(const reader *in, size_t first, const node *key) {
    if (key->kind != NODE_TEXT)
        return FAIL_AT(key, in->error, "a key must be a name");
    if (strstr(key->text, NO_BREAK_SPACE))
        return FAIL_AT(key, in->error, "'%.64s' is not a key" NO_BREAK_SPACE_HINT, key->text);
    const node mapping = open_mapping(in, first);
    const size_t earlier = node_key_index(&mapping, key->text, strlen(key->text));
    if (earlier < mapping.count)
        return FAIL_AT(key, in->error, "repeated key '%s', first given on line %zu", key->text,
                       mapping.items[earlier]->line);
    if (mapping.count / 2 >= MAX_MAPPING_KEYS)
        return FAIL_AT(key, in->error, "too many keys in one mapping");
    return BRUME_OK;
}

/* Adds the entries of `source` that the open mapping does not have yet. */
static brume_status merge_mapping(reader *in, size_t first, const node *source) {
    if (source->kind != NODE_MAPPING)
        return FAIL_AT(source, in->error, "'<<' merges a mapping, or a list of mappings");
    for (size_t i = 0; i < source->count; i += 2) {
        const node mapping = open_mapping(in, first), *key = source->items[i];
        if (node_key_index(&mapping, key->text, strlen(key->text)) < mapping.count)
            continue;
        TRY(check_key(in, first, key));
        if (!LIST_PUSH(&in->pending, key) || !LIST_PUSH(&in->pending, source->items[i + 1]))
            return FAIL_MEMORY(in->error);
    }
    return BRUME_OK;
}

static brume_status apply_merge_key(reader *in, size_t first) {
    const node mapping = open_mapping(in, first);
    const size_t index = node_key_index(&mapping, "<<", 2);
    if (index == mapping.count)
        return BRUME_OK;
    const node *sources = mapping.items[index + 1];
    memmove(mapping.items + index, mapping.items + index + 2, (mapping.count - index - 2) * sizeof(node *));
    in->pending.count -= 2;
    if (sources->kind != NODE_LIST)
        return merge_mapping(in, first, sources);
    for (size_t i = 0; i < sources->count; i++)
        TRY(merge_mapping(in, first, sources->items[i]));
    return BRUME_OK;
}

static brume_status read_value(reader *in, size_t level, const node **value);

static brume_status read_collection(reader *in, size_t level, node_kind kind, const node **value) {
    node whole = place_of(in, in->event.start_mark);
    const size_t first = in->pending.count, weight_before = in->weight;
    TRY(advance(in));
    while (in->event.type != YAML_SEQUENCE_END_EVENT && in->event.type != YAML_MAPPING_END_EVENT) {
        const node *item;
        TRY(read_value(in, level + 1, &item));
        if (kind == NODE_MAPPING && (in->pending.count - first) % 2 == 0)
            TRY(check_key(in, first, item));
        if (!LIST_PUSH(&in->pending, item))
            return FAIL_MEMORY(in->error);
        whole.depth = MAX(whole.depth, item->depth + 1);
        TRY(advance(in));
    }
    if (kind == NODE_MAPPING)
        TRY(apply_merge_key(in, first));

    const node items = open_mapping(in, first);
    whole.kind = kind;
    whole.items = items.items;
    whole.count = items.count;
    whole.weight = 1 + in->weight - weight_before;
    in->pending.count = first;
    *value = node_copy(in->memory, &whole, whole.count);
    return *value ? BRUME_OK : FAIL_MEMORY(in->error);
}

/* Reads the value that the current event starts, and stops on its last event. */
static brume_status read_value(reader *in, size_t level, const node **value) {
    const yaml_event_t *event = &in->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(in, level, value);
    TRY(admit(in, level, 1, 0));

    const bool is_text = event->type == YAML_SCALAR_EVENT, is_list = event->type == YAML_SEQUENCE_START_EVENT;
    const yaml_char_t *name = is_text   ? event->data.scalar.anchor
                              : is_list ? event->data.sequence_start.anchor
                                        : event->data.mapping_start.anchor;
    anchor *declared = NULL;
    if (name)
        TRY(declare_anchor(in, name, &declared));
    TRY(is_text ? read_text(in, value)
                : read_collection(in, level, is_list ? NODE_LIST : NODE_MAPPING, value));
    if (declared)
        declared->value = *value;
    return BRUME_OK;
}

static brume_status read_stream(reader *in, const node **root) {
    node empty = place_of(in, (yaml_mark_t){0});
    empty.is_plain = true;
    if (!(*root = node_copy(in->memory, &empty, 0)))
        return FAIL_MEMORY(in->error);
    TRY(advance(in));
    TRY(advance(in));
    while (in->event.type == YAML_DOCUMENT_START_EVENT) {
        const node *document;
        TRY(advance(in));
        TRY(read_value(in, 0, &document));
        if (node_is_empty(*root))
            *root = document;
        else if (!node_is_empty(document))
            return FAIL_AT(document, in->error,
                           "a second YAML document starts here, but a file holds one scene");
        TRY(advance(in));
        TRY(advance(in));
    }
    return BRUME_OK;
}

brume_status node_parse(arena *memory, const char *text, size_t size, const node_origin *origin,
                        const node **root, brume_error *error) {
    reader in = {.text = text, .origin = origin, .memory = memory, .error = error};
    if (!yaml_parser_initialize(&in.parser))
        return FAIL_MEMORY(error);
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)text, size);
    const brume_status status = read_stream(&in, root);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    tree_release(in.anchors);
    free(in.pending.items);
    return status;
}
