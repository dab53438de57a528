/* Documents from text, amended documents, and what a later document shares with an earlier one. */
#include "document/fixture.h"
#include "support/box_model.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static brume_context *context;
static brume_document *documents[8];
static size_t document_count;
static char noted[1024];
static int warning_count;

static void start(void) {
    write_box_model("box.gltf", PLAIN_BOX, "");
    cr_assert_eq(chdir(scratch_folder()), 0);
    cr_assert_eq(brume_context_create(&(brume_context_options){.threads = 1}, &context, NULL), BRUME_OK);
}

static void finish(void) {
    while (document_count > 0)
        brume_document_destroy(documents[--document_count]);
    brume_context_destroy(context);
}

TestSuite(document_reuse, .init = start, .fini = finish);

static void note(void *user, const char *path) {
    (void)user;
    snprintf(strchr(noted, '\0'), sizeof noted - strlen(noted), "%s ",
             strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
}

static void count_warning(void *user, const char *message) {
    (void)user;
    (void)message;
    warning_count++;
}

static const brume_document *open_with(brume_document_options options) {
    brume_error error;
    options.note_file = note;
    options.warn = count_warning;
    *noted = '\0';
    cr_assert_eq(brume_document_open(context, &options, &documents[document_count], &error), BRUME_OK, "%s",
                 error.message);
    return documents[document_count++];
}

static const brume_document *amend(const brume_document *base, const char *override) {
    brume_error error;
    cr_assert_eq(brume_document_amend(context, base, &override, 1, &documents[document_count], &error),
                 BRUME_OK, "%s", error.message);
    return documents[document_count++];
}

static const asset *geometry_of(const brume_document *document, size_t object) {
    return document->settings.objects.items[object].geometry;
}

Test(document_reuse, an_amended_document_shares_what_its_overrides_leave_alone_and_reads_no_file) {
    const brume_document *base =
        open_with((brume_document_options){.text = "objects: [{model: box.gltf}]\nfog: {height: {}}"});
    cr_assert(unlink("box.gltf") == 0 && unlink("box.bin") == 0);
    const brume_document *moved =
        amend(base, "camera={matrix: [[1,0,0,1],[0,1,0,2],[0,0,1,3]], axes: opencv}");
    cr_expect(moved->staged == base->staged && moved->view.sky == base->view.sky);
    expect_point(brume_document_view(moved, 0, 8, 8).camera.look_at, 1, 2, 4);
    cr_expect_eq(base->rig.kind, RIG_FRAMED);

    const brume_document *scaled = amend(base, "objects.0.scale=3");
    expect_point(brume_scene_summarize(scaled->staged->first.scene).max, 1.5, 1.5, 1.5);
    cr_expect_eq(geometry_of(scaled, 0), geometry_of(base, 0));
    cr_expect_neq(amend(base, "lights.sun.direction=[1,1,0]")->view.sky, base->view.sky,
                  "the glow follows the sun");
    cr_expect_eq(warning_count, 1, "the idle height fog is told once");

    /* The later override displaces the earlier one's matrix. */
    expect_point(brume_document_view(amend(moved, "camera.position=[0,0,9]"), 0, 8, 8).camera.look_at, 0, 0,
                 8);
}

Test(document_reuse, a_later_document_loads_only_what_has_changed_and_outlives_the_earlier) {
    const char *text = "objects: [{model: box.gltf}, {terrain: {resolution: 4}}]";
    const brume_document *first = open_with((brume_document_options){.text = text});
    const brume_document *same = open_with((brume_document_options){.text = text, .previous = first});
    cr_expect(geometry_of(same, 0) == geometry_of(first, 0) && geometry_of(same, 1) == geometry_of(first, 1));
    cr_expect_str_eq(noted, "box.gltf box.bin ");
    cr_expect(brume_document_uses_file(same, "box.bin"));

    FILE *buffer = fopen("box.bin", "a");
    cr_assert(buffer && fputc(0, buffer) == 0 && fclose(buffer) == 0);
    const brume_document *changed =
        open_with((brume_document_options){.text = text,
                                           .previous = same,
                                           .overrides = OVERRIDES("objects.1.terrain.seed=2"),
                                           .override_count = 1});
    cr_expect(geometry_of(changed, 0) != geometry_of(same, 0) &&
              geometry_of(changed, 1) != geometry_of(same, 1));
    cr_expect_eq(changed->view.sky, first->view.sky);

    brume_document_destroy(documents[0]);
    documents[0] = NULL;
    cr_expect_eq(brume_model_summarize(geometry_of(same, 0)->model).material_count,
                 brume_model_summarize(geometry_of(changed, 0)->model).material_count);
}

Test(document_reuse, a_programs_mesh_keeps_its_axes_and_takes_an_objects_keys) {
    brume_mesh_options triangle = brume_mesh_defaults();
    triangle.vertex_count = 3;
    triangle.triangle_count = 1;
    triangle.positions.data = (const float[]){0, 0, 0, 1, 0, 0, 0, 2, 3};
    brume_mesh *mesh;
    cr_assert_eq(brume_mesh_create(&triangle, &mesh, NULL), BRUME_OK);
    const brume_document *document =
        open_with((brume_document_options){.text = "up: z\nobjects: [{mesh: sail, scale: 2}]",
                                           .meshes = &(brume_named_mesh){"sail", mesh},
                                           .mesh_count = 1});
    expect_point(brume_scene_summarize(document->staged->first.scene).max, 2, 4, 6);
    expect_point(brume_scene_summarize(amend(document, "objects.0.scale=1")->staged->first.scene).max, 1, 2,
                 3);
    expect_refusal("objects: [{mesh: ship.glb}]", NULL, "write 'model' in place of 'mesh'");
    brume_mesh_destroy(mesh);
}

Test(document_reuse, null_and_reserved_are_errors) {
    brume_document *document;
    brume_document_options options = brume_document_defaults();
    brume_frame frame;
    char *text;
    cr_expect_neq(brume_document_open(NULL, &options, &document, NULL), BRUME_OK);
    cr_expect_neq(brume_document_open(context, NULL, &document, NULL), BRUME_OK);
    cr_expect_neq(brume_document_open(context, &options, NULL, NULL), BRUME_OK);
    cr_expect_neq(brume_document_amend(context, NULL, NULL, 0, &document, NULL), BRUME_OK);
    cr_expect_neq(brume_document_amend(context, open_with(options), NULL, 1, &document, NULL), BRUME_OK);
    cr_expect_neq(brume_document_frame(context, NULL, 0, 8, 8, &frame, NULL), BRUME_OK);
    cr_expect_neq(brume_document_describe(NULL, &text, NULL), BRUME_OK);
    cr_expect_neq(brume_document_describe_json(NULL, &text, NULL), BRUME_OK);
    cr_expect(!brume_document_uses_file(NULL, "a") && !brume_document_lights(NULL, NULL));
    options.reserved[1] = 1;
    cr_expect_eq(brume_document_open(context, &options, &document, NULL), BRUME_ERROR_UNSUPPORTED);
}
