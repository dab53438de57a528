/* Model files: glTF and GLB by our own reader; OBJ, PLY, STL and FBX through Assimp. */
#pragma once

#include <brume/brume.h>

typedef struct model_options {
    const char *scene;  /* a glTF scene's name or index; default NULL, the one that the file chooses */
    bool z_up;          /* the file has +Z up, so turn it to +Y up */
    bool allow_outside; /* the file may refer to files outside its folder */
    bool albedo_only;   /* leave out the maps that lambert and unlit never read */
    void (*warn)(void *user, const char *message);    /* may be NULL; called on the loading thread */
    void (*note_input)(void *user, const char *path); /* the same, for each file that is read */
    void *warn_user;                                  /* passed to both */
} model_options;                                      /* all zeros is the default */

/* Meshes, textures and animations. It never changes, so any number of poses may share it. */
typedef struct model model;

/* Whether the extension is a model's, even one that this build cannot read. */
bool model_is_model_path(const char *path);

/* The formats that this build reads, as a list for people. */
const char *model_formats(void);

/* Errors and warnings start with the path. */
brume_status model_load(brume_context *context, const char *path, const model_options *options,
                        model **loaded, brume_error *error);
void model_destroy(model *loaded);

typedef struct model_clip {
    const char *name; /* empty when the file gives none */
    double duration;  /* seconds */
} model_clip;

typedef struct model_contents {
    const brume_material *materials; /* to which a pose's instances refer */
    size_t material_count;
    const model_clip *animations; /* with none, every pose is the same */
    size_t animation_count;
    size_t scene_count, node_count, mesh_count, texture_count;
} model_contents;

/* The arrays live as long as the model. */
model_contents model_describe(const model *loaded);

enum {
    MODEL_ANIMATION_AUTO = -1, /* the first, with each later one that moves only what no earlier one does */
    MODEL_ANIMATION_NONE = -2, /* the rest pose */
};

/* `choice` is an animation's name or index, "none", or NULL for MODEL_ANIMATION_AUTO. */
brume_status model_find_animation(const model *loaded, const char *choice, int32_t *animation,
                                  brume_error *error);

typedef struct model_moment {
    int32_t animation; /* from model_find_animation */
    double time;       /* seconds */
    bool loop;         /* start again after the end, in place of holding the last key */
} model_moment;

/* A model at one moment, in the model's own space. To place it, multiply each transform. */
typedef struct model_pose {
    brume_instance *instances;
    size_t instance_count;
    brume_light *lights;
    size_t light_count;
    brume_camera *cameras; /* in the order of the file's cameras */
    size_t camera_count;
    brume_mesh **deformed; /* the skinned and morphed meshes, which the pose owns */
    size_t deformed_count;
} model_pose;

/* The model must outlive the pose, and the pose any scene made from its instances. */
brume_status model_pose_create(brume_context *context, const model *loaded, const model_moment *moment,
                               model_pose *pose, brume_error *error);

/* Also accepts a pose that is all zeros, as a failure leaves it. */
void model_pose_release(model_pose *pose);
