/* What a program that runs the command relies on: --as, --format, info --json and --watch. */
#include "cli/fixture.h"

#include <jansson.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS does not declare it */

enum {
    PATIENCE_MS = 60000 /* only a failure waits this long */
};

TestSuite(service_command, .init = enter_scratch);

Test(service_command, a_models_file_is_never_parsed_as_a_scene) {
    static const char *const uploads[] = {"part.3mf", "part.STEP", "part.usdz", "part.blend", "part.gltf"};
    for (size_t i = 0; i < sizeof uploads / sizeof *uploads; i++) {
        scratch_text(uploads[i], "{\"objects\": [{\"shape\": \"box\"}]}");
        expect_exit(RUN_BRUME("render", uploads[i], "-o", "a.png", SMALL), 1, uploads[i]);
    }
    scratch_text("upload.yaml", "objects: [{shape: box}]");
    expect_exit(RUN_BRUME("render", "upload.yaml", "--as", "model", "-o", "a.png", SMALL), 1, "upload.yaml");
    cr_expect_not(scratch_exists("a.png"));
    expect_exit(RUN_BRUME("info", "part.3mf", "--as", "scene"), 0, "");
    write_box_model("upload.png", PLAIN_BOX, "");
    cr_expect(strstr(RUN_BRUME("info", "upload.png", "--as", "model").out, "triangles:  12"));
}

Test(service_command, a_png_on_standard_output_is_the_file) {
    const command_result piped = RUN_BRUME("render", "box.gltf", "-o", "-", "--format", "png", SMALL);
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.png", SMALL), 0, "");
    size_t size;
    const char *file = scratch_read("a.png", &size);
    cr_expect(piped.out_size == size && memcmp(piped.out, file, size) == 0);
    expect_exit(RUN_BRUME("render", "box.gltf", "-o", "a.png", "--format", "png"), 2, "--format is for -o -");
}

Test(service_command, info_is_json_whatever_the_names) {
    write_box_model("a\"\xff.gltf", PLAIN_BOX, SLIDING_ANIMATION(0));
    json_t *model =
        json_loads(RUN_BRUME("info", "a\"\xff.gltf", "--json", "--set", "objects.0.scale=4").out, 0, NULL);
    int triangles = 0;
    double width = 0;
    const char *path = "", *animation = "";
    cr_expect_eq(json_unpack(model, "{si s{s[F]} s[{ss s[{ss}]}]}", "triangles", &triangles, "bounds", "size",
                             &width, "models", "path", &path, "animations", "name", &animation),
                 0);
    cr_expect(triangles == 12 && width == 4 && strcmp(path, "a\"?.gltf") == 0 &&
              strcmp(animation, "slide") == 0);
    json_decref(model);

    json_t *build = json_loads(RUN_BRUME("info", "--json").out, 0, NULL);
    cr_expect_gt(json_array_size(json_object_get(build, "models")), 2);
    json_decref(build);
    expect_exit(RUN_BRUME("render", "box.gltf", "--depth", "d.npy", SMALL), 0, "");
    json_t *image = json_loads(RUN_BRUME("info", "d.npy", "--json").out, 0, NULL);
    cr_expect_gt(json_integer_value(json_object_get(json_object_get(image, "depth"), "sky")), 0);
    json_decref(image);
}

/* Reads the command's messages up to the end of one render. */
static bool next_render_says(FILE *messages, const char *expected) {
    bool is_said = false;
    struct pollfd waiting = {fileno(messages), POLLIN, 0};
    for (char line[2048]; poll(&waiting, 1, PATIENCE_MS) == 1 && fgets(line, sizeof line, messages);) {
        is_said |= strstr(line, expected) != NULL;
        if (strstr(line, "watching for changes"))
            break;
    }
    return is_said;
}

Test(service_command, watch_renders_after_each_change_and_outlives_an_error) {
    scratch_text("scene.yaml", "objects: [{shape: box}]");
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    char *words[] = {BRUME_PROGRAM, "render", "scene.yaml", "-o", "a.png", SMALL, "--watch", NULL};
    pid_t child;
    cr_assert_eq(posix_spawn(&child, words[0], &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *messages = fdopen(ends[0], "r");
    setvbuf(messages, NULL, _IONBF, 0); /* or poll would not see the lines that wait in its buffer */

    cr_expect(next_render_says(messages, "rendered"));
    cr_expect_eq(rename("a.png", "first.png"), 0);
    scratch_text("scene.yaml", "objects: [{model: late.gltf}]");
    cr_expect(next_render_says(messages, "late.gltf: No such file"));
    write_box_model("late.gltf", PLAIN_BOX, "");
    cr_expect(next_render_says(messages, "rendered"));
    cr_expect(scratch_exists("a.png") && !scratch_same("a.png", "first.png"));

    kill(child, SIGTERM);
    waitpid(child, NULL, 0);
    fclose(messages);
}
