/* A look at a COLLADA file's nodes before Assimp has them, as it drops their visibility and follows their
 * references by recursion, however far they lead. */
#include "io/model/assimp/import.h"

#include "core/numeric.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 500
};

/* A <node> or a <visual_scene>, or else an <instance_node>. */
typedef struct xml_node {
    text id, target; /* the second is for an instance */
    int32_t parent, last_child, earlier_sibling;
    draft_link placed; /* the node that the target names */
} xml_node;

typedef struct survey {
    draft *work;
    LIST(xml_node) nodes;
    size_t visits;
} survey;

static text attribute(text tag, const char *start) {
    for (text rest = tag; text_skip_past(&rest, text_of(start));) {
        if (!text_is_space(*(rest.at - strlen(start) - 1)) || rest.at == rest.end)
            continue;
        const char *end = memchr(rest.at + 1, *rest.at, text_length(rest) - 1);
        return (text){rest.at + 1, end ? end : rest.end};
    }
    return text_of("");
}

static void id_key(char key[DRAFT_KEY_SIZE], text id) {
    snprintf(key, DRAFT_KEY_SIZE, "id %.*s", (int)MIN(text_length(id), LONGEST_NAME), id.at);
}

static int32_t add_node(survey *job, text tag, int32_t parent) {
    xml_node node = {attribute(tag, "id="),
                     attribute(tag, "url="),
                     parent,
                     NONE,
                     parent == NONE ? NONE : job->nodes.items[parent].last_child,
                     {0}};
    node.target.at += text_length(node.target) > 0; /* the '#' */
    const int32_t index = DRAFT_PUSH(job->work, &job->nodes, node);
    if (index != NONE && parent != NONE)
        job->nodes.items[parent].last_child = index;
    char key[DRAFT_KEY_SIZE];
    id_key(key, node.id);
    return text_length(node.id) > 0 ? draft_remember(job->work, key, index) : index;
}

/* Maya and 3ds Max put <visibility>0</visibility> among a node's extras. Assimp names a node by its id. */
static void list_nodes(survey *job, text rest) {
    int32_t open = NONE;
    while (draft_ok(job->work) && text_skip_past(&rest, text_of("<"))) {
        text tag = rest;
        if (!text_skip_past(&rest, text_of(">")))
            break;
        tag.end = rest.at - 1;
        const text word = text_take_word(&tag);
        text value = rest;
        if (text_is(word, "node") || text_is(word, "visual_scene")) {
            const int32_t index = add_node(job, tag, open);
            open = tag.end[-1] == '/' ? open : index;
        } else if (text_is(word, "instance_node")) {
            add_node(job, tag, open);
        } else if (open != NONE && (text_is(word, "/node") || text_is(word, "/visual_scene"))) {
            open = job->nodes.items[open].parent;
        } else if (open != NONE && text_is(word, "visibility") && text_skip_past(&value, text_of("<")) &&
                   text_is_any(text_trim((text){rest.at, value.at - 1}), "0 0.0 0.000000 false")) {
            hidden_note(job->work, job->nodes.items[open].id, NODE_HIDDEN);
        }
    }
}

static void walk(survey *job, int32_t index, int depth) {
    if (depth > MAX_DEPTH)
        DRAFT_FAIL(job->work, BRUME_ERROR_LIMIT,
                   "its nodes form a cycle, or nest deeper than the limit of %d", MAX_DEPTH);
    if (++job->visits > MODEL_MAX_NODES)
        DRAFT_FAIL(job->work, BRUME_ERROR_LIMIT, "it places more nodes than the limit of %d",
                   MODEL_MAX_NODES);
    if (!draft_ok(job->work))
        return;
    const xml_node *node = &job->nodes.items[index];
    for (int32_t child = node->last_child; child != NONE; child = job->nodes.items[child].earlier_sibling)
        walk(job, child, depth + 1);
    if (node->placed.known)
        walk(job, node->placed.index, depth + 1);
}

void collada_survey(draft *work, text whole) {
    survey job = {.work = work};
    list_nodes(&job, whole);
    for (size_t i = 0; i < job.nodes.count; i++) {
        char key[DRAFT_KEY_SIZE];
        id_key(key, job.nodes.items[i].target);
        job.nodes.items[i].placed = draft_recall(work, key);
    }
    for (size_t i = 0; i < job.nodes.count; i++)
        if (job.nodes.items[i].parent == NONE)
            walk(&job, (int32_t)i, 0);
    free(job.nodes.items);
}
