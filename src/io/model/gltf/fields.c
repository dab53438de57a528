#include "io/model/gltf/fields.h"

#include "core/numeric.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    PATH_SIZE = 200
};

/* Searches for `wanted`, and leaves its path after the `used` characters of `path`. Doing that only on
 * failure spares every reader from carrying a path along. No field that we read is deep enough to fill the
 * buffer. */
static bool find_path(json_t *value, const json_t *wanted, char path[PATH_SIZE], size_t used) {
    if (value == wanted)
        return true;
    if (used >= PATH_SIZE)
        return false;
    const char *key;
    size_t index;
    json_t *child;
    json_object_foreach(value, key, child) {
        if (find_path(child, wanted, path,
                      used + (size_t)snprintf(path + used, PATH_SIZE - used, ".%s", key)))
            return true;
    }
    json_array_foreach(value, index, child) {
        if (find_path(child, wanted, path,
                      used + (size_t)snprintf(path + used, PATH_SIZE - used, "[%zu]", index)))
            return true;
    }
    return false;
}

void field_fail(gltf *file, const json_t *object, const char *key, const char *format, ...) {
    if (!draft_ok(file->work))
        return;
    char path[PATH_SIZE] = "", cause[sizeof file->work->failure.message];
    find_path(file->root, object, path, 0);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    DRAFT_FAIL(file->work, BRUME_ERROR_INVALID, "%s%s%s: %s", path + (path[0] == '.'),
               path[0] && key ? "." : "", key ? key : "", cause);
}

bool field_require(gltf *file, const json_t *object, const char *key) {
    if (!json_object_get(object, key))
        field_fail(file, object, key, "is missing");
    return draft_ok(file->work);
}

/* Every number is a real: the parser is told to make them so. */
static const json_t *field_of_type(gltf *file, const json_t *object, const char *key, json_type type,
                                   const char *description) {
    const json_t *value = json_object_get(object, key);
    if (!value || json_typeof(value) == type)
        return value;
    field_fail(file, object, key, "must be %s", description);
    return NULL;
}

const json_t *field_object(gltf *file, const json_t *object, const char *key) {
    return field_of_type(file, object, key, JSON_OBJECT, "an object");
}

const json_t *field_extension(gltf *file, const json_t *object, const char *name) {
    return field_object(file, field_object(file, object, "extensions"), name);
}

const json_t *field_array(gltf *file, const json_t *object, const char *key) {
    return field_of_type(file, object, key, JSON_ARRAY, "an array");
}

const char *field_text(gltf *file, const json_t *object, const char *key, const char *fallback) {
    const json_t *value = field_of_type(file, object, key, JSON_STRING, "a string");
    return value ? json_string_value(value) : fallback;
}

bool field_flag(gltf *file, const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key)) ||
           (field_of_type(file, object, key, JSON_FALSE, "true or false"), false);
}

static bool fits_float(const json_t *value) {
    return json_is_number(value) && fabs(json_number_value(value)) <= FLT_MAX;
}

double field_number(gltf *file, const json_t *object, const char *key, double fallback) {
    const json_t *value = json_object_get(object, key);
    if (value && !fits_float(value))
        field_fail(file, object, key, "must be a number that fits a float");
    return fits_float(value) ? json_number_value(value) : fallback;
}

bool field_numbers(gltf *file, const json_t *object, const char *key, double *values, size_t count) {
    const json_t *array = json_object_get(object, key);
    if (!array)
        return false;
    bool valid = json_is_array(array) && json_array_size(array) == count;
    for (size_t i = 0; valid && i < count; i++)
        valid = fits_float(json_array_get(array, i));
    if (!valid)
        field_fail(file, object, key, "must be an array of %zu numbers that fit a float", count);
    for (size_t i = 0; valid && i < count; i++)
        values[i] = json_number_value(json_array_get(array, i));
    return valid;
}

float field_factor(gltf *file, const json_t *object, const char *key, float fallback, float highest) {
    const float value = (float)field_number(file, object, key, fallback);
    return CLAMP(value, 0.0f, highest);
}

void field_color(gltf *file, const json_t *object, const char *key, float *color, size_t count,
                 float highest) {
    double values[4];
    if (field_numbers(file, object, key, values, count))
        for (size_t i = 0; i < count; i++)
            color[i] = CLAMP((float)values[i], 0.0f, highest);
}

static bool is_whole(const json_t *value) {
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

size_t field_size(gltf *file, const json_t *object, const char *key, size_t fallback) {
    const json_t *value = json_object_get(object, key);
    if (value && !is_whole(value))
        field_fail(file, object, key, "must be a whole number from 0 to %u", UINT32_MAX);
    return is_whole(value) ? (size_t)json_number_value(value) : fallback;
}

int field_choice(gltf *file, const json_t *object, const char *key, const char *const *choices) {
    const char *text = field_text(file, object, key, choices[0]);
    for (int i = 0; choices[i]; i++)
        if (strcmp(text, choices[i]) == 0)
            return i;
    field_fail(file, object, key, "\"%s\" is not a value that glTF defines", text);
    return 0;
}

static int32_t check_index(gltf *file, const json_t *value, const json_t *owner, const char *key,
                           const json_t *targets) {
    if (!is_whole(value))
        field_fail(file, owner, key, "an index must be a whole number from 0 up");
    else if (json_number_value(value) >= (double)json_array_size(targets))
        field_fail(file, owner, key, "index %.0f is out of range, as there are %zu to choose from",
                   json_number_value(value), json_array_size(targets));
    return draft_ok(file->work) ? (int32_t)json_number_value(value) : NONE;
}

int32_t field_index(gltf *file, const json_t *object, const char *key, const json_t *targets) {
    const json_t *value = json_object_get(object, key);
    return value ? check_index(file, value, object, key, targets) : NONE;
}

int32_t item_index(gltf *file, const json_t *array, size_t position, const json_t *targets) {
    return check_index(file, json_array_get(array, position), array, NULL, targets);
}

const json_t *item_object(gltf *file, const json_t *array, int32_t index) {
    const json_t *item = index == NONE ? NULL : json_array_get(array, (size_t)index);
    if (item && !json_is_object(item))
        field_fail(file, array, NULL, "entry %d must be an object", index);
    return draft_ok(file->work) ? item : NULL;
}

const json_t *field_target(gltf *file, const json_t *object, const char *key, const char *list,
                           int32_t *index) {
    const json_t *targets = field_array(file, file->root, list);
    const int32_t found = field_index(file, object, key, targets);
    if (index)
        *index = found;
    return item_object(file, targets, found);
}
