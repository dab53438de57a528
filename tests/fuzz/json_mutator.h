/* Few changes to the bytes of JSON get past its parser, so most of these change a value in its tree. */
#pragma once

#include "core/memory.h"

#include <jansson.h>
#include <stdint.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

typedef struct json_place {
    json_t *owner, *value;
    const char *key; /* NULL in an array */
    size_t index;
} json_place;

static size_t draw(unsigned *seed, size_t count) {
    return (size_t)rand_r(seed) % count;
}

/* Walks down from the root at random, and may stop at any depth. */
static json_place choose_place(json_t *root, unsigned *seed) {
    json_place place = {.value = root};
    for (size_t count; (count = json_object_size(place.value) + json_array_size(place.value)) > 0;) {
        json_t *owner = place.value;
        const size_t index = draw(seed, count);
        void *member = json_object_iter(owner);
        for (size_t i = 0; member && i < index; i++)
            member = json_object_iter_next(owner, member);
        place = (json_place){owner, member ? json_object_iter_value(member) : json_array_get(owner, index),
                             json_object_iter_key(member), index};
        if (draw(seed, 6) == 0)
            break;
    }
    return place;
}

static json_t *choose_number(double old, unsigned *seed) {
    static const double edges[] = {-1,   0.5,  252,  256,   5120,  5121,   5122,   5123, 5125, 5126,
                                   9728, 9984, 1e-9, 1e-40, 65536, 0x1p31, 0x1p32, 1e14, 3e38, -3e38};
    const double choices[] = {(double)draw(seed, 8),
                              (double)draw(seed, 8),
                              old + 1,
                              old - 1,
                              old * 2,
                              -old,
                              edges[draw(seed, COUNT_OF(edges))],
                              edges[draw(seed, COUNT_OF(edges))]};
    return json_real(choices[draw(seed, COUNT_OF(choices))]);
}

static void mutate_tree(json_t *root, unsigned *seed) {
    const json_place place = choose_place(root, seed), other = choose_place(root, seed);
    const size_t action = draw(seed, 8);
    if (action == 0) {
        (void)(place.key ? json_object_del(place.owner, place.key)
                         : json_array_remove(place.owner, place.index));
    } else if (action == 1) {
        (void)(place.key ? json_object_set_new(place.owner, other.key, json_deep_copy(other.value))
                         : json_array_append_new(place.owner, json_deep_copy(place.value)));
    } else {
        json_t *value = action > 2 && json_is_number(place.value)
                            ? choose_number(json_number_value(place.value), seed)
                            : json_deep_copy(other.value);
        (void)(place.key ? json_object_set_new(place.owner, place.key, value)
                         : json_array_set_new(place.owner, place.index, value));
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    json_t *root = draw(&seed, 4) ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    if (root)
        mutate_tree(root, &seed);
    const size_t written = root ? json_dumpb(root, (char *)data, max_size, JSON_COMPACT) : 0;
    json_decref(root);
    return written > 0 && written <= max_size ? written : LLVMFuzzerMutate(data, size, max_size);
}
