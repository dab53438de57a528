/* Nodes that a file holds and that are not meant to be seen. */
#include "io/model/assimp/import.h"

#include "core/numeric.h"

#include <stdio.h>
#include <stdlib.h>

static void node_key(char key[DRAFT_KEY_SIZE], text name) {
    snprintf(key, DRAFT_KEY_SIZE, "node %.*s", (int)MIN(text_length(name), LONGEST_NAME), name.at);
}

void hidden_note(draft *work, text name, node_note kind) {
    char key[DRAFT_KEY_SIZE];
    node_key(key, name);
    if (text_length(name) > 0)
        draft_remember(work, key, (int32_t)kind);
}

static int32_t noted(const draft *work, const struct aiNode *node) {
    char key[DRAFT_KEY_SIZE];
    node_key(key, text_of(node->mName.data));
    return draft_recall(work, key).index;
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
        const bool coarser = level != NONE ? level > draft_recall(work, key).index
                                           : noted(work, parent->source) == NODE_LEVELS &&
                                                 node != parent->source->mChildren[0];
        nodes[i].hidden = parent->hidden || coarser || noted(work, node) == NODE_HIDDEN ||
                          import_number(node->mMetaData, "Visibility", 1) == 0 ||
                          import_number(node->mMetaData, "Show", 1) == 0;
        if (!nodes[i].hidden && has_drawn_mesh && is_collision_shape(node)) {
            nodes[i].hidden = true;
            draft_warn(work, "its collision shapes, named %.4s..., are left out", node->mName.data);
        }
    }
}
