#include "io/document/document.h"

#include "core/error.h"
#include "core/numeric.h"

#include <stdlib.h>

const char *brume_model_formats(void) {
    return model_formats();
}

brume_document_options brume_document_defaults(void) {
    return (brume_document_options){0};
}

static void warn_at(const node *at, const char *message, const brume_document_options *options) {
    brume_error warning;
    error_set(&warning, BRUME_ERROR_INVALID, "%s", message);
    node_locate(at, &warning);
    if (options->warn)
        options->warn(options->user, warning.message);
}

/* Both are allowed, but are seldom meant. */
static void warn_of_slips(const scene_settings *settings, const brume_document_options *options) {
    const brume_height_fog *mist = &settings->view.fog.height;
    if (mist->enabled && mist->min >= mist->max)
        warn_at(node_find(settings->source, "fog.height"),
                "fog.height is off, because its min is not below its max", options);
    if (node_is_empty(settings->source))
        warn_at(settings->source, "the scene file is empty", options);
}

static brume_status assemble_view(brume_document *document, brume_purpose purpose, brume_error *error) {
    const scene_settings *settings = &document->settings;
    brume_volume *volumes = arena_allocate(&document->memory, settings->volumes.count, sizeof *volumes);
    if (!volumes)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < settings->volumes.count; i++)
        volumes[i] = settings->volumes.items[i].volume;

    brume_view *view = &document->view;
    *view = settings->view;
    view->volumes = volumes;
    view->volume_count = settings->volumes.count;
    view->sky = document->backdrop.sky;
    view->fog.haze = document->backdrop.haze;
    view->fog.distance_haze = document->backdrop.distance_haze;
    if (purpose == BRUME_PURPOSE_RENDER && document->backdrop.is_hdr && !scene_has(settings, "image.tonemap"))
        view->tonemap = BRUME_TONEMAP_NEUTRAL;
    if (purpose == BRUME_PURPOSE_FOG && !scene_has(settings, "image.dither"))
        view->dither = false;
    return BRUME_OK;
}

static brume_status load(brume_document *document, brume_context *context,
                         const brume_document_options *options, brume_error *error) {
    scene_settings *settings = &document->settings;
    TRY(settings_read(&document->memory, options, settings, error));
    warn_of_slips(settings, options);
    if (options->purpose == BRUME_PURPOSE_FOG)
        settings->objects.count = 0;

    document->store = (asset_store){&document->memory, context, options,
                                    .albedo_only = settings->view.shading != BRUME_SHADING_PBR};
    if (options->path)
        TRY(assets_note_file(&document->store, options->path, error));
    TRY(backdrop_load(&document->store, settings, &document->backdrop, error));
    TRY(assets_load(&document->store, settings->objects.items, settings->objects.count, error));
    TRY(layout_create(context, settings, 0, &document->first, error));
    TRY(rig_create(context, settings, &document->first, &document->rig, error));
    return assemble_view(document, options->purpose, error);
}

brume_status brume_document_open(brume_context *context, const brume_document_options *options,
                                 brume_document **document, brume_error *error) {
    *document = calloc(1, sizeof **document);
    if (!*document)
        return FAIL_MEMORY(error);
    const brume_status status = load(*document, context, options, error);
    if (status != BRUME_OK) {
        brume_document_destroy(*document);
        *document = NULL;
    }
    return status;
}

void brume_document_destroy(brume_document *document) {
    if (!document)
        return;
    rig_release(&document->rig);
    layout_release(&document->first);
    backdrop_release(&document->backdrop);
    assets_release(&document->store);
    arena_release(&document->memory);
    free(document);
}

brume_document_summary brume_document_summarize(const brume_document *document) {
    const scene_settings *settings = &document->settings;
    const camera_settings *camera = &settings->camera;
    const double flight = camera->path.count > 0 ? camera->path.items[camera->path.count - 1].time : 0;
    const double duration = MAX(document->first.duration, MAX(flight, fabs(camera->turntable)));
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
    };
}

static brume_view view_of(const brume_document *document, const layout *now, int32_t index, int32_t width,
                          int32_t height) {
    brume_view view = document->view;
    rig_aim(&document->rig, &document->settings, now, index / document->settings.fps, width, height, &view);
    return view;
}

brume_view brume_document_view(const brume_document *document, int32_t index, int32_t width, int32_t height) {
    return view_of(document, &document->first, index, width, height);
}

brume_status brume_document_frame(brume_context *context, const brume_document *document, int32_t index,
                                  int32_t width, int32_t height, brume_frame *frame, brume_error *error) {
    *frame = (brume_frame){0};
    const layout *now = &document->first;
    if (index != 0 && document->first.duration > 0) {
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
    if (frame->internal)
        layout_release(frame->internal);
    free(frame->internal);
    *frame = (brume_frame){0};
}

bool brume_document_uses_file(const brume_document *document, const char *path) {
    return assets_use_file(&document->store, path);
}
