/* Small glTF files, made by changing one that holds a single triangle, and ways to see what was loaded. */
#pragma once

#include <brume/model.h>
#include <criterion/criterion.h>

/* Starts again from the triangle (0 0 0) (1 0 0) (0 1 0), which is accessor 0 of mesh 0 on node 0 in scene 0.
 */
void gltf_start(void);

/* Merges JSON into the file: objects key by key, and arrays whole. Single quotes stand for double ones. */
void gltf_merge(const char *json);

/* Merges JSON into one entry of a top-level array. */
void gltf_merge_item(const char *list, size_t index, const char *json);

/* Merges JSON into the first primitive. */
void gltf_merge_primitive(const char *json);

/* Each appends a buffer and a view of it, and the second an accessor too. All three count up from 1. */
void gltf_add_view(const void *bytes, size_t size);
void gltf_add_accessor(const char *type, int component_type, size_t count, const void *bytes, size_t size);

#define ADD_VALUES(c_type, code, type, count, ...)                                                           \
    gltf_add_accessor(type, code, count, (const c_type[]){__VA_ARGS__}, sizeof((const c_type[]){__VA_ARGS__}))
#define ADD_FLOATS(type, count, ...) ADD_VALUES(float, 5126, type, count, __VA_ARGS__)
#define ADD_BYTES(type, count, ...) ADD_VALUES(uint8_t, 5121, type, count, __VA_ARGS__)

/* Writes model/test.gltf and gives its path. */
const char *gltf_save(void);

/* Writes a PNG from rows of RGBA bytes. */
void save_png(const char *name, int32_t width, int32_t height, const uint8_t *pixels);

/* Two by two texels: red and green above blue and white. */
void save_quarters(const char *name);

/* The last model that was opened. The next one, or the test's end, releases it. */
typedef struct opened_model {
    brume_model *loaded;
    brume_model_summary contents;
    brume_pose pose;
    brume_scene *scene;
    brume_scene_summary summary;
    char warnings[2048]; /* a line each */
    int warning_count;
} opened_model;

brume_context *test_context(void);

/* These two fail the test unless they succeed. The first poses the model at rest. */
const opened_model *open_model(const char *path, brume_model_options options);
const opened_model *pose_model(brume_pose_options moment);

#define OPEN_GLTF() open_model(gltf_save(), (brume_model_options){0})

/* Writes a scratch file and opens it. */
const opened_model *open_written(const char *name, const char *text);

#define MODEL_FILE(name) BRUME_SOURCE_ROOT "/tests/model/files/" name
#define OPEN_FILE(name) open_model(MODEL_FILE(name), (brume_model_options){0})

/* There was one warning, which holds `words`; or with NULL, none. */
void expect_warning(const opened_model *opened, const char *words);

/* Loading must fail with a message that starts with the path and holds `cause`. Gives the status. */
brume_status expect_bad_model(const char *path, const char *cause);

/* The box around the posed model, as lowest x y z and highest x y z. */
void expect_bounds(const opened_model *opened, const double expected[6]);
#define EXPECT_BOUNDS(opened, ...) expect_bounds(opened, (const double[6]){__VA_ARGS__})

/* Plain white instances. The caller destroys the scene. */
brume_scene *scene_of(const brume_instance *instances, size_t count);

typedef struct probe {
    float color[4]; /* the albedo, and alpha 0 where nothing is */
    float distance;
} probe;

/* What a ray from `from` to `to` meets first, by rendering one pixel. */
probe probe_scene(const brume_scene *scene, const double from[3], const double to[3]);

/* The same from z = 10, along -Z. */
probe probe_model(const opened_model *opened, double x, double y);

/* The same from z = -10, along +Z. */
probe probe_back(const opened_model *opened, double x, double y);

#define EXPECT_COLOR(seen, r, g, b)                                                                          \
    do {                                                                                                     \
        const probe found = (seen);                                                                          \
        const float wanted[4] = {r, g, b, 1};                                                                \
        for (int channel = 0; channel < 4; channel++)                                                        \
            cr_expect_float_eq(found.color[channel], wanted[channel], 0.01, "channel %d is %g", channel,     \
                               found.color[channel]);                                                        \
    } while (0)

/* The largest difference between two models' pictures, and its mean, in codes. Both are shaded in full. */
typedef struct picture_difference {
    int largest;
    double mean;
} picture_difference;

picture_difference compare_models(const char *path, const char *other_path);
