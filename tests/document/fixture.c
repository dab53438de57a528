#include "document/fixture.h"

#include "support/scratch.h"

#include <stdio.h>
#include <string.h>

static struct {
    arena memory;
    brume_context *context;
    brume_document *document;
    brume_frame frame;
    char warnings[4096];
} held;

static void note_warning(void *user, const char *message) {
    (void)user;
    snprintf(strchr(held.warnings, '\0'), sizeof held.warnings - strlen(held.warnings), "%s\n", message);
}

const char *warnings(void) {
    return held.warnings;
}

static brume_document_options options_for(const char *path, const char *const *overrides) {
    brume_document_options options = brume_document_defaults();
    options.path = path;
    options.overrides = overrides;
    while (overrides && overrides[options.override_count])
        options.override_count++;
    options.warn = note_warning;
    return options;
}

const scene_settings *read_text(const char *text, const char *const *overrides) {
    const brume_document_options options = options_for(scratch_text("scene.yaml", text), overrides);
    scene_settings *settings = arena_allocate(&held.memory, 1, sizeof *settings);
    brume_error error;
    cr_assert_eq(settings_read(&held.memory, &options, settings, &error), BRUME_OK, "%s", error.message);
    return settings;
}

static brume_status reopen(const brume_document_options *options, brume_error *error) {
    brume_context_options single = brume_context_defaults();
    single.threads = 1;
    if (!held.context)
        cr_assert_eq(brume_context_create(&single, &held.context, NULL), BRUME_OK);
    brume_frame_release(&held.frame);
    brume_document_destroy(held.document);
    return brume_document_open(held.context, options, &held.document, error);
}

const brume_document *open_path(const char *path, const char *const *overrides, brume_purpose purpose) {
    brume_document_options options = options_for(path, overrides);
    options.purpose = purpose;
    brume_error error;
    cr_assert_eq(reopen(&options, &error), BRUME_OK, "%s", error.message);
    return held.document;
}

const brume_document *open_text(const char *text) {
    return open_path(scratch_text("scene.yaml", text), NULL, BRUME_PURPOSE_RENDER);
}

const brume_frame *frame_of(const brume_document *document, int32_t index, int32_t width, int32_t height) {
    brume_error error;
    brume_frame_release(&held.frame);
    cr_assert_eq(brume_document_frame(held.context, document, index, width, height, &held.frame, &error),
                 BRUME_OK, "%s", error.message);
    return &held.frame;
}

pixel *render_frame(const brume_document *document, int32_t index, int32_t width, int32_t height) {
    static pixel pixels[64 * 64];
    cr_assert_leq((size_t)width * (size_t)height, COUNT_OF(pixels));
    const brume_frame *frame = frame_of(document, index, width, height);
    brume_view view = frame->view;
    view.samples = 1;
    brume_target target = brume_target_defaults();
    target.color = brume_image_packed(pixels, width, height, BRUME_FORMAT_RGBA_FLOAT);
    brume_error error;
    cr_assert_eq(brume_render(held.context, frame->scene, &view, &target, &error), BRUME_OK, "%s",
                 error.message);
    return pixels;
}

void expect_refusal(const char *text, const char *const *overrides, const char *expected) {
    const brume_document_options options = options_for(scratch_text("scene.yaml", text), overrides);
    brume_error error = {0};
    cr_expect_neq(reopen(&options, &error), BRUME_OK, "accepted: %.200s", text);
    cr_expect_null(held.document);
    cr_expect(strstr(error.message, expected), "'%s' lacks '%s'", error.message, expected);
}

void expect_point(const double point[3], double x, double y, double z) {
    cr_expect(dvec3_length(dvec3_sub(dvec3_from(point), (dvec3){x, y, z})) < 1e-5,
              "(%g, %g, %g) is not (%g, %g, %g)", point[0], point[1], point[2], x, y, z);
}
