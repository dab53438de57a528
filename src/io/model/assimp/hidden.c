/* Nodes that a file holds and that are not meant to be seen. */
#include "io/model/assimp/import.h"

#include "core/numeric.h"
#include "io/model/text.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_NAME = 1024, /* that Assimp keeps */
    HIDDEN = 1,
    LEVELS = 2, /* its children are levels of detail, the finest first */
};

static void node_key(char key[DRAFT_KEY_SIZE], text name) {
    snprintf(key, DRAFT_KEY_SIZE, "node %.*s", (int)MIN(text_length(name), LONGEST_NAME), name.at);
}

static void note(draft *work, text name, int32_t kind) {
    char key[DRAFT_KEY_SIZE];
    node_key(key, name);
    if (text_length(name) > 0)
        draft_remember(work, key, kind);
}

static int32_t noted(const draft *work, const struct aiNode *node) {
    char key[DRAFT_KEY_SIZE];
    node_key(key, text_of(node->mName.data));
    return draft_recall(work, key).index;
}

/* As text, a group is `"Model::name", "LodGroup"`. In binary, each string has an S and its length before it.
 */
static void survey_fbx(draft *work, text whole) {
    static const char binary[] = "\0\1ModelS\10\0\0\0LodGroup";
    for (text rest = whole; text_skip_past(&rest, (text){binary, binary + sizeof binary - 1});) {
        text name = {rest.at - (sizeof binary - 1), rest.at - (sizeof binary - 1)};
        while (name.at > whole.at && name.at[-1] && text_length(name) < LONGEST_NAME)
            name.at--;
        note(work, name, LEVELS);
    }
    for (text rest = whole, name; text_skip_past(&rest, text_of("\"Model::"));) {
        name.at = rest.at;
        if (!text_skip_past(&rest, text_of("\",")))
            break;
        name.end = rest.at - 2;
        text_skip_space(&rest);
        if (bytes_start_with((const uint8_t *)rest.at, text_length(rest), "\"LodGroup\""))
            note(work, name, LEVELS);
    }
}

static text attribute(text tag, const char *start) {
    text value = text_of("");
    if (text_skip_past(&tag, text_of(start))) {
        const char *first = tag.at;
        if (text_skip_past(&tag, text_of("\"")))
            value = (text){first, tag.at - 1};
    }
    return value;
}

/* Maya and 3ds Max put <visibility>0</visibility> among a node's extras. Assimp names a node by its id. */
static void survey_collada(draft *work, text rest) {
    LIST(text) open = {0};
    while (draft_ok(work) && text_skip_past(&rest, text_of("<"))) {
        text tag = rest;
        if (!text_skip_past(&rest, text_of(">")))
            break;
        tag.end = rest.at - 1;
        const text word = text_take_word(&tag);
        text value = rest;
        text_skip_space(&value);
        if (text_is(word, "node") && tag.end[-1] != '/')
            DRAFT_PUSH(work, &open, attribute(tag, " id=\""));
        else if (text_is(word, "/node") && open.count > 0)
            open.count--;
        else if (text_is(word, "visibility") && open.count > 0 && text_skip_past(&value, text_of("<")) &&
                 text_is_any(text_trim((text){rest.at, value.at - 1}), "0 0.0 0.000000 false"))
            note(work, open.items[open.count - 1], HIDDEN);
    }
    free(open.items);
}

void hidden_survey(draft *work, file_bytes file) {
    if (work->result->format == FORMAT_FBX)
        survey_fbx(work, text_of_file(file));
    else if (work->result->format == FORMAT_COLLADA)
        survey_collada(work, text_of_file(file));
}

/* Game engines know a level of detail by a name such as Rock_LOD2. Gives the level, or NONE, and a key for
 * the rest of the name. */
static int32_t named_level(const struct aiNode *node, char key[DRAFT_KEY_SIZE]) {
    const char *name = node->mName.data;
    for (const char *at = name; strlen(at) > 3; at++) {
        if (!text_is((text){at, at + 3}, "lod") || (at > name && !strchr("_-. ", at[-1])))
            continue;
        const char *digits = at + 3 + (at[3] == '_');
        const size_t length = strspn(digits, "0123456789");
        if (length == 0 || length > 2)
            continue;
        snprintf(key, DRAFT_KEY_SIZE, "level %.*s", (int)(at - name), name);
        return (int32_t)strtol(digits, NULL, 10);
    }
    return NONE;
}

static bool is_collision_shape(const struct aiNode *node) {
    const char *name = node->mName.data;
    return strlen(name) > 4 && name[0] == 'U' && text_is_any((text){name, name + 4}, "ucx_ ubx_ usp_ ucp_");
}

void hidden_mark(draft *work, imported_node *nodes, size_t count) {
    char key[DRAFT_KEY_SIZE];
    bool has_drawn_mesh = false;
    for (size_t i = 0; i < count; i++) {
        const int32_t level = named_level(nodes[i].source, key);
        if (level != NONE && (!draft_recall(work, key).known || level < draft_recall(work, key).index))
            draft_remember(work, key, level);
        has_drawn_mesh =
            has_drawn_mesh || (nodes[i].source->mNumMeshes && !is_collision_shape(nodes[i].source));
    }
    for (size_t i = 1; i < count; i++) {
        const struct aiNode *node = nodes[i].source;
        const imported_node *parent = &nodes[nodes[i].parent];
        const int32_t level = named_level(node, key);
        const bool coarser =
            level != NONE ? level > draft_recall(work, key).index
                          : noted(work, parent->source) == LEVELS && node != parent->source->mChildren[0];
        nodes[i].hidden = parent->hidden || coarser || noted(work, node) == HIDDEN ||
                          import_number(node->mMetaData, "Visibility", 1) == 0 ||
                          import_number(node->mMetaData, "Show", 1) == 0;
        if (!nodes[i].hidden && has_drawn_mesh && is_collision_shape(node)) {
            nodes[i].hidden = true;
            draft_warn(work, "its collision shapes, named %.4s..., are left out", node->mName.data);
        }
    }
}
