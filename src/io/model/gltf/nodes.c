/* The node hierarchy, and the choice of a scene in it. Nothing here recurses, so any depth is safe. */
#include "io/model/choice.h"
#include "io/model/gltf/fields.h"

static void read_transform(gltf *file, const json_t *source, model_node *node) {
    field_numbers(file, source, "translation", node->rest.of[PROPERTY_TRANSLATION], 3);
    field_numbers(file, source, "rotation", node->rest.of[PROPERTY_ROTATION], 4);
    field_numbers(file, source, "scale", node->rest.of[PROPERTY_SCALE], 3);
    double columns[16];
    affine *matrix =
        field_numbers(file, source, "matrix", columns, 16) ? draft_keep(file->work, 1, sizeof *matrix) : NULL;
    for (int i = 0; matrix && i < 12; i++)
        matrix->rows[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    node->matrix = matrix;
}

static void link_children(gltf *file, const json_t *sources, const json_t *source, int32_t index) {
    const json_t *children = field_array(file, source, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        const int32_t child = item_index(file, children, i, sources);
        if (child == NONE)
            return;
        int32_t *parent = &file->work->result->nodes[child].parent;
        if (*parent != NONE)
            field_fail(
                file, source, "children",
                "nodes[%d] is already a child of nodes[%d], so the nodes form a cycle or share a child",
                child, *parent);
        *parent = index;
    }
}

/* Breadth first from the roots. As no node has two parents, any that this misses hang from a cycle. */
static void order_nodes(gltf *file, const json_t *sources) {
    brume_model *result = file->work->result;
    bool *reached = draft_scratch(file->work, result->node_count, sizeof *reached);
    if (!reached)
        return;
    size_t count = 0;
    for (size_t i = 0; i < result->node_count; i++)
        if (result->nodes[i].parent == NONE)
            result->node_order[count++] = (int32_t)i;
    for (size_t next = 0; next < count; next++) {
        const size_t index = (size_t)result->node_order[next];
        const json_t *children = json_object_get(json_array_get(sources, index), "children");
        reached[index] = true;
        for (size_t i = 0; i < json_array_size(children); i++)
            result->node_order[count++] = item_index(file, children, i, sources);
    }
    for (size_t i = 0; i < result->node_count; i++)
        if (!reached[i])
            field_fail(file, json_array_get(sources, i), NULL,
                       "it or one of its ancestors is part of a cycle");
}

static const json_t *choose_scene(gltf *file) {
    draft *work = file->work;
    const json_t *scenes = field_array(file, file->root, "scenes");
    const size_t count = work->result->scene_count = json_array_size(scenes);
    int32_t index = field_index(file, file->root, "scene", scenes);
    if (work->options->scene) {
        const char **names = (const char **)draft_scratch(work, count, sizeof *names);
        FOR_EACH_OBJECT(file, scenes, i, scene) {
            names[i] = field_text(file, scene, "name", "");
        }
        if (draft_ok(work))
            choice_find(work->options->scene, names, count, "scene", &index, &work->failure);
    }
    return item_object(file, scenes, index == NONE ? 0 : index);
}

/* A file with no scenes shows all its nodes. */
static bool *mark_shown(gltf *file, const json_t *sources) {
    const brume_model *result = file->work->result;
    const json_t *scene = choose_scene(file), *roots = field_array(file, scene, "nodes");
    bool *shown = draft_scratch(file->work, result->node_count, sizeof *shown);
    for (size_t i = 0; shown && i < json_array_size(roots); i++) {
        const int32_t root = item_index(file, roots, i, sources);
        if (root != NONE)
            shown[root] = true;
    }
    for (size_t i = 0; shown && i < result->node_count; i++) {
        const int32_t index = result->node_order[i], parent = result->nodes[index].parent;
        shown[index] = shown[index] || !scene || (parent != NONE && shown[parent]);
    }
    return shown;
}

static bool *mark_hidden(gltf *file, const json_t *sources) {
    const brume_model *result = file->work->result;
    bool *hidden = draft_scratch(file->work, result->node_count, sizeof *hidden);
    for (size_t i = 0; hidden && i < result->node_count; i++) {
        const int32_t index = result->node_order[i], parent = result->nodes[index].parent;
        const json_t *visibility =
            field_extension(file, json_array_get(sources, (size_t)index), "KHR_node_visibility");
        hidden[index] =
            (json_object_get(visibility, "visible") && !field_flag(file, visibility, "visible")) ||
            (parent != NONE && hidden[parent]);
    }
    return hidden;
}

/* Each camera goes with the first node that carries it, and works even if that is hidden. */
static void attach_all(gltf *file, const json_t *sources, const bool *shown) {
    const json_t *cameras = field_array(file, file->root, "cameras");
    draft_link *carriers = draft_scratch(file->work, json_array_size(cameras), sizeof *carriers);
    const bool *hidden = mark_hidden(file, sources);
    FOR_EACH_OBJECT(file, sources, i, source) {
        const int32_t camera = field_index(file, source, "camera", cameras);
        if (shown[i] && camera != NONE && !carriers[camera].known)
            carriers[camera] = (draft_link){i, true};
        if (shown[i] && !hidden[i])
            gltf_attach(file, source, i);
    }
    FOR_EACH_OBJECT(file, cameras, i, camera) {
        if (carriers[i].known)
            gltf_attach_camera(file, camera, carriers[i].index);
    }
}

void gltf_read_nodes(gltf *file) {
    const json_t *sources = field_array(file, file->root, "nodes");
    if (!draft_make_nodes(file->work, json_array_size(sources)))
        return;
    FOR_EACH_OBJECT(file, sources, i, source) {
        read_transform(file, source, &file->work->result->nodes[i]);
        link_children(file, sources, source, i);
    }
    order_nodes(file, sources);
    attach_all(file, sources, mark_shown(file, sources));
}
