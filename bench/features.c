/* What each feature adds to a frame of the gallery's scenes. */
#include "bench/measure.h"

#include <stdio.h>

enum {
    MOST_OVERRIDES = 3
};

#define VALLEY SCENES_FOLDER "/valley.yaml"
#define NO_BODIES "fog.atmosphere.bodies=null"
#define NO_SCATTERING "fog.atmosphere.scattering=null"

/* Both sides are the scene file with their overrides. */
static const struct feature {
    const char *name, *path;
    const char *without[MOST_OVERRIDES], *with[MOST_OVERRIDES];
} FEATURES[] = {
    {"sun shafts", VALLEY, {NO_BODIES, NO_SCATTERING}, {NO_BODIES}},
    {"shafts and a bank", VALLEY, {NO_BODIES, NO_SCATTERING}, {NULL}},
    {"lamps in fog", SCENES_FOLDER "/lighthouse.yaml", {NO_SCATTERING}, {NULL}},
    {"occlusion", VALLEY, {NO_BODIES, NO_SCATTERING}, {NO_BODIES, NO_SCATTERING, "lights.occlusion={}"}},
    {"a soft sun", VALLEY, {NO_BODIES, NO_SCATTERING}, {NO_BODIES, NO_SCATTERING, "lights.sun.angle=2"}},
    {"bloom", VALLEY, {NO_BODIES, NO_SCATTERING}, {NO_BODIES, NO_SCATTERING, "image.bloom={}"}},
    {"a mirror", SCENES_FOLDER "/lake.yaml", {"objects.0.reflect=false"}, {NULL}},
};

typedef struct side {
    brume_document *document;
    brume_frame frame;
    workload work;
    renderer *ours;
} side;

static void open_side(const bench_options *options, const char *path, const char *const *overrides,
                      side *made) {
    brume_document_options file = brume_document_defaults();
    file.path = path;
    file.overrides = overrides;
    while (file.override_count < MOST_OVERRIDES && overrides[file.override_count])
        file.override_count++;
    made->work = (workload){.width = 1920, .height = 1080};
    made->ours = renderer_create(&made->work, options->context.isa, options->context.threads);
    MUST(brume_document_open(made->ours->context, &file, &made->document, &error));
    MUST(brume_document_frame(made->ours->context, made->document, 0, made->work.width, made->work.height,
                              &made->frame, &error));
    made->work.scene = made->frame.scene;
    made->work.view = made->frame.view;
}

static void close_side(side *done) {
    brume_frame_release(&done->frame);
    brume_document_destroy(done->document);
    renderer_destroy(done->ours);
}

bool row_features(const bench_options *options) {
    putchar('\n');
    for (const struct feature *next = FEATURES; next < FEATURES + COUNT_OF(FEATURES); next++) {
        side without, with;
        open_side(options, next->path, next->without, &without);
        open_side(options, next->path, next->with, &with);
        contender contenders[] = {{.frame = renderer_frame, .state = without.ours},
                                  {.frame = renderer_frame, .state = with.ours}};
        race(contenders, 2, options->rounds);
        printf("%-18s %7.2f ms   from %7.2f ms   %5.2fx\n", next->name, contenders[1].ms, contenders[0].ms,
               contenders[1].ms / contenders[0].ms);
        close_side(&without);
        close_side(&with);
    }
    return true;
}
