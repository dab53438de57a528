#include "pose_fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const pose_text transforms = copy_text(bytes, size);
    pose_list list = {0};
    brume_error error;
    nerf_read(transforms, &list, &error);
    free(transforms.data);
    check_and_release(&list);
    return 0;
}
