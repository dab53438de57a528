/* Model files as meshes, materials and instances, for a program that builds its own scene.
 * Include <brume/io.h>. */
#ifndef BRUME_MODEL_H
#define BRUME_MODEL_H

#include "brume.h"

typedef struct brume_model_format {
    const char *name;       /* "OBJ" */
    const char *extensions; /* ".gltf .glb" */
    bool available;         /* false when this build lacks the library for it */
} brume_model_format;

/* The model formats; NULL past the last, so they can be walked. */
BRUME_API const brume_model_format *brume_model_file_format(size_t index);

typedef struct brume_model_options {
    /* The file to read. Its content tells its format. With `bytes` it is optional, and only names the model
     * in messages. */
    const char *path;

    const void *bytes; /* default NULL; or the file's content, which is not kept */
    size_t size;

    /* Where the model's buffers, materials and textures are. The default, NULL, is the folder of `path`; but
     * with `bytes` it means that no file is opened at all. */
    const char *folder;

    const char *scene;   /* a glTF scene's name or index; default NULL, the one that the file chooses */
    const char *variant; /* a glTF material variant's name or index; default NULL, none */

    bool z_up;                /* the file has +Z up and does not say so: turn it to +Y; default false */
    bool allow_outside_paths; /* lets the model name files outside its folder; default false */
    bool albedo_only;         /* skips the maps that lambert and unlit shading never read; default false */

    /* Both are optional, and are called on the loading thread. */
    void (*warn)(void *user, const char *message);   /* a line for each thing that is left out */
    void (*note_file)(void *user, const char *path); /* each file that the model uses */
    void *user;

    uint64_t reserved[8];
} brume_model_options;

BRUME_API brume_model_options brume_model_defaults(void);

/* Meshes, textures, materials and animations. It never changes, so threads and poses may share it. */
typedef struct brume_model brume_model;

/* The context lends its threads to the loading, and is not kept. */
BRUME_API brume_status brume_model_load(brume_context *context, const brume_model_options *options,
                                        brume_model **model, brume_error *error);
BRUME_API void brume_model_destroy(brume_model *model);

/* The arrays live as long as the model. A name is empty when the file gives none. */
typedef struct brume_model_summary {
    const char *format; /* the name of a brume_model_format */

    const brume_material *materials; /* to which a pose's instances refer */
    const char *const *material_names;
    size_t material_count;

    const brume_mesh *const *meshes; /* all but those that are skinned or morphed, which each pose makes */
    size_t mesh_count;

    const char *const *instance_names; /* of the node or object that each of a pose's instances is part of */
    size_t instance_count;

    const char *const *animation_names;
    const double *animation_durations; /* seconds */
    size_t animation_count;            /* with none, every pose is the same */

    const char *const *variant_names;
    size_t variant_count;

    size_t scene_count, node_count, texture_count;
    size_t file_mesh_count; /* as the file counts them: one of those may have several materials */
    uint64_t reserved[8];
} brume_model_summary;

BRUME_API brume_model_summary brume_model_summarize(const brume_model *model);

enum {
    BRUME_ANIMATION_AUTO = -1, /* the first, with each later one that moves only what no earlier one does */
    BRUME_ANIMATION_NONE = -2, /* the rest pose */
};

/* `choice` is an animation's name or index, "none", or NULL for BRUME_ANIMATION_AUTO. */
BRUME_API brume_status brume_model_find_animation(const brume_model *model, const char *choice,
                                                  int32_t *animation, brume_error *error);

typedef struct brume_pose_options {
    int32_t animation; /* an index, or BRUME_ANIMATION_NONE; default BRUME_ANIMATION_AUTO */
    bool loop;         /* starts again after the end, in place of holding the last key; default false */
    double time;       /* seconds; default 0 */
    uint64_t reserved[8];
} brume_pose_options;

BRUME_API brume_pose_options brume_pose_defaults(void);

/* A model at one moment, in its own space. The instances and lights go into brume_scene_options as they are.
 * To place the model or move a part, change their transforms first. */
typedef struct brume_pose {
    brume_instance *instances;
    size_t instance_count;
    brume_light *lights;
    size_t light_count;
    brume_camera *cameras;  /* in the file's order */
    double *camera_aspects; /* the width over the height that each was made for, or 0 if it has none */
    size_t camera_count;
    void *internal;
    uint64_t reserved[8];
} brume_pose;

/* `options` may be NULL for the defaults. The model must outlive the pose, and the pose any scene that is
 * made from its instances. On failure the pose is all zeros, which may be released too. */
BRUME_API brume_status brume_model_pose(brume_context *context, const brume_model *model,
                                        const brume_pose_options *options, brume_pose *pose,
                                        brume_error *error);
BRUME_API void brume_pose_release(brume_pose *pose);

#endif
