/* The input is the library of a fixed OBJ, in a folder that has two images. */
#include "tests/fuzz/model_fuzzer.h"

#include <brume/image_file.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "/tmp/brume-fuzz-XXXXXX";
static const char *const names[] = {"a.mtl", "a.png", "b.png"};

static const char *path_of(size_t index) {
    static char path[64];
    snprintf(path, sizeof path, "%s/%s", folder, names[index]);
    return path;
}

static void remove_folder(void) {
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        unlink(path_of(i));
    rmdir(folder);
}

static void make_folder(void) {
    static uint8_t pixels[] = {255, 0, 0, 255, 128, 128, 255, 0, 9, 9, 9, 128, 255, 255, 255, 255};
    const brume_image color = brume_image_packed(pixels, 2, 2, BRUME_FORMAT_RGBA8),
                      strip = brume_image_packed(pixels + 4, 3, 1, BRUME_FORMAT_RGB8);
    if (!mkdtemp(folder) || atexit(remove_folder) != 0 ||
        brume_image_write(NULL, path_of(1), &color, NULL) != BRUME_OK ||
        brume_image_write(NULL, path_of(2), &strip, NULL) != BRUME_OK)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char model[] = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\nvt 0 1\n"
                                "usemtl a\ns 1\nf 1/1 2/2 3/3\nusemtl b\nf 3/1 2/2 1/3\nl 1 2\n";
    if (strstr(folder, "XXXXXX"))
        make_folder();
    FILE *library = fopen(path_of(0), "wb");
    if (!library || fwrite(data, 1, size, library) != size || fclose(library) != 0)
        abort();
    fuzz_model("input.obj", model, sizeof model - 1, folder);
    return 0;
}
