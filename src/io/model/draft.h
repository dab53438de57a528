/* A model while it is being read. A reader fills in the nodes and animations, and only describes the geometry
 * and images; draft_build then unpacks those in parallel.
 *
 * The first failure sticks, and later ones are dropped. So a reader need not test each step, only that a
 * pointer or index which it is about to follow exists. */
#pragma once

#include "io/file.h"
#include "io/model/data.h"

#include <brume/image_file.h>

#define MODEL_MAX_NODES 2000000
#define MODEL_MAX_PLACED_TRIANGLES 4e9 /* counting every instance */
#define MODEL_MAX_TEXELS (UINT64_C(1) << 31)

typedef enum map_slot {
    MAP_COLOR,
    MAP_METAL_ROUGH,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_COUNT
} map_slot;

/* Whether a map holds plain numbers, and not sRGB colour. */
static inline bool map_is_data(map_slot slot) {
    return slot != MAP_COLOR && slot != MAP_EMISSIVE;
}

typedef struct draft_image {
    const char *name;     /* for messages */
    const char *path;     /* read when it is needed; or else */
    const uint8_t *bytes; /* the file's content */
    size_t size;
    int32_t first_texture; /* the start of the chain of those made from it */
} draft_image;

typedef struct draft_texture {
    int32_t image, next;
    brume_texture_options options; /* all but the image */
    bool from_gloss;               /* turn the alpha, times `gloss`, into a roughness map */
    float gloss;
} draft_texture;

typedef struct draft_material {
    const char *name;        /* lives as long as the model */
    brume_material material; /* all but the textures */
    int32_t textures[MAP_COUNT];
    int32_t uv_sets[2]; /* the file's sets that become a mesh's first and second */
} draft_material;

typedef struct draft {
    brume_context *context;
    brume_model *result;
    const char *path;
    const brume_model_options *options;
    char *real_folder; /* of the model, found when first needed */
    budget allowance;
    LIST(geometry_source) geometries;
    LIST(draft_image) images;
    LIST(draft_texture) textures;
    LIST(draft_material) materials;
    LIST(void *) blocks; /* freed with the draft */
    brume_error failure;
} draft;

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

/* Takes over memory from malloc, and returns it. NULL counts as running out. */
void *draft_adopt(draft *work, void *memory);

__attribute__((format(printf, 2, 3))) void draft_warn(const draft *work, const char *format, ...);

/* Gives the model its nodes: empty roots at the origin, in their own order. False after any failure. */
bool draft_make_nodes(draft *work, size_t count);

/* A material with no textures. */
draft_material draft_plain_material(void);

brume_map *material_map(brume_material *material, map_slot slot);

/* Whether the options call for this map. */
bool draft_wants_map(const draft *work, map_slot slot);

/* These give an index, which is that of an equal earlier one if there is one, or NONE. */
int32_t draft_add_image(draft *work, draft_image image);
int32_t draft_add_texture(draft *work, draft_texture texture);

/* Gives a geometry's index, or NONE when it has nothing to draw. */
int32_t draft_add_geometry(draft *work, const geometry_source *source);

/* Points and lines have no surface to light unless they bring normals, so their colour is shown as it is. */
int32_t draft_material_for(draft *work, int32_t geometry_index, int32_t material);

/* Makes the meshes and textures, and finishes the model. */
void draft_build(draft *work);

void draft_release(draft *work);
