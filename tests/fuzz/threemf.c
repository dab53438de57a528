/* The input is an archive, or else the XML of its model. */
#include "tests/fuzz/model_fuzzer.h"
#include "tests/model/archive.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && data[0] == 'P') {
        fuzz_model("input.3mf", data, size, NULL);
        return 0;
    }
    char *bytes = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&bytes, &length);
    if (!file)
        abort();
    archive_write(file, (const archive_entry[]){{"3D/3dmodel.model", data, size}, {"b.model", data, size}},
                  2);
    fclose(file);
    fuzz_model("input.3mf", bytes, length, NULL);
    free(bytes);
    return 0;
}
