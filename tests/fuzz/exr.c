#include "image_fuzzer.h"

#include <string.h>

/* A small file may rightly be a crop of a huge image, which would only slow the search. */
static bool is_large(const uint8_t *bytes, size_t size) {
    static const char name[] = "displayWindow\0box2i";
    int32_t attribute[5]; /* its size, and two corners */
    const uint8_t *found = memmem(bytes, size, name, sizeof name);
    if (!found || (size_t)(bytes + size - found) < sizeof name + sizeof attribute)
        return false;
    memcpy(attribute, found + sizeof name, sizeof attribute);
    return (int64_t)attribute[3] - attribute[1] > 256 || (int64_t)attribute[4] - attribute[2] > 256;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!is_large(bytes, size))
        fuzz_image(".exr", bytes, size);
    return 0;
}
