/* Scene files and models, loaded and ready to render. Include <brume/io.h>. */
#ifndef BRUME_DOCUMENT_H
#define BRUME_DOCUMENT_H

#include "brume.h"

#define BRUME_MAX_SCENE_FILE_BYTES (64 << 20)
#define BRUME_MAX_SCENE_FILE_VALUES 2000000   /* with every alias written out */
#define BRUME_MAX_SCENE_FILE_MATERIALS 500000 /* with each object counted apart */
#define BRUME_MAX_SCENE_FILE_DEPTH 64         /* lists and mappings inside each other */

/* The model formats that this build reads, as a list for people. */
BRUME_API const char *brume_model_formats(void);

typedef enum brume_purpose {
    BRUME_PURPOSE_RENDER = 0,

    /* For a fog pass over an existing picture. No objects are loaded. Unless the file says otherwise, the
     * camera is brume_camera_defaults(), and there is no sky, no tone map and no dither. */
    BRUME_PURPOSE_FOG = 1,
} brume_purpose;

typedef enum brume_input {
    BRUME_INPUT_BY_NAME = 0, /* a model if it has the extension of any 3D format, and else a scene file */
    BRUME_INPUT_SCENE = 1,
    BRUME_INPUT_MODEL = 2, /* whose content tells its format. Use it for a stranger's file. */
} brume_input;

/* A program's own mesh, which an object shows with `mesh: NAME`. */
typedef struct brume_named_mesh {
    const char *name;
    const brume_mesh *mesh;
} brume_named_mesh;

/* A scene file with all that it names in memory. It never changes, so threads may share it. */
typedef struct brume_document brume_document;

typedef struct brume_document_options {
    const char *path; /* a scene file or a model; default NULL, which is an empty scene file */

    /* "KEY=VALUE", such as "fog.distance.end=300", applied in order. The value is YAML or a bare #rrggbb,
     * `null` removes the key, and paths start from the working directory. */
    const char *const *overrides;
    size_t override_count;

    brume_purpose purpose;    /* default render */
    bool allow_outside_paths; /* lets a model name files outside its own folder; default false */

    /* Optional. Is told of faults that do not stop the work, one line at a time, on the opening thread. */
    void (*warn)(void *user, const char *message);
    void *user;

    /* Optional. Is told the path of each file before it is read, even of one that is missing. */
    void (*note_file)(void *user, const char *path);

    /* A scene file's text, ending in a zero; default NULL. Then `path` is not read: it only names the text in
     * messages, and gives the folder that paths start from. */
    const char *text;

    const brume_named_mesh *meshes; /* default none; the meshes must outlive the document */
    size_t mesh_count;

    /* Default NULL. Whatever this earlier document made is shared and not made again, unless its files have
     * changed. Either document may be destroyed first. */
    const brume_document *previous;

    brume_input input; /* what `path` is; default by its name */
    bool studio;       /* a bare model under `pbr` gets `studio: {}`, as in the command; default false */

    uint64_t reserved[2];
} brume_document_options;

BRUME_API brume_document_options brume_document_defaults(void);

/* The context lends its threads to the loading, and is not kept. */
BRUME_API brume_status brume_document_open(brume_context *context, const brume_document_options *options,
                                           brume_document **document, brume_error *error);
BRUME_API void brume_document_destroy(brume_document *document);

/* The document with further overrides, such as "camera={matrix: ...}" for one frame. It makes again only what
 * they change, so a new camera or fog costs microseconds. `base` must outlive it, and lends it its options:
 * `warn` and `user` must still be good. */
BRUME_API brume_status brume_document_amend(brume_context *context, const brume_document *base,
                                            const char *const *overrides, size_t override_count,
                                            brume_document **document, brume_error *error);

typedef struct brume_document_summary {
    int32_t width, height; /* image.size */
    double fps;
    double duration;      /* seconds until the last animation or camera move ends; 0 for a still */
    int32_t frame_count;  /* frames 0 to frame_count - 1 show all of it */
    int32_t cubemap_size; /* fog.distance.cubemap_size */
    float cubemap_blur;   /* fog.distance.blur */
    bool has_size;        /* image.size is given, and not the default */
    uint64_t reserved[8];
} brume_document_summary;

BRUME_API brume_document_summary brume_document_summarize(const brume_document *document);

/* All that brume_render needs for one frame. It borrows from the document. */
typedef struct brume_frame {
    const brume_scene *scene;
    brume_view view;
    void *internal;
    uint64_t reserved[8];
} brume_frame;

/* Poses the frame at `index`, counted from 0, for an image of the given size. On failure it is all zeros. */
BRUME_API brume_status brume_document_frame(brume_context *context, const brume_document *document,
                                            int32_t index, int32_t width, int32_t height, brume_frame *frame,
                                            brume_error *error);
BRUME_API void brume_frame_release(brume_frame *frame);

/* The view alone, for a fog pass. With no geometry posed, a model's own camera stays as in frame 0. */
BRUME_API brume_view brume_document_view(const brume_document *document, int32_t index, int32_t width,
                                         int32_t height);

/* The lamps of `lights.lamps`, for a fog pass. They live as long as the document. */
BRUME_API const brume_light *brume_document_lights(const brume_document *document, size_t *count);

/* Lists the contents and bounds for people to read, in lines. Release the text with free(). */
BRUME_API brume_status brume_document_describe(const brume_document *document, char **text,
                                               brume_error *error);

/* The same as one JSON object, whose fields docs/command-line.md lists. */
BRUME_API brume_status brume_document_describe_json(const brume_document *document, char **text,
                                                    brume_error *error);

/* Whether `path` is, under any name, a file that the document was loaded from. */
BRUME_API bool brume_document_uses_file(const brume_document *document, const char *path);

#endif
