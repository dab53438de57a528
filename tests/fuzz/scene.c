/* The input is a scene file, then optionally a zero byte and one override. Every input is read and checked.
 * One that names no other file and asks for little is also opened and rendered. */
#include "io/document/document.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static double cost_of(const object_settings *object) {
    if (object->model || object->height_map || object->surface.texture || object->surface.lightmap ||
        object->surface.normal_map)
        return INFINITY;
    const double side = object->kind == OBJECT_TERRAIN ? object->terrain.resolution : object->segments;
    double cost = 20 + side * side;
    for (size_t i = 0; i < object->group.count; i++)
        cost += cost_of(&object->group.items[i]);
    for (size_t i = 0; i < object->scatter.count; i++)
        cost += (1.0 + object->scatter.items[i].options.count) * cost_of(object->scatter.items[i].object);
    return cost;
}

static bool is_cheap(const brume_document_options *options) {
    arena memory = {0};
    scene_settings settings;
    brume_error error;
    const bool is_valid = settings_read(&memory, options, &settings, &error) == BRUME_OK;
    double cost = is_valid && !settings.sky_image && !settings.cubemap && settings.cubemap_size <= 32 &&
                          settings.view.passes <= 4
                      ? 0
                      : INFINITY;
    for (size_t i = 0; is_valid && i < settings.objects.count; i++)
        cost += cost_of(&settings.objects.items[i]);
    arena_release(&memory);
    return cost < 10000;
}

static void render(brume_context *context, const brume_document_options *options) {
    brume_document *document;
    brume_error error;
    if (brume_document_open(context, options, &document, &error) != BRUME_OK)
        return;
    char *text;
    brume_document_describe(document, &text, &error);
    free(text);

    uint8_t pixels[8 * 4 * 4];
    brume_target target = brume_target_defaults();
    target.color = brume_image_packed(pixels, 8, 4, BRUME_FORMAT_RGBA8);
    brume_frame frame;
    if (brume_document_frame(context, document, 7, 8, 4, &frame, &error) == BRUME_OK)
        brume_render(context, frame.scene, &frame.view, &target, &error);
    brume_frame_release(&frame);
    brume_document_destroy(document);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static brume_context *context;
    brume_context_options single = brume_context_defaults();
    single.threads = 1;
    if (!context && brume_context_create(&single, &context, NULL) != BRUME_OK)
        abort();

    const size_t length = strnlen((const char *)bytes, size);
    char *text = strndup((const char *)bytes, length);
    char *override = length < size ? strndup((const char *)bytes + length + 1, size - length - 1) : NULL;

    brume_document_options options = brume_document_defaults();
    options.text = text;
    options.overrides = (const char *const[]){override};
    options.override_count = override != NULL;
    if (is_cheap(&options))
        render(context, &options);
    free(override);
    free(text);
    return 0;
}
