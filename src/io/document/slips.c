#include "io/document/slips.h"

#include "core/error.h"

static void warn_at(const node *at, const char *message, const brume_document_options *options) {
    brume_error warning;
    error_set(&warning, BRUME_ERROR_INVALID, "%s", message);
    node_locate(at, &warning);
    options->warn(options->user, warning.message);
}

static bool has_two_suns(const scene_settings *settings, const brume_view *view) {
    brume_sun found = view->sun;
    return settings->objects.count > 0 && view->shading != BRUME_SHADING_UNLIT && view->sun.intensity > 0 &&
           !view->sun.from_sky && !scene_has(settings, "lights.sun.direction") &&
           brume_sun_from_sky(view, &found);
}

static bool has_mirror(const object_settings *objects, size_t count) {
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        const object_settings *object = &objects[i];
        any |= object->surface.reflect || has_mirror(object->group.items, object->group.count);
        for (size_t k = 0; k < object->scatter.count; k++)
            any |= has_mirror(object->scatter.items[k].object, 1);
    }
    return any;
}

unsigned warn_of_slips(const scene_settings *settings, const brume_view *view, unsigned told,
                       const brume_document_options *options) {
    if (!options->warn)
        return 0;
    const bool renders = options->purpose == BRUME_PURPOSE_RENDER;
    const struct {
        const char *key, *message;
        bool applies;
    } slips[] = {
        {"fog.height", "fog.height is off, because its min is not below its max",
         view->fog.height.min >= view->fog.height.max},
        {"fog.atmosphere.blur", "fog.atmosphere.blur does nothing unless its color is sky",
         !atmosphere_may_use_haze(settings)},
        {"camera.aperture", "camera.aperture blurs nothing in one pass: set image.passes, to 64 or so",
         renders && view->camera.aperture > 0 && view->passes <= 1},
        {"camera.focus", "camera.focus does nothing without camera.aperture",
         renders && !scene_has(settings, "camera.aperture")},
        {"shading", "reflect shows nothing unless shading is pbr",
         renders && view->shading != BRUME_SHADING_PBR &&
             has_mirror(settings->objects.items, settings->objects.count)},
        {"sky.image",
         "the sky image has a sun, but the light comes from the default direction: "
         "set lights.sun.direction to sky",
         has_two_suns(settings, view)},
    };
    unsigned found = 0;
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        const node *value = slips[i].applies ? node_find(settings->source, slips[i].key) : NULL;
        found |= (unsigned)(value != NULL) << i;
        if (value && !(told >> i & 1))
            warn_at(value, slips[i].message, options);
    }
    if (node_is_empty(settings->source))
        warn_at(settings->source, "the scene file is empty", options);
    return found;
}
