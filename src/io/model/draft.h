/* A model while it is being read. A reader fills in the nodes and animations, and only describes the geometry
 * and images; draft_build then unpacks those in parallel.
 *
 * The first failure sticks, and later ones are dropped. So a reader need not test each step, only that a
 * pointer or index which it is about to follow exists. */
#pragma once

#include "io/file.h"
#include "io/model/data.h"
#include "io/model/material.h"

#include <brume/image_file.h>

#define MODEL_MAX_NODES 2000000
#define MODEL_MAX_PLACED_TRIANGLES 4e9 /* counting every instance */
#define MODEL_MAX_TEXELS (UINT64_C(1) << 31)

enum {
    DRAFT_KEY_SIZE = 4200 /* a few words and a path */
};

/* An index into one of the draft's lists, which may be NONE. */
typedef struct draft_link {
    int32_t index;
    bool known;
} draft_link;

struct draft {
    brume_context *context;
    brume_model *result;
    const char *path;
    const brume_model_options *options;
    char *real_folder; /* of the model, found when first needed */
    LIST(const char *) folder_entries;
    budget allowance;
    LIST(geometry_source) geometries;
    LIST(draft_image) images;
    LIST(draft_texture) textures;
    LIST(draft_material) materials;
    LIST(void *) blocks;   /* freed with the draft */
    struct json_t *memory; /* of draft_remember */
    size_t warning_count;
    brume_error failure;
};

static inline bool draft_ok(const draft *work) {
    return work->failure.status == BRUME_OK;
}

/* Where a callee should report, which is nowhere after the first failure. */
static inline brume_error *draft_error(draft *work) {
    return draft_ok(work) ? &work->failure : NULL;
}

#define DRAFT_FAIL(work, ...) error_set(draft_error(work), __VA_ARGS__)

/* Appends to a list and gives the item's index, or NONE after any failure. */
#define DRAFT_PUSH(work, list, ...)                                                                          \
    (draft_ok(work) && draft_allocated(work, LIST_PUSH(list, __VA_ARGS__)) ? (int32_t)(list)->count - 1      \
                                                                           : NONE)

/* Passes `succeeded` through, and records that memory ran out if it is false. */
static inline bool draft_allocated(draft *work, bool succeeded) {
    if (!succeeded)
        DRAFT_FAIL(work, BRUME_ERROR_MEMORY, "out of memory");
    return succeeded;
}

/* Charges the budget. False after any failure. */
bool draft_spend(draft *work, uint64_t count, uint64_t size);

/* Zeroed memory that lives as long as the draft, or as the model. NULL after any failure. */
void *draft_scratch(draft *work, size_t count, size_t size);
void *draft_keep(draft *work, size_t count, size_t size);

/* A copy that lives as long as the model. Empty after any failure. */
const char *draft_keep_text(draft *work, const char *words);

/* The same for a name in a format that states no encoding: UTF-8, or else Windows' Western code page. */
const char *draft_keep_name(draft *work, const char *name, size_t length);

/* UTF-16 with a byte order mark becomes UTF-8, which lives as long as the draft. All else stays as it is. */
file_bytes draft_decode_text(draft *work, file_bytes file);

/* Describes a packed array. NULL after any failure. */
const stream *draft_stream(draft *work, const void *values, stream_type type, size_t count,
                           size_t components);

/* Takes over memory from malloc, and returns it. NULL counts as running out. */
void *draft_adopt(draft *work, void *memory);

/* A table of indices by text, so that each thing is read once. A key starts with a word for its kind. */
draft_link draft_recall(const draft *work, const char *key);
int32_t draft_remember(draft *work, const char *key, int32_t index); /* gives `index` back */

/* A warning is given once, however often it arises. */
__attribute__((format(printf, 2, 3))) void draft_warn(draft *work, const char *format, ...);

/* Gives the model its nodes: empty roots at the origin, in their own order. False after any failure. */
bool draft_make_nodes(draft *work, size_t count);

/* Gives a geometry's index, or NONE when it has nothing to draw. */
int32_t draft_add_geometry(draft *work, const geometry_source *source);

/* Makes the meshes and textures, and finishes the model. */
void draft_build(draft *work);

void draft_release(draft *work);
