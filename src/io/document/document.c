#include "io/document/document.h"

#include "core/arguments.h"
#include "core/error.h"
#include "core/numeric.h"
#include "io/document/assets.h"
#include "io/document/backdrop.h"
#include "io/document/slips.h"
#include "io/document/studio.h"
#include "io/model/formats.h"

#include <stdlib.h>
#include <string.h>

const char *brume_model_formats(void) {
    return model_formats();
}

brume_document_options brume_document_defaults(void) {
    return (brume_document_options){0};
}

/* The library takes its structs as plain arrays, and each of a list's records holds one. NULL on failure. */
static void *gather(arena *memory, const void *records, size_t count, size_t stride, size_t offset,
                    size_t size) {
    char *array = arena_allocate(memory, count, size);
    for (size_t i = 0; array && i < count; i++)
        memcpy(array + i * size, (const char *)records + i * stride + offset, size);
    return array;
}

#define GATHER(memory, list, type, field)                                                                    \
    gather(memory, (list).items, (list).count, sizeof(type), offsetof(type, field), sizeof(list).items->field)

static brume_status assemble_view(brume_document *document, brume_error *error) {
    const scene_settings *settings = &document->settings;
    brume_view *view = &document->view;
    *view = settings->view;
    view->volume_count = settings->volumes.count;
    view->fog.body_count = settings->bodies.count;
    if (!(view->volumes = GATHER(&document->memory, settings->volumes, volume_settings, volume)) ||
        !(view->fog.bodies = GATHER(&document->memory, settings->bodies, body_settings, body)) ||
        !(document->lamps = GATHER(&document->memory, settings->lamps, lamp_settings, light)))
        return FAIL_MEMORY(error);
    return backdrop_load(&document->store, settings, view, error);
}

/* Makes all that the settings ask for, but for a staging that is already set. */
static brume_status build(brume_document *document, brume_error *error) {
    scene_settings *settings = &document->settings;
    brume_context *context = document->store.context;
    const camera_rig *earlier = document->staged ? &document->base->rig : NULL;
    TRY(assemble_view(document, error));
    if (!document->staged) {
        document->staged = &document->own_staging;
        document->own_staging.store = &document->store;
        TRY(assets_load(&document->store, settings, error));
        TRY(layout_create(context, settings, 0, &document->own_staging.first, error));
    }
    const layout *first = &document->staged->first;
    TRY(rig_create(context, settings, first, earlier, &document->rig, error));
    studio_fit(settings, first->scene, &document->rig.shown, &document->view);
    document->slips = warn_of_slips(settings, &document->view, document->base ? document->base->slips : 0,
                                    document->store.options);
    return BRUME_OK;
}

static brume_status check_overrides(const char *const *overrides, size_t count, brume_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!overrides || !overrides[i])
            return FAIL_INVALID(error, "overrides[%zu] is NULL", i);
    return BRUME_OK;
}

/* Copies what an amended document will need, after the caller's arrays are gone. */
static brume_status keep_options(brume_document *document, const brume_document_options *options,
                                 brume_error *error) {
    if ((unsigned)options->purpose > BRUME_PURPOSE_FOG || (unsigned)options->input > BRUME_INPUT_MODEL)
        return FAIL_INVALID(error, "options.purpose or options.input is none of its values");
    TRY(CHECK_RESERVED(options, "options", error));
    if (options->input == BRUME_INPUT_MODEL && (options->text || !options->path))
        return FAIL_INVALID(error, "BRUME_INPUT_MODEL needs options.path, and no options.text");
    brume_named_mesh *meshes = arena_allocate(&document->memory, options->mesh_count, sizeof *meshes);
    if (!meshes)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < options->mesh_count; i++) {
        if (!options->meshes || !options->meshes[i].name || !options->meshes[i].mesh)
            return FAIL_INVALID(error, "options.meshes[%zu] needs a name and a mesh", i);
        meshes[i] = options->meshes[i];
        if (!(meshes[i].name = arena_adopt(&document->memory, strdup(meshes[i].name))))
            return FAIL_MEMORY(error);
    }
    document->options = (brume_document_options){
        .purpose = options->purpose,
        .allow_outside_paths = options->allow_outside_paths,
        .warn = options->warn,
        .user = options->user,
        .meshes = meshes,
        .mesh_count = options->mesh_count,
        .studio = options->studio,
    };
    return BRUME_OK;
}

