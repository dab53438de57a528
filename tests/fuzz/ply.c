#include "tests/fuzz/model_fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model("input.ply", data, size, NULL);
    return 0;
}
