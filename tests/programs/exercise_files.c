/* The exercises that need libbrume-io. */
#include "tests/programs/exercise.h"

#include "core/error.h"

#include <stdlib.h>

brume_status exercise_image(exercise *run, brume_error *error) {
    enum {
        SIZE = 400 /* enough for an encoder to split among threads */
    };
    uint8_t bytes[SIZE * SIZE * 4];
    brume_image written = sample_pattern(bytes, SIZE, SIZE), read;
    written.format = BRUME_FORMAT_RGB8;
    TRY(brume_image_write(run->context, run->path, &written, error));
    TRY(brume_image_read(run->path, &read, error));
    exercise_fold(run, &read);
    brume_image_free(&read);
    return BRUME_OK;
}

static brume_status use_document(exercise *run, const brume_document *document, brume_error *error) {
    char *text = NULL;
    TRY(brume_document_describe(document, &text, error));
    free(text);
    brume_frame frame;
    TRY(brume_document_frame(run->context, document, 1, WIDTH, HEIGHT, &frame, error));
    const brume_status status = exercise_frame(run, frame.scene, &frame.view, error);
    brume_frame_release(&frame);
    return status;
}

brume_status exercise_document(exercise *run, brume_error *error) {
    brume_document_options options = brume_document_defaults();
    options.path = run->path;
    options.overrides = (const char *const[]){"image.exposure=0.5"};
    options.override_count = 1;
    brume_document *document = NULL;
    TRY(brume_document_open(run->context, &options, &document, error));
    const brume_status status = use_document(run, document, error);
    brume_document_destroy(document);
    return status;
}
