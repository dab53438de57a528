/* Typed access to the JSON. An absent field, or one of an absent object, gives the fallback. One of the wrong
 * type or range gives it too, and fails the draft with the field's whole path. */
#pragma once

#include "io/model/gltf/reader.h"

#include <float.h>

#define LARGEST_FACTOR 1e9f /* that a scene takes in a material, and ample for a lamp */

/* `key` may be NULL, to name the object itself. */
__attribute__((format(printf, 4, 5))) void field_fail(gltf *file, const json_t *object, const char *key,
                                                      const char *format, ...);

/* Fails unless the field is there. False after any failure. */
bool field_require(gltf *file, const json_t *object, const char *key);

const json_t *field_object(gltf *file, const json_t *object, const char *key);
const json_t *field_extension(gltf *file, const json_t *object, const char *name);
const json_t *field_array(gltf *file, const json_t *object, const char *key);
const char *field_text(gltf *file, const json_t *object, const char *key, const char *fallback);
bool field_flag(gltf *file, const json_t *object, const char *key);

/* Within a float's range. */
double field_number(gltf *file, const json_t *object, const char *key, double fallback);

/* Leaves `values` alone, and gives false, when the field is absent. */
bool field_numbers(gltf *file, const json_t *object, const char *key, double *values, size_t count);

/* Exporters overshoot ranges now and then, which does no harm, so these clamp to 0..`highest`. */
float field_factor(gltf *file, const json_t *object, const char *key, float fallback, float highest);
void field_color(gltf *file, const json_t *object, const char *key, float *color, size_t count,
                 float highest);

/* A whole number from 0 to 2^32, so that sums and products of two cannot overflow. */
size_t field_size(gltf *file, const json_t *object, const char *key, size_t fallback);

/* The position of the field's text among `choices`, which end in NULL. The first is the fallback. */
int field_choice(gltf *file, const json_t *object, const char *key, const char *const *choices);

/* An index into `targets`, or NONE. */
int32_t field_index(gltf *file, const json_t *object, const char *key, const json_t *targets);
int32_t item_index(gltf *file, const json_t *array, size_t position, const json_t *targets);

/* An array's entry, which must be an object. NULL for NONE, and after any failure. */
const json_t *item_object(gltf *file, const json_t *array, int32_t index);

/* The entry of the top-level array `list` whose index the field holds, or NULL. `index` may be NULL. */
const json_t *field_target(gltf *file, const json_t *object, const char *key, const char *list,
                           int32_t *index);

/* An object's name, which lives as long as the model. One of the wrong type does no harm, and is empty. */
static inline const char *gltf_name(gltf *file, const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "name"));
    return name ? draft_keep_text(file->work, name) : "";
}

/* Walks an array of objects, and stops at the first failure. Declares `item` and `index`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names to declare */
#define FOR_EACH_OBJECT(file, array, index, item)                                                            \
    for (int32_t index = 0; (size_t)(index) < json_array_size(array) && draft_ok((file)->work); (index)++)   \
        for (const json_t *item = item_object(file, array, index); item; item = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */
