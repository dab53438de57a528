#include "tests/model/fixture.h"

#include "tests/support/scratch.h"

#include <brume/image_file.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *document;
static brume_context *context;
static opened_model current;

static void release_pose(void) {
    brume_scene_destroy(current.scene);
    current.scene = NULL;
    brume_pose_release(&current.pose);
}

static void release_model(void) {
    release_pose();
    brume_model_destroy(current.loaded);
    current = (opened_model){0};
}

static void release_all(void) {
    release_model();
    json_decref(document);
    brume_context_destroy(context);
}

brume_context *test_context(void) {
    if (!context) {
        brume_context_options options = brume_context_defaults();
        options.threads = 2;
        cr_assert_eq(brume_context_create(&options, &context, NULL), BRUME_OK);
        cr_assert_eq(atexit(release_all), 0);
    }
    return context;
}

static void merge_into(json_t *object, const char *json) {
    char *text = strdup(json);
    cr_assert_not_null(text);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_error_t error;
    json_t *patch = json_loads(text, JSON_ALLOW_NUL, &error);
    cr_assert_not_null(patch, "%s: %s", json, error.text);
    cr_assert_eq(json_object_update_recursive(object, patch), 0);
    json_decref(patch);
    free(text);
}

void gltf_merge(const char *json) {
    merge_into(document, json);
}

void gltf_merge_item(const char *list, size_t index, const char *json) {
    merge_into(json_array_get(json_object_get(document, list), index), json);
}

void gltf_merge_primitive(const char *json) {
    const json_t *mesh = json_array_get(json_object_get(document, "meshes"), 0);
    merge_into(json_array_get(json_object_get(mesh, "primitives"), 0), json);
}

static int append(const char *list, json_t *item) {
    json_t *array = json_object_get(document, list);
    cr_assert_eq(json_array_append_new(array, item), 0);
    return (int)json_array_size(array) - 1;
}

void gltf_add_view(const void *bytes, size_t size) {
    char name[32];
    snprintf(name, sizeof name, "model/%zu.bin", json_array_size(json_object_get(document, "buffers")));
    scratch_write(name, bytes, size);
    const int buffer =
        append("buffers", json_pack("{sssi}", "uri", name + strlen("model/"), "byteLength", (int)size));
    append("bufferViews", json_pack("{sisi}", "buffer", buffer, "byteLength", (int)size));
}

void gltf_add_accessor(const char *type, int component_type, size_t count, const void *bytes, size_t size) {
    const int view = (int)json_array_size(json_object_get(document, "bufferViews"));
    gltf_add_view(bytes, size);
    append("accessors", json_pack("{sisssisi}", "bufferView", view, "type", type, "componentType",
                                  component_type, "count", (int)count));
}

