/* What `brume info FILE --json` prints. */
#include "io/document/describe.h"

#include "core/arguments.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* JSON is UTF-8, which a name from a file may not be. */
static json_t *name_of(const char *name) {
    json_t *value = json_string(name);
    char *plain = value ? NULL : strdup(name);
    for (char *letter = plain; letter && *letter; letter++)
        if (*letter & 0x80)
            *letter = '?';
    value = value ? value : json_string(plain);
    free(plain);
    return value;
}

static json_t *point_of(const double point[3]) {
    return json_pack("[fff]", point[0] + 0.0, point[1] + 0.0, point[2] + 0.0); /* no -0 */
}

/* A NULL anywhere, from memory that ran out, makes all that holds it NULL. */
static json_t *appended(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *bounds_of(const brume_scene *scene) {
    double low[3], high[3];
    if (!find_bounds(scene, low, high))
        return json_null();
    return json_pack("{so so so}", "min", point_of(low), "max", point_of(high), "size",
                     point_of((double[]){high[0] - low[0], high[1] - low[1], high[2] - low[2]}));
}

/* In the keys of a scene file. */
static json_t *camera_of(const brume_camera *camera) {
    const double *k = camera->intrinsics;
    static const char *const lens_keys[] = {"fov", "ortho_height", "intrinsics"};
    json_t *lens = camera->projection == BRUME_PROJECTION_INTRINSICS
                       ? json_pack("[ffff]", k[0], k[1], k[2], k[3])
                       : json_real(camera->projection == BRUME_PROJECTION_PERSPECTIVE ? camera->fov
                                                                                      : camera->ortho_height);
    return json_pack("{so so so so}", "position", point_of(camera->position), "look_at",
                     point_of(camera->look_at), "up", point_of(camera->up), lens_keys[camera->projection],
                     lens);
}

static json_t *model_of(const asset *item) {
    const brume_model_summary model = brume_model_summarize(item->model);
    json_t *animations = json_array(), *variants = json_array();
    for (size_t i = 0; i < model.animation_count; i++)
        animations = appended(animations, json_pack("{so sf}", "name", name_of(model.animation_names[i]),
                                                    "duration", model.animation_durations[i]));
    for (size_t i = 0; i < model.variant_count; i++)
        variants = appended(variants, name_of(model.variant_names[i]));
    return json_pack("{so ss sI sI sI sI sI so so}", "path", name_of(asset_path(item, 0)), "format",
                     model.format, "scenes", (json_int_t)model.scene_count, "nodes",
                     (json_int_t)model.node_count, "meshes", (json_int_t)model.file_mesh_count, "materials",
                     (json_int_t)model.material_count, "textures", (json_int_t)model.texture_count,
                     "animations", animations, "variants", variants);
}

static json_t *models_of(const asset_store *store) {
    json_t *models = json_array();
    for (size_t i = 0; i < store->assets.count; i++)
        if (store->assets.items[i]->model)
            models = appended(models, model_of(store->assets.items[i]));
    return models;
}

static json_t *files_of(const asset_store *store) {
    json_t *files = json_array();
    for (size_t i = 0; i < store->files.count; i++)
        if (store->files.items[i].stamp.inode != 0)
            files = appended(files, name_of(store->files.items[i].path));
    return files;
}

static json_t *document_of(const brume_document *document) {
    static const char *const rigs[] = {"fixed", "path", "model", "framed"};
    const layout *first = &document->staged->first;
    const brume_scene_summary scene = brume_scene_summarize(first->scene);
    const brume_document_summary summary = brume_document_summarize(document);
    const brume_view view = brume_document_view(document, 0, summary.width, summary.height);
    return json_pack("{sI sI sI sI so s[ii] si sf sf ss s{sb sb sb} sI so ss so so}", "triangles",
                     (json_int_t)scene.triangles, "instances", (json_int_t)scene.instances, "lights",
                     (json_int_t)first->light_count, "cameras", (json_int_t)first->cameras.count, "bounds",
                     bounds_of(first->scene), "size", summary.width, summary.height, "frames",
                     summary.frame_count, "duration", summary.duration, "fps", summary.fps, "sky",
                     sky_name(&document->settings), "fog", "distance", view.fog.distance.enabled, "height",
                     view.fog.height.enabled, "atmosphere", view.fog.atmosphere.enabled, "volumes",
                     (json_int_t)view.volume_count, "camera", camera_of(&view.camera), "camera_from",
                     rigs[document->rig.kind], "models", models_of(document->staged->store), "files",
                     files_of(document->staged->store));
}

brume_status brume_document_describe_json(const brume_document *document, char **text, brume_error *error) {
    REQUIRE(text, error);
    *text = NULL;
    REQUIRE(document, error);
    json_t *all = document_of(document);
    const size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(15), size = json_dumpb(all, NULL, 0, flags);
    if (size > 0 &&
        (*text =
             calloc(size + 2, 1))) /* not json_dumps, since a program may give jansson its own allocator */
        (*text)[json_dumpb(all, *text, size, flags)] = '\n';
    json_decref(all);
    return *text ? BRUME_OK : FAIL_MEMORY(error);
}