static brume_status load(brume_document *document, const brume_document_options *options,
                         brume_error *error) {
    TRY(check_overrides(options->overrides, options->override_count, error));
    TRY(keep_options(document, options, error));
    const brume_document *previous = document->base ? document->base : options->previous;
    document->store.options = options;
    document->store.previous = previous ? &previous->store : NULL;
    document->store.trusts_previous = document->base;
    if (document->base) {
        bool shares_objects;
        TRY(settings_amend(&document->memory, &document->base->settings, options, &document->settings,
                           &shares_objects, error));
        document->staged = shares_objects ? document->base->staged : NULL;
        return build(document, error);
    }
    if (options->path && !options->text)
        TRY(store_note_file(&document->store, NULL, options->path, error));
    TRY(settings_read(&document->memory, options, &document->settings, error));
    return build(document, error);
}

static brume_status create(brume_context *context, const brume_document *base,
                           const brume_document_options *options, brume_document **document,
                           brume_error *error) {
    brume_document *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->base = base;
    made->store = (asset_store){&made->memory, .context = context};
    const brume_status status = load(made, options, error);
    if (status == BRUME_OK)
        *document = made;
    else
        brume_document_destroy(made);
    return status;
}

brume_status brume_document_open(brume_context *context, const brume_document_options *options,
                                 brume_document **document, brume_error *error) {
    REQUIRE(document, error);
    *document = NULL;
    REQUIRE(context, error);
    REQUIRE(options, error);
    return create(context, NULL, options, document, error);
}

brume_status brume_document_amend(brume_context *context, const brume_document *base,
                                  const char *const *overrides, size_t override_count,
                                  brume_document **document, brume_error *error) {
    REQUIRE(document, error);
    *document = NULL;
    REQUIRE(context, error);
    REQUIRE(base, error);
    brume_document_options options = base->options;
    options.overrides = overrides;
    options.override_count = override_count;
    return create(context, base, &options, document, error);
}

void brume_document_destroy(brume_document *document) {
    if (!document)
        return;
    rig_release(&document->rig);
    layout_release(&document->own_staging.first);
    store_release(&document->store);
    arena_release(&document->memory);
    free(document);
}

brume_document_summary brume_document_summarize(const brume_document *document) {
    if (!document)
        return (brume_document_summary){0};
    const scene_settings *settings = &document->settings;
    const camera_settings *camera = &settings->camera;
    const double flight = camera->path.count > 0 ? camera->path.items[camera->path.count - 1].time : 0;
    const double duration = MAX(document->staged->first.duration, MAX(flight, fabs(camera->turntable)));
    /* A loop leaves out its last moment, which is its first again. */
    const bool comes_to_rest = flight == duration && !camera->loop;
    const double frames = round(duration * settings->fps) + comes_to_rest;
    return (brume_document_summary){
        .width = settings->size[0],
        .height = settings->size[1],
        .fps = settings->fps,
        .duration = duration,
        .frame_count = (int32_t)CLAMP(frames, 1, INT32_MAX),
        .cubemap_size = settings->cubemap_size,
        .cubemap_blur = settings->cubemap_blur,
        .has_size = scene_has(settings, "image.size"),
    };
}

static brume_view view_of(const brume_document *document, const layout *now, int32_t index, int32_t width,
                          int32_t height) {
    brume_view view = document->view;
    view.time = index / document->settings.fps;
    rig_aim(&document->rig, &document->settings, now, view.time, width, height, &view);
    return view;
}

brume_view brume_document_view(const brume_document *document, int32_t index, int32_t width, int32_t height) {
    return document ? view_of(document, &document->staged->first, index, width, height) : (brume_view){0};
}

brume_status brume_document_frame(brume_context *context, const brume_document *document, int32_t index,
                                  int32_t width, int32_t height, brume_frame *frame, brume_error *error) {
    REQUIRE(frame, error);
    *frame = (brume_frame){0};
    REQUIRE(context, error);
    REQUIRE(document, error);
    const layout *now = &document->staged->first;
    if (index != 0 && document->staged->first.duration > 0) {
        if (!(now = frame->internal = malloc(sizeof *now)))
            return FAIL_MEMORY(error);
        const double time = index / document->settings.fps;
        const brume_status status = layout_create(context, &document->settings, time, frame->internal, error);
        if (status != BRUME_OK) {
            brume_frame_release(frame);
            return status;
        }
    }
    frame->scene = now->scene;
    frame->view = view_of(document, now, index, width, height);
    return BRUME_OK;
}

void brume_frame_release(brume_frame *frame) {
    if (!frame)
        return;
    if (frame->internal)
        layout_release(frame->internal);
    free(frame->internal);
    *frame = (brume_frame){0};
}

const brume_light *brume_document_lights(const brume_document *document, size_t *count) {
    if (count)
        *count = document ? document->settings.lamps.count : 0;
    return document ? document->lamps : NULL;
}

bool brume_document_uses_file(const brume_document *document, const char *path) {
    return document && path &&
           (store_uses_file(&document->store, path) || brume_document_uses_file(document->base, path));
}