void gltf_start(void) {
    test_context();
    json_decref(document);
    document = json_object();
    gltf_merge("{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
               " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
               " 'accessors': [], 'bufferViews': [], 'buffers': []}");
    ADD_FLOATS("VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

const char *gltf_save(void) {
    char *text = json_dumps(document, JSON_COMPACT);
    cr_assert_not_null(text);
    const char *path = scratch_text("model/test.gltf", text);
    free(text);
    return path;
}

void save_png(const char *name, int32_t width, int32_t height, const uint8_t *pixels) {
    const brume_image image = brume_image_packed((void *)pixels, width, height, BRUME_FORMAT_RGBA8);
    cr_assert_eq(brume_image_write(NULL, scratch_path(name), &image, NULL), BRUME_OK);
}

void save_quarters(const char *name) {
    save_png(name, 2, 2,
             (const uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255});
}

static void keep_warning(void *user, const char *message) {
    (void)user;
    const size_t used = strlen(current.warnings);
    snprintf(current.warnings + used, sizeof current.warnings - used, "%s\n", message);
    current.warning_count++;
}

const opened_model *pose_model(brume_pose_options moment) {
    release_pose();
    brume_error error;
    cr_assert_eq(brume_model_pose(context, current.loaded, &moment, &current.pose, &error), BRUME_OK, "%s",
                 error.message);
    brume_scene_options options = brume_scene_defaults();
    options.instances = current.pose.instances;
    options.instance_count = current.pose.instance_count;
    options.materials = current.contents.materials;
    options.material_count = current.contents.material_count;
    options.lights = current.pose.lights;
    options.light_count = current.pose.light_count;
    cr_assert_eq(brume_scene_create(&options, &current.scene, &error), BRUME_OK, "%s", error.message);
    current.summary = brume_scene_summarize(current.scene);
    return &current;
}

const opened_model *open_model(const char *path, brume_model_options options) {
    release_model();
    options.path = path;
    options.warn = keep_warning;
    brume_error error;
    cr_assert_eq(brume_model_load(test_context(), &options, &current.loaded, &error), BRUME_OK, "%s",
                 error.message);
    current.contents = brume_model_summarize(current.loaded);
    return pose_model((brume_pose_options){.animation = BRUME_ANIMATION_NONE});
}

const opened_model *open_written(const char *name, const char *text) {
    return open_model(scratch_text(name, text), (brume_model_options){0});
}

void expect_warning(const opened_model *opened, const char *words) {
    cr_expect(words ? opened->warning_count == 1 && strstr(opened->warnings, words) : !opened->warning_count,
              "wanted \"%s\", and got: %s", words ? words : "", opened->warnings);
}

brume_status expect_bad_model(const char *path, const char *cause) {
    release_model();
    brume_error error = {0};
    const brume_status status =
        brume_model_load(test_context(), &(brume_model_options){.path = path}, &current.loaded, &error);
    cr_expect_neq(status, BRUME_OK, "loaded, in place of: %s", cause);
    cr_expect(strncmp(error.message, path, strlen(path)) == 0 && strstr(error.message, cause),
              "\"%s\" lacks the path or \"%s\"", error.message, cause);
    return status;
}

void expect_bounds(const opened_model *opened, const double expected[6]) {
    for (int i = 0; i < 6; i++) {
        const double found = (i < 3 ? opened->summary.min : opened->summary.max)[i % 3];
        cr_expect_float_eq(found, expected[i], 1e-4, "bound %d is %g, not %g", i, found, expected[i]);
    }
}

brume_scene *scene_of(const brume_instance *instances, size_t count) {
    const brume_material material = brume_material_defaults();
    brume_scene_options options = brume_scene_defaults();
    options.instances = instances;
    options.instance_count = count;
    options.materials = &material;
    options.material_count = 1;
    brume_scene *scene = NULL;
    cr_assert_eq(brume_scene_create(&options, &scene, NULL), BRUME_OK);
    return scene;
}

probe probe_scene(const brume_scene *scene, const double from[3], const double to[3]) {
    brume_view view = brume_view_defaults();
    view.shading = BRUME_SHADING_UNLIT;
    view.samples = 1;
    view.transparent = true;
    view.camera.projection = BRUME_PROJECTION_ORTHOGRAPHIC;
    view.camera.ortho_height = 0.01;
    memcpy(view.camera.position, from, sizeof view.camera.position);
    memcpy(view.camera.look_at, to, sizeof view.camera.look_at);
    probe seen;
    brume_target target = brume_target_defaults();
    target.color = brume_image_packed(seen.color, 1, 1, BRUME_FORMAT_RGBA_FLOAT);
    target.depth = brume_image_packed(&seen.distance, 1, 1, BRUME_FORMAT_FLOAT);
    brume_error error;
    cr_assert_eq(brume_render(test_context(), scene, &view, &target, &error), BRUME_OK, "%s", error.message);
    return seen;
}

probe probe_model(const opened_model *opened, double x, double y) {
    return probe_scene(opened->scene, (const double[]){x, y, 10}, (const double[]){x, y, 0});
}

probe probe_back(const opened_model *opened, double x, double y) {
    return probe_scene(opened->scene, (const double[]){x, y, -10}, (const double[]){x, y, 0});
}

enum {
    PICTURE_SIDE = 48,
    PICTURE_SIZE = PICTURE_SIDE * PICTURE_SIDE * 3,
};

static void take_picture(const char *path, uint8_t pixels[PICTURE_SIZE]) {
    const opened_model *opened = open_model(path, (brume_model_options){0});
    brume_view view = brume_view_defaults();
    view.shading = BRUME_SHADING_PBR;
    for (int axis = 0; axis < 3; axis++) {
        view.camera.look_at[axis] = (opened->summary.min[axis] + opened->summary.max[axis]) / 2;
        view.camera.position[axis] =
            view.camera.look_at[axis] + 0.5 * (axis + 1) * (opened->summary.max[0] - opened->summary.min[0]);
    }
    brume_target target = brume_target_defaults();
    target.color = brume_image_packed(pixels, PICTURE_SIDE, PICTURE_SIDE, BRUME_FORMAT_RGB8);
    cr_assert_eq(brume_render(context, opened->scene, &view, &target, NULL), BRUME_OK);
}

picture_difference compare_models(const char *path, const char *other_path) {
    uint8_t pixels[2][PICTURE_SIZE];
    take_picture(path, pixels[0]);
    take_picture(other_path, pixels[1]);
    picture_difference found = {0};
    for (size_t i = 0; i < PICTURE_SIZE; i++) {
        const int difference = abs(pixels[0][i] - pixels[1][i]);
        found.largest = difference > found.largest ? difference : found.largest;
        found.mean += (double)difference / PICTURE_SIZE;
    }
    return found;
}
