/* The input is cameras.txt, a bar, and images.txt. */
#include "pose_fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const uint8_t *bar = size ? memchr(bytes, '|', size) : NULL;
    if (!bar)
        return 0;
    const size_t length = (size_t)(bar - bytes);
    const pose_text cameras = copy_text(bytes, length), images = copy_text(bar + 1, size - length - 1);
    pose_list list = {0};
    brume_error error;
    colmap_read(cameras, images, &list, &error);
    free(cameras.data);
    free(images.data);
    check_and_release(&list);
    return 0;
}
